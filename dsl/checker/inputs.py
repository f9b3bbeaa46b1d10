"""Checks an `input`, and gives the term that reads it."""

from dataclasses import replace

from ...core.diagnostics import fail
from ..linker.modules import Definition
from ..terms.inputs import Input, Origin
from ..terms.op import Op
from ..terms.term import Term
from ..terms.types import CLUSTER, PERCENT, Field, List, Map, Number, Record, Type, entities_in


def input_term(definition: Definition, declared: Field) -> Term:
    written, span = definition.versions[0].syntax.span, definition.span
    if entities_in(declared.type):
        raise fail("wrong-type", "an input cannot hold a node or a pod", written, "hold its name, as `text`")
    origins = [each for key, each in definition.settings.items() if key != "key"]
    if len(origins) > 1:
        message = f"`{definition.name}` has both `{origins[0].span.text}` and `{origins[1].span.text}`"
        raise fail("conflict", message, origins[1].span, "keep one of them")
    declared = replace(declared, type=_with_fractions(declared.type))
    origin = Origin(**{key: each.syntax.word for key, each in definition.settings.items()})
    name, cluster = Input.of(definition.name, declared, origin, span), Term(Op.VAR, CLUSTER, span, value="cluster")
    return Term(Op.FIELD, declared.type, span, (cluster,), name, declared.optional)


def _with_fractions(type: Type) -> Type:
    """The data may hold `12.5%`."""
    match type:
        case List(item):
            return List(_with_fractions(item))
        case Map(value, zero_if_absent, key):
            return Map(_with_fractions(value), zero_if_absent, key)
        case Record(fields, ""):
            return Record(tuple((name, replace(field, type=_with_fractions(field.type))) for name, field in fields))
    return Number("percent", whole=False) if type == PERCENT else type
