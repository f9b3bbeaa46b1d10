"""Records which nodes get scored, pod after pod, when percentageOfNodesToScore cuts the search short."""

from random import Random

from .cluster import Cluster
from .common import CONFIG_HEADER, Obj, make, pod_key
from .gen_placement import HOST, ZONE
from .loader import loaded, put
from .scheduler import TRACING, start_scheduler
from .trace import Trace

_REGION = "topology.kubernetes.io/region"
_OLD_ZONE, _OLD_REGION = (f"failure-domain.beta.kubernetes.io/{name}" for name in ("zone", "region"))


def _node(rng: Random, index: int, cordoned: float) -> Obj:
    name = f"node-{index:04d}"
    labels = {HOST: name}
    for key, share, values in (
        (ZONE, 0.9, "aaabbc"),
        (_REGION, 0.7, "xxy"),
        (_OLD_ZONE, 0.1, "ad"),
        (_OLD_REGION, 0.1, "xz"),
    ):
        if rng.random() < share:
            labels[key] = rng.choice(values)
    room = {"cpu": rng.choice(["4", "8", "16"]), "memory": rng.choice(["16Gi", "32Gi"]), "pods": "110"}
    spec = {"unschedulable": rng.random() < cordoned}
    return make("v1", "Node", name, {"labels": labels}, spec=spec, status={"allocatable": room})


def _pod(index: int) -> Obj:
    container = {"name": "app", "image": "app:1", "resources": {"requests": {"cpu": "500m", "memory": "1Gi"}}}
    return make("v1", "Pod", f"pod-{index}", {"namespace": "default"}, spec={"containers": [container]})


def generate_sampling(seed: int) -> Obj:
    """With more than one thread the real scheduler's sample is not repeatable."""
    rng = Random(seed)
    count, percentage, cordoned = rng.randint(200, 450), rng.choice([0, 0, 10, 45]), rng.choice([0.1, 0.3])
    return {
        "name": f"seed-{seed}-sampling",
        "config": {**CONFIG_HEADER, "percentageOfNodesToScore": percentage, "parallelism": 1},
        "objects": [_node(rng, i, cordoned) for i in range(count)],
        "pods": [_pod(i) for i in range(8)],
    }


def record_sampling(cluster: Cluster, run: Obj) -> Obj:
    """Each pod is created once the one before it is bound; all go through one scheduler process."""
    steps = []
    with loaded(cluster, run["objects"]) as objects, start_scheduler(cluster, run["config"], TRACING) as scheduler:
        trace = Trace(scheduler)
        for pod in run["pods"]:
            attempt = trace.outcome(pod_key(put(cluster.api, pod)))
            steps.append({"evaluated": attempt.evaluated, "totals": attempt.totals})
    return {**run, "objects": objects, "expected": steps}
