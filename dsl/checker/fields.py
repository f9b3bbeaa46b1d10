"""Checks `field(owner, "path") as type`."""

from ...core.diagnostics import Span, fail
from ..terms.fields import EVERY, FIELD, FieldRead, parse_path
from ..terms.op import Op
from ..terms.term import BoundName, Term
from ..terms.types import NODE, POD, Entity, List, Type, describe, entities_in, spell

USAGE = "field(pod_or_node, path)"
DOC = "what the object has at a constant path, such as `spec.providerID`; `as` must give its type"
_PATH_ADVICE = """write keys as `a.b`, a key with dots as `a["b.c"]`, one item as `a[0]` and every item as `a[*]`"""


def untyped(name: str, span: Span, *args: Term) -> Term:
    raise fail("wrong-type", f"`{FIELD}` needs a type", span, f"write `{span.text} as text`, or another type")


def field_read(owner: Term, path: Term, text: object, type: Type, span: Span) -> Term:
    """`text` is the value of `path`, if that is constant."""
    if owner.type not in (POD, NODE):
        message = f"`{FIELD}` reads a pod or a node, but this is {describe(owner.type)}"
        raise fail("wrong-type", message, owner.span, f"write `{USAGE}`")
    if not isinstance(text, str):
        advice = "read the whole list or map, and pick from that"
        raise fail("wrong-type", f"the path of `{FIELD}` must be a constant text", path.span, advice)
    try:
        steps = parse_path(text)
    except ValueError as error:
        raise fail("syntax", str(error), path.span, _PATH_ADVICE) from None
    if entities_in(type):
        raise fail("wrong-type", f"a field cannot be read as `{spell(type)}`", span, "name the keys in a record")
    if EVERY in steps and not isinstance(type, List):
        raise fail("wrong-type", "a path with `[*]` gives a list", span, f"write `as list[{spell(type)}]`")
    assert isinstance(owner.type, Entity)
    name = BoundName.of(FIELD, FieldRead(owner.type.name, steps, type, path.span))
    return Term(Op.FIELD, type, span, (owner,), name, optional=True)
