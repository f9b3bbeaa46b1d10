"""Terms that are written as Python functions, against the plain interpreter."""

import re
from random import Random

import pytest

from schedpolicy.dsl.terms.term import Fault
from schedpolicy.engine.evaluator import single_values
from support.following import checked
from support.interpreter import FAULT, interpret
from support.pair import Pair
from support.properties import seeds
from support.random_expressions import LEAVES, random_expression

SOME_NODE = "cluster.nodes[(abs(pod.priority) + length(pod.name)) mod cluster.size]"


@pytest.fixture
def written(monkeypatch):
    functions, write = [], single_values._Writer.function
    monkeypatch.setattr(single_values, "CALLS_BEFORE_WRITING", 1)
    monkeypatch.setattr(single_values._Writer, "function", lambda *a: functions.append(write(*a)) or functions[-1])
    return functions


def compare(pair, term):
    for pod in [*pair.incoming, *pair.incoming[:1]]:
        found = pair.program.evaluate(term, pair.world.variables(pod=pod, chance=5))
        wanted = interpret(term, pair.plain.variables(pod=pod, chance=5))
        assert (FAULT if isinstance(found, Fault) else found) == wanted, term.span.text


@pytest.mark.parametrize("seed", seeds(8))
def test_every_part_that_is_about_the_pod_agrees(seed, written):
    rng = Random(seed)
    pair, texts = Pair(rng), [random_expression(rng, rng.choice(list(LEAVES)), 4) for _ in range(60)]
    texts = [re.sub(r"(?<![.\w])node\b", SOME_NODE, text) for text in texts]
    parts = [part for term in checked(texts) for part in term.walk() if part.depth > 3 and "pod" in part.free]
    for part in rng.sample([part for part in parts if part.free <= {"pod", "cluster", "now", "chance"}], 120):
        compare(pair, part)
    assert sum(function.__name__ == "function" for function in written) > 30


@pytest.mark.parametrize(
    "text",
    [
        "sum(a * b for a in range(20 + pod.priority mod 3) for b in range(a))",  # more passes than it takes on
        "count([1 div (a - pod.priority mod 3) for a in range(3 + pod.priority mod 2)])",
        "[a for a in range(2 + pod.priority mod 2) if pod.usage.cpu > 1m]",
        "(pod.usage.cpu > 1m and pod.priority > 50) or pod.priority + cluster.size > 9223372036854775806 + 1",
        '[x + "\\")\\nimport os #" for x in [pod.name, pod.namespace]]',
        "".join(f"if pod.priority == {n} then {n} else " for n in range(40)) + "0",
    ],
)
def test_limits_faults_and_missing_values_agree(text, written):
    for seed in range(6):
        compare(Pair(Random(seed)), *checked([text]))
    assert written
