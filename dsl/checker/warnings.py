"""Expressions that are valid, but seldom say what their author meant."""

from collections.abc import Collection, Iterable, Iterator

from ...core.diagnostics import Diagnostic, suggest
from ..environment import ASSIGNED
from ..syntax.tree import COMPARISONS, Syntax
from ..terms.op import Op
from ..terms.term import Term
from ..terms.types import FLOAT, INT, RATIO, SHARE_IN_POINTS

_UNLIKELY_RATIO = 10
_MOST_FACTORS = 20


def warnings_about(node: Syntax, args: list[Term]) -> Iterator[Diagnostic]:
    if node.kind in COMPARISONS and any(map(_is_in_points, args)):
        for arg in args:
            if arg.op == Op.CONST and arg.type == FLOAT and 0 < arg.value < 1:
                message = f"`{arg.span.text}` is compared with a number that runs to 100"
                yield Diagnostic("fraction-as-percent", message, arg.span, f"write `{arg.value * 100:g}`", "warning")
    elif node.kind in COMPARISONS and any(map(_is_share, args)):
        for arg in args:
            if arg.op == Op.CONST and arg.type == INT and arg.value >= _UNLIKELY_RATIO:
                message = f"against a ratio, `{arg.value}` means {arg.value * 100}%"
                advice = f"write `{arg.value}%`, or `{arg.value * 100}%` if you mean that"
                yield Diagnostic("fraction-as-percent", message, arg.span, advice, "warning")
    if node.kind == "??" and (left := node.parts[0]).kind in ("+", "-"):
        near = f"({left.parts[1].span.text} ?? {node.parts[1].span.text})"
        advice = f"write `... {left.kind} {near}`, or put the whole in parentheses"
        yield Diagnostic(
            "wide-fallback", f"`??` replaces the whole of `{left.span.text}`", node.span, advice, "warning"
        )


def never_assigned(terms: Iterable[Term], names: Collection[str]) -> Iterator[Diagnostic]:
    """`names` are those of the policy's `assign` blocks."""
    for term in terms:
        if term.op in (Op.LOOKUP, Op.HAS_KEY, Op.MEMBER) and (read := term.args[0].bare).op == Op.FIELD:
            name = term.value if term.op == Op.MEMBER else term.args[1].op == Op.CONST and term.args[1].value
            if read.value == ASSIGNED and name and name not in names:
                advice = suggest(name, names) or f"add `assign {name} {{ value: ... }}`"
                message = f"this policy has no `assign {name}`, so no pod that it places has that"
                yield Diagnostic("never-assigned", message, term.span, advice, "warning")


def _is_in_points(term: Term) -> bool:
    """`100 * a / b`, in any order."""
    factors, divides = [term.bare], False
    for factor in factors:
        if factor.op in (Op.MUL, Op.DIVIDE, Op.DIV, Op.FLOAT, Op.RETYPED) and len(factors) < _MOST_FACTORS:
            divides |= factor.op in (Op.DIVIDE, Op.DIV)
            factors += [arg.bare for arg in factor.args[: 2 if factor.op == Op.MUL else 1]]
    return divides and any(factor.op == Op.CONST and factor.value == 100 for factor in factors)


def _is_share(term: Term) -> bool:
    """A quotient of plain numbers may as well be a mean."""
    is_quotient = term.type == RATIO and term.bare.op == Op.DIVIDE and term.bare.args[1].type != FLOAT
    return is_quotient or term.type == SHARE_IN_POINTS
