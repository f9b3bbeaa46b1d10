"""The cluster as the API server has told it so far, and the one world that follows it."""

import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace as changed
from threading import RLock
from typing import Any, TypeVar

from msgspec.structs import astuple, replace

from ...cluster.data.bindings import Bindings
from ...cluster.kinds.node import NODES
from ...cluster.model import Node, Pod, Snapshot
from ...cluster.table import Key, Table
from ...core.diagnostics import Diagnostic
from ...engine.scheduler.placer import Placer, Route
from ...engine.world.events import DeleteNode, DeletePod, Event, PutNode, PutObject, PutPod, Rebind, Tick
from .changes import PODS, Change
from .rehearsal import Rehearsal

MOST_GONE = 20_000  # UIDs; the scheduler and the watch are never further apart
Owner = TypeVar("Owner", Pod, Node)

# These come with a round of usage, and not with the pod or node.
_MEASURED: dict[type, tuple[str, ...]] = {
    Pod: ("usage", "metric"),
    Node: ("usage", "measured_at", "report", "pod_metrics", "host_applications"),
}


class Mirror:
    """Hold `lock` for every use. Changes are gathered, and reach the world as one batch when it is next needed."""

    def __init__(self, base: Snapshot, route: Route, seed: int = 0, clock: Callable[[], float] = time.time) -> None:
        self.lock, self.clock = RLock(), clock
        self.nodes: dict[str, Node] = {}
        self.pods: dict[str, Pod] = {}
        self.tables: dict[str, dict[Key, Any]] = {}
        self.unreadable: dict[tuple[str, Key], str] = {}  # by kind and key: the node that each object puts in doubt
        self.gone: dict[str, None] = {}  # the UIDs of pods that have lately ended
        self.incoming: set[str] = set()  # the keys of pods that are being decided for, or are assumed
        self.holds_back: Callable[[Change], bool] = lambda change: False  # it sees each change first
        self._base, self._route, self._seed = base, route, seed
        self._placer: Placer | None = None
        self._events: list[Event] = []
        self._rehearsal = Rehearsal()

    def placer(self) -> Placer | None:
        """With every change so far. None while there is no node."""
        events, self._events, now = self._events, [], int(self.clock())
        if not self.nodes:
            self._placer = None
        elif self._placer is None:
            self._placer = Placer(self.snapshot(), (), self._route, now - 1, self._seed)
            self._placer.world.edit_tables_in_place()
            self._rehearsal = Rehearsal()
            self._placer.world.apply(Tick(now), *(PutPod(self.pods[key], True) for key in self.incoming))
        elif events or now != self._placer.world.now:
            self._placer.world.apply(*events, Tick(now))
        if self._placer:
            self._rehearsal.follow(self._placer, bool(events))
        return self._placer

    def catch_up(self) -> list[Diagnostic]:
        """Spares the next answer some work, once there is a world. Gives what its policies have warned of so far."""
        if not (placer := self._placer and self.placer()):
            return []
        self._rehearsal.go_on(placer, self.pods)
        return placer.warnings()

    def warm_up(self) -> None:
        """The first decisions build the columns and compile the policy, which takes seconds on a large cluster."""
        if placer := self.placer():
            self._rehearsal.run_all(placer, self.pods)

    def snapshot(self) -> Snapshot:
        tables = {kind: Table(objects) for kind, objects in self.tables.items()}
        return changed(self._base, nodes=list(self.nodes.values()), pods=list(self.pods.values()), tables=tables)

    def take(self, change: Change) -> None:
        is_late = change.uid in self.gone and not change.is_listed
        if not (is_late or self.holds_back(change)):
            self.apply(change)

    def apply(self, change: Change) -> None:
        kind, key = change.kind, change.key
        self.unreadable.pop((kind.name, key), None)
        if change.problem:
            self.unreadable[kind.name, key] = change.name if kind is NODES else change.node_name
        if kind is PODS:
            self._take_pod(change)
        elif kind is NODES:
            self._take_node(change.name, change.value)
        elif (table := self.tables.setdefault(kind.name, {})).get(key) != change.value:
            table[key] = change.value
            if change.value is None:
                del table[key]
            self._tell(PutObject(kind.name, key, change.value))

    def differs(self, change: Change) -> bool:
        """Of a node: most of its changes are heartbeats."""
        old, new = self.nodes.get(change.name), change.value
        return not (old and new and _are_alike(old, _measured_like(old, new)))

    def keys(self, kind: str) -> set[Key]:
        owners = {
            PODS.name: ((pod.namespace, pod.name) for pod in self.pods.values()),
            NODES.name: (("", name) for name in self.nodes),
        }
        known: Iterable[Key] = owners.get(kind, self.tables.get(kind, ()))
        return {*known, *(key for own, key in self.unreadable if own == kind)}

    @contextmanager
    def deciding(self, pod: Pod, assumed: Container[str] = ()) -> Iterator[None]:
        """Unless the pod is among the `assumed` by the end, nothing of the decision stays."""
        self.set_incoming(pod.key, True)
        try:
            yield
        finally:
            if pod.key not in assumed:
                self.set_incoming(pod.key, False)

    def set_incoming(self, key: str, is_incoming: bool) -> None:
        """A pod that stops being so loses the place that was committed for it."""
        self._rehearsal.is_needless |= is_incoming
        (self.incoming.add if is_incoming else self.incoming.discard)(key)
        if self._placer and not is_incoming:
            self._placer.world.assumptions.forget(key)
        if key in self.pods:
            self._tell(PutPod(self.pods[key], is_incoming))

    def measure(self, stand_ins: Iterable[Pod | Node]) -> None:
        """Each has the name, UID and usage of a pod or node."""
        for each in stand_ins:
            if isinstance(each, Node):
                if (node := self.nodes.get(each.name)) and _is_newly_measured(node, each):
                    self.nodes[node.name] = node = _measured_like(each, node)
                    self._tell(PutNode(node))
            elif (pod := self.pods.get(key := each.key)) and _is_newly_measured(pod, each):
                self.pods[key] = pod = replace(pod, usage=each.usage, metric=each.metric)
                self._tell(PutPod(pod, key in self.incoming))
        if self._placer:
            self.placer()

    def rebind(self, inputs: Bindings) -> None:
        self._base = changed(self._base, inputs=inputs)
        self._tell(Rebind(inputs))

    def reroute(self, route: Route) -> None:
        self._route = route
        if self._placer:
            self._placer.reroute(route)
            self._rehearsal = Rehearsal()

    def counts(self) -> Mapping[str, int]:
        return {NODES.name: len(self.nodes), PODS.name: len(self.pods)} | {k: len(v) for k, v in self.tables.items()}

    def _take_pod(self, change: Change) -> None:
        old, new = self.pods.get(change.name), change.value
        if old and (new is None or new.uid != old.uid):
            del self.pods[old.key]
            self.set_incoming(old.key, False)
            self._tell(DeletePod(old.key))
            if not (change.problem and change.uid == old.uid):
                self._bury(old.uid)
        if new is not None:
            self.gone.pop(new.uid, None)
            self._put_pod(_measured_like(old, new) if old else new)
        elif not change.problem:
            self._bury(change.uid)

    def _take_node(self, name: str, new: Node | None) -> None:
        old = self.nodes.get(name)
        if new is not None:
            self._put_node(_measured_like(old, new) if old else new)
        elif old:
            del self.nodes[name]
            self._tell(DeleteNode(name))

    def _put_pod(self, pod: Pod) -> None:
        if not ((old := self.pods.get(key := pod.key)) and _are_alike(old, pod)):
            self.pods[key] = pod
            self._tell(PutPod(pod, key in self.incoming))

    def _put_node(self, node: Node) -> None:
        if not ((old := self.nodes.get(node.name)) and _are_alike(old, node)):
            self.nodes[node.name] = node
            self._tell(PutNode(node))

    def _bury(self, uid: str) -> None:
        if uid:
            self.gone[uid] = None
        if len(self.gone) > 2 * MOST_GONE:
            self.gone = dict.fromkeys(list(self.gone)[MOST_GONE:])

    def _tell(self, event: Event) -> None:
        if self._placer:
            self._events.append(event)


def _measured_like(measured: Owner, owner: Owner) -> Owner:
    if measured.uid != owner.uid:
        return owner
    return replace(owner, **{name: getattr(measured, name) for name in _MEASURED[type(owner)]})


def _is_newly_measured(owner: Owner, measured: Owner) -> bool:
    """A report's entries are matched to their pods by identity, so equal ones are news too."""
    if isinstance(measured, Pod):
        is_news = measured.usage != owner.usage or measured.metric is not owner.metric
    else:
        is_news = bool(measured.pod_metrics) or any(getattr(measured, n) != getattr(owner, n) for n in _MEASURED[Node])
    return is_news and measured.uid == owner.uid


def _are_alike(old: Owner, new: Owner) -> bool:
    """Originals compare by identity."""
    is_read_alike = astuple(old.original) == astuple(new.original)
    return is_read_alike and astuple(replace(new, original=old.original)) == astuple(old)
