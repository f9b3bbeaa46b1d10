"""Text to syntax tree."""

import json
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from ...core.diagnostics import Diagnostic, InputError, Source, Span, fail
from .automaton import Stuck, Token, run
from .tree import Syntax

DEEPEST_NESTING = 150
MOST_SYNTAX_ERRORS = 20

Locate = Callable[[int, int], Span]
_UNNAMED = frozenset({"extends", "use", "parameters", "choice_type"})
_WORDS = frozenset({"NAME", "DOTTED", "DROPPED", "NUMBER", "STRING"})
_STATEMENT_START = re.compile(
    r"^(?:(?:policy|extends|use|type|param|input|set|drop|override|let)\s|\w+[ \t]*(?:\w+|\"[^\n\"]*\")?[ \t]*\{)", re.M
)


def unquote(literal: str, span: Span) -> str:
    """Escapes are JSON's, in either kind of quotes."""
    if literal.isascii() and "\\" not in literal:
        return literal[1:-1]
    body = re.sub(r'\\.|"', lambda m: {"\\'": "'", '"': '\\"'}.get(m[0], m[0]), literal[1:-1])
    try:
        text: str = json.loads(f'"{body}"', strict=False)
        text.encode()
    except ValueError:
        raise fail("syntax", "this text has a bad escape", span, "write a backslash as `\\\\`") from None
    return text


def _node(locate: Locate, rule: str, children: list[Any]) -> Any:
    match rule:
        case "name" | "number" | "word":
            span = locate(*children[0][2:])
            return Syntax(rule, span, (), children[0][1], None if rule == "word" else span)
        case "binary":
            rule = children[1][1]
        case "unary":
            rule = "not" if children[0][1] == "not" else "negate"
        case "is_missing" if children[2][1] == "not":
            rule = "is_present"
        case "member_type" if len(children) == 1:
            return children[0]
        case "member_type":
            rule = "optional_type"
        case "file":
            return children
    return _build(locate, rule, children)


def _build(locate: Locate, kind: str, children: list[Token | Syntax]) -> Syntax:
    """A rule's first word is its own; later words become parts, of kind `name` or `text`."""
    parts, own, own_span, depth = [], "", None, 0
    for child in children:
        if isinstance(child, Syntax):
            parts.append(child)
            depth = child.depth if child.depth > depth else depth
        elif child[0] in _WORDS:
            span, quoted = locate(child[2], child[3]), child[0] == "STRING"
            word = unquote(child[1], span) if quoted else child[1]
            if own_span is None and kind not in _UNNAMED:
                own, own_span = word, span
            else:
                parts.append(Syntax("text" if quoted else "name", span, word=word))
                depth = depth or 1
    first, last = _span(locate, children[0]), _span(locate, children[-1])
    if depth >= DEEPEST_NESTING:
        message = f"this is nested more than {DEEPEST_NESTING} deep"
        raise fail("too-large", message, last, "name some of its parts with `let`")
    return Syntax(kind, first.through(last), tuple(parts), own, own_span, depth + 1)


def _span(locate: Locate, child: Token | Syntax) -> Span:
    return child.span if isinstance(child, Syntax) else locate(child[2], child[3])


def parse(text: str, start: str, locate: Locate) -> Any:
    """`locate` turns a range of `text` into a span of the file that holds it."""
    try:
        return run(text, start, partial(_node, locate))
    except Stuck:
        from .errors import syntax_error  # Lark is slow to load

        raise InputError(syntax_error(text, start, locate)) from None


def parse_expression(source: Source) -> Syntax:
    expression: Syntax = parse(source.text, "expression", partial(Span, source))
    return expression


def parse_file(source: Source) -> list[Syntax]:
    try:
        statements: list[Syntax] = parse(source.text, "file", partial(Span, source))
    except InputError as error:
        raise InputError(*_errors_by_statement(source, error.diagnostics[0])) from None
    return statements


def _from(source: Source, offset: int) -> Locate:
    return lambda start, end: Span(source, offset + start, offset + end)


def _errors_by_statement(source: Source, first: Diagnostic) -> list[Diagnostic]:
    """The parser stops at its first error, so each later statement is parsed alone."""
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
