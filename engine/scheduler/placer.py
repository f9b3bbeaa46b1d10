"""Decides for one pod after another, each seeing those before it."""

from collections.abc import Callable, Sequence, Set
from copy import copy
from functools import cache
from typing import Protocol, TypeVar

import numpy as np

from ...cluster.model import Pod, Snapshot
from ...cluster.policies import defaults_for, load_shipped
from ...cluster.versions import KubeVersion
from ...core.diagnostics import Diagnostic
from ...dsl.environment import ASSIGNED
from ...dsl.policy import Policy
from ...dsl.terms.term import Fault
from ..blocks.common.decision import Cursor, Decision, Walk
from ..columns.column import NO_ROWS, Array
from ..columns.order import sort_order
from ..results import Note, Outcome
from ..world.world import World
from .cautions import Cautions
from .cycle import Scheduler
from .unread_kinds import Needs

_GROUPED_VICTIM = Note("not_evaluated", "whether a victim's pod group is evicted whole (`disruptionMode`)")

Route = Callable[[Pod], Policy]
R = TypeVar("R", bound=Outcome, covariant=True)


class Recorder(Protocol[R]):
    """Takes down a decision before anything changes. A gang may still revise the outcome afterwards."""

    def is_detailed(self, pod: Pod, failed: bool) -> bool: ...

    def record(self, scheduler: Scheduler, decision: Decision) -> R: ...


@cache
def _kubelet(cluster: KubeVersion) -> Policy:
    """It judges a pod that names its node, whatever the scheduler's policy."""
    return load_shipped("kube.kubelet", defaults=defaults_for(cluster))


