"""Inputs, and the index behind a look-up by key, against the plain interpreter."""

import re
from random import Random

import pytest

from schedpolicy.cluster.policies import load_source
from schedpolicy.core.diagnostics import Source
from schedpolicy.dsl.loader import check_expression
from schedpolicy.engine.evaluator import keyed_rows, loops
from schedpolicy.engine.world.events import Rebind
from schedpolicy.inputs.data.binding import with_inputs
from support.pair import Pair
from support.properties import seeds
from support.random_expressions import DEFINITIONS, random_expression

POLICY = re.sub(r"param (weights|steps)(: .*) = .*", r"input \1\2", DEFINITIONS) + (
    "input rows: list[{node: text, rank: text?, count: int, share: float?}]"
)
KEYS = [
    "r.node == node.name",
    "node.name == r.node",
    "r.rank == node.labels.rank",
    "r.count == node.pod_count",
    'r.rank == (node.labels.rank ?? "")',
    "r.share == node.position",
    "r.count == 2 div node.position",
    "2 div r.count == node.position",
    "r.count == pod.priority",
    'r.node == last(domain(node, "rank")).name',
]
OTHERS = [
    "r.count > 0",
    "r.rank is not missing",
    "4 div r.count > 1",
    "r.share < 1.5",
    "r.count <= node.pod_count",
    "r.count div node.position > 0",
    "node.usage.cpu > 200m",
    "r.share > node.position or r.count == 1",
]
AGGREGATES = ("sum(r.share {})", "count(r {})", "min(r.count {})", "last(r.rank {})", "[r.count + node.position {}]")


def checked(texts):
    policy = load_source(Source("test.policy", f"policy test{POLICY}"))
    return [check_expression(policy, Source("expression", text)) for text in texts]


def bind(pair):
    rng, gaps = pair.rng, pair.rng.choice((0, 0, 0.1))
    rows = [
        {
            "node": f"n{rng.randrange(8):03d}",
            "rank": None if rng.random() < gaps else str(rng.randrange(6)),
            "count": rng.randrange(rng.random() > gaps, 4),
            "share": None if rng.random() < gaps else rng.randrange(6) / 2,
        }
        for _ in range(rng.choice((0, 3, 20)))
    ]
    steps = [{"a": rng.randrange(9), "b": rng.choice(("web", "cpu"))} for _ in range(rng.choice((2, 5)))]
    given = {"rows": rows, "steps": steps, "weights": {"cpu": rng.randrange(3), "web": 7}}
    pair.plain.snapshot = with_inputs(pair.plain.snapshot, given)
    pair.world.apply(Rebind(pair.plain.snapshot.inputs))


def lookup(rng):
    conditions = rng.sample(KEYS, rng.choice((1, 1, 2))) + rng.sample(OTHERS, rng.randrange(3))
    rng.shuffle(conditions)
    source = rng.choice(("rows", "rows", "[x for x in rows if x.count < 3]"))
    return rng.choice(AGGREGATES).format(f"for r in {source} if " + " and ".join(f"({each})" for each in conditions))


@pytest.mark.usefixtures("caches")
@pytest.mark.parametrize("seed", seeds(12))
def test_values_agree_as_pods_come_and_inputs_change(seed, monkeypatch):
    monkeypatch.setattr(loops, "LONGEST_PYTHON_LOOP", 2)
    rng = Random(seed)
    drawn = (random_expression(rng, rng.choice(("int", "bool", "text", "records")), 3) for _ in range(60))
    texts = [text for text in drawn if re.search("steps|weights", text)] + [lookup(rng) for _ in range(25)]
    terms, pair = checked(texts), Pair(rng)
    for pod in pair.incoming[1:]:
        bind(pair)
        pair.compare(terms, on_all=True)
        pair.place(pod)
        pair.compare(terms)


@pytest.mark.parametrize(
    ("condition", "most"),
    [
        ("r.node == node.name", 2),
        ("r.share > 0 and node.name == r.node and r.count <= node.pod_count", 2),
        ("r.node == node.name and r.count == node.position mod 2", 1),
        ('r.node == node.labels["absent"]', 1),
    ],
)
def test_a_node_is_shown_only_the_rows_with_its_key(condition, most, monkeypatch):
    shown, groups = [], keyed_rows.KeyedRows.groups
    monkeypatch.setattr(keyed_rows.KeyedRows, "groups", lambda *args: shown.append(groups(*args)) or shown[-1])
    rows = [{"node": f"n{number // 2:03d}", "count": number % 2, "share": 1} for number in range(200)]
    pair = Pair(Random(5))
    pair.plain.snapshot = with_inputs(pair.plain.snapshot, {"rows": rows})
    pair.world.apply(Rebind(pair.plain.snapshot.inputs))
    pair.compare(checked([f"sum(r.share for r in rows if {condition})"]), on_all=True)
    assert {int(each.lengths.max()) for each in shown} == {most}
