"""The DaemonSet controller."""

from collections import defaultdict
from itertools import chain, islice

from ...cluster.edits import home_of
from ...cluster.model import Pod
from ...cluster.workload_model import Workload
from ...cluster.workloads.daemon_set import runs_on, tolerates_all
from .census import Identity
from .owner import Owner, scaled
from .plane import Plane


class DaemonSet(Owner):
    def __init__(self, plane: Plane, identity: Identity, given: Workload) -> None:
        super().__init__(plane, identity, given)
        assert given.spec
        homes = [(plane.node(home_of(pod)), pod) for pod in given.pods]
        if plane.pace.chance:
            plane.pace.chance.shuffle(homes)  # upstream takes them in the order of a Go map
        self.models = {node.name: pod for node, pod in homes if node and runs_on(pod, node)}
        strategy = given.spec.strategy
        self.is_rolling = strategy.type == "RollingUpdate"
        self.surge = scaled(strategy.max_surge, self.desired, round_up=True) if self.is_rolling else 0
        self.unavailable = scaled(strategy.max_unavailable, self.desired, round_up=True) or int(not self.surge)
        self._used: set[Pod] = set()
        self._on_node = defaultdict[str, list[str]](list)
        for pod in self.before:
            self._on_node[home_of(pod)].append(pod.key)
        # Nodes that have only an old pod that is Ready wait for their turn. Those that are done are in neither.
        self._waiting = {name: None for name in self.models if self._is_quiet(name, updated=False)}
        self._busy = {name: None for name in self.models if name not in self._waiting}
        strays = (pod for pod in self.active() if home_of(pod) not in self.models)
        self.delete(pod for pod in strays if not self._is_only_barred(pod))

    @property
    def desired(self) -> int:
        return len(self.models)

    def lose(self, pod: Pod) -> None:
        self.replaced += 1
        if home_of(pod) in self.models:
            self._take_up(home_of(pod))

    def sync(self) -> bool:
        self.refused, self._busy = [], {name: None for name in self._busy if not self._is_quiet(name, updated=True)}
        acted = sum(self._create_on(name) for name in self._busy if not self._pods_on(name)) > 0
        if acted or not self.is_rolling:
            return acted
        active = {name: [pod for pod in self._pods_on(name) if not pod.terminating] for name in self._busy}
        return self._surge(active) if self.surge else self._replace(active)

    def is_complete(self, running: list[Pod]) -> bool:
        meant = [pod for pod in running if pod.node_name in self.models]
        return len(meant) == self.desired and (not self.is_rolling or all(map(self.is_updated, meant)))

    def _is_only_barred(self, pod: Pod) -> bool:
        """A taint that keeps new pods off a node does not remove the one that is there."""
        node, model = self.plane.node(pod.node_name), next(iter(self.models.values()), pod)
        return bool(node and not tolerates_all(model, node))

    def _pods_on(self, name: str) -> list[Pod]:
        return [pod for key in self._on_node[name] if (pod := self.plane.pod(key))]

    def _is_quiet(self, name: str, updated: bool) -> bool:
        pods = self._pods_on(name)
        return len(pods) == 1 and pods[0].ready and not pods[0].terminating and self.is_updated(pods[0]) is updated

    def _take_up(self, name: str) -> None:
        self._waiting.pop(name, None)
        self._busy[name] = None

    def _create_on(self, name: str) -> bool:
        model = self.models[name]
        if is_created := self.create(pod := self.renamed(model) if model in self._used else model):
            self._used.add(model)
            self._on_node[name].append(pod.key)
        return is_created

    def _replace(self, active: dict[str, list[Pod]]) -> bool:
        lacking = sum(not any(pod.ready for pod in pods) for pods in active.values())
        old = [pod for pods in active.values() for pod in pods if not self.is_updated(pod)]
        room = max(self.unavailable - lacking, 0)
        ready = [pod for pod in old if pod.ready][:room]
        for name in list(islice(self._waiting, room - len(ready))):
            self._take_up(name)
            ready += self._pods_on(name)
        return self.delete([*(pod for pod in old if not pod.ready), *ready])

    def _surge(self, active: dict[str, list[Pod]]) -> bool:
        acted, surging, next_up = False, 0, []
        for name, pods in active.items():
            old, new = ([pod for pod in pods if self.is_updated(pod) is wanted] for wanted in (False, True))
            if old and new and new[0].ready:
                acted |= self.delete(old)
            elif old and new:
                surging += 1
            elif old and old[0].ready:
                next_up.append(name)
            elif old:
                acted |= self._create_on(name)
        for name in list(islice(chain(next_up, self._waiting), max(self.surge - surging, 0))):
            self._take_up(name)
            acted |= self._create_on(name)
        return acted
