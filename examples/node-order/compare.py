"""Packs job.yaml onto the given nodes in each order, and prints what it saves and costs."""

import sys
from pathlib import Path

import schedpolicy

here = Path(__file__).parent
orders = ["round_robin", "zero", "random", "last_selected", "fullest_first"]
runs = {order: ("kube.default", {"start": order}) for order in orders}
runs["room_first"] = (here / "room-first.policy", {})
runs["every node"] = ("kube.default", {"sample": "100%"})

snapshot = schedpolicy.load_snapshot(sys.argv[1])
print(f"{'order':14} nodes used  nodes examined")
for name, (source, params) in runs.items():
    policy = schedpolicy.load_policy(source, params={"strategy": "most_allocated", "sample": "20%", **params})
    summary = schedpolicy.simulate(here / "job.yaml", snapshot, policy)["summary"]
    print(f"{name:14} {summary['nodes_used']:10}  {summary['nodes_examined']:14,}")
