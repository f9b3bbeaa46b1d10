from random import Random

import pytest
from msgspec.structs import replace

from schedpolicy.cluster.policies import load_shipped
from schedpolicy.commands.verify.run import verify
from schedpolicy.core.frozen import Frozen
from schedpolicy.engine.scheduler.placer import Placer
from support.command import document, run
from support.properties import seeds
from support.random_clusters import random_cluster
from support.sketches import write_cluster

CPU, MEMORY, GPU = "Insufficient cpu", "Insufficient memory", "Insufficient nvidia.com/gpu"
TAINT, SELECTOR = "node(s) had untolerated taint(s)", "node(s) didn't match Pod's node affinity/selector"
REMARK = "no new claims to deallocate"
_DOMAIN, _WEB = ".eu-west-1.compute.internal", {"labels": {"pool": "web"}}
# The pod finds a tainted node, two of another pool, two that are short of cpu, and one that has no GPU.
NODES = {
    "a": _WEB | {"gpu": 1, "cpu": 4, "spec": {"taints": [{"key": "k", "effect": "NoSchedule"}]}},
    "b": {},
    "c": {},
    "d": _WEB | {"gpu": 1},
    "e": _WEB | {"gpu": 1},
    "f": _WEB,
}
RUNNING = {"a": {"cpu": 4}, "d": {"cpu": 8}, "e": {"cpu": 8, "memory": "16Gi"}}
TODAY = {CPU: 2, MEMORY: 1, GPU: 1, TAINT: 1, SELECTOR: 2}


def message(reasons, unhelped=4, remark=f"{REMARK}, "):
    def unavailable(counts):
        return f"0/6 nodes are available: {', '.join(sorted(f'{n} {why}' for why, n in counts.items() if n))}."

    attempt = {"No preemption victims found for incoming pod": 6 - unhelped}
    attempt |= {"Preemption is not helpful for scheduling": unhelped}
    return f"{unavailable(reasons)} {remark}preemption: {unavailable(attempt)}"


def cluster(told, folder, **pod):
    pods = {f"on-{name}": asks | {"at": name + _DOMAIN} for name, asks in RUNNING.items()}
    pods["p"] = {"cpu": 1, "memory": "1Gi", "gpu": 1, "told": told, "spec": {"nodeSelector": {"pool": "web"}}} | pod
    nodes = {name + _DOMAIN: node for name, node in NODES.items()}
    return ["-c", write_cluster({"nodes": nodes, "pods": pods}, folder), "-p", "kube.default"]


CASES = {
    "the same": (message(TODAY), "agree"),
    "a node has filled up since": (message(TODAY | {CPU: 1}), "stale"),
    "a resource has run out since": (message(TODAY | {MEMORY: 0}), "stale"),
    "a full node has been tainted since": (message(TODAY | {TAINT: 0, CPU: 3}, 3), "stale"),
    "a taint hid a node of another pool": (message(TODAY | {TAINT: 2, SELECTOR: 1}), "stale"),
    "more nodes fail the selector than can": (message(TODAY | {SELECTOR: 3, CPU: 1}), "differ"),
    "too few fail it, with nothing to hide them": (message(TODAY | {TAINT: 0, SELECTOR: 1, CPU: 4}), "differ"),
    "a node that has no GPU was not short of one": (message(TODAY | {TAINT: 0, GPU: 0, CPU: 4}), "differ"),
    "a reason that no node gives": (message(TODAY | {"node(s) cpu usage exceed threshold": 1, CPU: 1}), "differ"),
    "the same rejections, but others are final": (message(TODAY, 5), "differ"),
    "another version's words": (message(TODAY, remark=""), "differ"),
    "a scheduler that does not preempt": (message(TODAY).partition(f" {REMARK}")[0], "differ"),
    "a refusal of the pod itself": ("0/6 nodes are available: pod affinity terms conflict.", "differ"),
}


@pytest.mark.parametrize("name", CASES)
def test_verdict(name, tmp_path):
    told, verdict = CASES[name]
    given = cluster(told, tmp_path)
    found = document("verify", *given)
    assert [each["verdict"] for each in found["pods"]] == [verdict], found["pods"]
    assert found["pending"][verdict] == 1
    assert run("verify", *given).status == (verdict == "differ")


@pytest.mark.parametrize(("room", "verdict"), [(1, "not_evaluated"), (9, "differ")])
def test_an_extender_makes_the_refusals_of_your_own_filter_final(room, verdict, tmp_path):
    policy = tmp_path / "own.policy"
    policy.write_text(f'extends kube.default\nfilter Own {{ require: node.pod_count < {room}, reason: "full" }}')
    reason, attempt = "full" if room == 1 else CPU, "1 Preemption is not helpful for scheduling"
    told = f"0/1 nodes are available: 1 {reason}. {REMARK}, preemption: 0/1 nodes are available: {attempt}."
    pods = {"old": {"at": "a", "cpu": 1 if room == 1 else 8}, "p": {"cpu": 1, "told": told}}
    found = document("verify", "-c", write_cluster({"nodes": {"a": {}}, "pods": pods}, tmp_path), "-p", policy)
    assert [each["verdict"] for each in found["pods"]] == [verdict], found["pods"]


def test_the_text_names_stale_pods_and_what_bound_pods_cannot_show(tmp_path):
    given = cluster(message(TODAY | {CPU: 1}), tmp_path)
    out = run("verify", *given, columns=300).out
    assert "3 agree, 1 stale, 0 differ" in out and "stale: default/p." in out
    assert "Bound pods cannot confirm a scoring strategy" in out
    assert "NodeResourcesFit" in document("verify", *given)["unconfirmed_scores"]


def test_a_pod_that_fits_differs_and_its_node_has_its_short_name(tmp_path):
    out = run("verify", *cluster(message(TODAY), tmp_path, gpu=None), columns=300).out
    assert "default/p is pending, but it fits on f\n" in out and f"node names omit {_DOMAIN}" in out


@pytest.mark.parametrize("seed", seeds(6))
def test_pods_and_taints_that_came_later_make_no_disagreement(seed):
    rng, policy = Random(seed), load_shipped("kube.default")
    snapshot, pods = random_cluster(rng, 40, nodes=5)
    # A scheduler would try these again, since a later pod can let them in.
    pods = [replace(pod, affinity=(), spread_constraints=(), nominated_node="", priority=-9) for pod in pods]
    snapshot.pods = [pod for pod in snapshot.pods if pod.node_name]
    placer = Placer(snapshot, pods, lambda pod: policy)
    for pod in pods:
        placer.commit(decision := placer.decide(pod))
        home = "" if decision.node is None else placer.world.nodes[decision.node].name
        snapshot.pods.append(replace(pod, node_name=home, scheduler_message=decision.message))
    rng.choice(snapshot.nodes).taints += (Frozen(key="late", value="", effect="NoSchedule"),)
    found = verify(snapshot, lambda pod: policy, lambda pod: True)
    assert [each for each in found.verdicts if each.verdict == "differ" and not each.node] == []
    assert found.pending["stale"]
