"""Narrows a term about each pod to the few pods that its selectors point to. For all others it is false or 0."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...dsl.terms.op import Op
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import POD
from ..columns.column import NO_ROWS, Array
from ..world.world import Variables
from .context import Context
from .keyed_rows import conjuncts, is_never_faulty
from .pod_index import PodIndex

MOST_SORTED, MOST_SORTS = 256, 12

Narrow = Callable[[Variables], list[Array] | None]  # None if it may be any pod


def _any_pod(variables: Variables) -> None:
    return None


class Candidates:
    def __init__(self, context: Context, index: PodIndex, term: Term, pod: str, node: str) -> None:
        """`pod` and `node` name the variables that have no one value."""
        self._evaluate, self._index, self._pod, self._open = context.evaluate, index, pod, {pod, node}
        self._term, self._world = context.simplifier.simplify(term), context.world
        self._narrow = self._compile(self._term)
        parts = [part for part in self._term.walk() if any(self._is_pod(arg) for arg in part.args)]
        is_plain = not context.analysis.needs(self._term).is_wide and all(map(self._is_fact, parts))
        self._facts = {part.value for part in parts} if is_plain else set()

    def rows(self, variables: Variables) -> Array | None:
        """In order."""
        if (found := self._narrow(variables)) is None:
            return None
        if len(found := [rows for rows in found if len(rows)]) < 2:
            return found[0] if found else NO_ROWS
        rows: Array = np.sort(np.concatenate(found))
        return rows.compress(np.append(True, rows[1:] != rows[:-1]))

    def values(self, variables: Variables, rows: Array) -> Array | None:
        """The term's whole numbers for these pods, if they are of so few sorts that one of each is asked instead."""
        if len(rows) > MOST_SORTED or not self._facts:
            return None
        columns = [self._world.fact(POD, name).of_rows(rows) for name in self._facts]
        arrays = [each.tolist() for column in columns for each in (column.data, column.flaw) if each is not None]
        sorts = list(zip(*arrays, strict=True))
        if len(examples := dict(zip(sorts, rows.tolist(), strict=True))) > MOST_SORTS:
            return None
        pods = self._world.pods
        found = {sort: self._value(self._term, {**variables, self._pod: pods[row]}) for sort, row in examples.items()}
        is_sound = all(type(value) is int for value in found.values())
        return np.array([found[sort] for sort in sorts], np.int64) if is_sound else None

    def _compile(self, term: Term) -> Narrow:
        if self._is_known(term):
            return lambda variables: [] if _is_nothing(self._value(term, variables)) else None
        args = term.args
        match term.op:
            case Op.AND:
                return self._conjunction(*args)
            case Op.OR | Op.ADD | Op.SUB:
                return _either(*map(self._compile, args))
            case Op.IF:
                return self._conditional(*args)
            case Op.COALESCE:
                return self._compile(args[0])
            case Op.GT | Op.NE if args[1].op == Op.CONST and _is_nothing(args[1].value):
                return self._compile(args[0])
            case Op.MUL if args[0].op == Op.CONST and isinstance(args[0].value, int):
                return self._compile(args[1])
            case Op.MATCHES if self._is_known(args[0]) and self._is_fact(args[1]):
                return self._asking(args[0], lambda selector: self._index.selected_by(args[1].value, selector))
            case Op.COUNT | Op.SUM | Op.ANY if args[0].op == Op.EACH:
                return self._having_items(args[0])
        return _any_pod

    def _conjunction(self, left: Term, right: Term) -> Narrow:
        first, second, is_known = self._compile(left), self._compile(right), self._is_known(left)
        if not (is_known or is_never_faulty(left)):
            return first

        def narrow(variables: Variables) -> list[Array] | None:
            if not is_known:
                return second(variables) if (found := first(variables)) is None else found
            value = self._value(left, variables)
            return [] if value is False else None if type(value) is Fault else second(variables)

        return narrow

    def _conditional(self, condition: Term, then: Term, otherwise: Term) -> Narrow:
        if not self._is_known(condition):
            return _either(self._compile(condition), self._compile(otherwise))
        branches = {True: self._compile(then), False: self._compile(otherwise)}
        return lambda variables: branches.get(self._value(condition, variables), _any_pod)(variables)

    def _having_items(self, each: Term) -> Narrow:
        """The pods for which a list is not empty."""
        source, guard, _ = each.args
        if source.op == Op.EACH:
            return self._having_items(source)
        for condition in conjuncts(guard) if self._is_fact(source) else ():
            test = condition.args[0] if condition.op == Op.COALESCE else condition
            if test.op == Op.MATCHES and self._is_known(labels := test.args[1]) and each.value not in labels.free:
                selector = test.args[0]
                if selector.op == Op.MEMBER and (selector.args[0].op, selector.args[0].value) == (Op.VAR, each.value):
                    member = selector.value
                    return self._asking(labels, lambda found, m=member: self._index.selecting(source.value, m, found))
            if not is_never_faulty(condition):
                break
        return _any_pod

    def _asking(self, term: Term, find: Callable[..., list[Array] | None]) -> Narrow:
        def narrow(variables: Variables) -> list[Array] | None:
            value = self._value(term, variables)
            return None if value is None or type(value) is Fault else find(value)

        return narrow

    def _is_known(self, term: Term) -> bool:
        return self._open.isdisjoint(term.free)

    def _is_fact(self, term: Term) -> bool:
        return term.op == Op.FIELD and self._is_pod(term.args[0])

    def _is_pod(self, term: Term) -> bool:
        return (term.op, term.value) == (Op.VAR, self._pod)

    def _value(self, term: Term, variables: Variables) -> Any:
        return term.value if term.op is Op.CONST else self._evaluate(term, variables, 1)


def _is_nothing(value: object) -> bool:
    return isinstance(value, int) and not value


def _either(first: Narrow, second: Narrow) -> Narrow:
    def narrow(variables: Variables) -> list[Array] | None:
        if (some := first(variables)) is None or (more := second(variables)) is None:
            return None
        return some + more

    return narrow
