import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

import schedpolicy
from schedpolicy.cli import application
from support.command import document, run

ANSWERS = [
    ("explain pod.yaml", 0),
    ("explain pod.yaml --strict", 0),
    ("explain pod.yaml --no-filter", 0),
    ("explain pod.yaml --node node-c", 0),
    ("explain pod.yaml -p serverless.policy --node node-b", 0),
    ("explain pod.yaml -c large.json", 0),
    ("explain urgent.json", 0),
    ("explain claim.json", 0),
    ("explain claim.json --strict", 1),
    ("explain huge.json", 1),
    ("explain deployment.yaml", 1),
    ("simulate", 0),
    ("simulate -c held.json", 0),
    ("simulate pod.yaml urgent.json --explain urgent --node node-c", 0),
    ("simulate claim.json --strict", 1),
    ("simulate deployment.yaml", 1),
    ("eval 1+1", 0),
    ("eval node.taints", 0),
    ("eval pod.requests --pod pod.yaml", 0),
    ("eval '1 div (node.pod_count - 1)'", 1),
    ("lint serverless.policy strategies node-order", 0),
    ("rules", 0),
    ("rules kube.default --params", 0),
]
REFUSALS = [
    ("explain pod.yaml --set strategy=bestfit", "best_fit"),
    ("explain pod.yaml --set stratgy=best_fit", "strategy"),
    ("explain pod.yaml --set strategy", "="),
    ("explain pod.yaml --set sample=3Gi", "--set"),
    ("explain pod.yaml --set 'weights={cpu: 0}'", "--set"),
    ("explain pod.yaml --now yesterday", "--now"),
    ("explain pod.yaml --now ''", "--now"),
    ("explain pod.yaml --node node-z", "no node `node-z`"),
    ("explain pod.yaml -p kube.defualt", "kube.default"),
    ("explain pod.yaml -o xml", "xml"),
    ("explain absent.yaml", "absent.yaml"),
    ("explain shop/mail", "-c"),
    ("simulate hot-nodes/cluster.yaml", "would join the sample cluster"),
    ("explain mail", "there is no cluster"),
    (f"explain pod.yaml -p {'a' * 300}", "neither a shipped policy nor a file"),
    ("explain - -c -", "only once"),
    ("simulate pod.yaml --node node-a", "--explain"),
    ("simulate pod.yaml --explain wbe", "`wbe`"),
    ("eval pod.name", "--pod"),
    ("eval node.name --node node-z", "no node `node-z`"),
    ("eval '1 +'", "expression:1"),
    ("rules kube.fti", "kube.fit"),
    ("rules --params", "rules kube.default --params"),
    ("explain pod.yaml -p ''", "`--policy` is empty"),
    ("simulate -c ''", "`--cluster` is empty"),
    ("capacity --profile ''", "`--profile` is empty"),
    ("eval 1 --pod ''", "`--pod` is empty"),
    ("export kube.default --to kube --merge ''", "`--merge` is empty"),
    ("export kube.default --to kube --profile ''", "`--profile` is empty"),
    ("init new --install-from ''", "`--install-from` is empty"),
    ("capacity -p hot-nodes/scheduler.yaml -p batch-dip/slo-config.yaml", "`--policy` can be given only once"),
    ("diff --base kube.default -p kube.per_pod -p serverless.policy", "`--policy` can be given only once"),
    ("replay batch-dip/timeline.yaml --now 2026-01-01T00:00:00Z", "No such option"),
]


@pytest.mark.parametrize(("command", "status"), ANSWERS)
def test_exit_status_and_schema(command, status):
    result = run(*shlex.split(command))
    assert result.status == status, result.err
    assert result.out
    document(*shlex.split(command))


@pytest.mark.parametrize(("command", "hint"), REFUSALS)
def test_unusable_input(command, hint):
    result = run(*shlex.split(command))
    assert (result.status, result.out) == (2, "")
    assert hint in result.err


def test_lint_errors_are_a_no():
    Path("wrong.policy").write_text("policy wrong\nfilter F { require: nod.unschedulable }\n")
    assert run("lint", "wrong.policy").status == 1
    assert [(found["file"], found["line"]) for found in document("lint", "wrong.policy")["diagnostics"]] == [
        ("wrong.policy", 2)
    ]


def test_lint_and_fmt_take_this_folder_by_default(monkeypatch):
    Path("project/deep").mkdir(parents=True)
    monkeypatch.chdir("project")
    Path("deep/wrong.policy").write_text("filter F {require: nod.unschedulable}\n")
    assert [found["file"] for found in document("lint")["diagnostics"]] == ["deep/wrong.policy"]
    assert run("fmt").out == "formatted deep/wrong.policy\n"


def test_every_option_has_help():
    for name, command in get_command(application()).commands.items():
        assert [each.name for each in command.params if not each.help] == [], name


def test_eval_gives_its_warnings_in_json():
    assert [each["rule"] for each in document("eval", "node.name")["warnings"]] == ["sample-cluster"]


def test_an_expression_may_begin_with_a_minus():
    assert run("eval", "--", "-node.pod_count").out.splitlines()[0] == "node-a  -2"


