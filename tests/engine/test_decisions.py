"""Whole decisions against the plain scheduler, and what must hold of any run."""

from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random

import pytest
from msgspec import structs

from schedpolicy.cluster.kinds.relations import BUDGETS, covers
from schedpolicy.cluster.policies import load_shipped, load_source
from schedpolicy.cluster.workload_model import Workload
from schedpolicy.core.diagnostics import InputError, Source
from schedpolicy.engine.scheduler.placer import Placer
from support.interpreter import Cluster
from support.placing import explain, simulate
from support.plain_scheduler import Outcome, place_in_turn
from support.properties import seeds
from support.random_clusters import add_reports, random_cluster
from support.random_expressions import DEFINITIONS, random_expression

STRATEGIES = [
    "least_allocated",
    "most_allocated",
    "requested_to_capacity_ratio",
    "least_allocatable",
    "most_allocatable",
    "best_fit",
    "worst_fit",
]


@cache
def shipped(name, *settings):
    return load_shipped(name, settings)


def kube(strategy):
    return shipped("kube.default", f"strategy={strategy}", "sample=100%")


def explained(policy, snapshot, pods):
    workloads = [Workload("Pod", pod.namespace, pod.name, [pod]) for pod in pods]
    for decision in explain(Placer(snapshot, pods, lambda pod: policy), workloads).decisions:
        totals = {node.name: node.total for node in decision.ranked}
        yield Outcome(decision.node, totals, decision.victims, decision.assigned)


def simulated(policy, snapshot, pods, seed=0):
    return simulate(Placer(snapshot, pods, lambda pod: policy, seed=seed), pods)


def assert_agreement(policy, snapshot, pods):
    wanted = list(place_in_turn(policy, Cluster(snapshot, pods), pods))
    assert list(explained(policy, snapshot, pods)) == wanted
    return wanted


@pytest.mark.parametrize("seed", seeds(4))
@pytest.mark.parametrize("strategy", [*STRATEGIES, "per_pod"])
@pytest.mark.usefixtures("caches")
def test_kube_decides_as_the_plain_scheduler_does(strategy, seed):
    policy = shipped("kube.per_pod") if strategy == "per_pod" else kube(strategy)
    assert_agreement(policy, *random_cluster(Random(f"{strategy} {seed}"), 6, extreme=seed % 4 == 3))


LOAD_SETTINGS = {
    "whole-node": (),
    "prod": ("prod_thresholds={cpu: 40%}", "score_by_prod_load=true", "estimated_after_bound=10min"),
    "aggregated": (
        *("aggregated_thresholds={cpu: 50%}", "filter_aggregation=p95", "filter_window=5min"),
        *("score_aggregation=p95", "dominant_weight=2", "filter_expired=false"),
    ),
}


@pytest.mark.parametrize("seed", seeds(3))
@pytest.mark.parametrize("test", LOAD_SETTINGS)
@pytest.mark.usefixtures("caches")
def test_koordinator_decides_as_the_plain_scheduler_does(test, seed):
    rng = Random(f"{test} {seed}")
    snapshot, pods = random_cluster(rng, 5, nodes=6)
    add_reports(rng, snapshot, pods)
    outcomes = assert_agreement(shipped("koord.load_aware", "sample=100%", *LOAD_SETTINGS[test]), snapshot, pods)
    assert any(outcome.node for outcome in outcomes)


@pytest.mark.parametrize("seed", seeds(5))
@pytest.mark.usefixtures("caches")
def test_preemption_takes_the_plain_scheduler_s_victims(seed):
    snapshot, pods = random_cluster(Random(seed), 20, nodes=5)
    pods.sort(key=lambda pod: pod.priority)
    assert any(outcome.victims for outcome in assert_agreement(kube("least_allocated"), snapshot, pods))


RANDOM_POLICY = """
filter First {{ when: {0}, require: {1} or node.position > 0, if_missing: "{verdict}" }}
filter Second {{ check each for item in {2} {{ require: item != 2 or {3} }} if_missing: "pass" }}
score Plain {{ value: {4}, weight: 3, if_missing: "skip" }}
score Scaled {{
  when: {5}, among: {6}, value: {7}, if_missing: "skip"
  normalize: if highest == lowest then 0 else (value - lowest) * 100 div (highest - lowest)
}}
score Last {{ value: {8}, if_missing: "skip" }}
tiebreak Keys {{ order_by: [desc({9}), {10}] }}
preempt {{ may_evict: victim.priority < pod.priority, order_by: [desc(victim.priority)], nodes_by: [count(victims)] }}
"""


def random_policy(rng):
    while True:
        kinds = ["bool", "bool", "ints", "bool", "int", "bool", "bool", "int", rng.choice(("int", "float"))]
        kinds += rng.sample(("int", "float", "bool", "text"), 2)
        parts = [random_expression(rng, kind, rng.randrange(4)) for kind in kinds]
        if any("random(" in part for part in parts):
            continue  # the plain scheduler does not know how a turn's chance is drawn
        parts[:4] = [part.replace("feasible", "cluster.nodes") for part in parts[:4]]
        text = RANDOM_POLICY.format(*parts, verdict=rng.choice(("pass", "fail")))
        try:
            return load_source(Source("random.policy", "policy test" + DEFINITIONS + text))
        except InputError as error:
            # A fault between constants is a compile error.
            if {found.code for found in error.diagnostics} != {"out-of-range"}:
                raise


