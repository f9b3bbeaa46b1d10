import gzip
import json
import re
from pathlib import Path
from unittest.mock import patch

import pytest

import schedpolicy
from schedpolicy.commands.snapshot.vocabulary import LOADED_ANNOTATIONS
from support.command import ROOT, document, run

FORMAT_1 = Path(__file__).with_name("format-1.json")  # never rewritten: files like it must open for good


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "saved.json"


def test_format_1_opens():
    snapshot = schedpolicy.load_snapshot(FORMAT_1)
    assert (snapshot.observed_at, snapshot.coverage.server_version) == (1772359860, "v1.34.3")
    unread = {kind: why for kind, why in snapshot.coverage.unread.items() if why != "not saved"}
    assert snapshot.coverage.unread["ResourceQuota"] == "not saved"
    assert unread == {"PersistentVolume": "forbidden"} and "Service" in snapshot.coverage.listed
    assert document("explain", "shop/web", "-c", FORMAT_1)["decisions"][0]["node"] == "n1"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda text: text.replace('"formatVersion":1', '"formatVersion":2'), "format 2, and this schedpolicy reads"),
        (lambda text: text.replace('"formatVersion":1', '"formatVersion":"x"'), "is damaged"),
        (lambda text: text.removesuffix("]}\n"), "ends in the middle"),
    ],
)
def test_refused(saved, change, said):
    saved.write_text(change(FORMAT_1.read_text()))
    result = run("simulate", "-c", saved)
    assert result.status == 2 and said in result.err


def test_secrets_go_and_facts_stay(dump, saved):
    assert document("snapshot", saved, "-c", dump)["annotations"] == ["schedpolicy/strategy"]
    assert "hunter2" not in saved.read_text()
    before, after = map(schedpolicy.load_snapshot, (dump, saved))
    assert [(n.allocatable, n.usage) for n in after.nodes] == [(n.allocatable, n.usage) for n in before.nodes]
    assert after.observed_at == before.observed_at
    assert document("verify", "-c", saved) == document("verify", "-c", dump)


def test_gzip(dump, saved, tmp_path):
    for target in (saved, tmp_path / "saved.json.gz"):
        run("snapshot", target, "-c", dump)
    assert gzip.decompress((tmp_path / "saved.json.gz").read_bytes()) == saved.read_bytes()


@pytest.mark.parametrize(
    ("condition", "is_any"),
    [
        ('"acme.example/" + "token" in node.annotations', False),
        ('"acme.example/" + pod.name in node.annotations', False),
        ('(if pod.priority > 0 then "a" else "acme.example/token") in node.annotations', False),
        (
            'any(k in node.annotations for k in ["a", "acme.example/token"]) or any(k == "" for k in pod.gates)',
            False,
        ),
        ('any(each.key in node.annotations for each in [{key: "acme.example/token", n: 1}])', False),
        ("pod.name in node.annotations", True),
        ("any(key in node.annotations for key in pod.gates)", True),
    ],
)
def test_a_given_policy_keeps_its_annotations(dump, saved, tmp_path, condition, is_any):
    (tmp_path / "own.policy").write_text(f"policy own\nfilter F {{ require: {condition} }}\n")
    arguments = "snapshot", saved, "-c", dump, "-p", tmp_path / "own.policy"
    if is_any:
        assert run(*arguments).status == 2 and not saved.exists()
    found = document(*arguments, *["--with-secrets"] * is_any)
    assert found["annotations"] == ["acme.example/token", "schedpolicy/strategy"]
    assert [each["rule"] for each in found["warnings"]] == ["all-annotations"] * is_any


def test_annotations_that_loading_names_are_kept():
    source = "".join(path.read_text() for path in (ROOT / "cluster").glob("*.py"))
    named = re.findall(r'(?:_ANNOTATION = |annotations\.get\()"([^"]+)"|"([^"]+)" in metadata\.annotations', source)
    assert set() < {one or other for one, other in named} <= LOADED_ANNOTATIONS


