"""The facts that have been read in one world, and which of them a change reaches, as their declarations tell."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from functools import partial

from ...cluster.kinds.registry import FACTS
from ...cluster.model import Node, Pod
from .assumptions import Assumptions
from .devices import Devices
from .journal import NEW, PodChanges
from .live_facts import LiveFact, live_fact
from .rows import VACANT, Rows
from .stored_facts import StoredFact

_EVERYTHING = ("Pod", "Node", "Cluster")


class Facts:
    """A change is given in the words of `Fact.reads`. A node's fact may rest only on the pods that are bound to it."""

    def __init__(self, rows: Rows, devices: Callable[[], Devices], assumptions: Assumptions) -> None:
        self.rows, self._devices, self._assumptions = rows, devices, assumptions
        self._live: dict[tuple[str, str], LiveFact] = {}
        self._stored: dict[str, dict[str, StoredFact]] = {entity: {} for entity in _EVERYTHING}
        self._outdated: set[str] = set()
        self._pod_changes: PodChanges = defaultdict(list)
        self._doubtful: defaultdict[StoredFact, set[int]] = defaultdict(set)  # rows of nodes, or 0 for the cluster

    def get(self, entity: str, name: str) -> StoredFact | LiveFact:
        if not (placed := FACTS[entity, name].placed):
            return self._stored_fact(entity, name)
        if (entity, name) not in self._live:
            node_fact = partial(self._stored_fact, "Node")
            self._live[entity, name] = live_fact(self.rows, name, placed, node_fact, self._devices, self._assumptions)
        return self._live[entity, name]

    def pod_replaced(self, row: int, old: Pod, new: Pod, words: Set[str]) -> None:
        changed = []
        for fact in self._stored["Pod"].values():
            if old is VACANT or not fact.reads.isdisjoint(words):
                fact.forget(old, row)
                changed.append(fact.name)
            elif not fact.declared.is_plain:
                fact.hand_over(old, new)
        if changed or old is VACANT:
            self._row_changed(row, NEW if old is VACANT else frozenset(changed))
        homes = {self.rows.node_rows[pod.node_name] for pod in (old, new) if pod.node_name in self.rows.node_rows}
        for fact in self._all("Node", "Cluster"):
            is_moved = "Pod" in fact.reads and old.node_name != new.node_name
            if is_moved or "Pod" in fact.holds or not fact.reads.isdisjoint(words):
                self._doubtful[fact] |= homes if fact.declared.entity == "Node" else {0}
        self._outdated.add("Pod")

    def node_replaced(self, row: int, old: Node, new: Node, words: Set[str]) -> None:
        for fact in self._stored["Node"].values():
            fact.hand_over(old, new)
            if "Pod" in fact.holds or not fact.reads.isdisjoint(words):
                self._doubtful[fact].add(row)
        self._outdated |= {"Node", *words}

    def read_changed(self, word: str) -> None:
        """Of what is not one pod or node: a kind of object, or the clock."""
        self._outdated.add(word)

    def assignments_changed(self, rows: list[int]) -> PodChanges:
        facts = [fact for fact in self._stored["Pod"].values() if "assigned" in fact.reads]
        for row in rows:
            self.rows.placements.touch_pod(row)
            for fact in facts:
                fact.forget(self.rows.pods[row], row)
        return {frozenset(fact.name for fact in facts): rows}

    def renumbered(self, entity: str) -> None:
        self._live.clear()
        self._pod_changes.clear()
        for fact in self._all(*_EVERYTHING):
            reads_nodes = entity == "Node" and any(word.partition(".")[0] == "Node" for word in fact.reads)
            if entity == fact.declared.entity or entity in fact.holds or reads_nodes:
                fact.forget_all()
                self._doubtful.pop(fact, None)

    def settle(self) -> tuple[set[str], PodChanges]:
        """Ends a batch of events. Gives what is outdated as a whole, and the pods whose rows alone are."""
        words = self._outdated - {"Pod", "Node"}
        outdated = {word for word in self._outdated if "." not in word}
        outdated |= {".".join(key) for key in self._live if not words.isdisjoint(FACTS[key].reads)}
        for fact in self._all(*_EVERYTHING):
            entity = fact.declared.entity
            if "Node" in outdated and "Node" in fact.holds:
                fact.forget_objects()
            reached = {word for word in fact.reads & words if not word.startswith(f"{entity}.")}
            if reached == {"now"} and entity == "Pod":
                outdated |= self._tick(fact)
            elif reached and entity == "Cluster":
                self._doubtful[fact].add(0)
            elif reached:
                fact.forget_all()
                outdated.add(fact.name)
        for fact, rows in self._doubtful.items():
            owners = self.rows.nodes if fact.declared.entity == "Node" else [self.rows]
            if sum(fact.recheck(owners[row], row) for row in rows):
                outdated.add(fact.name)
        changes, self._pod_changes, self._outdated = self._pod_changes, defaultdict(list), set()
        self._doubtful.clear()
        return outdated, changes

    def _tick(self, fact: StoredFact) -> set[str]:
        """A pod that is bound may also be read through a node's fact that holds it, which is then outdated."""
        changed, is_bound = frozenset({fact.name}), False
        for pod in list(fact.timed):
            if pod is not VACANT and (row := self.rows.pod_rows.get(pod.key)) is not None:
                self._row_changed(row, changed)
                fact.forget(pod, row)
                is_bound = is_bound or bool(pod.node_name)
            else:
                fact.forget(pod, None)
        return {each.name for each in self._all("Node", "Cluster") if is_bound and "Pod" in each.holds}

    def _row_changed(self, row: int, facts: frozenset[str]) -> None:
        self._pod_changes[facts].append(row)
        self.rows.placements.touch_pod(row)

    def _stored_fact(self, entity: str, name: str) -> StoredFact:
        if name not in self._stored[entity]:
            self._stored[entity][name] = StoredFact(FACTS[entity, name], self.rows)
        return self._stored[entity][name]

    def _all(self, *entities: str) -> Iterator[StoredFact]:
        return (fact for entity in entities for fact in self._stored[entity].values())
