"""`--shadow`, beside a scheduler that has no extender."""

from acceptance.objects import BUSY, STOCK, THRESHOLD, node, pod, pods
from oracle.common import wait_for

READING = {"get", "list", "watch"}


def judged(stage, server, burst):
    """The scheduler is running before the burst, as in a real cluster."""
    stage.schedule(extended=False)
    stage.create(burst[0])
    stage.settle()
    stage.create(*burst[1:])
    stage.settle()
    wait_for("every verdict", lambda: server.metric("shadow_bindings_total") == len(burst), step=0.2)
    assert server.stop() == 0
    assert "watch" in stage.verbs_used() <= READING
    return server.logged("stopped")[0]


def test_13_the_stock_policy_shows_no_difference_in_a_burst(stage):
    stage.create(*(node(f"n{n}", cpu) for n, cpu in enumerate([8, 12, 16, 24, 32, 48])))
    server = stage.serve("policy stock\nextends kube.default\n", "--shadow")
    summary = judged(stage, server, [pod(f"p{n * 37 % 81}", 0.25 * (1 + n % 7), STOCK) for n in range(81)])
    assert server.logged("binding") == [] and summary["agreed"] == 81


def test_13_the_pods_that_a_threshold_would_have_refused_are_named(stage):
    """The scheduler gives each node five. Under 65%, `warm` has room for two."""
    stage.create(node("cool"), node("warm"), node("hot"))
    stage.measure(cool=0, warm=4, hot=9)
    server = stage.serve(THRESHOLD, "--shadow")
    summary = judged(stage, server, pods(15, scheduler=STOCK))
    on = {each: [f"default/{k}" for k, v in stage.placements().items() if v == each] for each in ("warm", "hot")}
    refused = [line for line in server.logged("binding") if line["verdict"] == "refused"]
    assert sorted(line["pod"] for line in refused) == sorted(on["hot"] + on["warm"][2:])
    assert all(line["reasons"] == {"NotHot": [BUSY]} for line in refused)
    assert (summary["refused"], summary["agreed"]) == (8, 7)
