"""The compiler against the plain interpreter, on random expressions."""

from functools import cache
from random import Random

import pytest

from schedpolicy.dsl.checker.functions import FUNCTIONS
from schedpolicy.engine.columns import limits
from support.following import checked
from support.interpreter import STRICT
from support.pair import Pair
from support.properties import seeds
from support.random_expressions import LEAVES, random_expression

KINDS = [*LEAVES, *["int", "bool", "float"] * 6]


@cache
def expressions(seed):
    rng = Random(seed)
    return [random_expression(rng, rng.choice(KINDS), rng.choice((1, 2, 3, 3, 4))) for _ in range(25)]


@pytest.mark.usefixtures("caches")
@pytest.mark.parametrize("seed", seeds(30))
def test_values_agree_as_pods_come_and_go(seed, monkeypatch):
    if seed % 3 == 0:
        monkeypatch.setattr(limits, "MOST_ITEMS", 60)  # as a large cluster would, work in slices
    terms, pair = checked(expressions(seed)), Pair(Random(seed))
    pair.compare(terms, on_all=True)
    for pod in pair.incoming[1:]:
        pair.place(pod)
        pair.compare(terms)
        before, lifted = pair.plain, pair.lift_some()
        pair.compare(terms)
        pair.world.placements.restore(lifted)
        pair.plain = before
    pair.compare(terms)


@pytest.mark.parametrize(
    "text",
    [
        "(if true then missing else node).name",
        "(if node.position > 0 then node else (if node.pod_count > 1 then missing else missing)).pods",
        "(if node.position > 1 then missing else node).pod_count",
        'join([p.labels.app for p in node.pods], ",")',
        'join([node.labels.rank, "a"], ",")',
        "sum([9223372036854775807, node.position] + [0.5])",
    ],
)
def test_values_agree_where_types_or_flaws_mix(text):
    for seed in range(12):
        Pair(Random(seed)).compare(checked([text]), on_all=True)


def test_the_expressions_use_the_whole_language():
    texts = [text for seed in range(60) for text in expressions(seed)]
    used = {part.op for term in checked(texts) for part in term.walk()}
    assert used >= {*STRICT, "sum", "if", "and", "or", "coalesce", "is_missing", "each", "domain", "record", "read_as"}
    unused = {name for name in FUNCTIONS if not any(f"{name}(" in text for text in texts)}
    assert unused == {"desc", "allocate"}  # the second is compared with the real scheduler
