"""Command line: PYTHONPATH=tests python -m oracle.koordinator BINARIES CRDS OUT."""

import argparse
import os
import signal
import sys
import tempfile
import time
from pathlib import Path

from ..common import OracleError, write_lines
from .compare import differences
from .corpus import chosen
from .generate import generate
from .record import koordinator_cluster, record


def main() -> int:
    parser = argparse.ArgumentParser(prog="oracle.koordinator", description="record, compare, and keep a covering few")
    parser.add_argument("binaries", type=Path, help="the folder of koord-scheduler")
    parser.add_argument("crds", type=Path, help="a folder of Koordinator's CRDs")
    parser.add_argument("out", type=Path)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--count", type=int, default=300)
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # unwind, so children and files are cleaned up
    os.environ["PATH"] = f"{args.binaries}{os.pathsep}{os.environ['PATH']}"
    seeds = range(args.first_seed, args.first_seed + args.count)
    with koordinator_cluster(args.crds) as cluster:
        recorded = [record(cluster, generate(seed, int(time.time()))) for seed in seeds]
    write_lines(args.out, chosen(recorded))
    with tempfile.TemporaryDirectory() as folder:
        differing = {case["name"]: found for case in recorded if (found := differences(case, Path(folder)))}
    for name, found in differing.items():
        print(name, *found, sep="\n  ")
    print(f"{len(recorded) - len(differing)} of {len(recorded)} cases agree")
    return int(bool(differing))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OracleError, OSError) as problem:
        sys.exit(f"oracle: {problem}")
