"""The Python API on values in memory: each call gives what its command prints."""

import json
import sys
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import numpy as np
import pytest

import schedpolicy
from schedpolicy import InputError, diff, explain, load_policy, replay, simulate, sweep, to_frame
from support.command import document

POLICY = """
    policy cheap
    extends kube.fit
    input prices: list[{name: text, price: float}]
    param rate: float = 1.0
    let price(n) = rate * (min(row.price for row in prices if row.name == n.name) ?? 9.0)
    score Cheap { value: -100 * price(node) }
    measure cost { value: sum(price(n) for n in cluster.nodes if n.pod_count > 0) }
"""
ROOM = {"allocatable": {"cpu": 4, "memory": "8Gi", "pods": 9}}
NODES = [{"kind": "Node", "metadata": {"name": name}, "status": ROOM} for name in "ab"]
SPEC = {"containers": [{"name": "a", "image": "a", "resources": {"requests": {"cpu": 1, "memory": "1Gi"}}}]}
PODS = [{"kind": "Pod", "metadata": {"name": name}, "spec": SPEC} for name in "pq"]
TIMELINE = {"until": "1min", "pods": {"p": {"at": "0s", "lifetime": "30s", "requests": {"cpu": 1}}}}
PRICES = [{"name": "a", "price": 5}, {"name": "b", "price": 2}]
INPUTS = {"prices": PRICES}
CALLS = {
    "explain p.json": lambda **more: explain(PODS[0], NODES, POLICY, **more),
    "explain p.json --node a": lambda **more: explain(PODS[0], NODES, POLICY, node="a", **more),
    "simulate w.json": lambda **more: simulate(PODS, NODES, POLICY, **more),
    "simulate w.json --without-nodes b --how remove --add-nodes a=1 -n shop": lambda **more: simulate(
        PODS, NODES, POLICY, without_nodes="b", how="remove", add_nodes=["a=1"], namespace="shop", **more
    ),
    "diff w.json --base kube.fit --repack --seeds 2": lambda **more: diff(
        PODS, NODES, POLICY, base="kube.fit", repack=True, seeds=2, **more
    ),
    "sweep w.json --vary rate=1,2.5": lambda **more: sweep(PODS, NODES, POLICY, vary={"rate": [1, 2.5]}, **more),
    "sweep --replay t.json --seeds 2": lambda **more: sweep([], NODES, POLICY, replay=TIMELINE, seeds=2, **more),
    "replay t.json": lambda **more: replay(TIMELINE, NODES, POLICY, **more),
    "eval price(node)": lambda **more: schedpolicy.eval("price(node)", NODES, POLICY, **more),
}


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in {"c": NODES, "w": PODS, "p": PODS[0], "t": TIMELINE, "prices": PRICES}.items():
        Path(f"{name}.json").write_text(json.dumps(value))
    Path("cheap.policy").write_text(POLICY)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize("command", CALLS)
def test_a_call_gives_what_its_command_prints(command):
    printed = document(*command.split(), "-c", "c.json", "-p", "cheap.policy", "--input", "prices=prices.json")
    returned = CALLS[command](inputs=INPUTS)
    assert type(returned) is dict
    assert json.dumps(returned).replace("<policy>", "cheap.policy") == json.dumps(printed)


@pytest.mark.usefixtures("files")
def test_every_form_of_an_argument_is_the_same():
    wanted = simulate(PODS, NODES, POLICY, inputs=INPUTS)
    assert wanted["measures"] == {"cost": 2}
    snapshot, policy = schedpolicy.load_snapshot(NODES[0], json.dumps(NODES[1])), load_policy(Path("cheap.policy"))
    for workloads in ("w.json", [Path("p.json"), PODS[1]], {"kind": "List", "items": PODS}, iter(PODS)):
        assert simulate(workloads, snapshot, policy, inputs=INPUTS) == wanted
    for prices in (Path("prices.json"), "name,price\na,5\nb,2\n"):
        assert simulate(PODS, snapshot, policy, inputs={"prices": prices}) == wanted


