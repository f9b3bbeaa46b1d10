"""Strict operations on columns of lists, done on the lists laid flat."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

import numpy as np

from ...dsl.terms.op import Op
from ...dsl.terms.operations import fault
from ...dsl.terms.term import Term
from ...dsl.terms.types import List, Type
from .column import (
    MISSING,
    Array,
    Column,
    Groups,
    ListPool,
    Members,
    Tables,
    column_of,
    dtype_of,
    flaw_code,
    unless_clean,
    worst,
)

LONGEST_RANGE = 64  # a longer one goes case by case, which knows the limits


def _flat(lists: Any, type: Type, may_be_empty: bool = False) -> Groups | None:
    """All the lists of a column's pool, if it has them at hand."""
    if not (isinstance(lists, Column) and lists.pool and isinstance(type, List)) or lists.pool.changes:
        return None
    groups = lists.pool.groups(type.item)
    return groups if may_be_empty or len(groups.owner) else None


def item(term: Term, values: Sequence[Any]) -> Column | None:
    lists, index = values
    if isinstance(lists, tuple):
        return _of_one_list(term, lists, index)
    if (groups := _flat(lists, term.args[0].type)) is None:
        return None
    places, flaw = (index.data, worst(lists.flaw, index.flaw)) if type(index) is Column else (index, lists.flaw)
    is_outside = (places < 0) | (places >= groups.lengths[lists.data])
    if np.count_nonzero(is_outside):
        own = is_outside * flaw_code(fault(IndexError(), term))
        places, flaw = np.where(is_outside, 0, places), own if flaw is None else np.where(flaw, flaw, own)
    return groups.items.take(groups.order.take(groups.starts[lists.data] + places, mode="clip")).flawed(flaw)


def _of_one_list(term: Term, items: tuple[Any, ...], index: Column) -> Column | None:
    if index.flaw is not None or not len(index.data) or not 0 <= index.data.min() <= index.data.max() < len(items):
        return None
    if isinstance(items, Members):
        return items.column.take(index.data)
    is_quick = dtype_of(term.type) and len(items) <= len(index.data)
    return column_of(items, term.type, {}).take(index.data) if is_quick else None


def holds(term: Term, values: Sequence[Any]) -> Column | None:
    """Of a number or a text. For a single one, each list of the pool is searched once."""
    lists, wanted = values
    is_single = type(wanted) is not Column
    if (whole := _flat(lists, term.args[0].type, may_be_empty=is_single)) is None:
        return None
    if not (texts := whole.items.pool):
        if whole.items.data.dtype != dtype_of(term.args[1].type):
            return None
        sought = wanted if is_single else wanted.data
    elif is_single:
        sought = texts.codes.get(wanted, -1)
    elif wanted.pool and wanted.pool.size <= len(wanted.data):
        sought = np.array([texts.codes.get(text, -1) for text in wanted.pool.all_values()])[wanted.data]
    else:
        sought = np.array([texts.codes.get(wanted.pool.value(code), -1) for code in wanted.data.tolist()], np.intp)
    groups = whole if is_single else whole.take(lists.data)
    found = np.zeros(groups.count, bool)
    found[groups.owner[groups.items.data == (sought if is_single else sought[groups.owner])]] = True
    if is_single:
        return Column(found.take(lists.data), lists.flaw)
    return Column(found, worst(lists.flaw, wanted.flaw))


def extreme_by(term: Term, values: Sequence[Any]) -> Column | None:
    lists, keys = values
    items, ranks = _flat(lists, term.args[0].type), _flat(keys, term.args[1].type)
    if items is None or ranks is None or ranks.items.pool:
        return None
    lengths, flaw = items.lengths[lists.data], worst(lists.flaw, keys.flaw)
    if flaw is not None or np.count_nonzero(lengths != ranks.lengths[keys.data]) or not lengths.any():
        return None
    items, ranks = items.take(lists.data), ranks.take(keys.data)
    order = np.unique(ranks.items.data, return_inverse=True)[1]
    best = np.lexsort((order if term.op == Op.MIN_BY else -order, ranks.owner)).take(ranks.starts, mode="clip")
    return items.items.take(best).flawed(unless_clean((lengths == 0) * MISSING))


def counting(tables: Tables) -> Callable[[Column], Column | None]:
    """`range`, of a column."""

    def run(counts: Column) -> Column | None:
        lengths = np.maximum(counts.data if counts.flaw is None else counts.data * (counts.flaw == 0), 0)
        if (most := int(lengths.max(initial=0))) > LONGEST_RANGE or not most:
            return None
        if most not in ranges:
            owner, items = np.tril_indices(most + 1, -1)
            ranges[most] = ListPool(Groups(owner, Column(items, bound=most), most + 1), tables)
        return Column(lengths, counts.flaw, pool=ranges[most])

    ranges: dict[int, ListPool] = {}  # each holds every range up to its key
    return run


def with_lists(old: Column, rows: Array, new: Column, item: Type) -> Column:
    """A copy of a column of lists of numbers, with other lists in some rows."""
    assert old.pool
    assert new.pool
    size, fresh = len(old.data), new.pool.groups_of(new.data, item)
    kept = old.pool.groups(item)
    if kept.count != size or np.count_nonzero(old.data != np.arange(size)):
        kept = kept.take(old.data)
    if np.count_nonzero(kept.lengths[rows] != fresh.lengths):
        stays = np.flatnonzero(~np.isin(kept.owner, rows))
        data = np.concatenate((kept.items.data[stays], fresh.items.data))
        groups = Groups(np.concatenate((kept.owner[stays], rows[fresh.owner])), kept.items, size)
    else:
        data, groups = kept.items.data.copy(), copy(kept)  # where its lists lie is known already
        data[kept.places(rows)[1]] = fresh.items.data[fresh.order]
    groups.items = Column(data, None, max(kept.items.bound, fresh.items.bound))
    flaw = np.zeros(size, np.int32) if old.flaw is None else old.flaw.copy()
    flaw[rows] = 0 if new.flaw is None else new.flaw
    return Column(np.arange(size), unless_clean(flaw), pool=ListPool(groups, old.pool.tables))
