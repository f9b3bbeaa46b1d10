"""The benchmarks' traffic, against a real API server. docs/recording.md says how to run it."""

import json
import os
from collections import Counter
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from time import monotonic

import pytest
from acceptance.objects import DEFINITIONS, OURS
from acceptance.scheduler import scheduling
from acceptance.stage import failure
from oracle.cluster import start_cluster
from oracle.common import make, wait_for
from oracle.crds import install_crds

from support.command import ROOT

FOLDER, PODS = os.environ.get("UNTIDY_CLUSTER"), int(os.environ.get("UNTIDY_PODS", 100_000))
MOST_LOADED = 5000  # pods; the API server takes about 5 ms for each object
FIRST = ("Namespace", "PriorityClass", "StorageClass")
# No controller would take off that plugin's finalizers, and etcd's quota holds only minutes of this history.
FLAGS = ("--disable-admission-plugins=StorageObjectInUseProtection", "--etcd-compaction-interval=1m")

pytestmark = pytest.mark.skipif(
    not (FOLDER and os.environ.get("KUBE_BIN")), reason="UNTIDY_CLUSTER or KUBE_BIN is not set"
)


def some_namespaces(objects):
    """With every node, and the volumes of their claims."""
    sizes, kept, total = Counter(e["metadata"]["namespace"] for e in objects if e["kind"] == "Pod"), {None}, 0
    for name, size in sizes.items():
        if total + size <= MOST_LOADED:
            kept, total = kept | {name}, total + size
    objects = [each for each in objects if each["metadata"].get("namespace") in kept]
    volumes = {each["spec"].get("volumeName") for each in objects if each["kind"] == "PersistentVolumeClaim"}
    return [
        each
        for each in sorted(objects, key=lambda each: each["kind"] not in FIRST)
        if each["kind"] != "PersistentVolume" or each["metadata"]["name"] in volumes
        if each["kind"] != "VolumeAttachment" or each["spec"]["source"]["persistentVolumeName"] in volumes
    ]


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The control plane, and a client of `serve`."""
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.setenv("no_proxy", "*")
    serving, clusters = import_module("serving"), import_module("clusters")
    objects = some_namespaces(list(serving.objects_in(Path(FOLDER, "cluster.json"), Path(FOLDER, "metrics.json"))))
    for each in DEFINITIONS:
        (tmp_path / f"{each['metadata']['name']}.yaml").write_text(json.dumps(each))
    with start_cluster(watch_cache=True, flags=FLAGS) as cluster:
        install_crds(cluster.api, tmp_path)
        with serving.served(clusters.RealCluster(cluster.api), cluster.kubeconfig, objects) as client:
            print(f"{len(client.traffic.nodes):,} nodes")
            yield cluster, client


def test_12_the_median_answer_to_kube_scheduler_takes_under_10_ms(served, tmp_path):
    (cluster, client), count = served, PODS // 30
    traffic, placed = client.traffic, 0
    traffic.cluster.bind = lambda pod, node: None  # the scheduler does
    # The stock profile's pending pods would pass without the policy, and count as quick answers.
    with scheduling(cluster, client.port, tmp_path, profiles=[OURS]):
        for _ in range(count):
            pod = traffic.create_pod(OURS)
            [node] = wait_for("the scheduler's choice", partial(choice, cluster.api, traffic, pod), step=0.005)
            traffic.go_on(pod, node)
            placed += bool(node)
        answers = client.gauge('schedpolicy_answer_seconds_count{verb="filter"}')
        quick = client.gauge('schedpolicy_answer_seconds_bucket{le="0.01",verb="filter"}')
    print(f"{placed:,} of {count:,} pods placed; {quick:,.0f} of {answers:,.0f} answers took at most 10 ms")
    assert answers >= placed > 0.9 * count
    assert quick > answers / 2


def choice(api, traffic, pod):
    """A list with the node, or with None for a refusal. A pod is bound only after its volume is made."""
    traffic.pass_time()
    if node := (pod := api.get(pod))["spec"].get("nodeName"):
        return [node]
    for volume in pod["spec"].get("volumes", ()):
        claim = make("v1", "PersistentVolumeClaim", volume["persistentVolumeClaim"]["claimName"])
        claim["metadata"]["namespace"] = pod["metadata"]["namespace"]
        if node := api.get(claim)["metadata"].get("annotations", {}).get("volume.kubernetes.io/selected-node"):
            return [node]
    return [None] if failure(pod) else None


def test_12_the_median_answer_takes_under_10_ms_and_memory_is_flat(served):
    client, times, sizes, started = served[1], [], [], monotonic()
    for seconds in client.place(PODS):
        times.append(1000 * seconds)
        if not len(times) % 100:
            sizes.append(client.megabytes())
        if not len(times) % (PODS // 20):
            print(f"{len(times):,} pods in {monotonic() - started:,.0f} s: {median(times):.1f} ms, {sizes[-1]:,.0f} MB")
    peaks = [max(sizes[len(sizes) * quarter // 4 : len(sizes) * (quarter + 1) // 4]) for quarter in range(4)]
    print(f"{len(times):,} pods: median {median(times):.1f} ms, slowest {max(times):,.0f} ms")
    print(f"peak of each quarter: {', '.join(f'{peak:,.0f}' for peak in peaks)} MB")
    assert median(times) < 10
    assert peaks[3] <= 1.05 * peaks[1]
