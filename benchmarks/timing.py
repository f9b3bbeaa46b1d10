"""Times work in this process, or in one of its own."""

import os
import subprocess
import sys
from dataclasses import dataclass
from time import perf_counter

SCHEDPOLICY = (sys.executable, "-c", "from schedpolicy.cli import main; main()")


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float  # peak resident memory


def timed(work):
    start = perf_counter()
    return work(), perf_counter() - start


def process(*command, runs=1, statuses=(0,)):
    """The quickest of several runs, from start to exit."""
    return min(_once([str(part) for part in command], statuses) for _ in range(runs))


def in_turns(commands, runs):
    """The quickest run of each. They alternate, so that a busy spell on the machine slows them alike."""
    return map(min, zip(*([process(*command) for command in commands] for _ in range(runs)), strict=True))


def _once(command, statuses):
    start = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode in statuses, f"{command} ended with {child.returncode}"
    return Cost(perf_counter() - start, usage.ru_maxrss / 1024)
