"""`--live`, against a script that stands in for kubectl."""

import json
import subprocess
from pathlib import Path
from unittest.mock import patch

import pytest
import yaml

from schedpolicy.cluster.kinds.registry import LISTED
from support.command import EXAMPLES, ROOT, document, run

POD = "acme-shop/acme-api"
METRICS = "nodes.metrics.k8s.io"


def test_explain_shows_both_messages_and_what_it_assumed(kubectl):
    result = run("explain", POD, "--live")
    assert (result.status, result.err) == (1, "")
    assert "assumed: default-scheduler is kube.default, in its default configuration" in result.out
    assert "its scheduler said: 0/2 nodes are available: 1 Insufficient cpu" in result.out
    assert "schedpolicy says:   the same" in result.out
    (decision,) = document("explain", POD, "--live", "-p", "kube.taints")["decisions"]
    assert (decision["message"], "assumed" in decision) == (None, False)
    assert decision["scheduler_message"].startswith("0/2 nodes")


@pytest.mark.parametrize(
    "command",
    [
        ["explain", POD],
        ["simulate"],
        ["capacity"],
        ["eval", "node.name"],
        ["verify"],
        ["snapshot", "out.json"],
        ["lint", EXAMPLES / "serverless.policy"],
    ],
    ids=lambda command: command[0],
)
def test_every_command_only_reads_and_in_three_calls(kubectl, command, monkeypatch):
    monkeypatch.chdir(kubectl)
    (kubectl / "services.err").write_text('Error from server (Forbidden): services is forbidden: User "hunter2"')
    result = run(*command, "--context", "my prod")
    assert result.status in (0, 1) and "hunter2" not in result.err
    calls = [call.removeprefix("--context=my prod ") for call in (kubectl / "calls").read_text().splitlines()]
    if command[0] == "explain":  # it reads only the kubeconfig
        assert calls.pop() == "config view --minify -o jsonpath={..namespace}"
    assert calls[:2] == ["get --raw /version", "api-resources -o name"] and len(calls) == 3
    verb, resources, rest = calls[2].split(" ", 2)
    assert (verb, sorted(resources.split(",")), rest) == (
        "get",
        sorted(kind.resource for kind in LISTED.values()),
        "-A -o json",
    )


@pytest.mark.parametrize(
    ("is_served", "complaint", "cause"),
    [
        (False, "", "not installed"),
        (False, "error: unable to retrieve the complete list of server APIs: metrics.k8s.io/v1beta1: stale", "failed"),
        (True, f'Error from server (Forbidden): {METRICS} is forbidden: User "hunter2" cannot list', "forbidden"),
        (True, f"Error from server (ServiceUnavailable): hunter2 is busy (get {METRICS})", "failed"),
        (True, 'error: Get "https://hunter2:6443/apis": unexpected EOF', "failed"),
    ],
)
def test_a_snapshot_has_an_unread_kinds_cause_and_not_kubectls_words(kubectl, is_served, complaint, cause):
    if is_served:
        (kubectl / f"{METRICS}.err").write_text(complaint)
    else:
        (kubectl / "served.out").write_text((kubectl / "served.out").read_text().replace(METRICS, ""))
        (kubectl / "served.sh").write_text(f"echo '{complaint}' >&2")
    result = run("snapshot", saved := kubectl / "saved.json", "--live")
    assert result.status == 0 and f"not read: NodeMetrics ({cause})\n" in result.out
    stamp = json.loads(saved.read_text())["schedpolicy"]
    assert stamp["unread"] == {"NodeMetrics": cause} and len(stamp["listed"]) == len(LISTED) - 1
    assert "hunter2" not in saved.read_text()


@pytest.mark.parametrize("said", ["(Forbidden): {} is forbidden", "(Expired): the continue parameter is too old"])
@pytest.mark.parametrize("resource", ["nodes", "pods"])
def test_nodes_and_pods_are_required(kubectl, resource, said):
    (kubectl / f"{resource}.err").write_text(f"Error from server {said.format(resource)}")
    result = run("simulate", "--live")
    assert result.status == 2 and f"cannot list the cluster's {resource}: Error from server" in result.err


