"""What `export --to extender` prints, with no rights but its own."""

import signal

from acceptance.deployed import Replica, apply
from acceptance.objects import (
    BUSY,
    STOCK,
    THRESHOLD,
    claim,
    mounting,
    node,
    only_on,
    pod,
    pods,
    storage_class,
    volume,
)
from acceptance.serving import started
from oracle.common import make, of_kind, wait_for

TWENTY_EACH = """policy twenty_each
extends kube.default

filter Twenty {
  require: node.pod_count < 20
  reason: "node(s) had twenty pods"
}
"""
EVERYTHING = (
    THRESHOLD
    + """
input racks: map[text] { config_map: "default/racks", key: "racks.yaml" }

assign rack {
  value: racks[node.name] ?? "none"
  annotation: "example.com/rack"
}
"""
)


def test_11_a_change_of_leader_in_a_burst_loses_no_pod(stage):
    """The scheduler alone would give the larger nodes more than twenty."""
    stage.create(*(node(f"n{n}", 30 + 20 * n) for n in range(12)))
    objects = apply(stage, TWENTY_EACH)
    leader = Replica(stage, objects).start()
    stage.create(pod("first"))
    stage.node_of("first")
    follower = Replica(stage, objects).start()
    for each in (leader, follower):
        wait_for("its probes", lambda each=each: not each.failing_probes(), step=0.5)

    leader.scheduler.popen.send_signal(signal.SIGSTOP)  # so that it finds a backlog
    stage.create(*pods(239))
    leader.scheduler.popen.send_signal(signal.SIGCONT)
    wait_for("the burst to be under way", lambda: len(leader.server.logged("placed")) >= 40)
    leader.scheduler.popen.kill()
    leader.server.kill()
    assert stage.counts()[None] and not follower.server.metric("answers_total")

    stage.settle()
    assert stage.counts() == {f"n{n}": 20 for n in range(12)} and follower.server.logged("placed")
    assert not any("forbidden" in each.scheduler.log.read_text() for each in (leader, follower))


def test_11_the_rights_cover_usage_inputs_annotations_volumes_and_waking(stage):
    stage.create(node("a"), node("b"), make("v1", "ConfigMap", "racks", data={"racks.yaml": "{b: r2}"}))
    stage.create(storage_class("local"), claim("data", "local"), pod("web", volumes=mounting("data")))
    stage.measure(a=9, b=9)
    objects = apply(stage, EVERYTHING)
    replica = Replica(stage, objects).start()
    stage.failure_of("web", f"2 {BUSY}")
    stage.measure(b=0)
    wait_for(
        "the claim's node", lambda: "b" in stage.api.get(claim("data", ""))["metadata"].get("annotations", {}).values()
    )
    stage.create(volume("disk", "local", claimRef={"namespace": "default", "name": "data"}))
    done = {"pv.kubernetes.io/bind-completed": "yes"}
    stage.change(claim("data", ""), metadata={"annotations": done}, spec={"volumeName": "disk"})
    assert stage.node_of("web") == "b" and stage.pods()["web"]["metadata"]["annotations"]["example.com/rack"] == "r2"
    assert replica.server.metric("wakes_total") == 1 and not replica.server.metric("api_errors_total")
    assert "forbidden" not in replica.scheduler.log.read_text()

    (mounted,) = (each for each in of_kind(objects, "ConfigMap") if stage.policy.name in each["data"])
    stage.change(mounted, data={stage.policy.name: only_on("a")})
    replica.mount()
    replica.server.wait_for_log("reloaded")
    stage.create(pod("after"))
    assert stage.node_of("after") == "a"


def test_11_the_shadow_form_judges_and_may_not_write(stage):
    stage.create(node("small", 2), node("large", 64))
    replica = Replica(stage, apply(stage, only_on("small"), "--shadow")).start()
    assert list(replica.containers) == ["schedpolicy"] and not replica.failing_probes()
    stage.schedule(extended=False)
    stage.create(pod("web", scheduler=STOCK))
    (line,) = replica.server.wait_for_log("binding")
    assert (line["pod"], line["node"], line["verdict"], line["instead"]) == ("default/web", "large", "refused", "small")
    user = f"system:serviceaccount:{replica.namespace}:{replica.spec['serviceAccountName']}"
    for verb, part in (("list", ""), ("patch", ""), ("patch", "status"), ("create", "binding"), ("delete", "")):
        spec = {"user": user, "resourceAttributes": {"verb": verb, "resource": "pods", "subresource": part}}
        review = stage.api.call("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", {"spec": spec})
        assert review["status"]["allowed"] == (verb == "list")


def test_11_a_right_that_is_taken_away_is_noticed(stage):
    """In the enforcing form, the scheduler's own role would give this right too."""
    stage.create(node("a"))
    objects = apply(stage, only_on("a"), "--shadow")
    replica, (role,) = Replica(stage, objects).start(), of_kind(objects, "ClusterRole")
    less = [rule | {"resources": [each for each in rule["resources"] if each != "nodes"]} for rule in role["rules"]]
    stage.change(role, rules=less)
    wait_for("/readyz to fail", lambda: "nodes is forbidden" in replica.server.ask("/readyz")[1], step=0.2)
    assert replica.failing_probes() == ["schedpolicy readinessProbe"]
    assert "nodes is forbidden" in replica.server.logged("watch-failed")[0]["message"]

    with started(*Replica(stage, objects).serve_command()) as second:
        assert second.popen.wait(60) == 2 and "cannot list nodes" in second.log.read_text()

    stage.change(role, rules=role["rules"])
    replica.server.wait_until_ready()
