"""What an action asks of the blocks that place a pod, about nodes that have no room for it as they stand."""

from functools import cached_property

import numpy as np

from ...cluster.model import Pod
from ...core.diagnostics import fail
from ..blocks.common.checks import Filter
from ..blocks.common.decision import Decision, Walk
from ..blocks.common.scorer import Broken
from ..blocks.common.trial import Trial
from ..blocks.score import ScoreBlocks
from ..columns.column import NO_ROWS, Array, Value
from .cycle import Scheduler


class Inquiry:
    def __init__(self, scheduler: Scheduler, pod: Pod, chance: int) -> None:
        self.scheduler, self.pod, world = scheduler, pod, scheduler.world
        self._variables = world.variables(pod=pod, node=world.all_nodes, chance=chance)

    def resolvable(self) -> Array:
        """The nodes that no filter rejects for good."""
        final = np.zeros(len(self.scheduler.world.nodes), bool)
        for one, codes in zip(self.scheduler.filters, self._trial.as_it_stands(), strict=True):
            is_final = [any(finding.final or one.is_of_pod for finding in findings) for findings in one.verdicts]
            final |= np.array(is_final)[codes]
        return (~final).nonzero()[0]

    def objections(self, row: int) -> tuple[str, ...]:
        verdicts = zip(self.scheduler.filters, self._trial.as_it_stands(), strict=True)
        return tuple(one.name for one, codes in verdicts if codes[row])

    def scores(self, rows: Array) -> Value:
        decision = Decision(self.pod, self._variables, NO_ROWS, {}, Walk(NO_ROWS, 0), candidates=rows)
        try:
            next(each for each in self.scheduler.blocks if isinstance(each, ScoreBlocks)).run(decision)
        except Broken as broken:
            fault = next(iter(broken.faults.values()))[1]
            raise fail("out-of-range", fault.message, fault.span, "guard it with `if`") from None
        assert decision.ranking
        return decision.ranking.totals

    def waits_on(self, row: int) -> bool:
        """Whether its room there is still to be freed."""
        tiers = self.scheduler.tiers
        return bool(tiers and tiers.rules[tiers.of_every_node(self._variables)[row]].words["outcome"] == "pipeline")

    def obstacle(self, row: int, victims: Array) -> str | None:
        """Why the node rejects it even without these pods."""
        verdicts = zip(self.scheduler.filters, self._trial.run(np.array([row]), victims), strict=True)
        return next((one.verdicts[codes[0]][0].reason for one, codes in verdicts if codes[0]), None)

    @cached_property
    def _trial(self) -> Trial:
        return Trial(self.scheduler.program, self.scheduler.filters, Filter.judge, self._variables, {})
