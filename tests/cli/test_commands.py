import shlex
from pathlib import Path

import pytest

import schedpolicy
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
    ("explain - -c -", "only once"),
    ("simulate pod.yaml --node node-a", "--explain"),
    ("simulate pod.yaml --explain wbe", "`wbe`"),
    ("eval pod.name", "--pod"),
    ("eval node.name --node node-z", "no node `node-z`"),
    ("eval '1 +'", "expression:1"),
    ("rules kube.fti", "kube.fit"),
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


def test_a_pod_from_standard_input():
    assert run("explain", "-", stdin=Path("pod.yaml").read_text()) == run("explain", "pod.yaml")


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


def test_the_api_raises_on_bad_input():
    with pytest.raises(schedpolicy.InputError, match="bestfit"):
        schedpolicy.load_policy("kube.default", params={"strategy": "bestfit"})
