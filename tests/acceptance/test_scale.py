"""The benchmarks' traffic, against a real API server. docs/recording.md says how to run it."""

import json
import os
from collections import Counter
from importlib import import_module
from pathlib import Path
from statistics import median
from time import monotonic

import pytest
from acceptance.objects import DEFINITIONS
from oracle.cluster import start_cluster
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


def test_12_the_median_answer_takes_under_10_ms_and_memory_is_flat(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.setenv("no_proxy", "*")
    serving, clusters = import_module("serving"), import_module("clusters")
    objects = some_namespaces(list(serving.objects_in(Path(FOLDER, "cluster.json"), Path(FOLDER, "metrics.json"))))
    for each in DEFINITIONS:
        (tmp_path / f"{each['metadata']['name']}.yaml").write_text(json.dumps(each))
    with start_cluster(watch_cache=True, flags=FLAGS) as cluster:
        install_crds(cluster.api, tmp_path)
        with serving.served(clusters.RealCluster(cluster.api), cluster.kubeconfig, objects) as client:
            times, sizes, started = [], [], monotonic()
            for seconds in client.place(PODS):
                times.append(1000 * seconds)
                if not len(times) % 100:
                    sizes.append(client.megabytes())
                    if not len(times) % (PODS // 20):
                        seconds, middle = monotonic() - started, median(times)
                        print(f"{len(times):,} pods in {seconds:,.0f} s: {middle:.1f} ms, {max(sizes):,.0f} MB at most")
    peaks = [max(sizes[len(sizes) * quarter // 4 : len(sizes) * (quarter + 1) // 4]) for quarter in range(4)]
    nodes = sum(each["kind"] == "Node" for each in objects)
    print(f"{nodes:,} nodes, {len(times):,} pods: median {median(times):.1f} ms, slowest {max(times):,.0f} ms")
    print(f"peak of each quarter: {', '.join(f'{peak:,.0f}' for peak in peaks)} MB")
    assert median(times) < 10
    assert peaks[3] <= 1.05 * peaks[1]
