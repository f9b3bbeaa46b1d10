import csv
import io
import os
import socket
import sys

import pytest

from schedpolicy.commands.sweep.grid import read_grid
from schedpolicy.core.diagnostics import InputError
from support.command import EXAMPLES, document, run

STRATEGIES = ("--vary", "strategy=least_allocated,most_allocated")
BATCH_DIP = EXAMPLES / "batch-dip"


@pytest.fixture
def small(tmp_path, monkeypatch):
    """Four pods that fill one of four nodes, and a policy of two files."""
    monkeypatch.chdir(tmp_path)
    node = "{apiVersion: v1, kind: Node, metadata: {name: nN}, status: {allocatable: {cpu: 8, memory: 8Gi, pods: 9}}}"
    pod = (
        "{apiVersion: v1, kind: Pod, metadata: {name: pN},"
        " spec: {containers: [{name: a, image: a, resources: {requests: {cpu: 2, memory: 2Gi}}}]}}"
    )
    for name, text in {"nodes.yaml": node, "pods.yaml": pod}.items():
        numbered = (text.replace("N}", f"{number}}}") for number in range(4))
        (tmp_path / name).write_text("".join(f"---\n{each}\n" for each in numbered))
    (tmp_path / "top.policy").write_text('policy top\nextends "base.policy"\n')
    (tmp_path / "base.policy").write_text(
        "policy base\nextends kube.default\n"
        'param low: int = 1\nparam high: int = 2 { require: high > low }\nparam word: text = "a"\n'
        'filter Open { require: high > low and word != "shut" }\n'
    )
    return "pods.yaml", "-c", "nodes.yaml", "-p", "top.policy"


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("x=a, b", ["a", "b"]),
        ("x=[1, 2],[3]", ["[1, 2]", "[3]"]),
        ("x={a: [1, 2], b: 3},min(1, 2)", ["{a: [1, 2], b: 3}", "min(1, 2)"]),
        (r"""x="a,\"]",'b,c',it's,d=e""", [r'"a,\"]"', "'b,c'", "it's", "d=e"]),
    ],
)
def test_values(typed, values):
    assert read_grid([typed], (), 0, 1).axes == {"x": values}


def test_a_huge_grid_is_refused_unbuilt():
    with pytest.raises(InputError, match="1,099,511,627,776 runs"):
        read_grid([f"p{number}=1,2" for number in range(40)], (), 0, 1)


def test_the_grid_is_in_order(small):
    runs = document("sweep", *small, *STRATEGIES, "--seeds", 2, "--seed", 5)["runs"]
    assert [(each["params"]["strategy"], each["seed"], each["summary"]["nodes_used"]) for each in runs] == [
        ("least_allocated", 5, 4),
        ("least_allocated", 6, 4),
        ("most_allocated", 5, 1),
        ("most_allocated", 6, 1),
    ]


def test_a_run_is_what_simulate_gives(small):
    _, second = document("sweep", *small, *STRATEGIES)["runs"]
    assert second["summary"] == document("simulate", *small, "--set", "strategy=most_allocated")["summary"]


def test_every_run_has_the_scenario(small):
    runs = document("sweep", *small, *STRATEGIES, "--add-nodes", "n0=2", "--without-nodes", "n1")["runs"]
    assert [each["summary"]["nodes"] for each in runs] == [5, 5]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "nothing to sweep"),
        (("--vary", "strategy"), "takes `name=a,b`"),
        (("--vary", "low=1,"), "a value is missing"),
        (("--vary", "low=[1,2"), "`[` is never closed"),
        (("--vary", "low=0,0"), "a value twice"),
        (("--vary", "low=0", "--vary", "low=1"), "varied twice"),
        (("--vary", "low=0", "--set", "low=1"), "both set and varied"),
        (("--vary", "strategi=a"), "did you mean `strategy`"),
        (("--vary", "strategy=best_fit,fast"), "--> --vary:1"),
        (("--vary", "sample=10%,200%"), "cannot be 200%"),
        (("--vary", "low=0", "--jobs", "2", "--dask", "x"), "one of the two"),
        (("--vary", "low=0", "--replay", "t.yaml"), "goes with no workloads"),
    ],
)
def test_refusals_come_before_any_run(arguments, message, small, monkeypatch):
    monkeypatch.setattr("schedpolicy.commands.sweep.run.run_sweep", None)
    result = run("sweep", *small, *arguments)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(("module", "arguments"), [("distributed", ("--dask", "x")), ("matplotlib", ("-o", "html"))])
