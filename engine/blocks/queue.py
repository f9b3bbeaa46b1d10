"""`queue` blocks: what each queue deserves, which jobs are admitted, and in what order all take their turns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cmp_to_key, lru_cache
from typing import Any, cast

import numpy as np

from ...cluster.model import Pod
from ...core.frozen import Frozen, Record
from ...dsl.environment import JOB, QUEUE
from ...dsl.policy import Rule, SortKey
from ...dsl.terms.types import Type
from ..columns.column import Members, Value, column_of
from ..columns.values import expect_number, expect_text
from ..evaluator.program import required
from .common.fair_share import fair_shares
from .common.protocol import Setup
from .common.turn import Gang, QueueState, Turn, TurnBlocks

MOST_PAIRS = 4096
_LISTS = ("jobs", "queues")


class _OnDemand(dict[str, Value]):
    """Variables, of which the long lists are made only if an evaluation comes to them."""

    make: Callable[[str], Value]

    def __missing__(self, name: str) -> Value:
        return self.make(name)


class QueueBlocks(TurnBlocks):
    always_runs = True

    def __init__(self, rules: list[Rule], setup: Setup) -> None:
        super().__init__(rules, setup)
        self._jobs: Sequence[Gang] = ()
        self._queues: Sequence[QueueState] = ()
        self.refusals: set[str] = set()  # all that it has given
        self._listed: dict[str, tuple[int, Members]] = {}
        self._shared: dict[object, Value] = {}
        self._shared_at, self._turn_key = -1, cache(self.program.turn_key)
        self._is_pairwise = any("rival" in key.term.free for key in self._keys("queues_by"))
        self._pairwise = cmp_to_key(lru_cache(MOST_PAIRS)(self._compare))

    def run(self, turn: Turn) -> None:
        assert turn.job.queue
        turn.refusal = self.refusal("refuse_pod", pod=turn.pod, job=turn.record, queue=turn.job.queue.record())

    def link(self, known: Mapping[str, QueueState], queues: Iterable[QueueState]) -> None:
        """Puts each under its `parent`, unless that would close a circle."""
        for queue in queues if any("parent" in rule.terms for rule in self.rules) else ():
            parent = known.get(expect_text(next(self.values("parent", queue=queue.record()))) or "")
            if parent and queue not in parent.levels:
                queue.parent = parent
                parent.child_count += 1

    def begin(self, jobs: Sequence[Gang], queues: Sequence[QueueState]) -> None:
        """Works out what each queue deserves, and its limit."""
        self._jobs, self._queues, self._listed = jobs, queues, {}
        is_tree = any(queue.parent for queue in queues)
        siblings: defaultdict[QueueState | None, list[QueueState]] = defaultdict(list)
        for queue in sorted(queues, key=lambda each: len(each.levels)):
            siblings[queue.parent] += [queue] * bool(is_tree or queue.job_count)
        sharing = [queue for each in siblings.values() for queue in each]
        names = {name for each in sharing for name in (*each.requested, *each.queue.guarantee)}
        if rule := next((each for each in self.rules if "pool" in each.terms), None):
            for parent, children in siblings.items() if sharing else ():
                self._share(rule, parent, children, sorted(names))
        if rule := next((each for each in self.rules if "limit" in each.terms), None):
            names.update(("cpu", "memory"), *(each.queue.declared_deserved for each in sharing))
            names.update(*(job.group.min_resources or () for job in jobs))
            for queue in sharing:
                record = queue.record()
                queue.limit = Frozen(
                    (name, float(expect_number(self.value(rule, "limit", queue=record, resource=name))))
                    for name in sorted(names)
                )
        self._listed.clear()

    def _share(self, rule: Rule, parent: QueueState | None, queues: list[QueueState], names: list[str]) -> None:
        records = [queue.record() for queue in queues]
        caps, floors = (
            np.array(
                [[self.value(rule, key, queue=record, resource=name) for name in names] for record in records], float
            )
            for key in ("cap", "floor")
        )
        pool = np.array([parent.deserved[n] if parent else self.value(rule, "pool", resource=n) for n in names], float)
        weights = np.array([self.value(rule, "weight", queue=record) for record in records], float)
        for queue, deserved in zip(queues, fair_shares(pool, weights, caps, floors).tolist(), strict=True):
            queue.deserved = Frozen(zip(names, deserved, strict=True))

    def admit(self, jobs: Iterable[Gang]) -> None:
        """In queue order, and within a queue in job order. A job that is not admitted is given its `refusal`."""
        rules = [rule for rule in self.rules if "refuse_job" in rule.terms]
        waiting = [(job, job.queue) for job in jobs if job.queue and job.refusal is None and rules]
        names = sorted({name for job, _ in waiting for name in job.group.min_resources or ()})
        reserved: defaultdict[tuple[Rule, QueueState | None], Counter[str]] = defaultdict(Counter)

        def reserve(job: Gang, sign: int) -> None:
            for rule, name in ((rule, name) for rule in rules if "reserves" in rule.terms for name in names):
                amount: Any = sign * expect_number(self.value(rule, "reserves", job=job.record(), resource=name))
                for owner in (None, *job.queue.levels) if job.queue else ():
                    reserved[rule, owner][name] += amount

        for job in self._jobs if names else ():
            reserve(job, 1)
        if names:
            waiting.sort(key=lambda pair: self.rank(*pair))
        for job, queue in waiting:
            for rule in rules:
                levels = Frozen((each.queue.name, Frozen(reserved[rule, each])) for each in queue.levels)
                sums = Frozen(queue=levels[queue.queue.name], levels=levels, cluster=Frozen(reserved[rule, None]))
                if refusal := self.value(rule, "refuse_job", job=job.record(), queue=queue.record(), reserved=sums):
                    job.refusal = self._given(refusal)
                    break
            if not job.refusal and job.phase in ("", "Pending"):
                reserve(job, -1)
                job.phase = "Inqueue"
                reserve(job, 1)
                self._listed.pop("jobs", None)
                self._shared.clear()

    def roles(self, pods: list[Pod]) -> list[str]:
        term = next((rule.terms["role"] for rule in self.rules if "role" in rule.terms), None)
        if term is None:
            return [""] * len(pods)
        return [
            expect_text(required(self.program, term, self.world.variables(pod=pod, chance=0))) or "" for pod in pods
        ]

    def rank(self, job: Gang, queue: QueueState, evicting: bool = False) -> tuple[Any, Any]:
        return self.queue_key(queue), self.job_key(job, evicting)

    def queue_key(self, queue: QueueState) -> Any:
        record = queue.record()
        return self._pairwise(record) if self._is_pairwise else self.sort_key(self._keys("queues_by"), queue=record)

    def job_key(self, job: Gang, evicting: bool = False) -> tuple[Any, ...]:
        return self.sort_key(self._keys("jobs_by"), job=job.record(), evicting=evicting)

    def pod_key(self, pod: Pod) -> tuple[Any, ...]:
        return self.sort_key(self._keys("order_by"), pod=pod)

    def value(self, rule: Rule, key: str, **variables: Value) -> Value:
        """One that reads every job is costly, so like pods and jobs share it while nothing changes."""
        term, bound = rule.terms[key], _OnDemand(self.variables, **variables)
        bound.make = self._list
        if self.program.watcher:  # it keeps copies
            bound.update({name: self._list(name) for name in term.free.intersection(_LISTS)})
        elif "jobs" in term.free and (key_of := self._turn_key(term)):
            if self._shared_at != (version := self.world.placements.version):
                self._shared, self._shared_at = {}, version
            if (likeness := (term, cast(Record, variables["queue"])["name"], key_of(variables))) not in self._shared:
                self._shared[likeness] = required(self.program, term, bound)
            return self._shared[likeness]
        return required(self.program, term, bound)

    def values(self, key: str, **variables: Value) -> Iterator[Value]:
        return (self.value(rule, key, **variables) for rule in self.rules if key in rule.terms)

    def refusal(self, key: str, **variables: Value) -> str | None:
        return self._given(next(filter(None, self.values(key, **variables)), None))

    def refuses(self, **variables: Value) -> bool:
        """The pod. Nobody hears why, so no job is named."""
        bound = self.variables | variables | {"jobs": (), "queues": tuple(queue.record() for queue in self._queues)}
        return any(
            required(self.program, rule.terms["refuse_pod"], bound) for rule in self.rules if "refuse_pod" in rule.terms
        )

    def _given(self, refusal: Value) -> str | None:
        if text := expect_text(refusal):
            self.refusals.add(text)
        return text

    def _keys(self, name: str) -> Iterator[SortKey]:
        return (key for rule in self.rules for key in rule.orders.get(name, ()))

    def _compare(self, one: Record, other: Record) -> int:
        left = self.sort_key(self._keys("queues_by"), queue=one, rival=other)
        right = self.sort_key(self._keys("queues_by"), queue=other, rival=one)
        return (left > right) - (left < right)

    def _list(self, name: str) -> Members:
        version, type = self.world.placements.version, dict[str, Type](jobs=JOB, queues=QUEUE)[name]
        if name not in self._listed or self._listed[name][0] != version:
            records = Members(each.record() for each in (self._jobs if name == "jobs" else self._queues))
            records.column = column_of(records, type, self.world.tables)
            self._listed[name] = version, records
        return self._listed[name][1]
