"""`node.derived["name"]`: the value of an earlier `capacity` block, put in its place."""

from collections.abc import Mapping

from ..core.diagnostics import Span, fail, suggest
from .terms import Term, const
from .types import BOOL, NODE, List


def derived_value(node: Term, name: Term, capacities: Mapping[str, Term], span: Span) -> Term:
    if name.op != "const" or name.value not in capacities:
        mend = suggest(str(name.value), capacities) or "define it in a `capacity` block above the one that reads it"
        raise fail("unknown-name", f"no earlier capacity is called {name.span.text}", name.span, mend)
    value = capacities[name.value]
    if not (node.bare.op == "var" and node.bare.value == "node"):
        # A loop over just that node binds it as `node`.
        alone = Term("list", List(NODE), span, (node,))
        each = Term("each", List(value.type), span, (alone, const(True, BOOL, span), value), "node")
        value = Term("first", value.type, span, (each,), optional=True)
    return Term("named", value.type, span, (value,), name.value)
