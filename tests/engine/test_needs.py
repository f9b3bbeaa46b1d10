"""A kind that was not read is named if, and only if, the answer needed it."""

import json
from pathlib import Path

import pytest

import schedpolicy
from schedpolicy.cluster.kinds.registry import FACTS, LISTED
from schedpolicy.dsl.environment import VARIABLES
from schedpolicy.engine.scheduler.unread_kinds import KINDS_READ
from support.command import document, run

KINDS = LISTED.keys() - {"Node", "Pod"}
ADD_ONS = ["NodeMetrics", "PodMetrics", "NodeMetric", "PodGroup", "Queue"]
STORAGE = {"PersistentVolumeClaim", "PersistentVolume", "StorageClass", "CSIDriver", "CSINode", "VolumeAttachment"}
NODE = {"kind": "Node", "metadata": {"name": "a"}, "status": {"capacity": {"cpu": "4", "memory": "8Gi", "pods": "9"}}}
SELECTING = {"topologyKey": "zone", "labelSelector": {}, "namespaceSelector": {"matchLabels": {"team": "x"}}}
SPREAD = {"topologyKey": "zone", "maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway"}
HOT = 'filter Cool {\n require: node.usage.cpu < 2cpu\n if_missing: "pass"\n}\n'


def pod(name="p", cpu="1", metadata=(), **spec):
    containers = [{"name": "c", "resources": {"requests": {"cpu": cpu, "memory": "1Gi"}}}]
    return {"kind": "Pod", "metadata": {"name": name, **dict(metadata)}, "spec": {"containers": containers, **spec}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pod.json").write_text(json.dumps(pod()))
    Path("hot.policy").write_text(f"extends kube.default\n{HOT}")
    Path("plain.policy").write_text("extends kube.default\n")
    Path("t.yaml").write_text("pods: {new: {at: 0, usage: {0s: {cpu: 1}}}}\n")


def cluster(unread, *items):
    stamp = {"formatVersion": 1, "unread": unread, "kinds": list(LISTED)}
    items = [NODE, pod("low", "2", nodeName="a", priority=0), *items]
    Path("cluster.json").write_text(json.dumps({"kind": "List", "schedpolicy": stamp, "items": items}))
    return "cluster.json"


def named(found):
    messages = [each["message"] for each in found["warnings"] if each["rule"] in ("unread-kind", "not-installed")]
    assert len(messages) == len(set(messages))
    return {kind for kind in KINDS for message in messages if kind in message.replace(",", "").split()}


def test_the_table_names_real_facts_and_kinds():
    facts = {f"{entity}.{name}" for entity, name in FACTS} | VARIABLES.keys()
    assert KINDS_READ.keys() <= facts
    # A RuntimeClass counts only for a pod that names it, and loading warns of that.
    # No policy reads the others: admission and the controllers name them.
    others = {"ResourceQuota", "Deployment", "DaemonSet", "Job", "ControllerRevision", "HorizontalPodAutoscaler"}
    assert {kind for kinds in KINDS_READ.values() for kind in kinds} == KINDS - {
        "RuntimeClass",
        "Scheduler",
        "DeviceTaintRule",  # a claim's `unchecked` names it
        "KubePodGroup",
        "KoordPodGroup",
        "Workload",
        *others,
    }


@pytest.mark.parametrize(
    ("workload", "policy", "needed"),
    [
        (pod(), "", set()),
        (pod(volumes=[{"name": "v", "persistentVolumeClaim": {"claimName": "c"}}]), "", STORAGE),
        (pod(metadata={"labels": {"app": "x"}}), "", {"Service"}),
        (pod(metadata={"labels": {"app": "x"}}, topologySpreadConstraints=[SPREAD]), "", set()),
        (
            pod(metadata={"ownerReferences": [{"kind": "ReplicaSet", "name": "r", "controller": True}]}),
            "",
            {"ReplicaSet"},
        ),
        (
            pod(affinity={"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [SELECTING]}}),
            "",
            {"Namespace"},
        ),
        (pod(containers=[{"name": "c"}]), "", {"LimitRange"}),
        (pod(containers=[{"name": "c"}], metadata={"creationTimestamp": "2026-01-01T00:00:00Z"}), "", set()),
        (pod(cpu="3", priority=9), "", {"PodDisruptionBudget"}),
        (pod(cpu="3", priority=0), "", set()),
        (pod(cpu="3"), "", {"PriorityClass"}),
        (pod(), HOT, {"NodeMetrics"}),
        (pod(), f"param on: bool = false\n{HOT.replace('require:', 'require: not on or')}", set()),
        (pod(), 'filter F { require: "team" not in pod.namespace_labels }', {"Namespace"}),
        (pod(), "filter F { require: count(pod.claims) == 0 }", set()),
        (pod(), "filter F { require: count(node.attach_limits) == 0 }", {"CSINode"}),
        (pod(), "filter F { require: all(job > 0 for job in [node.pod_count]) }", set()),
        (pod(priority=0), "extends koord.load_aware", {"NodeMetric", "LimitRange"}),
        (pod(priority=0), "extends volcano.default", {"PodGroup", "Queue"}),
    ],
)
def test_what_a_decision_needs(workload, policy, needed):
    Path("pod.json").write_text(json.dumps(workload))
    Path("p.policy").write_text(policy if policy.startswith("extends") else f"extends kube.default\n{policy}")
    snapshot = schedpolicy.load_snapshot(cluster(dict.fromkeys(KINDS, "forbidden")))
    for call in (schedpolicy.explain, schedpolicy.simulate):
        assert named(call("pod.json", snapshot, schedpolicy.load_policy("p.policy"))) == needed


def test_usage_from_elsewhere_stands_in_for_metrics():
    Path("top.txt").write_text("a 100m 2% 1Mi 1%\n")
    arguments = ("-c", cluster({"NodeMetrics": "not installed"}), "-c", "top.txt", "-p", "hot.policy", "--strict")
    assert run("explain", "pod.json", *arguments).status == 0


@pytest.mark.parametrize("why", ["not installed", "forbidden"])
@pytest.mark.parametrize(
    "command",
    [
        "explain pod.json -p {}",
        "simulate pod.json -p {}",
        "diff pod.json --base {} -p plain.policy",
        "diff pod.json --base {0} -p {0}",
        "sweep pod.json -p {} --seeds 2 --jobs 1",
        "replay t.yaml -p {}",
        "lint {}",
    ],
)
def test_every_command(command, why):
    given = ("-c", cluster(dict.fromkeys(ADD_ONS, why)))
    plain = run(*command.format("plain.policy").split(), *given, "--strict")
    assert (plain.status, plain.err) == (0, "")
    assert named(document(*command.format("hot.policy").split(), *given)) == {"NodeMetrics"}
    assert run(*command.format("hot.policy").split(), *given, "--strict").status == 1


def test_the_commands_that_place_nothing_new():
    waiting = pod("waiting", "9", priority=0)
    waiting["status"] = {"conditions": [{"type": "PodScheduled", "status": "False", "message": "no"}]}
    given = ("-c", cluster(dict.fromkeys(ADD_ONS, "not installed"), waiting))
    assert named(document("verify", *given)) == named(document("eval", "node.name", *given)) == set()
    assert named(document("verify", "-p", "hot.policy", *given)) == {"NodeMetrics"}
    assert named(document("eval", "node.usage.cpu", *given)) == {"NodeMetrics"}
    assert named(document("capacity", *given)) == {"NodeMetric"}
    Path("t.yaml").write_text("until: 2min\n")
    assert named(document("replay", "t.yaml", "-p", "koord.colocation", *given)) == {"NodeMetric"}
