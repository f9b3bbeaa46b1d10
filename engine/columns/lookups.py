"""Strict operations on columns of text, lists, maps and records, and the exact way for any operation."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from ...core.frozen import Record
from ...core.selectors import SelectorIndex, meets
from ...dsl.terms.op import Op
from ...dsl.terms.operations import apply, operation
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import BOOL, TEXT, Number, Text
from . import lists
from .column import Array, Column, ListPool, Pool, Tables, Value, as_column, column_of, extended, worst
from .values import Single

FEW_ROWS = 8  # up to so many, finding the equal ones takes longer than it saves
Shortcut = Callable[[Term, Sequence[Any]], Column | None]  # each takes the arguments that its operation is checked for


def function_of(term: Term) -> Callable[..., Single]:
    function = operation(term)
    assert function, term.op
    return function


def by_distinct_case(function: Callable[..., Single], term: Term, values: Sequence[Value], tables: Tables) -> Value:
    """Runs the single-value operation once for each distinct combination of arguments."""
    if fault := next((value for value in values if type(value) is Fault), None):
        return fault
    places = [index for index, value in enumerate(values) if type(value) is Column]
    columns = [value for value in values if type(value) is Column]
    flaw = reduce(worst, [column.flaw for column in columns])
    if any(value is None for value in values):
        return None if flaw is None else as_column(None, term.type, len(flaw), tables).flawed(flaw)

    def on(*varied: Single) -> Single:
        arguments = list(values)
        for index, value in zip(places, varied, strict=True):
            arguments[index] = value
        return apply(function, term, arguments)

    only = columns[0]
    if len(columns) == 1 and only.pool and not only.pool.changes and only.pool.size <= 8 * len(only.data):
        key: tuple[object, ...] = (term, *[value for value in values if value is not only])
        results, case = only.pool.mapped(key, on, term.type), only.data
    else:
        examples, case = _distinct_rows(columns)
        results = column_of(
            [on(*row) for row in zip(*(c.take(examples).to_list() for c in columns), strict=True)], term.type, tables
        )
    result = results.take(case)
    if flaw is None:
        return result
    return Column(
        result.data, np.where(flaw, flaw, 0 if result.flaw is None else result.flaw), result.bound, result.pool
    )


def _distinct_rows(columns: list[Column]) -> tuple[Array, Array]:
    """One example row for each distinct combination, and each row's combination."""
    if len(columns[0].data) <= FEW_ROWS:
        return (every := np.arange(len(columns[0].data))), every
    first, *others = (array for column in columns for array in (column.data, column.flaw) if array is not None)
    _, examples, case = np.unique(first, return_index=True, return_inverse=True)
    for array in others:
        distinct, ranks = np.unique(array, return_inverse=True)
        _, examples, case = np.unique(case * len(distinct) + ranks, return_index=True, return_inverse=True)
    return examples, case


def _entry(term: Term, values: Sequence[Any]) -> Column | None:
    holder, key = values[0], term.value if term.op == Op.MEMBER else values[1]
    default = 0 if term.op == Op.AMOUNT else None
    if type(holder) is not Column or holder.pool is None:
        return None
    if type(key) is not Column:
        entries: Column = holder.pool.entries(key, default, term.type, holder.data)
        return entries.flawed(holder.flaw)
    if key.pool is None or key.pool.size > 16 or key.flaw is not None or term.op != Op.AMOUNT:
        return None
    # The name to read may depend on the row, as when a pod's class decides it, but there are few such names.
    options = [holder.pool.entries(name, default, term.type, holder.data) for name in key.pool.values]
    return Column(np.choose(key.data, [option.data for option in options]), holder.flaw, max(o.bound for o in options))


def _keys(term: Term, values: Sequence[Any]) -> Column | None:
    """Many maps have the same keys, which then make one list."""
    maps = values[0]
    if maps.pool.changes:
        return None

    def lists_of(some: Sequence[Record | None]) -> list[Single]:
        written = [tuple(mapping or ()) for mapping in some]
        return list(map({keys: tuple(sorted(keys)) for keys in set(written)}.__getitem__, written))

    keys: Column = maps.pool.derived(
        "keys",
        lambda: column_of(lists_of(maps.pool.all_values()), term.type, maps.pool.tables),
        lambda column, more: extended(column, lists_of(more), term.type, maps.pool.tables),
    ).take(maps.data)
    return keys.flawed(maps.flaw)


def _has_key(term: Term, values: Sequence[Any]) -> Column | None:
    holder, key = values
    if type(key) is Column:
        return None
    return Column(holder.pool.have(key, holder.data), holder.flaw)


def _among(texts: Column, wanted: Sequence[str]) -> Array:
    assert texts.pool
    if len(wanted) == 1:
        equal: Array = texts.data == texts.pool.codes.get(wanted[0], -1)
        return equal
    hit = np.zeros(texts.pool.size, bool)
    hit[[texts.pool.codes[text] for text in wanted if text in texts.pool.codes]] = True
    found: Array = hit[texts.data]
    return found


def _text_equality(term: Term, values: Sequence[Any]) -> Column | None:
    texts, other = values if type(values[0]) is Column else reversed(values)
    if type(other) is not str:
        return None
    equal = _among(texts, (other,))
    return Column(equal if term.op == Op.EQ else ~equal, texts.flaw)


def _contains(term: Term, values: Sequence[Any]) -> Column | None:
    (holder, item), type = values, term.args[1].type
    if isinstance(holder, tuple) and isinstance(type, Text):
        return Column(_among(item, holder), item.flaw)
    return lists.holds(term, values) if isinstance(type, Number | Text) else None


def _selecting(selectors: Pool, labels: Mapping[str, str]) -> Array:
    """A mask over a pool of selectors."""
    index = selectors.derived("selector index", lambda: SelectorIndex().add(selectors.all_values()), SelectorIndex.add)
    mask = np.zeros(selectors.size, bool)
    mask[index.matching(labels)] = True
    return mask


def _matches(term: Term, values: Sequence[Any]) -> Column | None:
    selector, labels = values
    if type(selector) is Column:
        if type(labels) is Column or isinstance(selector.pool, ListPool):  # such a pool is made for one use
            return None
        assert selector.pool
        return Column(_selecting(selector.pool, labels).take(selector.data), selector.flaw)
    result = np.ones(len(labels.data), bool)
    for requirement in selector:
        found = labels.pool.entries(requirement["key"], None, TEXT, labels.data)
        if requirement["operator"] in ("In", "NotIn"):
            met = _among(found, requirement["values"]) == (requirement["operator"] == "In")
        else:
            met = found.pool.mapped(requirement, lambda text, r=requirement: meets(r, text), BOOL).data[found.data]
        result &= met if found.flaw is None else np.where(found.flaw, meets(requirement, None), met)
    return Column(result, labels.flaw)


# Each is tried when an argument is a column and none is a lone missing or fault. None means "not this case".
SHORTCUTS: dict[Op, Shortcut] = {
    Op.MEMBER: _entry,
    Op.LOOKUP: _entry,
    Op.AMOUNT: _entry,
    Op.KEYS: _keys,
    Op.HAS_KEY: _has_key,
    Op.EQ: _text_equality,
    Op.NE: _text_equality,
    Op.CONTAINS: _contains,
    Op.MATCHES: _matches,
    Op.ITEM: lists.item,
    Op.MIN_BY: lists.extreme_by,
    Op.MAX_BY: lists.extreme_by,
}
