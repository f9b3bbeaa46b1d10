"""What all controllers share, and the plainest one, which replaces each pod that it loses."""

from collections.abc import Iterable
from itertools import count

from ...cluster.model import Pod
from ...cluster.workload_model import Workload
from ...cluster.workloads.owners import controller_of, revision_of
from ..results import RootCause
from .census import Identity
from .plane import Plane
from .replacements import successor
from .results import WorkloadResult


def scaled(value: int | str, total: int, round_up: bool) -> int:
    """A count, or a percentage of `total`."""
    if isinstance(value, int):
        return value
    hundredths = int(value.removesuffix("%")) * total
    return -(-hundredths // 100) if round_up else hundredths // 100


class Owner:
    """A workload's controller. `given` is its manifest, if the change has one."""

    def __init__(self, plane: Plane, identity: Identity, given: Workload | None = None) -> None:
        self.plane, self.identity, self.given = plane, identity, given
        self.before = [] if given and given.change == "create" else plane.census.members(identity)
        self.keys = {pod.key: None for pod in self.before}
        self.refused: list[tuple[Pod, RootCause]] = []  # the pods that it wants now, and cannot have
        self.replaced = 0
        self.held_by: RootCause | None = None  # what it waits for, where that is no pod's placement
        self._wanted = list(given.pods) if given else []
        self._serials = count(1)
        for pod in self.before:
            if pod.node_name and pod.phase == "Pending" and plane.pod(pod.key) is pod and not pod.terminating:
                plane.starting[pod.key] = None

    @property
    def desired(self) -> int:
        if self.given:
            return len(self.given.pods)
        live = controller_of(self.plane.census.snapshot, *self.identity)
        return sum(not pod.terminating for pod in self.before) if not live or live.replicas is None else live.replicas

    def pods(self) -> list[Pod]:
        """Terminating ones too."""
        found = {key: pod for key in self.keys if (pod := self.plane.pod(key))}
        self.keys = dict.fromkeys(found)
        return list(found.values())

    def active(self) -> list[Pod]:
        return [pod for pod in self.pods() if not pod.terminating]

    def lose(self, pod: Pod) -> None:
        self.replaced += 1
        self._wanted.append(self.like(pod, pod.name))

    def sync(self) -> bool:
        """One pass of the controller. True if it changed anything."""
        wanted, self._wanted, self.refused = self._wanted, [], []
        for pod in wanted:
            if not self.create(self.renamed(pod) if self.replaced and self.plane.pod(pod.key) else pod):
                self._wanted.append(pod)
        return len(self._wanted) < len(wanted)

    def create(self, pod: Pod) -> bool:
        if refusal := self.plane.create(pod):
            self.refused.append((pod, RootCause(refusal.rule, refusal.text)))
            return False
        self.keys[pod.key] = None
        return True

    def uncreated(self) -> list[tuple[Pod, RootCause]]:
        return self.refused

    def traced(self, cause: RootCause) -> RootCause:
        """What it is stuck on, where its own ways lie behind this cause."""
        return cause

    def delete(self, pods: Iterable[Pod]) -> bool:
        doomed = list(pods)
        for pod in doomed:
            self.plane.delete(pod)
        return bool(doomed)

    def like(self, model: Pod, name: str) -> Pod:
        snapshot = self.plane.census.snapshot
        return successor(snapshot, model, name, (snapshot.observed_at or 0) + 1)

    def renamed(self, model: Pod) -> Pod:
        names = (f"{model.name}-{serial}" for serial in self._serials)
        return self.like(model, next(name for name in names if not self.plane.pod(f"{model.namespace}/{name}")))

    def is_updated(self, pod: Pod) -> bool:
        spec = self.given and self.given.change != "create" and self.given.spec
        return not spec or revision_of(pod) == spec.revision

    def is_complete(self, running: list[Pod]) -> bool:
        """One that was short of pods before need only get back to where it was."""
        had = sum(
            bool(pod.node_name) and not pod.terminating and pod.key not in self.plane.census.provisional
            for pod in self.before
        )
        return len(running) >= (self.desired if self.given else min(self.desired, had))

    def result(self) -> WorkloadResult:
        (kind, namespace, name), running = self.identity, list(filter(self.plane.is_running, self.pods()))
        return WorkloadResult(
            f"{namespace}/{name}",
            kind,
            self.given.change if self.given else "none",
            "completes" if self.is_complete(running) else "stuck",
            self.desired,
            len(running),
            sum(map(self.is_updated, running)),
            is_given=self.given is not None,
            replaced=self.replaced,
            remarks=list(self.given.remarks) if self.given else [],
        )
