"""Which row each node and pod has, and where each pod is. It is the view that facts are computed from."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from ...cluster.model import Labels, Node, Pod, Snapshot
from ...cluster.table import Key
from ...core.frozen import EMPTY, Record
from ..columns.column import Array, Column, Members, Pool
from .placements import NOWHERE, Placements

VACANT = Pod("", "")  # stands in each row that no pod has yet, or has any more
LEAST_SPARE = 4096


class Rows:
    """Nodes are in name order, so the lowest row wins a tie. Pods are in the order in which they came.

    A world that takes pods is *open*: it has spare rows, so that no column grows. When they run out, the rows are
    numbered anew.
    """

    def __init__(self, snapshot: Snapshot, incoming: Sequence[Pod], now: int | None) -> None:
        self.objects: Snapshot = snapshot
        self.now: int = (snapshot.observed_at or 0) if now is None else now
        self.tables: dict[str, Pool] = {}
        self.is_open = False
        self._own_kinds: set[str] | None = None  # those whose tables it has copied, if it may edit them
        self.evicted: set[int] = set()  # the pods that a committed decision has taken off their nodes
        self.assigned: dict[str, Labels] = {}  # by the key of a pod that such a decision has placed
        self._snapshot: Snapshot | None = snapshot
        self._members: Members | None = None
        self._hashes: Array | None = None  # of the nodes' names
        self._every_row: dict[str, Column] = {}
        self._distinct: dict[tuple[str, Callable[[Any], Any]], Counter[Any]] = {}
        self._number_nodes(snapshot.nodes)
        arriving = set(incoming)
        present = [pod for pod in snapshot.pods if pod not in arriving]
        self._number_pods([*present, *incoming], 0)
        self.incoming_rows: dict[Pod, int] = {pod: row for row, pod in enumerate(incoming, len(present))}
        node_of = [self.node_rows.get(pod.node_name, NOWHERE) for pod in present] + [NOWHERE] * len(incoming)
        self._place(np.array(node_of, np.intp), np.zeros(len(node_of), bool))

    @property
    def snapshot(self) -> Snapshot:
        """With every event so far, and without the decisions that were committed."""
        if self._snapshot is None:
            pods = [pod for pod in self.pods if pod is not VACANT]
            self._snapshot = replace(self.objects, nodes=self.given_nodes, pods=pods)
        return self._snapshot

    @property
    def given_nodes(self) -> list[Node]:
        return [self.nodes[row] for row in np.argsort(self._positions).tolist()]

    @cached_property
    def pod_rows(self) -> dict[str, int]:
        return {pod.key: row for row, pod in enumerate(self.pods) if pod is not VACANT}

    @cached_property
    def _pods_by_metric(self) -> dict[int, Pod]:
        """By the identity of their entry. A pod that is being placed anew has left its old one dangling."""
        return {id(pod.metric): pod for pod in self.pods if pod.metric and pod not in self.incoming_rows}

    def node_named(self, name: str) -> Node | None:
        return self.nodes[self.node_rows[name]] if name in self.node_rows else None

    def mask_of(self, names: Collection[str]) -> Array:
        """The nodes with these names. It goes by their 64-bit hashes, since thousands of look-ups are slow."""
        if not names:
            return np.zeros(len(self.nodes), bool)
        if self._hashes is None:
            self._hashes = np.fromiter(map(hash, self.node_rows), np.int64)
        wanted = np.sort(np.fromiter(map(hash, names), np.int64, len(names)))
        found: Array = wanted.take(wanted.searchsorted(self._hashes), mode="clip") == self._hashes
        return found

    def position(self, node: Node) -> int:
        return self._positions[self.tables["Node"].codes[node]]

    def is_incoming(self, pod: Pod) -> bool:
        return pod in self.incoming_rows

    def assigned_to(self, pod: Pod) -> Labels:
        return self.assigned.get(pod.key, EMPTY)

    def pod_measured_by(self, entry: Record) -> Pod | None:
        return self._pods_by_metric.get(id(entry))

    def distinct(self, attribute: str, part_of: Callable[[Any], Any]) -> Iterable[Any]:
        if (attribute, part_of) not in self._distinct:
            values = list(filter(None, map(attrgetter(attribute), self.pods)))
            by_id, counts = dict(zip(map(id, values), values, strict=True)), Counter[Any]()
            for identity, count in Counter(map(id, values)).items():  # equal values are mostly one object
                counts[part_of(by_id[identity])] += count
            self._distinct[attribute, part_of] = counts
        return +self._distinct[attribute, part_of]

    def every_row(self, entity: str) -> Column:
        return self._every_row[entity]

    def row_of(self, thing: Node | Pod) -> int:
        if isinstance(thing, Node):
            return self.node_rows[thing.name]
        row = self.incoming_rows.get(thing)
        return self.tables["Pod"].codes[thing] if row is None else row

    def some_nodes(self, rows: Array) -> Column:
        return Column(rows, pool=self.tables["Node"])

    def some_pods(self, rows: Array) -> Column:
        return Column(rows, pool=self.tables["Pod"])

    def members(self, rows: Array) -> Members:
        """`rows` are in order. Pod after pod is often scored on the same nodes, so the last list is kept."""
        if self._members is None or rows.tobytes() != self._members.column.data.tobytes():
            self._members = Members(self._node_objects.take(rows).tolist())
            self._members.column = self.all_nodes if len(rows) == len(self.nodes) else self.some_nodes(rows)
        return self._members

    def listed(self, nodes: Sequence[Node]) -> Members:
        is_all = len(nodes) == len(self.nodes) and list(nodes) == self.nodes
        return self.members(self.all_nodes.data if is_all else np.array(list(map(self.row_of, nodes)), np.intp))

    def nominate(self, row: int) -> None:
        """A pending pod holds room on the node that an earlier preemption cleared for it."""
        node = self.node_rows.get(self.pods[row].nominated_node)
        if node is None or self.placements.node_of[row] != NOWHERE:
            self.nominations.pop(row, None)
        else:
            self.nominations[row] = node

    def set_objects(self, objects: Snapshot) -> None:
        self.objects, self._snapshot = objects, None

    def edit_tables_in_place(self) -> None:
        """For an owner that keeps neither `objects` nor `snapshot` past an event. Otherwise each copies a table."""
        self._own_kinds = set()

    def put_object(self, kind: str, key: Key, value: Any) -> None:
        if self._own_kinds and kind in self._own_kinds:
            self.objects.table(kind).put(key, value)
            return
        self.set_objects(self.objects.with_objects(kind, {key: value}))
        if self._own_kinds is not None:
            self._own_kinds.add(kind)

    def set_node(self, row: int, node: Node) -> None:
        self.tables["Node"].replace(row, node)
        self._node_objects[row] = node
        self._members = self._snapshot = None

    def set_nodes(self, given: Sequence[Node], gone: Set[str]) -> None:
        """Pods stay on the nodes that remain. A node that comes takes the pods that are bound to its name."""
        before, old = [node.name for node in self.nodes], self.placements
        self._number_nodes(given)
        moved = [NOWHERE if name in gone else self.node_rows[name] for name in before]
        node_of = np.array([*moved, NOWHERE], np.intp)[old.node_of]
        for row in np.flatnonzero(node_of[: self._used] == NOWHERE).tolist():
            if (pod := self.pods[row]) not in self.incoming_rows and row not in self.evicted:
                node_of[row] = self.node_rows.get(pod.node_name, NOWHERE)
        self._place(node_of, old.flags["pipelined"])
        self.placements.take_over(old)
        self._snapshot = None

    def next_row(self) -> int | None:
        """None once the spare ones have run out."""
        if self._used == len(self.pods):
            return None
        self._used += 1
        return self._used - 1

    def set_pod(self, row: int, pod: Pod, incoming: bool, is_summed_alike: bool) -> None:
        """What a decision has committed for a pod stands for as long as that pod is incoming."""
        old, placements = self.pods[row], self.placements
        was_incoming = self.incoming_rows.pop(old, None) is not None
        if incoming:
            self.incoming_rows[pod] = row
        if pod is VACANT:
            del self.pod_rows[old.key]
        else:
            self.pod_rows[pod.key] = row
        self.tables["Pod"].replace(row, pod)
        self._index(old, pod)
        self.evicted.discard(row)
        if incoming and was_incoming:
            node, pipelined = placements.node_of.item(row), placements.flags["pipelined"].item(row)
        else:
            node, pipelined = NOWHERE if incoming else self.node_rows.get(pod.node_name, NOWHERE), False
            self.assigned.pop(old.key, None)
        placements.move(row, node, pipelined, is_summed_alike)
        if incoming != was_incoming:
            placements.mark(row, incoming)
        self.nominate(row)
        self._snapshot = None

    def renumber_pods(self) -> None:
        """Drops the rows that pods have left, and adds spare ones."""
        kept, old = [row for row, pod in enumerate(self.pods) if pod is not VACANT], self.placements
        spare, moved = max(LEAST_SPARE, len(kept) // 4), {before: row for row, before in enumerate(kept)}
        self._number_pods([self.pods[row] for row in kept], spare)
        self.incoming_rows = {pod: moved[row] for pod, row in self.incoming_rows.items()}
        self.evicted, self.is_open = {moved[row] for row in self.evicted}, True
        vars(self).pop("pod_rows", None)
        node_of = np.pad(old.node_of[kept], (0, spare), constant_values=NOWHERE)
        self._place(node_of, np.pad(old.flags["pipelined"][kept], (0, spare)))

    def _index(self, old: Pod, new: Pod) -> None:
        if "_pods_by_metric" in vars(self):
            if self._pods_by_metric.get(id(old.metric)) is old:
                del self._pods_by_metric[id(old.metric)]
            if new.metric and new not in self.incoming_rows:
                self._pods_by_metric[id(new.metric)] = new
        for (attribute, part_of), counts in self._distinct.items():
            before, after = getattr(old, attribute), getattr(new, attribute)
            for value, sign in () if before is after else ((before, -1), (after, 1)):
                if value:
                    counts[part_of(value)] += sign

    def _number_nodes(self, given: Sequence[Node]) -> None:
        self._positions = sorted(range(len(given)), key=[node.name for node in given].__getitem__)
        self.nodes: list[Node] = [given[position] for position in self._positions]
        self._node_objects = np.fromiter(self.nodes, object, len(self.nodes))
        self.node_rows = {node.name: row for row, node in enumerate(self.nodes)}
        self.all_nodes: Column = self._add_table("Node", self.nodes)
        self._members = self._hashes = None

    def _number_pods(self, pods: list[Pod], spare: int) -> None:
        self.pods: list[Pod] = pods + [VACANT] * spare
        self._used = len(pods)
        self._add_table("Pod", self.pods)

    def _add_table(self, entity: str, things: list[Any]) -> Column:
        table = self.tables[entity] = Pool(things, self.tables)
        every = self._every_row[entity] = Column(np.arange(table.size), pool=table)
        return every

    def _place(self, node_of: Array, pipelined: Array) -> None:
        self.placements: Placements = Placements(self.pods, node_of, len(self.nodes), pipelined)
        if self.is_open:
            self.placements.incoming = np.isin(np.arange(len(node_of)), list(self.incoming_rows.values()))
        self.nominations: dict[int, int] = {}
        for row in np.flatnonzero(node_of[: self._used] == NOWHERE).tolist():
            if self.pods[row].nominated_node:
                self.nominate(row)
