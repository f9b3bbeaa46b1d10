"""The cases beside this file, whose clusters are written as support/koordinator.py describes.

A case runs under `set` (params), `args` (LoadAwareSchedulingArgs), `slo` (the ConfigMap) or `policy` (text).
`says` holds a part of each remark that is expected. Warnings and simulation marks that it omits must be absent.
"""

import json
from pathlib import Path

import pytest
import yaml

from schedpolicy.cluster.policies import load_source
from schedpolicy.configs.importer import translate
from schedpolicy.core.diagnostics import Source
from support.command import document, run
from support.koordinator import ago, full_name, objects, pod, scheduler_config, slo_config, write


def each_case(name):
    cases = yaml.safe_load((Path(__file__).parent / f"{name}.yaml").read_text())
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


def config_of(case):
    if "args" in case:
        return scheduler_config(case["args"])
    return slo_config(case["slo"]) if "slo" in case else case.get("policy")


def options(case, folder, policy):
    if text := config_of(case):
        policy = folder / ("own.policy" if "policy" in case else "config.json")
        policy.write_text(text)
    settings = [f"--set={name}={value}" for name, value in case.get("set", {}).items()]
    return ["-c", write(folder / "cluster.json", objects(case)), "-p", policy, "--now", ago(0), *settings]


def assert_remarks(case, found):
    remarks = [f"{key}: {text}" for key in ("not_evaluated", "simulation_only", "notes") for text in found[key]]
    says = case.get("says", [])
    assert [part for part in says if not any(part in remark for remark in remarks)] == [], remarks
    routine = ("notes: offline", " dips by ", "goes by the published")
    assert [remark for remark in remarks if not any(part in remark for part in (*says, *routine))] == []


@each_case("placement")
def test_placement(case, tmp_path):
    incoming = write(tmp_path / "pod.json", [pod("new", case.get("pod", {"requests": 2}))])
    given = options(case, tmp_path, "koord.heat")
    [decision] = document("explain", incoming, *given, "--node", "n")["decisions"]
    [node] = decision["nodes"]
    reasons = [reason for failure in node["failures"] for reason in failure["reasons"]]
    assert reasons == ([f"node(s) {case['rejected']}"] if "rejected" in case else [])
    assert_remarks(case, decision)
    if "score" in case:
        assert node["scores"]["LoadAwareScheduling"] == case["score"]


@each_case("values")
def test_value(case, tmp_path):
    incoming = write(tmp_path / "pod.json", [pod("new", case.get("pod", {}))])
    expression = f"[{', '.join(f'number({each})' for each in case['is'])}]"
    [result] = document("eval", expression, "--pod", incoming, *options(case, tmp_path, "koord.load"))["results"]
    assert result["value"] == list(case["is"].values())


@each_case("capacity")
def test_capacity(case, tmp_path):
    found = document("capacity", *options(case, tmp_path, "koord.colocation"), "--node", "n")
    [node], wanted = found["nodes"], case.get("is", {})
    assert {name: node["capacity"][full_name(name)] for name in wanted} == wanted
    evictions = {
        each["rule"]: [each["release"], *(victim.removeprefix("default/") for victim in each["victims"])]
        for each in node["evictions"]
    }
    assert evictions == case.get("evicts", {})
    assert [warning["rule"] for warning in found["warnings"]] == case.get("warnings", [])
    assert_remarks(case, found)


@each_case("translations")
def test_translation(case):
    [profile] = translate(Source("config.json", config_of(case))).profiles
    sets = [line for line in profile.text.splitlines() if line.startswith("set ")]
    assert sets == ['set version = "1.35"'] * ("koord.heat" in profile.text) + case["sets"]
    assert load_source(Source("imported.policy", profile.text)).warnings == ()


@each_case("mistakes")
def test_mistake(case, tmp_path):
    (config := tmp_path / "config.json").write_text(config_of(case))
    [found] = json.loads(run("lint", config, "-o", "json").out)["diagnostics"]
    assert (found["severity"], found["rule"]) == (case.get("severity", "error"), case["rule"])
    assert case["says"] in f"{found['message']} {found['help']}"


@pytest.mark.parametrize("settings", [{}, {"prod_thresholds": "{cpu: 55%}"}, {"filter_aggregation": "p95"}])
def test_a_nominated_pod_is_no_part_of_the_load(settings, tmp_path):
    nominee = pod("nominee", {"requests": 90, "priority": 10}) | {"status": {"nominatedNodeName": "n"}}
    case = {"report": {"usage": 10}, "set": {"aggregated_thresholds": "{cpu: 60%}", "filter_window": "5min"} | settings}
    given = options(case, tmp_path, "koord.load_aware")
    write(tmp_path / "cluster.json", [*objects(case), nominee])
    incoming = write(tmp_path / "pod.json", [pod("new", {"requests": 2})])
    assert document("explain", incoming, *given)["decisions"][0]["node"] == "n"


def test_a_node_config_takes_whole_numbers(tmp_path):
    setting = "[{selector: [], settings: {podWarmupDurationSeconds: 60}}]"
    given = options({"set": {"node_configs": setting}}, tmp_path, "koord.reclaim")
    assert document("eval", "pooled.podWarmupDurationSeconds", *given)["results"][0]["value"] == 60
