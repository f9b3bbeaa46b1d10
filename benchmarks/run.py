"""Measures speed against its targets, and exits with 1 if one is missed."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import data

from schedpolicy.cluster.load import load_snapshot, load_workloads
from schedpolicy.dsl.loading import load_shipped
from schedpolicy.engine.arithmetic import raising_float_errors
from schedpolicy.engine.placing import Placer
from schedpolicy.engine.simulating import simulate

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support import plain_scheduler
from support.interpreter import Cluster

NODES, BOUND, PENDING = 5000, 150_000, 10_000


class Inputs:
    """What the rows share. Each file is written when it is first needed."""

    def __init__(self, folder):
        self.folder = folder

    def file(self, name, items):
        path = self.folder / f"{name}.json"
        return path if path.exists() else data.write_list(path, items)

    @property
    def cluster_files(self):
        pods = (data.bound_pod(index, NODES) for index in range(BOUND))
        return [self.file("nodes", map(data.node, range(NODES))), self.file("pods", pods)]

    @cached_property
    def snapshot(self):
        return load_snapshot(self.cluster_files)

    def workload(self, shape):
        """The snapshot, and the pods to place on it."""
        path = self.file(shape.__name__, map(shape, range(PENDING)))
        snapshot, workloads = load_workloads([str(path)], self.snapshot)
        return snapshot, [pod for workload in workloads for pod in workload.pods]


def timed(work):
    start = perf_counter()
    return work(), perf_counter() - start


def one_decision(inputs):
    """Each side has first decided for a pod of another shape, so loading, columns and compiling are not counted."""
    policy, (snapshot, [other, pod, *_]) = load_shipped("kube.default", ["sample=100%"]), inputs.workload(data.few)
    placer, cluster = Placer(snapshot, [other, pod], lambda pod: policy), Cluster(snapshot, [other, pod])

    def compiled(pod):
        with raising_float_errors():
            return placer.world.nodes[placer.decide(pod).node].name

    def interpreted(pod):
        return plain_scheduler.decide(policy, cluster, pod).node

    assert compiled(other) == interpreted(other)
    (node, quick), (wanted, slow) = timed(lambda: compiled(pod)), timed(lambda: interpreted(pod))
    assert node == wanted, f"the engine chose {node}, and the interpreter {wanted}"
    return slow / quick, f"{quick * 1000:.1f} ms against {slow:.1f} s"


def placing(shape):
    def measure(inputs):
        policy, (snapshot, pods) = load_shipped("kube.default", ["sample=100%"]), inputs.workload(shape)
        result, seconds = timed(lambda: simulate(Placer(snapshot, pods, lambda pod: policy), pods))
        return result.summary.placed / seconds, f"{result.summary.placed:,} pods in {seconds:.1f} s"

    return measure


@dataclass(frozen=True)
class Row:
    measure: Callable[[Inputs], tuple[float, str]]  # the figure, and what it came from
    at_least: float
    unit: str


ROWS = {
    "decision": Row(one_decision, 20, "times as fast as the plain interpreter"),
    "few": Row(placing(data.few), 1000, "pods placed a second"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; by default, all")
    names = parser.parse_args().rows or list(ROWS)
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; the rows are {', '.join(ROWS)}")
    print(f"{NODES:,} nodes, {BOUND:,} bound pods, every node scored", flush=True)
    all_met = True
    with TemporaryDirectory() as folder:
        inputs = Inputs(Path(folder))
        for name in names:
            row = ROWS[name]
            figure, basis = row.measure(inputs)
            all_met &= (met := figure >= row.at_least)
            verdict = "met" if met else "MISSED"
            print(f"{name:<10} {figure:>9,.1f} {row.unit} ({basis}); target {row.at_least:,}: {verdict}", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
