"""The pods that jobs have on nodes, of which actions choose their victims. A pod is known by its place here."""

from collections.abc import Mapping, Sequence

import numpy as np

from ....cluster.model import Pod
from ....core.frozen import Record
from ....dsl.environment import JOB, QUEUE
from ...columns.column import Array, Value, column_of, take
from ...world.placements import NOWHERE
from ...world.world import Variables, World
from .turn import Gang


class Roster:
    def __init__(self, world: World, jobs: Sequence[Gang], roles: Mapping[Pod, str]) -> None:
        self._world, self._roles = world, roles
        self._jobs = [job for job in jobs if job.queue and job.bound]
        self._queues = list(dict.fromkeys(job.queue for job in self._jobs if job.queue))
        self._job_places = {job: place for place, job in enumerate(self._jobs)}
        queue_places = {queue: place for place, queue in enumerate(self._queues)}
        self.pods = [pod for job in self._jobs for pod in job.bound]
        self.rows = np.array(list(map(world.row_of, self.pods)), np.intp)
        self._job_of = np.repeat(np.arange(len(self._jobs)), [len(job.bound) for job in self._jobs])
        self._queue_of = np.array([queue_places[job.queue] for job in self._jobs if job.queue], np.intp)[self._job_of]
        self._records: list[Record] = []
        self._job_column: Value = None

    def present(self, job: Gang, own: bool) -> Array:
        """That job's pods, or else all others."""
        is_there = self._world.placements.node_of[self.rows] != NOWHERE
        places: Array = (is_there & ((self._job_of == self._job_places.get(job, -1)) == own)).nonzero()[0]
        return places

    def job(self, place: int) -> Gang:
        return self._jobs[self._job_of.item(place)]

    def count(self, places: Sequence[int], sign: int) -> None:
        """Counts pods into their jobs and queues, or with -1, out of them."""
        for place in places:
            self.job(place).count(self.pods[place], self._roles[self.pods[place]], "placed", sign)

    def variables(self, place: int) -> Variables:
        queue = self._queues[self._queue_of.item(place)]
        return {"victim": self.pods[place], "victim_job": self.job(place).record(), "victim_queue": queue.record()}

    def columns(self, places: Array) -> Variables:
        """The variables of several at once."""
        world, records = self._world, [job.record() for job in self._jobs]
        if records != self._records:
            self._records, self._job_column = records, column_of(records, JOB, world.tables)
        queues = column_of([queue.record() for queue in self._queues], QUEUE, world.tables)
        return {
            "victim": world.some_pods(self.rows[places]),
            "victim_job": take(self._job_column, self._job_of[places]),
            "victim_queue": take(queues, self._queue_of[places]),
        }
