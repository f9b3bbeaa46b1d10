"""Prints a lightly loaded cluster as JSON Lines: 12 nodes in two pools and three zones, with measured usage."""

import json

MEASURED = "2026-05-01T12:00:00Z"
# Each one's pool and replicas, then a replica's requested cpu, used cpu and memory.
APPS = {
    "web": ("general", 16, "1", "400m", "2Gi"),
    "api": ("general", 8, "1500m", "900m", "3Gi"),
    "encoder": ("compute", 6, "2", "1900m", "2Gi"),
}
POOLS = {"general": 8, "compute": 4}


def show(api_version, kind, metadata, **more):
    print(json.dumps({"apiVersion": api_version, "kind": kind, "metadata": metadata, **more}))


def show_pod(name, owner, node, requests, usage, **spec):
    controller = {"apiVersion": "apps/v1", "kind": owner, "name": name.partition("-")[0], "controller": True}
    metadata = {"namespace": "shop", "name": name}
    spec |= {"nodeName": node, "containers": [{"name": "main", "image": "app", "resources": {"requests": requests}}]}
    show("v1", "Pod", metadata | {"ownerReferences": [controller]}, spec=spec, status={"phase": "Running"})
    containers = [{"name": "main", "usage": usage}]
    show("metrics.k8s.io/v1beta1", "PodMetrics", metadata, timestamp=MEASURED, containers=containers)


load = {f"{pool}-{number}": [300, 1] for pool, size in POOLS.items() for number in range(size)}  # millicores and Gi
for app, (pool, replicas, asked, used, memory) in APPS.items():
    for number in range(replicas):
        node, wanted = f"{pool}-{number % POOLS[pool]}", {"karpenter.sh/nodepool": pool}
        requests, usage = {"cpu": asked, "memory": memory}, {"cpu": used, "memory": memory}
        show_pod(f"{app}-{number}", "ReplicaSet", node, requests, usage, nodeSelector=wanted)
        load[node] = [load[node][0] + int(used.removesuffix("m")), load[node][1] + int(memory.removesuffix("Gi"))]
for index, (node, (cpu, memory)) in enumerate(load.items()):
    labels = {
        "kubernetes.io/hostname": node,
        "karpenter.sh/nodepool": node.partition("-")[0],
        "topology.kubernetes.io/zone": "abc"[index % 3],
    }
    room, usage = {"cpu": "8", "memory": "32Gi", "pods": "110"}, {"cpu": f"{cpu}m", "memory": f"{memory}Gi"}
    show("v1", "Node", {"name": node, "labels": labels}, status={"allocatable": room})
    show("metrics.k8s.io/v1beta1", "NodeMetrics", {"name": node}, timestamp=MEASURED, usage=usage)
    show_pod(f"logs-{node}", "DaemonSet", node, {"cpu": "200m"}, {"cpu": "100m", "memory": "100Mi"})
