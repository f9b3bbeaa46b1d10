"""Places pods in turn, each seeing those before it."""

from collections.abc import Callable, Sequence

from ..cluster.model import Pod, Snapshot
from ..core.diagnostics import Diagnostic
from ..dsl.policy import Policy
from .cycle import Decision, Scheduler
from .search import Cursor
from .world import World

Route = Callable[[Pod], Policy]


class Placer:
    def __init__(
        self,
        snapshot: Snapshot,
        pods: Sequence[Pod],
        route: Route,
        now: int | None = None,
        seed: int = 0,
        use_filters: bool = True,
    ) -> None:
        self.world = World(snapshot, pods, now)
        self.route, self.seed, self.use_filters = route, seed, use_filters
        self.schedulers: dict[Policy, Scheduler] = {}
        self._cursor, self._turn = Cursor(), 0

    def scheduler(self, pod: Pod) -> Scheduler:
        policy = self.route(pod)
        if policy not in self.schedulers:
            self.schedulers[policy] = Scheduler(policy, self.world, self._cursor, self.use_filters)
        return self.schedulers[policy]

    def decide(self, pod: Pod) -> Decision:
        """Call this under `raising_float_errors`."""
        self._turn += 1
        return self.scheduler(pod).decide(pod, hash((self.seed, self._turn)))

    def commit(self, decision: Decision) -> None:
        """A preemption is taken as done: its victims go, and the pod gets their room."""
        if decision.node is None:
            return
        world, row = self.world, self.world.row_of(decision.pod)
        if decision.preemption:
            world.evict(decision.preemption.victims)
        world.nominations.pop(row, None)
        world.state.place(row, decision.node)

    def warnings(self) -> list[Diagnostic]:
        return [warning for scheduler in self.schedulers.values() for warning in scheduler.faults.values()]
