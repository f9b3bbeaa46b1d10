"""The names of Kubernetes' fields, which `maintenance/field_names.py` derives from its OpenAPI."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec

from ..core.diagnostics import Diagnostic, suggest
from ..dsl.terms import fields
from ..dsl.terms.types import Record, Type

LIST, MAP = "[]", "{}"
_NODE = {"apiVersion": "", "kind": "", "metadata": "ObjectMeta", "spec": "", "status": ""}  # a node is no workload


class FieldNames(msgspec.Struct):
    kinds: dict[str, str]  # each one's type, by group and name
    types: dict[str, dict[str, str]]  # the type of each field: empty if it has no fields of its own


@cache
def field_names() -> FieldNames:
    return msgspec.json.decode((Path(__file__).parent / "sources" / "field_names.json").read_bytes(), type=FieldNames)


def misreadings(read: fields.FieldRead) -> Iterator[Diagnostic]:
    """Where a `field` can only ever be missing."""
    for leaf, type in read.leaves:
        if found := _misreading(read.entity, leaf, type):
            yield Diagnostic("unknown-path", found[0], read.span, found[1], "warning")


def _misreading(entity: str, leaf: fields.Path, type: Type) -> tuple[str, str] | None:
    types, held = field_names().types | {"Node": _NODE}, entity
    for place, step in enumerate(leaf):
        subject = f"`{fields.path_text(leaf[:place])}`" if place else f"a {entity.lower()}"
        if held.startswith(LIST) and isinstance(step, str):
            return f"{subject} is a list", "read it as a list, or step into it with `[0]` or `[*]`"
        if held.startswith((LIST, MAP)):
            held = held[len(LIST) :]
        elif held not in types or step is fields.EVERY:
            return None
        elif isinstance(step, int):
            return f"{subject} is not a list", f"leave out `[{step}]`"
        elif step not in types[held]:
            advice = suggest(step, types[held], most_listed=6) or "`kubectl explain` lists the fields"
            return f"{subject} has no field `{step}`", advice
        else:
            held = types[held][step]
    if held and not isinstance(type, Record):
        what, example = ("a list", "list[{name: text}]") if held.startswith(LIST) else ("a map", "{name: text}")
        return f"`{fields.path_text(leaf)}` is {what}, not a single value", f"name its keys, as in `as {example}`"
    return None
