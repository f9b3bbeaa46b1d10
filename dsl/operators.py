"""The term that each operator builds from its checked operands."""

from ..core.diagnostics import fail
from . import access, units
from .declared_types import check_fits
from .syntax import COMPARISONS, Syntax
from .terms import Term
from .types import BOOL, Field, List, record


def combine(node: Syntax, args: list[Term]) -> Term:
    """The term for an operator, from those of its operands."""
    kind, span = node.kind, node.span
    if kind in units.ARITHMETIC:
        return units.arithmetic(kind, args[0], args[1], span)
    if kind in COMPARISONS:
        return units.comparison(kind, args[0], args[1], span)
    match kind:
        case "and" | "or" | "not":
            for arg in args:
                check_fits(arg, BOOL, f"each side of `{kind}`" if kind != "not" else "what follows `not`")
            return Term(kind, BOOL, span, tuple(args))
        case "negate":
            return Term(kind, units.require_number(args[0], "-"), span, tuple(args))
        case "conditional":
            check_fits(args[0], BOOL, "a condition")
            type, branches = units.unify(args[1:], "choose between {0} and {1}")
            return Term("if", type, span, (args[0], *branches))
        case "??":
            if (right := node.parts[1]).kind in units.ARITHMETIC:
                early = f"({node.parts[0].span.text} ?? {right.parts[0].span.text}) {right.kind} ..."
                mend = f"write `{early}` or `?? ({right.span.text})`"
                raise fail("syntax", f"it is unclear whether `??` or `{right.kind}` comes first", span, mend)
            type, sides = units.unify(args, "fall back from {0} to {1}")
            return Term("coalesce", type, span, tuple(sides))
        case "is_missing" | "is_present" | "in" | "not_in":
            test = (
                access.membership(args[0], args[1], span)
                if len(args) == 2
                else Term("is_missing", BOOL, span, (args[0],))
            )
            return Term("not", BOOL, span, (test,)) if kind in ("is_present", "not_in") else test
        case "field":
            return access.read_field(args[0], node.word, node.at_word, span)
        case "index":
            return access.read_index(args[0], args[1], span)
        case "items":
            type, items = units.unify(args, "put {0} and {1} in one list")
            return Term("list", List(type), span, tuple(items))
        case "record":
            return _record(node, args)
    raise fail("syntax", "expected an expression", span)


def _record(node: Syntax, values: list[Term]) -> Term:
    fields: dict[str, Field] = {}
    for pair, value in zip(node.parts, values, strict=True):
        if pair.word in fields:
            raise fail("duplicate-key", f"`{pair.word}` is given twice", pair.at_word, "keep one of them")
        fields[pair.word] = Field(value.type)
    return Term("record", record("", **fields), node.span, tuple(values), tuple(fields))
