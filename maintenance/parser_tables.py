"""Writes `dsl/syntax/tables.json`: the LALR tables that Lark builds from `grammar.lark`.

python maintenance/parser_tables.py
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from lark.parsers.lalr_analysis import Shift

from schedpolicy.dsl.syntax.errors import grammar


def tables() -> dict[str, Any]:
    """Lark numbers its states differently in each run, so they are numbered here in the order of a walk."""
    lark = grammar()
    built = lark.parser.parser._parse_table
    literals = {each.name: each.pattern.value for each in lark.terminals if each.pattern.type == "str"}
    patterns = {each.name: each.pattern.to_regexp() for each in lark.terminals if each.name not in literals}
    starts, states = sorted(built.start_states), []
    walk = [built.start_states[start] for start in starts]
    for state in walk:
        moves, reductions = {}, defaultdict(list)
        symbols = {
            f"`{literals[name]}`" if name in literals else name: how for name, how in built.states[state].items()
        }
        for symbol, (action, target) in sorted(symbols.items()):
            if action is Shift:
                walk += [] if target in walk else [target]
                moves[symbol] = walk.index(target)
            else:
                reductions[_described(target)].append(symbol)
        states.append({"shift": moves, "reduce": [[*rule, " ".join(before)] for rule, before in reductions.items()]})
    return {
        "about": "Written by maintenance/parser_tables.py from grammar.lark. automaton.py says how to read it.",
        "starts": {start: [index, walk.index(built.end_states[start])] for index, start in enumerate(starts)},
        "ignored": [patterns.pop(name) for name in lark.ignore_tokens],
        "patterns": dict(sorted(patterns.items())),
        "literals": sorted(literals.values(), key=lambda literal: (-len(literal), literal)),
        "states": states,
    }


def _described(rule: Any) -> tuple[str, int, str]:
    name, size = rule.origin.name, len(rule.expansion)
    is_passed_on = rule.options.expand1 and not rule.alias
    assert size == 1 or not is_passed_on, f"give an alias to {rule}"
    return name, size, "" if is_passed_on else rule.alias or name


def text(written: dict[str, Any]) -> str:
    """A line for each state."""
    heads = [f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in written.items() if key != "states"]
    states = ",\n".join(json.dumps(state, separators=(",", ":")) for state in written["states"])
    return f'{{\n{"".join(heads)}"states": [\n{states}\n]\n}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--to", type=Path, default=Path(__file__).parents[1] / "dsl" / "syntax" / "tables.json")
    parser.parse_args().to.write_text(text(tables()), encoding="utf-8")


if __name__ == "__main__":
    main()
