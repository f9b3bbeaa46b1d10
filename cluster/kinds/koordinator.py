"""Koordinator's NodeMetric, onto nodes and pods, and which Reservations there are."""

from msgspec.structs import replace

from ...core.frozen import EMPTY, Frozen, Record
from ...core.times import parse_go_duration
from ...dsl.terms.types import (
    DURATION,
    POD,
    READINGS,
    TEXT,
    TIME,
    Field,
    List,
    maybe,
    record,
)
from .. import wire
from ..facts import Fact, View
from ..model import Amounts, Node, Snapshot
from ..store import DEFAULT_NAMESPACE, FieldError, Found, KeyPath
from ..wire import Count, Object, Part, Quantities, Time
from .kind import Kind
from .plausibility import Readings


class ResourceMap(Part, frozen=True):
    resources: Quantities = EMPTY


class Window(Part, frozen=True):
    duration: str = ""
    usage: dict[str, ResourceMap] = EMPTY


class WholeNode(Part, frozen=True):
    node_usage: ResourceMap = ResourceMap()
    system_usage: ResourceMap = ResourceMap()
    aggregated_node_usages: tuple[Window, ...] = ()


class PodEntry(Part, frozen=True):
    namespace: str = ""
    name: str = ""
    priority: str = ""
    qos: str = ""
    pod_usage: ResourceMap = ResourceMap()


class ApplicationEntry(Part, frozen=True):
    name: str = ""
    priority: str = ""
    qos: str = ""
    usage: ResourceMap = ResourceMap()


class Reclaimable(Part, frozen=True):
    resource: ResourceMap = ResourceMap()


class NodeMetricStatus(Part, frozen=True):
    update_time: Time | None = None
    node_metric: WholeNode | None = None
    pods_metric: tuple[PodEntry, ...] = ()
    host_application_metric: tuple[ApplicationEntry, ...] = ()
    prod_reclaimable_metric: Reclaimable = Reclaimable()


class CollectPolicy(Part, frozen=True):
    report_interval_seconds: Count | None = None


class NodeMetricSpec(Part, frozen=True):
    metric_collect_policy: CollectPolicy = CollectPolicy()


class NodeMetric(Object, frozen=True):
    spec: NodeMetricSpec = NodeMetricSpec()
    status: NodeMetricStatus = NodeMetricStatus()


class ReservationStatus(Part, frozen=True):
    phase: str = ""


class Reservation(Object, frozen=True):
    status: ReservationStatus = ReservationStatus()


def _measure(snapshot: Snapshot, objects: list[Found[NodeMetric]], readings: Readings) -> None:
    """Where metrics.k8s.io gave no usage, the report's stands in for it."""
    by_node = {found.body.metadata.name: found for found in objects}
    entries: dict[tuple[str, str, str], Record] = {}
    for index, node in enumerate(snapshot.nodes):
        if found := by_node.get(node.name):
            try:
                node = snapshot.nodes[index] = _reported(node, found, readings)
            except FieldError as fault:
                raise found.error(fault) from None
            entries |= {(node.name, entry["namespace"], entry["name"]): entry for entry in node.pod_metrics}
    for index, pod in enumerate(snapshot.pods):
        if entry := entries.get((pod.node_name, pod.namespace, pod.name)):
            snapshot.pods[index] = replace(pod, metric=entry, usage=pod.usage or entry["usage"])


def _reported(node: Node, found: Found[NodeMetric], readings: Readings) -> Node:
    status, whole = found.body.status, found.body.status.node_metric

    def usage(holder: ResourceMap, *path: str | int) -> Amounts:
        return readings.usage(found, [(("status", *path, "resources"), holder.resources)], node.name)

    windows = [
        Frozen(
            type=kind,
            duration=_duration(window.duration, ("status", "nodeMetric", "aggregatedNodeUsages", index, "duration")),
            usage=usage(holder, "nodeMetric", "aggregatedNodeUsages", index, "usage", kind),
        )
        for index, window in enumerate(whole.aggregated_node_usages if whole else ())
        for kind, holder in window.usage.items()
    ]
    report: Record = Frozen(
        updated_at=wire.seconds(status.update_time),
        interval=found.body.spec.metric_collect_policy.report_interval_seconds,
        usage=whole and usage(whole.node_usage, "nodeMetric", "nodeUsage"),
        system_usage=usage(whole.system_usage, "nodeMetric", "systemUsage") if whole else EMPTY,
        windows=tuple(windows),
        prod_reclaimable=usage(status.prod_reclaimable_metric.resource, "prodReclaimableMetric", "resource"),
    )
    pods: list[Record] = [
        Frozen(
            namespace=entry.namespace or DEFAULT_NAMESPACE,
            name=entry.name,
            priority=entry.priority,
            qos=entry.qos,
            usage=usage(entry.pod_usage, "podsMetric", index, "podUsage"),
        )
        for index, entry in enumerate(status.pods_metric)
    ]
    applications: list[Record] = [
        Frozen(name=e.name, priority=e.priority, qos=e.qos, usage=usage(e.usage, "hostApplicationMetric", i, "usage"))
        for i, e in enumerate(status.host_application_metric)
    ]
    node = replace(node, report=report, pod_metrics=tuple(pods), host_applications=tuple(applications))
    return node if node.usage else replace(node, usage=report["usage"] or EMPTY, measured_at=report["updated_at"])


