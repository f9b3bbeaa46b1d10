"""Runs a timeline, one moment after another."""

import heapq
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import count

from msgspec import structs

from ...cluster.kinds.quota import QUOTAS
from ...cluster.kinds.schedulers.coscheduling import gang_named_by
from ...cluster.model import Pod, Snapshot
from ...core.diagnostics import fail
from ...dsl.policy import Policy
from ...engine.results import Note
from ...engine.scheduler.measurer import Measurer, measures_of
from ...engine.scheduler.placer import Placer, Route
from ...engine.scheduler.turns import has_jobs, in_turn
from ...engine.scheduler.unread_kinds import Needs, is_lending
from ..simulate.results import Placement
from ..simulate.run import Tally
from .cluster_clock import ClusterClock, is_metered, reads_metrics
from .meter import Heat, Meter
from .publisher import Publisher
from .results import Eviction, Replay, Stay
from .timeline.model import Life, Timeline
from .totals import Totals

MOST_REPORTS = 50_000
_NO_LIFE = Life()


class Phase(IntEnum):
    """In the order in which they happen within one moment. Waiting pods are tried after them."""

    DELETE = 0
    LEAVE = 1
    USAGE = 2
    INPUT = 3
    REPORT = 4
    CHECK = 5


@dataclass(frozen=True)
class Rulebook:
    route: Route
    schedulers: Sequence[Policy]
    publisher: Policy | None
    heat: Heat
    batch_cpu: str  # the resource that is totalled
    classify: Callable[[Pod], str]  # a pod's priority class, as a report names it
    policies: Sequence[Policy]  # all of the run, whose measures are taken
    rivals: Sequence[Policy]  # those that the run is compared with


def replay(snapshot: Snapshot, timeline: Timeline, pending: Sequence[Pod], rules: Rulebook, seed: int) -> Replay:
    """`pending` are the snapshot's pods that wait from the start."""
    whole = replace(timeline.objects, nodes=snapshot.nodes, pods=snapshot.pods)
    return _Run(whole, timeline, pending, rules, seed).finish()


