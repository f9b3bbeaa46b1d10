"""The server, the API server or the metrics go away."""

import json
import math
import os
import signal

import pytest
from acceptance.objects import BUSY, THRESHOLD, node, only_on, pod
from oracle.common import wait_for


def served_then(stage, outage, **extender):
    """The scheduler alone would choose `large`."""
    stage.create(node("small", 2), node("large", 64), pod("before", 0.5))
    server = stage.serve(only_on("small"))
    stage.schedule(httpTimeout="2s", **extender)
    assert stage.node_of("before") == "small"
    server.kill() if outage == "killed" else server.send(signal.SIGSTOP)
    return server


@pytest.mark.parametrize(("outage", "error"), [("killed", "connection refused"), ("stalled", "Timeout exceeded")])
def test_06_pods_wait_with_an_error_and_then_are_placed(stage, outage, error):
    server = served_then(stage, outage)
    stage.create(pod("one", 0.5), pod("two", 0.5))
    assert {stage.failure_of(name, error)["reason"] for name in ("one", "two")} == {"SchedulerError"}
    if outage == "killed":
        server = stage.serve(only_on("small"))
    server.send(signal.SIGCONT)
    assert stage.node_of("one") == stage.node_of("two") == "small"
    wait_for("the ledger to empty", lambda: server.metric("assumed_pods") == 0)


@pytest.mark.parametrize("outage", ["killed", "stalled"])
def test_06_with_ignorable_they_are_placed_at_once_without_the_policy(stage, outage):
    served_then(stage, outage, ignorable=True)
    stage.create(pod("during", 0.5))
    assert stage.node_of("during") == "large"
    assert [reason for reason, _ in wait_for("its Event", lambda: stage.events_of("during"))] == ["Scheduled"]


def test_sigterm_stops_it_cleanly_whichever_thread_gets_it(stage):
    """Linux gives a signal to the thread whose id was named. After a stall, it may give it to any."""
    stage.create(node("a"))
    server = stage.serve(only_on("a"))
    pid = server.child.popen.pid
    os.kill(next(int(each) for each in os.listdir(f"/proc/{pid}/task") if int(each) != pid), signal.SIGTERM)
    assert server.child.popen.wait(10) == 0 and server.logged("stopped") and not server.is_ready()


def asked_about(server, stored):
    status, body = server.ask("/filter", {"Pod": stored, "Nodes": None, "NodeNames": ["a", "b"]})
    assert status == 200
    return json.loads(body)


def assert_gives_no_answer(server, stored):
    wait_for("/readyz to fail", lambda: server.ask("/readyz")[0] == 503, step=0.1)
    answer = asked_about(server, stored)
    assert "not in step" in answer["Error"] and not answer["NodeNames"]
    assert server.metric("ready") == 0 and server.ask("/livez")[0] == 200


def test_08_there_is_no_answer_while_the_api_server_is_away(stage):
    *_, stored = stage.create(node("a"), node("b"), pod("web"))
    server = stage.serve(only_on("b"))
    with stage.cluster.without_apiserver():
        assert_gives_no_answer(server, stored)
    server.wait_until_ready()
    assert asked_about(server, stored)["NodeNames"] == ["b"]
    assert "cannot follow" in server.logged("watch-failed")[0]["message"]


def test_08_there_is_no_answer_while_the_api_server_hangs(stage):
    """No connection ends, so only the silence tells."""
    *_, stored = stage.create(node("a"), node("b"), pod("web"))
    server = stage.serve(only_on("b"))
    stage.cluster.apiserver.popen.send_signal(signal.SIGSTOP)
    try:
        assert_gives_no_answer(server, stored)
    finally:
        stage.cluster.apiserver.popen.send_signal(signal.SIGCONT)
    server.wait_until_ready()
    assert asked_about(server, stored)["NodeNames"] == ["b"]


def age(server):
    return server.metric("data_age_seconds", source="nodes.metrics.k8s.io")


def test_09_when_metrics_stop_the_readings_stay_until_they_are_too_old(stage):
    def lasting(lifetime):
        usage = f"(if now - node.measured_at < {lifetime} then node.usage.cpu else missing)"
        return THRESHOLD.replace("node.usage.cpu", usage)

    stage.create(node("hot", 64), node("cool"))
    stage.measure(hot=60, cool=1)
    server = stage.serve(lasting("1h"))
    stage.schedule()
    stage.remove_metrics()
    server.wait_for_log("usage")
    stage.create(pod("early"))
    assert stage.node_of("early") == "cool"

    stage.policy.write_text(lasting("5s"))
    server.wait_for_log("reloaded")
    wait_for("the gauge to pass the readings' lifetime", lambda: 6 < age(server) < math.inf, step=0.2)
    stage.create(pod("late"))
    stage.failure_of("late")
    assert server.is_ready() and server.logged("refused")

    stage.policy.write_text(lasting("5s").replace('"fail"', '"pass"'))
    assert stage.node_of("late") == "hot"


def test_09_without_a_metrics_api_if_missing_decides_until_there_is_one(stage):
    stage.remove_metrics()
    stage.create(node("a"), node("b"), pod("refused"))
    server = stage.serve(THRESHOLD)
    stage.schedule()
    stage.failure_of("refused")
    assert age(server) == math.inf and "not installed" in server.logged("usage")[0]["message"]

    stage.policy.write_text(THRESHOLD.replace('"fail"', '"pass"'))
    assert stage.node_of("refused")

    stage.measure(a=9, b=9)
    wait_for("the gauge to fall", lambda: age(server) < 60, step=0.2)
    server.wait_for_log("usage", 3)
    stage.create(pod("measured"))
    stage.failure_of("measured", f"2 {BUSY}")
