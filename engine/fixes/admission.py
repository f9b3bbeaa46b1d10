"""What would get a PodGroup admitted that has no pods yet. Admitting every group again confirms it."""

from ...cluster.model import Pod
from ...cluster.table import Key
from ..blocks.common.protocol import Setup
from ..blocks.common.turn import Gang
from ..scheduler.gang_cycle import admitted_jobs
from ..scheduler.jobs import Jobs
from ..scheduler.placer import Placer
from .patch import Patch
from .queues import queue_changes


def admission_fix(placer: Placer, model: Pod, group: Key) -> str | None:
    """By the policy that would judge `model`. It leaves the world as it was."""

    def admitted() -> tuple[Jobs, Gang]:
        scheduler = placer.scheduler(model)
        jobs = admitted_jobs(Setup(scheduler.policy, scheduler.program, seed=placer.seed).load("queue"), [])
        return jobs, next(job for job in jobs.all if (job.group.namespace, job.group.name) == group)

    def works(change: Patch) -> bool:
        world = placer.world
        undoing = [put._replace(value=world.objects.table(put.kind).get(put.key)) for put in change.puts]
        world.apply(*change.puts)
        refusal = admitted()[1].refusal
        world.apply(*undoing)
        return refusal is None

    found = next((change for series in queue_changes(*admitted()) for change in series if works(change)), None)
    if found is None:
        return None
    return f"It is admitted {'with' if found.objects[0].field else 'after'} {' and '.join(map(str, found.objects))}."
