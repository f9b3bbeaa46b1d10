"""Which pod is on which node, and the sums that follow. Every change stamps its node, so that memos can catch up."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import cast

import numpy as np

from ...cluster.kinds.placement import SUMS, amounts_of
from ...cluster.model import Pod
from ...core.diagnostics import InputError, fail
from ...core.frozen import EMPTY, Frozen, Record
from ...core.quantities import INT64_MAX
from ...dsl.terms.types import AMOUNT, RESOURCES
from ..columns.column import NO_ROWS, Array, Column, column_of, magnitude
from ..columns.limits import check_items

NOWHERE = -1


class Placements:
    def __init__(self, pods: Sequence[Pod], node_of: Array, node_count: int, pipelined: Array) -> None:
        self.pods = pods
        self.node_of = node_of
        self.incoming: Array | None = None  # a mask, once such pods no longer have the last rows
        self.version = 0
        self.cycle: Record = Frozen(evicted=EMPTY, rejected=EMPTY, buckets=EMPTY)
        self.on_move: Callable[[Iterable[int]], None] | None = None  # told which nodes have changed, but for trials
        self.last_placed = -1, NOWHERE, NOWHERE  # the version that it made, the pod and its node
        placed = np.flatnonzero(node_of != NOWHERE)
        self.pod_counts = np.bincount(node_of[placed], minlength=node_count)
        self._stamps = np.zeros(node_count, np.int64)
        self._every_node = np.arange(node_count)
        self._changed: dict[int, Array] = {}
        # A lifted pod stays listed under its node, so that lifting and restoring many is pure NumPy.
        self._listed_under = node_of.copy()
        by_node = placed[np.argsort(node_of[placed], kind="stable")]
        self._listed: list[Array] = np.split(by_node, np.cumsum(self.pod_counts)[:-1])
        self._listed_counts = self.pod_counts.copy()
        self._arrivals: dict[int, list[int]] = {}  # placed, but not yet listed
        self._amounts: dict[str, Column] = {}
        self._ledgers: dict[tuple[str, str], tuple[Array, Array | None, Column, str]] = {}
        self._on_trial = {"lifted": NO_ROWS, "added": NO_ROWS}
        self.flags = {
            "terminating": np.array([pod.terminating for pod in pods], bool),
            "pipelined": pipelined,
        }

    def changed_since(self, version: int) -> Array:
        if version + 1 == self.version == self.last_placed[0]:
            return self._every_node[self.last_placed[2] : self.last_placed[2] + 1]
        if version not in self._changed:
            self._changed[version] = (self._stamps > version).nonzero()[0]
        return self._changed[version]

    def touch(self, nodes: int | Array) -> None:
        self.version += 1
        self._stamps[nodes] = self.version
        self._changed.clear()

    def set_in_cycle(self, name: str, value: Record) -> None:
        """Changes a field of `cluster.cycle`."""
        if value != self.cycle[name]:
            self.cycle = Frozen(self.cycle, **{name: value})
            self.touch(NO_ROWS)

    def touch_pod(self, pod: int) -> None:
        """One of its facts has changed."""
        if (node := self.node_of.item(pod)) != NOWHERE:
            self.touch(node)

    def mark(self, pod: int, incoming: bool) -> None:
        assert self.incoming is not None
        self.incoming[pod] = incoming
        self.touch_pod(pod)

    def move(self, pod: int, node: int, pipelined: bool, is_summed_alike: bool) -> None:
        """`pods` has another object in this row, which is to be on this node, or nowhere."""
        if is_summed_alike and node == self.node_of.item(pod) and pipelined == self.flags["pipelined"].item(pod):
            return
        if self.node_of[pod] != NOWHERE:
            self.lift(np.array([pod]))
        if not is_summed_alike:
            self._amounts.clear()
            self.flags["terminating"][pod] = self.pods[pod].terminating
            for (name, _), (amounts, _, _, resource) in self._ledgers.items():
                amounts[pod] = 1 if resource == "pods" else amounts_of(SUMS[name].of)(self.pods[pod]).get(resource, 0)
        if node != NOWHERE:
            self.place(pod, node, pipelined)
        else:
            self._unlist(pod)
            self._listed_under[pod] = NOWHERE

    def place(self, pod: int, node: int, pipelined: bool = False) -> None:
        if self._listed_under[pod] != node:
            self._unlist(pod)
            self._listed_under[pod] = node
            self._arrivals.setdefault(node, []).append(pod)
        self.node_of[pod] = node
        self.flags["pipelined"][pod] = pipelined
        self.pod_counts[node] += 1
        for amounts, counted, totals, resource in self._ledgers.values():
            if counted is None or counted[pod]:
                total = totals.data.item(node) + amounts.item(pod)
                if total > totals.bound:
                    totals.bound = _within_range(total, resource)
                totals.data[node] = total
        self.touch(node)
        self.last_placed = self.version, pod, node
        if self.on_move:
            self.on_move((node,))

    def lift(self, pods: Array) -> None:
        self._shift(pods, -1)
        self.node_of[pods] = NOWHERE
        self._tell(pods)

    def restore(self, pods: Array) -> None:
        """Puts lifted pods back where they were."""
        self.node_of[pods] = self._listed_under[pods]
        self._shift(pods, 1)
        self._tell(pods)

    def _tell(self, pods: Array) -> None:
        if self.on_move:
            self.on_move(sorted(set(self._listed_under[pods].tolist())))

    @contextmanager
    def trial(self, lifted: Array, added: dict[int, int]) -> Iterator[None]:
        """For a while, some pods are off their nodes, and others are on the nodes that `added` gives."""
        watcher, self.on_move = self.on_move, None
        self.lift(lifted)
        for pod, node in added.items():
            self.place(pod, node)
        outside, self._on_trial = self._on_trial, {"lifted": lifted, "added": np.array(list(added), np.intp)}
        try:
            yield
        finally:
            watcher, self.on_move = self.on_move or watcher, None  # one may have come in the meantime
            self.lift(self._on_trial["added"])
            self.restore(lifted)
            self._on_trial, self.on_move = outside, watcher

    def pods_staying_on(self, node: int) -> list[int]:
        """As if no trial were under way."""
        self._list_arrivals()
        listed = self._listed[node]
        is_there = self.node_of[listed] != NOWHERE
        if self.is_on_trial:
            is_there = (is_there | np.isin(listed, self._on_trial["lifted"])) & ~np.isin(
                listed, self._on_trial["added"]
            )
        return cast(list[int], listed[is_there].tolist())

    @property
    def is_on_trial(self) -> bool:
        return bool(len(self._on_trial["lifted"]) or len(self._on_trial["added"]))

    def on_trial(self, change: str, nodes: Array) -> tuple[Array, Array]:
        """As `pods_on`, for the pods that the trial under way has "lifted" or "added"."""
        if not len(pods := self._on_trial[change]):
            return pods, pods
        pods = pods[np.lexsort((pods, self._listed_under[pods]))]
        starts, ends = (np.searchsorted(self._listed_under[pods], nodes, side) for side in ("left", "right"))
        check_items(int((ends - starts).sum()))
        owner = np.repeat(np.arange(len(nodes)), ends - starts)
        return pods[np.arange(len(owner)) + (ends - np.cumsum(ends - starts))[owner]], owner

    def _shift(self, pods: Array, sign: int) -> None:
        nodes = self.node_of[pods]
        np.add.at(self.pod_counts, nodes, sign)
        for amounts, counted, totals, _ in self._ledgers.values():
            np.add.at(totals.data, nodes, amounts[pods] * (sign if counted is None else counted[pods] * sign))
            if sign > 0:
                totals.bound = max(totals.bound, magnitude(totals.data[nodes]))
        self.touch(nodes)

    def _unlist(self, pod: int) -> None:
        if (node := self._listed_under[pod]) != NOWHERE:
            self._list_arrivals()
            self._listed[node] = self._listed[node][self._listed[node] != pod]
            self._listed_counts[node] -= 1

    def _list_arrivals(self) -> None:
        for node, pods in self._arrivals.items():
            listed = self._listed[node] = np.concatenate((self._listed[node], pods))
            listed.sort()
            self._listed_counts[node] = len(listed)
        self._arrivals.clear()

    def pods_on(self, nodes: Array) -> tuple[Array, Array]:
        """The pods of these nodes, and for each its node's place in `nodes`. On a node, incoming pods come last."""
        pods, owner = self._in_row_order(nodes)
        if self.incoming is None or not np.count_nonzero(is_incoming := self.incoming[pods]):
            return pods, owner
        order = np.argsort(is_incoming, kind="stable")
        return pods[order], owner[order]

    def _in_row_order(self, nodes: Array) -> tuple[Array, Array]:
        if len(nodes) == len(self.pod_counts) and not np.count_nonzero(nodes != self._every_node):
            pods = (self.node_of != NOWHERE).nonzero()[0]
            return pods, self.node_of[pods]
        self._list_arrivals()
        counts = self._listed_counts[nodes]
        check_items(total := int(counts.sum()))
        pods = np.concatenate([nodes[:0], *map(self._listed.__getitem__, nodes.tolist())])
        owner = np.repeat(np.arange(len(nodes)), counts)
        if total == self.pod_counts[nodes].sum():
            return pods, owner
        present = self.node_of[pods] != NOWHERE
        return pods[present], owner[present]

    def totals(self, name: str, resource: str) -> Column:
        """Each node's amount of one resource, in one of `SUMS`. The array is live."""
        if (name, resource) not in self._ledgers:
            self._open_ledger(name, resource, self.amounts(SUMS[name].of, resource))
        return self._ledgers[name, resource][2]

    def take_over(self, earlier: "Placements") -> None:
        """From those of the same pods on other nodes, since going through the pods is slow."""
        for (name, resource), (amounts, *_) in earlier._ledgers.items():
            with suppress(InputError):  # it is raised again if these totals are ever read
                self._open_ledger(name, resource, Column(amounts, bound=magnitude(amounts)))

    def _open_ledger(self, name: str, resource: str, amounts: Column) -> None:
        counted = self.flags[flag] if (flag := SUMS[name].flag) else None
        placed = np.flatnonzero((self.node_of != NOWHERE) & (True if counted is None else counted))
        exact = amounts.bound * int(self.pod_counts.max(initial=0)) <= INT64_MAX
        sums = np.zeros(len(self.pod_counts), np.int64 if exact else object)
        np.add.at(sums, self.node_of[placed], amounts.data[placed].astype(sums.dtype))
        bound = _within_range(int(sums.max(initial=0)), resource)
        self._ledgers[name, resource] = amounts.data, counted, Column(sums.astype(np.int64), bound=bound), resource

    def largest(self, name: str, resource: str) -> int:
        """The most that one pod adds to those totals."""
        return magnitude(self._ledgers[name, resource][0])

    def summed_pods(self, name: str, node: int) -> list[Pod]:
        """Those that make up one of a node's `SUMS`."""
        pods, flag = self.pods_on(np.array([node]))[0], SUMS[name][1]
        return [self.pods[row] for row in (pods[self.flags[flag][pods]] if flag else pods).tolist()]

    def amounts(self, field: str, resource: str) -> Column:
        """One resource of every pod's `field`. Each pod is one of `pods`."""
        if resource == "pods":
            return Column(np.ones(len(self.pods), np.int64), bound=1)
        if field not in self._amounts:
            self._amounts[field] = column_of(list(map(amounts_of(field), self.pods)), RESOURCES, {})
        maps = self._amounts[field]
        assert maps.pool
        return maps.pool.entries(resource, 0, AMOUNT, maps.data)


def _within_range(total: int, resource: str) -> int:
    if total > INT64_MAX:
        message = f"the pods of one node request more `{resource}` than 64 bits hold"
        raise fail("out-of-range", message, help="look for a request with a wrong suffix")
    return total
