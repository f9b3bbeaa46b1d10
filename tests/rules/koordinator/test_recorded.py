"""Decisions of the real koord-scheduler, and its stock config. docs/recording.md says how to record more."""

import json
from pathlib import Path

import pytest
from oracle.common import read_lines
from oracle.koordinator.compare import differences
from oracle.koordinator.configs import config

from support.command import run

CASES = read_lines(Path(__file__).with_name("scheduler.jsonl.gz"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_real_scheduler_decided_alike(case, tmp_path):
    assert differences(case, tmp_path) == []


def test_the_stock_config_is_the_stock_policy(tmp_path):
    """An export is refused unless it reads back as the same policy, and this one changes nothing."""
    (stock := tmp_path / "stock.json").write_text(json.dumps(config(), indent=2))
    merged = run("export", "koord.stock", "--to", "koordinator", "--merge", stock)
    assert (merged.status, merged.err) == (0, "")
    assert run("import", "-", stdin=merged.out).out == run("import", stock).out


def test_an_export_of_the_stock_policy_imports_as_the_stock_config():
    exported = run("export", "koord.stock", "--to", "koordinator").out
    assert run("import", "-", stdin=exported).out == run("import", "-", stdin=json.dumps(config())).out


def test_a_merge_keeps_the_plugins_that_the_policy_lacks(tmp_path):
    (stock := tmp_path / "stock.json").write_text(json.dumps(config(), indent=2))
    merged = run("export", "koord.load_aware", "--to", "koordinator", "--merge", stock)
    assert "also runs" in merged.err
    assert "koord.numa, koord.gang" in run("import", "-", stdin=merged.out).out


@pytest.mark.parametrize("topic", ["gang", "quota"])
def test_an_anonymized_snapshot_places_as_many_and_names_nobody(topic, tmp_path):
    for case in [each for each in CASES if each["name"].startswith(topic)][:3]:
        items = [
            each | {"spec": each["spec"] | {"schedulingGates": []}} if each["kind"] == "Pod" else each
            for each in case["objects"]
        ]
        dump, saved = tmp_path / f"{case['name']}.json", tmp_path / f"{case['name']}-saved.json"
        dump.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
        assert run("snapshot", saved, "-c", dump, "--anonymize").status == 0
        answers = [json.loads(run("simulate", "-c", each, "-o", "json").out)["placements"] for each in (dump, saved)]
        assert [each["outcome"] for each in answers[0]] == [each["outcome"] for each in answers[1]] != []
        assert "shop" not in saved.read_text()
