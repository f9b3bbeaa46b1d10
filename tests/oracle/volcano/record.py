"""Records one case: load it, let a fresh vc-scheduler run a single cycle, and read its log and its writes."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..api import Api, object_path
from ..cluster import Cluster, start_cluster
from ..common import Obj, OracleError, make, of_kind, pod_key, terminating, wait_for
from ..crds import install_crds
from ..gen_placement import NAMESPACES
from ..loader import put
from ..process import running
from .generate import CLASSES

_FLAGS = [
    *("--scheduler-conf=conf/volcano.json", "--schedule-period=1h", "--leader-elect=false", "--v=5"),
    *("--enable-healthz=false", "--enable-metrics=false", "--enable-pprof=false", "--cache-dumper=false"),
    "--node-worker-threads=1",
]
_LASTING = [*CLASSES, *(make("v1", "Namespace", name) for name in NAMESPACES)]
_STORED = ("pods/", "minions/", "events/", "scheduling.volcano.sh/")
_NOT_ADMITTED = re.compile(r"Job <(\S+)> Queue <\S+> skip allocate, reason: job status is pending")
_LINES = re.compile(
    r"After (?P<verb>allocated|pipelined|unpipelined) Task <(?P<pod>.+?)> to Node <(?P<node>.+?)>"
    r"|Remove Task <(?P<removed>.+?)> on node"
    r"|Prioritize nodeScoreMap for task<(?P<scored>.+?)> is: map\[(?P<scores>.*)\]"
    r"|\] Enter (?P<action>\w+) \.\.\."
)


class Crashed(OracleError):
    """Volcano panics if task-topology counts a pod a second time, after its job was undone."""


@contextmanager
def volcano_cluster(crds: Path) -> Iterator[Cluster]:
    with start_cluster() as cluster:
        install_crds(cluster.api, crds)
        for obj in _LASTING:
            put(cluster.api, obj)
        (cluster.directory / "conf").mkdir()
        yield cluster


def record(cluster: Cluster, case: Obj) -> Obj:
    api = cluster.api
    (cluster.directory / "conf" / "volcano.json").write_text(json.dumps(case["config"]))
    try:
        objects = [_put(api, obj) for obj in case["objects"]]
        environment = {"DEBUG_SOCKET_DIR": str(cluster.directory / "sockets")}
        with running(
            "vc-scheduler", [f"--kubeconfig={cluster.kubeconfig}", *_FLAGS], cluster.directory, environment
        ) as child:
            wait_for("a cycle", lambda: child.check_alive() or "End scheduling" in child.log.read_text())
            pods, log = _settled_pods(api), child.log.read_text()
        if "panic.go" in log:
            raise Crashed(case["name"])
        if f"with <{len(of_kind(objects, 'PodGroup'))}> Job" not in log or "unmarshal config" in log:
            raise OracleError(f"{case['name']}: the cycle did not start from the case")
    finally:
        for prefix in _STORED:
            cluster.erase(prefix)
    waiting = {pod_key(pod) for pod in of_kind(objects, "Pod") if "nodeName" not in pod["spec"]}
    expected = _read(log, {pod["metadata"]["name"]: pod_key(pod) for pod in pods}) | {
        "bound": {
            pod_key(pod): pod["spec"]["nodeName"]
            for pod in pods
            if pod_key(pod) in waiting and "nodeName" in pod["spec"]
        },
        "evicted": sorted(terminating(pods) - terminating(objects)),
        "loses_victims": "Reserve plugin VolumeBinding failed" in log,
        "not_admitted": sorted(set(_NOT_ADMITTED.findall(log))),
    }
    return case | {"objects": [*_LASTING, *objects], "expected": expected}


def _put(api: Api, obj: Obj) -> Obj:
    stored = put(api, obj)
    if obj["kind"] == "Queue":
        return api.call("PUT", object_path(obj) + "/status", stored | {"status": obj["status"]})
    return stored


def _settled_pods(api: Api) -> list[Obj]:
    """Binding and evicting go on for a moment after the cycle."""
    last, quiet = None, 0
    while quiet < 3:
        time.sleep(0.1)
        pods = api.call("GET", "/api/v1/pods")["items"]
        versions = [pod["metadata"]["resourceVersion"] for pod in pods]
        last, quiet = versions, quiet + 1 if versions == last else 0
    return [{"kind": "Pod", **pod} for pod in pods]


def _read(log: str, keys: dict[str, str]) -> Obj:
    """Every node that a pod was given, in order, whether or not it kept it; and those that it has at the end."""
    choices, held, scores, action = [], {}, {}, ""
    for line in _LINES.finditer(log):
        if line["action"]:
            action, scores = line["action"].lower(), {}
        elif line["scored"]:
            scores[line["scored"]] = {name: float(score) for name, score in re.findall(r"(\S+):(\S+)", line["scores"])}
        elif line["removed"] or line["verb"] == "unpipelined":
            held.pop(line["pod"] or keys[line["removed"]], None)
        else:
            choices.append(
                {"action": action, "pod": line["pod"], "node": line["node"], "scores": scores.pop(line["pod"], {})}
            )
            held[line["pod"]] = [line["node"], line["verb"]]
    return {"choices": choices, "held": held}
