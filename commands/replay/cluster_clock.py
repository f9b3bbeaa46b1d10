"""The cluster of a replay as time passes, and the one world that follows it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from ...cluster.kinds.registry import FACTS
from ...cluster.model import Node, Pod, Snapshot
from ...core.frozen import Frozen
from ...dsl.policy import Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term
from ...engine.scheduler.placer import Placer, Route
from ...engine.world.assumptions import note
from ...engine.world.events import Assume, DeletePod, Event, PutNode, PutPod, Rebind, Tick

_MEASURED = frozenset(fact.name for fact in FACTS.values() if fact.changes == "with_metrics")


def reads_metrics(policies: Sequence[Policy]) -> bool:
    """Whether a report can change where, or whether, a pod is placed."""
    return any(
        is_metered(policy, term) for policy in policies for rule in policy.rules for term in _deciding_terms(rule)
    )


def is_metered(policy: Policy, term: Term) -> bool:
    return any(part.op == Op.FIELD and part.value in _MEASURED for part in simplifier_of(policy).simplify(term).walk())


def _deciding_terms(rule: Rule) -> Iterable[Term]:
    """A `preempt` block's sort keys settle who goes, but not whether anyone does."""
    if rule.phase not in ("place", "queue"):
        return ()
    return rule.terms.values() if rule.kind == "preempt" else rule.all_terms()


class ClusterClock:
    """Changes are gathered, and reach the world as one batch of events when it is next needed."""

    def __init__(self, snapshot: Snapshot, route: Route, now: int, seed: int) -> None:
        self.now, self.inputs = now, snapshot.inputs
        self.nodes: dict[str, Node] = {node.name: node for node in snapshot.nodes}
        self.pods: dict[str, Pod] = {pod.key: pod for pod in snapshot.pods if pod.node_name in self.nodes}
        self.waiting: dict[str, Pod] = {}
        self._placer = Placer(replace(snapshot, pods=list(self.pods.values())), (), route, now, seed)
        self._assumed = dict(snapshot.assumed)
        self._changed_pods: dict[str, None] = {}
        self._changed_nodes: dict[str, None] = {}

    def placer(self) -> Placer:
        """With every change so far, and no decision that did not lead to one."""
        events = [*(PutNode(self.nodes[name]) for name in self._changed_nodes), *map(self._event, self._changed_pods)]
        self._changed_nodes, self._changed_pods = {}, {}
        self._placer.world.apply(*events, Assume(Frozen(self._assumed)), Rebind(self.inputs), Tick(self.now))
        self._placer.world.roll_back()
        return self._placer

    def arrive(self, pod: Pod) -> None:
        self.waiting[pod.key] = pod
        self._changed_pods[pod.key] = None

    def bind(self, key: str, node: str) -> Pod:
        times = dict.fromkeys(("scheduled_at", "started_at", "initialized_at"), self.now)
        pod = self.waiting.pop(key)
        assigned = self._placer.world.assigned_to(pod)
        pod = structs.replace(pod, node_name=node, nominated_node="", phase="Running", assigned=assigned, **times)
        self.pods[key], self._changed_pods[key] = pod, None
        note(self._assumed, self._placer.world.assumptions.of(key))
        return pod

    def remove(self, key: str) -> None:
        del (self.pods if key in self.pods else self.waiting)[key]
        self._changed_pods[key] = None

    def change_pod(self, key: str, **facts: Any) -> None:
        pods = self.pods if key in self.pods else self.waiting
        pods[key], self._changed_pods[key] = structs.replace(pods[key], **facts), None

    def change_node(self, name: str, **facts: Any) -> None:
        self.nodes[name], self._changed_nodes[name] = structs.replace(self.nodes[name], **facts), None

    def _event(self, key: str) -> Event:
        if key in self.waiting:
            return PutPod(self.waiting[key], incoming=True)
        return PutPod(self.pods[key]) if key in self.pods else DeletePod(key)
