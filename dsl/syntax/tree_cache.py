"""Syntax trees kept on disk, so that a run that reads no new text need not load the parser."""

from typing import Any

import msgspec

from ...core.cache import cached
from ...core.diagnostics import Source, Span
from .tree import Syntax, grammar_digest


class ShippedSource(Source):
    """A file that every run reads, so that its tree is worth keeping."""


def statements_of(source: Source) -> list[Syntax]:
    def parsed() -> list[Syntax]:
        from .parser import parse_file

        return parse_file(source)

    def unpacked(kind: str, start: int, end: int, parts: list[Any], word: str, word_at: Any, depth: int) -> Syntax:
        inner = tuple([unpacked(*part) for part in parts]) if parts else ()
        return Syntax(kind, Span(source, start, end), inner, word, word_at and Span(source, *word_at), depth)

    if not isinstance(source, ShippedSource):
        return parsed()
    inputs = grammar_digest() + source.text.encode()
    stored = cached("tree", inputs, lambda: msgspec.json.encode(list(map(_packed, parsed()))))
    return [unpacked(*statement) for statement in msgspec.json.decode(stored)]


def _packed(node: Syntax) -> list[Any]:
    word_at = node.word_span and (node.word_span.start, node.word_span.end)
    return [node.kind, node.span.start, node.span.end, list(map(_packed, node.parts)), node.word, word_at, node.depth]
