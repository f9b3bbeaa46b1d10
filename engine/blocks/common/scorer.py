"""The totals for the nodes being scored, and the winner among them.

Values are computed for every node, since that is how they are remembered. Only the scored nodes' count.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from ....dsl.policy import Rule, SortKey
from ....dsl.terms.op import Op
from ....dsl.terms.term import Fault
from ....dsl.terms.types import BOOL, FLOAT, INT, Number
from ...columns.branches import choose
from ...columns.column import MISSING, Array, Column, Value, as_column, fails, holds, take
from ...columns.values import expect, expect_number
from ...evaluator.program import Program, Watch
from ...world.world import Variables, World


class Broken(Exception):
    """An expression overflowed or divided by zero on some of the nodes being scored."""

    def __init__(self, faults: dict[int, tuple[Rule, Fault]]) -> None:
        super().__init__(faults)
        self.faults = faults


def sound(value: Value, rule: Rule, rows: Array) -> Value:
    """Raises Broken if a value for every node has a fault on one of `rows`."""
    if type(value) is Fault or (type(value) is Column and value.flaw is not None):
        _check(take(value, rows), rule, rows)
    return value


def _check(value: Value, rule: Rule, rows: Array) -> None:
    """The same, for a value that holds `rows` alone."""
    if type(value) is Fault:
        raise Broken(dict.fromkeys(rows.tolist(), (rule, value)))
    if type(value) is Column and value.flaw is not None and len(failed := np.flatnonzero(value.flaw > MISSING)):
        raise Broken({int(rows[place]): (rule, expect(value.at(place), Fault)) for place in failed})


class Scored(Struct):
    """One rule's results. They are missing where it is left out."""

    score: "Score"
    raw: Value = None
    weighted: Value = None
    lowest: Value = None
    highest: Value = None
    is_by_turn: bool = False  # it rests on which nodes are being scored, on chance, or on more than the pod's shape


class _WithFeasible(dict[str, Value]):
    """Few rules read the list of nodes, so it is built on demand."""

    rows: Array

    def __missing__(self, name: str) -> Value:
        return self.setdefault(name, expect(self["cluster"], World).members(self.rows))


class Score:
    def __init__(self, rule: Rule, program: Program, position: int) -> None:
        self.rule, self.program, self.name, self.position = rule, program, rule.name, position
        terms, simplify = rule.terms, program.simplifier.simplify
        self.weight: int = simplify(terms["weight"]).value
        self.when, self.among, self.value = terms.get("when"), terms.get("among"), terms["value"]
        normalize = terms.get("normalize") and simplify(terms["normalize"])
        self.normalize = None if normalize and normalize.op == Op.VAR and normalize.value == "value" else normalize
        type = terms.get("normalize", self.value).type
        self.type = FLOAT if isinstance(type, Number) and not type.whole else INT
        self._times = program.operator(Op.MUL, self.type, rule.span)
        self._is_by_turn = any(map(program.is_by_turn, terms.values()))
        self._when_is_by_turn = bool(self.when and program.is_by_turn(self.when))

    def run(self, variables: Variables, rows: Array) -> Scored:
        evaluate, size, tables = self.program.evaluate, len(self.program.world.nodes), self.program.world.tables
        when = sound(evaluate(self.when, variables, size), self.rule, rows) if self.when else True
        if when is False or when is None:
            return Scored(self, is_by_turn=self._when_is_by_turn)
        among = evaluate(self.among, variables, size) if self.among else True
        raw = evaluate(self.value, variables, size) if among is not False else None
        for mask in (among, when):
            if mask is not True:
                raw = choose(as_column(mask, BOOL, size, tables), raw, None, self.value.type, tables)
        scored = Scored(self, sound(raw, self.rule, rows), raw, is_by_turn=self._is_by_turn)
        if self.normalize and raw is not None:
            scored.lowest, scored.highest = _range(take(raw, rows))
            scored.is_by_turn |= type(raw) is Column
            variables.update(value=raw, lowest=scored.lowest, highest=scored.highest)
            scored.weighted = evaluate(self.normalize, variables, size)
            if type(raw) is Column and raw.flaw is not None:
                scored.weighted = choose(Column(raw.flaw == 0), scored.weighted, None, self.type, tables)
        if among is not True:
            is_ignored = Column(holds(when, size) & fails(among, size))
            scored.weighted = choose(is_ignored, 0, scored.weighted, self.type, tables)
        scored.weighted = self.weighted(scored.weighted, rows)
        return scored

    def weighted(self, value: Value, rows: Array) -> Value:
        return sound(value if self.weight == 1 else self._times(value, self.weight), self.rule, rows)

    def plain_watch(self, variables: Variables) -> Watch | None:
        """Where the score is just its value for all pods of this shape: a watch on that."""
        if self.normalize or self.among or self._is_by_turn:
            return None
        applies = not self.when or self.program.settled(self.when, variables) is True
        return self.program.watch(self.value, variables) if applies else None


