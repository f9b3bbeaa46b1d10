"""Prints 500 equal, empty nodes as JSON Lines."""

import json

for number in range(500):
    status = {"allocatable": {"cpu": "8", "memory": "32Gi", "pods": "110"}}
    print(json.dumps({"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"node-{number:03}"}, "status": status}))
