"""Records random workloads, and lists where schedpolicy differs."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from ..common import write_lines
from .compare import differences
from .generate import generate
from .record import controllers, record

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("binaries", type=Path, help="the folder of vc-controller-manager and vc-webhook-manager")
parser.add_argument("crds", type=Path, help="the folder of Volcano's CRDs")
parser.add_argument("recording", type=Path)
parser.add_argument("--first-seed", type=int, default=0)
parser.add_argument("--count", type=int, default=60)
options = parser.parse_args()
with controllers(options.binaries.resolve(), options.crds) as (cluster, shared):
    cases = record(cluster, shared, [generate(options.first_seed + step) for step in range(options.count)])
write_lines(options.recording, cases)
with TemporaryDirectory() as folder:
    found = {case["name"]: faults for case in cases if (faults := list(differences(case, Path(folder))))}
for name, faults in found.items():
    print(name, *faults, sep="\n  ")
print(f"{len(cases) - len(found)} of {len(cases)} agree")
raise SystemExit(bool(found))
