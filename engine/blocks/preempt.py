"""The `preempt` block: on every node at once, lift what may be evicted, then put back all that still fits."""

from collections.abc import Callable
from functools import cache

import numpy as np
from msgspec.structs import replace

from ...cluster.kinds.relations import BUDGETS, covers
from ...cluster.model import Budget, Labels, Pod
from ...cluster.table import Table
from ...core.selectors import matches
from ...dsl.policy import Rule, SortKey
from ...dsl.terms.display import show
from ...dsl.terms.term import Term
from ..columns.column import Array, Column, Groups, ListPool, Value, holds, take, value_at
from ..columns.order import first_rows, sort_order
from ..columns.values import expect, expect_text
from ..evaluator.program import required
from ..explanation.inspector import key_source
from ..results import Candidate, Eviction, Explanation, PreemptionResult
from ..world.world import Variables
from .common.checks import Filter
from .common.decision import Decision, Preemption
from .common.failure import first_reasons
from .common.protocol import PlaceBlocks, Setup
from .common.trial import Trial

MOST_CANDIDATES = 3


class PreemptBlocks(PlaceBlocks):
    stage = "preempt"

    def __init__(self, rules: list[Rule], setup: Setup) -> None:
        super().__init__(rules, setup)
        self.rule = rule = rules[0]
        self.node_keys = rule.orders.get("nodes_by", [])
        self.chooses_victims = True  # else it only finds the nodes on which it would work, which is much quicker

    def run(self, decision: Decision) -> None:
        assert decision.final is not None
        decision.preemption = self._attempt(decision.variables, decision.final, decision.nominees)

    def explain(self, decision: Decision, explanation: Explanation, row: int | None) -> None:
        if not (attempt := decision.preemption) or attempt.node is None:
            return
        world, node_keys, victim_keys = self.world, self.node_keys, self.rule.orders.get("order_by", [])
        candidates = []
        for place in sort_order(node_keys, attempt.keys, len(attempt.nodes))[:MOST_CANDIDATES].tolist():
            victims = attempt.pods[(attempt.homes == attempt.nodes[place]) & attempt.evicted]
            shown = [
                show(value_at(value, place), key.term.type) for key, value in zip(node_keys, attempt.keys, strict=True)
            ]
            candidates.append(
                Candidate(world.nodes[attempt.nodes[place]].name, [world.pods[v].key for v in victims], shown)
            )
        pods = []
        for place in np.flatnonzero(attempt.homes == attempt.node).tolist():
            pod = world.pods[attempt.pods[place]]
            values = [self.program.evaluate(key.term, {**decision.variables, "victim": pod}) for key in victim_keys]
            shown = [show(value, key.term.type) for key, value in zip(victim_keys, values, strict=True)]
            pods.append(Eviction(pod.key, shown, bool(attempt.evicted[place]), bool(attempt.breaks_budget[place])))
        node_sources, victim_sources = ([key_source(key) for key in keys] for keys in (node_keys, victim_keys))
        explanation.preemption = PreemptionResult(
            node_sources, candidates, len(attempt.nodes), len(attempt.best), victim_sources, pods
        )

    def _attempt(self, variables: Variables, final: Array, nominees: dict[int, int]) -> Preemption:
        """`final` marks the nodes whose rejection no eviction can lift."""
        if refusal := self._refusal(variables, final):
            return Preemption(refusal)
        placements, result = self.world.placements, Preemption()
        pods = placements.pods_on(np.flatnonzero(~final))[0]
        pods = pods[holds(self._of_victims(self.rule.terms["may_evict"], variables, pods), len(pods))]
        nodes = np.unique(placements.node_of[pods])
        result.final = int(np.count_nonzero(final))
        result.victimless = len(final) - result.final - len(nodes)
        if not len(nodes):
            return result
        verdicts = Trial(self.program, self.setup.filters, Filter.judge, variables, nominees).run(nodes, pods)
        result.reasons += first_reasons(self.setup.filters, verdicts)[0]
        nodes = nodes[~np.any(verdicts, axis=0)]
        if not self.chooses_victims:
            result.nodes = nodes
        elif len(nodes):
            self._put_back(result, pods[np.isin(placements.node_of[pods], nodes)], variables, nominees)
            self._choose(result, variables)
        return result

    def _refusal(self, variables: Variables, final: Array) -> str | None:
        """A nomination lapses once its node's rejection is final, since waiting for that node is then no use."""
        pod, term = expect(variables["pod"], Pod), self.rule.terms.get("refusal")
        if (nominated := self.world.node_rows.get(pod.nominated_node)) is not None and final[nominated]:
            variables = {**variables, "pod": replace(pod, nominated_node="")}
        return expect_text(required(self.program, term, variables)) if term else None

    def _of_victims(self, term: Term, variables: Variables, pods: Array, **more: Value) -> Value:
        bound = {**variables, "victim": self.world.some_pods(pods), **more}
        return len(pods) and self.program.evaluate(term, bound, len(pods))

    def _order(self, keys: list[SortKey], variables: Variables, pods: Array, **more: Value) -> Array:
        """By node, and on each node by the keys."""
        order = sort_order(keys, [self._of_victims(key.term, variables, pods, **more) for key in keys], len(pods))
        by_node: Array = order[np.argsort(self.world.placements.node_of[pods[order]], kind="stable")]
        return by_node

    def _put_back(self, result: Preemption, pods: Array, variables: Variables, nominees: dict[int, int]) -> None:
        pods = pods[self._order(self.rule.orders.get("order_by", []), variables, pods)]
        breaks = self._breaks_budget(pods)
        order = self._order(self.rule.orders.get("spare_by", []), variables, pods, breaks_budget=Column(breaks))
        pods, breaks = pods[order], breaks[order]
        homes = self.world.placements.node_of[pods]
        turns, lifted = _running_count(homes), np.ones(len(pods), bool)
        trial = Trial(self.program, self.setup.filters, Filter.failing, variables, nominees)
        for turn in range(1, turns.max() + 1):
            returning = np.flatnonzero(turns == turn)
            lifted[returning] = False
            is_active = np.zeros(len(self.world.nodes), bool)
            is_active[homes[returning]] = True
            lifted[returning] = np.any(trial.run(homes[returning], pods[lifted & is_active[homes]]), axis=0)
        result.pods, result.homes, result.evicted, result.breaks_budget = pods, homes, lifted, breaks

    def _breaks_budget(self, pods: Array) -> Array:
        """Each node draws on the full budgets, since only one node's victims will go."""
        breaks, world = np.zeros(len(pods), bool), self.world
        budgets = BUDGETS.of(world.objects)
        selecting, near = budgets.derived(_selecting), dict[Budget, list[int]]()
        for place, row in enumerate(pods.tolist()) if budgets else ():
            pod = world.pods[row]
            for budget in selecting(pod.namespace, pod.labels):
                near.setdefault(budget, []).append(place)
        for budget, places in near.items():
            covered = np.array([p for p in places if covers(budget, world.pods[pods[p]])], np.intp)
            allowed = budget.disruptions_allowed - world.disruptions[budget]
            breaks[covered] |= _running_count(world.placements.node_of[pods[covered]]) > allowed
        return breaks

    def _choose(self, result: Preemption, variables: Variables) -> None:
        nodes = result.nodes = np.unique(result.homes[result.evicted])

        def by_node(mask: Array) -> Column:
            groups = Groups(
                np.searchsorted(nodes, result.homes[mask]), self.world.some_pods(result.pods[mask]), len(nodes)
            )
            return Column(np.arange(len(nodes)), pool=ListPool(groups, self.world.tables))

        bound = {
            **variables,
            "node": take(self.world.all_nodes, nodes),
            "victims": by_node(result.evicted),
            "budget_breakers": by_node(result.evicted & result.breaks_budget),
        }
        if len(nodes):
            result.keys = [self.program.evaluate(key.term, bound, len(nodes)) for key in self.node_keys]
            result.best = first_rows(self.node_keys, result.keys, len(nodes))[0]


def _selecting(budgets: Table[Budget]) -> Callable[[str, Labels], list[Budget]]:
    """The budgets that select some labels, remembered from one preemption to the next."""
    by_namespace: dict[str, list[Budget]] = {}
    for budget in budgets.values():
        by_namespace.setdefault(budget.namespace, []).append(budget)

    @cache
    def selecting(namespace: str, labels: Labels) -> list[Budget]:
        return [each for each in by_namespace.get(namespace, ()) if matches(each.selector or (), labels)]

    return selecting


def _running_count(sorted_values: Array) -> Array:
    """1, 2, 3, ... along each run of equal values."""
    counts: Array = np.arange(1, len(sorted_values) + 1) - np.searchsorted(sorted_values, sorted_values)
    return counts
