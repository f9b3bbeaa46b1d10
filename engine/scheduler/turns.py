"""Gives pods their turns. Every command that places pods does so through `in_turn`."""

from collections.abc import Iterator, Sequence

from ...cluster.model import Pod
from ...dsl.policy import Policy
from .coscheduling import has_gangs
from .gang_cycle import GangCycle
from .placer import Placer, R, Recorder
from .pod_groups import PodGroups


def in_turn(placer: Placer, pods: Sequence[Pod], recorder: Recorder[R], as_given: bool = False) -> Iterator[R]:
    """`as_given` ignores `order_by`, where there are no jobs to order."""
    for queued in _queues(placer, pods):
        if placer.use_filters and has_jobs(placer.scheduler(queued[0]).policy):
            yield from GangCycle(placer, queued, recorder).run()
            continue
        groups = PodGroups(placer, queued)
        for pod in queued if as_given else placer.sorted(queued):
            if pod in groups.pods:
                yield from groups.turn(pod, recorder)
                continue
            scheduler = placer.scheduler(pod)
            decision = placer.decide(pod)
            result = recorder.record(scheduler, decision)
            placer.commit(decision)
            yield result


def has_jobs(policy: Policy) -> bool:
    """Whether it places all pods job by job."""
    return policy.single("jobs") is not None and not has_gangs(policy)


def _queues(placer: Placer, pods: Sequence[Pod]) -> list[list[Pod]]:
    """Profiles with the same `queue` blocks share one queue, as those of one scheduler do. Pinned pods wait in none."""
    if placer.use_filters and (pinned := [pod for pod in pods if pod.pinned_to]):
        return [pinned, *_queues(placer, [pod for pod in pods if not pod.pinned_to])]
    policies = {name: placer.route(pod) for name, pod in {pod.scheduler_name: pod for pod in pods}.items()}
    places = {name: tuple(rule.span for rule in policy.of_kind("queue")) for name, policy in policies.items()}
    queues: dict[object, list[Pod]] = {}
    lists = {name: queues.setdefault(place, []) for name, place in places.items()}
    for pod in pods:
        lists[pod.scheduler_name].append(pod)
    return list(queues.values())
