"""A policy's own figures, in every command that reports them."""

import csv
import io
import json
from pathlib import Path

import pytest

from support.command import document, run

BUSY = "for n in cluster.nodes if n.pod_count > 0"
MEASURES = f"""
param rate: float = 0.5
measure cost {{ value: sum(rate {BUSY}) }}
measure idle {{ value: sum(n.allocatable.cpu - n.requested.cpu {BUSY}) }}
"""
UNKNOWN = """
measure rack { value: max(n.labels["rack"] as int for n in cluster.nodes) }
measure "=<b>|" { value: 1 div (cluster.size - 2) }
"""
PACK = 'extends kube.default\nset strategy = "most_allocated"\n'
ROOM = {"allocatable": {"cpu": "4", "memory": "8Gi", "pods": "9"}}
SPEC = {"containers": [{"name": "a", "image": "a", "resources": {"requests": {"cpu": "1"}}}]}
FILES = {
    "c.json": json.dumps([{"kind": "Node", "metadata": {"name": name}, "status": ROOM} for name in "ab"]),
    "w.json": json.dumps([{"kind": "Pod", "metadata": {"name": name}, "spec": SPEC} for name in "pq"]),
    "t.yaml": "until: 100s\npods:\n  p: {at: 0s, lifetime: 50s, requests: {cpu: 3}, usage: {0s: {cpu: 2}}}\n"
    "  q: {at: 20s, requests: {cpu: 3}}\n",
    "pack.policy": PACK + MEASURES,
    "odd.policy": PACK + MEASURES + UNKNOWN,
}
GIVEN = ("w.json", "-c", "c.json")
DIFF = ("diff", *GIVEN, "--base", "kube.default")
SWEEP = ("sweep", *GIVEN, "-p", "kube.default")
REPLAY = ("replay", "t.yaml", "-c", "c.json")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)


def rows(result):
    return [" ".join(line.split()) for line in result.out.splitlines()]


def test_simulate_takes_them_at_the_end():
    found = document("simulate", *GIVEN, "-p", "odd.policy")
    assert found["measures"] == {"cost": 0.5, "idle": 2000, "rack": None, "=<b>|": None}
    assert found["not_evaluated"] == ["the measure rack, which came out as missing"]
    assert [each["rule"] for each in found["warnings"]] == ["arithmetic"]
    said = rows(run("simulate", *GIVEN, "-p", "odd.policy"))
    assert {"cost 0.5", "idle 2 cpu", "rack missing", "=<b>| error"} <= set(said)
    assert document("simulate", *GIVEN)["measures"] == {}


def test_a_repack_has_the_cluster_as_it_is_beside_it():
    found = document("simulate", "--repack", "-p", "pack.policy")
    assert found["measures_before"]["cost"] == found["repack"]["before"]["nodes_used"] / 2
    assert found["measures"]["cost"] == found["summary"]["nodes_used"] / 2


def test_diff_takes_one_side_s_measures_on_both():
    found = document(*DIFF, "-p", "pack.policy")
    assert (found["base_measures"], found["measures"]) == ({"cost": 1, "idle": 6000}, {"cost": 0.5, "idle": 2000})
    back = document("diff", *GIVEN, "--base", "pack.policy", "-p", "kube.default")
    assert (back["measures"], back["base_measures"]) == (found["base_measures"], found["measures"])
    assert "idle 6 cpu 2 cpu -4 cpu (-66.7%)" in rows(run(*DIFF, "-p", "pack.policy"))


def test_diff_says_where_the_sides_measure_differently():
    found = document("diff", *GIVEN, "--base", "pack.policy", "--set", "rate=2")
    assert (found["base_measures"]["cost"], found["measures"]["cost"]) == (0.5, 2)
    assert ["cost" in each for each in found["notes"]] == [True]


@pytest.mark.parametrize(
    ("block", "fact"),
    [
        ('assume Mark { values: [{key: pod.name, value: "x"}] }', "count(cluster.assumed)"),
        ('assign card { value: "0" }', 'count(p for n in cluster.nodes for p in n.pods if "card" in p.assigned)'),
    ],
)
def test_what_only_one_side_records_is_not_measured_on_the_other(block, fact):
    Path("own.policy").write_text(f"{PACK}{block}\nmeasure marks {{ value: {fact} }}")
    found = document(*DIFF, "-p", "own.policy")
    assert (found["base_measures"], found["measures"]) == ({"marks": None}, {"marks": 2})
    assert "only its own policy records" in found["not_evaluated"][0]


@pytest.mark.parametrize("command", [("simulate", *GIVEN), DIFF, SWEEP, REPLAY], ids=lambda each: each[0])
def test_a_page_has_them_as_text(command):
    page = run(*command, "-p", "odd.policy", "-o", "html").out
    assert "2 cpu" in page or "1 cpu" in page
    assert "=&lt;b&gt;|" in page and "<b>|" not in page and "missing" in page


def test_replay_follows_them():
    found = document(*REPLAY, "-p", "pack.policy")
    assert dict(zip(found["series"]["seconds"], found["series"]["measures"]["cost"], strict=True)) == {
        0: 0.5, 20: 1, 50: 0.5, 100: 0.5
    }  # fmt: skip
    assert (found["measures"]["cost"], found["mean_measures"]["cost"]) == (0.5, 0.65)
    assert "cost 0.65 0.5 1 0.5" in rows(run(*REPLAY, "-p", "pack.policy"))


