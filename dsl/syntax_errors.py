"""Turns Lark's errors into diagnostics in the user's words."""

import re
from collections.abc import Callable

from lark import Lark, UnexpectedInput, UnexpectedToken

from ..core.diagnostics import Diagnostic, Label, Span, suggest

_TOKEN = re.compile(r"""#[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|&&|\|\||//|\{\{|[<>=!]=|\S""")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_STATEMENTS = ("policy", "extends", "use", "type", "param", "let", "set", "override", "drop")
_DESCRIBED = {"NAME": "a name", "DOTTED": "a name", "DROPPED": "a kind of block", "STRING": "quoted text"}
_OPERATORS = {"+", "-", "*", "/", "div", "mod", "??", "as", ".", "[", "(", "and", "or", "not", "in", "is"}
_COMPARISONS = {"==", "!=", "<", "<=", ">", ">="}
_HABITS = {
    "&&": "write `and`",
    "||": "write `or`",
    "!": "write `not`",
    "//": "comments start with `#`, and integer division is `div`",
    "%": "the remainder is `mod`, and a percentage is written `65%`",
    "?": "write `if condition then a else b`",
    '"': "close the quotes on the same line",
    "'": "close the quotes on the same line",
    "\u201c": 'use straight quotes: `"`',
    "\u201d": 'use straight quotes: `"`',
    "{{": "this looks like a template: render it first",
}


def describe_syntax_error(
    error: UnexpectedInput, text: str, locate: Callable[[int, int], Span], lark: Lark
) -> Diagnostic:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    position = len(text) if at_end else error.pos_in_stream or 0
    before = [token for token in _TOKEN.finditer(text, 0, position) if token[0][0] != "#"]
    found = _TOKEN.match(text, position)
    shown = found or (before[-1] if before else None)
    span = locate(*shown.span()) if shown else locate(0, 0)
    expected = _expected(error, lark)
    message = f"expected {_either(expected)}, found {f'`{found[0]}`' if found else 'the end'}"
    mend = _mend(found[0] if found else "", [token[0] for token in before], expected)
    opener = _innermost_opener(before)
    if not mend and opener and f"`{_CLOSERS[opener[0]]}`" in expected:
        label = Label(locate(*opener.span()), "opened here")
        return Diagnostic("syntax", message, span, f"is a `{_CLOSERS[opener[0]]}` missing?", labels=(label,))
    return Diagnostic("syntax", message, span, mend)


def _expected(error: UnexpectedInput, lark: Lark) -> list[str]:
    names: set[str] = getattr(error, "accepts", None) or getattr(error, "allowed", None) or set()
    if "NUMBER" in names:
        return ["an expression"]
    if "POLICY" in names:
        return ["a statement"]
    symbols = {lark.get_terminal(name).pattern.value for name in names - {"$END", *_DESCRIBED}}
    operator = ["an operator"] if "+" in symbols else []
    if operator:
        symbols -= _OPERATORS | _COMPARISONS
    described = {_DESCRIBED[name] for name in names & _DESCRIBED.keys()}
    return [*sorted(f"`{symbol}`" for symbol in symbols), *sorted(described), *operator] or ["the end"]


def _either(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _mend(found: str, before: list[str], expected: list[str]) -> str | None:
    if found in _HABITS:
        return _HABITS[found]
    if found in _COMPARISONS:
        return "join two comparisons with `and`" if "an operator" in expected else None
    if found == "=" and "`:`" in expected:
        return "write `key: value` in a block, and `param name: type = value` for a param"
    if found == ":" and "`=`" in expected:
        return "write `=` here"
    if found == "=" and ("an operator" in expected or "a statement" in expected):
        return "equality is `==`"
    if found == "-" and "`{`" in expected:
        return "put a name that has dashes in quotes"
    if found == "if" and "an expression" in expected:
        return "put this `if` in parentheses"
    if "`else`" in expected:
        return "every `if` needs an `else`"
    if "`{`" in expected and len(before) > 1:
        return suggest(before[-2], _STATEMENTS, most_listed=0)
    return None


def _innermost_opener(tokens: list[re.Match[str]]) -> re.Match[str] | None:
    still_open = []
    for token in tokens:
        if token[0] in _CLOSERS:
            still_open.append(token)
        elif token[0] in _CLOSERS.values() and still_open:
            still_open.pop()
    return still_open[-1] if still_open else None
