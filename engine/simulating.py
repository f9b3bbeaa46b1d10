"""Places many pods, and sums up the result."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ..cluster.model import Pod
from ..core.diagnostics import fail, suggest
from ..dsl.types import AMOUNT, NODE
from .arithmetic import raising_float_errors
from .explaining import in_full
from .placing import Placer
from .queueing import in_queue_order
from .results import Allocation, Explanation, Note, Placement, Simulation, Summary
from .state import NOWHERE
from .world import World

Progress = Callable[[Sequence[Pod]], Iterable[Pod]]
BINS = 10


def simulate(
    placer: Placer,
    pods: Sequence[Pod],
    explained: str | None = None,
    node: str | None = None,
    progress: Progress = iter,
) -> Simulation:
    """`explained` names a pod whose decision is explained as it stood at its turn."""
    world, subject, row = placer.world, _pod_named(explained, pods), placer.world.row_named(node)
    placements: list[Placement] = []
    explanation: Explanation | None = None
    notes: dict[Note, None] = {}
    with raising_float_errors():
        for pod in progress(in_queue_order(placer, pods)):
            scheduler, decision = placer.scheduler(pod), placer.decide(pod)
            if pod is subject:
                explanation = in_full(scheduler, decision, row)
            if not placements:
                notes |= dict.fromkeys(scheduler.notes.on_nodes(decision.variables, decision.walk.kept[:0]))
            if decision.notes:
                notes |= dict.fromkeys(decision.notes)
            name = None if decision.node is None else world.nodes[decision.node].name
            placement = Placement(pod.key, decision.outcome, name, decision.walk.examined, decision.is_sampled)
            if decision.message:
                placement.message, placement.reasons = decision.message, tuple(sorted(decision.reasons or ()))
                placement.victims = (
                    [world.pods[v].key for v in decision.preemption.victims] if decision.preemption else []
                )
            placements.append(placement)
            placer.commit(decision)
    policies = [policy.name for policy in placer.schedulers]
    summary = summarise(world, placements, pods)
    return Simulation(placements, summary, policies, list(notes), explanation, world.now, placer.warnings())


def _pod_named(name: str | None, pods: Sequence[Pod]) -> Pod | None:
    found = [pod for pod in pods if name in (pod.key, pod.name)] if name is not None else [None]
    if len(found) != 1:
        mend = suggest(name or "", [pod.key for pod in found or pods[:5000] if pod])
        raise fail("unknown-name", f"{len(found) or 'none'} of the pods being placed are called `{name}`", help=mend)
    return found[0]


def summarise(world: World, placements: Sequence[Placement], pods: Sequence[Pod]) -> Summary:
    unplaced = [each for each in placements if each.node is None]
    by_reason: dict[str, list[str]] = {}
    for each in unplaced:
        by_reason.setdefault(", ".join(each.reasons), []).append(each.pod)
    is_workload = np.array([not pod.static and pod.owner_kind != "DaemonSet" for pod in world.pods], bool)
    resources = dict.fromkeys(["cpu", "memory", *Counter(name for pod in pods for name in pod.requests)])
    return Summary(
        placed=len(placements) - len(unplaced),
        unplaced=len(unplaced),
        evicted=sum(len(each.victims) for each in placements),
        nodes=len(world.nodes),
        nodes_used=len(np.unique(world.state.node_of[is_workload & (world.state.node_of != NOWHERE)])),
        nodes_examined=sum(each.examined for each in placements),
        unplaced_by_reason=dict(sorted(by_reason.items(), key=lambda pair: -len(pair[1]))),
        allocation={name: _allocation(world, name) for name in resources},
    )


def _allocation(world: World, resource: str) -> Allocation:
    rooms = world.fact(NODE, "allocatable").of_rows(world.all_nodes.data)
    assert rooms.pool
    room = rooms.pool.entries(resource, 0, AMOUNT, rooms.data).data
    requested = world.state.totals("requests", resource).data
    shares = requested[room > 0] / room[room > 0]
    histogram = np.bincount(np.minimum(shares * BINS, BINS - 1).astype(int), minlength=BINS)
    return Allocation(sum(requested.tolist()), sum(room.tolist()), histogram.tolist())
