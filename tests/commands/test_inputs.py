"""An input in each command, and from each source."""

import json
import pickle
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

import schedpolicy
from schedpolicy.commands.sweep import processes
from support.command import document, run

TYPE = "list[{node: text, value: float}]"
RULES = """
let heat = max(row.value for row in temps if row.node == node.name) ?? 0
filter Cool { require: heat < 80 }
score Cooler { value: 100 - heat }
"""
FILES = {
    "cluster.yaml": "\n---\n".join(
        f"kind: Node\nmetadata: {{name: host-{name}}}\nstatus: {{allocatable: {{cpu: 8, pods: 9}}}}" for name in "abc"
    ),
    "pod.yaml": "kind: Pod\nmetadata: {name: p}\nspec: {containers: [{name: c, image: i}]}",
    "heat.policy": f"input temps: {TYPE}{RULES}",
    "temps.csv": "node,value,owner\nhost-a,90,hush\nhost-b,60,hush\nhost-c,70,hush\nhost-gone,1,hush\n",
    "later.csv": "node,value\nhost-a,90\nhost-b,90\nhost-c,10\n",
}
SERIES = [{"metric": {"node": f"host-{name}"}, "value": [1, "90"]} for name in "ab"]
ON, BOUND = ("-c", "cluster.yaml", "-p", "heat.policy"), ("--input", "temps=temps.csv")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(**FILES)


def write(**files):
    for name, text in files.items():
        Path(name).write_text(text)


def declare(rest, rules=RULES):
    write(**{"heat.policy": f"input temps: {rest}{rules}"})


def chosen(*options, **more):
    return document("simulate", "pod.yaml", *options, **more)["placements"][0]["node"]


def codes(answer):
    return [each["rule"] for each in answer["warnings"]]


@pytest.mark.parametrize("command", ["explain pod.yaml", "simulate pod.yaml", "eval heat", "sweep pod.yaml --seeds 2"])
def test_one_that_is_not_bound_is_an_error(command):
    result = run(*command.split(), *ON)
    assert (result.status, "--input temps=FILE" in result.err) == (2, True)
    assert run(*command.split(), *ON, *BOUND).status == 0


def test_one_that_no_running_rule_reads_need_not_be_bound():
    rules = (
        "\nparam on: bool = false\nfilter F { when: on, require: count(temps) > 0 }\ncapacity c { value: count(temps) }"
    )
    declare(TYPE, rules)
    assert chosen(*ON) == "host-a"
    assert run("simulate", "pod.yaml", *ON, "--set", "on=true").status == run("capacity", *ON).status == 2
    assert "4" in run("capacity", *ON, *BOUND).out


def test_an_optional_one_is_missing_and_a_misspelt_name_is_named():
    declare(f"{TYPE}?")
    answer = document("simulate", "pod.yaml", *ON, "--input", "temp=temps.csv")
    assert (answer["placements"][0]["node"], codes(answer)) == ("host-a", ["undeclared-input"])


def test_diff_binds_the_base_too():
    answer = document("diff", "pod.yaml", "-c", "cluster.yaml", "--base", "heat.policy", "-p", "kube.fit", *BOUND)
    assert ("host-b" in json.dumps(answer["changes"]), codes(answer)) == (True, [])


def test_the_arithmetic_shows_the_rows_that_count():
    assert '{node: "host-c", value: 70} = 70' in run("explain", "pod.yaml", *ON, *BOUND, "--node", "host-c").out


def test_the_command_line_wins_over_the_settings():
    write(**{"schedpolicy.yaml": "inputs: {temps: later.csv, other: absent.csv}"})
    assert (chosen(*ON), chosen(*ON, *BOUND)) == ("host-c", "host-b")
    assert chosen(*ON, "--input", "temps=-", stdin=FILES["temps.csv"]) == "host-b"


def test_a_file_outside_the_project_is_not_quoted(tmp_path_factory):
    (outside := tmp_path_factory.mktemp("outside") / "temps.csv").write_text("node,value\na,hush\n")
    write(**{"schedpolicy.yaml": f"inputs: {{temps: {outside}}}"})
    assert "hush" not in (result := run("eval", "heat", *ON)).err
    assert result.status == 2
    assert "hush" in run("eval", "heat", *ON, "--input", f"temps={outside}").err


