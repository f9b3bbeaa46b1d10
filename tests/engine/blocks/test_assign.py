"""`assign`, from one decision to a whole replay."""

import json
from pathlib import Path
from random import Random

import pytest
from msgspec import structs

from schedpolicy.cluster.policies import load_source
from schedpolicy.core.diagnostics import Source
from schedpolicy.core.frozen import Frozen
from schedpolicy.engine.scheduler.placer import Placer
from support.command import document, run
from support.interpreter import Cluster
from support.plain_scheduler import place_in_turn
from support.properties import seeds
from support.random_clusters import random_cluster

# It reads assignments in each way that is remembered apart: a running total, a list per node, and across nodes.
CARDS = """
policy test
let on(p) = (p.assigned["card"] as int) ?? -1
let load = [count(p for p in node.pods if on(p) == i) for i in range(node.position mod 3 + 1)]
filter Room { require: (min(load) ?? 0) < 2 and count(p for p in node.pods if on(p) == 0) < 3 }
score Cards { value: sum(on(p) for p in node.pods) - sum(x * x for x in load) }
score Everywhere { value: count(p for n in cluster.nodes for p in n.pods if on(p) == node.position) }
score Own { value: count(pod.assigned) }
assign card { when: pod.priority != 50, value: text(min_by(indices(load), load) ?? 0), annotation: "card" }
preempt { may_evict: victim.priority < pod.priority, order_by: [desc(victim.priority)], nodes_by: [count(victims)] }
"""
SLOTS = """
let open = [i for i in range(2) if all((p.assigned["slot"] ?? "") != text(i) for p in node.pods)]
filter Slot { require: count(open) > 0 }
assign slot { value: text(first(open) ?? 0), annotation: "example.com/slot" }
"""


@pytest.mark.parametrize("seed", seeds(6))
@pytest.mark.parametrize("watched", [2048, 3])
@pytest.mark.usefixtures("caches")
def test_assignments_are_those_of_the_plain_scheduler_and_go_with_their_decisions(seed, watched, monkeypatch):
    monkeypatch.setattr("schedpolicy.engine.evaluator.running_totals.MOST_WATCHED", watched)
    rng, policy = Random(seed), load_source(Source("test.policy", CARDS))
    snapshot, pods = random_cluster(rng, 30, nodes=rng.choice((3, 20)))
    pods = sorted((structs.replace(pod, nominated_node="") for pod in pods), key=lambda pod: pod.priority)
    for pod in [*snapshot.pods, *pods]:
        pod.annotations = Frozen(card=rng.choice("012x")) if rng.random() < 0.3 * (seed % 3) else Frozen()
    wanted = [(each.node, each.assigned) for each in place_in_turn(policy, Cluster(snapshot, pods), pods)]
    assert len({assigned.get("card") for _, assigned in wanted}) > 2
    placer = Placer(snapshot, pods, lambda pod: policy)
    for take_back in (lambda made: placer.world.roll_back(), lambda made: [*map(placer.undo, reversed(made))], len):
        made = []
        for pod in pods:
            made.append(decision := placer.decide(pod))
            placer.commit(decision)
        assert [(None if d.node is None else placer.world.nodes[d.node].name, d.assigned) for d in made] == wanted
        take_back([decision for decision in made if decision.node is not None])


