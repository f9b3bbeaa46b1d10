"""Sums, counts, `any` and `all` over a node's pods, kept as running totals.

What each pod adds is worked out once, for the pods still to be placed as well. After that a placement costs one
addition, and until the world is opened, a term to which no pod adds anything is known never to change.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ...cluster.facts import PodList
from ...cluster.kinds.registry import FACTS
from ...dsl.terms.op import Op
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import INT
from ..columns.aggregates import EMPTY_RESULTS
from ..columns.arithmetic import EXACT_IN_FLOAT
from ..columns.column import NO_ROWS, Array, Column, Value, as_column
from ..world.placements import NOWHERE
from ..world.world import Variables, World
from .analysis import Needs
from .candidates import Candidates
from .context import Context

MOST_WATCHED = 2048  # up to so many pods that add something, it is quicker to watch them than the changed nodes
_ANYWHERE = -2
_IF_POSITIVE = {Op.ANY: True, Op.ALL: False}


Shares = tuple[Array, Array | None]  # and for each pod whose share depends on its node, the node that it is for


@lru_cache(4)
def _zeros(size: int) -> Array:
    return np.zeros(size, np.int64)


class PodSum:
    def __init__(
        self, op: Op, world: World, needs: Needs, work: Callable[[Column], Shares | None], first: Array | None
    ) -> None:
        """`work` gives the shares of some pods, which follow from `needs`. Now, none but `first` may have one."""
        self._first, self.facts = first, needs.facts
        self.op, self.world, self.placements, self.work = op, world, world.placements, work
        self.totals = _zeros(len(world.nodes))  # shared with the last value, and so replaced rather than changed
        self.is_open = world.is_open or needs.assigned  # so the shares may change
        self.bound, self.may_be_negative = 0, self.is_open
        self.members, self.weights = NO_ROWS, np.zeros(0, np.int64)
        self.shares: Array | None = None  # only where the members are many
        self.homes: Array | None = None
        self._seen: Array | None = None
        self._value: Column | None = None
        self._version, self._taken_in, self._is_sound = -1, -1, True

    @property
    def can_change(self) -> bool:
        return self.is_open or len(self.members) > 0

    @property
    def own_bytes(self) -> int:
        """Beyond those of its value."""
        held = (self.totals if self.can_change and self.op in _IF_POSITIVE else None, self.shares, self.homes)
        return sum(array.nbytes for array in held if array is not None) + 3 * self.members.nbytes

    def catch_up(self) -> bool:
        """False for good once a pod has gone where its share is not known."""
        placements, version = self.placements, self._version
        if version == placements.version or not self._is_sound:
            return self._is_sound
        if self._taken_in != self.world.journal.version:
            self._is_sound = self._take_in_pods() and self.bound < EXACT_IN_FLOAT
            if not self._is_sound:
                return False
        if not self.can_change:
            self._version = placements.version
            return True
        self._version, (made, pod, node) = placements.version, placements.last_placed
        if self.shares is not None and made == placements.version == version + 1 > 0:
            self.totals = self.totals.copy()
            self.totals[node] += self.shares[pod]
            self._value, self._is_sound = None, self.homes is None or self.homes[pod] in (_ANYWHERE, node)
            return self._is_sound
        if (
            self.shares is not None
            and version >= 0
            and len(changed := placements.changed_since(version)) * 8 < len(self.totals)
        ):
            pods, owner = placements.pods_on(changed)
            self.totals = self.totals.copy()
            self.totals[changed] = np.bincount(owner, self.shares[pods], len(changed))
        else:
            if self.shares is not None and self.is_open:
                self._list_members(self.shares)
            pods, nodes = self.members, placements.node_of[self.members]
            if self.shares is None and self._seen is not None and not np.count_nonzero(nodes != self._seen):
                return True
            self._seen = nodes
            totals = np.zeros(len(self.totals) + 1, np.int64)
            np.add.at(totals, nodes, self.weights)  # NOWHERE is the last bin
            self.totals = totals[:-1]
        self._value, self._is_sound = None, self._are_at_home(pods)
        return self._is_sound

    def value(self) -> Value:
        """The same object for as long as the totals stand."""
        if self._value is None:
            data = (self.totals > 0) == _IF_POSITIVE[self.op] if self.op in _IF_POSITIVE else self.totals
            self._value = Column(data, None, self.bound)
        return self._value

    def _take_in_pods(self) -> bool:
        """Works out the shares of the pods that have come or changed, which at first is all."""
        journal = self.world.journal
        rows = self._first if self._taken_in < 0 else journal.pods_changed(self._taken_in, self.facts)
        self._taken_in = journal.version
        if rows is not None and not len(rows):
            return True
        if (found := self.work(self.world.every_row("Pod") if rows is None else self.world.some_pods(rows))) is None:
            return False
        if rows is None:
            self._start(*found)
        else:
            self._patch(rows, *found)
        return True

    def _start(self, shares: Array, homes: Array | None) -> None:
        self.homes, self._seen = homes, None
        self._list_members(shares)
        self.shares = shares.copy() if len(self.members) > MOST_WATCHED else None
        self.bound = int(np.abs(self.weights, dtype=float).sum())
        self.may_be_negative = self.may_be_negative or bool(self.weights.min(initial=0))

    def _patch(self, rows: Array, shares: Array, homes: Array | None) -> None:
        self.may_be_negative = self.may_be_negative or bool(shares.min() < 0)
        if self.homes is None and homes is not None:
            self.homes = np.full(len(self.placements.pods), _ANYWHERE)
        if self.homes is not None:
            self.homes[rows] = _ANYWHERE if homes is None else homes
        if self.shares is not None:
            self.bound += int(np.maximum(np.abs(shares, dtype=float) - np.abs(self.shares[rows], dtype=float), 0).sum())
            self.shares[rows] = shares
            return
        adding = (shares != 0) if homes is None else (shares != 0) | (homes != _ANYWHERE)
        kept = rows.take(rows.searchsorted(self.members), mode="clip") != self.members
        if np.count_nonzero(adding) or not kept.all():
            self.members = np.append(self.members[kept], rows[adding])
            self.weights = np.append(self.weights[kept], shares[adding])
            self.bound, self._seen = int(np.abs(self.weights, dtype=float).sum()), None
        if len(self.members) > MOST_WATCHED:
            self.shares = np.zeros(len(self.placements.pods), np.int64)
            self.shares[self.members] = self.weights

    def _list_members(self, shares: Array) -> None:
        self.members = np.flatnonzero(shares if self.homes is None else (shares != 0) | (self.homes != _ANYWHERE))
        self.weights = shares[self.members]

    def _are_at_home(self, pods: Array) -> bool:
        if self.homes is None:
            return True
        homes, nodes = self.homes[pods], self.placements.node_of[pods]
        return not np.count_nonzero((homes != _ANYWHERE) & (homes != nodes) & (nodes != NOWHERE))


class _TrialSum(PodSum):
    """Over the pods that a trial has lifted or added: nothing, except during one."""

    @property
    def can_change(self) -> bool:
        return True

    def catch_up(self) -> bool:
        return not self.placements.is_on_trial

    def value(self) -> Value:
        return EMPTY_RESULTS[self.op]


def pod_sum(
    context: Context, term: Term, share: tuple[str, Term], node: str, candidates: Candidates, variables: Variables
) -> PodSum | None:
    world, (pod, added) = context.world, share

    def evaluated(pods: Column, nodes: Value) -> Column:
        value = context.evaluate(added, {**variables, pod: pods, node: nodes}, len(pods.data))
        return as_column(value, INT, len(pods.data), world.tables)

    def shares_of(pods: Column) -> Shares | None:
        if (few := candidates.values(variables, pods.data)) is not None:
            return few, None
        # A fault spreads wherever it is read, so a share that comes out sound does not depend on the node.
        found = evaluated(pods, Fault("the node is not known", term.span))
        if found.flaw is None:
            return found.data, None
        nodes, shares = world.placements.node_of[pods.data], np.where(found.flaw, 0, found.data)
        if len(bound := np.flatnonzero((found.flaw != 0) & (nodes != NOWHERE))):
            if (at_home := evaluated(pods.take(bound), world.some_nodes(nodes[bound]))).flaw is not None:
                return None
            shares[bound] = at_home.data
        return shares, np.where(found.flaw, nodes, _ANYWHERE)

    if not world.pods:
        return None
    kind = PodSum if FACTS["Node", term.args[0].args[0].value].placed == PodList("placed") else _TrialSum
    first = candidates.rows(variables) if kind is PodSum else None
    summed = kind(term.op, world, context.analysis.needs(term), shares_of, first)
    return summed if kind is _TrialSum or summed.catch_up() else None
