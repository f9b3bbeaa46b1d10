"""Why PodGroups have no pods. Volcano creates a Job's pods only once its group has been admitted."""

from collections.abc import Callable, Iterator
from itertools import count

from ...cluster.kinds.volcano import POD_GROUPS, WrittenGroup
from ...cluster.model import GROUP_ANNOTATION, Pod, PodGroup, Refusal, Snapshot
from ...cluster.table import Key
from ...cluster.workloads.owners import lineage
from ...cluster.workloads.shortfalls import Shortfall
from ..blocks.common.protocol import Setup
from .causes import sentence
from .explainer import MOST_SEARCHES
from .gang_cycle import admitted_jobs
from .placer import Placer

REFUSED, ADMITTED = "queue", "Fits"
Fixer = Callable[[Placer, Pod, Key], str | None]
_WAITING = ("", "Pending", "Inqueue")


def podless(snapshot: Snapshot) -> list[PodGroup]:
    """Those that wait. What a controller of Kubernetes lacks is told of that controller."""
    groups = {key: group for key, group in POD_GROUPS.of(snapshot).items() if group.phase in _WAITING}
    for pod in (*snapshot.pods, *snapshot.finished) if groups else ():
        groups.pop((pod.namespace, pod.annotations.get(GROUP_ANNOTATION, "")), None)
    return [group for group in groups.values() if not _is_told_elsewhere(group, snapshot)]


def _is_told_elsewhere(group: PodGroup, snapshot: Snapshot) -> bool:
    if not isinstance(group, WrittenGroup):
        return False
    return group.is_planned or bool(group.owner and (group.namespace, group.owner[1]) in snapshot.table(group.owner[0]))


def shortfalls_of(groups: list[PodGroup], placer: Placer, model: Pod, fix: Fixer) -> Iterator[Shortfall]:
    """By the policy that would judge `model`, which must have jobs."""
    scheduler, snapshot = placer.scheduler(model), placer.world.objects
    jobs = admitted_jobs(Setup(scheduler.policy, scheduler.program, seed=placer.seed).load("queue"), [])
    by_group = {(job.group.namespace, job.group.name): job for job in jobs.all}
    searches = count()
    for group in groups:
        job = by_group[group.namespace, group.name]
        if job.size or (group.phase == "Inqueue" and snapshot.coverage.partial):
            continue
        if job.refusal:
            mend = fix(placer, model, (group.namespace, group.name)) if next(searches) < MOST_SEARCHES else None
            cause = Refusal(REFUSED, f"Its PodGroup is not admitted. {sentence(job.refusal)} {mend or ''}".rstrip())
        elif group.phase == "Inqueue":
            cause = Refusal("Unknown", "Its PodGroup is admitted, and its controller has yet to create the pods.")
        else:
            cause = Refusal(ADMITTED, "Its PodGroup is Pending, and would be admitted now.")
        owners = lineage(snapshot, (POD_GROUPS.name, group.namespace, group.name))
        yield Shortfall(owners, max(group.min_member, 1), cause, {}, group.created_at)