def test_a_measure_of_usage_gets_reports_and_no_mean_while_it_is_missing():
    Path("t.yaml").write_text("until: 100s\npods: {p: {at: 0s, requests: {cpu: 3}, usage: {0s: {cpu: 2}}}}")
    Path("own.policy").write_text(f"{PACK}measure used {{ value: sum(n.usage.cpu {BUSY}) }}")
    found = document(*REPLAY, "-p", "own.policy")
    assert found["series"]["measures"] == {"used": [None, 2000, 2000]}
    assert (found["measures"], found["mean_measures"]) == ({"used": 2000}, {"used": None})


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_sweep_compares_policies(jobs):
    result = run(*SWEEP, "-p", "pack.policy", "--vary", "rate=1,3", "--jobs", jobs, "-o", "csv")
    found = [(e["policy"], e["params.rate"], e["measures.cost"]) for e in csv.DictReader(io.StringIO(result.out))]
    assert found == [
        ("kube.default", "1", "2.0"),
        ("kube.default", "3", "6.0"),
        ("pack.policy", "1", "1.0"),
        ("pack.policy", "3", "3.0"),
    ]
    assert "kube.default has no param rate" in result.err


def test_a_setting_goes_to_the_policies_that_have_it():
    runs = document(*SWEEP, "-p", "volcano.stock", "-p", "pack.policy", "--set", "strategy=least_allocated")["runs"]
    assert [each["summary"]["nodes_used"] for each in runs[::2]] == [2, 2] and runs[1]["error"] is None
    assert "no param `rat`" in run(*SWEEP, "-p", "pack.policy", "--set", "rat=1").err
    assert "given twice" in run(*SWEEP, "-p", "kube.default").err


def test_a_sweep_of_replays_has_the_means():
    runs = document("sweep", "--replay", *REPLAY[1:], "-p", "pack.policy", "--vary", "rate=1,2")["runs"]
    assert [each["mean_measures"]["cost"] for each in runs] == [1.3, 2.6]


@pytest.mark.parametrize(
    ("command", "condition", "failure"),
    [
        (("simulate", *GIVEN), "measures.idle > 2cpu or summary.nodes_used > 1", None),
        (("simulate", *GIVEN), "measures.cost > 0.4", ""),
        (("simulate", *GIVEN), "measures.rack > 1", " (unknown, since there is no value for `rack`)"),
        (("simulate", *GIVEN), "(measures.rack ?? 0) > 1", None),
        (("simulate", *GIVEN), '(measures["=<b>|"] ?? 0) > 1', " (unknown, since there is no value for `=<b>|`)"),
        (DIFF, "measures.cost > base_measures.cost", None),
        (DIFF, "measures.idle < base_measures.idle * 50%", ""),
        (DIFF, "base_measures.rack > 0", " (unknown, since there is no value for `rack`)"),
        (SWEEP, "measures.cost > 0.5", " (holds with kube.default)"),
        (SWEEP, "summary.unplaced > 0", None),
        (REPLAY, "mean_measures.cost > measures.cost and summary.node_hours > 0", ""),
        (REPLAY, "mean_measures.cost > 0.7", None),
    ],
)
def test_fail_if(command, condition, failure):
    arguments = (*command, "-p", "odd.policy", "--fail-if", condition)
    assert document(*arguments).get("failure") == (None if failure is None else condition + failure)
    result = run(*arguments)
    assert (result.status, "failed: " in result.out) == (failure is not None, failure is not None)


@pytest.mark.parametrize(("condition", "message"), [("measures.cots > 1", "`cost`"), ("measures.idle > 2", "cpu")])
def test_a_mistake_in_the_condition_is_refused(condition, message):
    result = run("simulate", *GIVEN, "-p", "pack.policy", "--fail-if", condition)
    assert (result.status, result.out) == (2, "") and message in result.err


def test_they_do_not_stand_in_the_way_of_an_export():
    Path("plain.policy").write_text("policy pack\n" + PACK)
    ours, plain = (run("export", name, "--to", "kube") for name in ("pack.policy", "plain.policy"))
    assert (ours.status, ours.out) == (0, plain.out)


def test_a_measure_has_no_pod():
    Path("own.policy").write_text("measure size { value: pod.requests.cpu }")
    assert "cannot read `pod`" in run("lint", "own.policy").out


def test_placements_as_csv_hold_no_formula():
    Path("own.policy").write_text('filter No { require: pod.name == "p" }\noverride wording { no_node: "=A1,\\"x\\"" }')
    result = run("simulate", *GIVEN, "-p", "own.policy", "-o", "csv")
    found = [(e["pod"], e["node"], e["message"][:8]) for e in csv.DictReader(io.StringIO(result.out))]
    assert (result.status, found) == (1, [("default/p", "a", ""), ("default/q", "", '\'=A1,"x"')])


def test_what_is_assigned_has_a_column():
    Path("own.policy").write_text('assign card { value: "=" + pod.name }')
    rows = csv.DictReader(io.StringIO(run("simulate", *GIVEN, "-p", "own.policy", "-o", "csv").out))
    assert [each["assigned.card"] for each in rows] == ["'=p", "'=q"]
