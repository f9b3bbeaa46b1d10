"""`queue` blocks: the order in which pods get their turn."""

from collections.abc import Sequence

import numpy as np

from ..cluster.model import Pod
from .cycle import Scheduler
from .placing import Placer
from .sorting import sort_order


def in_queue_order(placer: Placer, pods: Sequence[Pod]) -> list[Pod]:
    """Profiles with the same `queue` blocks share one queue, as those of one scheduler do."""
    schedulers = {name: placer.scheduler(pod) for name, pod in {pod.scheduler_name: pod for pod in pods}.items()}
    places = {name: tuple(rule.span for rule in each.policy.of_kind("queue")) for name, each in schedulers.items()}
    queues: dict[object, list[Pod]] = {}
    for pod in pods:
        queues.setdefault(places[pod.scheduler_name], []).append(pod)
    return [pod for queued in queues.values() for pod in _sorted(placer.scheduler(queued[0]), queued, placer.seed)]


def _sorted(scheduler: Scheduler, pods: list[Pod], seed: int) -> list[Pod]:
    world = scheduler.world
    keys = [key for rule in scheduler.policy.of_kind("queue") for key in rule.orders.get("order_by", [])]
    variables = world.variables(pod=world.some_pods(np.array([world.row_of(pod) for pod in pods])), chance=seed)
    values = [scheduler.program.evaluate(key.term, variables, len(pods)) for key in keys]
    return [pods[place] for place in sort_order(keys, values, len(pods)).tolist()]
