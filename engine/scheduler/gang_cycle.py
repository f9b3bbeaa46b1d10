"""Gives jobs their turns, as `queue` and `gang` blocks direct: admit, order, place, then commit, hold or undo."""

import heapq
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any, Generic, cast

import numpy as np

from ...cluster.model import Pod
from ...core.frozen import EMPTY, Frozen
from ..blocks.action import ActionBlocks
from ..blocks.common.decision import Decision
from ..blocks.common.protocol import Setup
from ..blocks.common.turn import Gang, QueueState, Turn
from ..blocks.jobs import JobsBlocks
from ..blocks.queue import QueueBlocks
from ..columns.values import expect_text
from .evictions import Evictions
from .jobs import Groups, Jobs
from .ledger import Ledger
from .placer import Placer, R, Recorder

ALLOCATE, BACKFILL = "allocate", "backfill"


def admitted_jobs(setup: Setup, pods: Sequence[Pod], groups: Groups | None = None) -> Jobs:
    """Every job of the world, each with its `refusal` if it is not admitted. `setup` is of the phase `queue`."""
    queue = setup.get(QueueBlocks)
    jobs = Jobs(setup.get(JobsBlocks), pods, queue, groups)
    queue.begin(jobs.all, list(jobs.queues.values()))
    asked = {jobs.of_pod[pod] for pod in pods}
    queue.admit(job for job in jobs.all if job in asked or job.phase in ("", "Pending"))
    return jobs


