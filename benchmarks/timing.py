"""Times work in this process, or in one of its own."""

import os
import subprocess
import sys
from dataclasses import dataclass
from statistics import median_high
from tempfile import TemporaryDirectory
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


def as_in_ci(*command, runs, statuses=(0,)):
    """The median of several runs, each with an empty cache folder."""
    costs = []
    for _ in range(runs):
        with TemporaryDirectory() as cache:
            costs.append(_once([str(part) for part in command], statuses, os.environ | {"XDG_CACHE_HOME": cache}))
    return median_high(costs)


def in_turns(commands, runs):
    """The quickest run of each. They alternate, so that a busy spell on the machine slows them alike."""
    return map(min, zip(*([process(*command) for command in commands] for _ in range(runs)), strict=True))


def _once(command, statuses, environment=None):
    start = perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode in statuses, f"{command} ended with {child.returncode}"
    return Cost(perf_counter() - start, usage.ru_maxrss / 1024)
