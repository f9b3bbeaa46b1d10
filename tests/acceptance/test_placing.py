"""The policy decides, where the scheduler alone would do otherwise."""

import time

from acceptance.inside import inside
from acceptance.objects import BUSY, ONE_EACH, STOCK, THRESHOLD, node, only_on, pod, pods
from acceptance.stage import failure
from oracle.common import make, wait_for

from schedpolicy.commands.serve.extender import UNKNOWN_NODE
from support.command import document

USAGE = {"n0": 0, "n1": 1, "n2": 2, "n3": 4, "n4": 5.5, "n5": 6.5}
ROOM = {"n0": 13, "n1": 11, "n2": 9, "n3": 5, "n4": 2, "n5": 0}  # for pods of half a core, under 65% of 10

PACKING = """policy packing
extends kube.default
set strategy = "most_allocated"

tiebreak Rank { order_by: [node.labels["rank"] ?? ""] }
"""


def test_01_a_burst_stays_under_the_threshold_and_equals_simulate(stage):
    stage.create(*map(node, USAGE), *pods(50, cpu=0.5))
    stage.measure(**USAGE)
    server = stage.serve(THRESHOLD)
    simulated = document("simulate", "-c", stage.snapshot(), "-p", stage.policy)["placements"]
    stage.schedule()
    stage.settle()
    counts = stage.counts()
    assert {name: counts[name] for name in ROOM} == ROOM and counts[None] == 10
    assert {f"default/{name}": on for name, on in stage.placements().items()} == {
        each["pod"]: each["node"] for each in simulated
    }
    for name, each in stage.pods().items():
        if not each["spec"].get("nodeName"):
            assert failure(each)["message"].startswith(f"0/6 nodes are available: 6 {BUSY}.")
            events = wait_for(f"an Event of {name}", lambda name=name: stage.events_of(name))
            assert all(reason == "FailedScheduling" and f"6 {BUSY}" in message for reason, message in events)
    wait_for("the ledger to empty", lambda: server.metric("assumed_pods") == 0)
    assert server.metric("refused_pods") == 10


def test_01_without_the_extender_that_burst_goes_over(stage):
    stage.create(*map(node, USAGE), *pods(50, cpu=0.5))
    stage.schedule(extended=False)
    stage.settle()
    assert [name for name, room in ROOM.items() if stage.counts()[name] > room] == ["n3", "n4", "n5"]


def test_02_the_winner_is_the_stock_scores_last_choice(stage):
    loads = {"empty": 0, "some": 3, "fullest": 7}
    stage.create(*map(node, loads), *(pod(f"on-{name}", cpu, nodeName=name) for name, cpu in loads.items() if cpu))
    stage.serve(PACKING)
    stage.schedule()
    stage.create(pod("ours"), pod("stock", scheduler=STOCK))
    assert (stage.node_of("ours"), stage.node_of("stock")) == ("fullest", "empty")


def test_02_a_tiebreak_settles_equal_totals(stage):
    """Chance would give this order once in 40,320 runs."""
    order = ["n5", "n2", "n7", "n0", "n3", "n6", "n1", "n4"]
    stage.create(*(node(name, labels={"rank": str(order.index(name))}) for name in sorted(order)), *pods(8, cpu=6))
    stage.serve(PACKING)
    stage.schedule()
    stage.settle()
    assert list(stage.placements().values()) == order


def test_02_the_one_cool_node_of_300_is_found(stage):
    """A sample would hold about half of the nodes, and move on with each pod."""
    usage = {f"n{n:03}": 9 for n in range(300)} | {"n217": 0}
    stage.create(*map(node, usage), *pods(6))
    stage.measure(**usage)
    server = stage.serve(THRESHOLD.replace("set sample = 100%", ""))
    stage.schedule()
    stage.settle()
    assert stage.counts() == {"n217": 6} and not server.logged("refused")


def test_03_a_refused_pod_is_bound_within_two_rounds_of_its_node_cooling(stage):
    """The scheduler's own filter rejects the tainted node, so ours is not the only objection."""
    interval = 4
    stage.create(node("a"), node("b"), node("tainted", taints=[{"key": "off", "effect": "NoSchedule"}]), pod("web"))
    stage.measure(a=9, b=9, tainted=0)
    server = stage.serve(THRESHOLD, interval=interval)
    stage.schedule()
    stage.failure_of("web", f"2 {BUSY}")
    # The scheduler's own write to the pod may bring one more attempt. After that, nothing does.
    time.sleep(interval)
    attempts = server.metric("answers_total")
    time.sleep(interval)
    assert server.metric("answers_total") == attempts and stage.verbs_used() <= {"get", "list", "watch"}
    stage.measure(b=1)
    assert stage.node_of("web", timeout=2 * interval) == "b"
    assert server.metric("wakes_total") == 1 and "patch" in stage.verbs_used()


