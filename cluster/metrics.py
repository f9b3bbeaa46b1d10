"""Measured usage, from metrics.k8s.io, onto nodes and pods."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..core.diagnostics import Diagnostic
from . import kinds
from .api import Quantities, seconds
from .found import Fault, Found, KeyPath
from .model import Amounts, Snapshot
from .reading import Objects, identity
from .resources import amounts, exact, total

_Parts = list[tuple[KeyPath, Quantities]]


class Readings:
    """Converts usage figures. A negative one is missing, and is remembered for a warning."""

    def __init__(self) -> None:
        self._negative: list[tuple[Found[object], KeyPath]] = []

    def usage(self, found: Found[object], parts: _Parts) -> Amounts:
        try:
            readings = [exact(_present(part), path, signed=True) for path, part in parts]
            summed = total(readings)
            for (path, _), reading in zip(parts, readings, strict=True):
                for resource, value in reading.items():
                    if value < 0:
                        summed.pop(resource, None)
                        self._negative.append((found, (*path, resource)))
            return amounts(summed, (), keep_zeros=True)
        except Fault as fault:
            raise found.error(fault) from None

    def warnings(self) -> Iterator[Diagnostic]:
        for found, path in self._negative[:1]:
            others = f", as are {len(self._negative) - 1} more" if len(self._negative) > 1 else ""
            message = f"this reading is negative, so it is taken as missing{others}"
            yield found.diagnostic(Fault(path, "negative-reading", message, "measure again"))


def add_metrics(snapshot: Snapshot, objects: Objects, readings: Readings) -> None:
    """Replaces the nodes and pods that were measured, since another snapshot may hold the old ones."""
    if by_node := {found.body.metadata.name: found for found in objects.of(kinds.NodeMetrics)}:
        for index, node in enumerate(snapshot.nodes):
            if of_node := by_node.get(node.name):
                measured = readings.usage(of_node, [(("usage",), of_node.body.usage)])
                snapshot.nodes[index] = replace(node, usage=measured, measured_at=seconds(of_node.body.timestamp))
    if by_pod := {identity(found.body): found for found in objects.of(kinds.PodMetrics)}:
        for index, pod in enumerate(snapshot.pods):
            if of_pod := by_pod.get((pod.namespace, pod.name)):
                parts: _Parts = [(("containers", i, "usage"), c.usage) for i, c in enumerate(of_pod.body.containers)]
                snapshot.pods[index] = replace(pod, usage=readings.usage(of_pod, parts))


def _present(readings: Quantities) -> Quantities:
    """A null reading is missing, where a null request is zero."""
    return {resource: written for resource, written in readings.items() if written not in (None, "")}
