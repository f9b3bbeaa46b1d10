"""Kubernetes' own gangs, under `kube.default`. The node has room for two of the pods."""

import json
from pathlib import Path

import pytest

from support.command import document, run

MEMBER, OLD_MEMBER = {"schedulingGroup": {"podGroupName": "g"}}, {"workloadRef": {"name": "w", "podGroup": "g"}}


def node(version):
    status = {"allocatable": {"cpu": 8, "memory": "32Gi", "pods": 110}, "nodeInfo": {"kubeletVersion": version}}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n"}, "status": status}


def pod(name, **spec):
    containers = [{"name": "c", "image": "x", "resources": {"requests": {"cpu": 3, "memory": "1Gi"}}}]
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"containers": containers, **spec}}


def members(count, spec=MEMBER):
    return [pod(f"w{index}", **spec) for index in range(count)]


def group(size, name="g", **spec):
    spec["schedulingPolicy"] = {"gang": {"minCount": size}} if size else {"basic": {}}
    return {"apiVersion": "scheduling.k8s.io/v1beta1", "kind": "PodGroup", "metadata": {"name": name}, "spec": spec}


def workload(size):
    spec = {"podGroups": [{"name": "g", "policy": {"gang": {"minCount": size}}}]}
    return {"apiVersion": "scheduling.k8s.io/v1alpha1", "kind": "Workload", "metadata": {"name": "w"}, "spec": spec}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, items):
    Path(name).write_text(json.dumps({"kind": "List", "items": items}))
    return name


def decisions(objects, pods, version="v1.37.1"):
    found = document("explain", write("p.json", pods), "-c", write("c.json", [node(version), *objects]))["decisions"]
    return sorted(found, key=lambda each: each["pod"])


OTHER_REPLICA = pod("w2", workloadRef={"name": "w", "podGroup": "g", "podGroupReplicaKey": "1"})
VOLCANOS = {"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "PodGroup", "metadata": {"name": "g"}}
VOLCANOS |= {"status": {"phase": "Running"}}
BIND, NO, HOLD = "bind", "unschedulable", "hold"


@pytest.mark.parametrize(
    ("version", "objects", "pods", "outcomes"),
    [
        ("v1.37.1", [group(3)], members(3), [NO] * 3),
        ("", [group(3), VOLCANOS], members(3), [NO] * 3),
        ("v1.36.2", [group(2)], members(3), [BIND, BIND, NO]),
        ("v1.36.2", [group(None)], members(3), [BIND, BIND, NO]),
        ("v1.36.2", [group(2)], members(1), [NO]),
        ("v1.36.2", [group(2), pod("bound", nodeName="n", **MEMBER)], members(1), [BIND]),
        ("v1.36.2", [group(1, "other")], members(1), [NO]),
        ("v1.36.2", [group(3)], [*members(3), pod("z")], [NO, NO, NO, BIND]),
        ("v1.36.2", [], [group(3), *members(3)], [NO] * 3),
        ("v1.35.6", [workload(3)], [*members(3, OLD_MEMBER), pod("z")], [HOLD, HOLD, NO, NO]),
        ("v1.35.6", [workload(2)], [*members(1, OLD_MEMBER), OTHER_REPLICA], [NO, NO]),
        ("v1.35.6", [workload(2)], members(2, OLD_MEMBER), [BIND, BIND]),
    ],
)
def test_a_group_binds_whole_or_not_at_all(version, objects, pods, outcomes):
    found = decisions(objects, pods, version)
    assert [each["outcome"] for each in found] == outcomes
    assert not any(each["not_evaluated"] for each in found)
    assert document("simulate", "p.json", "-c", "c.json")["summary"]["placed"] == len(outcomes) - outcomes.count(NO)


@pytest.mark.parametrize(
    ("version", "objects", "spec", "word"),
    [
        ("v1.37.1", [], {}, "placed alone"),
        ("v1.34.3", [group(3)], {}, "placed alone"),
        ("v1.37.1", [group(3)], {"schedulerName": "volcano"}, "placed alone"),
        ("v1.37.1", [group(1, schedulingConstraints={"topology": [{"key": "rack"}]})], {}, "topology"),
        ("v1.37.1", [group(1), pod("a", nodeName="n"), pod("b", nodeName="n")], {"priority": 9}, "preemption"),
        (
            "v1.37.1",
            [group(1), *(pod(name, nodeName="n", **MEMBER) for name in "ab")],
            {"priority": 9},
            "disruptionMode",
        ),
    ],
)
def test_what_is_not_evaluated_is_named(version, objects, spec, word):
    [decision] = decisions(objects, members(1, MEMBER | spec), version)
    assert decision["node"] == "n"
    assert any(word in each for each in decision["not_evaluated"])


@pytest.mark.parametrize("options", [[], ["--anonymize"]])
@pytest.mark.parametrize(("objects", "spec"), [([group(3), VOLCANOS], MEMBER), ([workload(3)], OLD_MEMBER)])
def test_a_snapshot_keeps_the_group(options, objects, spec):
    cluster = write("c.json", [node("v1.36.2"), *objects, *members(3, spec)])
    assert run("snapshot", "saved.json", "-c", cluster, *options).status == 0
    found = document("simulate", "-c", "saved.json")
    assert (found["summary"]["placed"], found["not_evaluated"]) == (0, [])


def test_a_fix_has_to_place_the_whole_group():
    fixes = decisions([group(3)], members(3))[-1]["fixes"]
    assert [(fix["requests"], fix["places"]) for fix in fixes] == [({}, 3), ({"cpu": 2000}, 3)]


def test_in_a_replay_the_group_waits_for_its_last_pod():
    arrivals = {name: {"at": at, "requests": {"cpu": 3}, "spec": MEMBER} for name, at in (("a", 0), ("b", 60))}
    Path("t.yaml").write_text(json.dumps({"until": 120, "pods": arrivals}))
    found = document("replay", "t.yaml", "-c", write("c.json", [node("v1.37.1"), group(2)]))
    assert [(each["node"], each["waited"]) for each in found["pods"]] == [("n", 60), ("n", 0)]


def test_disabling_the_plugin_is_named():
    profile = {"plugins": {"multiPoint": {"disabled": [{"name": "GangScheduling"}]}}}
    config = {
        "apiVersion": "kubescheduler.config.k8s.io/v1",
        "kind": "KubeSchedulerConfiguration",
        "profiles": [profile],
    }
    Path("config.json").write_text(json.dumps(config))
    files = write("p.json", members(1)), "-c", write("c.json", [node("v1.36.2"), group(1)])
    [decision] = document("explain", *files, "-p", "config.json")["decisions"]
    assert any("GangScheduling" in each for each in decision["not_evaluated"])
