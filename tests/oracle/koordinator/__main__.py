"""Command line: PYTHONPATH=tests python -m oracle.koordinator BINARIES CRDS OUT."""

import os
import signal
import sys
import time

from ..common import OracleError, read_options, report, write_lines
from .compare import differences
from .corpus import chosen
from .generate import generate
from .record import koordinator_cluster, record


def main() -> int:
    description = "Records random cases, keeps a covering few, and lists where schedpolicy differs."
    options = read_options(description, "koord-scheduler", "Koordinator", count=300, first_seed=1000)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # unwind, so children and files are cleaned up
    os.environ["PATH"] = f"{options.binaries}{os.pathsep}{os.environ['PATH']}"
    with koordinator_cluster(options.crds) as cluster:
        recorded = [record(cluster, generate(seed, int(time.time()))) for seed in options.seeds]
    write_lines(options.recording, chosen(recorded))
    return report(recorded, differences)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OracleError, OSError) as problem:
        sys.exit(f"oracle: {problem}")
