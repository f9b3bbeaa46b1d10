"""Measures the real scheduler's algorithm time on a backlog of pending pods."""

import re
import signal
import time

from .api import Api
from .cluster import Cluster, connect_when_up, start_cluster
from .common import CONFIG_HEADER, Obj, OracleError, of_kind, wait_for
from .loader import put_all
from .process import free_ports
from .scheduler import start_scheduler

_ALGORITHM = "scheduler_scheduling_algorithm_duration_seconds"
_PAUSE_SECONDS = 8  # shorter than the scheduler's TLS handshake timeout, so no bind fails meanwhile


def _metric(text: str, name: str) -> float:
    return sum(map(float, re.findall(rf"^{name} (\S+)$", text, re.M)))


def _first_decision(server: Api) -> str:
    def scrape() -> str | None:
        text = server.text("GET", "/metrics")
        return text if _metric(text, f"{_ALGORITHM}_count") else None

    return wait_for("the first decision", scrape, timeout=180, step=0.2)


def _measure(server: Api, pending: int) -> Obj:
    """Differences are taken from a scrape after the first decision, which leaves start-up out."""
    first = last = _first_decision(server)
    deadline = time.monotonic() + _PAUSE_SECONDS
    while _metric(last, f"{_ALGORITHM}_count") < pending and time.monotonic() < deadline:
        time.sleep(0.5)
        last = server.text("GET", "/metrics")
    decisions, seconds = (
        _metric(last, name) - _metric(first, name) for name in (f"{_ALGORITHM}_count", f"{_ALGORITHM}_sum")
    )
    if not decisions:
        raise OracleError("the run was over before it could be timed: use more pods")
    return {"decisions": int(decisions), "ms_per_pod": seconds * 1000 / decisions}


def bench(objects: list[Obj], percentage: int, runs: int = 1) -> Obj:
    """The mean time to snapshot, filter and score for the pending pods among `objects`. 0% is the adaptive default.

    It is that of the median run. Each starts a scheduler anew, on the pods that the one before has left.
    """
    pending = sum(not pod["spec"].get("nodeName") for pod in of_kind(objects, "Pod"))
    with start_cluster(watch_cache=True) as cluster:
        put_all(cluster.api, objects)
        found = [_run(cluster, percentage, pending) for _ in range(runs)]
    return sorted(found, key=lambda each: each["ms_per_pod"])[runs // 2]


def _run(cluster: Cluster, percentage: int, pending: int) -> Obj:
    (port,) = free_ports(1)
    flags = [f"--secure-port={port}", "--cert-dir=certs", "--authorization-always-allow-paths=/metrics"]
    try:
        with start_scheduler(cluster, {**CONFIG_HEADER, "percentageOfNodesToScore": percentage}, flags) as scheduler:
            server = connect_when_up(scheduler, port, cluster.directory / "certs" / "kube-scheduler.crt", "/metrics")
            _first_decision(server)
            # Binding is asynchronous, so decisions go on while the apiserver takes none of the CPU.
            cluster.apiserver.popen.send_signal(signal.SIGSTOP)
            return _measure(server, pending)
    finally:
        cluster.apiserver.popen.send_signal(signal.SIGCONT)
