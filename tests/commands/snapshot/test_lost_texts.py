"""What a snapshot has left out or renamed changes no answer in silence."""

import json
from pathlib import Path

import pytest

from support.command import document

ZONE = "topology.kubernetes.io/zone"
NODE = {
    "kind": "Node",
    "metadata": {"name": "host-a", "labels": {ZONE: "eu-1", "rack": "r1"}, "annotations": {"my/heat": "9"}},
    "spec": {"taints": [{"key": "dedicated", "value": "batch", "effect": "PreferNoSchedule"}]},
    "status": {"allocatable": {"cpu": 8, "pods": 9, "my.io/fpga": 1}},
}
OWNER = {"apiVersion": "batch/v1", "kind": "Job", "name": "j", "uid": "1", "controller": True}
ABOUT = {"name": "w", "namespace": "prod", "labels": {"tier": "gold"}, "annotations": {"my/wish": "cool"}}
POD = {
    "apiVersion": "v1",
    "kind": "Pod",
    "metadata": ABOUT | {"ownerReferences": [OWNER]},
    "spec": {"containers": [{"name": "c", "image": "nginx:1"}]},
}
AGENT = POD | {"metadata": {"name": "agent", "namespace": "kube-system"}, "spec": POD["spec"] | {"nodeName": "host-a"}}
WITH_IT = ("-p", "p.policy")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("c.json").write_text(json.dumps([NODE, POD, AGENT]))
    Path("pod.json").write_text(json.dumps(POD | {"metadata": ABOUT | {"name": "new"}}))


def require(condition):
    Path("p.policy").write_text(f"filter F {{ require: {condition} }}")
    assert outcome("c.json") == (1, [])


def save(*options, source="c.json", file="s.json"):
    document("snapshot", file, "-c", source, *options)


def outcome(cluster, *more, policy=WITH_IT):
    answer = document("simulate", "-c", cluster, *policy, *more)
    return answer["summary"]["placed"], answer["not_evaluated"]


def names(what, cluster="s.json"):
    return any(what in text for text in outcome(cluster)[1])


@pytest.mark.parametrize(
    ("condition", "named"),
    [
        ('pod.namespace == "prod"', "`Pod.namespace`"),
        ('node.name in ["host-a", "host-b"]', "`Node.name`"),
        ('any(node.name == "host-" + end for end in ["a", "b"])', "`Node.name`"),
        ('starts_with(node.name, "host")', "`Node.name`"),
        ('count(split(node.name, "-")) == 2', "`Node.name`"),
        ('({"host-a": 1}[node.name] ?? 0) == 1', "`Node.name`"),
        (f'(node.labels["{ZONE}"] ?? "") == "eu-1"', f"the label `{ZONE}`"),
        ('any(t.key == "dedicated" for t in node.taints)', "`Node.taints`"),
        ('any(starts_with(c.image, "nginx") for c in pod.containers)', "`Pod.containers`"),
        ('(node.labels["rack"] ?? "") == "r1"', None),
        ('(node.labels.rack ?? "") == "r1"', None),
        ('(pod.labels["absent"] ?? "none") == "none"', None),
        ('(node.annotations["my/heat"] ?? "") == "9" and "absent" not in pod.annotations', None),
        (f'"{ZONE}" in node.labels', None),
        ('pod.owner_kind == "Job" and pod.namespace != "default" and pod.namespace != node.name', None),
        ('any(p.namespace == "kube-system" for p in node.pods)', None),
        ('pod.namespace > "kube-system" and node.name > "default" and node.name < "kube-system"', None),
        ('any(t.effect == "PreferNoSchedule" and t.key != "node.kubernetes.io/not-ready" for t in node.taints)', None),
        ('node.allocatable["my.io/fpga"] > 0', None),
    ],
)
def test_anonymized_with_the_policy_an_answer_is_the_same_or_names_the_renamed_text(condition, named):
    require(condition)
    save("--anonymize", *WITH_IT)
    assert names(named) if named else outcome("s.json") == (1, [])


@pytest.mark.parametrize(
    ("condition", "named", "options"),
    [
        ('"my/heat" in node.annotations', "the annotation `my/heat`", ()),
        ('(pod.annotations["my/" + "wish"] ?? "") == "cool"', "the annotation `my/wish`", ()),
        ('any("my/" + k in node.annotations for k in ["heat"])', "the annotation `my/heat`", ()),
        ('"my/" + node.name not in node.annotations', "the annotation `my/*`", ()),
        ('"rack" in node.labels', "the label `rack`", ["--anonymize"]),
        ('(pod.labels.tier ?? "") == "gold"', "the label `tier`", ["--anonymize"]),
    ],
)
def test_a_key_is_named_unless_the_first_snapshot_was_taken_with_the_policy(condition, named, options):
    require(condition)
    save(*options)
    save(*options, *WITH_IT, source="s.json", file="again.json")
    assert names(named)
    assert names(named, "again.json")
    save(*options, *WITH_IT)
    assert outcome("s.json") == (1, [])


def test_a_label_that_a_domain_or_a_param_names():
    require('count(domain(node, "rack")) == 1')
    save("--anonymize")
    assert names("the label `rack`")
    terms = 'added_required=[{labels: [{key: "rack", operator: "In", values: ["r1"]}], fields: [], weight: 0}]'
    assert outcome("c.json", "--set", terms, policy=()) == (1, [])
    assert "`Node.labels`" in outcome("s.json", "--set", terms, policy=())[1][-1]


def test_a_manifest_has_lost_nothing():
    require('pod.namespace == "prod" and "my/wish" in pod.annotations and "tier" in pod.labels')
    Path("c.json").write_text(json.dumps([NODE]))
    save("--anonymize")
    assert outcome("s.json", "pod.json") == (1, [])


@pytest.mark.parametrize(
    ("spec", "named"),
    [
        ({"nodeSelector": {ZONE: "eu-1"}}, "`eu-1`"),
        ({"nodeSelector": {"rack": "r1"}}, "`rack`"),
        ({"tolerations": [{"key": "dedicated", "operator": "Exists", "effect": "NoSchedule"}]}, "`dedicated`"),
        ({"tolerations": [{"key": "node.kubernetes.io/not-ready", "operator": "Exists", "effect": "NoExecute"}]}, None),
        (None, None),
    ],
)
def test_a_manifest_that_selects_by_a_real_name_is_named(spec, named):
    save("--anonymize")
    node = next(each for each in json.loads(Path("s.json").read_text())["items"] if each["kind"] == "Node")
    spec = POD["spec"] | (spec or {"nodeSelector": node["metadata"]["labels"]})
    Path("pod.json").write_text(json.dumps(POD | {"metadata": {"name": "new"}, "spec": spec}))
    placed, notes = outcome("s.json", "pod.json", policy=())
    assert named in notes[0] if named else (placed, notes) == (1, [])


def test_a_file_that_does_not_list_its_annotations_has_those_that_are_in_it():
    require('"my/heat" in node.annotations and "absent" not in node.annotations')
    save(*WITH_IT)
    saved = json.loads(Path("s.json").read_text())
    del saved["schedpolicy"]["annotations"]
    Path("s.json").write_text(json.dumps(saved))
    assert outcome("s.json") == (1, ["what reads the annotation `absent`, which the snapshot did not save"])


def test_eval_names_it_too():
    save("--anonymize")
    warnings = document("eval", 'node.name == "host-a" and "my/heat" in node.annotations', "-c", "s.json")["warnings"]
    assert [each["rule"] for each in warnings] == ["not-saved"] * 2