def _duration(text: str, path: KeyPath) -> int:
    try:
        return parse_go_duration(text or "0")
    except ValueError as error:
        raise FieldError(path, "wrong-type", str(error), "write it as `5m0s`") from None


def _pod_metrics(view: View, node: Node) -> tuple[Record, ...]:
    return tuple(Frozen(entry, pod=view.pod_measured_by(entry)) for entry in node.pod_metrics)


_ENDED = ("Succeeded", "Failed")
RESERVATIONS = Kind(
    "scheduling.koordinator.sh",
    "v1alpha1",
    "reservations",
    Reservation,
    lambda written: written.status.phase not in _ENDED,
    namespaced=False,
    words={"phase": ("Pending", "Available", "Waiting", *_ENDED)},
)
KINDS = (
    RESERVATIONS,
    Kind[NodeMetric, None](
        "slo.koordinator.sh",
        "v1alpha1",
        "nodemetrics",
        NodeMetric,
        namespaced=False,
        measure=_measure,
        measured_at=lambda report: report.status.update_time,
        words={
            "qos": ("LSE", "LSR", "LS", "BE", "SYSTEM"),
            "priority": ("koord-prod", "koord-mid", "koord-batch", "koord-free"),
            "usage": ("avg", "p50", "p90", "p95", "p99"),
        },
        needed_in=lambda snapshot, _: not all(node.report for node in snapshot.nodes),
    ),
)

WINDOW = record(
    "Window",
    type=Field(TEXT, "`avg`, `p50`, `p90`, `p95` or `p99`"),
    duration=Field(DURATION, "the time that it covers"),
    usage=Field(READINGS, "the node's usage, so aggregated"),
)
REPORT = record(
    "Report",
    updated_at=maybe(TIME, "`status.updateTime`"),
    interval=maybe(DURATION, "`reportIntervalSeconds`"),
    usage=maybe(READINGS, "`nodeUsage`; missing without `status.nodeMetric`"),
    system_usage=Field(READINGS, "`systemUsage`"),
    windows=Field(List(WINDOW), "`aggregatedNodeUsages`"),
    prod_reclaimable=Field(READINGS, "`prodReclaimableMetric`"),
)
_METERED = {
    "name": Field(TEXT, "its name"),
    "priority": Field(TEXT, "as the report gives it, such as `koord-prod`; empty if it does not"),
    "qos": Field(TEXT, "as the report gives it, such as `LS`; empty if it does not"),
    "usage": Field(READINGS, "its measured usage"),
}
METRIC = record("Metric", **_METERED)
POD_METRIC = record(
    "PodMetric",
    namespace=Field(TEXT, "its namespace"),
    **_METERED,
    pod=maybe(POD, "the pod; missing if the node no longer has it"),
)
RECORDS = (REPORT, WINDOW, METRIC, POD_METRIC)

FACTS = (
    Fact(
        "Cluster",
        "reservations",
        List(TEXT),
        "the names of Koordinator's Reservations that have not ended",
        value=lambda view, _: tuple(name for name, holds in RESERVATIONS.by_name(view.objects).items() if holds),
        reads=("Reservation",),
    ),
    Fact(
        "Pod",
        "metric",
        METRIC,
        "its entry in its node's NodeMetric",
        optional=True,
        given_by=("NodeMetric",),
        changes="with_metrics",
    ),
    Fact(
        "Node",
        "report",
        REPORT,
        "its Koordinator NodeMetric",
        optional=True,
        given_by=("NodeMetric",),
        changes="with_metrics",
    ),
    Fact(
        "Node",
        "pod_metrics",
        List(POD_METRIC),
        "that report's entries for pods",
        value=_pod_metrics,
        reads=("Node.pod_metrics", "Pod", "Pod.metric", "incoming"),
        given_by=("NodeMetric",),
        changes="with_metrics",
    ),
    Fact(
        "Node",
        "host_applications",
        List(METRIC),
        "that report's entries for host applications",
        given_by=("NodeMetric",),
        changes="with_metrics",
    ),
)
