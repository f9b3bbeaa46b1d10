"""The policies of GKE and OpenShift, and when a cluster's objects choose them."""

import json

import pytest
from msgspec import to_builtins

from schedpolicy.cluster.coverage import Coverage
from schedpolicy.cluster.markers import DEFAULT_SCHEDULER, GKE_SCHEDULER
from schedpolicy.cluster.model import Pod
from schedpolicy.cluster.policies import load_shipped, load_source
from schedpolicy.cluster.sources.stamp import stamp_of
from schedpolicy.cluster.workloads.running import looks_alike
from schedpolicy.configs.common.comparison import Comparison
from schedpolicy.configs.common.policy_text import block_title
from schedpolicy.configs.importer import translate
from schedpolicy.core.diagnostics import Source
from support.command import document, run

GKE, KUBE = "gke.optimize_utilization", "kube.default"
SIZE = {"cpu": "8", "memory": "32Gi", "pods": "110"}
NODES = [{"kind": "Node", "metadata": {"name": name}, "status": {"allocatable": SIZE}} for name in ("empty", "half")]
CONTAINERS = [{"name": "c", "image": "x", "resources": {"requests": {"cpu": "2", "memory": "8Gi"}}}]
OFF = {"disabled": [{"name": "*"}]}
PROFILES = {
    "low_node_utilization": {},
    "high_node_utilization": {
        "plugins": {
            "score": {
                "enabled": [{"name": "NodeResourcesFit", "weight": 5}],
                "disabled": [{"name": "NodeResourcesBalancedAllocation"}],
            }
        },
        "pluginConfig": [{"name": "NodeResourcesFit", "args": {"scoringStrategy": {"type": "MostAllocated"}}}],
    },
    "no_scoring": {"plugins": {"preScore": OFF, "score": OFF}},
}


def pod(name, year=None, **spec):
    metadata = {"name": name} | ({"creationTimestamp": f"{year}-01-01T00:00:00Z"} if year else {})
    return {"kind": "Pod", "metadata": metadata, "spec": {"containers": CONTAINERS, **spec}}


def scheduler(**spec):
    return {"apiVersion": "config.openshift.io/v1", "kind": "Scheduler", "metadata": {"name": "cluster"}, "spec": spec}


PACKED, PLAIN = pod("a", 2024, nodeName="half", schedulerName=GKE_SCHEDULER), pod("b", 2024, nodeName="half")


@pytest.fixture
def explain(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def answer(objects, *options, manifest=None, **stamp):
        head = {"schedpolicy": to_builtins(stamp_of(Coverage())) | stamp} if stamp else {}
        (tmp_path / "c.json").write_text(json.dumps({"kind": "List", **head, "items": NODES + objects}))
        (tmp_path / "p.json").write_text(json.dumps(manifest or pod("p")))
        return document("explain", "p.json", "-c", "c.json", *options)

    return answer


@pytest.mark.parametrize(
    ("objects", "policy", "node"),
    [
        ([PLAIN], KUBE, "empty"),
        ([PACKED], GKE, "half"),
        ([PACKED, pod("before", 2023, nodeName="half")], GKE, "half"),
        ([PACKED, pod("since", 2025, nodeName="half")], KUBE, "empty"),
        ([PACKED, pod("system", 2025, nodeName="half", priority=2_000_000_000)], GKE, "half"),
        ([PLAIN, scheduler()], "openshift.low_node_utilization", "empty"),
        ([PLAIN, scheduler(profile="HighNodeUtilization")], "openshift.high_node_utilization", "half"),
        ([PLAIN, scheduler(profile="NoScoring")], "openshift.no_scoring", "empty"),
    ],
)
def test_the_cluster_chooses_the_policy_and_a_snapshot_keeps_the_choice(explain, objects, policy, node):
    found = explain(objects)
    [decision] = found["decisions"]
    assert (decision["policy"], decision["node"], found["warnings"]) == (policy, node, [])
    assert any("public" in note for note in decision["notes"]) == (policy != KUBE)
    assert run("snapshot", "saved.json", "-c", "c.json", "--anonymize").status == 0
    assert document("explain", "p.json", "-c", "saved.json")["decisions"][0]["policy"] == policy


def test_gke_leaves_other_schedulers_and_created_pods_alone(explain):
    assert explain([PACKED], manifest=pod("p", schedulerName="volcano"))["decisions"][0]["policy"] == "volcano.stock"
    explain([PACKED, pod("waiting", 2023)])
    assert document("explain", "default/waiting", "-c", "c.json")["decisions"][0]["policy"] == KUBE


def test_gke_names_the_scheduler_of_a_timelines_pods(explain, tmp_path):
    explain([PACKED])
    (tmp_path / "t.yaml").write_text("pods: {p: {at: 0, requests: {cpu: 2, memory: 8Gi}}}")
    assert document("replay", "t.yaml", "-c", "c.json")["pods"][0]["node"] == "half"


def test_gkes_scheduler_name_is_no_change_to_a_template():
    plain, packed, other = (
        Pod("default", "p", scheduler_name=name) for name in (DEFAULT_SCHEDULER, GKE_SCHEDULER, "x")
    )
    assert [looks_alike(plain, packed), looks_alike(other, packed), looks_alike(plain, other)] == [True, False, False]


def test_a_named_policy_wins(explain):
    for objects in ([PACKED], [PLAIN, scheduler(profile="HighNodeUtilization")]):
        assert explain(objects, "-p", KUBE)["decisions"][0]["node"] == "empty"


@pytest.mark.parametrize(
    ("objects", "stamp", "codes"),
    [
        ([scheduler(profile="Packed")], {}, ["unknown-scheduler"]),
        ([], {"unread": {"Scheduler": "forbidden"}}, ["unread-kind"]),
        ([], {"unread": {"Scheduler": "not installed"}}, []),
    ],
)
def test_a_profile_that_is_not_known_is_said(explain, objects, stamp, codes):
    assert [each["rule"] for each in explain(objects, **stamp)["warnings"]] == codes


def test_a_default_node_selector_is_named_unless_the_namespace_has_its_own(explain):
    objects = [scheduler(defaultNodeSelector="role=worker")]
    assert "defaultNodeSelector" in explain(objects)["decisions"][0]["not_evaluated"][0]
    own = {"kind": "Namespace", "metadata": {"name": "default", "annotations": {"openshift.io/node-selector": ""}}}
    assert explain([*objects, own])["decisions"][0]["not_evaluated"] == []


@pytest.mark.parametrize("name", PROFILES)
def test_each_of_openshifts_policies_is_its_config(name):
    config = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}
    [profile] = translate(Source("c.json", json.dumps(config | {"profiles": [PROFILES[name]]}))).profiles
    ours, theirs = load_shipped(f"openshift.{name}"), load_source(profile.source)
    rules = [rule for rule in ours.rules if rule.name != "PublicDescription"]
    assert list(map(block_title, rules)) == list(map(block_title, theirs.rules))
    assert not any(map(Comparison(ours, theirs).changed_keys, rules, theirs.rules))
    assert run("export", ours.name, "--to", "kube").status == 0