def test_a_config_map_and_a_kind():
    config_map = {"kind": "ConfigMap", "metadata": {"namespace": "ops", "name": "t"}, "data": {"t": FILES["later.csv"]}}
    probes = [
        {"apiVersion": f"{group}/v1", "kind": "Probe", "metadata": {"name": node}, "node": node, "value": 99}
        for group, node in (("example.com", "host-a"), ("other.io", "host-b"))
    ]
    write(**{"more.json": json.dumps([config_map, *probes])})
    for origin, node in (('config_map: "ops/t", key: "t"', "host-c"), ('kind: "Probe.example.com"', "host-b")):
        declare(f"{TYPE} {{ {origin} }}")
        assert "to the dump" in run("eval", "heat", *ON).err
        assert chosen(*ON, "-c", "more.json") == chosen(*ON, "-c", "-", stdin=Path("more.json").read_text()) == node
        snapshot = schedpolicy.load_snapshot("cluster.yaml", "more.json")
        assert schedpolicy.simulate("pod.yaml", snapshot, "heat.policy")["placements"][0]["node"] == node
    write(**{"schedpolicy.yaml": "inputs: {temps: {config_map: ops/t, key: u}}"})
    assert "has no key `u`" in run("eval", "heat", *ON, "-c", "more.json").err


def test_secrets_are_not_read():
    declare(f'{TYPE} {{ kind: "Secret" }}')
    assert "cannot read Secrets" in run("eval", "heat", *ON).err


@pytest.fixture
def prometheus():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append((urlsplit(self.path).path, parse_qs(urlsplit(self.path).query), self.headers["Authorization"]))
            is_sound = "query=temp" in self.path
            answer = {"status": "success", "data": {"resultType": "vector", "result": SERIES}, "warnings": ["slow"]}
            refusal = {"status": "error", "errorType": "bad_data", "error": "parse error"}
            self.send_response(404 if not self.path.startswith("/api") else 200 if is_sound else 400)
            self.end_headers()
            self.wfile.write(json.dumps(answer if is_sound else refusal).encode() * self.path.startswith("/api"))

        def log_message(self, *_):
            pass

    asked = []
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://me:hush@127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_a_query(prometheus):
    url, asked = prometheus
    declare(f"{TYPE} {{ query: 'temp{{a=\"b\"}}' }}")
    assert "--prometheus URL" in run("eval", "heat", *ON).err
    answer = document("simulate", "pod.yaml", *ON, "--prometheus", url, "--now", "1970-01-01T00:01:00Z")
    assert (answer["placements"][0]["node"], codes(answer)) == ("host-c", ["query-warning"])
    assert asked == [("/api/v1/query", {"query": ['temp{a="b"}'], "time": ["60"]}, "Basic bWU6aHVzaA==")]
    assert chosen(*ON, "--prometheus", url, *BOUND) == "host-b"
    refused = run("eval", "heat", *ON, "--prometheus", f"{url}/graph").err
    assert ("404" in refused, "hush" in refused) == (True, False)
    declare(f'{TYPE} {{ query: "(" }}')
    assert "parse error" in run("eval", "heat", *ON, "--prometheus", url).err
    assert "takes a server's URL" in run("eval", "heat", *ON, "--prometheus", "localhost:9090").err


def test_a_snapshot_answers_alone_with_the_declared_fields():
    assert document("snapshot", "saved.json", *ON, *BOUND)["inputs"] == ["temps"]
    assert document("snapshot", "again.json", "-c", "saved.json")["inputs"] == ["temps"]
    assert "hush" not in Path("saved.json").read_text()
    assert chosen("-c", "again.json", "-p", "heat.policy") == "host-b"
    assert chosen("-c", "again.json", "-p", "heat.policy", "--input", "temps=later.csv") == "host-c"
    declare("list[{node: text, value: float, owner: text?}]")
    assert "did not save the field `owner`" in run("eval", "heat", "-c", "saved.json", "-p", "heat.policy").err
    assert codes(document("snapshot", "bare.json", *ON)) == ["not-saved"]


