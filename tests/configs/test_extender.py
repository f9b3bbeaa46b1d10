from pathlib import Path

import pytest
import yaml

from schedpolicy.cluster.policies import load_shipped, load_source
from schedpolicy.cluster.versions import DEFAULT_VERSION
from schedpolicy.configs.exporter import obstacles
from schedpolicy.configs.extender.limits import overruled, refusals, scheduler_name
from schedpolicy.configs.extender.scheduler_config import second_scheduler
from schedpolicy.core.diagnostics import Source
from schedpolicy.dsl.linker import catalog
from schedpolicy.inputs.profiles import load_file

CASES = yaml.safe_load(Path(__file__).with_name("extender.yaml").read_text())
HEAD = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}
SERVABLE = ("kube.default", "gpu.", "crane.", "trimaran.", "cost.", "gke.", "openshift.")


def loaded(text):
    return load_source(Source("p.policy", text))


def assert_marked(found, text, mark):
    wanted = {f"p.policy:{n}": line.partition(mark)[2] for n, line in enumerate(text.splitlines(), 1) if mark in line}
    said = {each.span.place: f"{each.message}; {each.help}" for each in found}
    assert list(said) == list(wanted), said
    assert all(words in said[place] for place, words in wanted.items()), said


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_what_is_refused_and_overruled(case):
    policy = loaded(text := case["policy"])
    assert_marked(refusals(policy), text, "#! ")
    if "#! " not in text:
        config = Source("c.yaml", yaml.safe_dump(HEAD | {"profiles": [case.get("profile", {})]}))
        assert_marked(overruled(policy, load_file(config, None).policies[0]), text, "#? ")
        exported = second_scheduler(policy, DEFAULT_VERSION, "s", ("n", "l")).policy
        assert_marked(overruled(policy, exported), "" if "exported" in case else text, "#? ")


@pytest.mark.parametrize("name", [name for name in catalog.shipped() if name.startswith(SERVABLE)])
def test_shipped_policies_are_served_whole(name):
    policy = load_shipped(name)
    assert refusals(policy) == []
    assert overruled(policy) == [] or not policy.of_kind("filter")  # a library


def test_a_policy_that_only_lacks_the_stock_filters_switches_none_off():
    policy = loaded("filter Few { require: node.pod_count < 5 }")
    config = second_scheduler(policy, DEFAULT_VERSION, "s", ("n", "l"))
    assert "filter" not in yaml.safe_load(config.text)["profiles"][0]["plugins"]
    assert "extend `kube.default`" in overruled(policy, config.policy)[0].help


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("policy packer", "schedpolicy"),
        ("policy koord-scheduler", "schedpolicy"),
        ('param scheduler_name: text = "packer"', "packer"),
        ('param scheduler_name: text = "default-scheduler"', "schedpolicy"),
        ('param scheduler_name: text = ""', "schedpolicy"),
    ],
)
def test_the_schedulers_name(text, name):
    assert scheduler_name(loaded(f"{text}\nextends kube.default")) == name


@pytest.mark.parametrize(
    ("target", "text", "points"),
    [
        ("kube", "filter Few { require: node.pod_count < 5 }", [True]),
        ("eks", "override score ImageLocality { value: 1 }", [True]),
        ("koordinator", 'set strategy = "best_fit"', [True]),
        ("kube", "score Few { value: node.pod_count }\noverride preempt { may_evict: false }", [True, False]),
        ("kube", 'score Few { value: node.pod_count }\nassign seat { value: "a" }', [False, False]),
    ],
)
def test_other_targets_point_to_the_extender_where_it_runs_the_line(target, text, points):
    found = obstacles(loaded(f"extends kube.default\n{text}"), target)
    assert ["--to extender" in each.help for each in found] == points
    assert not any("remove it" in each.help and "--to extender" in each.help for each in found)
