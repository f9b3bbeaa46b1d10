"""Jobs and queues as the blocks of the phase `queue` read them, and one pod's turn."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct, field
from msgspec.structs import asdict

from ....cluster.kinds.volcano import WrittenGroup
from ....cluster.model import Pod, PodGroup, Queue
from ....core.diagnostics import fail
from ....core.frozen import EMPTY, Frozen, Record
from ....dsl.policy import Rule, SortKey
from ....dsl.terms.term import Fault, Term
from ....dsl.terms.types import BOOL
from ...columns.column import Array, Value, as_column, holds
from ...columns.order import comparable
from ...evaluator.program import required
from .protocol import Blocks, Setup

_NO_TASKS = {"placed": 0, "pipelined": 0, "pending": 0, "requestless": 0, "succeeded": 0, "bound": 0}


def add_requests(totals: dict[str, int], pod: Pod, sign: int) -> None:
    for resource, amount in (*pod.requests.items(), ("pods", 1)):
        totals[resource] = totals.get(resource, 0) + sign * amount


class QueueState(Struct, eq=False):
    queue: Queue
    parent: "QueueState | None" = None
    job_count: int = 0
    child_count: int = 0
    allocated: dict[str, int] = field(default_factory=dict)
    allocated_at_start: Frozen[int] = EMPTY
    requested: dict[str, int] = field(default_factory=dict)
    deserved: Frozen[float] = EMPTY
    limit: Frozen[float] = EMPTY

    @property
    def levels(self) -> list["QueueState"]:
        """From the top down to this one."""
        levels = [self]
        while above := levels[-1].parent:
            levels.append(above)
        return levels[::-1]

    def record(self) -> Record:
        levels = tuple([each._level() for each in self.levels])
        return Frozen(levels[-1], levels=levels)

    def _level(self) -> Record:
        return Frozen(
            asdict(self.queue),
            job_count=self.job_count,
            child_count=self.child_count,
            allocated=Frozen(self.allocated),
            allocated_at_start=self.allocated_at_start,
            requested=Frozen(self.requested),
            deserved=self.deserved,
            limit=self.limit,
        )


class Gang(Struct, eq=False):
    group: PodGroup
    priority: int
    queue: QueueState | None  # None if the snapshot lacks it
    phase: str
    size: int = 0
    waiting: list[Pod] = field(default_factory=list)  # its pending pods
    bound: list[Pod] = field(default_factory=list)  # those that hold room on a node when the cycle begins
    ending: list[Pod] = field(default_factory=list)  # those that have a node, and are terminating or have finished
    gated: tuple[Pod, ...] = ()
    allocated: dict[str, int] = field(default_factory=dict)
    tasks: dict[str, int] = field(default_factory=_NO_TASKS.copy)
    roles: dict[str, dict[str, int]] = field(default_factory=dict)
    failed_roles: set[str] = field(default_factory=set)
    is_assumed: bool = False  # its pods name a PodGroup, and the snapshot has none at all
    refusal: str | None = None  # why it gets no turn
    _recorded: tuple[object, Record] = None, EMPTY

    @property
    def unevaluated(self) -> tuple[str, ...]:
        return self.group.unevaluated if isinstance(self.group, WrittenGroup) else ()

    def count(self, pod: Pod, role: str, state: str, sign: int = 1) -> None:
        """Counts a pod into a state, or with -1, out of it."""
        self._recorded = None, EMPTY
        for tasks in (self.tasks, self.roles.get(role) or self.roles.setdefault(role, _NO_TASKS.copy())):
            tasks[state] += sign
            tasks["requestless"] += sign * (state == "pending" and not pod.requests)
            tasks["succeeded"] += sign * (pod.phase == "Succeeded")
        if state != "pending" and pod.phase != "Succeeded":
            add_requests(self.allocated, pod, sign)
            for queue in self.queue.levels if self.queue else ():
                add_requests(queue.allocated, pod, sign)

    def settle(self) -> None:
        """The pods that are placed now count as bound."""
        self._recorded = None, EMPTY
        for tasks in (self.tasks, *self.roles.values()):
            tasks["bound"] = tasks["placed"]

    def record(self) -> Record:
        if (state := (self.phase, self.size, *self.failed_roles)) != self._recorded[0]:
            self._recorded = state, self._record()
        return self._recorded[1]

    def _record(self) -> Record:
        group = self.group
        roles = [
            Frozen(
                name=name,
                minimum=group.role_minimums.get(name, 0),
                failed=name in self.failed_roles,
                tasks=Frozen(self.roles.get(name, _NO_TASKS)),
            )
            for name in {**self.roles, **group.role_minimums}
        ]
        return Frozen(
            namespace=group.namespace,
            name=group.name,
            priority=self.priority,
            created_at=group.created_at,
            phase=self.phase,
            min_member=group.min_member,
            min_resources=group.min_resources or EMPTY,
            size=self.size,
            allocated=Frozen(self.allocated),
            tasks=Frozen(self.tasks),
            roles=tuple(roles),
            queue=group.queue,
            annotations=group.annotations,
            gated=self.gated,
        )


class Turn(Struct):
    """A pod of a job is about to be tried."""

    pod: Pod
    job: Gang
    role: str
    record: Record  # of the job
    refusal: str | None = None  # why it is not tried after all, which is its whole explanation


class TurnBlocks(Blocks[Turn, None]):
    def __init__(self, rules: list[Rule], setup: Setup) -> None:
        super().__init__(rules, setup)
        self.variables = self.world.variables(chance=setup.seed)

    def value(self, rule: Rule, key: str, **variables: Value) -> Value:
        return required(self.program, rule.terms[key], self.variables | variables)

    def sort_key(self, keys: Iterable[SortKey], **variables: Value) -> tuple[Any, ...]:
        bound = self.variables | variables
        return tuple([comparable(required(self.program, key.term, bound), key.descending) for key in keys])

    def holds_for(self, term: Term, size: int, **variables: Value) -> Array:
        """For each row of the variables that are columns."""
        found = as_column(self.program.evaluate(term, self.variables | variables, size), BOOL, size, self.world.tables)
        if found.flaw is not None and type(fault := found.at(int(found.flaw.argmax()))) is Fault:
            raise fail("out-of-range", fault.message, fault.span, "guard it with `if`")
        return holds(found, size)
