"""The facts that have been read in one world, and which of them a change reaches, as their declarations tell."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from functools import partial
from typing import NamedTuple

import numpy as np

from ...cluster.kinds.registry import FACTS
from ...cluster.model import Node, Pod
from .assumptions import Assumptions
from .devices import Devices
from .journal import NEW, PodChanges
from .live_facts import LiveFact, live_fact
from .readers import ObjectChange, Readers
from .rows import VACANT, Rows
from .stored_facts import StoredFact

_EVERYTHING = ("Pod", "Node", "Cluster")
MOST_RECHECKED = 256  # nodes; with more, a fact is left to be computed again if it is ever read
MOST_REACHES = 1024


class _Reach(NamedTuple):
    """What follows when a pod is replaced by one that differs in some words."""

    changed: list[StoredFact]
    names: frozenset[str]  # of those
    kept: list[StoredFact]
    doubtful: list[StoredFact]  # of nodes and of the cluster


class Facts:
    """A change is given in the words of `Fact.reads`. A node's fact may rest only on the pods that are bound to it."""

    def __init__(self, rows: Rows, devices: Callable[[], Devices], assumptions: Assumptions) -> None:
        self.rows, self._devices, self._assumptions = rows, devices, assumptions
        self._live: dict[tuple[str, str], LiveFact] = {}
        self._live_reads: dict[str, tuple[str, ...]] = {}
        self._stored: dict[str, dict[str, StoredFact]] = {entity: {} for entity in _EVERYTHING}
        self._outdated: set[str] = set()
        self._pod_changes: PodChanges = defaultdict(list)
        self._doubtful: defaultdict[StoredFact, set[int]] = defaultdict(set)  # rows of nodes, or 0 for the cluster
        self.by_node: set[str] = set()  # of what the last batch outdated: it differs only on nodes that were touched
        self._objects: list[ObjectChange] = []
        self._replaced: list[tuple[Node, Node]] = []
        self._reaches: dict[tuple[frozenset[str], bool], _Reach] = {}

    def get(self, entity: str, name: str) -> StoredFact | LiveFact:
        if not (placed := FACTS[entity, name].placed):
            return self._stored_fact(entity, name)
        if (entity, name) not in self._live:
            node_fact = partial(self._stored_fact, "Node")
            self._live[entity, name] = live_fact(self.rows, name, placed, node_fact, self._devices, self._assumptions)
            self._live_reads[f"{entity}.{name}"] = FACTS[entity, name].reads
        return self._live[entity, name]

    def pod_replaced(self, row: int, old: Pod, new: Pod, words: frozenset[str]) -> None:
        reach = self._reaches.get(key := (words, old is VACANT)) or self._reach(*key)
        for fact in reach.changed:
            fact.forget(old, row)
        for fact in reach.kept:
            fact.hand_over(old, new)
        if reach.names:
            self._row_changed(row, reach.names)
        for fact in reach.doubtful:
            homes = {self.rows.node_rows[pod.node_name] for pod in (old, new) if pod.node_name in self.rows.node_rows}
            self._doubtful[fact] |= homes if fact.declared.entity == "Node" else {0}
        self._outdated.add("Pod")

    def node_replaced(self, row: int, old: Node, new: Node, words: Set[str]) -> None:
        for fact in self._stored["Node"].values():
            fact.hand_over(old, new)
            if "Pod" in fact.holds or not fact.reads.isdisjoint(words):
                self._doubtful[fact].add(row)
        self._outdated |= {"Node", *words}
        self._replaced.append((old, new))

    def object_replaced(self, change: ObjectChange) -> None:
        self._outdated.add(change.kind)
        self._objects.append(change)

    def read_changed(self, word: str) -> None:
        """Of what is no object, such as the clock."""
        self._outdated.add(word)

    def assignments_changed(self, rows: list[int]) -> PodChanges:
        facts = [fact for fact in self._stored["Pod"].values() if "assigned" in fact.reads]
        for row in rows:
            self.rows.placements.touch_pod(row)
            for fact in facts:
                fact.forget(self.rows.pods[row], row)
        return {frozenset(fact.name for fact in facts): rows}

    def renumbered(self, entity: str, has_opened: bool = False) -> None:
        self._live.clear()
        self._pod_changes.clear()
        for fact in self._all(*_EVERYTHING):
            reads_nodes = entity == "Node" and any(word.partition(".")[0] == "Node" for word in fact.reads)
            is_unwatched = fact.readers and has_opened
            if entity == fact.declared.entity or entity in fact.holds or reads_nodes or is_unwatched:
                fact.forget_all()
                self._doubtful.pop(fact, None)

    def settle(self) -> tuple[set[str], PodChanges]:
        """Ends a batch of events. Gives what is outdated as a whole, and the pods whose rows alone are."""
        words, self.by_node = self._outdated - {"Pod", "Node"}, set()
        outdated = {word for word in self._outdated if "." not in word}
        outdated |= {name for name, reads in self._live_reads.items() if not words.isdisjoint(reads)}
        for fact in self._all(*_EVERYTHING):
            entity = fact.declared.entity
            if "Node" in outdated and "Node" in fact.holds:
                fact.forget_objects()
            reached = {word for word in fact.reads & words if not word.startswith(f"{entity}.")}
            if fact.readers and self.rows.is_open and reached and reached <= fact.kinds:
                outdated |= self._follow_objects(fact, fact.readers)
            elif reached == {"now"} and entity == "Pod":
                outdated |= self._tick(fact)
            elif reached and entity == "Cluster" and fact.amend(self._replaced):
                outdated.add(fact.name)
            elif reached and entity == "Cluster":
                self._doubtful[fact].add(0)
            elif reached:
                fact.forget_all()
                outdated.add(fact.name)
        for fact, rows in self._doubtful.items():
            owners = self.rows.nodes if fact.declared.entity == "Node" else [self.rows]
            if changed := [row for row in rows if fact.recheck(owners[row], row)]:
                if fact.readers and fact.name not in outdated and len(changed) <= MOST_RECHECKED:
                    self.by_node.add(fact.name)
                    self.rows.placements.touch(np.array(changed))
                outdated.add(fact.name)
        changes, self._pod_changes, self._outdated = self._pod_changes, defaultdict(list), set()
        self._doubtful.clear()
        self._objects, self._replaced = [], []
        return outdated, changes

    def _reach(self, words: frozenset[str], is_new: bool) -> _Reach:
        facts = self._stored["Pod"].values()
        changed = [fact for fact in facts if is_new or not fact.reads.isdisjoint(words)]
        kept = [fact for fact in facts if fact not in changed and not fact.declared.is_plain]
        moved = words | {"Pod"} if "Pod.node_name" in words else words
        doubtful = [fact for fact in self._all("Node", "Cluster") if "Pod" in fact.holds or fact.reads & moved]
        if len(self._reaches) >= MOST_REACHES:
            self._reaches.clear()
        names = NEW if is_new else frozenset(fact.name for fact in changed)
        return self._reaches.setdefault((words, is_new), _Reach(changed, names, kept, doubtful))

    def _follow_objects(self, fact: StoredFact, readers: Readers) -> set[str]:
        """Only the rows that read an object that has changed. What is remembered for a pod is kept under this value."""
        rows = readers.take(self._objects)
        if fact.declared.entity == "Node":
            if len(rows) > MOST_RECHECKED:
                fact.forget_all()
                return {fact.name}
            self._doubtful[fact] |= rows
            return set()
        pods, changed = self.rows.pods, frozenset({fact.name})
        for row in (present := [row for row in rows if pods[row] is not VACANT]):
            fact.forget(pods[row], row)
            self._row_changed(row, changed)
        return {"Pod", *self._holding_pods()} if present else {"Pod"}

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
        return self._holding_pods() if is_bound else set()

    def _holding_pods(self) -> set[str]:
        return {each.name for each in self._all("Node", "Cluster") if "Pod" in each.holds}

    def _row_changed(self, row: int, facts: frozenset[str]) -> None:
        self._pod_changes[facts].append(row)
        self.rows.placements.touch_pod(row)

    def _stored_fact(self, entity: str, name: str) -> StoredFact:
        if name not in self._stored[entity]:
            self._stored[entity][name] = StoredFact(FACTS[entity, name], self.rows)
            self._reaches.clear()
        return self._stored[entity][name]

    def _all(self, *entities: str) -> Iterator[StoredFact]:
        return (fact for entity in entities for fact in self._stored[entity].values())
