"""Text to syntax tree."""

import json
import re
import sys
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import lark
from lark import Lark, Token, Transformer, UnexpectedInput

from ...core.cache import cached
from ...core.diagnostics import Diagnostic, InputError, Source, Span, fail
from .errors import describe_syntax_error
from .tree import Syntax, grammar_digest

DEEPEST_NESTING = 150
MOST_SYNTAX_ERRORS = 20

Locate = Callable[[int, int], Span]
_locate: ContextVar[Locate] = ContextVar("locate")
_WORDS = frozenset({"NAME", "DOTTED", "DROPPED", "NUMBER", "STRING"})
_STATEMENT_START = re.compile(
    r"^(?:(?:policy|extends|use|type|param|input|set|drop|override|let)\s|\w+[ \t]*(?:\w+|\"[^\n\"]*\")?[ \t]*\{)", re.M
)


def unquote(literal: str, span: Span) -> str:
    """Escapes are JSON's, in either kind of quotes."""
    body = re.sub(r'\\.|"', lambda m: {"\\'": "'", '"': '\\"'}.get(m[0], m[0]), literal[1:-1])
    try:
        text: str = json.loads(f'"{body}"', strict=False)
        text.encode()
    except ValueError:
        raise fail("syntax", "this text has a bad escape", span, "write a backslash as `\\\\`") from None
    return text


def _span(child: Token | Syntax) -> Span:
    return child.span if isinstance(child, Syntax) else _locate.get()(child.start_pos or 0, child.end_pos or 0)


def _build(kind: str, children: Sequence[Token | Syntax]) -> Syntax:
    """A rule's first word is its own; later words become parts, of kind `name` or `text`."""
    first, last = _span(children[0]), _span(children[-1])
    node = Syntax(kind, first.through(last))
    parts = []
    for child in children:
        if isinstance(child, Syntax):
            parts.append(child)
        elif child.type in _WORDS:
            span, quoted = _span(child), child.type == "STRING"
            word = unquote(child, span) if quoted else str(child)
            if node.word_span is None and kind not in ("extends", "use", "parameters", "choice_type"):
                node.word, node.word_span = word, span
            else:
                parts.append(Syntax("text" if quoted else "name", span, word=word))
    node.parts = tuple(parts)
    node.depth = 1 + max((part.depth for part in parts), default=0)
    if node.depth > DEEPEST_NESTING:
        message = f"this is nested more than {DEEPEST_NESTING} deep"
        raise fail("too-large", message, last, "name some of its parts with `let`")
    return node


class _Builder(Transformer[Token, Any]):
    def __default__(self, data: str, children: list[Any], meta: Any) -> Any:
        if data.startswith("_"):
            return super().__default__(data, children, meta)  # type: ignore[no-untyped-call]
        return _build(str(data), children)

    def file(self, children: list[Syntax]) -> list[Syntax]:
        return children

    def binary(self, children: list[Any]) -> Syntax:
        return _build(str(children[1]), children)

    def unary(self, children: list[Any]) -> Syntax:
        return _build("not" if children[0] == "not" else "negate", children)

    def is_missing(self, children: list[Any]) -> Syntax:
        return _build("is_present" if children[2] == "not" else "is_missing", children)

    def member_type(self, children: list[Any]) -> Syntax:
        return _build("optional_type", children) if len(children) == 2 else children[0]

    def word(self, children: list[Token]) -> Syntax:
        return Syntax("word", _span(children[0]), word=str(children[0]))


@cache
def _lark() -> Lark:
    def build() -> bytes:
        grammar, saved = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8"), BytesIO()
        starts = ["file", "expression", "member_type"]
        options = {"transformer": _Builder(), "keep_all_tokens": True, "maybe_placeholders": False}
        Lark(grammar, parser="lalr", start=starts, **options).save(saved)
        return saved.getvalue()

    return Lark.load(BytesIO(cached("tables", grammar_digest() + f"{lark.__version__} {sys.version}".encode(), build)))


def parse(text: str, start: str, locate: Locate) -> Any:
    """`locate` turns a range of `text` into a span of the file that holds it."""
    _locate.set(locate)
    try:
        return _lark().parse(text, start=start)
    except UnexpectedInput as error:
        raise InputError(describe_syntax_error(error, text, locate, _lark())) from None


def parse_expression(source: Source) -> Syntax:
    expression: Syntax = parse(source.text, "expression", _from(source, 0))
    return expression


def parse_file(source: Source) -> list[Syntax]:
    try:
        statements: list[Syntax] = parse(source.text, "file", _from(source, 0))
    except InputError as error:
        raise InputError(*_errors_by_statement(source, error.diagnostics[0])) from None
    return statements


def _from(source: Source, offset: int) -> Locate:
    return lambda start, end: Span(source, offset + start, offset + end)


def _errors_by_statement(source: Source, first: Diagnostic) -> list[Diagnostic]:
    """Lark stops at its first error, so each later statement is parsed alone."""
    after = first.span.start if first.span else 0
    starts = [m.start() for m in _STATEMENT_START.finditer(source.text) if m.start() > after]
    errors = [first]
    for start, end in zip(starts, [*starts[1:], len(source.text)], strict=False):
        try:
            parse(source.text[start:end], "file", _from(source, start))
        except InputError as error:
            errors += error.diagnostics
            if len(errors) >= MOST_SYNTAX_ERRORS:
                break
    return errors
