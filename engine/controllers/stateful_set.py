"""The StatefulSet controller."""

from heapq import heappop, heappush

from ...cluster.model import Pod
from ...cluster.workload_model import Strategy, Workload
from ...cluster.workloads.owners import controller_of
from ..results import RootCause
from .census import Identity
from .owner import Owner
from .plane import Plane
from .replacements import INDEX_LABEL, at_ordinal


def ordinal_of(pod: Pod) -> int | None:
    suffix = pod.labels.get(INDEX_LABEL) or pod.name.rpartition("-")[2]
    return int(suffix) if suffix.isascii() and suffix.isdigit() and len(suffix) < 10 else None


def _is_available(pod: Pod | None) -> bool:
    return bool(pod and pod.ready and not pod.terminating)


class StatefulSet(Owner):
    def __init__(self, plane: Plane, identity: Identity, given: Workload | None = None) -> None:
        super().__init__(plane, identity, given)
        spec = given.spec if given else controller_of(plane.census.snapshot, *identity)
        self.strategy: Strategy | None = spec.strategy if spec else None
        self.is_ordered = not (self.strategy and self.strategy.parallel)
        self.partition = self.strategy.partition if self.strategy and given else 0
        self._awaited = ""
        own = {pod.key: self.like(pod, pod.name) for pod in self.before if given or not pod.terminating}
        self.models = list(given.pods) if given else sorted(own.values(), key=lambda pod: ordinal_of(pod) or 0)
        old = next((pod for pod in own.values() if not self.is_updated(pod)), None)
        for place, pod in enumerate(self.models[: self.partition] if old else ()):
            assert old
            self.models[place] = own.get(pod.key) or at_ordinal(old, pod)
        self._places = {model.key: place for place, model in enumerate(self.models)}
        self._unsettled = list(range(len(self.models)))  # a heap of the places whose pod may not be available
        self._outdated = [self._places[model.key] for model in self._due()]
        surplus = (pod for pod in self.before if pod.key not in self._places)
        self._surplus = [pod.key for pod in sorted(surplus, key=lambda pod: -(ordinal_of(pod) or 0))]

    def lose(self, pod: Pod) -> None:
        self.replaced += 1
        self._unsettle(pod.key)

    def sync(self) -> bool:
        """While it is ordered, a pass ends at the first pod that it creates, deletes or waits for."""
        self.refused, self.held_by, acted, unready = [], None, False, list[int]()
        while self._unsettled and not (unready and self.is_ordered):
            model = self.models[place := heappop(self._unsettled)]
            if (pod := self._own(model)) is None:
                acted |= self.create(model)
            if not _is_available(pod):
                self._wait_for(pod or model)
                unready.append(place)
        for place in unready:
            heappush(self._unsettled, place)
        if unready and self.is_ordered:
            return acted
        self._surplus = [key for key in self._surplus if self.plane.pod(key)]
        going = filter(None, map(self.plane.pod, self._surplus[: 1 if self.is_ordered else None]))
        acted |= self.delete(pod for pod in going if not pod.terminating)
        return acted if self._surplus and self.is_ordered else self._update(unready) or acted

    def uncreated(self) -> list[tuple[Pod, RootCause]]:
        cause = RootCause("StatefulSet", f"The StatefulSet creates it only once {self._awaited} is Ready.")
        refused = {pod.key: own for pod, own in self.refused}
        return [(pod, refused.get(pod.key, cause)) for pod in self.models if not self._own(pod)]

    def is_complete(self, running: list[Pod]) -> bool:
        if not self.given:
            return super().is_complete(running)
        due = {model.key for model in self._due()}
        is_whole = len(running) == len(self.active()) == self.desired
        return is_whole and all(self.is_updated(pod) for pod in running if pod.key in due)

    def _own(self, model: Pod) -> Pod | None:
        return self.plane.pod(model.key) if model.key in self.keys else None

    def _due(self) -> list[Pod]:
        """The pods that the controller itself brings to the new template."""
        is_rolling = self.given and self.strategy and self.strategy.type == "RollingUpdate"
        return self.models[self.partition :] if is_rolling else []

    def _update(self, unready: list[int]) -> bool:
        """From the highest ordinal down, and no further than the first pod that is not available."""
        while self._outdated and (pod := self._own(self.models[self._outdated[-1]])) and self.is_updated(pod):
            self._outdated.pop()
        if not self._outdated or max(unready, default=0) > self._outdated[-1]:
            return False
        if (pod := self._own(self.models[self._outdated[-1]])) is None or pod.terminating:
            return False
        self._unsettle(pod.key)
        return self.delete([pod])

    def _unsettle(self, key: str) -> None:
        if key in self._places and self._places[key] not in self._unsettled:
            heappush(self._unsettled, self._places[key])

    def _wait_for(self, pod: Pod) -> None:
        self._awaited = pod.name
        if pod.node_name and not pod.ready:
            self.held_by = RootCause("StatefulSet", f"It waits for {pod.name}, which is not Ready.")
