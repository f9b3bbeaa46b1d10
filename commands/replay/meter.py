"""What nodes and pods use over time, the reports that tell of it, and the time for which nodes run hot."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from ...cluster.kinds.requests import total
from ...cluster.model import Amounts, Pod, Snapshot
from ...core.frozen import EMPTY, Frozen, Record
from ...dsl.policy import Policy
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.term import Term
from ...engine.columns.column import holds
from ...engine.evaluator.program import Program
from ...engine.world.world import World
from .cluster_clock import ClusterClock
from .timeline.model import Timeline, Usage


@dataclass(frozen=True)
class Heat:
    """A condition on `node`."""

    policy: Policy
    term: Term


@dataclass(frozen=True)
class _Tenant:
    usage: Usage
    initial: Amounts
    bound: int | None  # None for a pod of the snapshot

    def at(self, time: int) -> Amounts:
        if self.bound is not None and time < self.bound:
            return EMPTY
        return _at(self.usage, self.initial, time, self.bound or 0)


def _at(usage: Usage, initial: Amounts, time: int, bound: int = 0) -> Amounts:
    found = {name: curve.at(time - bound * curve.from_binding) for name, curve in usage.items()}
    return Frozen(initial | {name: amount for name, amount in found.items() if amount is not None})


class Meter:
    """A node uses what its pods use, plus the rest: the part of its own reading that the snapshot's pods leave."""

    def __init__(self, cluster: ClusterClock, timeline: Timeline, classify: Callable[[Pod], str]) -> None:
        self.cluster, self.timeline, self.classify = cluster, timeline, classify
        self.start, self._given = cluster.now, dict(cluster.nodes)
        self.tenants: dict[str, dict[str, _Tenant]] = {name: {} for name in cluster.nodes}
        for key, pod in cluster.pods.items():
            usage = life.usage if (life := timeline.lives.get(key)) else {}
            if usage or pod.usage:
                self.tenants[pod.node_name][key] = _Tenant(usage, pod.usage, None)
        self._first_tenants = {name: list(tenants.values()) for name, tenants in self.tenants.items()}
        self._levels: dict[str, tuple[int, Amounts]] = {}
        self._spent: Counter[tuple[str, Amounts]] = Counter()
        for name in cluster.nodes:
            self.observe(name, 0)

    def add(self, pod: Pod, usage: Usage, time: int) -> None:
        if usage or pod.usage:
            self.tenants[pod.node_name][pod.key] = _Tenant(usage, pod.usage, time)
            self.observe(pod.node_name, time)

    def remove(self, pod: Pod, time: int) -> None:
        if self.tenants[pod.node_name].pop(pod.key, None):
            self.observe(pod.node_name, time)

    def observe(self, node: str, time: int) -> None:
        """Call this whenever the node's usage may have changed."""
        since, level = self._levels.get(node, (time, EMPTY))
        if level:
            self._spent[node, level] += time - since
        self._levels[node] = time, self._total(node, time)

    def hot_seconds(self, heat: Heat, end: int) -> int:
        """Each level that a node has had is judged as a node of its own, so one evaluation serves."""
        for name in self._given:
            self.observe(name, end)
        if not self._spent:
            return 0
        seconds = {replace(self._given[name], usage=level): spent for (name, level), spent in self._spent.items()}
        world = World(Snapshot(nodes=list(seconds), inputs=self.timeline.objects.inputs), (), self.start)
        program = Program(world, simplifier_of(heat.policy))
        is_hot = holds(program.evaluate(heat.term, world.variables(node=world.all_nodes), len(seconds)), len(seconds))
        return sum(seconds[node] for node, hot in zip(world.nodes, is_hot.tolist(), strict=True) if hot)

    def unmeasured_nodes(self) -> list[str]:
        measured = {name for name, _ in self._spent}
        return [name for name in self._given if name not in measured]

    def report(self, time: int) -> None:
        """Of things as they were one delay ago. A pod with no usage by then is left out."""
        time -= self.timeline.report_delay
        for name, given in self._given.items():
            if not (usage := self._total(name, time)):
                continue
            entries = []
            for key, tenant in self.tenants[name].items():
                if used := tenant.at(time):
                    pod = self.cluster.pods[key]
                    if not pod.metric or not pod.usage == used == pod.metric["usage"]:
                        self.cluster.change_pod(key, usage=used, metric=self._entry(pod, used))
                    entries.append(self.cluster.pods[key].metric)
            before = given.report or Frozen(windows=(), prod_reclaimable=EMPTY)
            report = Frozen(
                before,
                updated_at=self.start + time,
                interval=self.timeline.report_every,
                usage=usage,
                system_usage=self._system(name, time),
            )
            self.cluster.change_node(
                name, usage=usage, measured_at=self.start + time, report=report, pod_metrics=tuple(entries)
            )

    def _entry(self, pod: Pod, usage: Amounts) -> Record:
        known = pod.metric or Frozen(namespace=pod.namespace, name=pod.name, priority=self.classify(pod), qos="")
        return Frozen(known, usage=usage)

    def _total(self, node: str, time: int) -> Amounts:
        return Frozen(total([self._rest(node, time), *(tenant.at(time) for tenant in self.tenants[node].values())]))

    def _rest(self, node: str, time: int) -> Amounts:
        """Where the timeline gives the node's usage, that holds the snapshot's pods as they were at that time."""
        recorded, first = _at(self.timeline.node_usage.get(node, {}), EMPTY, time), self._first_tenants[node]
        then = total(tenant.at(time) for tenant in first) if recorded else {}
        return Frozen(
            self._first_rest(node) | {name: max(used - then.get(name, 0), 0) for name, used in recorded.items()}
        )

    def _first_rest(self, node: str) -> Amounts:
        pods = total(tenant.initial or tenant.at(0) for tenant in self._first_tenants[node])
        return Frozen((name, max(used - pods.get(name, 0), 0)) for name, used in self._given[node].usage.items())

    def _system(self, node: str, time: int) -> Amounts:
        """The snapshot's figure, moved by as much as the rest has."""
        report, rest, first = self._given[node].report, self._rest(node, time), self._first_rest(node)
        given = report["system_usage"] if report else EMPTY
        moved = {name: max(used + rest.get(name, 0) - first.get(name, used), 0) for name, used in given.items()}
        return Frozen(rest | moved)
