"""What a kind of block gives the engine. The schema's kind `name` is the class `NameBlocks` in `blocks/name.py`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from typing import Any, ClassVar, Generic, TypeVar

from ....core.diagnostics import Diagnostic
from ....dsl.blocks import block_kinds
from ....dsl.policy import Policy, Rule
from ....dsl.simplifiers import inputs_read
from ....dsl.terms.term import Fault, Term
from ...coverage.coverer import Coverer
from ...coverage.ledger import Ledger
from ...evaluator.program import Program, required
from ...results import Explanation
from ...world.world import Variables
from .checks import Filter
from .decision import Cursor, Decision

Subject = TypeVar("Subject")
Shown = TypeVar("Shown")
B = TypeVar("B", bound="Blocks[Any, Any]")


@dataclass
class Setup:
    """What the blocks of one phase share."""

    policy: Policy
    program: Program
    cursor: Cursor = field(default_factory=Cursor)
    use_filters: bool = True
    seed: int = 0
    blocks: list["Blocks[Any, Any]"] = field(default_factory=list)
    filters: list[Filter] = field(default_factory=list)  # in the order in which they judge
    faults: dict[Fault, Diagnostic] = field(default_factory=dict)

    def load(self, phase: str) -> "Setup":
        """Builds the blocks of a phase, in the schema's order."""
        for kind in (name for name, each in block_kinds().items() if each.phase == phase):
            made = class_of(kind)
            rules = self.policy.of_kind(kind) if self.use_filters or not made.needs_filters else []
            for wanted in inputs_read(self.policy, rules):  # so that one that is not bound fails every run alike
                self.program.world.objects.inputs.value(wanted)
            self.blocks += [made(rules, self)] if rules or made.always_runs else []
        return self

    def find(self, made: type[B]) -> B | None:
        return next((each for each in self.blocks if isinstance(each, made)), None)

    def get(self, made: type[B]) -> B:
        """Of a kind that always runs."""
        return next(each for each in self.blocks if isinstance(each, made))

    def warn(
        self, rule: Rule, fault: Fault, row: int, effect: str = "each node on which this happens is rejected"
    ) -> None:
        message = f"{fault.message} in {rule.kind} `{rule.name}`, first on node `{self.program.world.nodes[row].name}`"
        advice = f"{effect}; guard it with `if`"
        self.faults.setdefault(fault, Diagnostic("arithmetic", message, fault.span, advice, "warning"))


class Blocks(Generic[Subject, Shown]):
    """All of a policy's blocks of one kind, on one world. Each phase has its own `Subject`, on which they work."""

    always_runs: ClassVar[bool] = False  # even in a policy that has none
    needs_filters: ClassVar[bool] = True  # so it is left out where nodes are only scored
    is_followed: ClassVar[bool] = True  # false if it evaluates more than counts, and so has to `cover` itself

    def __init__(self, rules: list[Rule], setup: Setup) -> None:
        self.rules, self.setup, self.program, self.world = rules, setup, setup.program, setup.program.world

    def run(self, subject: Subject, /) -> None:
        """Has its say, by changing the subject."""

    def explain(self, subject: Subject, shown: Shown, row: int | None, /) -> None:
        """Adds what it did to `shown`. `row` is the node whose arithmetic was asked for."""

    def cover(self, subject: Subject, coverer: Coverer, /) -> None:
        """Enters the branches that it took, beyond those found by following its evaluations."""


class PlaceBlocks(Blocks[Decision, Explanation]):
    stage: ClassVar[str]  # of the cycle
    has_plan: ClassVar[bool] = False  # it keeps work in `Decision.plan`, which `terms` must settle

    def as_filters(self) -> list[Rule]:
        """The rules by which it rejects nodes. Preemption, the failure message and fixes allow for these."""
        return []

    def terms(self) -> Iterator[Term]:
        return (term for rule in self.rules for term in rule.all_terms())

    def rules_for(self, decision: Decision, variables: Variables) -> list[Rule]:
        """Those whose `when` may hold for a pod of this shape. It needs `has_plan`."""
        if self not in decision.plan:
            decision.plan[self] = [
                rule
                for rule in self.rules
                if "when" not in rule.terms or self.program.settled(rule.terms["when"], variables) is not False
            ]
        rules: list[Rule] = decision.plan[self]
        return rules


class RecordBlocks(PlaceBlocks):
    """Blocks that record something of a placement. Their `when` reads no node."""

    has_plan, is_followed = True, False

    def terms(self) -> Iterator[Term]:
        return (rule.terms["when"] for rule in self.rules if "when" in rule.terms)

    def applying(self, decision: Decision) -> Iterator[Rule]:
        for rule in self.rules_for(decision, decision.variables):
            if "when" not in rule.terms or required(self.program, rule.terms["when"], decision.variables):
                yield rule


@cache
def class_of(kind: str) -> type[Blocks[Any, Any]]:
    made: type[Blocks[Any, Any]] = getattr(import_module(f"..{kind}", __package__), f"{kind.title()}Blocks")
    return made


def coverer_for(policy: Policy, program: Program, ledger: Ledger) -> Coverer:
    """From now on it follows what `program` evaluates."""
    return Coverer(policy, [rule for rule in policy.rules if class_of(rule.kind).is_followed], program, ledger)
