"""The shipped tables, and the automaton that runs them, agree with Lark on the grammar."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lark import Token, UnexpectedInput

from schedpolicy.dsl.syntax.automaton import Stuck, run
from schedpolicy.dsl.syntax.errors import grammar
from schedpolicy.dsl.syntax.tokens import scan
from support.command import ROOT
from support.properties import examples

POLICIES = [*sorted(ROOT.glob("rules/*/*.policy")), *sorted(ROOT.glob("tests/dsl/forms/*.policy"))]
LITERALS = sorted(each.pattern.value for each in grammar().terminals if each.pattern.type == "str")
PIECES = [*LITERALS, "", " ", "\n", "\u200b", "#", "x", "a.b-c", "NAME", "file", "1.5e3", "5 %", '"', "'a'", "é", "!"]


def by_lark(text, start):
    def plain(node):
        if isinstance(node, Token):
            return str(node), node.start_pos, node.end_pos
        return node.data, *map(plain, node.children)

    try:
        return plain(grammar().parse(text, start=start))
    except UnexpectedInput:
        return None


def by_automaton(text, start):
    def build(kind, children):
        return kind, *(child[1:] if isinstance(child[-1], int) else child for child in children)

    try:
        return run(text, start, build)
    except Stuck:
        return None


def test_the_tables_are_those_of_the_grammar(tmp_path):
    subprocess.run([sys.executable, ROOT / "maintenance/parser_tables.py", "--to", tmp_path / "new"], check=True)
    is_current = (tmp_path / "new").read_text() == (ROOT / "dsl/syntax/tables.json").read_text()
    assert is_current, "run maintenance/parser_tables.py"


def test_whole_policies_parse_alike():
    for text in (path.read_text(encoding="utf-8") for path in POLICIES):
        assert by_automaton(text, "file") == by_lark(text, "file") is not None


@pytest.mark.parametrize(
    ("start", "text"),
    [
        ("expression", "let a = -b.if[1]; if a is not missing then [x for x in y if x ?? 2] else {k: 'v'} as int"),
        ("member_type", "{a: list[int], b: 'x' | 'y'}?"),
        ("file", "policy a.b\nuse c as d\ndrop score S\nparam p: int? = 1 {k: 2}\nfilter F { check C for x in y {} }"),
    ],
)
def test_damaged_text_parses_alike_or_is_refused_by_both(start, text):
    edges, refused = [edge for token in scan(text) for edge in token.span()], set()

    @examples(300)
    @given(st.sampled_from(edges), st.integers(0, 3), st.lists(st.sampled_from(PIECES), max_size=2))
    def compare(at, removed, pieces):
        damaged = text[:at] + "".join(pieces) + text[at + removed :]
        wanted = by_lark(damaged, start)
        assert by_automaton(damaged, start) == wanted
        refused.add(wanted is None)

    compare()
    assert refused == {True, False}
