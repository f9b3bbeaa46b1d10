"""Loads a case, and runs a fresh koord-manager with its noderesource controller alone, which opens no port."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..api import Api
from ..cluster import Cluster, start_cluster
from ..common import Obj, make, of_kind
from ..crds import install_crds
from ..loader import put
from ..process import running
from .generate import PRIORITIES

NAMES = [f"kubernetes.io/{tier}-{resource}" for tier in ("batch", "mid") for resource in ("cpu", "memory")]
_BEFORE = dict.fromkeys(NAMES, "1")  # what each node has until the manager writes to it
_FLAGS = [
    *("--controllers=noderesource", "--feature-gates=WebhookFramework=false", "--enable-leader-election=false"),
    *("--metrics-addr=0", "--health-probe-addr=0", "--enable-pprof=false", "--rest-config-qps=500"),
]
_CUSTOM = {"NodeMetric": "nodemetrics", "NodeResourceTopology": "noderesourcetopologies"}
_STORED = (
    "pods/",
    "minions/",
    "events/",
    "configmaps/koordinator-system/",
    "slo.koordinator.sh/",
    "topology.node.k8s.io/",
)
_PATIENCE = 4  # seconds after the first write, past which a node is taken to be left as it was


@contextmanager
def managed_cluster(crds: Path) -> Iterator[Cluster]:
    with start_cluster() as cluster:
        install_crds(cluster.api, crds)
        put(cluster.api, make("v1", "Namespace", "koordinator-system"))
        heavy = {"handler": "heavy", "overhead": {"podFixed": {"cpu": "250m", "memory": "120Mi"}}}
        put(cluster.api, make("node.k8s.io/v1", "RuntimeClass", "heavy", **heavy))
        for name, value in PRIORITIES.items():
            put(cluster.api, make("scheduling.k8s.io/v1", "PriorityClass", name, value=value))
        yield cluster


def record(cluster: Cluster, binaries: Path, case: Obj) -> Obj:
    """The case's nodes are as the manager left them, with what it published."""
    api = cluster.api
    try:
        api.create(case["config"])
        objects = [_put(api, obj) for obj in case["objects"]]
        with running(
            str(binaries / "koord-manager"), [f"--kubeconfig={cluster.kubeconfig}", *_FLAGS], cluster.directory
        ) as manager:
            deadline, last = time.monotonic() + 60, None
            while time.monotonic() < deadline:
                time.sleep(0.2)
                manager.check_alive()
                nodes = list(map(api.get, of_kind(objects, "Node")))
                is_written = [not _BEFORE.items() <= node["status"]["allocatable"].items() for node in nodes]
                if last == (last := nodes) and all(is_written):
                    break
                deadline = min(deadline, time.monotonic() + _PATIENCE) if any(is_written) else deadline
    finally:
        for prefix in _STORED:
            cluster.erase(prefix)
    return case | {"objects": nodes + [obj for obj in objects if obj["kind"] in ("Pod", "NodeMetric")]}


def _put(api: Api, obj: Obj) -> Obj:
    if obj["kind"] == "Node":
        return put(api, obj | {"status": {key: amounts | _BEFORE for key, amounts in obj["status"].items()}})
    if obj["kind"] not in _CUSTOM:
        return put(api, obj)
    path = f"/apis/{obj['apiVersion']}/{_CUSTOM[obj['kind']]}"
    stored = api.call("POST", path, obj)
    if "status" not in obj:
        return stored
    return api.call("PUT", f"{path}/{obj['metadata']['name']}/status", stored | {"status": obj["status"]})
