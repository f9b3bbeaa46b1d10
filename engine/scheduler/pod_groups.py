"""Gives Kubernetes' own pod groups and Koordinator's gangs their turns, among pods that have theirs one by one."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Generic

from ...cluster.kinds.pod_groups import group_of, is_known, placed_alone
from ...cluster.model import Pod
from ...cluster.policies import defaults_for, load_shipped, version_of
from ...cluster.table import Key
from ...cluster.versions import KubeVersion
from ...dsl.policy import Policy
from ...dsl.simplifiers import simplifier_of
from ..blocks.common.decision import Decision
from ..blocks.common.protocol import Setup
from ..evaluator.program import Program
from ..results import Note
from .coscheduling import GangTurn, gangs_of, has_gangs, is_in_gang
from .cycle import Scheduler
from .gang_cycle import GangCycle
from .placer import Placer, R, Recorder

_ALONE = [Note("not_evaluated", placed_alone(key)) for key in ("workloadRef", "schedulingGroup")]
_PREEMPTING = Note("not_evaluated", "preemption for a whole pod group: each pod chose its victims alone")


@cache
def _policy(version: KubeVersion) -> Policy:
    return load_shipped("kube.gang", defaults=defaults_for(version))


def is_in_group(placer: Placer, pod: Pod) -> bool:
    """Where no version is known, the groups themselves show that the cluster has them."""
    if not (pod.pod_group and placer.use_filters and not pod.pinned_to):
        return False
    version = version_of(placer.route(pod), placer.world.objects.version)
    if version.origin == "scheduler" or has_gangs(placer.route(pod)):
        return False
    return (version.origin == "default" or version.since("1.35")) and is_known(placer.world.objects, pod.pod_group)


class PodGroups:
    """The groups of some pods. Each has one turn, when its first pod's comes."""

    def __init__(self, placer: Placer, pods: Sequence[Pod]) -> None:
        self._placer, self._members = placer, dict[Key, list[Pod]]()
        self.pods = {pod for pod in pods if pod.pod_group and is_in_group(placer, pod)}
        for pod in filter(self.pods.__contains__, pods if self.pods else ()):
            self._members.setdefault((pod.namespace, pod.pod_group), []).append(pod)
        self._setups: dict[Policy, Setup] = {}
        self._gangs = gangs_of(placer, pods)
        self._in_gangs = (
            {pod for pod in pods if pod in self._gangs.role and is_in_gang(placer, pod)} if self._gangs else set()
        )
        self.pods |= self._in_gangs

    def turn(self, pod: Pod, recorder: Recorder[R]) -> Iterator[R]:
        placer, key = self._placer, (pod.namespace, pod.pod_group)
        if self._gangs and pod in self._in_gangs:
            asked = [each for each in self._gangs.job_of(pod).waiting if each in self._in_gangs]
            self._in_gangs.difference_update(asked)
            yield from GangTurn(placer, asked, _InGroup(recorder), self._gangs).run()
        if not (members := self._members.pop(key, None)):
            return
        policy = _policy(version_of(placer.route(pod), placer.world.objects.version))
        if policy not in self._setups:
            program = Program(placer.world, simplifier_of(policy))
            self._setups[policy] = Setup(policy, program, seed=placer.seed).load("queue")
        group = group_of(placer.world.objects, *key)
        yield from GangCycle(
            placer, members, _InGroup(recorder), self._setups[policy], {key: group} if group else {}
        ).run()


class _InGroup(Generic[R]):
    def __init__(self, recorder: Recorder[R]) -> None:
        self._recorder = recorder

    def is_detailed(self, pod: Pod, failed: bool) -> bool:
        return self._recorder.is_detailed(pod, failed)

    def record(self, scheduler: Scheduler, decision: Decision) -> R:
        decision.notes = [note for note in decision.notes if note not in _ALONE]
        decision.notes += [_PREEMPTING] * (decision.outcome == "preempt")
        return self._recorder.record(scheduler, decision)
