"""Records a case with volumes. No controller completes a binding here, so the decision is read from the log alone."""

import re

from .cluster import Cluster
from .common import Obj, pod_key, wait_for
from .loader import loaded, put
from .record import _condition, _preemption
from .scheduler import TRACING, start_scheduler
from .trace import Trace

_RESERVED = re.compile(r'"AssumePodVolumes".* pod="default/pending" node="(\w+)"')


def record_storage(cluster: Cluster, case: Obj) -> Obj:
    pod = case["pod"]
    expected = dict.fromkeys(("reasons", "scores", "chosen", "message", "nominated"))
    expected |= {"feasible": [], "totals": {}, "victims": []}
    with loaded(cluster, case["objects"]) as objects:
        admitted = put(cluster.api, pod)
        if gated := _condition(admitted, "PodScheduled"):
            return case | {"objects": objects, "expected": expected | {"message": gated["message"]}}
        modules = [f"{flag},binder=4" if flag.startswith("--vmodule=") else flag for flag in TRACING]
        with start_scheduler(cluster, case["config"], modules) as scheduler:
            trace = Trace(scheduler)
            wait_for(
                "a decision",
                lambda: _RESERVED.search(scheduler.log.read_text()) or trace.peek(pod_key(pod)).finished,
                20,
            )
            attempt, reserved = trace.peek(pod_key(pod)), _RESERVED.search(scheduler.log.read_text())
            if attempt.failure:
                nominated, victims = _preemption(cluster.api, pod, attempt.failure, objects)
                expected |= {"message": attempt.failure, "nominated": nominated, "victims": victims}
            else:
                chosen = attempt.chosen or reserved[1]
                expected |= {"chosen": chosen, "feasible": sorted(attempt.totals) or [chosen]}
                expected |= {"totals": attempt.totals, "scores": attempt.scores}
    return case | {"objects": objects, "expected": expected}
