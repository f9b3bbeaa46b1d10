"""The files that the rows share, each written when it is first needed."""

import subprocess
import sys
from functools import cached_property

import data

from schedpolicy.cluster.loader import load_snapshot, load_workloads


class NoGenerator(Exception):
    pass


class Inputs:
    def __init__(self, folder, scale, generator, ask_every):
        self.folder, self.generator, self.ask_every = folder, generator, ask_every
        self.node_count, self.bound, self.pending = (round(count * scale) for count in (5000, 150_000, 10_000))

    def file(self, name, items, write=data.write_list):
        path = self.folder / name
        return path if path.exists() else write(path, items)

    @property
    def nodes(self):
        return self.file("nodes.json", map(data.node, range(self.node_count)))

    def bound_pods(self, count):
        return (data.bound_pod(index, self.node_count) for index in range(count))

    def pods(self, count=None):
        return self.file(f"pods-{count or self.bound}.json", self.bound_pods(count or self.bound))

    def workload(self, shape):
        return self.file(f"{shape.__name__}.json", map(shape, range(self.pending)))

    def pod(self, pod):
        return self.file(f"{pod['metadata']['name']}.json", [pod])

    @property
    def node_reports(self):
        return self.file("reports.json", data.node_reports(self.node_count, self.bound))

    @property
    def metrics(self):
        return self.file("metrics.json", data.metrics(self.node_count, self.bound))

    def untidy(self, nodes, *options):
        """The folder of a cluster with thousands of workloads."""
        if not (folder := self.folder / f"untidy-{nodes}{''.join(options)}").exists():
            if not self.generator.exists():
                raise NoGenerator(f"there is no {self.generator}; name the generator of untidy clusters with --untidy")
            subprocess.run(
                [sys.executable, self.generator, folder, "--nodes", str(nodes), *options],
                check=True,
                capture_output=True,
            )
        return folder

    @cached_property
    def measured(self):
        """The whole cluster with every kind of metrics, and the pods of `few`, loaded."""
        snapshot = load_snapshot([self.nodes, self.pods(), self.metrics, self.node_reports])
        snapshot, workloads = load_workloads([str(self.workload(data.few))], snapshot)
        return snapshot, [pod for workload in workloads for pod in workload.pods]
