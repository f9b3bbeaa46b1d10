"""Finds the rows of a table by key, for a loop whose condition has `row.key == value`.

The loop still evaluates its whole condition. The index only spares it the rows on which that is sure to be false.
"""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from ...dsl.terms.inputs import inputs_in
from ...dsl.terms.op import COMPARISON_OPS, Op
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import BOOL, entities_in
from ..columns.column import MISSING, Array, Column, Groups, Tables, Value, as_column, fails, flaw_code
from ..columns.limits import check_items
from ..columns.values import Single
from .frames import Code, Frame

_NEVER_FAULTY = {
    *COMPARISON_OPS.values(),
    *(Op.CONST, Op.VAR, Op.FIELD, Op.MEMBER, Op.LOOKUP, Op.AMOUNT, Op.HAS_KEY, Op.CONTAINS, Op.FLOAT, Op.READ_AS),
    *(Op.NOT, Op.AND, Op.OR, Op.IF, Op.COALESCE, Op.IS_MISSING, Op.STARTS_WITH, Op.ENDS_WITH, Op.MATCHES),
}
_UNKNOWN, _NONE = 0, 1  # the lists of rows for a key that is missing or a fault, and for one that no row has


class _Key(NamedTuple):
    term: Term
    of_row: Code
    wanted: Code


class _Index(NamedTuple):
    lists: Groups  # of row numbers
    codes: dict[tuple[Single, ...], int]  # which list has a key's rows, by all keys and by the first alone
    loose: Array  # the rows that are to be tried whatever is looked for


def keyed_rows(
    each: Term, of_row: Callable[[Term], Code], outside: Callable[[Term], Code], tables: Tables
) -> "KeyedRows | None":
    """`of_row` compiles a term inside the loop, and `outside` one that does not read its variable."""
    source, row = each.args[0], frozenset({each.value})
    if source.free != {"cluster"} or entities_in(source.type) or not inputs_in([source]):
        return None
    keys: list[_Key] = []
    before, after, conditions = list[Code](), list[Code](), conjuncts(each.args[1])
    for condition in conditions:
        if condition.free == row:
            (after if keys else before).append(of_row(condition))
        elif sides := _sides(condition, row):
            keys.append(_Key(sides[0], of_row(sides[0]), outside(sides[1])))
        elif not is_never_faulty(condition):
            break  # its fault would count even on a row with another key
    is_plain = len(before) + 1 + len(after) == len(conditions)
    return KeyedRows(keys, before, after, is_plain, tables) if keys else None


def conjuncts(term: Term) -> list[Term]:
    return [part for arg in term.args for part in conjuncts(arg)] if term.op == Op.AND else [term]


def is_never_faulty(term: Term) -> bool:
    return all(part.op in _NEVER_FAULTY and type(part.value) is not Fault for part in term.walk())


def _sides(condition: Term, row: frozenset[str]) -> Sequence[Term]:
    both = (condition.args, condition.args[::-1]) if condition.op == Op.EQ else ()
    return next((sides for sides in both if sides[0].free == row and not sides[1].free & row), ())


class KeyedRows:
    def __init__(self, keys: list[_Key], before: list[Code], after: list[Code], is_plain: bool, tables: Tables) -> None:
        """`before` and `after` the first key stand conditions on the row alone. With `is_plain`, there is no other."""
        self._keys, self._before, self._after, self._is_plain, self._tables = keys, before, after, is_plain, tables
        self._built: tuple[Sequence[Single], Column, _Index] | None = None

    def groups(self, source: Sequence[Single], whole: Callable[[Any], Groups], frame: Frame, size: int) -> Groups:
        """For each of `size` rows of the frame, the items that may meet the condition, in their order."""
        if not self._built or self._built[0] is not source:
            self._built = source, (items := whole(source).items), self._index(items, frame)
        _, items, index = self._built
        wanted = [_listed(key.wanted(frame), size) for key in self._keys]
        found = index.lists.take(np.array([self._code(index, key) for key in zip(*wanted, strict=True)], np.intp))
        owner, rows = found.owner, found.items.data
        if len(index.loose):
            check_items(len(rows) + size * len(index.loose))
            everywhere = np.add.outer(np.arange(size) * len(source), index.loose).ravel()
            owner, rows = np.divmod(np.sort(np.append(owner * len(source) + rows, everywhere)), len(source))
        return Groups(owner, items.take(rows), size)

    def _code(self, index: _Index, key: tuple[Single, ...]) -> int:
        if (code := index.codes.get(key)) is not None:
            return code
        if flaw_code(key[0]):
            return _UNKNOWN
        return index.codes.get(key[:1], _NONE) if any(map(flaw_code, key)) else _NONE

    def _index(self, items: Column, outer: Frame) -> _Index:
        size, tables = len(items.data), self._tables
        frame = Frame(size, items, outer)
        keys = [as_column(key.of_row(frame), key.term.type, size, tables) for key in self._keys]
        tests = [as_column(test(frame), BOOL, size, tables) for test in (*self._before, *self._after)]
        is_out, is_loose = np.zeros(size, bool), np.zeros(size, bool)
        for place, test in enumerate(tests):
            is_loose |= (_flaws(test) > MISSING) & ~is_out
            is_out |= fails(test, size) & ~is_loose & (place < len(self._before))
        is_loose |= np.any([_flaws(key) for key in keys], axis=0) & ~is_out
        rows = np.flatnonzero(~is_out & ~is_loose)
        # A key that is not known lets no row through, so one row for each way in which the rest can go tells all.
        outcomes = np.array([rows * 0, *((2 * _flaws(test) + test.data)[rows] for test in tests)])
        unknown = rows[np.unique(outcomes, axis=1, return_index=True)[1]] if self._is_plain and len(rows) else rows
        codes: dict[tuple[Single, ...], int] = {}
        values, owners = [key.take(rows).to_list() for key in keys], [np.full(len(unknown), _UNKNOWN)]
        for width in {1, len(keys)}:
            numbers = [codes.setdefault(key, len(codes) + 2) for key in zip(*values[:width], strict=True)]
            owners.append(np.array(numbers, np.intp))
        listed = np.concatenate([np.sort(unknown), *repeat(rows, len(owners) - 1)])
        return _Index(Groups(np.concatenate(owners), Column(listed), len(codes) + 2), codes, np.flatnonzero(is_loose))


def _flaws(column: Column) -> Array:
    return np.zeros(len(column.data), np.int32) if column.flaw is None else column.flaw


def _listed(value: Value, size: int) -> list[Single]:
    return value.to_list() if type(value) is Column else [value] * size
