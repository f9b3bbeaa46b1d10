"""The ReplicaSet controller, which a ReplicationController follows too."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from typing import Any

from ...cluster.model import Pod
from ...cluster.workload_model import Workload
from .census import Identity
from .owner import Owner
from .plane import Plane

_PHASES = {"Pending": 0, "Unknown": 1, "Running": 2}


class ReplicaSet(Owner):
    """A new template changes only the pods that it makes from now on."""

    def __init__(self, plane: Plane, identity: Identity, given: Workload) -> None:
        super().__init__(plane, identity, given)
        self.model, self._unused = next(iter(given.pods), None), deque(given.pods)

    def lose(self, pod: Pod) -> None:
        self.replaced += 1

    def sync(self) -> bool:
        self.refused, active = [], self.active()
        return self.resize(active, self.desired, active)

    def resize(self, pods: list[Pod], size: int, related: list[Pod], model: Pod | None = None) -> bool:
        """`related` are all the pods of its Deployment. Without a `model`, it makes the manifest's pods."""
        if len(pods) > size:
            return self.delete(sorted(pods, key=self._deletion_order(related))[: len(pods) - size])
        wanted = [self.renamed(model) if model else self._next_given() for _ in range(size - len(pods))]
        refused = [pod for pod in wanted if not self.create(pod)]
        if not model:
            self._unused.extendleft(reversed(refused))
        return len(refused) < len(wanted)

    def _next_given(self) -> Pod:
        assert self.model
        return self._unused.popleft() if self._unused else self.renamed(self.model)

    def _deletion_order(self, related: Sequence[Pod]) -> Callable[[Pod], Any]:
        """Upstream's, in which ages count by their power of two, and then the UID decides. Equal ages tie."""
        sharing, chance = Counter(pod.node_name for pod in related), self.plane.pace.chance
        twins = Counter((pod.ready_at, pod.created_at) for pod in related)
        # The change is made some while after the snapshot.
        now = (self.plane.census.snapshot.observed_at or 0) + (chance.choice((1, 10, 100, 10_000)) if chance else 60)

        def rank(pod: Pod) -> Any:
            since = pod.ready_at if pod.ready and pod.ready_at is not None else pod.created_at
            age = 0 if since is None or pod.key in self.plane.changed_pods else max(now - since, 0).bit_length()
            is_tied = not pod.uid or twins[pod.ready_at, pod.created_at] > 1
            last = f"{chance.getrandbits(32):08x}" if chance and is_tied else pod.uid or pod.name
            standing = bool(pod.node_name), _PHASES.get(pod.phase, 0), pod.ready, pod.deletion_cost
            return *standing, -sharing[pod.node_name], age, last

        return rank
