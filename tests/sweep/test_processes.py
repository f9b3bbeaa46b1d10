"""The job here is `eval`, so each task is the code that it runs."""

import os
import subprocess
import sys

from schedpolicy.tools.sweep.processes import Failed, run_locally

PID, DIE = "__import__('os').getpid()", "__import__('os')._exit(3)"


def test_a_dead_worker_or_an_exception_costs_one_run():
    answers = dict(run_locally(eval, ["1", DIE, "1 / 0", DIE, "print('noise') or 5"], jobs=2))
    died = Failed("its worker process died (exit status 3)")
    assert answers == {0: 1, 1: died, 2: Failed("ZeroDivisionError: division by zero"), 3: died, 4: 5}


def test_a_tiny_job_starts_no_process():
    assert dict(run_locally(eval, [PID, PID])) == {0: os.getpid(), 1: os.getpid()}


def test_a_slow_job_moves_to_processes(monkeypatch):
    monkeypatch.setattr("schedpolicy.tools.sweep.processes.monotonic", iter([0, 0, 60]).__next__)
    answers = dict(run_locally(eval, [PID, PID]))
    assert answers[0] == os.getpid() != answers[1] > 0


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from schedpolicy.tools.sweep.processes import run_locally\n"
        "print('begun')\n"
        "print(sorted(run_locally(abs, [-1, -2], jobs=2)))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("begun\n[(0, 1), (1, 2)]\n", "")