def full_nodes(stage, **usage):
    """The scheduler would rather evict from `a`, whose pod has the lowest priority."""
    classes = (make("scheduling.k8s.io/v1", "PriorityClass", k, value=v) for k, v in {"low": 1, "high": 9}.items())
    stage.create(*classes, node("a"), node("b"))
    stage.create(pod("on-a", 9, nodeName="a"), pod("on-b", 9, nodeName="b", priorityClassName="low"))
    stage.measure(**usage)
    server = stage.serve(THRESHOLD)
    stage.schedule()
    return server


def test_05_nobody_is_evicted_from_a_node_that_the_policy_would_still_refuse(stage):
    server = full_nodes(stage, a=8, b=8)
    stage.create(pod("urgent", 2, priorityClassName="high"))
    stage.failure_of("urgent", "2 Insufficient cpu")
    assert server.metric("answers_total", verb="preempt", result="refused") >= 1
    assert stage.placements() == {"on-a": "a", "on-b": "b", "urgent": None}
    assert "nominatedNodeName" not in stage.pods()["urgent"]["status"]
    stage.create(pod("stock", 2, STOCK, priorityClassName="high"))
    assert stage.node_of("stock") == "a" and "on-a" not in stage.pods()


def test_05_a_pod_is_evicted_from_a_node_that_the_policy_would_then_accept(stage):
    """With its pod still counted, `b` would be refused too."""
    full_nodes(stage, a=8, b=0)
    stage.create(pod("urgent", 2, priorityClassName="high"))
    stage.node_of("urgent")
    assert stage.placements() == {"on-a": "a", "urgent": "b"}


def test_05_a_pod_preempts_once_a_full_node_has_cooled(stage):
    """The scheduler heeds our patch only if our filter has refused some node, here `idle`."""
    stage.create(node("idle"))
    full_nodes(stage, a=8, b=8, idle=8)
    stage.create(pod("urgent", 2, priorityClassName="high"))
    stage.failure_of("urgent", f"1 {BUSY}, 2 Insufficient cpu")
    time.sleep(2)  # for the attempt that the scheduler's own write to the pod may bring
    stage.measure(b=0)
    stage.node_of("urgent", timeout=20)
    assert stage.placements() == {"on-a": "a", "urgent": "b"}


def test_07_pods_of_another_profile_are_placed_as_if_we_were_absent(stage):
    """The scheduler spreads them evenly, and the policy would send them all to `a`."""
    stage.create(*map(node, "abc"), *pods(9, scheduler=STOCK))
    server = stage.serve(only_on("a"))
    stage.schedule()
    stage.settle()
    assert stage.counts() == {"a": 3, "b": 3, "c": 3}
    assert server.metric("answers_total") == server.metric("answers_total", result="passed") == 9
    stage.create(*pods(3, "ours"))
    stage.settle()
    assert stage.counts() == {"a": 6, "b": 3, "c": 3}


def test_07_a_node_that_is_created_just_before_its_pod_is_used(stage):
    stage.serve(ONE_EACH, interval=3600)
    stage.schedule()
    for n in range(10):
        stage.create(node(f"n{n}"), pod(f"p{n}"))
        assert stage.node_of(f"p{n}") == f"n{n}"


def test_07_a_pod_is_woken_when_a_node_arrives_that_the_scheduler_saw_first(stage):
    stage.create(node("old"), pod("first"))
    with inside(stage, ONE_EACH, interval=3600) as (_, api, port):
        stage.schedule()
        assert stage.node_of("first") == "old"
        with api.holding("/api/v1/nodes"):
            stage.create(node("new"), pod("second"))
            stage.failure_of("second", f"1 {UNKNOWN_NODE}")
            time.sleep(2)  # for the attempt that the scheduler's own write to the pod may bring
        assert stage.node_of("second", timeout=20) == "new"
        assert port.metric("wakes_total") == 1
