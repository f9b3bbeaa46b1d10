"""The answer for one pod, as the blocks of the phase `place` fill it in."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec import Struct, field

from ....cluster.model import Node, Pod
from ....core.frozen import EMPTY, Frozen, Record
from ....dsl.policy import Rule
from ....dsl.terms.term import Fault
from ...columns.column import NO_ROWS, Array, Value
from ...columns.values import expect
from ...results import Note
from ...world.world import Variables
from .checks import Finding
from .scorer import Ranking


class Cursor(Struct):
    """The last search. All profiles share it."""

    start: int = 0
    examined: int = 0
    stopped: bool = False
    nominated: bool = False

    def move_to(self, other: "Cursor") -> None:
        self.start, self.examined, self.stopped, self.nominated = (
            other.start,
            other.examined,
            other.stopped,
            other.nominated,
        )


class Walk(Struct):
    kept: Array  # in name order
    examined: int
    visited: Array | None = None  # None if the walk went all the way round
    start: int = 0


class Preemption(Struct):
    refusal: str | None = None
    final: int = 0  # how many nodes no eviction can help
    victimless: int = 0  # how many others have no pod that may go
    reasons: Counter[str] = field(default_factory=Counter)  # why it would not work on the rest
    nodes: Array = field(default_factory=lambda: NO_ROWS)  # where it would work
    keys: list[Value] = field(default_factory=list)  # their `nodes_by` values
    best: Array = field(default_factory=lambda: NO_ROWS)  # places in `nodes`; the first is taken
    # Each pod that was lifted from those nodes, in the order in which they were put back:
    pods: Array = field(default_factory=lambda: NO_ROWS)
    homes: Array = field(default_factory=lambda: NO_ROWS)
    evicted: Array = field(default_factory=lambda: NO_ROWS)
    breaks_budget: Array = field(default_factory=lambda: NO_ROWS)

    @property
    def node(self) -> int | None:
        return int(self.nodes[self.best[0]]) if len(self.best) else None

    def record(self, nodes: Sequence[Node]) -> Record:
        counts = {"final": self.final, "victimless": self.victimless, "reasons": Frozen(self.reasons)}
        node = None if self.node is None else nodes[self.node].name
        return Frozen(counts, found=node is not None, node=node, victims=len(self.victims), refusal=self.refusal)

    @property
    def victims(self) -> Array:
        victims: Array = self.pods[(self.homes == self.node) & self.evicted] if len(self.best) else NO_ROWS
        return victims


class Decision(Struct):
    pod: Pod
    variables: Variables
    feasible: Array  # a mask, whether or not the walk came by
    nominees: dict[int, int]
    walk: Walk
    plan: dict[object, Any] = field(default_factory=dict)  # shared by the pods of one shape: each kind's own part
    offered: Array | None = None  # a mask, if another scheduler has left only some nodes
    eligible: Array | None = None  # the nodes that are left to search, if that is not all
    notes: Sequence[Note] = ()
    took_nominated: bool = False
    candidates: Array = field(default_factory=lambda: NO_ROWS)  # the rows that are to be scored, in order
    tier: Rule | None = None  # the one that was scored
    ranking: Ranking | None = None
    broken: dict[int, tuple[Rule, Fault]] = field(default_factory=dict)  # nodes on which scoring failed
    outcome: str = "unschedulable"
    node: int | None = None
    is_pipelined: bool = False  # whatever the outcome
    assigned: Frozen[str] = field(default_factory=lambda: EMPTY)
    # The rest is for a pod that no node takes as it stands.
    final: Array | None = None  # the nodes whose rejection no eviction can lift; None unless the failure stages ran
    refusal: Finding | None = None  # of a filter that judges the pod alone
    reasons: Counter[str] | None = None
    message: str | None = None
    cause: str | None = None  # where that is the job or its queue, not the nodes
    cause_rule: str = "queue"
    is_by_queue: bool = False  # a `queue` block gave that cause
    preemption: Preemption | None = None

    def refuse(self, cause: str, message: str, reason: str) -> None:
        """For the pod's job, queue or quota."""
        self.outcome, self.node, self.preemption, self.walk.examined = "unschedulable", None, None, 0
        self.cause, self.message, self.reasons, self.assigned = cause, message, Counter([reason]), EMPTY

    @property
    def chance(self) -> int:
        return expect(self.variables["chance"], int)

    @property
    def waits(self) -> bool:
        """For room that is still to be freed."""
        return self.is_pipelined or self.outcome == "pipeline"

    @property
    def is_sampled(self) -> bool:
        return self.walk.visited is not None and not self.took_nominated

    @property
    def failure_variables(self) -> Variables:
        return {**self.variables, "refused": bool(self.refusal and self.refusal.final)}
