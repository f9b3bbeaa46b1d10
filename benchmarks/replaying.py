"""How much longer `replay` takes than `simulate` for the pods of the Alibaba GPU trace. See README.md."""

import csv
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import SCHEDPOLICY, processes

GPU = "alibabacloud.com/gpu-milli"


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def amounts(row, gpu_milli):
    return {"cpu": f"{row['cpu_milli']}m", "memory": f"{row['memory_mib']}Mi", GPU: str(gpu_milli)}


def requests(row):
    return amounts(row, int(row["num_gpu"]) * int(row["gpu_milli"]))


def node(row):
    room = amounts(row, 1000 * int(row["gpu"])) | {"pods": "1001"}
    status = {"capacity": room, "allocatable": room}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": row["sn"]}, "status": status}


def pod(row):
    resources = {"requests": requests(row), "limits": {GPU: requests(row)[GPU]}}
    spec = {"containers": [{"name": "main", "image": "main", "resources": resources}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": row["name"]}, "spec": spec}


def convert(folder, trace):
    nodes, manifests, timeline = (Path(folder, f"trace-{name}") for name in ("nodes.json", "pods.json", "pods.csv"))
    pods = rows(trace / "openb_pod_list_default.csv")
    for path, items in ((nodes, map(node, rows(trace / "openb_node_list_all_node.csv"))), (manifests, map(pod, pods))):
        path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": list(items)}), encoding="utf-8")
    with timeline.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["name", "at", "lifetime", "cpu", "memory", GPU])
        for row in pods:
            start, end = int(row["creation_time"]), int(row["deletion_time"])
            writer.writerow([row["name"], start, max(end - start, 0), *requests(row).values()])
    return nodes, manifests, timeline, len(pods)


def measure(folder, trace):
    """The ratio, and its two times as text. Each is of the whole process."""
    nodes, manifests, timeline, count = convert(folder, trace)
    commands = [*SCHEDPOLICY, "replay", timeline, "-c", nodes], [*SCHEDPOLICY, "simulate", manifests, "-c", nodes]
    (replay, _), (simulate, _) = processes(*commands, statuses=(0, 1))
    return replay / simulate, f"{replay:.1f} s to replay {count:,} pods, {simulate:.1f} s to simulate them"


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print("{:.1f} times: {}".format(*measure(scratch, Path(sys.argv[1]))))
