"""Reads the definitions and blocks that a document declares."""

import re
from collections.abc import Iterator

from ...core.diagnostics import fail
from ..blocks import BlockKind, block_kinds, holds_text
from ..syntax.tree import Syntax
from . import document
from .modules import Block, Definition, Module, Written


def split_head(head: str) -> tuple[str, tuple[str, ...]]:
    name, *parameters = re.findall(r"[\w.]+", head)
    return name, tuple(parameters)


def written(module: Module, place: document.Path, parameters: tuple[str, ...] = ()) -> Written:
    return Written(module.document.syntax(place), module, module.document.key_span(place), parameters)


def _entry(module: Module, place: document.Path) -> Written:
    read, key = module.document, str(place[-1])
    if place in read.trees or not (holds_text(place) or key == "for"):
        return written(module, place)
    if isinstance(value := read.at(place), dict):
        return Written(read.syntax((*place, "expression")), module, read.key_span(place))
    return Written(Syntax("text", read.span(place), word=value), module, read.key_span(place))


def read_definition(module: Module, kind: str, head: str) -> Definition:
    name, parameters = split_head(head)
    place = (kind, head)
    if "." in name:
        raise fail("syntax", f"`{name}` cannot have a dot", module.document.key_span(place), "use `_` instead")
    if kind in ("let", "type"):
        return Definition("let" if kind == "let" else "type", name, [written(module, place, parameters)])
    settings = {key: _entry(module, (*place, key)) for key in module.document.at(place)}
    first = Written(
        settings.pop("type" if kind == "input" else "default").syntax, module, module.document.key_span(place)
    )
    return Definition("input" if kind == "input" else "param", name, [first], settings)


def read_blocks(module: Module, under: document.Path) -> Iterator[Block]:
    holder = module.document.data.get(str(under[0]), {}) if under else module.document.data
    for name, kind in block_kinds().items():
        if name in holder:
            places = [(*under, name)] if kind.single else [(*under, name, each) for each in holder[name]]
            yield from (_block(module, name, kind, place) for place in places)


def _block(module: Module, name: str, kind: BlockKind, place: document.Path) -> Block:
    block = Block(name, str(place[-1]), module.document.key_span(place), module)
    for key, value in module.document.at(place).items():
        if key in kind.parts:
            block.parts |= {(key, part): _block(module, key, kind.parts[key], (*place, key, part)) for part in value}
        else:
            block.entries[key] = [_entry(module, (*place, key))]
    return block
