"""`kubectl top` tables and Prometheus results, as the metrics.k8s.io objects that say the same."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import msgspec

from ..core.diagnostics import Diagnostic, fail, some_quoted
from ..core.quantities import INT64_MAX
from . import api, kinds
from .dumps import Dump
from .found import Fault
from .prometheus import NODE_LABELS, Series, measure_of, node_aliases, node_of, read_series
from .resources import exact
from .top import Row, is_top, top_rows

if TYPE_CHECKING:
    from .reading import Objects

_Subject = tuple[str, str]  # a pod's namespace and name; a node has no namespace


def as_metrics(dump: Dump, objects: "Objects") -> Dump:
    """Names are matched to `objects`, whose readings of other resources are kept."""
    matcher = _Matcher(dump, objects)
    if is_top(dump):
        matcher.take_table()
    else:
        matcher.take_series()
    objects.warnings += matcher.warnings()
    return Dump(dump.name, msgspec.json.encode([matcher.metrics(subject) for subject in matcher.usage]))


class _Matcher:
    def __init__(self, dump: Dump, objects: "Objects") -> None:
        self.dump, self.objects = dump, objects
        self.usage: dict[_Subject, dict[str, int]] = {}  # in thousandths
        self.times: dict[_Subject, datetime] = {}
        self.unmatched: list[str] = []
        self.unusable: list[str] = []
        self.namespaces: dict[str, list[str]] = {}  # by pod name
        for kind, namespace, name in objects.found:
            if kind is api.Pod:
                self.namespaces.setdefault(name, []).append(namespace)

    def take_table(self) -> None:
        tables: dict[_Subject, dict[int, dict[tuple[str, ...], Row]]] = {}
        for row in top_rows(self.dump):
            if subject := self.subject_of(row):
                tables.setdefault(subject, {}).setdefault(len(row.names), {})[row.names] = row
            else:
                self.unmatched.append("/".join(row.names))
        for subject, by_width in tables.items():
            rows = [*by_width.values()][-1].values()  # a pod's containers add up, but not with its own row
            for resource in ("cpu", "memory"):
                if all(resource in row.usage for row in rows):
                    values = [row.usage[resource] for row in rows]
                    self.put(subject, resource, sum(values) if min(values) >= 0 else -1)

    def subject_of(self, row: Row) -> _Subject | None:
        first, *rest = row.names
        if row.of_node:
            return ("", first) if first in self.objects.node_json else None
        if rest and row.has_namespace is not False and (pod := self.pod(first, rest[0])):
            return pod
        return None if row.has_namespace or len(rest) > 1 else self.pod(None, first)

    def pod(self, namespace: str | None, name: str) -> _Subject | None:
        spaces = [space for space in self.namespaces.get(name, ()) if namespace in (None, space)]
        return (spaces[0], name) if len(spaces) == 1 else None

    def take_series(self) -> None:
        every = read_series(self.dump)
        measure, aliases = measure_of(self.dump), node_aliases(self.objects.node_json)
        for series in every:
            # An exporter's series also carry the labels of its own pod, so a node's label comes first.
            if "pod" in series.labels and not series.labels.keys() & NODE_LABELS and not measure.is_share:
                subject = self.pod(series.labels.get("namespace"), series.labels["pod"])
            else:
                subject = ("", node) if (node := node_of(series, aliases)) else None
            if not subject:
                self.unmatched.append(_title(series))
            elif not series.points:
                self.unusable.append(subject[1])
            else:
                self.check_single(subject, series)
                time, value = series.points[0]
                self.times[subject] = datetime.fromtimestamp(int(time), UTC)
                capacity = self.capacity(subject[1], measure.resource) if measure.is_share else 0
                known = capacity or not measure.is_share
                self.put(subject, measure.resource, measure.thousandths(value, capacity) if known else -1)

    def check_single(self, subject: _Subject, series: Series) -> None:
        if len(series.points) > 1:
            message = f"`{self.dump.name}` is the result of a range query, and a snapshot is of one moment"
            raise fail("usage", message, help="use an instant query: `/api/v1/query`")
        if subject in self.times:
            mend = "aggregate them in the query, as with `sum by (instance)` or `sum by (namespace, pod)`"
            raise fail("conflict", f"`{self.dump.name}` has several series for `{subject[1]}`", help=mend)

    def capacity(self, node: str, resource: str) -> int:
        found = self.objects.found[kinds.Node, "", node]
        try:
            return exact(found.body.status.capacity, ("status", "capacity")).get(resource, 0)
        except Fault as fault:
            raise found.error(fault) from None

    def put(self, subject: _Subject, resource: str, thousandths: float) -> None:
        if 0 <= thousandths <= INT64_MAX:
            self.usage.setdefault(subject, {})[resource] = round(thousandths)
        else:
            self.unusable.append(subject[1])

    def metrics(self, subject: _Subject) -> dict[str, Any]:
        namespace, name = subject
        kind = kinds.PodMetrics if namespace else kinds.NodeMetrics
        usage = {resource: f"{value}m" for resource, value in self.usage[subject].items()}
        time, kept = self.times.get(subject), []
        if old := self.objects.found.get((kind, namespace, name)):
            parts = old.body.containers if namespace else [old.body]
            kept = [{resource: v for resource, v in part.usage.items() if resource not in usage} for part in parts]
            if any(kept):  # the whole is as old as its oldest part
                time = min(filter(None, (time, old.body.timestamp)), default=None)
        head = {"apiVersion": "metrics.k8s.io/v1beta1", "kind": kind.__name__, "timestamp": time}
        if namespace:
            containers = [{"usage": part} for part in (*kept, usage) if part]
            return head | {"metadata": {"namespace": namespace, "name": name}, "containers": containers}
        return head | {"metadata": {"name": name}, "usage": (kept[0] if kept else {}) | usage}

    def warnings(self) -> Iterator[Diagnostic]:
        name = self.dump.name
        if self.unmatched:
            message = f"usage in `{name}` was left out, as no one node or pod matches {_some(self.unmatched)}"
            mend = "check that it is of this cluster; `kubectl top pods` needs `-A`, a series a `node` or `instance`"
            yield Diagnostic("unmatched-usage", message, help=mend, severity="warning")
        if self.unusable:
            message = f"`{name}` gives no usable amount for {_some(self.unusable)}, so that usage is missing"
            mend = "look for NaN, a negative value, or a share of a capacity that the node does not state"
            yield Diagnostic("missing-usage", message, help=mend, severity="warning")
        if not (self.usage or self.unmatched or self.unusable):
            message = f"`{name}` holds no readings, so usage is missing, not zero"
            yield Diagnostic("missing-usage", message, help="check the query or the metrics server", severity="warning")


def _title(series: Series) -> str:
    return next((series.labels[label] for label in (*NODE_LABELS, "pod") if label in series.labels), "{}")


def _some(names: list[str]) -> str:
    return some_quoted(list(dict.fromkeys(names)))
