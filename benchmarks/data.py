"""Synthetic clusters and workloads, written as kubectl prints them."""

import json
from pathlib import Path
from random import Random

import yaml

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
CREATED = "2026-03-01T10:11:12Z"
MEASURED = "2026-03-01T12:00:00Z"
APPS = 3000


def node(index, sizes=(16, 32, 64)):
    rng, name = Random(index), f"node-{index:05d}"
    cores = rng.choice(sizes)
    room = {"cpu": str(cores), "memory": f"{cores * 4 * 2**20 - rng.randrange(9999)}Ki", "pods": "110"}
    labels = {HOST: name, ZONE: f"zone-{index % 3}"} | {f"example.com/l{k}": f"v{rng.randrange(4)}" for k in range(10)}
    images = [{"names": [_image(app)], "sizeBytes": 10**8 + app} for app in rng.sample(range(APPS), 25)]
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels, "creationTimestamp": CREATED},
        "spec": {"taints": [] if index % 10 else [{"key": "dedicated", "value": "db", "effect": "NoSchedule"}]},
        "status": {"capacity": room, "allocatable": room, "images": images},
    }


def bound_pod(index, nodes):
    """It carries the bulk of a real pod, most of which no policy reads."""
    rng = Random(index)
    app = rng.randrange(APPS)
    tolerations = [
        {"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}
        for key in ("not-ready", "unreachable")
    ]
    spec = {"nodeName": f"node-{index % nodes:05d}", "tolerations": tolerations}
    pod = _pod(f"app-{app}-{index:05x}", app, 25 * (1 + app % 19), 64 * (1 + app % 23), **spec)
    pod["metadata"] |= {"uid": f"{rng.getrandbits(128):032x}", "creationTimestamp": CREATED}
    pod["spec"]["containers"][0]["env"] = [{"name": f"SETTING_{k}", "value": str(k)} for k in range(8)]
    pod["status"] = {
        "phase": "Running",
        "qosClass": "Burstable",
        "startTime": CREATED,
        "conditions": [
            {"type": type, "status": "True", "lastProbeTime": None, "lastTransitionTime": CREATED}
            for type in ("Initialized", "Ready", "ContainersReady", "PodScheduled")
        ],
        "containerStatuses": [
            {"name": "app", "containerID": f"containerd://{rng.getrandbits(256):064x}", "ready": True}
        ],
    }
    return pod


def few(index):
    """20 shapes of pod."""
    return _pod(f"new-{index:05d}", index % 20, 100 * (1 + index % 20), 128 << (index % 5))


def distinct(index):
    """No two pods alike."""
    return _pod(f"new-{index:05d}", index % APPS, 100 + index % 1901, 128 + index // 7)


def topology(index):
    """200 apps: half spread over zones, and half keep to one pod a host."""
    app = index % 200
    own = {"labelSelector": {"matchLabels": {"app": f"app-{app}"}}}
    apart = {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": HOST, **own}]}}
    even = [{"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", **own}]
    spec = {"affinity": apart} if app % 2 else {"topologySpreadConstraints": even}
    return _pod(f"new-{index:05d}", app, 100 + app, 256, **spec)


def urgent():
    """It asks for all but one core of a node of 16."""
    return _pod("urgent", 0, 15_000, 128, priority=1000)


def metrics(nodes, bound):
    """metrics.k8s.io, for every node and pod."""
    header = {"apiVersion": "metrics.k8s.io/v1beta1", "timestamp": MEASURED}
    for index in range(nodes):
        yield header | {"kind": "NodeMetrics", "metadata": {"name": f"node-{index:05d}"}, "usage": _usage(index, 20)}
    for index in range(bound):
        containers = [{"name": "app", "usage": _usage(index, 1)}]
        yield header | {"kind": "PodMetrics", "metadata": _bound_identity(index), "containers": containers}


def node_reports(nodes, bound):
    """Koordinator's NodeMetric for every node, with an entry for every pod."""
    for index in range(nodes):
        whole = {"nodeUsage": {"resources": _usage(index, 20)}, "systemUsage": {"resources": _usage(index, 2)}}
        pods = [
            _bound_identity(pod) | {"priority": "koord-prod", "podUsage": {"resources": _usage(pod, 1)}}
            for pod in range(index, bound, nodes)
        ]
        yield {
            "apiVersion": "slo.koordinator.sh/v1alpha1",
            "kind": "NodeMetric",
            "metadata": {"name": f"node-{index:05d}"},
            "status": {"updateTime": MEASURED, "nodeMetric": whole, "podsMetric": pods},
        }


def _bound_identity(index):
    return {"namespace": "default", "name": f"app-{Random(index).randrange(APPS)}-{index:05x}"}


def _usage(index, size):
    """Readings all differ, as real ones do."""
    return {"cpu": f"{size * (20_000_000 + index * 7919 % 180_000_000)}n", "memory": f"{size * (50_000 + index)}Ki"}


def _image(app):
    return f"example.com/app-{app}:1"


def _pod(name, app, millicores, mebibytes, **spec):
    requests = {"cpu": f"{millicores}m", "memory": f"{mebibytes}Mi"}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": "default", "labels": {"app": f"app-{app}"}},
        "spec": {"containers": [{"name": "app", "image": _image(app), "resources": {"requests": requests}}], **spec},
    }


def write_list(path: Path, items):
    """Item by item, so that the data does not count towards the memory being measured."""
    with path.open("w") as file:
        file.write('{\n    "apiVersion": "v1",\n    "items": [')
        for index, item in enumerate(items):
            text = "\n" + json.dumps(item, indent=4, sort_keys=True)
            file.write(("," if index else "") + text.replace("\n", "\n        "))
        file.write('\n    ],\n    "kind": "List"\n}\n')
    return path


def write_yaml(path: Path, items):
    with path.open("w") as file:
        file.write("apiVersion: v1\nitems:\n")
        for item in items:
            # Through JSON, so that no two parts are one object, which PyYAML would write as an alias.
            yaml.dump([json.loads(json.dumps(item))], file, yaml.CSafeDumper)
        file.write("kind: List\n")
    return path
