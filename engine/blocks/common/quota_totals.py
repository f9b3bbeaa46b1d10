"""What the pods of each ElasticQuota request and use, kept current as a world changes."""

from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from ....cluster.kinds.schedulers.elastic_quotas import DEFAULT, UNLIMITED, quota_named_by, quotas_of
from ....cluster.model import Pod
from ...columns.column import Array
from ...world.placements import NOWHERE
from ...world.world import World

_ABSENT, _PENDING, _PLACED = range(3)


class QuotaTotals:
    """By quota, over its own pods. `protects` gives a mask for some rows of the world's pods."""

    def __init__(self, world: World, protects: Callable[[Array], Array]) -> None:
        self._world, self._protects, self.quotas = world, protects, quotas_of(world.objects)
        self.requested, self.used, self.protected = (defaultdict[str, Counter[str]](Counter) for _ in range(3))
        self.version = 0  # it moves whenever a total does
        self.shares_version = 0  # and this, unless a quota's pod was only placed or taken back
        self._pods: list[Pod] = []
        self._states = np.zeros(0, np.int8)
        self._is_protected = np.zeros(0, bool)

    def catch_up(self) -> None:
        world = self._world
        states = np.where(world.placements.node_of == NOWHERE, _PENDING, _PLACED).astype(np.int8)
        states[list(world.evicted)] = _ABSENT
        if world.pods != self._pods:
            self._take_pods()
        for row in np.flatnonzero(states != self._states).tolist():
            self._move(row, states.item(row))

    def _take_pods(self) -> None:
        pods = list(self._world.pods)
        if len(pods) == len(self._pods):
            rows = [row for row, (old, new) in enumerate(zip(self._pods, pods, strict=True)) if old is not new]
            for row in rows:
                self._move(row, _ABSENT)
        else:
            rows, self._states, self._is_protected = [*range(len(pods))], *(np.zeros(len(pods), t) for t in ("b", bool))
            for totals in (self.requested, self.used, self.protected):
                totals.clear()
        self._pods = pods
        self._is_protected[rows] = self._protects(np.array(rows, np.intp))

    def _move(self, row: int, state: int) -> None:
        pod, before = self._pods[row], self._states.item(row)
        name = quota_named_by(self._world.objects, pod)
        name = name if name in self.quotas or name in UNLIMITED else DEFAULT
        comes, lands = (state != _ABSENT) - (before != _ABSENT), (state == _PLACED) - (before == _PLACED)
        for totals, sign in (
            (self.requested, comes),
            (self.used, lands),
            (self.protected, lands * self._is_protected.item(row)),
        ):
            for resource, amount in pod.requests.items() if sign else ():
                totals[name][resource] += sign * amount
        self._states[row] = state
        self.version += 1
        self.shares_version += bool(comes or name in UNLIMITED)