def _range(raw: Value) -> tuple[Value, Value]:
    if type(raw) is not Column:
        return raw, raw
    present = raw.data if raw.flaw is None else raw.data[raw.flaw == 0]
    return (present.item(present.argmin()), present.item(present.argmax())) if len(present) else (None, None)


class ScorePlan(Struct):
    """What holds for all pods of one shape, whatever is placed."""

    fixed: list[Scored] = field(default_factory=list)
    fixed_total: Value = 0
    live: list[tuple[Score, Watch | None]] | None = None  # None until the first ranking has sorted them out


@dataclass
class Ranking:
    """`totals`, `scored` and `variables` hold the scored nodes only, and `winner` is a place among them."""

    rows: Array  # in name order
    totals: Value
    winner: int
    everywhere: list[Scored]
    all_variables: Variables
    tiebreak: tuple[Rule, SortKey] | None = None  # the key that settled equal totals
    tied: Array | None = None  # the places that `tiebreak` blocks left equal, if any applied

    @cached_property
    def scored(self) -> list[Scored]:
        ordered = sorted(self.everywhere, key=lambda each: each.score.position)
        kept = [each for each in ordered if each.weighted is not None]
        return [replace(s, raw=take(s.raw, self.rows), weighted=take(s.weighted, self.rows)) for s in kept]

    @cached_property
    def variables(self) -> Variables:
        feasible = self.all_variables["feasible"]
        return {name: take(value, self.rows) for name, value in self.all_variables.items()} | {"feasible": feasible}


class Scorer:
    def __init__(self, scores: list[Rule], program: Program) -> None:
        self.program, self.size = program, len(program.world.nodes)
        every_score = [Score(rule, program, position) for position, rule in enumerate(scores)]
        self.scores = [score for score in every_score if score.weight]
        self._is_whole = all(score.type == INT for score in self.scores)
        type = INT if self._is_whole else FLOAT
        self._plus = {score: program.operator(Op.ADD, type, score.rule.span) for score in self.scores}

    def rank(self, given: Variables, rows: Array, plan: ScorePlan | None = None) -> Ranking:
        """Raises Broken."""
        variables, plan = _WithFeasible(given), plan or ScorePlan()
        variables.rows = rows
        if plan.live is None:
            scored = self._sort_out(plan, variables, rows)
        else:
            scored = []
            for score, watch in plan.live:
                raw = watch.current() if watch else None
                scored.append(Scored(score, raw, score.weighted(raw, rows)) if watch else score.run(variables, rows))
        totals = self._total(plan.fixed_total, scored, rows)
        winner = int(totals.data.argmax()) if type(totals) is Column else 0
        return Ranking(rows, totals, winner, plan.fixed + scored, variables)

    def _sort_out(self, plan: ScorePlan, variables: Variables, rows: Array) -> list[Scored]:
        """Runs every score, notes in the plan which can change, and returns those."""
        fixed, live, program = list[Scored](), list[Scored](), self.program
        for score in self.scores:
            with program.reads() as reads:
                scored = score.run(variables, rows)
            is_fixed = not (reads.changing or scored.is_by_turn or getattr(scored.weighted, "flaw", None) is not None)
            # Floats are added in the policy's order.
            is_addable = self._is_whole or scored.weighted is None or not live
            (fixed if is_fixed and is_addable and _is_small(scored.weighted) else live).append(scored)
        plan.fixed, plan.fixed_total = fixed, self._total(0, fixed, self.program.world.all_nodes.data)
        plan.live = [(each.score, each.score.plain_watch(variables)) for each in live]
        return live

    def _total(self, total: Value, scored: list[Scored], rows: Array) -> Value:
        """For `rows` alone. A few are picked out before adding, and most of the nodes after."""
        is_few = len(rows) * 4 < self.size
        total = take(total, rows) if is_few else total
        for each in scored:
            if (value := take(each.weighted, rows) if is_few else each.weighted) is not None:
                if type(value) is Column and value.flaw is not None:
                    value = Column(np.where(value.flaw, 0, value.data), None, value.bound)
                total = self._plus[each.score](total, value)
                if type(total) is not Column or total.flaw is not None:
                    _check(total if is_few else take(total, rows), each.score.rule, rows)
        return total if is_few else take(total, rows)


def _is_small(value: Value) -> bool:
    """So that adding the fixed scores ahead of the others cannot overflow."""
    return bool((value.bound if type(value) is Column else abs(expect_number(value or 0))) < 2**48)


def best_places(ranking: Ranking) -> Array:
    totals = ranking.totals
    return np.flatnonzero(totals.data == totals.data.max()) if type(totals) is Column else np.arange(len(ranking.rows))
