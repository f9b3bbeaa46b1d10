"""Runs the grammar's LALR tables. Building them and running them with Lark would take a third of a small run."""

import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

Token = tuple[str, str, int, int]  # its symbol, text, start and end. A literal's symbol is its text in backticks.
Reduction = tuple[str, int, str]  # the rule, how many symbols it takes, and the kind of node, if it makes one

_TABLES = json.loads(Path(__file__).with_name("tables.json").read_bytes())
_LITERALS = {literal: f"`{literal}`" for literal in _TABLES["literals"]} | {"": "$END"}


class Stuck(Exception):
    """The grammar does not admit the text."""


def _actions(state: dict[str, Any]) -> dict[str, Any]:
    """For each symbol that may come, the number of the next state or a reduction."""
    actions = dict[str, int | Reduction](state["shift"])
    for rule, size, kind, before in state["reduce"]:
        actions |= dict.fromkeys(before.split(), (rule, size, kind))
    return actions


_STATES = list(map(_actions, _TABLES["states"]))


@cache
def _scanner(state: int) -> Callable[[str, int], Any]:
    """Only the patterns that a state admits are tried, since a name and a dotted name start alike."""
    named = [f"(?P<{name}>{pattern})" for name, pattern in _TABLES["patterns"].items() if name in _STATES[state]]
    return _compiled(*named).match


@cache
def _compiled(*named: str) -> re.Pattern[str]:
    literal = f"(?P<literal>{'|'.join(map(re.escape, _LITERALS))})"
    return re.compile(f"(?:{'|'.join(_TABLES['ignored'])})*(?:{'|'.join([*named, literal])})")


def _token(text: str, position: int, state: int) -> Token:
    """A keyword is one only where the state admits it, so it may name a field."""
    found, actions = _scanner(state)(text, position), _STATES[state]
    symbol = found.lastgroup
    word, start = found[symbol], found.start(symbol)
    if symbol == "literal":
        while word and _LITERALS.get(word) not in actions:
            word = word[:-1]
        if not word and start < len(text):
            raise Stuck
        symbol = _LITERALS[word]
    elif _LITERALS.get(word) in actions:
        symbol = _LITERALS[word]
    return symbol, word, start, start + len(word)


def run(text: str, start: str, build: Callable[[str, list[Any]], Any]) -> Any:
    """`build` makes a node from its kind, tokens and inner nodes. A rule named with `_` hands those to its parent."""
    state, accepted = _TABLES["starts"][start]
    states, values = [state], list[Any]()
    token = _token(text, 0, state)
    while state != accepted or token[0] != "$END":
        action = _STATES[state].get(token[0])
        if action is None:
            raise Stuck
        if isinstance(action, int):
            states.append(state := action)
            values.append(token)
            token = _token(text, token[3], state)
            continue
        rule, size, kind = action
        if not kind:
            states[-1] = state = _STATES[states[-2]][rule]
            continue
        children = _spliced(values[len(values) - size :])
        del values[len(values) - size :], states[len(states) - size :]
        values.append(children if kind[0] == "_" else build(kind, children))
        states.append(state := _STATES[states[-1]][rule])
    return values[-1]


def _spliced(values: list[Any]) -> list[Any]:
    children: list[Any] = []
    for value in values:
        if type(value) is not list:
            children.append(value)
        elif children:
            children += value
        else:
            children = value  # a copy would make a long list quadratic
    return children
