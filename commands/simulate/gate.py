"""`--fail-if`: a condition in the policy language, over the figures of a run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import fields, replace

from ...cluster.kinds.registry import ENVIRONMENT
from ...cluster.model import Node, Snapshot
from ...cluster.policies import load_source
from ...core.diagnostics import Diagnostic, InputError, Source, Span, fail, quoted, some_quoted
from ...core.frozen import Frozen, Record
from ...dsl.checker.expressions import Checker
from ...dsl.checker.scope import Scope
from ...dsl.policy import Policy
from ...dsl.syntax.parser import parse_expression
from ...dsl.terms.op import Op
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import BOOL, FLOAT, INT, Field, Number, Type, describe, maybe, record
from ...engine.evaluator.program import Program
from ...engine.results import Reading, Readings
from ...engine.scheduler.measurer import measures_of
from ...engine.world.world import World
from ...report.measures import values
from .results import Simulation, Summary

Figures = tuple[str, Struct, Mapping[str, Readings]]  # which run it is, its summary, and its measures by variable


def summary_type(summary: type[Struct], *counts: str) -> Type:
    numbers = {each.name: INT if each.type is int else FLOAT for each in fields(summary) if each.type in (int, float)}
    return record("Summary", **{name: Field(type) for name, type in (numbers | dict.fromkeys(counts, INT)).items()})


def summary_value(summary: Struct, **counts: int) -> Record:
    numbers = {each.name: getattr(summary, each.name) for each in fields(summary) if each.type in (int, float)}
    return Frozen(numbers | counts)


def measures_type(policies: Sequence[Policy], is_mean: bool = False) -> Type:
    types = {name: rule.terms["value"].type for name, (_, rule) in measures_of(policies).items()}
    if is_mean:
        types |= {name: replace(each, whole=False) for name, each in types.items() if isinstance(each, Number)}
    return record("Measures", **{name: maybe(each, "") for name, each in types.items()})


class Gate:
    """It is checked when it is made, so that a typo costs no run."""

    def __init__(self, text: str, types: Mapping[str, Type]) -> None:
        source = Source("--fail-if", text)
        self.text, self._span = text, Span(source, 0, len(text))
        names = {name: Term(Op.VAR, type, self._span, value=name) for name, type in types.items()}
        problems: list[Diagnostic] = []
        checker, blank = Checker(ENVIRONMENT, problems), load_source(Source("gate", "policy gate\n"))
        self.term = checker.check(parse_expression(source), Scope(blank.module, names))
        if problems:
            raise InputError(*problems)
        if strays := sorted(self.term.free - names.keys()):
            message = f"`--fail-if` cannot read {quoted(strays)}"
            raise fail("unknown-name", message, self._span, f"it has {quoted(names)}")
        if self.term.type != BOOL:
            message = f"`--fail-if` needs a condition, but this is {describe(self.term.type)}"
            raise fail("wrong-type", message, self._span, "compare it, as in `summary.unplaced > 0`")
        self._program = Program(World(Snapshot([Node("")]), ()), checker.simplifier)

    def failure(self, runs: Iterable[Figures]) -> str | None:
        """The condition, with why if that is not plain; None only if it is known to be false in every run."""
        unknown = None
        for where, summary, measures in runs:
            verdict = self.holds({"summary": summary_value(summary)}, measures)
            if verdict:
                return self.held(where)
            unknown = unknown or (self.unmeasured(where, measures) if verdict is None else None)
        return unknown

    def held(self, where: str) -> str:
        return self.text + f" (holds{where})" * bool(where)

    def unmeasured(self, where: str, measures: Mapping[str, Readings]) -> str:
        names = sorted({name for name, each in self._read(measures) if each.value is None})
        return f"{self.text} (unknown{where}, since there is no value for {some_quoted(names)})"

    def holds(self, figures: Mapping[str, Any], measures: Mapping[str, Readings]) -> bool | None:
        """None if it hangs on a measure without a value. `??` stands in for one that is missing, but hides no error."""
        read = [each for _, each in self._read(measures)]
        if any(each.failed for each in read):
            return None
        numbers = {variable: Frozen(values(readings)) for variable, readings in measures.items()}
        verdict = self._program.evaluate(self.term, self._program.world.variables(**figures, **numbers))
        if isinstance(verdict, Fault):
            raise fail("arithmetic", verdict.message, verdict.span, "guard it with `if`")
        if verdict is None and all(each.value is not None for each in read):
            raise fail("unhandled-missing", "`--fail-if` came out as missing", self._span, "give a fallback with `??`")
        return None if verdict is None else bool(verdict)

    def _read(self, measures: Mapping[str, Readings]) -> Iterator[tuple[str, Reading]]:
        """By their field, or all of them where a variable is read whole."""
        for part in self.term.walk():
            for readings in (measures.get(arg.value, {}) for arg in part.args if arg.op == Op.VAR):
                yield from (
                    (name, each) for name, each in readings.items() if part.op != Op.MEMBER or part.value == name
                )


def simulation_gate(text: str, policies: Sequence[Policy], is_repack: bool) -> Gate:
    measures = dict.fromkeys(["measures", *["measures_before"] * is_repack], measures_type(policies))
    return Gate(text, {"summary": summary_type(Summary), **measures})


def judged(result: Simulation, gate: Gate, seed: int) -> Simulation:
    orders = enumerate([(result.summary, result.measures), *result.later_orders])
    runs = (
        (
            f" with --seed {seed + step}" * bool(step),
            summary,
            {"measures": own, "measures_before": result.measures_before},
        )
        for step, (summary, own) in orders
    )
    return replace(result, failure=gate.failure(runs))
