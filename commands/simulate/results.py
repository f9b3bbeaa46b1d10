"""What `simulate` found."""

from collections.abc import Iterator

from msgspec import Struct

from ...cluster.model import Node, Pod
from ...core.diagnostics import Diagnostic
from ...engine.columns.column import Array
from ...engine.controllers.results import Ending
from ...engine.results import Allocation, Explanation, Note, Outcome, Readings
from ...engine.world.placements import NOWHERE


class Placement(Outcome):
    examined: int
    sampled: bool


class Summary(Struct, frozen=True):
    placed: int
    unplaced: int
    evicted: int
    nodes: int
    nodes_used: int
    nodes_examined: int
    stuck: int  # workloads
    unevicted: int  # the pods that budgets keep on drained nodes
    unplaced_by_reason: dict[str, list[str]]
    allocation: dict[str, Allocation]


class LossResult(Struct, frozen=True):
    """The loss of the nodes that have one value of a label."""

    value: str
    ending: Ending


class EachLoss(Struct, frozen=True):
    label: str
    how: str
    losses: list[LossResult]
    unlabelled: int  # the nodes that lack the label, and so were never taken out


class Occupancy(Struct, frozen=True, eq=False):
    """Where every pod ends up."""

    nodes: list[Node]
    pods: list[Pod]
    node_of: Array

    def homes(self) -> Iterator[tuple[str, Pod]]:
        rows = zip(self.node_of.tolist(), self.pods, strict=True)
        return ((self.nodes[row].name, pod) for row, pod in rows if row != NOWHERE)


class Simulation(Struct, frozen=True):
    placements: list[Placement]
    summary: Summary
    policies: list[str]
    notes: list[Note]
    explanation: Explanation | None
    now: int
    warnings: list[Diagnostic]
    ending: Ending
    nodes: list[str]  # those that were removed too
    occupancy: Occupancy
    without_each: EachLoss | None = None
    measures: Readings = {}
    measures_before: Readings = {}  # of the cluster as it is, beside a repack
    later_orders: list[tuple[Summary, Readings]] = []  # of a repack
    failure: str | None = None  # the condition of `--fail-if`

    @property
    def is_failure(self) -> bool:
        others = self.without_each.losses if self.without_each else []
        return self.summary.unplaced > 0 or any(
            each.is_failure for each in (self.ending, *(one.ending for one in others))
        )
