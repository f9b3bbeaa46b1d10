"""The `search` block: a walk over the nodes that stops once it has found enough feasible ones."""

import numpy as np
from msgspec.structs import replace

from ...cluster.model import Pod
from ...core.frozen import Frozen
from ...dsl.policy import Rule
from ...dsl.terms.op import Op
from ..columns.column import Array, Column, Value, holds
from ..columns.order import sort_order
from ..columns.values import expect
from ..evaluator.program import required
from ..results import Explanation, Note, Sample
from ..world.world import Variables
from .common.checks import Filter
from .common.decision import Cursor, Decision, Walk
from .common.protocol import PlaceBlocks, Setup
from .common.trial import Trial
from .score import ScoreBlocks


class SearchBlocks(PlaceBlocks):
    stage = "search"

    def __init__(self, rules: list[Rule], setup: Setup) -> None:
        super().__init__(rules, setup)
        self.rule, self.cursor, program = rules[0], setup.cursor, self.program
        self.keys = self.rule.orders.get("order_by", [])
        parts = [part for term in self.rule.terms.values() for part in program.simplifier.simplify(term).walk()]
        self._reads_selected = any(part.op == Op.MEMBER and part.value == "selected" for part in parts)
        self.selected: int | None = None
        self._ordered_by: list[Value] | None = None
        self._order = self._positions = program.world.all_nodes.data

    def run(self, decision: Decision) -> None:
        variables = decision.variables
        if self.world.nominations and (nominees := self.nominees(variables)):
            failing = Trial(self.program, self.setup.filters, Filter.failing, variables, nominees).as_it_stands()
            decision.nominees, decision.feasible = nominees, decision.feasible & ~np.any(failing, axis=0)
        nominated = self.world.node_rows.get(decision.pod.nominated_node)
        if nominated is not None and decision.feasible[nominated]:
            decision.took_nominated = required(self.program, self.rule.terms["nominated_first"], variables) is True
        if decision.took_nominated:
            self._move(self._plan(variables)[1], 0, stopped=False, nominated=True)
            decision.walk = Walk(np.array([nominated]), 1, np.array([nominated]))
        else:
            decision.walk = self._walk(variables, decision.feasible, decision.eligible)

    def explain(self, decision: Decision, explanation: Explanation, row: int | None) -> None:
        if decision.took_nominated:
            explanation.notes.append(
                Note("info", "the pod is nominated to this node and fits, so no other was examined")
            )
        if keys := [self.world.pods[pod].key for pod in decision.nominees]:
            some = ", ".join(keys[:3]) + ", ..." * (len(keys) > 3)
            explanation.notes.append(Note("info", f"room is held for nominated pods: {some}"))
        if decision.ranking and decision.is_sampled:
            explanation.sample = Sample(decision.walk.examined, decision.walk.start, self._better_unscored(decision))

    def _better_unscored(self, decision: Decision) -> list[str] | None:
        whole = replace(decision, candidates=np.flatnonzero(decision.feasible))
        for blocks in (each for each in self.setup.blocks if isinstance(each, PlaceBlocks) and each.stage == "narrow"):
            blocks.run(whole)
        assert decision.ranking
        if decision.ranking.rows[decision.ranking.winner] not in whole.candidates:
            return [self.world.nodes[row].name for row in whole.candidates.tolist()]
        return self.setup.get(ScoreBlocks).ahead_of_winner(decision, whole.candidates)

    def nominees(self, variables: Variables) -> dict[int, int]:
        world, own = self.world, self.world.row_of(expect(variables["pod"], Pod))
        waiting = np.array([pod for pod in world.nominations if pod != own], np.intp)
        bound = {**variables, "nominee": world.some_pods(waiting)}
        yields = len(waiting) and self.program.evaluate(self.rule.terms["yields_to"], bound, len(waiting))
        return {pod: world.nominations[pod] for pod in waiting[holds(yields, len(waiting))].tolist()}

    def may_stop_early(self, pod: Pod) -> bool:
        """Whether it wants fewer nodes than the cluster has."""
        return self._plan(self.world.variables(pod=pod, chance=0))[0] < len(self._order)

    def _walk(self, variables: Variables, feasible: Array, eligible: Array | None) -> Walk:
        """`eligible` marks the nodes that `narrow` filters leave, if they cut any."""
        wanted, start = self._plan(variables)
        if wanted >= len(feasible) or np.count_nonzero(feasible) <= wanted:
            examined = len(feasible) if eligible is None else int(np.count_nonzero(eligible))
            self._move(start, examined, stopped=False)
            return Walk(feasible.nonzero()[0], examined)
        self._sort(variables)
        order = np.concatenate((self._order[start:], self._order[:start]))
        order = order if eligible is None else order[eligible[order]]
        found = feasible.take(order[: 2 * wanted]).nonzero()[0]  # mostly far enough
        found = found if len(found) > wanted else feasible.take(order).nonzero()[0]
        examined = int(found[wanted])  # the walk ends on meeting one more than it wants
        self._move(start, examined, stopped=True)
        kept = order[found[:wanted]]
        kept.sort()
        return Walk(kept, examined, order[:examined], start)

    def _plan(self, variables: Variables) -> tuple[int, int]:
        cursor, terms, size = self.cursor, self.rule.terms, len(self._order)
        selected = 0
        if self.selected is not None and self._reads_selected:
            self._sort(variables)
            selected = int(self._positions[self.selected])
        variables["previous"] = Frozen(
            start=cursor.start,
            examined=cursor.examined,
            stopped=cursor.stopped,
            nominated=cursor.nominated,
            selected=selected,
        )
        wanted = required(self.program, terms["find"], variables) if "find" in terms else size
        start = required(self.program, terms["start"], variables)
        assert isinstance(wanted, int) and isinstance(start, int)
        return max(wanted, 1), start % size

    def _move(self, start: int, examined: int, stopped: bool, nominated: bool = False) -> None:
        self.cursor.move_to(Cursor(start, examined, stopped, nominated))

    def _sort(self, variables: Variables) -> None:
        size, groups = len(self._order), self.rule.terms.get("interleave_by")
        terms = [key.term for key in self.keys] + ([groups] if groups else [])
        values = [self.program.evaluate(term, variables, size) for term in terms]
        # A remembered value comes back as the same object, and then the order stands.
        if self._ordered_by is not None and all(a is b for a, b in zip(values, self._ordered_by, strict=True)):
            return
        order = sort_order(self.keys, values[: len(self.keys)], size)
        if groups and type(values[-1]) is Column:
            order = order[_dealt(values[-1].data[order])]
        self._ordered_by, self._order, self._positions = values, order, np.empty_like(order)
        self._positions[order] = np.arange(size)


def _dealt(groups: Array) -> Array:
    """Each group's first member, then each group's second, and so on. Groups keep the order in which they appear."""
    _, firsts, group, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    rounds = np.empty_like(group)
    rounds[np.argsort(group, kind="stable")] = np.arange(len(group)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.lexsort((firsts[group], rounds))
