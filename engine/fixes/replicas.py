"""The pods that a change to one pod's template reaches."""

from collections.abc import Collection
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...cluster.kinds.schedulers.coscheduling import gang_named_by
from ...cluster.model import GROUP_ANNOTATION, Pod
from ..blocks.common.decision import Decision
from ..scheduler.coscheduling import is_in_gang
from ..scheduler.placer import Placer
from ..scheduler.pod_groups import is_in_group
from ..scheduler.turns import has_jobs
from ..world.placements import NOWHERE
from ..world.rows import VACANT

_TEMPLATE = attrgetter(
    *("namespace", "owner_kind", "scheduler_name", "requests", "limits", "node_selector", "required_node_terms"),
    *("spread_constraints", "affinity", "anti_affinity", "preferred_affinity", "preferred_anti_affinity"),
)


class Replicas(NamedTuple):
    waiting: list[Pod]  # the one that was asked about comes first
    placed: list[Pod]  # earlier in this run
    lifted: list[Pod]  # the members of its gang that have a node until the gang is undone
    rivals: int  # the other pods that wait


def replicas_of(placer: Placer, decision: Decision, uncreated: Collection[str]) -> Replicas:
    world, pod = placer.world, decision.pod
    if decision.node is not None:
        return Replicas([pod], [], [], 0)

    def is_alike(other: Pod) -> bool:
        return bool(pod.owner_name) and other.owner_name == pod.owner_name and _TEMPLATE(other) == _TEMPLATE(pod)

    def group_of(member: Pod) -> str | None:
        if has_koordinators:
            return gang_named_by(member)
        return member.annotations.get(GROUP_ANNOTATION) if has_volcanos else member.pod_group

    node_of, has_volcanos = world.placements.node_of, has_jobs(placer.route(pod))
    has_koordinators = is_in_gang(placer, pod)
    unplaced = (world.pods[row] for row in np.flatnonzero(node_of == NOWHERE).tolist() if row not in world.evicted)
    others = [
        each
        for each in unplaced
        if not (each is VACANT or each is pod or each.terminating or each.unread or each.key in uncreated)
        and (not each.node_name or each in world.incoming_rows)
    ]
    waiting = [pod, *filter(is_alike, others)]
    placed = [each for each, row in world.incoming_rows.items() if node_of[row] != NOWHERE]
    if not (group_of(pod) and (has_volcanos or has_koordinators or is_in_group(placer, pod))):
        return Replicas(waiting, list(filter(is_alike, placed)), [], len(others) + 1 - len(waiting))
    members = [
        each for each in (*placed, *others) if (each.namespace, group_of(each)) == (pod.namespace, group_of(pod))
    ]
    alike = [pod, *(each for each in members if _TEMPLATE(each) == _TEMPLATE(pod))]
    lifted = [each for each in members if node_of[world.row_of(each)] != NOWHERE]
    return Replicas(alike, [], lifted, len(others) + len(lifted) - len(members))
