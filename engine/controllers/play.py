"""Plays a change once, until no controller, kubelet or scheduler has anything left to do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ...cluster.edits import belongs_to_node
from ...cluster.model import Pod
from ...cluster.workload_model import Workload
from ...cluster.workloads.owners import workload_of
from ..results import Outcome, RootCause
from ..scheduler.placer import Recorder
from .budgets import Budgets
from .census import Identity
from .daemon_set import DaemonSet
from .deployment import Deployment
from .disruption import Disruptor, Loss
from .filler import Filler
from .owner import Owner
from .plane import Plane
from .replica_set import ReplicaSet
from .results import Ending, PendingBefore, WorkloadResult
from .scheduling import Progress, Scheduling, quietly
from .stateful_set import StatefulSet, ordinal_of
from .volcano_job import VolcanoJob

_CONTROLLERS: dict[str, Callable[[Plane, Identity, Workload], Owner]] = {
    "Deployment": Deployment,
    "StatefulSet": StatefulSet,
    "DaemonSet": DaemonSet,
    "ReplicaSet": ReplicaSet,
    "ReplicationController": ReplicaSet,
}


@dataclass(frozen=True)
class Change:
    workloads: Sequence[Workload] = ()
    loss: Loss | None = None
    serves: Callable[[Pod], bool] = lambda pod: True  # whether some profile schedules a pod that was pending before
    lets_pending_in: bool = False  # they also try again once a node or a pod goes
    as_new: bool = False  # the workloads' pods are only placed: no controller runs


class Play:
    def __init__(
        self,
        plane: Plane,
        change: Change,
        recorder: Recorder[Outcome] | None = None,
        as_given: bool = False,
        progress: Progress = quietly,
    ) -> None:
        self.plane, self.change = plane, change
        self.owners: dict[Identity, Owner] = {}
        self.scheduling, self.budgets = Scheduling(plane, recorder, as_given, progress), Budgets(plane, self.owners)
        self.lost: list[str] = []
        self._refused: list[tuple[Pod, RootCause]] = []  # of the bare pods
        self._has_rivals = False
        self.disruptor = Disruptor(plane, self.budgets, change.loss) if change.loss else None
        self.scheduling.taken_out = set(change.loss.nodes if change.loss else ())
        self.scheduling.wants_causes = bool(change.loss) or any(each.kind != "Pod" for each in change.workloads)

    def run(self) -> Ending:
        plane, scheduling = self.plane, self.scheduling
        if self.disruptor or self.change.lets_pending_in:
            self._let_rivals_in()
        for workload in self.change.workloads:
            self._apply(workload)
        has_stages = any(each.dependencies for each in self.change.workloads)
        is_one_round = not (self.disruptor or has_stages) and (self.change.as_new or not self.owners)
        if is_one_round:
            self._schedule(tells_failures=True)
        else:
            self._settle()
        for filler in (owner for owner in self.owners.values() if isinstance(owner, Filler)):
            filler.fill(scheduling)
        uncreated = self._refused + [each for owner in self.owners.values() for each in owner.uncreated()]
        for pod, _ in uncreated:
            plane.show(pod)
        if not scheduling.is_told:
            self._schedule(tells_failures=True)
        elif scheduling.recorder and (plane.mirror.placer is None or plane.has_deleted or uncreated or self.disruptor):
            plane.placer()
        scheduling.refuse(uncreated)
        return self._ending()

    def _apply(self, workload: Workload) -> None:
        plane, identity = self.plane, (workload.kind, workload.namespace, workload.name)
        if workload.kind == "Pod":
            for pod in workload.pods:
                self._add_bare(pod)
            return
        made: Callable[[Plane, Identity, Workload], Owner] = Owner
        if workload.is_open_ended:
            made = Filler
        elif workload.dependencies:
            made = VolcanoJob
        elif workload.spec and not self.change.as_new:
            made = _CONTROLLERS[workload.kind]
        owner = self.owners[identity] = made(plane, identity, workload)
        for pod in owner.active():
            if not pod.node_name and not pod.unread:
                plane.enqueue(pod)
                self.scheduling.apart.pop(pod.key, None)
                self.scheduling.unfit.discard(pod.key)
        self._follow_losses()
        owner.sync()

    def _add_bare(self, pod: Pod) -> None:
        self.scheduling.apart.pop(key := pod.key, None)
        self.plane.pending.pop(key, None)
        if pod.created_at is not None or pod in self.plane.census.unbound:
            self.plane.enqueue(pod)
        elif refusal := self.plane.create(pod):
            self._refused.append((pod, RootCause(refusal.rule, refusal.text)))

    def _settle(self) -> None:
        plane, pace, scheduling = self.plane, self.plane.pace, self.scheduling
        is_first = True
        while True:
            acted = bool(self.disruptor and self.disruptor.evict())
            acted |= self._follow_losses()
            if not is_first or acted:
                acted |= sum(owner.sync() for owner in self.owners.values()) > 0
            if plane.has_deleted:
                self._let_rivals_in()
            if plane.pending and scheduling.tried_at != plane.version:
                acted |= self._schedule(tells_failures=is_first and not plane.has_deleted)
            acted |= not pace.starts_slowly and plane.start_pods()
            acted |= not pace.stops_slowly and plane.stop_pods()
            if not (acted or is_first or plane.start_pods() or plane.stop_pods()):
                return
            is_first = False

    def _schedule(self, tells_failures: bool) -> bool:
        plane, scheduling = self.plane, self.scheduling
        if not plane.pending:
            scheduling.is_told = True
            return False
        if plane.has_deleted:
            self.budgets.publish()
        placed = scheduling.run(tells_failures)
        is_followed = self.disruptor or (self.owners and not self.change.as_new)
        for victim, _ in scheduling.victims if is_followed else ():
            if pod := plane.pod(victim):
                plane.take(pod, at_once=True)
        scheduling.victims = []
        return placed

    def _let_rivals_in(self) -> None:
        """Once room may have changed, the pods that were pending try again, and terminating ones finish."""
        if self._has_rivals:
            return
        self._has_rivals, plane = True, self.plane
        for pod in (*plane.census.on_node[""], *(self.disruptor.pending_again if self.disruptor else ())):
            is_waiting = plane.pod(pod.key) and pod.key not in plane.pending and not (pod.terminating or pod.unread)
            if is_waiting and plane.pod(pod.key) is plane.census.pods[pod.key] and self.change.serves(pod):
                plane.enqueue(pod)
                self.scheduling.apart[pod.key] = None
        plane.stopping |= dict.fromkeys(plane.census.terminating)

    def _follow_losses(self) -> bool:
        taken, self.plane.taken = self.plane.taken, []
        given = [owner for owner in self.owners.values() if owner.given] if taken else []
        for pod in taken:
            owner = next((each for each in given if pod.key in each.keys), None)
            if identity := owner.identity if owner else workload_of(self.plane.census.snapshot, pod):
                if identity not in self.owners:
                    is_stateful = identity[0] == "StatefulSet" and ordinal_of(pod) is not None
                    self.owners[identity] = (StatefulSet if is_stateful else Owner)(self.plane, identity)
                self.owners[identity].lose(pod)
            elif not belongs_to_node(pod):
                self.lost.append(pod.key)
            self.scheduling.outcomes.pop(pod.key, None)
        return bool(taken)

    def _ending(self) -> Ending:
        plane, outcomes, lost = self.plane, self.scheduling.outcomes, sorted(self.lost)
        for key in [key for key in outcomes if plane.changed_pods[key] is None] if plane.has_deleted else ():
            del outcomes[key]  # its controller made it on the way, and deleted it again
        apart = [key for key in self.scheduling.apart if plane.pod(key)]
        rivals = PendingBefore(*([key for key in apart if (key in plane.pending) is waits] for waits in (False, True)))
        disruption = self.disruptor.result(lost) if self.disruptor else None
        return Ending(list(map(self._result, self.owners.values())), disruption, rivals if apart else None, lost)

    def _result(self, owner: Owner) -> WorkloadResult:
        result, loss = owner.result(), self.change.loss
        if isinstance(owner, StatefulSet) and owner.replaced and loss and loss.how == "outage":
            result.remarks.append("its pods on a dead node are replaced only once you force their deletion")
        if result.is_stuck:
            waiting = (pod for pod in owner.active() if pod.key in self.plane.pending)
            causes = (self.scheduling.causes.get((pod.namespace, pod.owner_name)) for pod in waiting)
            refusals = (cause for _, cause in owner.uncreated())
            found = next(filter(None, causes), None) or next(iter(owner.refused), (None, None))[1] or owner.held_by
            result.root_cause = owner.traced(found or next(refusals, None) or self._last_resort(owner))
            if any(each.undone_from for key in owner.keys if (each := self.scheduling.outcomes.get(key))):
                result.root_cause = replace(
                    result.root_cause, text=f"Its pods bind only together. {result.root_cause.text}"
                )
        return result

    def _last_resort(self, owner: Owner) -> RootCause:
        if stranded := [pod for pod in owner.active() if pod.node_name in self.plane.down]:
            text = f"{stranded[0].name} tolerates an unreachable node, and goes back to {stranded[0].node_name}."
            return RootCause("TaintToleration", text)
        outcomes = (self.scheduling.outcomes.get(key) for key in owner.keys if key in self.plane.pending)
        if cause := next((each.cause for each in outcomes if each and each.cause), None):
            return RootCause("gang", f"Its pods are not bound: {cause}.")
        return RootCause(owner.identity[0], "Its controller waits for pods that do not become Ready.")
