"""Measured usage, from metrics.k8s.io, onto nodes and pods."""

from msgspec.structs import replace

from . import kinds
from .api import Quantities
from .found import Fault, Found, KeyPath
from .model import Amounts, Snapshot
from .reading import Objects, identity
from .resources import amounts, exact, total

_Parts = list[tuple[KeyPath, Quantities]]


def add_usage(snapshot: Snapshot, objects: Objects) -> None:
    """Replaces the nodes and pods that were measured, since another snapshot may hold the old ones."""
    negative: list[tuple[Found[object], KeyPath]] = []

    def usage(found: Found[object], parts: _Parts) -> Amounts:
        try:
            readings = [exact(_present(part), path, signed=True) for path, part in parts]
            summed = total(readings)
            for (path, _), reading in zip(parts, readings, strict=True):
                for resource, value in reading.items():
                    if value < 0:
                        summed.pop(resource, None)
                        negative.append((found, (*path, resource)))
            return amounts(summed, (), keep_zeros=True)
        except Fault as fault:
            raise found.error(fault) from None

    if by_node := {found.body.metadata.name: found for found in objects.of(kinds.NodeMetrics)}:
        for index, node in enumerate(snapshot.nodes):
            if of_node := by_node.get(node.name):
                moment = of_node.body.timestamp
                measured = usage(of_node, [(("usage",), of_node.body.usage)])
                snapshot.nodes[index] = replace(node, usage=measured, measured_at=moment and int(moment.timestamp()))
    if by_pod := {identity(found.body): found for found in objects.of(kinds.PodMetrics)}:
        for index, pod in enumerate(snapshot.pods):
            if of_pod := by_pod.get((pod.namespace, pod.name)):
                parts: _Parts = [(("containers", i, "usage"), c.usage) for i, c in enumerate(of_pod.body.containers)]
                snapshot.pods[index] = replace(pod, usage=usage(of_pod, parts))
    if negative:
        found, path = negative[0]
        others = f", as are {len(negative) - 1} more" if len(negative) > 1 else ""
        message = f"this reading is negative, so it is taken as missing{others}"
        snapshot.warnings.append(found.diagnostic(Fault(path, "negative-reading", message, "measure again")))


def _present(readings: Quantities) -> Quantities:
    """A null reading is missing, where a null request is zero."""
    return {resource: written for resource, written in readings.items() if written not in (None, "")}