@pytest.mark.parametrize(
    "now",
    [datetime(2026, 5, 1, 12), datetime(2026, 5, 1, 14, tzinfo=timezone(timedelta(hours=2))), "2026-05-01T12:00Z"],
)
def test_now(now):
    found = schedpolicy.eval("now", NODES, now=now)["results"][0]["value"]
    assert found == datetime(2026, 5, 1, 12, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("type", "default", "given", "wanted"),
    [
        ("bool", "false", True, True),
        ("int", "0", np.int64(3), 3),
        ("duration", "0s", timedelta(minutes=2), 120),
        ("list[text]", "[]", ["a", "1", 'b"'], ["a", "1", 'b"']),
        ("map[percent]", "{}", {"a/b": "5%"}, {"a/b": 5}),
    ],
)
def test_params_take_python_s_values(type, default, given, wanted):
    policy = load_policy(f"param x: {type} = {default}", params={"x": given})
    assert schedpolicy.eval("x", NODES, policy)["results"][0]["value"] == wanted


def test_a_sweep_labels_its_policies_and_keeps_their_params():
    policies = ["kube.fit", POLICY, load_policy(POLICY, params={"rate": 2}), POLICY]
    runs = sweep(PODS, NODES, policies, inputs=INPUTS, jobs=2)["runs"]
    found = {each["policy"]: each["measures"]["cost"] for each in runs}
    assert found == {"kube.fit": 7, "cheap": 2, "cheap rate=2": 4, "cheap #2": 2}


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: simulate(None, NODES), TypeError, "`workloads` must be .* not None"),
        (lambda: simulate([PODS[0], 3], NODES), TypeError, r"`workloads\[1\]` must be"),
        (lambda: simulate([{"kind": object()}], NODES), TypeError, "only what JSON can"),
        (lambda: simulate(PODS, load_policy("kube.fit")), TypeError, "the snapshot comes before"),
        (lambda: simulate(PODS, NODES, 3), TypeError, "`policy` must be"),
        (lambda: simulate(PODS, NODES, now=3), TypeError, "`now` must be a datetime"),
        (lambda: simulate(PODS, NODES, seed="3"), TypeError, "`seed` must be a whole number"),
        (lambda: simulate(PODS, NODES, inputs=PRICES), TypeError, "`inputs` must be a dict"),
        (lambda: simulate(PODS, NODES, repak=True), TypeError, "did you mean `repack`"),
        (lambda: sweep(PODS, NODES, vary={"sample": 3}), TypeError, "must be a list of values"),
        (lambda: load_policy("kube.fit", params={"strategy": object()}), TypeError, "strategy"),
        (lambda: to_frame([]), TypeError, "`result` must be"),
        (lambda: simulate(PODS, NODES, "kube.defualt"), InputError, "did you mean `kube.default`"),
        (lambda: simulate(PODS, NODES, "score X {"), InputError, "<policy>:1"),
        (lambda: simulate([{"a": 1}], NODES), InputError, "<workloads>:1"),
        (lambda: simulate(PODS, []), InputError, "no nodes"),
        (lambda: simulate(PODS, NODES, POLICY), InputError, 'inputs={"prices"'),
        (lambda: simulate(PODS, NODES, how="boom"), InputError, "`outage`"),
        (lambda: sweep(PODS, NODES, seeds=0), InputError, "`seeds` cannot be 0"),
        (lambda: to_frame(simulate(PODS, NODES), "placement"), InputError, "did you mean `placements`"),
    ],
)
def test_a_wrong_argument_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_import_star_leaves_python_s_eval_alone():
    exec("from schedpolicy import *", names := {})
    assert "simulate" in names and "eval" not in names


def test_a_frame_needs_pandas(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="pip install pandas"):
        to_frame(simulate(PODS, NODES))


@pytest.mark.parametrize(
    ("command", "table", "column", "values"),
    [
        ("simulate w.json", None, "node", ["b", "b"]),
        ("simulate w.json", "workloads", "status", []),
        ("explain p.json", None, "node", ["b"]),
        ("explain p.json", "nodes", "scores.Cheap", [-500, -200]),
        ("diff w.json --base kube.fit --repack --seeds 2", None, "base", ["a"]),
        ("sweep w.json --vary rate=1,2.5", None, "measures.cost", [2, 5]),
        ("replay t.json", None, "measures.cost", [2, 0, 0]),
        ("eval price(node)", None, "value", [5, 2]),
    ],
)
def test_frames_in_and_out(command, table, column, values):
    pandas = pytest.importorskip("pandas")
    assert list(to_frame(CALLS[command](inputs={"prices": pandas.DataFrame(PRICES)}), table)[column]) == values


def test_a_timeline_as_a_frame():
    frame = pytest.importorskip("pandas").DataFrame(
        {"name": ["p", "q"], "at": [0, 60], "lifetime": [90, None], "cpu": 3}
    )
    assert [(each["node"], each["left"]) for each in replay(frame, NODES)["pods"]] == [("a", 90), ("b", None)]
