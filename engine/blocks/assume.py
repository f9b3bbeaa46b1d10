"""`assume` blocks: what a placement takes, beyond room on its node."""

from typing import Any, cast

import numpy as np

from ..coverage.coverer import Coverer
from ..evaluator.program import required
from .common.decision import Decision
from .common.protocol import RecordBlocks


class AssumeBlocks(RecordBlocks):
    stage = "reserve"

    def values(self, decision: Decision, row: int) -> dict[str, str]:
        """For this node, before the pod is on it."""
        found: dict[str, str] = {}
        for rule in self.applying(decision):
            variables = decision.variables | {"node": self.world.nodes[row]}
            entries = cast(Any, required(self.program, rule.terms["values"], variables))
            found |= {entry["key"]: entry["value"] for entry in entries}
        return found

    def cover(self, decision: Decision, coverer: Coverer) -> None:
        if decision.node is not None:
            chosen = coverer.on(decision.variables, np.array([decision.node]))
            for rule in self.rules:
                coverer.walk(rule.terms["values"], coverer.guarded(rule, chosen))
