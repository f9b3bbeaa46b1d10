"""Records one case: load it, run a fresh koord-scheduler, and let it take the steps one by one."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..api import Api, object_path
from ..cluster import Cluster, start_cluster
from ..common import Obj, OracleError, make, of_kind, pod_key, wait_for
from ..crds import install_crds
from ..loader import put
from ..process import LOOPBACK, Child, running
from ..scheduler import write_config
from ..trace import Trace
from .generate import NAMESPACES, PRIORITIES

_FLAGS = [
    *("--port=0", f"--address={LOOPBACK}", "--secure-port=0", f"--bind-address={LOOPBACK}"),
    *("--enable-network-topology-manager=true", "--debug-filters", "--vmodule=schedule_one=10,server=3"),
    # With WatchListClient, a reservation is taken off twice, from the scheduler's start until its node is updated.
    "--feature-gates=SchedulerAsyncPreemption=false,SchedulerPopFromBackoffQ=false,WatchListClient=false",
]
_REJECTED = re.compile(
    r'Failed to filter for Pod "(.+?)" on Node "(.+?)", failedPlugin: \w*, schedulingPhaseBeingInvoked: , reason: (.*)'
)
_STORED = ("pods/", "minions/", "events/", "slo.koordinator.sh/", "scheduling.sigs.k8s.io/")
_QUIET = 1.5  # seconds without a change, after which a gang is taken to have got all that it will
_GATE = [{"name": "example.com/turn"}]


@contextmanager
def koordinator_cluster(crds: Path) -> Iterator[Cluster]:
    with start_cluster() as cluster:
        install_crds(cluster.api, crds)
        for name in (*NAMESPACES, "koordinator-system"):
            put(cluster.api, make("v1", "Namespace", name))
        for name, value in PRIORITIES.items():
            put(cluster.api, make("scheduling.k8s.io/v1", "PriorityClass", name, value=value))
        yield cluster


def record(cluster: Cluster, case: Obj) -> Obj:
    """Every pod exists from the start. One that is alone in its step waits behind a gate until its turn."""
    api, steps = cluster.api, []
    try:
        objects = [_put(api, obj) for obj in case["objects"]]
        has_gang = case["name"].startswith("gang")
        for index, pods in enumerate(case["steps"]):
            gates = {} if has_gang and index == 0 else {"schedulingGates": _GATE}
            objects += [put(api, pod | {"spec": pod["spec"] | gates}) for pod in pods]
        before = {pod_key(pod): pod for pod in of_kind(objects, "Pod")}
        with _scheduler(cluster, case["config"]) as scheduler:
            trace = Trace(scheduler)
            if of_kind(objects, "ElasticQuota"):
                time.sleep(0.5)  # its controller scales every min once, as it starts
            for index, pods in enumerate(case["steps"]):
                if has_gang and index == 0:
                    _wait_until_quiet(api)
                else:
                    api.call("PATCH", object_path(pods[0]), {"spec": {"schedulingGates": None}})
                    wait_for("a verdict", lambda pod=pods[0]: _has_verdict(api.get(pod)), timeout=20)
                    wait_for("its log line", lambda pod=pods[0]: trace.peek(pod_key(pod)).finished, timeout=20)
                after = _pods(api)
                changed = [pod for key, pod in after.items() if _version(pod) != _version(before[key])]
                steps.append({"attempts": _attempts(scheduler, trace, pods), "changed": changed})
                before = after
                if any(pod["status"].get("nominatedNodeName") and "nodeName" not in pod["spec"] for pod in changed):
                    break  # what follows depends on when the scheduler tries that pod again
    finally:
        for prefix in _STORED:
            cluster.erase(prefix)
    return case | {"objects": objects, "steps": steps}


def _put(api: Api, obj: Obj) -> Obj:
    if obj["kind"] != "NodeMetric":
        return put(api, obj)
    listing = f"/apis/{obj['apiVersion']}/nodemetrics"
    stored = api.call("POST", listing, obj)
    return api.call("PUT", f"{listing}/{obj['metadata']['name']}/status", stored | {"status": obj["status"]})


@contextmanager
def _scheduler(cluster: Cluster, config: Obj) -> Iterator[Child]:
    with running("koord-scheduler", [write_config(cluster, config), *_FLAGS], cluster.directory) as child:
        wait_for("koord-scheduler", lambda: child.check_alive() or "Handlers synced" in child.log.read_text())
        yield child


def _pods(api: Api) -> dict[str, Obj]:
    pods = api.call("GET", "/api/v1/pods")["items"]
    for pod in pods:
        pod["metadata"].pop("managedFields", None)
    return {pod_key(pod): {"apiVersion": "v1", "kind": "Pod", **pod} for pod in pods}


def _version(obj: Obj) -> str:
    return str(obj["metadata"]["resourceVersion"])


def _has_verdict(pod: Obj) -> bool:
    conditions = pod["status"].get("conditions", [])
    return any(each["type"] == "PodScheduled" and each.get("reason") != "SchedulingGated" for each in conditions)


def _wait_until_quiet(api: Api) -> None:
    seen = None
    while (versions := [_version(pod) for pod in _pods(api).values()]) != seen:
        seen = versions
        time.sleep(_QUIET)


def _attempts(scheduler: Child, trace: Trace, pods: list[Obj]) -> dict[str, Obj]:
    rejected = _REJECTED.findall(scheduler.log.read_text())
    found = {}
    for key in map(pod_key, pods):
        if (attempt := trace.peek(key)).error and len(pods) == 1:
            raise OracleError(f"the scheduler failed on {key}: {attempt.error}")
        reasons = {node: reason for pod, node, reason in reversed(rejected) if pod == key}
        found[key] = {"reasons": reasons, "scores": attempt.scores, "message": attempt.failure or attempt.error}
    return found
