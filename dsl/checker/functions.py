"""The built-in functions: how each is written, what it does, and the term that a call becomes."""

from collections.abc import Callable
from functools import reduce

from msgspec import Struct

from ...core.diagnostics import Span, fail
from ..environment import ALLOCATION, SELECTOR
from ..terms.op import Op
from ..terms.term import Term, const
from ..terms.types import (
    BOOL,
    FLOAT,
    INT,
    LABELS,
    NODE,
    NOTHING,
    POD,
    TEXT,
    Field,
    List,
    Map,
    Nothing,
    Number,
    Record,
    Text,
    Type,
    as_map,
    common,
    describe,
    record,
)
from . import fields
from .shares import aligned, as_float, is_percent, is_share, on_scale_of
from .units import require_number, unify

Build = Callable[..., Term]  # from the function's name, the call's span and its arguments


class Function(Struct, frozen=True):
    usage: str
    doc: str
    build: Build
    fewest: int
    most: int


FUNCTIONS: dict[str, Function] = {}


def _declare(usage: str, doc: str, build: Build, fewest: int | None = None) -> None:
    count = usage.count(",") + 1
    FUNCTIONS[usage.partition("(")[0]] = Function(usage, doc, build, fewest or count, 99 if "..." in usage else count)


def as_list(term: Term, user: str) -> tuple[Term, Type]:
    """The list to loop over, which for a map is its keys, and the type of its items."""
    match term.type:
        case List(item):
            return term, item
        case Map() | Record():
            return Term(Op.KEYS, List(TEXT), term.span, (as_mapping(term),)), TEXT
        case Nothing():
            return Term(Op.RETYPED, List(NOTHING), term.span, (term,)), NOTHING
    raise fail("wrong-type", f"`{user}` needs a list or a map, but this is {describe(term.type)}", term.span)


def as_mapping(term: Term) -> Term:
    if not isinstance(term.type, Record):
        return term
    type = term.type
    if (literal := term.bare).op == Op.RECORD and (values := aligned(list(literal.args))) != list(literal.args):
        type = record("", **{key: Field(value.type) for key, value in zip(literal.value, values, strict=True)})
        term = Term(Op.RECORD, type, term.span, tuple(values), literal.value)
    if (mapping := as_map(type)) is None:
        raise fail("wrong-type", "the fields of this record differ in type", term.span, "read one by name: `.field`")
    return Term(Op.RETYPED, mapping, term.span, (term,))


def _fixed(result: Type, *wanted: Type) -> Build:
    return lambda name, span, *args: Term(Op(name), result, span, _fitted(name, args, wanted))


def _fitted(name: str, args: tuple[Term, ...], wanted: tuple[Type, ...]) -> tuple[Term, ...]:
    args = tuple(on_scale_of(type, arg) for arg, type in zip(args, wanted, strict=True))
    for arg, type in zip(args, wanted, strict=True):
        if not _serves(arg.type, type):
            message = f"`{name}` needs {describe(type)} here, but this is {describe(arg.type)}"
            raise fail("wrong-type", message, arg.span, f"write `{FUNCTIONS[name].usage}`")
    return tuple(as_float(arg) if type == FLOAT else arg for arg, type in zip(args, wanted, strict=True))


def _serves(given: Type, wanted: Type) -> bool:
    joined = common(wanted, given)
    if isinstance(joined, Number) and isinstance(wanted, Number):
        return joined.whole >= wanted.whole
    if isinstance(joined, List) and isinstance(joined.item, Record):
        return not any(field.optional for _, field in joined.item.fields)
    return joined is not None


def _sum(name: str, span: Span, items: Term) -> Term:
    items, item = as_list(items, name)
    if not isinstance(item, Number | Nothing) or item == Number("time"):
        raise fail(
            "wrong-type", f"`sum` adds numbers, but each of these is {describe(item)}", items.span, "try `count`"
        )
    return Term(Op.SUM, item if isinstance(item, Number) else Number("zero"), span, (items,))


def _extreme(name: str, span: Span, *args: Term) -> Term:
    pairwise, overall = (Op.LESSER, Op.LEAST) if name == "min" else (Op.GREATER, Op.MOST)
    if len(args) == 1:
        items, item = as_list(args[0], name)
        require_number(replace_type(items, item), name)
        return Term(overall, item, span, (items,), optional=True)
    for arg in args:
        require_number(arg, name)
    type, alike = unify(list(args), "compare {0} with {1}")
    return reduce(lambda a, b: Term(pairwise, type, span, (a, b)), alike)


