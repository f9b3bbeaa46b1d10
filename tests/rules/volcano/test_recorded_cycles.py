"""One cycle of the real Volcano scheduler: recorded, and with VOLCANO_CRDS and ORACLE_COUNT, live."""

import os
from pathlib import Path

import pytest
from oracle.common import read_lines
from oracle.volcano.compare import differences
from oracle.volcano.generate import generate
from oracle.volcano.record import Crashed, record, volcano_cluster

from support.live import SEEDS

RECORDED = read_lines(Path(__file__).with_name("cycles.jsonl.gz"))


@pytest.fixture(scope="module")
def cluster():
    with volcano_cluster(Path(os.environ["VOLCANO_CRDS"])) as running:
        yield running


@pytest.mark.parametrize("seed", SEEDS)
def test_live(seed, cluster, tmp_path):
    try:
        case = record(cluster, generate(seed))
    except Crashed:
        pytest.skip("Volcano crashed")
    found, _ = differences(case, tmp_path)
    if found and case["expected"]["loses_victims"]:
        pytest.xfail("Volcano lost sight of a victim that it had spared")
    assert found == []


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["name"])
def test_recorded(case, tmp_path):
    assert differences(case, tmp_path)[0] == []


def test_a_changed_recording_differs(tmp_path):
    case = next(each for each in RECORDED if each["expected"]["bound"] and "preempt" not in each["features"])
    assert differences(case | {"expected": case["expected"] | {"bound": {}}}, tmp_path)[0]
