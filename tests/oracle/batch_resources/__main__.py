"""Records random nodes under random colocation configs, and lists where schedpolicy differs."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ..common import write_lines
from .compare import differences
from .generate import generate
from .record import managed_cluster, record

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binaries", type=Path, help="the folder of koord-manager")
parser.add_argument("crds", type=Path, help="the folder of Koordinator's CRDs")
parser.add_argument("recording", type=Path)
parser.add_argument("--first-seed", type=int, default=0)
parser.add_argument("--count", type=int, default=30)
options = parser.parse_args()
with managed_cluster(options.crds) as cluster:
    seeds = range(options.first_seed, options.first_seed + options.count)
    cases = [record(cluster, options.binaries.resolve(), generate(seed, int(time.time()))) for seed in seeds]
write_lines(options.recording, cases)
with TemporaryDirectory() as folder:
    found = {case["name"]: faults for case in cases if (faults := list(differences(case, Path(folder))))}
for name, faults in found.items():
    print(name, *faults, sep="\n  ")
print(f"{len(cases) - len(found)} of {len(cases)} agree")
raise SystemExit(bool(found))
