"""How many replicas of a workload fit."""

from ...cluster.model import Pod
from ...cluster.workload_model import Workload
from .census import Identity
from .owner import Owner
from .plane import Plane
from .results import WorkloadResult
from .scheduling import Scheduling


class Filler(Owner):
    """The manifest has more pods than can fit. It takes only free room, after all other workloads have had theirs."""

    def __init__(self, plane: Plane, identity: Identity, given: Workload) -> None:
        super().__init__(plane, identity, given)
        self.delete(pod for pod in self.active() if not (pod.node_name and self.is_updated(pod)))
        self._candidates = given.pods

    def sync(self) -> bool:
        return False

    def fill(self, scheduling: Scheduling) -> None:
        plane = self.plane
        plane.stop_pods()
        others, causes, plane.pending = plane.pending, scheduling.causes, {}
        for pod in self._candidates:
            if not plane.pod(pod.key) and not self.create(pod):
                break
        is_told = scheduling.is_told
        if plane.pending:
            scheduling.run(tells_failures=False, stops=True)
        refusals, self.refused = [cause for _, cause in self.refused], []
        self.held_by = next(iter((*scheduling.causes.values(), *refusals)), None)
        self.delete(list(plane.pending.values()))
        plane.pending, scheduling.causes, scheduling.is_told = others, causes, is_told

    def is_complete(self, running: list[Pod]) -> bool:
        return bool(running)

    def result(self) -> WorkloadResult:
        result = super().result()
        result.desired, result.root_cause = max(result.running, 1), self.held_by
        return result
