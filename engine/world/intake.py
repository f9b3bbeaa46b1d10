"""Applies a batch of events to a world's rows, and tells its facts what differs."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import compress, count
from operator import is_not

from msgspec.structs import astuple

from ...cluster.kinds.placement import FACTS as PLACEMENT_FACTS
from ...cluster.model import Node, Pod
from .events import Assume, DeleteNode, DeletePod, Event, PutNode, PutObject, PutPod, Rebind, Tick
from .facts import Facts
from .readers import ObjectChange
from .rows import VACANT, Rows

_SUMMED = frozenset(word for fact in PLACEMENT_FACTS for word in fact.reads)


class Intake:
    def __init__(self, rows: Rows, facts: Facts) -> None:
        self.rows, self.facts, self.has_renumbered = rows, facts, False

    def take(self, events: Sequence[Event]) -> None:
        """Nodes go first, so that many that come or go cost one renumbering. No other event depends on their order."""
        self._take_nodes([event for event in events if isinstance(event, PutNode | DeleteNode)])
        rows = self.rows
        for event in events:
            match event:
                case PutPod(pod, incoming):
                    self._put_pod(pod, incoming)
                case DeletePod(key, uid):
                    self.open()
                    if (row := rows.pod_rows.get(key)) is not None and uid in ("", rows.pods[row].uid):
                        self._replace_pod(row, VACANT, False)
                case PutObject(kind, key, value):
                    self.facts.object_replaced(ObjectChange(kind, key, rows.objects.table(kind).get(key), value))
                    rows.put_object(kind, key, value)
                case Assume(values) if values != rows.objects.assumed:
                    rows.set_objects(replace(rows.objects, assumed=values))
                    self.facts.read_changed("assumed")
                case Rebind(inputs) if inputs is not rows.objects.inputs:
                    rows.set_objects(replace(rows.objects, inputs=inputs))
                    self.facts.read_changed("inputs")
                case Tick(now) if now != rows.now:
                    self.open()
                    rows.now = now
                    self.facts.read_changed("now")

    def open(self) -> None:
        if not self.rows.is_open:
            self._renumber_pods()

    def _take_nodes(self, events: Sequence[PutNode | DeleteNode]) -> None:
        rows = self.rows
        puts = [event.node for event in events if isinstance(event, PutNode)]
        if len(puts) == len(events) and all(_is_same(rows.node_named(node.name), node) for node in puts):
            for node in puts:
                old = rows.nodes[row := rows.node_rows[node.name]]
                rows.set_node(row, node)
                self.facts.node_replaced(row, old, node, _differences(old, node))
            return
        given, gone = {node.name: node for node in rows.given_nodes}, set()
        for event in events:
            name = event.name if isinstance(event, DeleteNode) else event.node.name
            if (known := given.get(name)) and (
                event.uid in ("", known.uid) if isinstance(event, DeleteNode) else not _is_same(known, event.node)
            ):
                del given[name]
                gone.add(name)
            if isinstance(event, PutNode):
                given[name] = event.node
        rows.set_nodes(list(given.values()), gone)
        self.facts.renumbered("Node")
        self.has_renumbered = True

    def _put_pod(self, pod: Pod, incoming: bool) -> None:
        self.open()
        row = self.rows.pod_rows.get(pod.key)
        if row is not None and not _is_same(self.rows.pods[row], pod):
            self._replace_pod(row, VACANT, False)
            row = None
        while row is None and (row := self.rows.next_row()) is None:
            self._renumber_pods()
        self._replace_pod(row, pod, incoming)

    def _replace_pod(self, row: int, pod: Pod, incoming: bool) -> None:
        old = self.rows.pods[row]
        words = _differences(old, pod)
        if incoming != self.rows.is_incoming(old):
            words.add("incoming")
        if VACANT in (old, pod):
            words.add("Pod")
        self.rows.set_pod(row, pod, incoming, _SUMMED.isdisjoint(words))
        self.facts.pod_replaced(row, old, pod, frozenset(words))

    def _renumber_pods(self) -> None:
        was_open = self.rows.is_open
        self.rows.renumber_pods()
        self.facts.renumbered("Pod", has_opened=not was_open)
        self.has_renumbered = True


def _is_same(old: Pod | Node | None, new: Pod | Node) -> bool:
    return old is not None and old.uid == new.uid


@cache
def _words(entity: type[Pod | Node]) -> list[str]:
    return [f"{entity.__name__}.{name}" for name in entity.__struct_fields__]


def _differences(old: Pod | Node, new: Pod | Node) -> set[str]:
    words, before, after = _words(type(new)), astuple(old), astuple(new)
    return {words[at] for at in compress(count(), map(is_not, before, after)) if before[at] != after[at]}
