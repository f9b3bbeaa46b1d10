"""The term that each operator builds from its checked operands."""

from collections.abc import Mapping

from ...core.diagnostics import Span, fail, suggest
from ..environment import Environment
from ..syntax.tree import COMPARISONS, Syntax
from ..terms.op import Op
from ..terms.term import Term, const
from ..terms.types import (
    AMOUNT,
    BOOL,
    INT,
    NODE,
    NOTHING,
    STANDARD_RESOURCES,
    TEXT,
    Entity,
    Field,
    List,
    Map,
    Nothing,
    Record,
    Text,
    describe,
    record,
)
from . import units
from .declared_types import check_fits, resource_type
from .functions import as_list, as_mapping
from .shares import aligned
from .units import check_choice, unify


def combine(node: Syntax, args: list[Term], environment: Environment) -> Term:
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
            return Term(Op(kind), BOOL, span, tuple(args))
        case "negate":
            return Term(Op.NEGATE, units.require_number(args[0], "-"), span, tuple(args))
        case "conditional":
            check_fits(args[0], BOOL, "a condition")
            type, branches = units.unify(args[1:], "choose between {0} and {1}")
            return Term(Op.IF, type, span, (args[0], *branches))
        case "??":
            if (right := node.parts[1]).kind in units.ARITHMETIC:
                early = f"({node.parts[0].span.text} ?? {right.parts[0].span.text}) {right.kind} ..."
                advice = f"write `{early}` or `?? ({right.span.text})`"
                raise fail("syntax", f"it is unclear whether `??` or `{right.kind}` comes first", span, advice)
            type, sides = units.unify(args, "fall back from {0} to {1}")
            return Term(Op.COALESCE, type, span, tuple(sides))
        case "is_missing" | "is_present" | "in" | "not_in":
            test = membership(args[0], args[1], span) if len(args) == 2 else Term(Op.IS_MISSING, BOOL, span, (args[0],))
            return Term(Op.NOT, BOOL, span, (test,)) if kind in ("is_present", "not_in") else test
        case "field":
            return read_field(args[0], node.word, node.at_word, span, environment)
        case "index":
            return read_index(args[0], args[1], span, environment)
        case "items":
            type, items = units.unify(args, "put {0} and {1} in one list")
            return Term(Op.LIST, List(type), span, tuple(items))
        case "record":
            return _record(node, args)
    raise fail("syntax", "expected an expression", span)


def _record(node: Syntax, values: list[Term]) -> Term:
    fields: dict[str, Field] = {}
    for pair, value in zip(node.parts, values, strict=True):
        if pair.word in fields:
            raise fail("duplicate-key", f"`{pair.word}` is given twice", pair.at_word, "keep one of them")
        fields[pair.word] = Field(value.type)
    return Term(Op.RECORD, record("", **fields), node.span, tuple(values), tuple(fields))


def read_field(base: Term, name: str, name_span: Span, span: Span, environment: Environment) -> Term:
    match base.type:
        case Entity() | Record():
            fields = environment.entities[base.type.name] if isinstance(base.type, Entity) else base.type.by_name
            if name not in fields:
                message = f"`{base.span.text}` has no field `{name}`"
                advice = suggest(name, fields, most_listed=60)
                if isinstance(base.type, Entity) and name in ("metadata", "spec", "status"):
                    advice = f"leave out `.{name}`: fields stand directly, as in `{base.span.text}.labels`"
                raise fail("unknown-name", message, name_span, advice)
            if isinstance(base.type, Entity) and name == "derived":
                raise fail("wrong-type", "`derived` is read by name", name_span, 'write `node.derived["name"]`')
            op = Op.FIELD if isinstance(base.type, Entity) else Op.MEMBER
            return Term(op, fields[name].type, span, (base,), name, fields[name].optional)
        case Map():
            if base.type.value == AMOUNT and name not in STANDARD_RESOURCES:
                advice = 'write `.cpu`, `.memory`, `.pods`, or the full name in brackets: `["nvidia.com/gpu"]`'
                raise fail("unknown-name", f"`{name}` is not a resource", name_span, advice)
            return read_index(base, const(name, TEXT, name_span), span, environment)
        case Nothing():
            return const(None, NOTHING, span)
    raise fail("wrong-type", f"this is {describe(base.type)}, which has no `{name}`", base.span)


def read_index(base: Term, key: Term, span: Span, environment: Environment) -> Term:
    literal = key.value if key.op == Op.CONST and isinstance(key.value, str) else None
    if isinstance(base.type, List):
        check_fits(key, INT, "an index")
        return Term(Op.ITEM, base.type.item, span, (base, key))
    if literal is not None and isinstance(base.type, Entity | Record):
        return read_field(base, literal, key.span, span, environment)
    base = as_mapping(base)
    if not isinstance(base.type, Map):
        raise fail("wrong-type", f"this is {describe(base.type)}, not a list or a map", base.span)
    check_fits(key, TEXT, "a key")
    type = base.type.value
    if literal is not None and type == AMOUNT:
        type = resource_type(literal, key.span)
    if base.type.zero_if_absent:
        return Term(Op.AMOUNT, type, span, (base, key))
    return Term(Op.LOOKUP, type, span, (base, key), optional=True)


def membership(item: Term, holder: Term, span: Span) -> Term:
    if isinstance(holder.type, Map | Record | Text):
        check_fits(item, TEXT, "what is looked for")
        if isinstance(holder.type, Text):
            return Term(Op.CONTAINS, BOOL, span, (holder, item))
        return Term(Op.HAS_KEY, BOOL, span, (as_mapping(holder), item))
    holder, item_type = as_list(holder, "in")
    check_choice(item.type, holder)
    item, holder = aligned([item, holder])
    item_type = holder.type.item if isinstance(holder.type, List) else item_type
    unify([item, Term(Op.RETYPED, item_type, holder.span, (holder,))], "look for {0} among items that are each {1}")
    return Term(Op.CONTAINS, BOOL, span, (holder, item))


def derived_value(node: Term, name: Term, capacities: Mapping[str, Term], span: Span) -> Term:
    if name.op != Op.CONST or name.value not in capacities:
        advice = suggest(str(name.value), capacities) or "define it in a `capacity` block above the one that reads it"
        raise fail("unknown-name", f"no earlier capacity is called {name.span.text}", name.span, advice)
    value = capacities[name.value]
    if not (node.bare.op == Op.VAR and node.bare.value == "node"):
        # A loop over just that node binds it as `node`.
        alone = Term(Op.LIST, List(NODE), span, (node,))
        each = Term(Op.EACH, List(value.type), span, (alone, const(True, BOOL, span), value), "node")
        value = Term(Op.FIRST, value.type, span, (each,), optional=True)
    return Term(Op.NAMED, value.type, span, (value,), name.value)