class Placer:
    def __init__(
        self,
        snapshot: Snapshot,
        pods: Sequence[Pod],
        route: Route,
        now: int | None = None,
        seed: int = 0,
        use_filters: bool = True,
    ) -> None:
        self.world, self._version = World(snapshot, pods, now), snapshot.version
        self.route, self.seed, self.use_filters = route, seed, use_filters
        self.schedulers: dict[Policy, Scheduler] = {}
        self._cursor, self._turn, self._needs = Cursor(), 0, Needs(snapshot, pods)
        self.policies: dict[Policy, None] = {}  # all that have had a scheduler
        self._cautions: dict[Policy, Cautions] = {}
        self._faults: dict[Fault, Diagnostic] = {}  # of the schedulers that have been replaced
        self._unsaved: dict[Diagnostic, None] = {}
        self._nodes, self._selected = self.world.nodes, dict[Policy, str]()
        self.world.journal.listeners.add(self)

    def scheduler(self, pod: Pod) -> Scheduler:
        return self.scheduler_of(_kubelet(self._version) if pod.pinned_to and self.use_filters else self.route(pod))

    def scheduler_of(self, policy: Policy) -> Scheduler:
        if policy not in self.schedulers:
            is_successor = policy in self.policies
            self.schedulers[policy] = Scheduler(policy, self.world, self._cursor, self.use_filters, is_successor)
            self.policies[policy] = None
            if unsaved := self.schedulers[policy].unsaved:
                self._unsaved |= dict.fromkeys(unsaved.warnings())
            if (search := self.schedulers[policy].search) and policy in self._selected:
                search.selected = self.world.node_rows.get(self._selected[policy])
        return self.schedulers[policy]

    def outdate(self, subjects: Set[str]) -> None:
        if "inputs" in subjects and self.world.objects.coverage.renamed_inputs is not None:
            self.start_over()  # new data may hold the real names, which a scheduler looks for as it is made
        elif subjects != {ASSIGNED}:
            self._needs.follow(self.world)

    def start_over(self) -> None:
        """A scheduler is made for the world's rows. Its successor searches on from where it stopped."""
        for policy, scheduler in self.schedulers.items():
            self._faults = scheduler.faults | self._faults
            if scheduler.search and scheduler.search.selected is not None:
                self._selected[policy] = self._nodes[scheduler.search.selected].name
        self.schedulers, self._nodes = {}, self.world.nodes
        self._needs.follow(self.world)

    def reroute(self, route: Route) -> None:
        """Other policies decide from now on. What is committed stands."""
        self.route, self.schedulers, self.policies = route, {}, {}
        self._cautions, self._faults, self._unsaved, self._selected = {}, {}, {}, {}

    def sorted(self, pods: list[Pod], by: Policy | None = None) -> list[Pod]:
        """By the `order_by` keys of a policy, which by default is the first one's."""
        world, scheduler = self.world, self.scheduler(pods[0])
        keys = [key for rule in (by or scheduler.policy).of_kind("queue") for key in rule.orders.get("order_by", [])]
        variables = world.variables(
            pod=world.some_pods(np.array([world.row_of(pod) for pod in pods])), chance=self.seed
        )
        values = [scheduler.program.evaluate(key.term, variables, len(pods)) for key in keys]
        return [pods[place] for place in sort_order(keys, values, len(pods)).tolist()]

    def decide(self, pod: Pod, offered: Array | None = None) -> Decision:
        self._turn += 1
        scheduler = self.scheduler(pod)
        decision = scheduler.decide(pod, hash((self.seed, self._turn)), offered)
        if unsaved := self._needs.add_decision(scheduler.policy, pod, decision.preemption):
            decision.notes = [*decision.notes, *unsaved]
        if scheduler.unsaved:
            decision.notes = [*decision.notes, *scheduler.unsaved.notes]
        if decision.preemption and any(self.world.pods[row].pod_group for row in decision.preemption.victims):
            decision.notes = [*decision.notes, _GROUPED_VICTIM]
        return decision

    def refuse(self, pod: Pod, cause: str, reason: str, with_nodes: bool) -> Decision:
        """For a pod that its job or queue keeps from being tried. `with_nodes` judges them anyway, to be shown."""
        scheduler = self.scheduler(pod)
        unsaved = self._needs.add_decision(scheduler.policy, pod, None)
        if with_nodes:
            cursor, selected = copy(self._cursor), scheduler.search.selected if scheduler.search else None
            decision = scheduler.decide(pod, hash((self.seed, self._turn)))
            self._cursor.move_to(cursor)
            if scheduler.search:
                scheduler.search.selected = selected
        else:
            variables = self.world.variables(pod=pod)
            decision = Decision(
                pod, variables, NO_ROWS, {}, Walk(NO_ROWS, 0), notes=list(scheduler.notes.general(variables))
            )
        decision.refuse(cause, cause, reason)
        decision.notes = [*decision.notes, *unsaved, *(scheduler.unsaved.notes if scheduler.unsaved else ())]
        return decision

    def commit(self, decision: Decision) -> None:
        """A preemption is taken as done: its victims go, and the pod gets their room."""
        if decision.node is None:
            return
        world, row, scheduler = self.world, self.world.row_of(decision.pod), self.scheduler(decision.pod)
        if decision.preemption:
            world.evict(decision.preemption.victims)
        if scheduler.assumes and (values := scheduler.assumes.values(decision, decision.node)):
            world.assumptions.add(decision.pod.key, values)
        if decision.assigned:
            world.assign({decision.pod.key: decision.assigned})
        if decision.pod not in world.incoming_rows:
            world.mates.add(decision.pod.key)
        world.nominations.pop(row, None)
        world.placements.place(row, decision.node, decision.waits)
        if scheduler.policy not in self._cautions:
            self._cautions[scheduler.policy] = Cautions(scheduler.policy, self.use_filters)
        self._cautions[scheduler.policy].watch(scheduler, decision, decision.node)

    def undo(self, decision: Decision) -> None:
        """Of the last decision that was committed and not yet undone. It touches only that node."""
        world, row = self.world, self.world.row_of(decision.pod)
        world.take_back(decision.pod)
        world.nominate(row)
        if decision.preemption:
            world.spare(decision.preemption.victims)

    def warnings(self) -> list[Diagnostic]:
        faults = [warning for scheduler in self.schedulers.values() for warning in scheduler.faults.values()]
        cautions = [warning for each in self._cautions.values() for warning in each.warnings]
        return [*self._faults.values(), *faults, *cautions, *self._needs.warnings(), *self._unsaved]
