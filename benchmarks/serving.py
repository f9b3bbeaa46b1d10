"""Asks a real `serve` process about one pod after another, as kube-scheduler would, while its cluster goes on."""

import gc
import os
from collections import Counter
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic, perf_counter, sleep

from clusters import StandInCluster
from figures import Figure
from msgspec import Raw, Struct
from msgspec.json import decode, encode
from oracle.bench import bench
from oracle.process import LOOPBACK, free_ports, running
from timing import RUNS, SCHEDPOLICY
from traffic import Traffic

from support.api_server import standing_in

POLICY = Path(__file__).parents[1] / "examples" / "serverless.policy"
SCHEDULER = "schedpolicy"
LONGEST_WAIT = 600  # seconds
PODS_A_SECOND = 50  # as many as kube-scheduler may bind by default
MOST_UNSEEN = 20  # bindings that the watch has not shown yet
_NOT_LOADED = ("PersistentVolume", "VolumeAttachment", "PodDisruptionBudget")  # only bound pods and victims have them


class _List(Struct):
    items: list[Raw]


def objects_in(*files):
    return (decode(item) for file in files for item in decode(file.read_bytes(), type=_List).items)


class Client:
    def __init__(self, traffic, server, port):
        self.traffic, self.process, self.answers = traffic, server.popen, Counter()
        self.port, started = port, monotonic()
        self._connection = HTTPConnection(LOOPBACK, port, timeout=LONGEST_WAIT)
        while not self._is_ready():
            server.check_alive()
            assert monotonic() < started + LONGEST_WAIT, "serve did not get ready"
            sleep(0.1)
        self.seconds_to_ready = monotonic() - started

    def place(self, count, per_second=None, ask_every=1):
        """Yields the seconds of each answer. Without a rate, pods come as fast as `serve` takes them in."""
        traffic, others = self.traffic, cycle(list(self.traffic.nodes))
        for turn in range(count // ask_every):
            due = monotonic() + (1 / per_second if per_second else 0)
            with traffic.cluster.together():
                for _ in range(ask_every - 1):
                    traffic.go_on(traffic.create_pod("another"), next(others))
                pod = traffic.create_pod(SCHEDULER)
            node, seconds = self._ask(pod)
            with traffic.cluster.together():
                traffic.go_on(pod, node)
            yield seconds
            while not (per_second or turn % MOST_UNSEEN) and self.gauge("schedpolicy_assumed_pods") > MOST_UNSEEN:
                sleep(0.02)
            sleep(max(due - monotonic(), 0))
        assert self.answers["placed"] > 9 * self.answers["refused"], f"too many pods were refused: {self.answers}"

    def gauge(self, name):
        return float(self._get("/metrics").partition(f"\n{name} ")[2].partition("\n")[0])

    def megabytes(self):
        return self.gauge("process_resident_memory_bytes") / 2**20

    def _ask(self, pod):
        body, start = encode({"Pod": pod, "NodeNames": list(self.traffic.nodes)}), perf_counter()
        self._connection.request("POST", "/filter", body)
        reply, seconds = self._connection.getresponse().read(), perf_counter() - start
        answer = decode(reply)
        assert not answer["Error"], answer["Error"]
        self.answers["placed" if answer["NodeNames"] else "refused"] += 1
        return next(iter(answer["NodeNames"]), None), seconds

    def _get(self, path):
        with closing(HTTPConnection(LOOPBACK, self.port, timeout=LONGEST_WAIT)) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    def _is_ready(self):
        with suppress(ConnectionError):
            return self._get("/readyz") == "ok\n"
        return False


@contextmanager
def served(cluster, kubeconfig, objects, *more):
    """Gives a client, once `serve` is ready. `objects` are an untidy cluster and its metrics."""
    traffic, [port] = Traffic(cluster), free_ports(1)
    for each in objects:
        traffic.learn(each)
        if not each["kind"].endswith("Metrics"):
            cluster.create(each)
    traffic.begin()
    gc.freeze()  # or a collection in this process would count towards an answer
    options = "-p", POLICY, "--kubeconfig", kubeconfig, "--scheduler", SCHEDULER, "--port", str(port), *more
    arguments = list(map(str, (*SCHEDPOLICY[1:], "serve", *options)))
    with TemporaryDirectory() as folder, running(SCHEDPOLICY[0], arguments, Path(folder), dict(os.environ)) as server:
        yield Client(traffic, server, port)


@contextmanager
def served_by_stand_in(folder, *more):
    with standing_in() as api, TemporaryDirectory() as scratch:
        (kubeconfig := Path(scratch) / "kubeconfig").write_bytes(encode(api.kubeconfig()))
        objects = objects_in(folder / "cluster.json", folder / "metrics.json")
        with served(StandInCluster(api.store), kubeconfig, objects, *more) as client:
            yield client


def answers(inputs):
    folder = _untidy(inputs)
    with served_by_stand_in(folder) as client:
        times = sorted(1000 * seconds for seconds in client.place(inputs.pending * 2 // 5, PODS_A_SECOND))
    middle, slow, ready = median(times), times[len(times) * 99 // 100], client.seconds_to_ready
    basis = f"99th percentile {slow:,.0f} ms, slowest {times[-1]:,.0f} ms, of {len(times):,}; ready in {ready:.0f} s"
    yield Figure(middle, "ms for the median answer", basis, at_most=10)
    theirs = bench(_near_pending_pods(folder), 100, runs=RUNS)["ms_per_pod"]
    yield Figure(
        middle / theirs, "times the time of kube-scheduler", f"{middle:.1f} ms against {theirs:.1f} ms", at_most=1
    )


def memory(inputs):
    count, every = 10 * inputs.pending, inputs.ask_every
    with served_by_stand_in(_untidy(inputs), "--interval", "60") as client:
        turns = enumerate(client.place(count, ask_every=every))
        sizes = [client.megabytes() for turn, _ in turns if not turn % max(100 // every, 1)]
    peaks = [max(sizes[len(sizes) * quarter // 4 : len(sizes) * (quarter + 1) // 4]) for quarter in range(4)]
    basis = f"{', '.join(f'{peak:,.0f}' for peak in peaks)} MB over {count:,} pods, asked about {count // every:,}"
    yield Figure(peaks[3] / peaks[1], "times the second quarter's peak in the last", basis, at_most=1.05)


def _untidy(inputs):
    return inputs.untidy(inputs.node_count, "--pending", str(inputs.pending // 10))


def _near_pending_pods(folder):
    """Every node, and the namespaces that have pending pods. Loading all would take the API server half an hour."""
    objects = list(objects_in(folder / "cluster.json"))
    spaces = {e["metadata"]["namespace"] for e in objects if e["kind"] == "Pod" and "nodeName" not in e["spec"]}
    spaces.add(None)
    return [
        each | {"status": {}} if each["kind"] == "Pod" else each
        for each in objects
        if each["metadata"].get("namespace") in spaces and each["kind"] not in _NOT_LOADED
        if each.get("spec", {}).get("replicas") != 0
    ]
