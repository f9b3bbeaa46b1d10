"""The `bucket` block: sorts a job's pods into buckets, and keeps `cluster.cycle.buckets` current as they are placed."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct, field

from ...cluster.model import Pod
from ...core.frozen import Frozen, Record
from ...dsl.environment import BUCKET
from ...dsl.policy import Rule
from ..columns.column import column_of, take
from ..columns.order import first_rows
from .common.protocol import Setup
from .common.turn import Gang, TurnBlocks, add_requests


class _Bucket(Struct, eq=False):
    index: int
    job: Record
    roles: Counter[str] = field(default_factory=Counter)
    nodes: Counter[str] = field(default_factory=Counter)
    waiting: list[Pod] = field(default_factory=list)
    requested: dict[str, int] = field(default_factory=dict)
    largest: int = 0

    def record(self) -> Record:
        counts = {"roles": Frozen(self.roles), "nodes": Frozen(+self.nodes), "requested": Frozen(self.requested)}
        return Frozen(counts, index=self.index, job=self.job, waiting=tuple(self.waiting), largest=self.largest)

    def wait(self, pod: Pod) -> None:
        self.waiting.append(pod)
        add_requests(self.requested, pod, 1)


class BucketBlocks(TurnBlocks):
    def __init__(self, rules: list[Rule], setup: Setup) -> None:
        super().__init__(rules, setup)
        self._of_pod: dict[Pod, _Bucket] = {}

    def sort(self, jobs: Sequence[Gang], roles: Mapping[Pod, str]) -> None:
        for job in jobs:
            self._sort(job, roles)
        records = {bucket: bucket.record() for bucket in set(self._of_pod.values())}
        self._publish(Frozen((pod.key, records[bucket]) for pod, bucket in self._of_pod.items()))

    def count(self, pod: Pod, node: str, sign: int) -> None:
        """The pod has been placed, or with -1, taken back."""
        if bucket := self._of_pod.get(pod):
            bucket.nodes[node] += sign
            bucket.waiting = [each for each in bucket.waiting if each is not pod] + [pod] * (sign < 0)
            add_requests(bucket.requested, pod, -sign)
            changed = dict.fromkeys((each.key for each in bucket.waiting), bucket.record())
            self._publish(Frozen(self.world.placements.cycle["buckets"], **changed))

    def _publish(self, buckets: Record) -> None:
        self.world.placements.set_in_cycle("buckets", buckets)

    def _sort(self, job: Gang, roles: Mapping[Pod, str]) -> None:
        rule, record, on_node = self.rules[0], job.record(), dict[str, _Bucket]()
        members = [
            pod for pod in (*job.bound, *job.ending, *job.waiting) if self.value(rule, "when", pod=pod, job=record)
        ]
        waiting = set(job.waiting)
        for pod in sorted((pod for pod in members if pod not in waiting), key=lambda pod: pod.node_name):
            bucket = on_node.setdefault(pod.node_name, _Bucket(len(on_node), record))
            bucket.roles[roles[pod]] += 1
            bucket.nodes[pod.node_name] += 1
        buckets, keys = list(on_node.values()), rule.orders.get("order_by", [])
        records = [each.record() for each in buckets]
        for pod in sorted(filter(waiting.__contains__, members), key=lambda p: self.sort_key(keys, pod=p, job=record)):
            if (index := self._choice(pod, record, records)) is None:
                buckets.append(_Bucket(index := len(buckets), record))
            bucket = self._of_pod[pod] = buckets[index]
            bucket.roles[roles[pod]] += 1
            bucket.wait(pod)
            records[index : index + 1] = [bucket.record()]
        largest = max((each.roles.total() for each in buckets), default=0)
        for bucket in buckets:
            bucket.largest = largest

    def _choice(self, pod: Pod, job: Record, buckets: list[Record]) -> int | None:
        if not buckets:
            return None
        rule, column = self.rules[0], column_of(buckets, BUCKET, self.world.tables)
        if not len(
            rows := self.holds_for(rule.terms["joins"], len(buckets), pod=pod, job=job, bucket=column).nonzero()[0]
        ):
            return None
        bound = self.variables | {"pod": pod, "job": job, "bucket": take(column, rows)}
        keys = rule.orders.get("buckets_by", [])
        values = [self.program.evaluate(key.term, bound, len(rows)) for key in keys]
        return int(rows[first_rows(keys, values, len(rows))[0][0]])
