"""Totals that start from the pods that an index points to."""

from random import Random

import pytest

from schedpolicy.dsl.simplifiers import simplifier_of
from schedpolicy.engine.evaluator import candidates, pod_index, units
from schedpolicy.engine.evaluator.program import Program
from schedpolicy.engine.world.world import World
from support.following import checked, definitions, values_in
from support.pair import Pair
from support.properties import seeds
from support.random_clusters import APPS, ZONE
from support.random_events import Story

SELECTORS = [
    "pod.sibling_selector",
    "first(pod.anti_affinity).selector",
    *(f'[{{key: "app", operator: "{operator}", values: ["{APPS[0]}", "{APPS[1]}"]}}]' for operator in ("In", "NotIn")),
    f'[{{key: "app", operator: "In", values: ["{APPS[2]}"]}}, {{key: "tier", operator: "Exists", values: []}}]',
    '[{key: "app", operator: "In", values: ["none"]}]',
]
OTHERS = [
    *("true", "pod.priority > 50", "p.priority > 50", "p.usage.cpu > 200m", "node.position > 0", "pod.usage.cpu > 1m"),
    *("1 div (pod.priority mod 50) > 0", "10 div p.priority > 0", "1 div node.position > 0"),
]
TERM_TESTS = ["true", f't.key == "{ZONE}"', "t.weight > 20", "100 div (t.weight mod 2) > 0"]
TERM_LISTS = ["p.anti_affinity", "p.affinity", "p.preferred_affinity", "p.preferred_anti_affinity"]


def terms(rng):
    tests = [
        rng.choice(TERM_TESTS),
        rng.choice(("(matches(t.selector, pod.labels) ?? false)", "matches(t.selector, pod.labels)")),
    ]
    return f"[t for t in {rng.choice(TERM_LISTS)} if {' and '.join(rng.sample(tests, 2))}]"


def condition(rng, depth):
    if not depth:
        labels = rng.choice(("p.labels", "p.labels", "p.namespace_labels"))
        own = f"matches({rng.choice(SELECTORS)}, {labels})"
        return rng.choice((own, f"({own} ?? {rng.choice(('true', 'false'))})", f"count({terms(rng)}) > 0"))
    a, b, c = rng.sample([condition(rng, depth - 1), condition(rng, depth - 1), rng.choice(OTHERS)], 3)
    return rng.choice((f"({a} and {b})",) * 3 + (f"({a} or {b})", f"(if {a} then {b} else {c})", f"(not {a})"))


def total(rng):
    held = condition(rng, rng.choice((0, 1, 1, 2)))
    weighed = f"2 * count({terms(rng)}) - sum(t.weight for t in {terms(rng)})"
    forms = [f"count(p for p in node.pods if {held})", f"any({held} for p in node.pods)"]
    forms += [f"all({held} for p in node.pods)", f"sum({weighed} for p in node.pods)"]
    return rng.choice([*forms, f"sum(node.position - p.priority for p in node.pods if {held})"])


@pytest.fixture
def narrowed(monkeypatch):
    """How many pods each total was narrowed to. The limits are those that suit a small cluster."""
    found, rows = [], candidates.Candidates.rows
    monkeypatch.setattr(units, "ROWS_OF_A_CALL", 1)
    monkeypatch.setattr(candidates.Candidates, "rows", lambda *args: found.append(rows(*args)) or found[-1])
    yield
    assert any(each is not None for each in found)


@pytest.mark.usefixtures("narrowed")
@pytest.mark.parametrize("seed", seeds(12))
def test_totals_agree_with_the_plain_interpreter(seed):
    rng = Random(seed)
    totals, pair = checked([total(rng) for _ in range(30)]), Pair(rng)
    pair.compare(totals, on_all=True)
    for pod in pair.incoming:
        pair.place(pod)
        pair.compare(totals)
    pair.lift_some()
    pair.compare(totals)


@pytest.mark.usefixtures("narrowed")
@pytest.mark.parametrize("seed", seeds(6))
def test_the_index_follows_events(seed, monkeypatch):
    rng = Random(seed)
    monkeypatch.setattr(pod_index, "LEAST_CHANGED", 4 if seed % 3 == 0 else 1000)
    story, simplifier, totals = Story(rng), simplifier_of(definitions()), []
    world = World(story.snapshot(), story.incoming(), story.now)
    program = Program(world, simplifier)
    for _ in range(8):
        world.apply(*story.events([*rng.choices(Story.KINDS, k=8), "arrive"]))
        # New ones each time, since only a total that starts asks the index.
        totals = [*totals[-4:], *checked(total(rng) for _ in range(12))]
        fresh, pod = World(story.snapshot(), story.incoming(), story.now), story.incoming()[-1]
        assert values_in(world, program, totals, pod) == values_in(fresh, Program(fresh, simplifier), totals, pod)
