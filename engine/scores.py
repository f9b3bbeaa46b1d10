"""`score` and `tiebreak` blocks: totals for the nodes being scored, and the winner among them."""

from dataclasses import dataclass

import numpy as np

from ..dsl.policy import Rule, SortKey
from ..dsl.terms import Fault, Term, const
from ..dsl.types import BOOL, FLOAT, INT, Number
from .branches import choose
from .columns import MISSING, Array, Column, Value, as_column, take, value_at
from .compiler import Compiler
from .filters import holds
from .memos import Variables
from .program import Program
from .sorting import first_rows


class Broken(Exception):
    """An expression overflowed or divided by zero on some of the nodes being scored."""

    def __init__(self, rule: Rule, value: Value, rows: Array) -> None:
        super().__init__(rule.name)
        places = range(len(rows)) if isinstance(value, Fault) else np.flatnonzero(value.flaw > MISSING).tolist()
        self.faults: dict[int, tuple[Rule, Fault]] = {int(rows[p]): (rule, value_at(value, p)) for p in places}


def sound(value: Value, rule: Rule, rows: Array) -> Value:
    if value.__class__ is Fault or (
        value.__class__ is Column and value.flaw is not None and value.flaw.max() > MISSING
    ):
        raise Broken(rule, value, rows)
    return value


@dataclass(slots=True)
class Scored:
    """One rule's results. They are missing where it is left out."""

    score: "Score"
    raw: Value
    lowest: Value
    highest: Value
    weighted: Value


class _WithFeasible(dict[str, Value]):
    """Few rules read the list of nodes, so it is built on demand."""

    def __missing__(self, name: str) -> Value:
        return self.setdefault(name, self["cluster"].members(self["node"].data))


class Score:
    def __init__(self, rule: Rule, program: Program) -> None:
        self.rule, self.program, self.name = rule, program, rule.name
        terms, simplify = rule.terms, program.simplifier.simplify
        self.weight: int = simplify(terms["weight"]).value
        self.when, self.among, self.value = terms.get("when"), terms.get("among"), terms["value"]
        normalize = terms.get("normalize") and simplify(terms["normalize"])
        self.normalize = None if normalize and normalize.op == "var" and normalize.value == "value" else normalize
        type = terms.get("normalize", self.value).type
        self.type = FLOAT if isinstance(type, Number) and not type.whole else INT
        self._times = _operator(program, "mul", self.type, rule)

    def run(self, variables: Variables, rows: Array) -> Scored | None:
        evaluate, size, tables = self.program.evaluate, len(rows), self.program.world.tables
        when = sound(evaluate(self.when, variables, size), self.rule, rows) if self.when else True
        if when is False or when is None:
            return None
        among = evaluate(self.among, variables, size) if self.among else True
        raw = evaluate(self.value, variables, size) if among is not False else None
        for mask in (among, when):
            if mask is not True:
                raw = choose(as_column(mask, BOOL, size, tables), raw, None, self.value.type, tables)
        result, lowest, highest = sound(raw, self.rule, rows), None, None
        if self.normalize and raw is not None:
            lowest, highest = _range(raw)
            variables.update(value=raw, lowest=lowest, highest=highest)
            result = evaluate(self.normalize, variables, size)
            if raw.__class__ is Column and raw.flaw is not None:
                result = choose(Column(raw.flaw == 0), result, None, self.type, tables)
        if among is not True:
            result = choose(Column(holds(when, size) & holds(_negated(among), size)), 0, result, self.type, tables)
        weighted = sound(result if self.weight == 1 else self._times(result, self.weight), self.rule, rows)
        return None if weighted is None else Scored(self, raw, lowest, highest, weighted)


def _negated(value: Value) -> Value:
    return Column(~value.data, value.flaw) if value.__class__ is Column else value is False


def _range(raw: Value) -> tuple[Value, Value]:
    if raw.__class__ is not Column:
        return raw, raw
    present = raw.data if raw.flaw is None else raw.data[raw.flaw == 0]
    return (present.min().item(), present.max().item()) if len(present) else (None, None)


def _operator(program: Program, op: str, type: Number, rule: Rule) -> Value:
    operand = const(None, type, rule.span)
    term = Term(op, type, rule.span, (operand, operand))
    return Compiler(program, term).binary(term)


@dataclass(slots=True)
class Ranking:
    rows: Array  # the nodes that were scored, in name order
    scored: list[Scored]
    totals: Value
    winner: int  # a place in `rows`
    variables: Variables
    tiebreak: tuple[Rule, SortKey] | None = None  # the key that settled equal totals
    tied: Array | None = None  # the places that `tiebreak` blocks left equal, if any applied


class Scorer:
    def __init__(self, scores: list[Rule], tiebreaks: list[Rule], program: Program) -> None:
        self.program, self.tiebreaks = program, tiebreaks
        self.scores = [Score(rule, program) for rule in scores]
        type = FLOAT if any(score.type == FLOAT for score in self.scores) else INT
        self._plus = {score: _operator(program, "add", type, score.rule) for score in self.scores}

    def rank(self, variables: Variables, rows: Array) -> Ranking:
        """Raises Broken."""
        world = self.program.world
        variables = _WithFeasible(variables)
        variables["node"] = world.all_nodes if len(rows) == len(world.nodes) else world.some_nodes(rows)
        scored: list[Scored] = []
        totals: Value = 0
        for score in self.scores:
            if result := score.run(variables, rows):
                scored.append(result)
                totals = sound(self._plus[score](totals, _or_zero(result.weighted)), score.rule, rows)
        winner = int(totals.data.argmax()) if totals.__class__ is Column else 0
        ranking = Ranking(rows, scored, totals, winner, variables)
        self._break_ties(ranking)
        return ranking

    def _break_ties(self, ranking: Ranking) -> None:
        evaluate, size, variables = self.program.evaluate, len(ranking.rows), ranking.variables
        applying = [
            rule
            for rule in self.tiebreaks
            if "when" not in rule.terms
            or sound(evaluate(rule.terms["when"], variables, size), rule, ranking.rows) is True
        ]
        if not applying:
            return
        tied, keys = best_places(ranking), [(rule, key) for rule in applying for key in rule.orders["order_by"]]
        values = [
            sound(take(evaluate(key.term, variables, size), tied), rule, ranking.rows[tied]) for rule, key in keys
        ]
        first, deciding = first_rows([key for _, key in keys], values, len(tied))
        ranking.winner, ranking.tied = int(tied[first[0]]), tied[first]
        ranking.tiebreak = None if deciding is None else keys[deciding]


def best_places(ranking: Ranking) -> Array:
    totals = ranking.totals
    return (
        np.flatnonzero(totals.data == totals.data.max()) if totals.__class__ is Column else np.arange(len(ranking.rows))
    )


def _or_zero(value: Value) -> Value:
    if value.__class__ is Column and value.flaw is not None:
        return Column(np.where(value.flaw, 0, value.data), None, value.bound)
    return value
