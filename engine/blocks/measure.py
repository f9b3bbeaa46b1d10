"""`measure` blocks: an author's own figures about the whole cluster."""

from ...core.diagnostics import Diagnostic
from ...dsl.terms.term import Fault
from ...dsl.terms.types import Number, Unit
from ..explanation.inspector import Inspector
from ..results import Reading
from .common.protocol import Blocks


class MeasureBlocks(Blocks[dict[str, Reading], None]):
    def run(self, readings: dict[str, Reading]) -> None:
        at = Inspector(self.program, self.world.variables())
        for rule in self.rules:
            value, type = at.value(term := rule.terms["value"]), at.type_of(term)
            unit: Unit = type.unit if isinstance(type, Number) else "plain"
            if isinstance(value, Fault):
                message, advice = f"{value.message} in measure `{rule.name}`", "it has no value; guard it with `if`"
                self.setup.faults.setdefault(value, Diagnostic("arithmetic", message, value.span, advice, "warning"))
            number = value if isinstance(value, int | float) else None
            readings[rule.name] = Reading(number, unit, isinstance(value, Fault))
