"""Prints a cluster as JSON Lines: 12 nodes of four made-up instance types, which run 48 pods."""

import json

CPUS = {"legacy-8": 8, "standard-8": 8, "standard-16": 16, "arm-16": 16}
APPS = {"web": (24, "1", "2Gi"), "api": (16, "1500m", "4Gi"), "worker": (8, "2", "8Gi")}  # replicas, cpu and memory


def show(kind, metadata, **more):
    print(json.dumps({"apiVersion": "v1", "kind": kind, "metadata": metadata, **more}))


nodes = {f"node-{number:02}": [*CPUS][number % 4] for number in range(12)}
for name, instance_type in nodes.items():
    labels = {"kubernetes.io/hostname": name, "node.kubernetes.io/instance-type": instance_type}
    room = {"cpu": str(CPUS[instance_type]), "memory": f"{4 * CPUS[instance_type]}Gi", "pods": "110"}
    show("Node", {"name": name, "labels": labels}, status={"allocatable": room})
pods = [(app, number, cpu, memory) for app, (replicas, cpu, memory) in APPS.items() for number in range(replicas)]
for index, (app, number, cpu, memory) in enumerate(pods):
    owner = {"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": app, "controller": True}
    container = {"name": "main", "image": app, "resources": {"requests": {"cpu": cpu, "memory": memory}}}
    metadata = {"namespace": "shop", "name": f"{app}-{number}", "ownerReferences": [owner]}
    spec = {"nodeName": [*nodes][index % len(nodes)], "containers": [container]}
    show("Pod", metadata, spec=spec, status={"phase": "Running"})
