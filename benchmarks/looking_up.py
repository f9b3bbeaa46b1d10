"""A policy that looks up eight rows of an input for each node."""

import data
from timing import SCHEDPOLICY, processes

POLICY = """extends kube.default
input temperatures: list[{node: text, gpu: int, value: float}]
filter Cool { require: all(t.value < 95 for t in temperatures if t.node == node.name) }
let next = first(t.value for t in temperatures if t.node == node.name and t.gpu == node.pod_count mod 8)
score Cooler { value: 100 - (next ?? 0) }
"""
PLAIN = """extends kube.default
score Cooler { value: 100 - number(node.pod_count mod 8) * 1.5 }
"""


def measure(inputs):
    """The seconds with the input and without it. The second look-up is made again after each placement."""
    names = [data.node(index)["metadata"]["name"] for index in range(inputs.node_count)]
    rows = [f"{name},{gpu},{40 + (index * 7 + gpu) % 56}.5" for index, name in enumerate(names) for gpu in range(8)]
    files = {"temperatures.csv": "\n".join(["node,gpu,value", *rows]), "keyed.policy": POLICY, "plain.policy": PLAIN}
    for name, text in files.items():
        (inputs.folder / name).write_text(text)
    table, keyed, plain = (inputs.folder / name for name in files)
    command = [*SCHEDPOLICY, "simulate", inputs.workload(data.few), "-c", inputs.nodes, "--set", "sample=100%", "-p"]
    ours, theirs = processes([*command, keyed, "--input", f"temperatures={table}"], [*command, plain])
    return ours.seconds, theirs.seconds
