"""Sorts a world's pods into jobs, and the jobs into queues."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...cluster.kinds.classes import PRIORITY_CLASSES
from ...cluster.kinds.schedulers.volcano_groups import as_made, is_planned, owner_of, plain_group, scheduler_names
from ...cluster.kinds.volcano import POD_GROUPS, QUEUES
from ...cluster.model import Pod, PodGroup, Queue
from ...cluster.table import Key
from ...core.frozen import Frozen
from ..blocks.common.turn import Gang, QueueState, add_requests
from ..blocks.jobs import JobsBlocks
from ..blocks.queue import QueueBlocks
from ..world.placements import NOWHERE

_ENDED = ("Succeeded", "Failed", "Unknown")
Groups = Mapping[Key, PodGroup]


class Jobs:
    """Every job of a world. A pod to be placed that has no PodGroup gets the one that Volcano would make.

    `groups` take the place of Volcano's, and no other is taken to exist.
    """

    def __init__(
        self,
        blocks: JobsBlocks,
        pods: Sequence[Pod],
        queue_blocks: QueueBlocks,
        groups: Groups | None = None,
    ) -> None:
        self.blocks, world = blocks, blocks.world
        self.snapshot = snapshot = world.objects
        self.queues = {name: QueueState(queue) for name, queue in QUEUES.by_name(snapshot).items()}
        self._queue_blocks = queue_blocks
        queue_blocks.link(self.queues, self.queues.values())
        self._default_queue = self.blocks.text("default_queue")
        known = POD_GROUPS.of(snapshot) if groups is None else groups
        self._lacks_groups = groups is None and all(map(is_planned, known.values()))
        rows = np.arange(len(world.pods)) if known else np.array([world.row_of(pod) for pod in pods])
        self._group_names = blocks.groups(rows, snapshot.finished if known and groups is None else [])
        asked = set(pods)
        made = as_made(known, self._group_names, lambda pod: pod not in asked and bool(pod.node_name))
        self._grouped = {key: self._job(group, self._priority(group)) for key, group in made.items()}
        self._volcano = scheduler_names(snapshot.coverage) if groups is None else []
        self._by_owner: dict[tuple[str, Key], Gang] = {}
        others = [pod for pod in self._group_names if pod not in asked and self._of_group(pod)]
        # One that was set aside is not placed.
        members = [*pods, *(pod for pod in others if pod.node_name or pod.phase in _ENDED or not pod.unread)]
        self.of_pod = {pod: self._of_group(pod) or self._alone(pod) for pod in members}
        self.all = list(dict.fromkeys([*self._grouped.values(), *self.of_pod.values()]))
        self.role = dict(zip(members, queue_blocks.roles(members), strict=True))
        for pod, job in self.of_pod.items():
            job.size += 1
            job.gated += (pod,) if pod.gates else ()
            if pod.node_name and pod not in asked and (pod.terminating or pod.phase in _ENDED):
                job.ending.append(pod)
            if pod.phase == "Succeeded":
                job.count(pod, self.role[pod], "placed")
            elif pod in asked or not (pod.terminating or pod.phase in _ENDED):
                is_pending = pod in asked or (
                    not pod.node_name and world.placements.node_of[world.row_of(pod)] == NOWHERE
                )
                job.count(pod, self.role[pod], "pending" if is_pending else "placed")
                (job.waiting if is_pending else job.bound).append(pod)
                for queue in job.queue.levels if job.queue else ():
                    add_requests(queue.requested, pod, 1)
        for job in self.all:
            if job.tasks["placed"]:
                job.settle()
        for queue in self.queues.values():
            queue.allocated_at_start = Frozen(queue.allocated)

    def _of_group(self, pod: Pod) -> Gang | None:
        return self._grouped.get((pod.namespace, self._group_names.get(pod, "")))

    def _alone(self, pod: Pod) -> Gang:
        queue = self.blocks.text("queue", pod=pod)
        if pod.scheduler_name in self._volcano and pod not in self._group_names:
            if (key := (pod.namespace, owner_of(pod))) not in self._by_owner:
                self._by_owner[key] = self._job(plain_group(pod, {}, queue), pod.priority)
            return self._by_owner[key]
        job = self._job(PodGroup(pod.namespace, pod.name, queue, min_member=1, created_at=pod.created_at), pod.priority)
        if named := self._group_names.get(pod):
            job.is_assumed = self._lacks_groups
            job.refusal = job.refusal if job.is_assumed else self.blocks.text("no_group", pod=pod, subject=named)
        return job

    def _job(self, group: PodGroup, priority: int) -> Gang:
        known, name = QUEUES.by_name(self.snapshot), group.queue
        if name not in self.queues and (name == self._default_queue or not known):
            self.queues[name] = QueueState(Queue(name))
            self._queue_blocks.link(self.queues, [self.queues[name]])
        if queue := self.queues.get(name):
            queue.job_count += 1
        return Gang(
            group, priority, queue, group.phase, refusal=None if queue else self.blocks.text("no_queue", subject=name)
        )

    def _priority(self, group: PodGroup) -> int:
        classes = PRIORITY_CLASSES.by_name(self.snapshot)
        defaults = [each.value for each in classes.values() if each.global_default]
        return classes[group.priority_class].value if group.priority_class in classes else min(defaults, default=0)
