"""The mechanisms behind the facts that follow from which pods are on which node."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from ...cluster.facts import Assumed, DeviceList, InCycle, Placed, PodCount, PodList, PodSum, Remainder
from ...cluster.kinds.devices.slices import DEVICE
from ...cluster.kinds.placement import SUMS, amounts_of
from ...core.frozen import Frozen
from ...dsl.terms.types import AMOUNT, List, Type
from ..columns.column import Array, Column, Groups, Pool, column_of
from ..columns.values import Single, expect
from .assumptions import Assumptions
from .devices import Devices
from .rows import Rows
from .stored_facts import StoredFact

NodeFacts = Callable[[str], StoredFact]


@dataclass(frozen=True)
class LiveFact:
    of_one: Callable[[Any], Single]
    of_rows: Callable[[Array], Column]
    changes: ClassVar[bool] = True  # as pods are placed


class _LivePool(Pool):
    """Its codes are rows of nodes."""

    changes = True

    def __init__(self, world: Rows) -> None:
        super().__init__([], world.tables)
        self.world, self.size = world, len(world.nodes)


class _PodsByNode(_LivePool):
    def __init__(self, world: Rows, pods_on: Callable[[Array], tuple[Array, Array]]) -> None:
        super().__init__(world)
        self.pods_on = pods_on

    def value(self, code: int) -> Single:
        return tuple(self.world.pods[row] for row in self.pods_on(np.array([code]))[0])

    def groups_of(self, codes: Array, item: Type) -> Groups:
        pods, owner = self.pods_on(codes)
        return Groups(owner, Column(pods, pool=self.tables["Pod"]), len(codes))


class _TotalsByNode(_LivePool):
    def __init__(self, world: Rows, name: str) -> None:
        super().__init__(world)
        self.name = name

    def value(self, code: int) -> Frozen[int]:
        totals: Counter[str] = Counter()
        for pod in self.world.placements.summed_pods(self.name, code):
            totals.update(amounts_of(SUMS[self.name].of)(pod), pods=1)
        return Frozen(+totals)

    def entries(self, key: str, default: int | None, type: Type, codes: Array) -> Column:
        totals = self.world.placements.totals(self.name, key).take(codes)
        return totals if default == 0 else totals.flawed((totals.data == 0).astype(np.int32))


class _RemainderByNode(_LivePool):
    def __init__(self, world: Rows, remainder: Remainder, whole: StoredFact) -> None:
        super().__init__(world)
        self.remainder, self.whole = remainder, whole

    def value(self, code: int) -> Single:
        room = expect(self.whole.of_one(self.world.nodes[code]), Frozen)
        names = {*room, *_TotalsByNode(self.world, self.remainder.less).value(code)}
        amounts = {name: self.entries(name, 0, AMOUNT, np.array([code])).at(0) for name in sorted(names)}
        return Frozen((name, amount) for name, amount in amounts.items() if amount)

    def entries(self, key: str, default: int | None, type: Type, codes: Array) -> Column:
        rooms = self.whole.of_rows(self.world.all_nodes.data)
        assert rooms.pool
        room = rooms.pool.entries(key, 0, AMOUNT, rooms.data).take(codes)
        less, spared = (self.world.placements.totals(name, key).take(codes) for name in self.remainder[1:])
        left = Column(room.data - (less.data - spared.data), bound=max(room.bound, less.bound))
        return left if default == 0 else left.flawed((left.data == 0).astype(np.int32))


def _live(world: Rows, of_rows: Callable[[Array], Column]) -> LiveFact:
    return LiveFact(lambda node: of_rows(np.array([world.row_of(node)])).at(0), of_rows)


def _pooled(pool: _LivePool) -> LiveFact:
    return _live(pool.world, lambda rows: Column(rows, pool=pool))


def _of_cluster(world: Rows, current: Callable[[], Single]) -> LiveFact:
    return LiveFact(lambda _: current(), lambda rows: Column(rows * 0, pool=Pool([current()], world.tables)))


def live_fact(
    world: Rows, name: str, placed: Placed, node_fact: NodeFacts, devices: Callable[[], Devices], assumed: Assumptions
) -> LiveFact:
    placements = world.placements
    match placed:
        case PodList(which):
            pods_on = placements.pods_on if which == "placed" else partial(placements.on_trial, which)
            return _pooled(_PodsByNode(world, pods_on))
        case PodCount():
            return _live(world, lambda rows: Column(placements.pod_counts[rows], bound=len(world.pods)))
        case PodSum():
            return _pooled(_TotalsByNode(world, name))
        case DeviceList():
            type = List(DEVICE)
            return _live(world, lambda rows: column_of([*map(devices().of_node, rows.tolist())], type, world.tables))
        case Assumed():
            return _of_cluster(world, assumed.current)
        case InCycle():
            return _of_cluster(world, lambda: placements.cycle)
        case Remainder():
            return _pooled(_RemainderByNode(world, placed, node_fact(placed.of)))
