"""Records random workloads, and lists where schedpolicy differs."""

from ..common import read_options, report, write_lines
from .compare import differences
from .generate import generate
from .record import controllers, record

options = read_options(__doc__, "vc-controller-manager and vc-webhook-manager", "Volcano", count=60)
with controllers(options.binaries, options.crds) as (cluster, shared):
    cases = record(cluster, shared, list(map(generate, options.seeds)))
write_lines(options.recording, cases)
raise SystemExit(report(cases, differences))
