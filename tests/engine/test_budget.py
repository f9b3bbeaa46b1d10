"""Memos that have too little room."""

from random import Random
from types import SimpleNamespace

import pytest

from schedpolicy.engine.evaluator import budget, memo
from support.following import checked
from support.pair import Pair
from support.properties import seeds
from support.random_expressions import random_expression


def test_the_oldest_unused_entry_makes_room(monkeypatch):
    monkeypatch.setattr(budget, "MOST_BYTES", 3 * (budget.BYTES_OF_AN_ENTRY + 100))
    shared, entries = budget.Budget(), {}
    for key in "abcde":
        shared.add(entries, key, 100)
        entries[key] = SimpleNamespace(was_used=key == "a")
    assert list(entries) == ["a", "d", "e"]


@pytest.mark.parametrize("seed", seeds(8))
def test_values_agree_when_few_are_kept(seed, monkeypatch):
    monkeypatch.setattr(budget, "MOST_BYTES", 6 * budget.BYTES_OF_AN_ENTRY)
    monkeypatch.setattr(memo, "MOST_MISSES", seed % 3)
    rng = Random(seed)
    pair, terms = Pair(rng), checked([random_expression(rng, rng.choice(("int", "bool")), 3) for _ in range(20)])
    for pod in pair.incoming[1:]:
        pair.compare(terms)
        pair.place(pod)
    pair.compare(terms)
