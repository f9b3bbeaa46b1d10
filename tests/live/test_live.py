"""`--live`, against a script that stands in for kubectl."""

import subprocess
from pathlib import Path

import pytest
import yaml

from schedpolicy.cluster.live import GROUPS, resource_of
from support.command import EXAMPLES, ROOT, document, run

POD = "acme-shop/acme-api"
UNKNOWN = 'error: the server doesn\'t have a resource type "nodes"'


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
def test_every_command_only_reads_and_reports_a_forbidden_kind(kubectl, command, monkeypatch):
    monkeypatch.chdir(kubectl)
    (kubectl / "services.err").write_text("Error from server (Forbidden): services is forbidden")
    result = run(*command, "--context", "my prod")
    assert result.status in (0, 1) and "could not list Service (forbidden)" in result.err
    expected = {f"get {resource_of(kind)} -A -o json" for kind in GROUPS} | {"version -o json"}
    assert set((kubectl / "calls").read_text().splitlines()) == {f"--context=my prod {call}" for call in expected}


@pytest.mark.parametrize(
    ("complaint", "reported", "strict_status"),
    [
        (UNKNOWN, "not installed in the cluster: NodeMetrics", 0),
        (f"couldn't get resource list for metrics.k8s.io/v1beta1: down. {UNKNOWN}", "NodeMetrics (failed: ", 1),
        ("Error from server (Forbidden): no", "NodeMetrics (forbidden)", 1),
        ("Error from server (Timeout): slow", "NodeMetrics (failed: Error from server (Timeout): slow)", 1),
    ],
)
def test_an_unread_kind_is_reported_even_from_a_snapshot(kubectl, complaint, reported, strict_status):
    (kubectl / "nodes.metrics.k8s.io.err").write_text(complaint)
    assert run("snapshot", kubectl / "saved.json", "--live").status == 0
    clean = kubectl / "clean.policy"
    clean.write_text("extends kube.default\n")
    for source in (["--live"], ["-c", kubectl / "saved.json"]):
        assert run("lint", clean, *source, "--strict").status == strict_status
        assert [reported in each["message"] for each in document("lint", clean, *source)["warnings"]] == [True]
        result = run("verify", *source, "--strict")
        assert reported in result.err and result.status == strict_status


@pytest.mark.parametrize("resource", ["nodes", "pods"])
def test_nodes_and_pods_are_required(kubectl, resource):
    (kubectl / f"{resource}.err").write_text("Error from server (Forbidden): no")
    result = run("simulate", "--live")
    assert result.status == 2 and f"cannot list the cluster's {resource}: Error from server" in result.err


def test_output_that_was_cut_short_is_refused(kubectl):
    (kubectl / "pods.out").write_text((kubectl / "pods.out").read_text()[:-40])
    assert run("simulate", "--live").status == 2


def test_no_kubectl(kubectl):
    (kubectl / "kubectl").unlink()
    result = run("simulate", "--live")
    assert result.status == 2 and "cannot run kubectl" in result.err


@pytest.mark.parametrize("version", ["v1.31.2", "v1.340.0"])
def test_another_version(kubectl, version):
    (kubectl / ".out").write_text(f'{{"serverVersion": {{"gitVersion": "{version}"}}}}')
    assert f"runs Kubernetes {version}, and 1.34 is what is modelled" in run("explain", POD, "--live").err


def test_printed_commands_write_a_dump(kubectl):
    target = kubectl / "it's a $dump.json"
    commands = run("snapshot", target, "--print-commands").out
    assert not (kubectl / "calls").exists()
    (kubectl / "nodes,pods.out").write_text("".join((kubectl / f"{r}.out").read_text() for r in ("nodes", "pods")))
    subprocess.run(["/bin/sh", "-c", commands], check=True)
    assert document("verify", "-c", target)["pending"]["agree"] == 1


def test_the_documented_role_grants_exactly_what_is_read():
    page = Path(ROOT, "docs", "live-clusters.md").read_text()
    rules = yaml.safe_load(page.split("```yaml")[1].split("```")[0])["rules"]
    granted = {f"{name}.{rule['apiGroups'][0]}".removesuffix(".") for rule in rules for name in rule["resources"]}
    assert granted == set(map(resource_of, GROUPS))
    assert all(rule["verbs"] == ["list"] for rule in rules)
