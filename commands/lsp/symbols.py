"""The things that a word may mean, each with what an editor shows of it."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from ...cluster.kinds.registry import ENVIRONMENT
from ...core.diagnostics import InputError, Source, Span, quoted
from ...core.files import read_source
from ...dsl.blocks import BlockKind
from ...dsl.checker.declared_types import resource_type
from ...dsl.linker import catalog
from ...dsl.linker.modules import Definition, Module
from ...dsl.syntax.tree import ShippedSource
from ...dsl.terms.types import (
    AMOUNT,
    RESOURCE,
    STANDARD_RESOURCES,
    Entity,
    Field,
    List,
    Map,
    Number,
    Record,
    Text,
    Type,
    spell,
)

Role = Literal["Keyword", "Class", "Property", "Field", "Function", "Variable", "Constant", "Module", "EnumMember"]
_UNITS = {
    "cpu": "whole millicores: `500m`, `2cpu`",
    "bytes": "whole bytes: `64Mi`, `1G`",
    "amount": "that of the resource: millicores for cpu, bytes for memory",
    "duration": "whole seconds: `30s`, `5min`, `2h`",
    "time": "a moment; a time minus a time is a duration",
    "percent": "points: `65%`",
    "ratio": "none; it compares with `65%` and with `0.65`",
}


@dataclass(frozen=True)
class Symbol:
    label: str
    role: Role
    detail: str = ""  # as policy text
    doc: str = ""  # Markdown of our own
    comment: str = ""  # an author's plain text
    target: Span | None = None
    definition: Definition | None = None


def typed(name: str, field: Field, role: Role, target: Span | None = None) -> Symbol:
    notes = [field.doc, unit_note(field.type), "It may be missing." if field.optional else ""]
    detail = f"{name}: {spell(field.type)}{'?' * field.optional}"
    return Symbol(name, role, detail, "\n\n".join(filter(None, notes)), target=target)


def unit_note(type: Type) -> str:
    while isinstance(type, List | Map):
        type = type.item if isinstance(type, List) else type.value
    return f"Unit: {_UNITS[type.unit]}." if isinstance(type, Number) and type.unit in _UNITS else ""


def fields(type: Type) -> list[Symbol]:
    members: dict[str, Field] = {}
    if isinstance(type, Entity | Record):
        members = dict(ENVIRONMENT.entities[type.name] if isinstance(type, Entity) else type.fields)
    elif isinstance(type, Map) and type.value == AMOUNT:
        doc = "0 if absent" if type.zero_if_absent else ""
        for name in filter(str.isidentifier, STANDARD_RESOURCES):
            members[name] = Field(resource_type(name, Span(Source("", name), 0, 0)), doc, not type.zero_if_absent)
    return [typed(name, field, "Field") for name, field in members.items()]


def definitions(module: Module, *kinds: str) -> Iterator[Symbol]:
    """A name that two parents have is given with each one's qualifier."""
    for name in dict.fromkeys(name for kind in kinds for name in module.visible(kind)):
        try:
            found = {name: module.find(name, module.document.span(()))}
        except InputError:
            found = {each.qualified: each for each in module.inherited(name)}
        yield from (_defined(label, each) for label, each in found.items() if each and each.kind in kinds)


def _defined(label: str, definition: Definition) -> Symbol:
    first, last = definition.versions[0], definition.versions[-1]
    detail = f"{definition.kind} {definition.name}" + (f"({', '.join(first.parameters)})" if first.parameters else "")
    if definition.kind == "param":
        detail += f": {definition.settings['type'].syntax.span.text}"
    if definition.kind != "let":
        detail += f"{':' if definition.kind == 'input' else ' ='} {last.syntax.span.text}"
    roles: dict[str, Role] = {"param": "Constant", "input": "Constant", "type": "Class"}
    role = roles.get(definition.kind, "Function" if first.parameters else "Variable")
    return Symbol(label, role, detail, comment=definition.doc, target=definition.span, definition=definition)


def keys(kind: BlockKind) -> Iterator[Symbol]:
    for name, key in kind.keys.items():
        notes = [key.doc, f"It may read {quoted(key.sees)}." if key.sees and not key.choices else ""]
        default = "" if key.default is None else f" = {json.dumps(key.default)}"
        detail = f"{name}: {key.type or spell(Text(key.choices))}{default}"
        yield Symbol(name, "Property", detail, "\n\n".join(filter(None, notes)))
    yield from kinds(kind.parts)


def kinds(by_name: dict[str, BlockKind]) -> list[Symbol]:
    return [Symbol(name, "Class", name, kind.doc) for name, kind in by_name.items()]


def choices(type: Type) -> list[Symbol]:
    while isinstance(type, List):
        type = type.item
    words = STANDARD_RESOURCES if type == RESOURCE else type.choices if isinstance(type, Text) else ()
    return [Symbol(json.dumps(word, ensure_ascii=False), "EnumMember") for word in words]


def map_keys(type: Type) -> list[Symbol]:
    names = STANDARD_RESOURCES if isinstance(type, Map) and (type.key == RESOURCE or type.value == AMOUNT) else ()
    return [Symbol(name if name.isidentifier() else json.dumps(name), "Field") for name in names]


def policy_file(label: str, source: Source) -> Symbol:
    summary = " ".join(line.lstrip("# ") for line in takewhile(lambda line: line[:1] == "#", source.text.split("\n")))
    return Symbol(label, "Module", label, comment=summary, target=Span(source, 0, 0))


def shipped_policies() -> list[Symbol]:
    files = catalog.shipped().items()
    return [
        policy_file(name, ShippedSource(catalog.display_name(path), read_source(path).text)) for name, path in files
    ]
