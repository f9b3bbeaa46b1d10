"""Matches the PodGroups that Volcano's controllers make for manifests to those that the cluster has already."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...core.frozen import Frozen
from ..kinds.schedulers import volcano_jobs
from ..kinds.schedulers.volcano_groups import MADE_PREFIX, groups_owned_by, owner_of, plain_group, scheduler_names
from ..kinds.volcano import POD_GROUPS, WrittenGroup
from ..model import GROUP_ANNOTATION, Pod, Snapshot
from ..store import identity
from ..table import Key
from ..wire import TextMap

_ENDED = ("Completed", "Succeeded", "Failed")


def give_groups(pods: Sequence[Pod], owner_annotations: TextMap, snapshot: Snapshot) -> dict[Key, WrittenGroup]:
    """Puts each of Volcano's pods that names no group in its owner's, and gives those that are new.

    A pod without a controller is left to be a job of its own, unless the cluster has its group.
    """
    names, made = scheduler_names(snapshot.coverage), dict[Key, WrittenGroup]()
    by_owner: dict[tuple[str, str], WrittenGroup | None] = {}
    for pod in (pod for pod in pods if pod.scheduler_name in names and not pod.annotations.get(GROUP_ANNOTATION)):
        if (owner := owner_of(pod)) not in by_owner:
            known = groups_owned_by(snapshot, pod.namespace, owner)
            group = next(
                (each for each in known if each.name.startswith(MADE_PREFIX) and each.phase not in _ENDED), None
            )
            if group is None and pod.controlled:
                group = plain_group(pod, owner_annotations)
                made[group.namespace, group.name] = group
            by_owner[owner] = group
        if group := by_owner[owner]:
            pod.annotations = Frozen(pod.annotations | {GROUP_ANNOTATION: group.name})
    return made


def group_name(job: volcano_jobs.Job, snapshot: Snapshot, is_next_run: bool) -> str:
    """That of the group that it has, if it was submitted already. A Job of Kubernetes may have the same name."""
    namespace, name = identity(job)
    known = () if is_next_run else groups_owned_by(snapshot, namespace, ("Job", name))
    return next((each.name for each in known if not each.name.startswith(MADE_PREFIX)), name)


def submitted(job: volcano_jobs.Job, name: str, pods: Sequence[Pod], snapshot: Snapshot) -> WrittenGroup:
    """Its group, with the age and the admission that it has. `pods` take the place of its own in the snapshot."""
    group = volcano_jobs.job_group(job, name, snapshot)
    own = POD_GROUPS.get(snapshot, name, group.namespace)
    if not (isinstance(own, WrittenGroup) and own.owner == group.owner):
        return group

    def is_other(pod: Pod) -> bool:
        return (pod.namespace, pod.annotations.get(GROUP_ANNOTATION)) != (group.namespace, name)

    wanted = {pod.name for pod in pods}
    snapshot.pods = [pod for pod in snapshot.pods if is_other(pod) or pod.name in wanted]
    snapshot.finished = list(filter(is_other, snapshot.finished))
    known = replace(group, is_planned=False)
    return known if own.phase in _ENDED else replace(known, phase=own.phase, created_at=own.created_at)