def pod(name, slot=None, **spec):
    metadata = {"name": name, "namespace": "default", "annotations": {"example.com/slot": slot} if slot else {}}
    spec |= {"containers": [{"name": "app", "image": "app"}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}


@pytest.fixture
def slots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    room = {"cpu": "8", "memory": "8Gi", "pods": "110"}
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}, "status": {"allocatable": room}}
    items = [node, pod("old", "0", nodeName="a")]
    Path("cluster.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    Path("new.json").write_text(json.dumps(pod("new")))
    Path("slots.policy").write_text(f"extends kube.default\n{SLOTS}")
    return "-c", "cluster.json", "-p", "slots.policy"


def test_an_explanation_shows_what_was_assigned_and_how(slots):
    assert document("explain", "new.json", *slots)["decisions"][0]["assigned"] == {"slot": "1"}
    shown = run("explain", "new.json", *slots, "--node", "a").out
    assert "assigned: slot = 1" in shown
    assert "first(open)" in shown


@pytest.mark.parametrize("options", [(), ("--anonymize",)])
def test_a_snapshot_keeps_the_annotation(slots, options):
    assert run("snapshot", "saved.json", *slots, *options).status == 0
    found = document("explain", "new.json", "-c", "saved.json", "-p", "slots.policy")
    assert found["decisions"][0]["assigned"] == {"slot": "1"}


def test_in_a_replay_it_lasts_as_long_as_its_pod(slots):
    Path("pods.csv").write_text("name,at,lifetime,cpu\nfirst,0,60,1\nsecond,10,600,1\nthird,20,600,1\n")
    Path("slots.policy").write_text(
        f'extends kube.default\n{SLOTS}\nmeasure held {{ value: sum((p.assigned["slot"] as int) ?? 0'
        " for n in cluster.nodes for p in n.pods) }"
    )
    found = document("replay", "pods.csv", *slots)
    assert [each["waited"] for each in found["pods"]] == [0, 50, 640]
    assert found["series"]["measures"]["held"] == [1, 1, 1, 1, 1, 0]


def test_a_gang_that_falls_short_gives_it_back(slots):
    Path("gangs.policy").write_text(f"extends volcano.default\n{SLOTS}")
    Path("gangs.test.yaml").write_text(
        """
        policy: gangs.policy
        cases:
          - name: undone
            nodes: {a: {allocatable: {cpu: 8}}}
            gangs: {big: {minMember: 3}}
            pods: {g1: &member {requests: {cpu: 1}, gang: big}, g2: *member, g3: *member, p1: {requests: {cpu: 1}}}
            expect: {pods: {g1: {node: null, assigned: {}}, p1: {assigned: {slot: "0"}}}}
        """
    )
    result = run("test", "gangs.test.yaml")
    assert result.status == 0, result.out + result.err


def test_export_refuses_it(slots):
    Path("only.policy").write_text('extends kube.default\nassign slot { value: "0" }\n')
    result = run("export", "only.policy", "--to", "kube")
    assert result.status == 1
    assert "assign slot" in result.err


def test_a_name_that_no_block_assigns_gets_a_warning(slots):
    Path("slots.policy").write_text("extends kube.default\n" + SLOTS.replace('assigned["slot"]', "assigned.slots"))
    [warning] = document("explain", "new.json", *slots)["warnings"]
    assert (warning["rule"], warning["line"], warning["help"]) == ("never-assigned", 3, "did you mean `slot`?")


def test_a_let_is_computed_once_however_many_loops_read_it(monkeypatch):
    def walks(passes):
        text = f"""
        policy test
        let load = [count(p for p in node.pods if p.priority > i) for i in range(node.position + 1)]
        score Nested {{ value: sum(x * k + y for k in range(node.position + {passes}) for x in load for y in load) }}
        """
        snapshot, pods = random_cluster(Random(1), 1, nodes=6)
        policy = load_source(Source("test.policy", text))
        placer = Placer(snapshot, pods, lambda pod: policy)
        placements = placer.world.placements
        walked, pods_on = [], placements.pods_on
        monkeypatch.setattr(placements, "pods_on", lambda nodes: walked.append(len(nodes)) or pods_on(nodes))
        assert placer.decide(pods[0]).node is not None
        return walked

    assert walks(50) == walks(1) == [sum(range(1, 7))]


def test_a_pending_pod_that_is_placed_with_its_job_holds_what_it_was_assigned(slots):
    Path("gangs.policy").write_text(f"extends volcano.default\n{SLOTS}")
    mate = pod("a-mate", schedulerName="volcano")
    mate["metadata"]["annotations"] = {"scheduling.k8s.io/group-name": "pair"}
    mate["spec"]["containers"][0]["resources"] = {"requests": {"cpu": "1"}}
    case = {
        "name": "mates",
        "nodes": {"a": {"allocatable": {"cpu": 8}}},
        "gangs": {"pair": {"minMember": 2}},
        "cluster": [mate],
        "pods": {"b-asked": {"requests": {"cpu": 1}, "gang": "pair"}},
        "expect": {"assigned": {"slot": "1"}},
    }
    Path("gangs.test.yaml").write_text(json.dumps({"policy": "gangs.policy", "cases": [case]}))
    result = run("test", "gangs.test.yaml")
    assert result.status == 0, result.out + result.err
