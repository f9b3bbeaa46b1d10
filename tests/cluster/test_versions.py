"""Where a run's version of Kubernetes comes from, and what carries it."""

import json
from pathlib import Path

import pytest

import schedpolicy
from schedpolicy.cluster.versions import KubeVersion
from support.command import document, run

EXAMPLE = Path(__file__).parents[2] / "examples/upgrade"
POD = EXAMPLE / "encoder.yaml"


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def cluster(kubelet):
    """The example's pod goes to `even` up to 1.35, and then to `lopsided`."""
    file = Path(f"cluster-{kubelet}.yaml")
    file.write_text((EXAMPLE / "cluster.yaml").read_text().replace("v1.34.3", kubelet))
    return file


def policy(text):
    Path("own.policy").write_text(f"extends kube.default\n{text}\n")
    return "own.policy"


def answer(*arguments):
    found = document("explain", POD, *arguments)
    return found["decisions"][0]["node"], *found["kubernetes"].values()


@pytest.mark.parametrize(
    ("kubelet", "options", "expected"),
    [
        ("v1.36.2-eks-1", "", ("lopsided", "1.36.2", "kubelet")),
        ("v1.36.2", "-p kube.per_pod", ("lopsided", "1.36.2", "kubelet")),
        ("v1.36.2", "--set version=v1.34.1-gke.100", ("even", "1.34.1", "set")),
        ("v1.36.2", "--set version=1.34", ("even", "1.34", "set")),
        ("v1.36.2", "-p koord.load_aware", ("even", "1.35", "scheduler")),
        ("fake", "", ("even", "1.34", "default")),
        ("fake", "--set version=1.40", ("lopsided", "1.40", "set")),
    ],
)
def test_the_version_and_its_origin(kubelet, options, expected):
    assert answer("-c", cluster(kubelet), *options.split()) == expected


def test_the_heading_names_it():
    assert "Kubernetes 1.36.2 (newest kubelet)" in run("explain", POD, "-c", cluster("v1.36.2")).out


@pytest.mark.parametrize(("kubelet", "is_outside"), [("v1.30.9", 1), ("v1.31.0", 0), ("v1.37.9", 0), ("v1.38.0", 1)])
def test_a_version_that_is_not_modelled_is_warned_of(kubelet, is_outside):
    warnings = document("explain", POD, "-c", cluster(kubelet))["warnings"]
    assert [each["rule"] for each in warnings] == ["other-version"] * is_outside


@pytest.mark.parametrize("text", ["1", "2.1", "1.x", "1.33.x", "latest", "1.33.1.1"])
def test_what_is_no_version_is_refused(text):
    result = run("explain", POD, "--set", f"version={text}")
    assert result.status == 2
    assert "such as 1.36" in result.err


@pytest.mark.parametrize("number", ["1.9", "1.33.5", "1.33.6", "1.33", "1.34.0", "1.40"])
def test_python_and_policies_order_versions_alike(number):
    found = document("eval", 'version.since("1.33.6")', "--set", f"version={number}")["results"][0]["value"]
    assert found == KubeVersion(number).since("1.33.6") == (number not in ("1.9", "1.33.5"))


@pytest.mark.parametrize("name", ["volcano.default", "koord.load_aware"])
def test_other_schedulers_keep_their_answers(name):
    old, new = (document("explain", POD, "-c", cluster(each), "-p", name) for each in ("v1.31.4", "v1.37.0"))
    assert old == new


def test_a_policy_can_set_it():
    assert answer("-c", cluster("v1.33.1"), "-p", policy('set version = "1.36"')) == ("lopsided", "1.36", "policy")


@pytest.mark.parametrize("own", ['param version: text = "a"', 'let version = "a"'])
def test_a_policy_keeps_its_own_version(own):
    given = "-c", cluster("v1.36.2"), "-p", policy(f'{own}\nfilter Own {{ require: version == "a" }}')
    assert answer(*given) == ("lopsided", "1.36.2", "kubelet")
    assert answer(*given, "--set", "kube.version.version=1.35") == ("even", "1.35", "set")
    if own.startswith("param"):
        assert answer(*given, "--set", "version=1.35") == (None, "1.36.2", "kubelet")


def test_a_config_follows_it():
    Path("config.yaml").write_text("apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n")
    assert answer("-c", cluster("v1.36.2"), "-p", "config.yaml")[0] == "lopsided"


@pytest.mark.parametrize("flags", [[], ["--anonymize"]])
def test_a_snapshot_keeps_its_numbers_and_the_server_wins(flags):
    assert run("snapshot", "saved.json", "-c", cluster("v1.36.2-secret"), *flags).status == 0
    text = Path("saved.json").read_text()
    assert "secret" not in text
    assert answer("-c", "saved.json")[1:] == ("1.36.2", "kubelet")
    saved = json.loads(text)
    saved["schedpolicy"]["serverVersion"] = "v1.37.1+k3s1"
    Path("saved.json").write_text(json.dumps(saved))
    assert answer("-c", "saved.json")[1:] == ("1.37.1", "server")


def test_the_base_of_a_diff_keeps_the_version_of_the_cluster():
    found = document("diff", POD, "-c", cluster("v1.35.1"), "--base", "kube.default", "--set", "version=1.37")
    assert [(each["base"], each["node"]) for each in found["changes"]] == [("even", "lopsided")]
    assert (found["base_kubernetes"]["version"], found["kubernetes"]["version"]) == ("1.35.1", "1.37")


def test_a_diff_says_that_it_admits_pods_once():
    Path("pod.yaml").write_text(POD.read_text() + "  resources: {requests: {cpu: 3}}\n")
    given = "diff", "pod.yaml", "--base", "kube.default", "--set", "version=1.37", "-c"
    assert [each["rule"] for each in document(*given, cluster("v1.33.1"))["warnings"]] == ["not-evaluated"]
    assert not document(*given, cluster("v1.34.1"))["warnings"]


def test_sweep_and_replay_carry_it():
    given = "-c", cluster("v1.36.2"), "-p", policy('filter New { require: version.since("1.36") }')
    runs = document("sweep", POD, *given, "--vary", "sample=50%,100%", "--jobs", "1")["runs"]
    assert [each["summary"]["placed"] for each in runs] == [1, 1]
    runs = document("sweep", POD, *given, "--vary", "version=1.35,1.40", "--jobs", "1")["runs"]
    assert [each["summary"]["placed"] for each in runs] == [0, 1]
    Path("timeline.yaml").write_text("pods: {job: {at: 0s, requests: {cpu: 1}}}\n")
    assert document("replay", "timeline.yaml", *given)["summary"]["placed"] == 1


def test_a_loaded_policy_follows_each_snapshot():
    loaded = schedpolicy.load_policy("kube.default")
    snapshots = (schedpolicy.load_snapshot(cluster(each)) for each in ("v1.36.2", "v1.35.1"))
    assert [schedpolicy.explain(POD, each, loaded)["decisions"][0]["node"] for each in snapshots] == [
        "lopsided",
        "even",
    ]
