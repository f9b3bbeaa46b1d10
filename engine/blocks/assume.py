"""`assume` blocks: what a placement takes, beyond room on its node."""

from typing import Any, cast

import numpy as np

from ...dsl.policy import Rule
from ...dsl.terms.term import Term
from ..coverage.coverer import Coverer
from ..evaluator.program import required
from ..world.assumptions import note
from .common.decision import Decision
from .common.protocol import RecordBlocks


class AssumeBlocks(RecordBlocks):
    stage = "reserve"

    def values(self, decision: Decision, row: int) -> dict[str, str | int]:
        """For this node, before the pod is on it."""
        found: dict[str, Any] = {}
        for rule in self.applying(decision):
            variables = decision.variables | {"node": self.world.nodes[row]}
            for term in _lists(rule):
                for entry in cast(Any, required(self.program, term, variables)):
                    key, value = entry["key"], entry["value"]
                    if isinstance(value, str) or key not in found:
                        found[key] = value
                    elif isinstance(found[key], str):
                        note(found, {key: value})
                    else:
                        found[key] += value
        return found

    def cover(self, decision: Decision, coverer: Coverer) -> None:
        if decision.node is not None:
            chosen = coverer.on(decision.variables, np.array([decision.node]))
            for rule in self.rules:
                rows = coverer.guarded(rule, chosen)
                for term in _lists(rule):
                    coverer.walk(term, rows)


def _lists(rule: Rule) -> list[Term]:
    return [rule.terms[key] for key in ("values", "adds") if key in rule.terms]
