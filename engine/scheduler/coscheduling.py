"""Gives Koordinator's gangs their turns, among pods that have theirs one by one.

The gangs that bind together are one job, and each of them is one of its roles.
"""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from ...cluster.kinds.schedulers.coscheduling import (
    MATCH_POLICY,
    POD_GROUPS,
    Definition,
    defined_by,
    gang_named_by,
    names_pod_group,
)
from ...cluster.kinds.volcano import WrittenGroup
from ...cluster.model import Pod, Queue
from ...core.frozen import Frozen
from ...dsl.policy import Policy
from ..blocks.common.decision import Decision
from ..blocks.common.protocol import Setup
from ..blocks.common.turn import Gang, QueueState
from ..blocks.jobs import JobsBlocks
from ..columns.values import expect_text
from ..results import Note
from ..world.placements import NOWHERE
from .gang_cycle import GangCycle
from .jobs import Jobs
from .ledger import Ledger
from .placer import Placer, R, Recorder

_SURPLUS = Note(
    "not_evaluated",
    "whether the pod is tried: koord-scheduler 1.8 leaves one that its gang did not need, and that was already waiting "
    "when the gang bound, until it is created again",
)


def has_gangs(policy: Policy) -> bool:
    jobs = policy.single("jobs")
    return jobs is not None and jobs.words["objects"] == "koordinator"


def is_in_gang(placer: Placer, pod: Pod) -> bool:
    return bool(gang_named_by(pod)) and placer.use_filters and not pod.pinned_to and has_gangs(placer.route(pod))


class Gangs(Jobs):
    """Each job is made when its turn comes, from the world as it is then."""

    def __init__(self, placer: Placer, pod: Pod) -> None:
        scheduler, self._world = placer.scheduler(pod), placer.world
        self.setup = Setup(scheduler.policy, scheduler.program, seed=placer.seed).load("queue")
        self.blocks, self.of_pod, self.role = self.setup.get(JobsBlocks), {}, {}
        self._members: dict[str, list[Pod]] = {}
        for member, name in self.blocks.groups(np.arange(len(self._world.pods)), []).items():
            self.role[member] = f"{member.namespace}/{name}"
            self._members.setdefault(self.role[member], []).append(member)

    def job_of(self, pod: Pod) -> Gang:
        own, world = self.role[pod], self._world
        definition = self._definition(own) or Definition(0, (), "", False)
        definitions = {gang: self._definition(gang) for gang in sorted({own, *definition.group})}
        minimums = Frozen({gang: each.minimum for gang, each in definitions.items() if each})
        group = WrittenGroup(
            pod.namespace,
            own.partition("/")[2],
            queue="",
            min_member=sum(minimums.values()),
            role_minimums=minimums,
            annotations=Frozen({MATCH_POLICY: definition.match_policy} if definition.match_policy else {}),
            unevaluated=("network topology",) * definition.has_topology,
        )
        job = Gang(group, pod.priority, QueueState(Queue("")), "")
        if undefined := next((gang for gang in definitions if gang not in minimums), None):
            job.is_assumed = names_pod_group(pod) and not POD_GROUPS.of(world.objects)
            job.refusal = None if job.is_assumed else self.blocks.text("no_group", pod=pod, subject=undefined)
        for member in (each for gang in definitions for each in self._members.get(gang, ())):
            row = world.row_of(member)
            is_placed = world.placements.node_of[row] != NOWHERE
            is_idle = member.terminating or member.unread or member.node_name
            if row in world.evicted or (is_idle and not is_placed and member not in world.incoming_rows):
                continue
            job.size, self.of_pod[member] = job.size + 1, job
            job.count(member, self.role[member], "placed" if is_placed else "pending")
            (job.bound if is_placed else job.waiting).append(member)
        return job

    def _definition(self, gang: str) -> Definition | None:
        namespace, _, name = gang.partition("/")
        written = POD_GROUPS.get(self._world.objects, name, namespace)
        return written or next(filter(None, map(defined_by, self._members.get(gang, ()))), None)


def gangs_of(placer: Placer, pods: Sequence[Pod]) -> Gangs | None:
    """None unless one of these pods, which share a queue, is in a gang."""
    if not any(has_gangs(placer.route(pod)) for pod in {pod.scheduler_name: pod for pod in pods}.values()):
        return None
    return next((Gangs(placer, pod) for pod in pods if is_in_gang(placer, pod)), None)


class GangTurn(GangCycle[R]):
    """Of one job. `pods` are those of its pods that were asked about."""

    def __init__(self, placer: Placer, pods: Sequence[Pod], recorder: Recorder[R], gangs: Gangs) -> None:
        self.placer, self.blocks, self.jobs, self._job = placer, gangs.setup.blocks, gangs, gangs.of_pod[pods[0]]
        self.ledger = Ledger(placer, pods, recorder, gangs.setup, gangs)
        self.queue, self.gang, self._has_bound = self.ledger.queue, self.ledger.gang, False

    def run(self) -> Iterator[R]:
        job, asked = self._job, self.ledger.asked
        job.settle()
        if job.refusal is None:
            job.refusal = expect_text(self.gang.answer("refusal", job.record())) or None
        if job.refusal is not None:
            yield from self._refuse(job.waiting, job.refusal)
            return
        was_ready = self.ledger.is_ready(job)
        # Once the gang is ready, the pods that were not asked about wait their own turns.
        tasks = deque(sorted(job.waiting, key=lambda pod: (self.jobs.role[pod], pod not in asked)))
        while any(pod in asked for pod in tasks):
            if self.ledger.is_ready(job):
                tasks = deque(pod for pod in tasks if pod in asked) if tasks[0] not in asked else tasks
            yield from self._turn(job, tasks)
            job.failed_roles.clear()
            job.settle()
            self._has_bound = not was_ready

    def _try(self, job: Gang, pod: Pod) -> tuple[Decision, bool]:
        decision, was_searched = super()._try(job, pod)
        is_untried = pod.created_at is not None and not pod.scheduler_message and not pod.node_name
        if self._has_bound or (is_untried and self.ledger.is_ready(job)):
            decision.notes = [*decision.notes, _SURPLUS]
        return decision, was_searched
