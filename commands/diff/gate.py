"""`--fail-if` over a diff's summaries, measures and counts, where the number of hot nodes may be in doubt."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import asdict, fields

from ...core.diagnostics import InputError, Source, Span, fail, some_quoted
from ...core.frozen import Record
from ...dsl.policy import Policy
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term
from ...dsl.terms.types import INT, Type
from ...engine.results import Readings
from ..simulate.gate import Gate, measures_type, summary_type, summary_value
from ..simulate.repack import Outcome
from ..simulate.results import Summary
from .run import Comparison, Counts, Diff

MOST_TRIED = 10_000  # guesses at the hot nodes in one order; with more, the answer stays unknown

_RISKS = ("hot_nodes", "stacked_replicas")


class DiffGate:
    def __init__(self, text: str, is_repack: bool, base: Sequence[Policy], changed: Sequence[Policy]) -> None:
        summary = summary_type(Summary, *_RISKS * is_repack)
        types: dict[str, Type] = {"base": summary, "summary": summary, **{each.name: INT for each in fields(Counts)}}
        types |= {"base_measures": measures_type([*base, *changed]), "measures": measures_type([*changed, *base])}
        try:
            self._gate = Gate(text, types)
        except InputError:
            if not is_repack and (risk := next((name for name in _RISKS if name in text), None)):
                span = Span(Source("--fail-if", text), 0, len(text))
                raise fail(
                    "unknown-name", f"`{risk}` is measured only with `--repack`", span, "add `--repack`"
                ) from None
            raise
        self._heated = _heated(self._gate.term) & {"base", "summary"}

    def failure(self, diff: Diff) -> str | None:
        """The condition, with why if that is not plain; None only if it is known to be false in every arrival order."""
        gate, unknown = self._gate, None
        if not diff.changed.placements:
            return f"{gate.text} (unknown, since no pod was compared)"
        for order in diff.orders:
            where = f" with --seed {order.seed}" * (order is not diff.orders[0])
            verdicts = self._verdicts(order)
            if verdicts == {True}:
                return gate.held(where)
            if None in verdicts:
                unknown = unknown or gate.unmeasured(where, _measures(order))
            elif True in verdicts and not unknown:
                nodes = sorted({node for name in self._heated for node in _maybe_hot(_sides(order)[name])})
                unknown = f"{gate.text} (unknown{where}, since usage is not fully measured on {some_quoted(nodes)})"
        return unknown

    def _verdicts(self, order: Comparison) -> set[bool | None]:
        """What it comes to, for each number of hot nodes that the measurements leave possible."""
        sides = _sides(order)
        extras = [range(1 + len(_maybe_hot(side)) * (name in self._heated)) for name, side in sides.items()]
        verdicts: set[bool | None] = set()
        for tried, extra in enumerate(product(*extras)):
            if len(verdicts) == 2 or tried == MOST_TRIED:
                return verdicts | {True, False}
            figures = {name: _figures(side, more) for (name, side), more in zip(sides.items(), extra, strict=True)}
            verdicts.add(self._gate.holds(asdict(order.counts) | figures, _measures(order)))
        return verdicts


def _heated(term: Term) -> set[str]:
    """The variables whose hot nodes it may read: by that field, or whole, as in a list or a comparison."""
    readers = (part for part in term.walk() if part.op != Op.MEMBER or part.value == "hot_nodes")
    return {arg.value for part in readers for arg in part.args if arg.op == Op.VAR}


def _sides(order: Comparison) -> dict[str, Outcome]:
    return {"base": order.base, "summary": order.changed}


def _measures(order: Comparison) -> dict[str, Readings]:
    return {"base_measures": order.base.measures, "measures": order.changed.measures}


def _maybe_hot(side: Outcome) -> list[str]:
    return side.layout.maybe_hot_nodes if side.layout else []


def _figures(side: Outcome, more_hot: int) -> Record:
    risks = (len(side.layout.hot_nodes) + more_hot, side.layout.stacked_replicas) if side.layout else ()
    return summary_value(side.summary, **dict(zip(_RISKS, risks, strict=False)))
