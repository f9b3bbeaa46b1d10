"""`--fail-if`: a condition in the policy language, over a diff's summaries and counts."""

from dataclasses import asdict, fields

from ..cluster.model import Node, Snapshot
from ..core.diagnostics import Diagnostic, InputError, Source, Span, fail, quoted
from ..core.frozen import Frozen, Record
from ..dsl.checker import Checker, Scope
from ..dsl.loading import load_source
from ..dsl.parser import parse_expression
from ..dsl.terms import Fault, Term
from ..dsl.types import BOOL, INT, Field, Type, describe, record
from ..engine.arithmetic import raising_float_errors
from ..engine.packing import Packing
from ..engine.program import Program
from ..engine.results import Summary
from ..engine.world import World
from .diffing import Counts, Diff

_FIGURES = ("placed", "unplaced", "evicted", "nodes", "nodes_used", "nodes_examined")
_RISKS = ("hot_nodes", "stacked_replicas")


class Gate:
    """It is checked when it is made, so that a slip costs no run."""

    def __init__(self, text: str, is_repack: bool) -> None:
        source = Source("--fail-if", text)
        self._span = span = Span(source, 0, len(text))
        summary = record("Summary", **dict.fromkeys(_FIGURES + _RISKS * is_repack, Field(INT)))
        types: dict[str, Type] = {"base": summary, "summary": summary, **{each.name: INT for each in fields(Counts)}}
        names = {name: Term("var", type, span, value=name) for name, type in types.items()}
        problems: list[Diagnostic] = []
        self._checker, blank = Checker(problems), load_source(Source("gate", "policy gate\n"))
        self._term = self._checker.check(parse_expression(source), Scope(blank.module, names))
        if problems:
            if not is_repack and (risk := next((name for name in _RISKS if name in text), None)):
                raise fail("unknown-name", f"`{risk}` is measured only with `--repack`", span, "add `--repack`")
            raise InputError(*problems)
        if strays := sorted(self._term.free - names.keys()):
            raise fail("unknown-name", f"`--fail-if` cannot read {quoted(strays)}", span, f"it has {quoted(names)}")
        if self._term.type != BOOL:
            message = f"`--fail-if` needs a condition, but this is {describe(self._term.type)}"
            raise fail("wrong-type", message, span, "compare it, as in `no_longer_fit > 0`")

    def fails(self, diff: Diff) -> bool:
        variables = asdict(diff.counts) | {
            "base": _figures(diff.base.summary, diff.base_packing),
            "summary": _figures(diff.changed.summary, diff.packing),
        }
        program = Program(World(Snapshot([Node("")]), ()), self._checker.simplifier)
        with raising_float_errors():
            verdict = program.evaluate(self._term, program.world.variables(**variables))
        if isinstance(verdict, Fault):
            raise fail("arithmetic", verdict.message, verdict.span, "guard it with `if`")
        if verdict is None:
            raise fail("unhandled-missing", "`--fail-if` came out as missing", self._span, "give a fallback with `??`")
        return bool(verdict)


def _figures(summary: Summary, packing: Packing | None) -> Record:
    risks = (len(packing.after.hot_nodes), packing.after.stacked_replicas) if packing else ()
    return Frozen({name: getattr(summary, name) for name in _FIGURES} | dict(zip(_RISKS, risks, strict=False)))