class _Run:
    def __init__(self, snapshot: Snapshot, timeline: Timeline, pending: Sequence[Pod], rules: Rulebook, seed: int):
        self.timeline, self.rules, self.start, self.time = timeline, rules, snapshot.observed_at or 0, 0
        cluster = self.cluster = ClusterClock(snapshot, rules.route, self.start, seed)
        self.meter, self.totals, self.tally = Meter(cluster, timeline, rules.classify), Totals(rules.batch_cpu), Tally()
        self.publisher = Publisher(rules.publisher, cluster) if rules.publisher else None
        measures = measures_of([*rules.policies, *rules.rivals]).values()
        self.measurer = Measurer(cluster.placer().world, rules.policies, rules.rivals) if measures else None
        self.heeds_reports = bool(self.publisher) or reads_metrics(rules.schedulers)
        self.has_reports = self.heeds_reports or any(is_metered(own, rule.terms["value"]) for own, rule in measures)
        self.has_jobs = any(map(has_jobs, rules.schedulers))
        self._events: list[tuple[int, Phase, int, str]] = []
        self._order = count()
        self._gone: set[str] = set()
        self._awaiting: set[str] = set()  # preemptors, which rest until some pod leaves
        self._untried: dict[str, None] = {}  # waiting pods that have had no turn since the last change
        lives = sorted(timeline.lives.values(), key=lambda life: life.at)
        self._arrivals = deque([(0, pod) for pod in pending])
        self._arrivals += [(e.at, structs.replace(e.pod, created_at=self.start + e.at)) for e in lives if e.pod]
        self._next_report = timeline.report_every if timeline.report_first is None else timeline.report_first
        self._plan()

    def _plan(self) -> None:
        for key, pod in self.cluster.pods.items():
            self._settle(pod)
            if pod.terminating:
                self._at(self._grace(key), Phase.LEAVE, key)
        for key, life in self.timeline.lives.items():
            if life.leave is not None:
                self._at(life.leave, Phase.DELETE, key)
        for name, usage in self.timeline.node_usage.items():
            for time in {time for curve in usage.values() for time in curve.times}:
                self._at(time, Phase.USAGE, name)
        for time in self.timeline.input_changes:
            self._at(time, Phase.INPUT)
        self._at(0, Phase.CHECK)
        self.totals.count_published(self.cluster.nodes.values())

    def finish(self) -> Replay:
        cluster, totals, until = self.cluster, self.totals, self.timeline.until
        while (time := self._next_moment()) is not None and (until is None or time <= until):
            self._moment(time)
        if until is not None and until > self.time:
            self.time, cluster.now = until, self.start + until
            self._close_moment()
        for key in cluster.waiting:
            totals.stays[key].waited = self.time - totals.stays[key].arrived
        summary = totals.summary(self.meter.hot_seconds(self.rules.heat, self.time))
        notes = [*self.tally.notes, *(self.publisher.notes if self.publisher else ()), *self._unevaluated()]
        placer = cluster.placer()
        warnings = [*placer.warnings(), *(self.publisher.warnings if self.publisher else ())]
        if self.rules.publisher:
            warnings += Needs(placer.world.snapshot).add_rules(self.rules.publisher, is_lending).warnings()
        if self.measurer:
            notes, warnings = notes + self.measurer.notes(), warnings + self.measurer.warnings()
        warnings = list({warning.span or warning.message: warning for warning in reversed(warnings)}.values())
        policies = list(dict.fromkeys(each.name for each in (*self.rules.schedulers, self.rules.publisher) if each))
        stays = list(totals.stays.values())
        measures = totals.measures, totals.mean_measures()
        return Replay(summary, totals.series, stays, totals.evictions, policies, notes, self.start, warnings, *measures)

    def _next_moment(self) -> int | None:
        """Reports alone keep a replay going only until its stated end."""
        while self._events and self._events[0][3] in self._gone:
            heapq.heappop(self._events)
        times = [queue[0][0] for queue in (self._events, self._arrivals) if queue]
        end = min(times, default=None) if self.timeline.until is None else self.timeline.until
        if self.has_reports and end is not None:
            if end // self.timeline.report_every > MOST_REPORTS:
                message = f"this timeline needs more than the limit of {MOST_REPORTS:,} reports"
                raise fail("limit", message, help="raise `reports.every`, or end it sooner with `until`")
            times.append(self._next_report)
        return min(times, default=None)

    def _moment(self, time: int) -> None:
        cluster, self.time = self.cluster, time
        cluster.now = self.start + time
        if self.has_reports and time == self._next_report:
            self._at(time, Phase.REPORT)
            self._next_report += self.timeline.report_every
        while self._arrivals and self._arrivals[0][0] == time:
            self._arrive(self._arrivals.popleft()[1])
        while self._untried or (self._events and self._events[0][0] == time):
            while self._events and self._events[0][0] == time:
                self._happen(*heapq.heappop(self._events)[1::2])
            self._schedule()
        self._close_moment()

    def _close_moment(self) -> None:
        cluster = self.cluster
        if self.measurer:
            cluster.placer()  # so that the world has caught up
        readings = self.measurer.read() if self.measurer else {}
        self.totals.close_moment(self.time, len(cluster.waiting), len(cluster.pods), readings)

    def _happen(self, step: Phase, subject: str) -> None:
        cluster = self.cluster
        if step is Phase.REPORT:
            self.meter.report(self.time)
            if self.publisher:
                self.publisher.publish()
                self.totals.count_published(cluster.nodes.values())
                self._at(self.time, Phase.CHECK)
            if self.heeds_reports:
                self._retry()
        elif step is Phase.CHECK:
            for rule, victims, pause in self.publisher.evictions() if self.publisher else ():
                for key in victims:
                    self._evict(key, rule, None)
                if pause:
                    self._at(self.time + pause, Phase.CHECK)
        elif step is Phase.INPUT:
            cluster.inputs = self.timeline.input_changes[self.time].over(cluster.inputs)
            self._retry()
        elif step is Phase.USAGE:
            if subject in cluster.nodes or subject in cluster.pods:
                self.meter.observe(subject if subject in cluster.nodes else cluster.pods[subject].node_name, self.time)
        elif step is Phase.DELETE and subject in cluster.pods:
            self._terminate(subject)
        elif subject in cluster.pods or subject in cluster.waiting:
            self._leave(subject)

    def _arrive(self, pod: Pod) -> None:
        self.totals.stays[pod.key] = Stay(pod.key, self.time)
        self.cluster.arrive(pod)
        if pod.node_name:
            self._bind(pod.key, pod.node_name)
        else:
            self._untried[pod.key] = None

    def _schedule(self) -> None:
        cluster = self.cluster
        keys = [key for key in self._untried if key in cluster.waiting and key not in self._awaiting]
        self._untried = {}
        if not keys:
            return
        pods = [cluster.waiting[key] for key in keys]
        if self.has_jobs or any(
            pod.pod_group or gang_named_by(pod) for pod in pods
        ):  # a job's turn is for all its pods
            keys = [key for key in cluster.waiting if key not in self._awaiting]
        placer, bound = cluster.placer(), False
        for placement in in_turn(placer, [cluster.waiting[key] for key in keys], self.tally):
            if placement.outcome == "preempt":
                # The world has the victims gone at once, so this round ends. It does not yet know when the pods that
                # were just bound have started, which may change who goes.
                self._retry()
                if not bound:
                    self._preempt(placement)
                break
            bound |= self._take(placer, placement)
        if bound:
            self._retry()

    def _take(self, placer: Placer, placement: Placement) -> bool:
        """Whether the pod is bound. Room that it is only promised is asked for again at its next turn."""
        if placement.outcome == "bind" and placement.node:
            self._bind(placement.pod, placement.node)
            return True
        self.totals.stays[placement.pod].message = placement.message or placement.cause
        if placement.node and not self.has_jobs:
            placer.world.take_back(self.cluster.waiting[placement.pod])
        return False

    def _preempt(self, placement: Placement) -> None:
        for key in placement.victims:
            if not self.cluster.pods[key].terminating:
                self._evict(key, None, placement.pod)
        self.cluster.change_pod(placement.pod, nominated_node=placement.node)
        self.totals.stays[placement.pod].message = f"it waits for its victims to leave {placement.node}"
        self._awaiting.add(placement.pod)

    def _bind(self, key: str, node: str) -> None:
        pod, stay = self.cluster.bind(key, node), self.totals.stays[key]
        stay.node, stay.waited, stay.message = node, self.time - stay.arrived, None
        self.meter.add(pod, self._life(key).usage, self.time)
        self._settle(pod)

    def _settle(self, pod: Pod) -> None:
        life = self._life(pod.key)
        self.totals.count(pod, 1)
        if life.lifetime is not None:
            self._at(self.time + life.lifetime, Phase.LEAVE, pod.key)
        for time in {time + self.time * c.from_binding for c in life.usage.values() for time in c.times}:
            if time > self.time:
                self._at(time, Phase.USAGE, pod.key)

    def _evict(self, key: str, rule: str | None, preemptor: str | None) -> None:
        self.totals.count_eviction(Eviction(self.time, key, self.cluster.pods[key].node_name, rule, preemptor))
        self.cluster.change_pod(key, preempted=preemptor is not None)
        self._terminate(key)

    def _terminate(self, key: str) -> None:
        if self._grace(key):
            self._retry()
        self.cluster.change_pod(key, terminating=True)
        self._at(self.time + self._grace(key), Phase.LEAVE, key)

    def _leave(self, key: str) -> None:
        if stay := self.totals.stays.get(key):
            stay.left, stay.waited = self.time, stay.waited if stay.node else self.time - stay.arrived
        if pod := self.cluster.pods.get(key):
            self.totals.count(pod, -1)
            self.meter.remove(pod, self.time)
        self.cluster.remove(key)
        self._gone.add(key)
        self._awaiting.clear()
        self._retry()

    def _retry(self) -> None:
        self._untried = dict.fromkeys(self.cluster.waiting)

    def _at(self, time: int, step: Phase, subject: str = "") -> None:
        heapq.heappush(self._events, (time, step, next(self._order), subject))

    def _life(self, key: str) -> Life:
        return self.timeline.lives.get(key, _NO_LIFE)

    def _grace(self, key: str) -> int:
        return self.timeline.grace if (grace := self._life(key).grace) is None else grace

    def _unevaluated(self) -> Iterator[Note]:
        arrivals = [life for life in self.timeline.lives.values() if life.pod]
        if nodes := len(self.meter.unmeasured_nodes()):
            yield Note("not_evaluated", f"heat on {nodes:,} of {len(self.cluster.nodes):,} nodes, which have no usage")
        if nodes < len(self.cluster.nodes) and (pods := sum(not life.usage for life in arrivals)):
            yield Note("not_evaluated", f"the usage of {pods:,} arrivals, which give none and so are never measured")
        reports = [node.report for node in self.cluster.nodes.values() if node.report]
        if self.has_reports and any(each["windows"] or each["prod_reclaimable"] for each in reports):
            yield Note(
                "not_evaluated", "changes in aggregated and prod-reclaimable usage, which stay as first reported"
            )
        created = [life.pod for life in arrivals if life.pod]
        if any(QUOTAS.by_name(self.timeline.objects, pod.namespace) for pod in created):
            yield Note("not_evaluated", "the ResourceQuotas of the arrivals' namespaces")
        for refusal in dict.fromkeys(pod.refusal for pod in created if pod.refusal):
            yield Note("not_evaluated", f"that the API server would refuse an arrival. {refusal.text}")
        if any(life.pod and life.pod.claim_uses for life in arrivals):
            yield Note("not_evaluated", "the reclaiming of volumes: what an arrival takes stays taken when it leaves")
