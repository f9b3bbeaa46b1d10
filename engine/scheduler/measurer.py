"""Takes the measures of some policies on one world."""

from collections.abc import Sequence

from ...core.diagnostics import Diagnostic
from ...dsl.policy import Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.op import Op
from ..blocks.common.protocol import Setup
from ..blocks.measure import MeasureBlocks
from ..evaluator.program import Program
from ..results import Note, Reading, Readings
from ..world.world import World
from .unread_kinds import Needs

_RECORDED_IN = {"assume": "assumed", "assign": "assigned"}  # by a kind of block, the fact that it writes


def measures_of(policies: Sequence[Policy]) -> dict[str, tuple[Policy, Rule]]:
    """By name, from the first policy that has it."""
    found: dict[str, tuple[Policy, Rule]] = {}
    for policy in policies:
        for rule in policy.of_kind("measure"):
            found.setdefault(rule.name, (policy, rule))
    return found


class Measurer:
    """`own` placed the pods. The measures that they lack are taken from `rivals`, so that runs can be compared."""

    def __init__(self, world: World, own: Sequence[Policy], rivals: Sequence[Policy] = ()) -> None:
        self._world, self._measures = world, measures_of([*own, *rivals])
        self._unrecorded = {name for name, found in self._measures.items() if _is_unrecorded(*found, own)}
        by_policy: dict[Policy, list[Rule]] = {}
        for name, (policy, rule) in self._measures.items():
            if name not in self._unrecorded:
                by_policy.setdefault(policy, []).append(rule)
        self.blocks = [
            MeasureBlocks(rules, Setup(policy, Program(world, simplifier_of(policy))))
            for policy, rules in by_policy.items()
        ]
        self._missing: dict[str, None] = {}

    def read(self) -> Readings:
        readings = dict.fromkeys(self._measures, Reading(None))
        for blocks in self.blocks:
            blocks.run(readings)
        self._missing |= {name: None for name, each in readings.items() if each.value is None and not each.failed}
        return readings

    def notes(self) -> list[Note]:
        unrecorded, missing = "reads what only its own policy records of a placement", "came out as missing"
        return [
            Note("not_evaluated", f"the measure {name}, which {unrecorded if name in self._unrecorded else missing}")
            for name in self._missing
        ]

    def warnings(self) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        for each in self.blocks:
            needs = Needs(self._world.snapshot).add_rules(each.setup.policy, each.rules.__contains__)
            found += [*each.setup.faults.values(), *needs.warnings()]
        return found


def _is_unrecorded(policy: Policy, rule: Rule, own: Sequence[Policy]) -> bool:
    run = {(each.kind, each.name) for one in own for each in one.rules}
    unwritten = {_RECORDED_IN.get(each.kind) for each in policy.rules if (each.kind, each.name) not in run}
    return any(part.op == Op.FIELD and part.value in unwritten for part in rule.terms["value"].walk())
