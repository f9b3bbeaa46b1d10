"""A policy is checked at the start, and again at each edit."""

from acceptance.objects import BUSY, THRESHOLD, claim, mounting, node, only_on, pod, storage_class
from acceptance.serving import started
from oracle.common import make

BARE = """policy bare
filter Only { require: node.name == "small" }
"""
FROM_CONFIG_MAP = """policy listed
extends kube.default

input open: list[text] { config_map: "default/nodes", key: "open.yaml" }

filter Open {
  require: node.name in open
  reason: "node(s) were closed"
}
"""


def test_10_a_policy_with_gangs_is_refused_at_the_start(stage):
    with started(stage.arguments("policy gangs\nextends volcano.default\n"), stage.folder) as child:
        assert child.popen.wait(60) == 2
    said = child.log.read_text()
    assert "gang" in said and "extender" in said and "Traceback" not in said


def test_10_a_broken_edit_leaves_the_old_policy_serving(stage):
    """The scheduler alone would choose `large`."""
    stage.create(node("small", 4), node("medium", 8), node("large", 64))
    server = stage.serve(only_on("small"), interval=3600)
    stage.schedule()
    edits = {"syntax": only_on("medium").replace("==", "== ("), "gangs": "policy gangs\nextends volcano.default\n"}
    for name, text in edits.items():
        before = len(server.logged("edit-refused"))
        stage.policy.write_text(text)
        server.wait_for_log("edit-refused", before + 1)
        stage.create(pod(name))
        assert stage.node_of(name) == "small"
    assert server.logged("edit-refused")[0]["line"] and server.metric("policy_loads_total", result="failed") == 2
    stage.policy.write_text(only_on("medium"))
    server.wait_for_log("reloaded")
    stage.create(pod("mended"))
    assert stage.node_of("mended") == "medium"


def test_an_edit_starts_reading_other_kinds_and_usage(stage):
    """Had they not been read by the first answer, the claim would be missing, and so would the readings."""
    stage.create(node("small", 4), node("large", 64), storage_class("local"), claim("data", "local"))
    stage.measure(small=0, large=60)
    server = stage.serve(BARE, interval=3600)
    stage.schedule()
    assert not server.metric("objects", kind="PersistentVolumeClaim")
    stage.policy.write_text(THRESHOLD)
    server.wait_for_log("reloaded")
    stage.create(pod("wide", 3), pod("web", volumes=mounting("data")))
    stage.failure_of("wide", f"2 {BUSY}")
    assert [(line["pod"], line["node"]) for line in server.wait_for_log("placed")] == [("default/web", "small")]
    assert server.metric("objects", kind="PersistentVolumeClaim") == 1


def test_an_edit_starts_reading_a_field_of_nodes_that_are_already_mirrored(stage):
    stage.create(node("small", 4), node("medium", 8, providerID="metal"), node("large", 64))
    server = stage.serve(only_on("small"))
    stage.schedule()
    stage.policy.write_text(only_on("metal").replace("node.name", '((field(node, "spec.providerID") as text) ?? "")'))
    server.wait_for_log("reloaded")
    stage.create(pod("web"))
    assert stage.node_of("web") == "medium"


def test_an_edit_starts_reading_a_config_map_whose_changes_then_wake_pods(stage):
    listed = make("v1", "ConfigMap", "nodes", data={"open.yaml": "[]"})
    stage.create(node("small", 4), node("medium", 8), node("large", 64), listed)
    server = stage.serve(only_on("small"))
    stage.schedule()
    stage.policy.write_text(FROM_CONFIG_MAP)
    server.wait_for_log("reloaded")
    stage.create(pod("web"))
    stage.failure_of("web", "3 node(s) were closed")
    stage.change(listed, data={"open.yaml": "[medium]"})
    assert stage.node_of("web") == "medium"