def test_a_snapshot_is_not_written_over_an_input():
    write(**{"temps.json": '[{"node": "host-a", "value": 1}]'})
    assert "would lose data" in run("snapshot", "temps.json", *ON, "--input", "temps=temps.json").err


def test_anonymizing_renames_an_input_with_the_cluster():
    declare("list[{node: text, value: float, owner: text}]")
    assert document("snapshot", "saved.json", *ON, *BOUND, "--anonymize")["inputs"] == ["temps"]
    text = Path("saved.json").read_text()
    assert [word for word in ("hush", "host-") if word in text] == []
    assert chosen("-c", "saved.json", "-p", "heat.policy") == json.loads(text)["items"][1]["metadata"]["name"]


@pytest.mark.parametrize(
    ("owner", "rule"), [("hush", 'filter Ours { require: any(t.owner == "hush" for t in temps) }'), ("host-a:hush", "")]
)
def test_anonymizing_leaves_out_what_it_cannot_rename(owner, rule):
    declare("list[{node: text, value: float, owner: text}]", RULES + rule)
    write(**{"temps.csv": FILES["temps.csv"].replace("hush", owner)})
    answer = document("snapshot", "saved.json", *ON, *BOUND, "--anonymize")
    assert (answer["inputs"], codes(answer), "hush" in Path("saved.json").read_text()) == ([], ["not-saved"], False)
    run("snapshot", "whole.json", *ON, *BOUND)
    assert codes(document("snapshot", "saved.json", "-c", "whole.json", "--anonymize")) == ["not-saved"]


TIMELINE = """
inputs:
  temps: {0s: [{node: host-a, value: 90}, {node: host-b, value: 90}, {node: host-c, value: 90}], 5min: later.csv}
pods: {p: {at: 10s}}
"""


def test_a_timeline_changes_an_input_and_the_waiting_try_again():
    write(**{"day.yaml": TIMELINE})
    stays = [document("replay", "day.yaml", *ON, *more)["pods"][0] for more in ((), BOUND)]
    assert [(stay["node"], stay["waited"]) for stay in stays] == [("host-c", 290), ("host-b", 0)]


@pytest.mark.parametrize("subject", [("pod.yaml", *BOUND), ("--replay", "day.yaml")])
def test_a_sweep_sends_the_declared_fields_and_needs_no_file(subject, monkeypatch):
    def elsewhere(work, tasks, jobs):
        sent = pickle.dumps(work)
        assert b"hush" not in sent
        for name in ("temps.csv", "later.csv"):
            Path(name).unlink()
        yield from enumerate(map(pickle.loads(sent), tasks))

    write(**{"day.yaml": TIMELINE})
    monkeypatch.setattr(processes, "run_locally", elsewhere)
    assert document("sweep", "--seeds", "2", *subject, *ON)["runs"][0]["summary"]["placed"] == 1


def test_a_test_case_binds_a_file_or_values():
    case = "- {{name: {0}, inputs: {{{0}: {1}}}, cluster: [cluster.yaml], pod: {{}}, expect: {{node: host-b}}}}"
    for name, data, status in (
        ("temps", "temps.csv", 0),
        ("temps", "[{node: host-a, value: 5}]", 0),
        ("temp", "[]", 2),
    ):
        write(**{"heat.test.yaml": "policy: heat.policy\ncases:\n" + case.format(name, data)})
        assert run("test").status == status


def test_lint_needs_no_data():
    write(**{"heat.policy": f"input spare: map[int]\n{FILES['heat.policy']}"})
    assert [each["rule"] for each in document("lint", "heat.policy")["diagnostics"]] == ["unused-definition"]
    assert codes(document("lint", "heat.policy", "-c", "cluster.yaml")) == ["unbound-input"]
    assert codes(document("lint", "heat.policy", "-c", "cluster.yaml", *BOUND)) == []


def test_export_refuses_a_rule_that_reads_one():
    declare("float", "\nextends kube.default\noverride score ImageLocality { value: temps }")
    result = run("export", "heat.policy", "--to", "kube")
    assert (result.status != 0, "not-exportable" in result.err) == (True, True)