def test_anonymized(dump, saved):
    assert "Still readable" in run("snapshot", saved, "-c", dump, "--anonymize").out
    assert "acme" not in saved.read_text()
    assert "7" in json.loads(saved.read_text())["items"][0]["metadata"]["labels"].values()
    before, after = map(schedpolicy.load_snapshot, (dump, saved))
    assert after.nodes[0].name < after.nodes[1].name
    assert (after.nodes[0].usage, after.pods[0].usage) == (before.nodes[0].usage, before.pods[0].usage)
    ours, theirs = (document("explain", s.pods[0].key, "-c", f) for s, f in ((before, dump), (after, saved)))
    scores = [each["decisions"][0]["nodes"][0]["scores"] for each in (ours, theirs)]
    assert scores[0] == scores[1] and scores[0]["ImageLocality"] > 0


def test_an_interrupted_snapshot_leaves_the_old_file(dump, saved, tmp_path):
    saved.write_text("old")
    with patch("os.fsync", side_effect=KeyboardInterrupt):
        assert run("snapshot", saved, "-c", dump).status != 0
    assert (saved.read_text(), list(tmp_path.iterdir())) == ("old", [saved])


@pytest.mark.parametrize("arguments", [["x.yaml", "-c", FORMAT_1], ["x.json"], ["x.json.gz", "--print-commands"]])
def test_usage(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("snapshot", *arguments).status == 2
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("pod", range(3))
def test_anonymized_volumes_still_pin_their_pods(saved, pod):
    dump = FORMAT_1.with_name("volumes.yaml")
    run("snapshot", saved, "-c", dump, "--anonymize")
    assert "acme" not in saved.read_text()
    for file in (dump, saved):
        snapshot = schedpolicy.load_snapshot(file)
        (decision,) = document("explain", snapshot.pods[pod].key, "-c", file)["decisions"]
        assert [node["status"] for node in decision["nodes"]] == ["rejected", "feasible"]


@pytest.mark.parametrize("time", ["9999-12-31T23:59:59-10:00", "0001-01-01T00:00:00+10:00"])
def test_a_time_that_cannot_be_written_is_located(saved, tmp_path, time):
    (tmp_path / "in.yaml").write_text(f"kind: Node\nmetadata:\n  name: a\n  creationTimestamp: '{time}'\n")
    result = run("snapshot", saved, "-c", tmp_path / "in.yaml")
    assert result.status == 2 and "in.yaml:4" in result.err and "years 1 to 9999" in result.err
    assert not saved.exists()


def test_a_support_bundles_errors_are_not_kept(dump, saved, tmp_path):
    (folder := tmp_path / "bundle" / "cluster-resources").mkdir(parents=True)
    (folder / "nodes.json").write_text('[{"metadata": {"name": "a"}}]')
    (folder / "pvs-errors.json").write_text('["persistentvolumes is forbidden: User hunter2 cannot list"]')
    (folder / "services-errors.json").write_text('{"hunter2": "Get https://hunter2:6443: EOF"}')
    found = document("snapshot", saved, "-c", folder.parent)
    assert found["unread"] == {"PersistentVolume": "forbidden", "Service": "failed"}
    assert "hunter2" not in saved.read_text()


def test_of_a_groups_topology_and_sub_groups_only_their_presence_is_kept(dump, saved, tmp_path):
    spec = {"networkTopology": {"highestTierName": "hunter2"}, "subGroupPolicy": [{"name": "hunter2"}]}
    (tmp_path / "group.json").write_text(json.dumps({"kind": "PodGroup", "metadata": {"name": "g"}, "spec": spec}))
    for more in ([], ["--anonymize"]):
        assert run("snapshot", saved, "-c", dump, "-c", tmp_path / "group.json", *more).status == 0
        (group,) = schedpolicy.load_snapshot(saved).table("PodGroup").values()
        assert group.unevaluated == ("networkTopology", "sub-groups") and "hunter2" not in saved.read_text()