def replace_type(term: Term, type: Type, span: Span | None = None) -> Term:
    return Term(Op.RETYPED, type, span or term.span, (term,))


def _clamp(name: str, span: Span, value: Term, low: Term, high: Term) -> Term:
    return _extreme("min", span, _extreme("max", span, value, low), high)


def _on_list(result: Callable[[Type], Type], optional: bool = False) -> Build:
    def build(name: str, span: Span, items: Term) -> Term:
        items, item = as_list(items, name)
        return Term(Op(name), result(item), span, (items,), optional=optional)

    return build


def _sorted(name: str, span: Span, items: Term, keys: Term | None = None) -> Term:
    (items, item), (by, key) = as_list(items, name), as_list(keys or items, name)
    if not isinstance(key, Number | Text | Nothing):
        raise fail("wrong-type", f"cannot sort by {describe(key)}", by.span, "sort by numbers or by text")
    if keys is None:
        return Term(Op.SORTED, List(TEXT if isinstance(item, Text | Nothing) else item), span, (items,))
    return Term(Op.SORTED_BY, List(item), span, (items, by))


def _extreme_by(name: str, span: Span, items: Term, keys: Term) -> Term:
    in_order = _sorted(name, span, items, keys)
    return Term(Op(name), as_list(in_order, name)[1], span, in_order.args, optional=True)


def _mean(name: str, span: Span, items: Term) -> Term:
    items, item = as_list(items, name)
    type = require_number(replace_type(items, item), name)
    return Term(Op.MEAN, Number(type.unit, False, type.from_quotient), span, (items,), optional=True)


def _pick(name: str, span: Span, lists: Term) -> Term:
    lists, item = as_list(lists, name)
    if not isinstance(item, List | Nothing):
        raise fail("wrong-type", f"`pick` needs a list of lists, but each of these is {describe(item)}", lists.span)
    return Term(Op.PICK, List(item), span, (lists,))


def _whole(name: str, span: Span, value: Term) -> Term:
    type = require_number(value, name)
    result = Number("plain" if type.unit == "ratio" else type.unit)
    return replace_type(value, result, span) if type.whole else Term(Op(name), result, span, (value,))


def _number(name: str, span: Span, value: Term) -> Term:
    return replace_type(value, Number("plain", require_number(value, name).whole), span)


def _percent(name: str, span: Span, value: Term) -> Term:
    if is_percent(value.type) and is_share(value.type):
        return value
    _fitted(name, (value,), (FLOAT,))
    return replace_type(value, Number("percent", require_number(value, name).whole), span)


def _text(name: str, span: Span, value: Term) -> Term:
    return (
        replace_type(value, TEXT, span)
        if isinstance(value.type, Text)
        else Term(Op(name), TEXT, span, (value,), value.type)
    )


def _quantity(name: str, span: Span, amount: Term, resource: Term) -> Term:
    return _fixed(TEXT, FLOAT, TEXT)(name, span, _number(name, amount.span, amount), resource)


def _allocate(name: str, span: Span, *args: Term) -> Term:
    """It names the facts that it reads of the pod, so that pods with like claims share its values."""
    node, pod, features, steps = _fitted(name, args, (NODE, POD, List(TEXT), INT))
    claims = List(record(""))
    own, extended = (Term(Op.FIELD, claims, span, (pod,), fact) for fact in ("device_claims", "extended_claims"))
    is_served = Term(Op.CONTAINS, BOOL, span, (features, const("extended_resources", TEXT, span)))
    extended = Term(Op.IF, claims, span, (is_served, extended, const((), claims, span)))
    namespace = Term(Op.FIELD, TEXT, span, (pod,), "namespace")
    return Term(Op.ALLOCATE, ALLOCATION, span, (node, namespace, own, extended, features, steps))


def _random(name: str, span: Span, limit: Term, salt: Term | None = None) -> Term:
    chance = Term(Op.VAR, INT, span, value="chance")
    return _fixed(INT, INT, INT, TEXT)(name, span, limit, chance, salt or const("", TEXT, span))


def _desc(name: str, span: Span, key: Term) -> Term:
    raise fail("wrong-type", "`desc` reverses a sort key, and this is none", span, "write it as `order_by: [desc(x)]`")