@pytest.mark.parametrize("seed", seeds(25))
@pytest.mark.usefixtures("caches")
def test_random_policies_decide_as_the_plain_scheduler_does(seed):
    rng = Random(seed)
    policy = random_policy(rng)
    print(policy.rules[0].span.source.text)
    assert_agreement(policy, *random_cluster(rng, 4, extreme=seed % 2))


@pytest.mark.parametrize("seed", seeds(4))
def test_no_placement_overcommits_a_node(seed):
    rng = Random(seed)
    snapshot, pods = random_cluster(rng, 30, nodes=8, extreme=seed % 2)
    by_key, nodes = {pod.key: pod for pod in pods}, {node.name: node for node in snapshot.nodes}
    held = {name: [pod for pod in snapshot.pods if pod.node_name == name] for name in nodes}
    placed = [each for each in simulated(kube(rng.choice(STRATEGIES)), snapshot, pods).placements if each.node]
    assert placed
    for each in placed:
        pod = by_key[each.pod]
        held[each.node] = [pod, *(other for other in held[each.node] if other.key not in each.victims)]
        used = sum((Counter(other.requests, pods=1) for other in held[each.node]), Counter())
        for resource in ["pods", *pod.requests]:
            assert used[resource] <= nodes[each.node].allocatable[resource]


def after(snapshot, pod, outcome):
    """The snapshot that would be taken once this pod is placed."""
    gone = [other for other in snapshot.pods if other.key in outcome.victims]
    pods = [other for other in snapshot.pods if other not in gone and other is not pod]
    budgets = [
        replace(budget, disruptions_allowed=budget.disruptions_allowed - sum(covers(budget, other) for other in gone))
        for budget in BUDGETS.of(snapshot).values()
    ]
    snapshot = replace(snapshot, pods=[*pods, structs.replace(pod, node_name=outcome.node)])
    return snapshot.with_objects("PodDisruptionBudget", {(each.namespace, each.name): each for each in budgets})


@pytest.mark.parametrize("seed", seeds(5))
def test_simulate_equals_repeated_explain(seed):
    rng = Random(seed)
    policy, (snapshot, pods) = kube(rng.choice(STRATEGIES)), random_cluster(rng, 10, nodes=rng.choice((4, 8, 130)))
    pods.sort(key=lambda pod: -pod.priority)
    snapshot.pods += pods
    for pod, placement in zip(pods, simulated(policy, snapshot, pods).placements, strict=True):
        [outcome] = explained(policy, snapshot, [pod])
        assert (placement.pod, placement.node, list(placement.victims)) == (pod.key, outcome.node, outcome.victims)
        snapshot = after(snapshot, pod, outcome) if outcome.node else snapshot


@pytest.mark.parametrize("seed", seeds(3))
def test_like_pods_fail_in_the_words_that_a_fresh_run_gives(seed):
    rng = Random(seed)
    policy, (snapshot, models) = kube("least_allocated"), random_cluster(rng, 4, nodes=3)
    pods = []
    for index in range(16):
        model, field = rng.choice(models), rng.choice(("requests", "tolerations", "preemption_policy", "labels"))
        borrowed = {field: getattr(rng.choice(models), field)}
        pods.append(structs.replace(model, name=f"like-{index}", nominated_node="", **borrowed))
    pods.sort(key=lambda pod: -pod.priority)
    placements = simulated(policy, snapshot, pods).placements
    assert any(each.node is None for each in placements)
    for pod, placement in zip(pods, placements, strict=True):
        [fresh] = simulated(policy, snapshot, [pod]).placements
        assert placement == fresh
        snapshot = after(snapshot, pod, fresh) if fresh.node else snapshot


def test_a_failure_that_rests_on_chance_is_worked_out_for_each_pod():
    text = 'policy test\nfilter No { require: false, reason: if random(2) == 0 then "heads" else "tails" }'
    snapshot, [model] = random_cluster(Random(0), 1, nodes=1)
    pods = [structs.replace(model, name=f"like-{index}") for index in range(20)]
    placements = simulated(load_source(Source("test.policy", text)), snapshot, pods).placements
    assert {each.reasons for each in placements} == {("heads",), ("tails",)}


@pytest.mark.parametrize("seed", seeds(1))
def test_the_seed_alone_decides_a_random_start(seed):
    def run(chance):
        snapshot, pods = random_cluster(Random(seed), 15, nodes=300)
        snapshot.pods = []  # so that enough nodes fit for a sample to be taken
        return simulated(shipped("kube.default", "start=random", "sample=5%"), snapshot, pods, chance).placements

    assert run(1) == run(1) != run(2)
