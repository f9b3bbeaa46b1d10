"""Usage over time, from the results of Prometheus' range queries."""

from collections.abc import Sequence

from ...cluster.dumps import Dump
from ...cluster.model import Snapshot
from ...cluster.prometheus import NODE_LABELS, measure_of, node_of, read_series
from ...cluster.reading import DEFAULT_NAMESPACE
from ...cluster.timeline import Curve, Life, Timeline
from ...core.diagnostics import Diagnostic, fail
from ...core.quantities import INT64_MAX, amount


def read_recordings(dumps: Sequence[Dump], snapshot: Snapshot, timeline: Timeline) -> None:
    """The earliest point of them all falls on the start."""
    results = [(dump, read_series(dump)) for dump in dumps]
    origin = min((time for _, every in results for series in every for time, _ in series.points), default=0)
    nodes = {node.name: node for node in snapshot.nodes}
    aliases, pods = {name: name for name in nodes}, {pod.key for pod in snapshot.pods} | timeline.lives.keys()
    for dump, every in results:
        measure, left_out = measure_of(dump), 0
        for series in every:
            labels, capacity, node = series.labels, 0, node_of(series, aliases)
            key = f"{labels.get('namespace', DEFAULT_NAMESPACE)}/{labels.get('pod')}"
            if node:
                capacity = nodes[node].capacity.get(measure.resource, 0) * (1 if measure.resource == "cpu" else 1000)
            values = {int(time - origin): measure.thousandths(value, capacity) for time, value in series.points}
            points = sorted((time, value) for time, value in values.items() if 0 <= value <= INT64_MAX)
            is_known = node or (key in pods and not labels.keys() & NODE_LABELS)
            if not (is_known and points) or (measure.is_share and not capacity):
                left_out += 1
                continue
            usage = timeline.node_usage.setdefault(node, {}) if node else timeline.lives.setdefault(key, Life()).usage
            if measure.resource in usage:
                mend = "give it once, and aggregate in the query, as with `sum by (node)` or `sum by (namespace, pod)`"
                raise fail(
                    "conflict", f"`{dump.name}` gives `{node or key}` a second {measure.resource} usage", help=mend
                )
            amounts = [amount(measure.resource, round(value)) for _, value in points]
            usage[measure.resource] = Curve([time for time, _ in points], amounts)
        if left_out or not every:
            message = f"{len(every) - left_out} of the {len(every)} series in `{dump.name}` could be used"
            mend = "each needs readings, and a node's name in `node`, or else `namespace` and `pod`"
            timeline.warnings.append(Diagnostic("unmatched-usage", message, help=mend, severity="warning"))
