"""Volcano's Job controller, for a Job whose tasks depend on each other."""

from ...cluster.kinds.volcano import POD_GROUPS
from ...cluster.model import GROUP_ANNOTATION
from ...cluster.workload_model import Dependency, Workload
from ..results import RootCause
from .census import Identity
from .owner import Owner
from .plane import Plane

_RULE = "dependsOn"


class VolcanoJob(Owner):
    """It creates a task's pods only once the tasks that it depends on have their minimum of Ready pods."""

    def __init__(self, plane: Plane, identity: Identity, given: Workload) -> None:
        super().__init__(plane, identity, given)
        self._given, self._unmet = given, list(given.dependencies)
        later = {name for each in self._unmet for name in each.pods}
        self._by_name = {pod.name: pod for pod in given.pods}
        self._wanted = [pod for pod in given.pods if pod.name not in later]

    def sync(self) -> bool:
        for each in list(filter(self._is_met, self._unmet)):
            self._unmet.remove(each)
            self._wanted += [self._by_name[name] for name in each.pods]
        has_acted = super().sync()
        self.refused += [(self._by_name[name], _waiting(each)) for each in self._unmet for name in each.pods]
        return has_acted

    def traced(self, cause: RootCause) -> RootCause:
        first, made = self._given.pods[0], len(self.keys)
        group = POD_GROUPS.get(self.plane.census.snapshot, first.annotations.get(GROUP_ANNOTATION, ""), first.namespace)
        if not (group and self._unmet and made and cause.rule in ("gang", "queue")):
            return cause
        later = sum(group.role_minimums.get(each.task, 0) for each in self._unmet)
        if made >= group.min_member and not (later and group.min_member >= sum(group.role_minimums.values())):
            return cause
        least = sum(group.role_minimums.values()) - later
        text = f"{_waiting(self._unmet[0]).text} The gang counts its pods, so none starts. Set minAvailable to {least}."
        return RootCause(_RULE, text)

    def _is_met(self, dependency: Dependency) -> bool:
        def ready(names: tuple[str, ...]) -> int:
            pods = (self.plane.pod(f"{self.identity[1]}/{name}") for name in names)
            return sum(bool(pod and pod.ready and self.plane.is_running(pod)) for pod in pods)

        return (any if dependency.is_any else all)(ready(names) >= least for _, least, names in dependency.awaited)


def _waiting(dependency: Dependency) -> RootCause:
    others = (" or " if dependency.is_any else " and ").join(task for task, *_ in dependency.awaited)
    return RootCause(_RULE, f"The task {dependency.task} is created only once the pods of {others} are Ready.")
