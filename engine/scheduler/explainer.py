"""Turns a decision into its explanation, before anything else changes."""

from ...core.frozen import Frozen
from ..blocks.common.decision import Decision
from ..results import Explanation, NodeResult, NodeWorkings
from ..world.world import World
from .cycle import Scheduler

MOST_SEARCHES = 10  # decisions of one run for which fixes are looked for


def outcome_of(
    world: World, decision: Decision
) -> tuple[str, str, str | None, str | None, tuple[str, ...], str | None, list[str], list[str], None, Frozen[str]]:
    """The fields of an Outcome."""
    node = None if decision.node is None else world.nodes[decision.node].name
    reasons = tuple(sorted(decision.reasons)) if decision.reasons else ()
    victims = [world.pods[row].key for row in decision.preemption.victims] if decision.preemption else []
    awaited = []
    if decision.outcome == "pipeline" and decision.node is not None:
        awaited = [pod.key for pod in world.placements.summed_pods("releasing", decision.node)]
    said = decision.message, reasons, decision.cause
    return decision.pod.key, decision.outcome, node, *said, victims, awaited, None, decision.assigned


def in_brief(scheduler: Scheduler, decision: Decision, with_cause: bool = True) -> Explanation:
    outcome, current_node = outcome_of(scheduler.world, decision), decision.pod.node_name or None
    theirs = decision.pod.scheduler_message
    cause = scheduler.causes.of(decision) if with_cause and decision.node is None else None
    notes = [*decision.notes, *scheduler.start_notes.of(decision)]
    return Explanation(*outcome, scheduler.policy.name, notes, current_node, theirs, None, cause)


def in_full(scheduler: Scheduler, decision: Decision, row: int | None, with_cause: bool = True) -> Explanation:
    explanation, visited = in_brief(scheduler, decision, with_cause), decision.walk.visited
    status = "feasible" if visited is None else "unexamined"
    nodes = explanation.nodes = [NodeResult(node.name, status) for node in scheduler.world.nodes]
    for each in () if visited is None else visited.tolist():
        nodes[each].status = "feasible"
    explanation.workings = None if row is None else NodeWorkings(nodes[row], [])
    for blocks in scheduler.blocks:
        blocks.explain(decision, explanation, row)
    return explanation