class GangCycle(Generic[R]):
    def __init__(
        self,
        placer: Placer,
        pods: Sequence[Pod],
        recorder: Recorder[R],
        setup: Setup | None = None,
        groups: Groups | None = None,
    ) -> None:
        """`setup` has the blocks of the phase `queue`, if they are not those of the pods' own policy."""
        scheduler = placer.scheduler(pods[0])
        setup = setup or Setup(scheduler.policy, scheduler.program, seed=placer.seed).load("queue")
        self.placer, self.blocks, self.jobs = placer, setup.blocks, admitted_jobs(setup, pods, groups)
        self.ledger = ledger = Ledger(placer, pods, recorder, setup, self.jobs)
        self.queue, self.gang, self._arrivals = ledger.queue, ledger.gang, count()
        self._evictions = Evictions(ledger, actions) if (actions := setup.find(ActionBlocks)) else None

    def run(self) -> Iterator[R]:
        """The other pending pods of an asked pod's job are placed too, but not reported."""
        try:
            yield from self.ledger.last_words(self._actions()) if self._evictions else self._actions()
        finally:
            for name in self.placer.world.placements.cycle:
                self.placer.world.placements.set_in_cycle(name, EMPTY)

    def _actions(self) -> Iterator[R]:
        ledger, active = self.ledger, list[Gang]()
        for job in dict.fromkeys(job for pod, job in self.jobs.of_pod.items() if pod in ledger.asked):
            if job.refusal is None:
                job.refusal = expect_text(self.gang.answer("refusal", job.record())) or None
            if job.refusal is not None or not job.queue:
                yield from self._refuse(job.waiting, job.refusal or "")
            else:
                active.append(job)
        if not active:
            return
        if ledger.buckets:
            ledger.buckets.sort(active, self.jobs.role)
        ranks = {pod: i for i, pod in enumerate(self.placer.sorted([pod for job in active for pod in job.waiting]))}
        for job in active:
            job.waiting.sort(key=ranks.__getitem__)
        late = {pod for pod in ranks if ledger.is_last(pod)}
        rules = {rule.name: rule for rule in self._evictions.blocks.rules} if self._evictions else {}
        stated = cast(Any, next(self.queue.values("actions"), ()))
        for name in dict.fromkeys([*stated, ALLOCATE, *rules, BACKFILL]):
            if name == ALLOCATE:
                yield from self._allocate(active, late)
            elif name == BACKFILL:
                yield from self._backfill(active, late)
            elif name in rules and self._evictions:
                yield from self._evictions.run(rules[name], active)

    def _allocate(self, jobs: list[Gang], late: set[Pod]) -> Iterator[R]:
        lines: dict[QueueState, list[Any]] = {}
        for job in jobs:
            if job.queue and (tasks := deque(pod for pod in self.ledger.pending(job) if pod not in late)):
                heapq.heappush(lines.setdefault(job.queue, []), self._ticket(job, tasks))
        keys = {queue: self.queue.queue_key(queue) for queue in lines}
        while lines:
            queue = min(lines, key=keys.__getitem__)
            if refusal := self.queue.refusal("refuse_queue", queue=queue.record()):
                yield from self._refuse([pod for *_, tasks in sorted(lines.pop(queue)) for pod in tasks], refusal)
                continue
            *_, job, tasks = heapq.heappop(lines[queue])
            yield from self._turn(job, tasks)
            if tasks:
                heapq.heappush(lines[queue], self._ticket(job, tasks))
            if not lines[queue]:
                del lines[queue]
            elif len(lines) > 1:
                keys[queue] = self.queue.queue_key(queue)

    def _backfill(self, jobs: list[Gang], late: set[Pod]) -> Iterator[R]:
        for pod in late if self._evictions else ():
            assert self._evictions
            self._evictions.release(pod)
        waiting = [(job, job.queue) for job in jobs if job.queue and not late.isdisjoint(job.waiting)]
        for job, _ in sorted(waiting, key=lambda each: self.queue.rank(*each)):
            yield from filter(None, (self._place_late(job, pod) for pod in self.ledger.pending(job) if pod in late))

    def _turn(self, job: Gang, tasks: deque[Pod]) -> Iterator[R]:
        """Takes from `tasks`, and leaves some only if the job is ready and may have another turn."""
        tried: list[tuple[Decision, R | None]] = []
        ledger, is_ready, rejected = self.ledger, False, dict[str, Frozen[bool]]()
        while tasks and not is_ready:
            pod = tasks.popleft()
            role, remembers = self.jobs.role[pod], any(self.queue.values("remembers", pod=pod))
            self.placer.world.placements.set_in_cycle("rejected", rejected.get(role, EMPTY) if remembers else EMPTY)
            decision, was_searched = self._try(job, pod)
            tried.append((decision, ledger.record(decision)))
            if decision.node is not None:
                ledger.commit(decision)
                is_ready = ledger.is_ready(job)
                if remembers:
                    rejected[role] = Frozen(rejected.get(role, EMPTY), **self._rejecting(decision))
            elif was_searched:
                job.failed_roles.add(role)
                if self.gang.answer("goes_on", job.record()) is False:
                    break
        self.placer.world.placements.set_in_cycle("rejected", EMPTY)
        if is_ready or ledger.is_ready(job):
            yield from filter(None, (result for _, result in tried))
        else:
            yield from self._hold_or_undo(job, tried, tasks)

    def _rejecting(self, decision: Decision) -> dict[str, bool]:
        """The nodes that were examined, and rejected the pod."""
        nodes, visited = self.placer.world.nodes, decision.walk.visited
        rows = np.arange(len(nodes)) if visited is None else visited
        return {nodes[row].name: True for row in rows[~decision.feasible[rows]].tolist()}

    def _place_late(self, job: Gang, pod: Pod) -> R | None:
        """Nothing is undone for such a pod, but it binds only if its job is ready."""
        job.failed_roles.clear()
        decision, _ = self._try(job, pod)
        if decision.node is not None:
            self.ledger.count(decision, 1)
            if not self.ledger.is_ready(job):
                decision.cause = self.ledger.unready(job)
                decision.outcome = "pipeline" if decision.outcome == "pipeline" else "hold"
            self.ledger.count(decision, -1)
        result = self.ledger.record(decision)  # which may settle a tie otherwise
        if decision.node is not None:
            self.ledger.commit(decision)
        return result

    def _hold_or_undo(self, job: Gang, tried: list[tuple[Decision, R | None]], untried: deque[Pod]) -> Iterator[R]:
        holds, reason = self.ledger.keeps_room(job), self.ledger.unready(job)
        failed = next((decision for decision, _ in tried if decision.node is None), None)
        cause = reason
        if failed and not holds:
            cause += "; " + (failed.cause or self.jobs.blocks.text("no_node", pod=failed.pod, subject=failed.message))
        for decision, result in reversed(tried):
            if decision.node is not None and not holds:
                self.ledger.undo(decision)
            if result is None:
                continue
            if decision.node is None:
                if job.group.min_member > 1:
                    result.cause = "; ".join(filter(None, (reason, decision.cause)))
            elif not holds:
                result.outcome, result.undone_from, result.node = "unschedulable", result.node, None
                result.victims, result.waits_for, result.assigned = [], [], EMPTY
                result.cause, result.message, result.reasons = cause, cause, (reason,)
            elif decision.outcome != "pipeline":
                result.outcome, result.cause = "hold", reason
            elif job.group.min_member > 1:
                result.cause = reason
        yield from filter(None, (result for _, result in tried))
        yield from self._refuse(list(untried), cause, reason)
        untried.clear()

    def _try(self, job: Gang, pod: Pod) -> tuple[Decision, bool]:
        """The decision, and whether nodes were searched for it."""
        turn = Turn(pod, job, self.jobs.role[pod], job.record())
        for blocks in self.blocks:
            if turn.refusal is None:
                blocks.run(turn)
        refusal = turn.refusal
        return self.placer.decide(pod) if refusal is None else self.ledger.refused(pod, refusal), refusal is None

    def _refuse(self, pods: Sequence[Pod], cause: str, reason: str | None = None) -> Iterator[R]:
        ledger = self.ledger
        return filter(None, (ledger.record(ledger.refused(pod, cause, reason)) for pod in pods if pod in ledger.asked))

    def _ticket(self, job: Gang, tasks: deque[Pod]) -> tuple[Any, int, Gang, deque[Pod]]:
        return self.queue.job_key(job), next(self._arrivals), job, tasks
