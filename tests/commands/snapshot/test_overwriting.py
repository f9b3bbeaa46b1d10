import json
import os
from pathlib import Path

import pytest

from support.command import run

NODE = {"kind": "Node", "metadata": {"name": "a", "annotations": {"own": "x"}}, "status": {"capacity": {"cpu": "4"}}}
SERIES = [{"metric": {"node": "a"}, "value": [1772359860, "1"]}]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dumps").mkdir()
    Path("dumps/prod.json").write_text(json.dumps(NODE))
    Path("cpu.json").write_text(json.dumps({"status": "success", "data": {"resultType": "vector", "result": SERIES}}))
    Path("top.json").write_text('{"policy": "top", "extends": "base.json"}')
    Path("base.json").write_text('{"policy": "base", "extends": "kube.default"}')
    Path("schedpolicy.yaml").write_text("cluster: dumps/prod.json\n")
    os.symlink("dumps/prod.json", "soft.json")
    os.link("dumps/prod.json", "hard.json")


@pytest.mark.parametrize(
    "typed",
    [
        "dumps/prod.json --anonymize",
        "dumps/prod.json -c dumps/../dumps/prod.json",
        "dumps/prod.json -c dumps",
        "dumps/prod.json -c soft.json",
        "dumps/prod.json -c -",
        "soft.json -c dumps/prod.json",
        "hard.json -c dumps/prod.json",
        "cpu.json -c dumps -c cpu.json=cpu:cores",
        "top.json -p top.json",
        "base.json -p top.json",
    ],
)
def test_an_input_is_not_overwritten(typed):
    target = Path(typed.split()[0])
    before = target.read_text()
    result = run("snapshot", *typed.split(), stdin=before)
    assert result.status == 2 and f"`{target}` is an input" in result.err
    assert target.read_text() == before


@pytest.mark.parametrize("name", ["saved.json", "saved.json.gz"])
def test_a_snapshot_may_grow_in_place_but_not_be_anonymized(name):
    for more in ([], [], ["-c", name], ["-c", name, "-c", "cpu.json=cpu:cores"]):
        assert run("snapshot", name, *more).status == 0
    before = Path(name).read_bytes()
    assert run("snapshot", name, "-c", name, "--anonymize").status == 2
    assert Path(name).read_bytes() == before


def test_a_piped_dump_that_has_logs_is_not_overwritten():
    marker = "logs for container c of pod x/p ====\n"
    before = Path("dumps/prod.json").read_text() + f"\n==== START {marker}a line\n==== END {marker}"
    Path("info.json").write_text(before)
    result = run("snapshot", "info.json", "-c", "-", stdin=before)
    assert result.status == 2 and Path("info.json").read_text() == before and "is an input" in result.err
