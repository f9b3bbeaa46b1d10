"""A cluster as columns, with the pods that are to be placed on it. Events change it in place."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from operator import attrgetter
from typing import Any, cast

import numpy as np

from ...cluster.kinds import relations
from ...cluster.kinds.registry import FACTS
from ...cluster.kinds.relations import BUDGETS
from ...cluster.model import Budget, Labels, Node, Pod, Snapshot
from ...core.diagnostics import fail, suggest
from ...core.frozen import EMPTY
from ...dsl.environment import ASSIGNED
from ...dsl.terms.types import AMOUNT, NODE, Entity, Type
from ..columns.column import Array, Column, Value
from ..devices.demand import Settings
from .assumptions import Assumptions
from .devices import Devices
from .domains import Domains
from .events import Event
from .facts import Facts
from .intake import Intake
from .journal import Journal
from .live_facts import LiveFact
from .placements import NOWHERE
from .rows import Rows
from .stored_facts import StoredFact

Variables = dict[str, Value]


class World(Rows):
    def __init__(self, snapshot: Snapshot, incoming: Sequence[Pod], now: int | None = None) -> None:
        super().__init__(snapshot, incoming, now)
        self.disruptions: Counter[Budget] = Counter()
        self.mates: set[str] = set()  # the pods that were placed with their job, though they are not incoming
        self.assumptions = Assumptions(self)
        self._home, self._devices = self, cast(Devices | None, None)  # `with_node` shares the first world's devices
        self._start_columns()

    def devices(self, settings: Settings | None = None) -> Devices:
        home = self._home
        home._devices = home._devices or Devices(home, settings)
        return home._devices

    def _start_columns(self) -> None:
        self.journal, self._facts = Journal(), Facts(self, self.devices, self.assumptions)
        self.domains = Domains(self, self._facts.get("Node", "labels").of_rows)

    def apply(self, *events: Event) -> None:
        """Call this between turns. What is computed from the world catches up where, and when, it is next read.

        The first event that concerns a pod or the clock opens the world, which costs about as much as building it.
        """
        intake, pods = Intake(self, self._facts), self.pods
        if self._devices:
            self._devices.pause()
        intake.take(events)
        outdated, pod_changes = self._facts.settle()
        if self._devices:
            self._devices.resume()
        if self.pods is not pods:
            self.journal.forget()
        if pod_changes:
            self.journal.add(pod_changes)
        if intake.has_renumbered or "Node" in outdated:
            self.domains.clear()
        if intake.has_renumbered:
            self.journal.tell(lambda listener: listener.start_over())
        elif outdated:
            self.journal.tell(lambda listener: listener.outdate(outdated))

    def is_outdated_by_node(self, fact: str) -> bool:
        """Whether the last events changed it only on nodes that the placements now give as changed."""
        return fact in self._facts.by_node

    def roll_back(self) -> None:
        """Undoes every committed decision that no event has confirmed."""
        mates = [self.pod_rows[key] for key in self.mates if key in self.pod_rows]
        waiting = [row for row in mates if not (self.pods[row].node_name or self.is_incoming(self.pods[row]))]
        placements, rows = self.placements, np.array([*self.incoming_rows.values(), *sorted(waiting)], np.intp)
        self.mates.clear()
        if len(placed := rows[placements.node_of[rows] != NOWHERE]):
            placements.lift(placed)
        for row in self.evicted:
            if (pod := self.pods[row]) not in self.incoming_rows and pod.node_name in self.node_rows:
                placements.place(row, self.node_rows[pod.node_name])
        for row in (*placed.tolist(), *self.evicted):
            self.nominate(row)
        self.evicted.clear()
        self.disruptions.clear()
        self.assumptions.clear()
        self.assign(dict.fromkeys(self.assigned, EMPTY))

    def take_back(self, *pods: Pod) -> None:
        """Undoes the placements of these incoming pods, but not their preemptions."""
        self.placements.lift(np.array(list(map(self.row_of, pods))))
        self.assumptions.forget(*(pod.key for pod in pods))
        self.assign({pod.key: EMPTY for pod in pods})

    def assign(self, by_pod: Mapping[str, Labels]) -> None:
        """Sets what `assign` blocks have recorded for pods, which are given by key."""
        changed = {key: values for key, values in by_pod.items() if values != self.assigned.get(key, EMPTY)}
        for key, values in changed.items():
            if values:
                self.assigned[key] = values
            else:
                del self.assigned[key]
        if changed:
            self.journal.add(self._facts.assignments_changed([self.pod_rows[key] for key in changed]))
            self.journal.tell(lambda listener: listener.outdate({ASSIGNED}))

    def with_node(self, node: Node) -> "World":
        """A second world for a while, in which one node differs. It shares this one's pods and placements."""
        other = copy(self)
        other.tables, other._every_row, other._snapshot = {}, {}, None
        other._number_nodes([node if each.name == node.name else each for each in self.given_nodes])
        other._add_table("Pod", self.pods)
        other._start_columns()
        return other

    def row_named(self, name: str | None) -> int | None:
        """Of the node that the user asked about, if any."""
        if name is not None and name not in self.node_rows:
            raise fail("unknown-name", f"the snapshot has no node `{name}`", help=suggest(name, self.node_rows))
        return None if name is None else self.node_rows[name]

    def evict(self, pods: Array) -> None:
        """Takes pods away, and draws on the budgets that cover them."""
        self.placements.lift(pods)
        self.evicted.update(pods.tolist())
        self.disruptions.update(self._budgets_of(pods))

    def spare(self, pods: Array) -> None:
        """Undoes `evict`."""
        self.placements.restore(pods)
        self.evicted.difference_update(pods.tolist())
        self.disruptions.subtract(self._budgets_of(pods))

    def _budgets_of(self, pods: Array) -> list[Budget]:
        return [
            budget
            for row in pods.tolist()
            for budget in BUDGETS.of(self.objects).values()
            if relations.covers(budget, self.pods[row])
        ]

    def allocatable(self, resource: str) -> Column:
        rooms = self.fact(NODE, "allocatable").of_rows(self.all_nodes.data)
        assert rooms.pool
        return rooms.pool.entries(resource, 0, AMOUNT, rooms.data)

    def variables(self, **more: Value) -> dict[str, Value]:
        return {"cluster": self, "now": self.now, **more}

    def fact(self, owner: Type, name: str) -> StoredFact | LiveFact:
        assert isinstance(owner, Entity)
        return self._facts.get(owner.name, name)

    def pod_key(self, fields: Iterable[str]) -> Callable[[Pod], Any]:
        """What tells pods apart, for a term that reads only these fields. The empty name is the pod itself."""
        facts = [FACTS["Pod", name] if name else None for name in sorted(fields)]
        reads = {read for fact in facts if not (fact and fact.key) for read in (fact.reads if fact else ("",))}
        if reads & {"", "incoming"}:
            return lambda pod: pod
        stored = sorted(read.removeprefix("Pod.") for read in reads if read.startswith("Pod."))
        plain = attrgetter(*stored or ["__class__"])
        keys = list({fact.key: None for fact in facts if fact and fact.key})
        own = (lambda pod: (plain(pod), *[key(pod) for key in keys])) if keys else plain
        # In an open world, a change to another object outdates no such value: it gives the pod another key.
        if values := [self._facts.get("Pod", fact.name).of_one for fact in facts if fact and fact.kinds]:
            return lambda pod: (own(pod), *[value(pod) for value in values]) if self.is_open else own(pod)
        return own
