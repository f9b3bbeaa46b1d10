"""Syntax trees kept on disk, so that a run that reads no new text need not load the parser."""

import json
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from ..core.cache import cached
from ..core.diagnostics import Source, Span
from .syntax import Syntax


class ShippedSource(Source):
    """A file that every run reads, so that its tree is worth keeping."""


@cache
def grammar_digest() -> bytes:
    """Of the files that decide what a text parses to, and how that is stored."""
    names = "grammar.lark", "parser.py", "stored_trees.py"
    return sha256(b"".join([Path(__file__).with_name(name).read_bytes() for name in names])).digest()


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
    stored = cached("tree", inputs, lambda: json.dumps(list(map(_packed, parsed()))).encode())
    return [unpacked(*statement) for statement in json.loads(stored)]


def _packed(node: Syntax) -> list[Any]:
    word_at = node.word_span and (node.word_span.start, node.word_span.end)
    return [node.kind, node.span.start, node.span.end, list(map(_packed, node.parts)), node.word, word_at, node.depth]
