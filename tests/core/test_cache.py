import subprocess
import sys

import pytest

from schedpolicy.core.cache import cached
from support.command import EXAMPLES


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "schedpolicy"


def test_work_is_done_once_for_the_same_inputs_and_again_for_others(folder):
    assert cached("x", b"a", lambda: b"first") == b"first"
    assert cached("x", b"a", lambda: b"second") == b"first"
    assert cached("x", b"b", lambda: b"third") == b"third"


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:-1]),
        lambda path: path.write_bytes(path.read_bytes().replace(b"first", b"worst")),
        lambda path: (path.unlink(), path.mkdir()),
        lambda path: path.parent.chmod(0o777),
    ],
)
def test_a_damaged_or_exposed_cache_is_not_served(folder, damage):
    cached("x", b"a", lambda: b"first")
    damage(next(folder.iterdir()))
    assert cached("x", b"a", lambda: b"again") == b"again"


def test_a_folder_that_cannot_be_made_costs_only_the_work(folder):
    folder.write_text("a file")
    assert cached("x", b"a", lambda: b"built") == b"built"


def test_runs_that_fill_one_cache_at_once_agree_with_one_that_reads_it(folder):
    command = [sys.executable, "-c", "from schedpolicy.cli import main; main()", "explain", "pod.yaml", "--node=node-a"]
    together = [subprocess.Popen(command, cwd=EXAMPLES, stdout=subprocess.PIPE) for _ in range(2)]
    outputs = [process.communicate()[0] for process in together]
    assert any(folder.iterdir())
    assert b"rules/kube/fit.policy" in outputs[0]
    assert outputs == [subprocess.run(command, cwd=EXAMPLES, stdout=subprocess.PIPE, check=True).stdout] * 2
