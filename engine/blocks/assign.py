"""`assign` blocks: what a placement records on its pod, such as the GPU that it takes."""

from contextlib import AbstractContextManager, nullcontext

import numpy as np

from ...core.frozen import Frozen
from ..columns.values import expect
from ..coverage.coverer import Coverer
from ..evaluator.program import required
from ..explanation.inspector import Inspector, one_row
from ..explanation.tracer import Tracer, labelled, place_of
from ..results import Explanation, Working
from .common.decision import Decision
from .common.protocol import RecordBlocks


class AssignBlocks(RecordBlocks):
    stage = "assign"

    def run(self, decision: Decision) -> None:
        assert decision.node is not None
        variables = decision.variables | {"node": self.world.nodes[decision.node]}
        with self._without_victims(decision):
            decision.assigned = Frozen(
                (rule.name, expect(required(self.program, rule.terms["value"], variables), str))
                for rule in self.applying(decision)
            )

    def explain(self, decision: Decision, explanation: Explanation, row: int | None) -> None:
        if explanation.workings and row is not None and row == decision.node:
            at = Inspector(self.program, one_row(decision.variables, row))
            with self._without_victims(decision):
                for rule in (rule for rule in self.rules if rule.name in decision.assigned):
                    steps = [labelled("value", Tracer().step(rule.terms["value"], at))]
                    working = Working("assign", rule.name, place_of(rule, "value"), decision.assigned[rule.name], steps)
                    explanation.workings.workings.append(working)

    def cover(self, decision: Decision, coverer: Coverer) -> None:
        if decision.node is not None:
            chosen = coverer.on(decision.variables, np.array([decision.node]))
            with self._without_victims(decision):
                for rule in self.rules:
                    coverer.walk(rule.terms["value"], coverer.guarded(rule, chosen))

    def _without_victims(self, decision: Decision) -> AbstractContextManager[None]:
        return self.world.placements.trial(decision.preemption.victims, {}) if decision.preemption else nullcontext()
