"""Every form of dump gives the same snapshot."""

import gzip
import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict

from schedpolicy.cluster.loader import load_snapshot
from support.properties import examples, joined

NODE = {
    "apiVersion": "v1",
    "kind": "Node",
    "metadata": {"name": "a", "labels": {"city": "Zürich"}},
    "spec": {"unschedulable": True},
    "status": {"allocatable": {"cpu": 2.5, "pods": 110}, "images": [{"names": ["x:1"], "sizeBytes": 7}]},
}
PODS = [
    {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": {"nodeName": "a", "priority": 5}}
    for name in "pq"
]
ALL = [NODE, *PODS]
CUSTOM = {"apiVersion": "longhorn.io/v1beta2", "kind": "Node", "metadata": {"name": "b"}, "spec": []}


def listed(items):
    return {"apiVersion": "v1", "items": items, "kind": "List"}


def raw_list(kind, items):
    return listed([{key: item[key] for key in item.keys() - {"kind", "apiVersion"}} for item in items]) | {"kind": kind}


RAW = [raw_list("NodeList", [NODE]), raw_list("PodList", PODS)]
NULLS = [NODE | {"spec": {"unschedulable": True, "taints": None}}, *(pod | {"status": None} for pod in PODS)]
FORMS = {
    "list": json.dumps(listed(ALL), indent="\t"),
    "array": json.dumps(ALL),
    "lines": "\n".join(map(json.dumps, ALL)),
    "appended": json.dumps(NODE, indent=4) + json.dumps(listed(PODS), indent=4),
    "raw": "".join(map(json.dumps, RAW)),
    "nulls": json.dumps(listed(NULLS)) + json.dumps(listed(None)),
    "overlapping": json.dumps(listed([NODE | {"spec": {}}, *PODS, *ALL])),
    "unrelated": json.dumps([NODE, CUSTOM, {"kind": "ConfigMap", "items": 3}, *PODS]),
    "yaml-list": yaml.dump(listed(ALL), allow_unicode=True),
    "yaml-flow": yaml.dump(listed(ALL), default_flow_style=True),
    "yaml-documents": "# empty\n---\n---\n" + yaml.dump_all(ALL),
    "yaml-appended-lists": yaml.dump(listed([NODE])) + yaml.dump(listed([])) + yaml.dump(listed(PODS)),
    "yaml-appended-objects": "".join(map(yaml.dump, ALL)),
    "yaml-raw": "".join(map(yaml.dump, RAW)),
    "yaml-nulls": yaml.dump(listed(NULLS)),
    "yaml-1.1-boolean": yaml.dump(listed(ALL)).replace("true", "yes"),
    "yaml-merges": yaml.dump([NODE])
    + "- &p {kind: Pod, metadata: {name: p}, spec: {nodeName: a, priority: 5}}\n- {metadata: {name: q}, <<: *p}",
}
WRAPPINGS = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "bom-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
}


def facts(snapshot):
    return [asdict(one) | {"original": None} for one in (*snapshot.nodes, *snapshot.pods)], snapshot.warnings


@pytest.mark.parametrize("wrapping", WRAPPINGS)
@pytest.mark.parametrize("form", FORMS)
def test_forms_load_alike(write, form, wrapping):
    snapshot = load_snapshot([write(WRAPPINGS[wrapping](FORMS[form]))])
    assert facts(snapshot) == facts(load_snapshot([write(ALL)]))
    assert snapshot.nodes[0].allocatable == {"cpu": 2500, "pods": 110}
    assert [pod.key for pod in snapshot.pods] == ["default/p", "default/q"]


def test_a_folder_is_searched_for_dumps(write):
    write(NODE, "dump/nodes.json")
    write(yaml.dump(listed(PODS)), "dump/default/pods.txt")
    write("{not a dump", "dump/default/logs.txt")
    write("{not a dump", "dump/.git/x.json")
    assert facts(load_snapshot(["dump"])) == facts(load_snapshot([write(ALL)]))
    write("replicas: 1", "dump/values.yaml")
    assert [warning.span.place for warning in load_snapshot(["dump"]).warnings] == ["dump/values.yaml:1"]


@pytest.mark.parametrize(
    "text", ["1.30", "010", "1:30", "1e9", "5e46789012", "on", "true", "2026-03-01", "=", "<<", ""]
)
def test_yaml_scalars_keep_their_text(cluster, text):
    assert cluster(f"kind: Node\nmetadata:\n  name: a\n  labels:\n    x: {text}\n").nodes[0].labels == {"x": text}


def test_json_numbers_do_not_pass_through_floats(cluster):
    node = '{"kind": "Node", "metadata": {"name": "a"}, "status": {"capacity": {"memory": 9007199254740993.0}}}'
    assert cluster(node).nodes[0].allocatable == {"memory": 2**53 + 1}


PIECES = ["null", "~", "0", "e", ".", ": ", "#", "\n", " ", "'", '"', "é", "*", "<<", "{{", "-", "\t"]


@examples(60)
@given(st.lists(joined(PIECES, 3), min_size=8, max_size=8))
def test_any_text_survives_yaml(cluster, texts):
    annotations = {f"k{index}": text for index, text in enumerate(texts)}
    node = {"kind": "Node", "metadata": {"name": "a", "annotations": annotations}}
    assert cluster(yaml.dump(node)).nodes[0].annotations == annotations
