"""Random measures against the plain interpreter, and that they change no decision."""

from random import Random

import pytest

import schedpolicy
from schedpolicy.cluster.policies import load_source
from schedpolicy.core.diagnostics import InputError, Source
from schedpolicy.engine.scheduler.measurer import Measurer
from support.interpreter import FAULT, interpret
from support.pair import Pair
from support.properties import seeds
from support.random_expressions import DEFINITIONS, random_expression

TOTALS = ("sum({} for node in cluster.nodes)", "max({} for node in cluster.nodes for pod in node.pods)")


def random_policy(rng):
    """Most expressions read a pod or a node that a measure lacks, or are a fault between constants."""
    while True:
        part = random_expression(rng, rng.choice(("int", "float")), rng.randrange(1, 4), [("node", "node")])
        text = f"policy test{DEFINITIONS}\nmeasure figure {{ value: {rng.choice(TOTALS).format(part)} }}"
        try:
            return load_source(Source("random.policy", text))
        except InputError as error:
            if not {each.code for each in error.diagnostics} <= {"unknown-name", "out-of-range"}:
                raise


@pytest.mark.usefixtures("caches")
@pytest.mark.parametrize("seed", seeds(12))
def test_a_measure_follows_the_placements(seed):
    policy, pair = random_policy(Random(seed)), Pair(Random(seed))
    measurer, term = Measurer(pair.world, [policy]), policy.single("measure").terms["value"]
    for pod in pair.incoming[1:]:
        reading = measurer.read()["figure"]
        assert (FAULT if reading.failed else reading.value) == interpret(term, pair.plain.variables())
        pair.place(pod)


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize("base", ["kube.default", "volcano.stock"])
def test_a_replay_is_the_same_with_measures(base, seed):
    rng, room = Random(seed), {"allocatable": {"cpu": 4, "memory": "8Gi", "pods": 9}}
    nodes = [{"kind": "Node", "metadata": {"name": name}, "status": room} for name in "abc"]
    pods = {
        f"p{number}": {
            "at": f"{rng.randrange(300)}s",
            "lifetime": f"{rng.randrange(30, 300)}s",
            "priority": rng.choice((0, 10)),
            "requests": {"cpu": rng.randint(1, 3)},
            "usage": {"0s": {"cpu": 1}},
        }
        for number in range(20)
    }
    plain = f"extends {base}\nscore Chance {{ value: random(100) }}\n"
    measures = "measure used { value: sum(n.usage.cpu ?? 0 for n in cluster.nodes) }\n"
    measures += "measure running { value: sum(n.pod_count for n in cluster.nodes) }"
    before, after = (schedpolicy.replay({"pods": pods}, nodes, text) for text in (plain, plain + measures))
    assert [after[key] for key in ("pods", "evictions")] == [before[key] for key in ("pods", "evictions")]
    assert after["series"]["measures"]["running"] == after["series"]["running"]
