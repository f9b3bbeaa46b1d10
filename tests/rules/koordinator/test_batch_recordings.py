"""Batch and mid resources, against what the real koord-manager published."""

from pathlib import Path

import pytest
from oracle.batch_resources.compare import differences
from oracle.common import read_lines


@pytest.mark.parametrize("case", read_lines(Path(__file__).with_name("batch.jsonl.gz")), ids=lambda case: case["name"])
def test_the_real_manager_published_the_same(case, tmp_path):
    assert list(differences(case, tmp_path)) == []
