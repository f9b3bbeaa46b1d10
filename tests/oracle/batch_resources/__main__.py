"""Records random nodes under random colocation configs, and lists where schedpolicy differs."""

import time

from ..common import read_options, report, write_lines
from .compare import differences
from .generate import generate
from .record import managed_cluster, record

options = read_options(__doc__, "koord-manager", "Koordinator", count=30)
with managed_cluster(options.crds) as cluster:
    cases = [record(cluster, options.binaries, generate(seed, int(time.time()))) for seed in options.seeds]
write_lines(options.recording, cases)
raise SystemExit(report(cases, differences))
