"""The Deployment controller. It sets the sizes of its ReplicaSets, which here are its pods by revision."""

from collections import Counter, defaultdict

from ...cluster.model import Pod
from ...cluster.workload_model import Workload
from ...cluster.workloads.owners import controller_of, revision_of
from ..results import RootCause
from .census import Identity
from .owner import scaled
from .plane import Plane
from .replica_set import ReplicaSet


class Deployment(ReplicaSet):
    def __init__(self, plane: Plane, identity: Identity, given: Workload) -> None:
        super().__init__(plane, identity, given)
        assert given.spec
        self.spec, self.new, snapshot = given.spec, given.spec.revision, plane.census.snapshot
        strategy, wanted = self.spec.strategy, self.desired
        self.surge = scaled(strategy.max_surge, wanted, round_up=True) if strategy.type == "RollingUpdate" else 0
        self.unavailable = min(scaled(strategy.max_unavailable, wanted, round_up=False) or int(not self.surge), wanted)
        self.models = {revision_of(pod): pod for pod in sorted(self.before, key=lambda pod: pod.created_at or 0)}
        sets = {
            each: controller_of(snapshot, "ReplicaSet", pod.namespace, pod.owner_name)
            for each, pod in self.models.items()
        }
        counts = Counter(map(revision_of, self.active()))
        self.sizes: dict[str, int] = {}  # the oldest first
        for revision, live in sorted(sets.items(), key=lambda pair: (pair[1] and pair[1].created_at) or 0):
            self.sizes[revision] = counts[revision] if not live or live.replicas is None else live.replicas
        self._most = {revision: live and live.max_replicas for revision, live in sets.items()}
        was = controller_of(snapshot, *identity)
        self._is_scaling = wanted != (sum(self.sizes.values()) if not was or was.replicas is None else was.replicas)

    def sync(self) -> bool:
        before, self.refused = dict(self.sizes), []
        if self._is_scaling and any(self.sizes.values()):
            self._scale()
        elif self.spec.is_paused:
            self.held_by = RootCause("Deployment", "The Deployment is paused, so its new template is not rolled out.")
        elif self.spec.strategy.type == "Recreate":
            self._recreate()
        else:
            self._roll()
        self._is_scaling, by_revision, active = False, defaultdict(list), self.active()
        for pod in active:
            by_revision[revision_of(pod)].append(pod)
        resized = [
            self.resize(by_revision[revision], size, active, None if revision == self.new else self.models[revision])
            for revision, size in self.sizes.items()
        ]
        return any(resized) or self.sizes != before

    def is_complete(self, running: list[Pod]) -> bool:
        return len(running) == len(self.active()) == self.desired == sum(map(self.is_updated, running))

    def _scale(self) -> None:
        """A new count is met before a new template is, and during a rollout, in proportion."""
        sizes = self.sizes
        revisions = [revision for revision in sizes if sizes[revision]]
        if len(revisions) == 1:
            sizes[revisions[0]] = self.desired
            return
        allowed, total = self.desired and self.desired + self.surge, sum(sizes.values())
        left = allowed - total
        revisions = sorted(reversed(revisions) if left > 0 else revisions, key=lambda revision: -sizes[revision])
        for revision in revisions:
            step = int(sizes[revision] * allowed / (self._most[revision] or total) + 0.5) - sizes[revision]
            step = min(step, left) if left > 0 else max(step, left) if left else 0
            sizes[revision], left = sizes[revision] + step, left - step
        sizes[revisions[0]] = max(sizes[revisions[0]] + left, 0)

    def _recreate(self) -> None:
        self.sizes |= {revision: 0 for revision in self.sizes if revision != self.new}
        if all(revision_of(pod) == self.new for pod in self.pods()):
            self.sizes[self.new] = self.desired

    def _roll(self) -> None:
        sizes, size = self.sizes, self.sizes.setdefault(self.new, 0)
        sizes[self.new] = min(self.desired, size + max(0, self.desired + self.surge - sum(sizes.values())))
        if sizes[self.new] != size:
            return
        available = Counter(revision_of(pod) for pod in self.active() if pod.ready)
        least, old = self.desired - self.unavailable, [revision for revision in sizes if revision != self.new]
        if (budget := sum(sizes.values()) - least - (size - available[self.new])) <= 0:
            return
        for revision in old:
            step = min(budget, max(sizes[revision] - available[revision], 0))
            sizes[revision], budget = sizes[revision] - step, budget - step
        spare = max(available.total() - least, 0)
        for revision in old:
            step = min(spare, sizes[revision])
            sizes[revision], spare = sizes[revision] - step, spare - step