def test_a_missing_extra_is_named_before_anything_is_read(module, arguments, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    result = run("sweep", "absent.yaml", *STRATEGIES, *arguments)
    assert result.status == 2
    assert f"needs `{module}`" in result.err


def test_a_failed_run_is_shown_among_the_others(small):
    grid = (*small, "--vary", "low=1,5", "--vary", "high=3,9")
    runs = document("sweep", *grid)["runs"]
    assert [each["summary"] and each["summary"]["placed"] for each in runs] == [4, 4, None, 4]
    assert "`high` cannot have this value" in runs[2]["error"]
    result = run("sweep", *grid)
    assert result.status == 1
    assert "1 of 4 runs failed" in result.out
    assert "failed low=5, high=3" in result.out


def test_csv_holds_no_formula(small):
    rows = csv.DictReader(io.StringIO(run("sweep", *small, "--vary", "word==A1,@b,-1,+c,shut", "-o", "csv").out))
    expected = [("'=A1", "4"), ("'@b", "4"), ("-1", "4"), ("'+c", "4"), ("shut", "0")]
    assert [(row["params.word"], row["placed"]) for row in rows] == expected


def test_eviction_returns_as_the_warmup_weight_grows():
    inputs = (
        "--replay",
        BATCH_DIP / "timeline.yaml",
        "-c",
        BATCH_DIP / "before.yaml",
        "-p",
        BATCH_DIP / "slo-config.yaml",
    )
    runs = document("sweep", *inputs, "--set", "warmup=5min", "--vary", "warmup_weight=47%,48%,100%")["runs"]
    assert [each["summary"]["evictions"] for each in runs] == [0, 2, 5]


@pytest.fixture(scope="module")
def dask_cluster(tmp_path_factory):
    """Its workers start in an empty folder, so they cannot find the policy's files by name."""
    distributed = pytest.importorskip("distributed")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("workers"))
        loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0", "allowed_failures": 0}
        cluster = distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=loopback
        )
    with cluster:
        yield cluster
        cluster.wait_for_workers(2)  # closing is slow while a worker restarts


def test_dask_processes_and_one_process_agree(dask_cluster, small):
    grid = (*small, *STRATEGIES, "--vary", "low=1,5", "--vary", "high=3,9")
    on_dask = document("sweep", *grid, "--dask", dask_cluster.scheduler_address)
    assert on_dask == document("sweep", *grid, "--jobs", 2) == document("sweep", *grid, "--jobs", 1)
    used = [each["summary"] and each["summary"]["nodes_used"] for each in on_dask["runs"]]
    assert used == [4, 4, None, 4, 1, 1, None, 1]
    assert not [name for name in dask_cluster.scheduler.worker_plugins if name.startswith("schedpolicy")]


def test_dask_takes_several_policies_and_their_measures(dask_cluster, tmp_path):
    (own := tmp_path / "own.policy").write_text(
        'extends kube.default\nset strategy = "most_allocated"\n'
        "measure used { value: count(n for n in cluster.nodes if n.pod_count > 0) }"
    )
    grid = ("--repack", "-p", "kube.default", "-p", own)
    on_dask = document("sweep", *grid, "--dask", dask_cluster.scheduler_address)
    assert on_dask == document("sweep", *grid, "--jobs", 1)
    assert [each["measures"]["used"] - each["summary"]["nodes_used"] for each in on_dask["runs"]] == [0, 0]


def test_a_dead_dask_worker_costs_one_run(dask_cluster):
    from schedpolicy.commands.sweep.dask_runner import run_on_dask

    tasks = ["__import__('os')._exit(3)", *["__import__('os').getpid()"] * 5]
    answers = dict(run_on_dask(eval, tasks, dask_cluster.scheduler_address))
    assert "died" in answers.pop(0).reason
    assert len(answers) == 5
    assert all(0 < pid != os.getpid() for pid in answers.values())


def test_an_unreachable_scheduler(small, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("schedpolicy.commands.sweep.dask_runner.CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        result = run("sweep", *small, *STRATEGIES, "--dask", f"tcp://127.0.0.1:{ours.getsockname()[1]}")
    assert result.status == 2
    assert "cannot reach a Dask scheduler" in result.err
