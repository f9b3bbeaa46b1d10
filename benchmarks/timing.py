"""Times work in this process, or in one of its own."""

import os
import subprocess
import sys
from statistics import median
from time import perf_counter
from typing import NamedTuple

SCHEDPOLICY = (sys.executable, "-c", "from schedpolicy.cli import main; main()")
RUNS = 3


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak resident memory


def timed(work):
    start = perf_counter()
    return work(), perf_counter() - start


def medians(measure, runs=RUNS):
    """Of each of the numbers that `measure` gives. It times every side, so that a busy spell slows them alike."""
    return [median(side) for side in zip(*(measure() for _ in range(runs)), strict=True)]


def processes(*commands, runs=RUNS, statuses=(0,)):
    """The median cost of each, from start to exit."""
    found = medians(lambda: [part for command in commands for part in _once(command, statuses)], runs)
    return list(map(Cost, found[::2], found[1::2]))


def _once(command, statuses):
    start = perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    assert child.returncode in statuses, f"{command} ended with {child.returncode}"
    return perf_counter() - start, usage.ru_maxrss / 1024
