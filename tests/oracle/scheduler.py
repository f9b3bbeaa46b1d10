"""Starts kube-scheduler against a cluster."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from .cluster import Cluster
from .common import Obj, OracleError
from .process import LOOPBACK, Child, running

# Level 10 for the one file that logs scores. Synchronous preemption picks the same victims, and
# has evicted them all by the time the pod's status names a node.
TRACING = [
    "--secure-port=0",
    "--vmodule=schedule_one=10,eventhandlers=3",
    "--feature-gates=SchedulerAsyncPreemption=false,SchedulerPopFromBackoffQ=false",
]


def write_config(cluster: Cluster, config: Obj) -> str:
    """Gives the flag that names it."""
    if config.get("extenders"):
        raise OracleError("configurations with extenders are refused: they make the scheduler dial out")
    local = {
        **config,
        # A second attempt would overwrite what the first wrote in the pod's status.
        "podInitialBackoffSeconds": 3600,
        "podMaxBackoffSeconds": 3600,
        "leaderElection": {"leaderElect": False},
        "clientConnection": {"kubeconfig": str(cluster.kubeconfig), "qps": 100000, "burst": 100000},
    }
    (cluster.directory / "scheduler.json").write_text(json.dumps(local))
    return "--config=scheduler.json"


@contextmanager
def start_scheduler(cluster: Cluster, config: Obj, flags: list[str]) -> Iterator[Child]:
    args = [write_config(cluster, config), f"--bind-address={LOOPBACK}", *flags]
    with running("kube-scheduler", args, cluster.directory) as child:
        yield child