def test_an_unfiltered_node_is_not_said_to_fit():
    lines = run("explain", "pod.yaml", "--no-filter", "--node", "node-d").out.splitlines()
    assert lines[0] == "shop/web → node-c    8 nodes, not filtered · policy kube.default · built-in sample cluster"
    assert "node-d is taken as feasible" in lines


def test_a_narrow_terminal_gets_the_facts_below_the_answer():
    result = run("capacity", "-c", "batch-dip/cluster.yaml", "-p", "batch-dip/slo-config.yaml", columns=80)
    assert result.out.splitlines()[:2] == [
        "1 node, 4 pods to evict",
        "  policy slo-controller-config · snapshot of 2026-05-01 12:00",
    ]


def test_diff_shows_another_outcome_on_the_same_node():
    Path("waits.policy").write_text('extends kube.default\ntier later { require: true, outcome: "pipeline" }\n')
    arguments = ["pod.yaml", "--base", "kube.default", "-p", "waits.policy"]
    found = document("diff", *arguments)
    outcomes = {"base_outcome": "bind", "outcome": "pipeline", "base_victims": [], "victims": []}
    assert (found["changes"], found["outcome_changes"]) == ([], [{"pod": "shop/web", "node": "node-c", **outcomes}])
    lines = run("diff", *arguments).out.splitlines()
    assert lines[0].startswith("0 of 1 pod changed node, and 1 changed outcome")
    assert lines[-1].split() == ["shop/web", "node-c", "bind", "pipeline"]
    assert "| `shop/web` | `node-c` | `bind` | `pipeline` |" in run("diff", *arguments, "-o", "markdown").out


def test_a_pod_from_standard_input():
    assert run("explain", "-", stdin=Path("pod.yaml").read_text()) == run("explain", "pod.yaml")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("form", ["text", "json"])
def test_output_that_cannot_be_written_is_an_error(form):
    command = [sys.executable, "-c", "from schedpolicy.cli import main; main()", "rules", "kube.fit", "-o", form]
    with open("/dev/full", "w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr) == (
        2,
        "error[unwritable]: cannot write the output: no space left on device\n",
    )


def test_a_profile_may_be_meant_for_the_base_alone():
    base = "--base", "hot-nodes/scheduler.yaml", "--profile", "koord-scheduler"
    assert "koord-scheduler → kube.default" in run("diff", "pod.yaml", *base, "-p", "kube.default").out


@pytest.mark.parametrize("piped", ["hot-nodes/scheduler.yaml", "serverless.policy"])
def test_either_side_of_a_diff_with_a_profile_may_be_piped(piped):
    command = "diff pod.yaml --base hot-nodes/scheduler.yaml -p serverless.policy --profile koord-scheduler"
    result = run(*command.replace(piped, "-").split(), stdin=Path(piped).read_text())
    assert result.status == 0 and "koord-scheduler → serverless" in result.out


def test_simulate_hears_a_note_about_a_node_that_only_a_later_pod_brings_out():
    note = 'note N { when: pod.name == "api-5" and node.name == "node-b", text: "late", level: "not_evaluated" }'
    result = run("simulate", "deployment.yaml", "-p", "-", stdin=f"policy late\nextends kube.default\n{note}")
    assert "not evaluated: node-b: late" in result.out


def test_version():
    assert run("--version").out.startswith("schedpolicy 0.")


@pytest.mark.parametrize(("expression", "shown"), [("1Gi + 3Mi", "1Gi (1076887552 bytes)"), ("1Gi + 512Mi", "1.5Gi")])
def test_eval_does_not_round_bytes_away(expression, shown):
    assert run("eval", expression).out == f"{shown}\n"


@pytest.mark.parametrize("name", ["explain", "simulate"])
def test_the_api_answers_as_the_command_does(name):
    snapshot = schedpolicy.load_snapshot(Path("strategies/nodes.yaml"))
    policy = schedpolicy.load_policy("kube.default", params={"strategy": "best_fit"})
    printed = document(name, "deployment.yaml", "-c", "strategies/nodes.yaml", "--set", "strategy=best_fit")
    for _ in range(2):  # the first run must leave the snapshot and the policy as they were
        assert getattr(schedpolicy, name)("deployment.yaml", snapshot, policy) == printed


def test_the_api_says_what_it_assumed():
    assert run("snapshot", "saved.json", "-c", "tiers/heat.yaml").status == 0
    printed = document("explain", "pod.yaml", "-c", "saved.json")
    assert printed["decisions"][0]["assumed"] == "default-scheduler is kube.default, in its default configuration"
    assert schedpolicy.explain("pod.yaml", schedpolicy.load_snapshot("saved.json")) == printed


def test_the_api_raises_on_bad_input():
    with pytest.raises(schedpolicy.InputError, match="bestfit"):
        schedpolicy.load_policy("kube.default", params={"strategy": "bestfit"})


def test_a_comment_above_a_json_config_is_named():
    Path("config.json").write_text('// exported\n{\n  "kind": "KubeSchedulerConfiguration"\n}\n')
    result = run("import", "config.json")
    assert result.status == 2 and "no `//` comments" in result.err
