"""Asks Lark what is wrong with a text, and puts that in the user's words."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from lark import Lark, UnexpectedInput, UnexpectedToken

from ...core.diagnostics import Diagnostic, Label, Span, suggest
from .tokens import scan
from .tree import COMPARISONS, STATEMENT_WORDS

_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_DESCRIBED = {"NAME": "a name", "DOTTED": "a name", "DROPPED": "a kind of block", "STRING": "quoted text"}
_OPERATORS = {"+", "-", "*", "/", "div", "mod", "??", "as", ".", "[", "(", "and", "or", "not", "in", "is"}
_HABITS = {
    "&&": "write `and`",
    "||": "write `or`",
    "!": "write `not`",
    "//": "comments start with `#`, and integer division is `div`",
    "%": "the remainder is `mod`, and a percentage is written `65%`",
    "?": "write `if condition then a else b`",
    "\u201c": 'use straight quotes: `"`',
    "\u201d": 'use straight quotes: `"`',
}
# Typos that the parser notices a token or more too late: a pattern for the text around the error, and the advice.
_TYPOS = [
    (r"(?P<at>\b([\d.]+) +([KMGT]i|[mMGsh]|min|cpu))\b(?!\s*:)\s*\S?", r"write `\2\3`, without the space"),
    (r"(?P<at>\b\d+(?:d|h|min)\d+[a-z]+)", "add the parts, as in `1h + 30min`"),
    (r"(?P<at>\b(\d+) *% *(\d+))", r"the remainder is `\2 mod \3`"),
    (r"(?P<at>\*\*|\^)", "write `pow(x, y)`"),
    (r"(?<![\w\])])(?P<at>\.\d+)", r"write `0\1`"),
    (r"\bis +(?:not +)?(?P<at>null|nil|None)\b", "write `missing`"),
    (r"^(?:extends|use) +(?P<at>[\w.-]*/[\w./-]+)", r'put a path in quotes: `"\1"`'),
    (r"\breason: *(?P<at>\w[\w()]*(?: +(?!and\b|or\b)\w+)+)\s*\S?", r'put text in quotes: `"\1"`'),
    (r"^(policy|extends|use|set|drop)(?P<at>:)", r"remove the colon after `\1`"),
    (r"^(?P<at>override +param) +(\w+) *[:=]", r"write `set \2 = ...`"),
    (r"^drop +\w+ +\w+ *(?P<at>,)", "write one `drop` for each block"),
    (r"(?P<at>\b\w*[^\W\x00-\x7f]\w*)", "a name has ASCII letters, digits and `_`; other text goes in quotes"),
    (r"(?P<at>\{\{)", "this looks like a template: render it first"),
    (r"(?P<at>\x1b)", "remove the terminal's colour codes"),
    (r"^input +(\w+) *(?P<at>=)", r"give its type, and bind it with `--input \1=FILE`"),
    (r"^param +(\w+) *(?P<at>=)", r"give its type, as in `param \1: int = 1`"),
]
_TYPO_REACH = 200  # characters on either side of the error


@cache
def grammar() -> Lark:
    written = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    starts = ["file", "expression", "member_type"]
    return Lark(written, parser="lalr", start=starts, keep_all_tokens=True, maybe_placeholders=False)


def syntax_error(text: str, start: str, locate: Callable[[int, int], Span]) -> Diagnostic:
    try:
        grammar().parse(text, start=start)
    except UnexpectedInput as error:
        return _described(error, text, locate)
    raise AssertionError("tables.json is older than the grammar: run maintenance/parser_tables.py")


def _described(error: UnexpectedInput, text: str, locate: Callable[[int, int], Span]) -> Diagnostic:
    at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    position = len(text) if at_end else error.pos_in_stream or 0
    before = [token for token in scan(text, 0, position) if token.lastgroup != "comment"]
    found = next(scan(text, position), None)
    shown = found or (before[-1] if before else None)
    span = locate(*shown.span()) if shown else locate(0, 0)
    expected = _expected(error)
    message = f"expected {_either(expected)}, found {f'`{found[0]}`' if found else 'the end'}"
    for pattern, template in _TYPOS:
        if typo := _typo_at(pattern, text, position):
            return Diagnostic(
                "syntax", f"`{typo['at']}` cannot stand here", locate(*typo.span("at")), typo.expand(template)
            )
    if found and found["quote"] and not found["closed"]:
        message, quote = f"`{found['quote']}` cannot stand here", locate(*found.span("quote"))
        return Diagnostic("syntax", message, quote, "close the quotes on the same line")
    if found and found[0] in _HABITS:
        return Diagnostic("syntax", f"`{found[0]}` cannot stand here", span, _HABITS[found[0]])
    advice = _advice(found[0] if found else "", [token[0] for token in before], expected)
    opener = _innermost_opener(before)
    if not advice and opener and f"`{_CLOSERS[opener[0]]}`" in expected:
        label = Label(locate(*opener.span()), "opened here")
        return Diagnostic("syntax", message, span, f"is a `{_CLOSERS[opener[0]]}` missing?", labels=(label,))
    return Diagnostic("syntax", message, span, advice)


def _typo_at(pattern: str, text: str, position: int) -> re.Match[str] | None:
    near = re.compile(pattern, re.M).finditer(text, max(0, position - _TYPO_REACH), position + _TYPO_REACH)
    return next((match for match in near if match.start() <= position < match.end()), None)


def _expected(error: UnexpectedInput) -> list[str]:
    names: set[str] = getattr(error, "accepts", None) or getattr(error, "allowed", None) or set()
    if "NUMBER" in names:
        return ["an expression"]
    if "POLICY" in names:
        return ["a statement"]
    symbols = {grammar().get_terminal(name).pattern.value for name in names - {"$END", *_DESCRIBED}}
    operator = ["an operator"] if "+" in symbols else []
    if operator:
        symbols -= {*_OPERATORS, *COMPARISONS}
    described = {_DESCRIBED[name] for name in names & _DESCRIBED.keys()}
    return [*sorted(f"`{symbol}`" for symbol in symbols), *sorted(described), *operator] or ["the end"]


def _either(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def _advice(found: str, before: list[str], expected: list[str]) -> str | None:
    if found in COMPARISONS:
        return "join two comparisons with `and`" if {"an operator", "`and`"} & {*expected} else None
    if found == "=" and "`:`" in expected:
        return "write `key: value` in a block"
    if found == ":" and "`=`" in expected:
        return "write `=` here"
    if found == "=" and ("an operator" in expected or "a statement" in expected):
        return "equality is `==`"
    if found == "-" and "`{`" in expected:
        return "put a name that has dashes in quotes"
    if found == "if" and "an expression" in expected:
        return "put this `if` in parentheses"
    if found == "if":
        return "write `if condition then a else b`"
    if found == ";" and "a statement" in expected:
        return "remove it: only a `let` inside an expression ends with `;`"
    if found == "{" and before[-1:] == ["check"]:
        return "give the check a name"
    if "`else`" in expected:
        return "every `if` needs an `else`"
    if "`{`" in expected and len(before) > 1 and before[-2] not in STATEMENT_WORDS:
        return suggest(before[-2], STATEMENT_WORDS, most_listed=0)
    return None


def _innermost_opener(tokens: list[re.Match[str]]) -> re.Match[str] | None:
    still_open = []
    for token in tokens:
        if token[0] in _CLOSERS:
            still_open.append(token)
        elif token[0] in _CLOSERS.values() and still_open:
            still_open.pop()
    return still_open[-1] if still_open else None
