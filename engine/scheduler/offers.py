"""What is asked of a policy when another scheduler has the say: about the nodes that it offers, or that it chose."""

import numpy as np

from ...cluster.model import Pod
from ..blocks.common.checks import Filter
from ..blocks.common.decision import Decision
from ..blocks.common.scorer import best_places
from ..blocks.common.trial import Trial
from ..columns.column import NO_ROWS, Array
from ..results import Explanation
from .cycle import Scheduler
from .explainer import in_full
from .placer import Placer


def first_objections(scheduler: Scheduler, decision: Decision) -> dict[str, str]:
    """By the name of each node that is rejected, its first reason."""
    nodes = scheduler.world.nodes
    reasons = {nodes[row].name: str(fault) for row, (_, fault) in decision.broken.items()}
    for one, codes in reversed(list(zip(scheduler.filters, scheduler.verdicts(decision), strict=True))):
        rows = codes.nonzero()[0]
        pairs = zip(rows.tolist(), codes[rows].tolist(), strict=True)
        reasons |= {nodes[row].name: one.verdicts[code][0].reason for row, code in pairs}
    return reasons


def survives_evictions(scheduler: Scheduler, pod: Pod, nodes: Array, victims: Array) -> Array:
    """Those of the nodes that pass every filter once their own victims are gone."""
    variables = scheduler.world.variables(pod=pod, node=scheduler.world.all_nodes, chance=0)
    if not (len(nodes) and scheduler.filters):
        return nodes
    nominees = scheduler.search.nominees(variables) if scheduler.search else {}
    failing = Trial(scheduler.program, scheduler.filters, Filter.failing, variables, nominees).run(nodes, victims)
    passing: Array = nodes[~np.any(failing, axis=0)]
    return passing


def would_take(scheduler: Scheduler, pod: Pod, offered: Array) -> bool:
    """Whether one of these nodes passes every filter, with the room that is held for nominated pods."""
    if not scheduler.has_room(pod, offered):
        return False
    return not scheduler.world.nominations or bool(
        len(survives_evictions(scheduler, pod, offered.nonzero()[0], NO_ROWS))
    )


def compared(placer: Placer, pod: Pod, row: int) -> Explanation | None:
    """Why the policy would not have chosen this node, with every feasible one scored. None if it is among the best."""
    scheduler, decision = placer.scheduler(pod), placer.decide(pod, np.ones(len(placer.world.nodes), bool))
    if decision.node == row and (decision.took_nominated or decision.walk.visited is None):
        return None
    if decision.walk.visited is not None:
        scheduler.rank_all(decision)
    ranking = decision.ranking
    if ranking and row in ranking.rows[best_places(ranking) if ranking.tied is None else ranking.tied]:
        return None
    return in_full(scheduler, decision, row, with_cause=False)