def test_output_that_was_cut_short_is_refused(kubectl):
    (kubectl / "pods.out").write_text((kubectl / "pods.out").read_text()[:-40])
    assert run("simulate", "--live").status == 2


def test_no_kubectl(kubectl):
    (kubectl / "kubectl").unlink()
    result = run("simulate", "--live")
    assert result.status == 2 and "cannot run kubectl" in result.err


@pytest.mark.parametrize("version", ["v1.30.2", "v1.340.0"])
def test_another_version(kubectl, version):
    (kubectl / "version.out").write_text(f'{{"gitVersion": "{version}"}}')
    assert f"Kubernetes {version[1:]} is outside 1.31 to 1.37" in run("explain", POD, "--live").err


def test_printed_commands_write_a_dump(kubectl):
    target = kubectl / "it's a $dump.json"
    commands = run("snapshot", target, "--print-commands").out
    assert not (kubectl / "calls").exists()
    subprocess.run(["/bin/sh", "-c", commands], check=True)
    assert document("verify", "-c", target)["pending"]["agree"] == 1


def test_the_documented_role_grants_exactly_what_is_read():
    page = Path(ROOT, "docs", "cluster.md").read_text()
    *rules, configs = yaml.safe_load(page.split("```yaml")[1].split("```")[0])["rules"]
    assert (configs["resources"], configs["verbs"], len(configs["resourceNames"])) == (["configmaps"], ["get"], 2)
    granted = {f"{name}.{rule['apiGroups'][0]}".removesuffix(".") for rule in rules for name in rule["resources"]}
    assert granted == {kind.resource for kind in LISTED.values()}
    assert all(rule["verbs"] == ["list"] for rule in rules)


@pytest.mark.parametrize(("flags", "namespace"), [([], "shop"), (["-n", "ops"], "ops")])
def test_a_manifest_is_in_the_contexts_namespace(kubectl, flags, namespace):
    (kubectl / "view.out").write_text("shop")
    manifest = kubectl / "pod.yaml"
    manifest.write_text("{kind: Pod, metadata: {name: new}, spec: {containers: [{name: c}]}}")
    assert document("explain", manifest, "--live", *flags)["decisions"][0]["pod"] == f"{namespace}/new"


@pytest.mark.parametrize("flags", [["-n", ""], ["-n", "Shop"], ["--replicas", "-1"], ["--replicas", "all"]])
def test_a_bad_namespace_or_count_is_refused_before_the_cluster_is_read(kubectl, flags):
    result = run("simulate", EXAMPLES / "pod.yaml", "--live", *flags)
    assert result.status == 2 and "error[usage]" in result.err and not (kubectl / "calls").exists()


def test_the_plugin_reads_the_cluster_unasked_and_passes_on_a_kubeconfig(kubectl):
    with patch("schedpolicy.console.program.sys", argv=["kubectl-schedpolicy"]):
        assert "acme-shop/" in run("explain").out
    (kubectl / "calls").unlink()
    run("explain", "--kubeconfig", "mine")
    assert (kubectl / "calls").read_text().startswith("--kubeconfig=mine get --raw /version")


def test_field_reads_a_live_cluster(kubectl):
    results = document("eval", 'field(node, "kind") as text', "--live")["results"]
    assert {each["value"] for each in results} == {"Node"}


def test_an_input_lists_its_kind_once(kubectl, tmp_path):
    (policy := tmp_path / "p.policy").write_text(
        'input pools: list[{spec: {weight: int}}] { kind: "Pool.example.com" }'
    )
    arguments = "eval", "sum(each.spec.weight for each in pools)", "--live", "-p", policy
    (kubectl / "Pool.example.com.out").write_text(
        '{"apiVersion": "example.com/v1", "kind": "Pool", "spec": {"weight": 7}}'
    )
    assert run(*arguments).out == "7\n"
    assert (kubectl / "calls").read_text().count("get Pool.example.com -A -o json") == 1
    (kubectl / "Pool.example.com.err").write_text("Error from server (Forbidden): no")
    assert "cannot read `Pool.example.com`: Error from server (Forbidden)" in run(*arguments).err
