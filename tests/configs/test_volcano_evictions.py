"""Volcano's preempt, reclaim, capacity and task-topology, to a policy and back."""

import json
from random import Random

import pytest
import yaml
from oracle.volcano.configs import config

from support.command import run

FEATURES = ["preempt", "reclaim", "capacity", "topology", "switches", "spread"]
FULL = {
    "actions": "enqueue, allocate, reclaim, backfill",
    "tiers": [{"plugins": [{"name": name} for name in ("priority", "gang", "predicates", "task-topology")]}],
}


def imported(text, folder):
    (file := folder / "config.yaml").write_text(text)
    result = run("import", file)
    assert result.status == 0, result.err
    return result.out


@pytest.mark.parametrize("seed", range(12))
def test_a_config_comes_back_from_its_policy(seed, tmp_path):
    rng = Random(seed)
    features = {name for name in FEATURES if rng.random() < 0.6}
    features |= {"hierarchy"} if "capacity" in features and seed % 2 else set()
    (policy := tmp_path / "own.policy").write_text(text := imported(json.dumps(config(rng, features)), tmp_path))
    assert "not_evaluated" not in text
    exported = run("export", policy, "--to", "volcano", "--merge", tmp_path / "config.yaml")
    assert (exported.status, exported.err) == (0, "")
    assert imported(exported.out, tmp_path) == text


def test_merging_keeps_what_the_policy_says_nothing_of(tmp_path):
    (file := tmp_path / "config.yaml").write_text(yaml.safe_dump(FULL))
    result = run("export", "volcano.default", "--to", "volcano", "--merge", file)
    merged = yaml.safe_load(result.out)
    assert merged["actions"] == FULL["actions"]
    assert {"name": "task-topology"} in merged["tiers"][0]["plugins"]
    assert "also runs `reclaim`, `task-topology`" in result.err


def test_votes_that_a_new_config_cannot_hold_are_refused(tmp_path):
    (file := tmp_path / "own.policy").write_text(
        'extends volcano.stock, volcano.preempt\nset preempt_votes = [["drf"], ["priority"]]\n'
    )
    result = run("export", file, "--to", "volcano")
    assert result.status == 1 and "preempt_votes" in result.err
