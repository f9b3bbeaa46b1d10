"""What a run of policy tests found, as plain data for `report`."""

from msgspec import Struct

from ...core.diagnostics import Diagnostic, Span
from ...engine.coverage.ledger import Branch
from ...engine.results import Explanation
from ..capacity.results import Capacities


class Mismatch(Struct, frozen=True):
    subject: str
    expected: str
    actual: str
    span: Span
    pod: str | None  # None where it is not about a decision
    node: str | None

    @property
    def message(self) -> str:
        return f"{self.subject}: expected {self.expected}, got {self.actual}"


class CaseResult(Struct):
    name: str
    span: Span
    mismatches: list[Mismatch]
    explanations: list[Explanation | Capacities] = []  # of the first mismatch


class Coverage(Struct, frozen=True):
    total: int
    missed: list[Branch]
    least: float  # the percentage that is asked for

    @property
    def reached(self) -> int:
        return self.total - len(self.missed)

    @property
    def percent(self) -> float:
        """Rounded down, so that 100 means all."""
        return 1000 * self.reached // self.total / 10 if self.total else 100.0

    @property
    def is_enough(self) -> bool:
        return 100 * self.reached >= self.least * self.total


class Run(Struct, frozen=True):
    cases: list[CaseResult]
    coverage: Coverage | None
    warnings: list[Diagnostic]

    @property
    def failed(self) -> list[CaseResult]:
        return [case for case in self.cases if case.mismatches]