_declare("min(a, ...)", "the least of its arguments, or of one list; missing for an empty list", _extreme, fewest=1)
_declare("max(a, ...)", "the greatest of its arguments, or of one list; missing for an empty list", _extreme, fewest=1)
_declare("clamp(x, low, high)", "`x`, kept within bounds", _clamp)
_declare("abs(x)", "`x` without its sign", lambda name, span, x: Term(Op(name), require_number(x, name), span, (x,)))
_declare("round(x)", "the nearest whole number; halves go away from zero", _whole)
_declare("trunc(x)", "`x` without its fraction", _whole)
_declare("ceil(x)", "the least whole number that is not below `x`", _whole)
_declare("floor(x)", "the greatest whole number that is not above `x`", _whole)
_declare("sqrt(x)", "the square root", _fixed(FLOAT, FLOAT))
_declare("ln(x)", "the natural logarithm", _fixed(FLOAT, FLOAT))
_declare("exp(x)", "e to the power of `x`", _fixed(FLOAT, FLOAT))
_declare("pow(x, y)", "`x` to the power of `y`, in floats", _fixed(FLOAT, FLOAT, FLOAT))
_declare("number(x)", "`x` without its unit: millicores, bytes, seconds or percent points", _number)
_declare("percent(points)", "a number as a percentage: `percent(65)` is `65%`", _percent)
_declare("random(n, salt)", "a whole number below `n`, fixed by the seed, the turn and the optional text", _random, 1)
_declare("sum(list)", "the items added, left to right; 0 for an empty list", _sum)
_declare("mean(list)", "the sum over the count; missing for an empty list", _mean)
_declare("count(list)", "how many items or keys there are", _on_list(lambda _: INT))
_declare("any(list)", "whether an item is true", _fixed(BOOL, List(BOOL)))
_declare("all(list)", "whether no item is false", _fixed(BOOL, List(BOOL)))
_declare("first(list)", "the first item; missing for an empty list", _on_list(lambda item: item, optional=True))
_declare("last(list)", "the last item; missing for an empty list", _on_list(lambda item: item, optional=True))
_declare("distinct(list)", "the list without repeats", _on_list(List))
_declare(
    "sorted(list, keys)",
    "numbers or texts in order, or any items in the order of `keys`, one for each; ties keep their order",
    _sorted,
    fewest=1,
)
_declare("min_by(list, keys)", "the first item whose key is least; missing for an empty list", _extreme_by)
_declare("max_by(list, keys)", "the first item whose key is greatest; missing for an empty list", _extreme_by)
_declare(
    "pick(lists)", "for each list in turn, a list of its first item that no earlier one has picked, or of none", _pick
)
_declare("indices(list)", "`[0, 1, ...]`, one for each item", _on_list(lambda _: List(INT)))
_declare("range(n)", "`[0, 1, ...]`: the first `n` whole numbers", _fixed(List(INT), INT))
_declare("text(x)", "any value as text, with its unit", _text)
_declare("quantity(x, resource)", "an amount as text, in the unit of the resource", _quantity)
_declare("length(text)", "the number of characters", _fixed(INT, TEXT))
_declare("starts_with(text, prefix)", "whether the text begins so", _fixed(BOOL, TEXT, TEXT))
_declare("ends_with(text, suffix)", "whether the text ends so", _fixed(BOOL, TEXT, TEXT))
_declare(
    "at_least(version, release)",
    "whether a version such as `v1.34.1-gke.100` is that release or later, and false if either is no version; "
    "`1.34` as the version means its newest patch",
    _fixed(BOOL, TEXT, TEXT),
)
_declare("trim(text)", "the text without surrounding space", _fixed(TEXT, TEXT))
_declare("split(text, separator)", "the pieces between separators", _fixed(List(TEXT), TEXT, TEXT))
_declare("join(list, separator)", "the texts in one", _fixed(TEXT, List(TEXT), TEXT))
_declare("matches(selector, labels)", "whether the labels meet every requirement", _fixed(BOOL, SELECTOR, LABELS))
_declare(
    "domain(node, key)",
    "the nodes with this node's value of a label; none if it lacks it",
    _fixed(List(NODE), NODE, TEXT),
)
_declare(
    "allocate(node, pod, features, steps)",
    "an `Allocation`: what a search of at most that many steps finds for the pod's claims among the node's devices",
    _allocate,
)
_declare(fields.USAGE, fields.DOC, fields.untyped)
_declare("desc(x)", "a sort key in reverse", _desc)
