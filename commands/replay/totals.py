"""A replay's running totals."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ...cluster.edits import belongs_to_node
from ...cluster.model import Node, Pod
from ...engine.results import Reading, Readings
from .results import Eviction, ReplaySummary, Series, Stay

HOUR = 3600


class Totals:
    def __init__(self, batch_cpu: str) -> None:
        """`batch_cpu` names the resource whose millicores are added up."""
        self._batch_cpu = batch_cpu
        self.series = Series()
        self.stays: dict[str, Stay] = {}
        self.evictions: list[Eviction] = []
        self.measures: Readings = {}  # the latest
        self._failed: set[str] = set()  # the measures that ever have
        self._workloads: Counter[str] = Counter()  # by node
        self._requested = self._published = self._evicted = 0

    def count(self, pod: Pod, sign: int) -> None:
        """A pod has come to its node, or left it."""
        self._requested += sign * pod.requests.get(self._batch_cpu, 0)
        if not belongs_to_node(pod):
            self._workloads[pod.node_name] += sign
            if not self._workloads[pod.node_name]:
                del self._workloads[pod.node_name]

    def count_published(self, nodes: Iterable[Node]) -> None:
        self._published = sum(node.allocatable.get(self._batch_cpu, 0) for node in nodes)

    def count_eviction(self, eviction: Eviction) -> None:
        self.evictions.append(eviction)
        self._evicted += eviction.rule is not None

    def close_moment(self, time: int, waiting: int, running: int, measures: Readings) -> None:
        series, self.measures = self.series, measures
        for name, reading in measures.items():
            series.measures.setdefault(name, []).append(reading.value)
            self._failed |= {name} if reading.failed else set()
        series.seconds.append(time)
        series.waiting.append(waiting)
        series.running.append(running)
        series.nodes_used.append(len(self._workloads))
        series.evictions.append(self._evicted)
        series.batch_cores_published.append(self._published / 1000)
        series.batch_cores_requested.append(self._requested / 1000)

    def summary(self, hot_seconds: int) -> ReplaySummary:
        waits = [stay.waited for stay in self.stays.values()]
        placed = sum(stay.node is not None for stay in self.stays.values())
        return ReplaySummary(
            seconds=self.series.seconds[-1],
            placed=placed,
            unplaced=len(waits) - placed,
            mean_wait_seconds=sum(waits) / len(waits) if waits else 0.0,
            max_wait_seconds=max(waits, default=0),
            evictions=self._evicted,
            preemptions=len(self.evictions) - self._evicted,
            node_hours=self._hours(self.series.nodes_used),
            batch_core_hours=self._hours(self.series.batch_cores_requested),
            hot_node_hours=hot_seconds / HOUR,
        )

    def mean_measures(self) -> Readings:
        return {
            name: Reading(mean, each.unit, mean is None and name in self._failed)
            for name, each in self.measures.items()
            for mean in [self._mean(self.series.measures[name])]
        }

    def _mean(self, levels: Sequence[float | None]) -> float | None:
        """None if the value was unknown for any of the time."""
        seconds = self.series.seconds[-1]
        known = [level for level in (levels[:-1] if seconds else levels) if level is not None]
        if len(known) < len(levels) - bool(seconds):
            return None
        return self._area(known) / seconds if seconds else float(known[-1])

    def _hours(self, levels: Sequence[float]) -> float:
        return self._area(levels) / HOUR

    def _area(self, levels: Sequence[float]) -> float:
        spans = pairwise(self.series.seconds)
        return sum(level * (end - start) for level, (start, end) in zip(levels, spans, strict=False))
