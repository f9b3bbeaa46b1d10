"""What all actions of one cycle share: which pods of which jobs have room, and what each pod has been told."""

from collections.abc import Iterator, Sequence
from typing import Generic

from ...cluster.model import Pod
from ..blocks.bucket import BucketBlocks
from ..blocks.common.decision import Decision
from ..blocks.common.protocol import Setup
from ..blocks.common.turn import Gang
from ..blocks.gang import GangBlocks
from ..blocks.queue import QueueBlocks
from ..columns.values import expect_text
from ..results import Explanation, Note
from .jobs import Jobs
from .placer import Placer, R, Recorder

_ASSUMED = Note("not_evaluated", "gangs, since the snapshot has no PodGroups: each pod was taken as a job of its own")


class Ledger(Generic[R]):
    def __init__(self, placer: Placer, pods: Sequence[Pod], recorder: Recorder[R], setup: Setup, jobs: Jobs) -> None:
        self.placer, self.recorder, self.asked, self.jobs = placer, recorder, set(pods), jobs
        self.queue, self.gang, self.buckets = setup.get(QueueBlocks), setup.get(GangBlocks), setup.find(BucketBlocks)
        self.failures: dict[str, R] = {}  # by pod: those that a later action may yet overrule
        self._placed: set[Pod] = set()
        self._remarks: dict[str, list[Note]] = {}

    def pending(self, job: Gang) -> list[Pod]:
        return [pod for pod in job.waiting if pod not in self._placed]

    def is_last(self, pod: Pod) -> bool:
        return any(self.queue.values("last", pod=pod))

    def is_ready(self, job: Gang) -> bool:
        return self.gang.answer("ready", job.record()) is not False

    def keeps_room(self, job: Gang) -> bool:
        return self.gang.answer("holds", job.record()) is not False

    def unready(self, job: Gang) -> str:
        record = job.record()
        return expect_text(self.gang.answer("reason", record)) or self.jobs.blocks.text("not_ready", job=record)

    def commit(self, decision: Decision) -> None:
        self.placer.commit(decision)
        self.count(decision, 1)

    def undo(self, decision: Decision) -> None:
        self.placer.undo(decision)
        self.count(decision, -1)

    def is_detailed(self, pod: Pod, failed: bool) -> bool:
        return pod in self.asked and self.recorder.is_detailed(pod, failed)

    def refused(self, pod: Pod, cause: str, reason: str | None = None) -> Decision:
        decision = self.placer.refuse(pod, cause, reason or cause, self.is_detailed(pod, failed=True))
        decision.is_by_queue = cause in self.queue.refusals and not pod.gates
        return decision

    def record(self, decision: Decision) -> R | None:
        if decision.pod not in self.asked:
            return None
        job = self.jobs.of_pod[decision.pod]
        notes = [Note("not_evaluated", f"the {what} of the pod's PodGroup") for what in job.unevaluated]
        if notes := [_ASSUMED] * job.is_assumed + notes:
            decision.notes = [*decision.notes, *notes]
        return self.recorder.record(self.placer.scheduler(decision.pod), decision)

    def report(self, decision: Decision) -> Iterator[R]:
        return filter(None, [self.record(decision)])

    def has_failed(self, pod: Pod) -> bool:
        return pod.key in self.failures

    def remark(self, pod: Pod, notes: list[Note]) -> None:
        """For a pod that is left without room."""
        self._remarks.setdefault(pod.key, []).extend(notes)

    def share_remarks(self, pod: Pod, others: Sequence[Pod]) -> None:
        for other in (other for other in others if other is not pod):
            self.remark(other, self._remarks.get(pod.key, [])[-1:])

    def last_words(self, results: Iterator[R]) -> Iterator[R]:
        """Holds each failure back until no action is left."""
        for result in results:
            self.failures.pop(result.pod, None)
            if result.node is None:
                self.failures[result.pod] = result
            else:
                yield result
        for key, result in self.failures.items():
            if isinstance(result, Explanation):
                result.notes += self._remarks.get(key, ())
            yield result

    def count(self, decision: Decision, sign: int) -> None:
        pod, job, role = decision.pod, self.jobs.of_pod[decision.pod], self.jobs.role[decision.pod]
        assert decision.node is not None
        job.count(pod, role, "pending", -sign)
        job.count(pod, role, "pipelined" if decision.waits else "placed", sign)
        (self._placed.add if sign > 0 else self._placed.remove)(pod)
        if self.buckets:
            self.buckets.count(pod, self.placer.world.nodes[decision.node].name, sign)
