"""Aggregates over lists that are laid flat."""

import numpy as np

from ...core.quantities import INT64_MAX
from ...dsl.terms.op import Op
from ...dsl.terms.operations import apply, operation
from ...dsl.terms.term import Term
from ...dsl.terms.types import BOOL, NOTHING, List, Text, Type
from .column import (
    MISSING,
    Array,
    Column,
    Groups,
    ListPool,
    Tables,
    Value,
    as_column,
    column_of,
    distinct,
    holds,
    unless_clean,
    worst,
)
from .values import Single

# What each gives for no items. `EACH` keeps the items as lists.
EMPTY_RESULTS: dict[Op, Single] = {
    Op.SUM: 0,
    Op.COUNT: 0,
    Op.ANY: False,
    Op.ALL: True,
    **dict.fromkeys((Op.LEAST, Op.MOST, Op.FIRST, Op.LAST)),
    **dict.fromkeys((Op.EACH, Op.FLATTEN, Op.DISTINCT), ()),
}
FEW_VALUES = 8
_COUNT, _ANY, _ALL, _DISTINCT = Op.COUNT, Op.ANY, Op.ALL, Op.DISTINCT
_WITH_NEUTRAL = {Op.SUM, Op.ANY, Op.ALL}
_PICKS = {Op.LEAST, Op.MOST, Op.FIRST, Op.LAST}
_BY_VALUE, _LOW = {Op.LEAST, Op.MOST}, {Op.LEAST, Op.FIRST}


def item_type(term: Term) -> Type:
    return term.type.item if isinstance(term.type, List) else NOTHING


def aggregate(op: Op, term: Term, owner: Array, count: int, guard: Value, item: Value, tables: Tables) -> Value:
    """For each of `count` lists, `op` over its items for which `guard` holds. `term` is the aggregate itself."""
    is_neutral = op in _WITH_NEUTRAL and type(item) is not Column and item == EMPTY_RESULTS[op]
    is_sound = guard is True or (type(guard) is Column and guard.flaw is None)
    if guard is False or not len(owner) or (is_neutral and is_sound):
        return EMPTY_RESULTS[op]
    items, flaw = as_column(item, item_type(term if op == Op.EACH else term.args[0]), len(owner), tables), None
    if guard is not True:
        guards = as_column(guard, BOOL, len(owner), tables)
        flaw = _spread(guards.flaw, owner, count)
        kept = holds(guards, len(owner)).nonzero()[0]
        if len(kept) < len(owner):
            owner, items = owner[kept], items.take(kept)
    flaw = worst(flaw, _spread(items.flaw, owner, count))
    if flaw is not None and items.pool:  # what lies under a flaw must not be seen as an item
        kept = np.flatnonzero(flaw[owner] == 0)
        owner, items = owner[kept], items.take(kept)
    if flaw is None and not len(owner):
        return EMPTY_RESULTS[op]
    groups = Groups(owner, Column(items.data, None, items.bound, items.pool), count)
    result = _reduce(op, term, groups, tables) or _exactly(term, groups, tables)
    if flaw is not None:
        result.flaw = flaw if result.flaw is None else np.where(flaw, flaw, result.flaw)
    return result


def of_one_list(op: Op, size: int, guard: Value, item: Value) -> Single:
    """A quicker `aggregate` for the commonest cases, where nothing is missing. None if this is not one of them."""
    if guard is not True and (type(guard) is not Column or guard.flaw is not None):
        return None
    if type(item) is not Column or item.flaw is not None:
        return None
    if op is _COUNT:
        return size if guard is True else int(np.count_nonzero(guard.data))
    kept = item.data if guard is True else item.data.compress(guard.data)
    if op is _ANY or op is _ALL:
        return bool(np.count_nonzero(kept) > 0 if op is _ANY else np.count_nonzero(kept) == len(kept))
    if op in _BY_VALUE and len(kept) and not item.pool:
        extreme: Single = kept.item(kept.argmin() if op in _LOW else kept.argmax())
        return extreme
    if op is _DISTINCT and item.pool and item.pool.size <= FEW_VALUES:
        firsts = sorted((int((kept == code).argmax()), code) for code in distinct(kept).tolist())
        return tuple(dict.fromkeys(item.pool.value(code) for _, code in firsts))
    return None


def _spread(flaw: Array | None, owner: Array, count: int) -> Array | None:
    if flaw is None:
        return None
    result = np.zeros(count, flaw.dtype)
    np.maximum.at(result, owner, flaw)
    return unless_clean(result)


def _reduce(op: Op, term: Term, groups: Groups, tables: Tables) -> Column | None:
    owner, items, count = groups.owner, groups.items, groups.count
    match op:
        case _ if op in _PICKS:
            return _pick(op, groups) if len(owner) else None
        case Op.SUM:
            return _sum(groups)
        case Op.EACH:
            return Column(np.arange(count), pool=ListPool(groups, tables))
        case Op.COUNT:
            return Column(groups.lengths, bound=len(owner))
        case Op.ANY | Op.ALL:
            result = np.full(count, op == Op.ALL)
            result[owner.compress(items.data if op == Op.ANY else ~items.data)] = op == Op.ANY
            return Column(result)
        case Op.FLATTEN:
            assert items.pool
            inner = items.pool.groups_of(items.data, item_type(term))
            return _reduce(Op.EACH, term, Groups(owner[inner.owner], inner.items, count), tables)
        case Op.DISTINCT:
            if items.data.dtype == np.int64 and not items.pool:
                order = np.lexsort((items.data, owner))
                is_repeat = (np.diff(owner[order]) == 0) & (items.data[order[1:]] == items.data[order[:-1]])
                kept = np.delete(np.arange(len(owner)), order[1:][is_repeat])
                return _reduce(Op.EACH, term, Groups(owner[kept], items.take(kept), count), tables)
            if count > 1 or not items.pool or not isinstance(item_type(term), Text):
                return None
            firsts = np.full(items.pool.size, len(owner))
            np.minimum.at(firsts, items.data, np.arange(len(owner)))
            kept = np.sort(firsts[firsts < len(owner)])
            return _reduce(Op.EACH, term, Groups(owner[kept], items.take(kept), count), tables)
    return None


def _sum(groups: Groups) -> Column | None:
    items = groups.items
    if items.bound * len(items.data) > INT64_MAX and items.tighten() * int(groups.lengths.max()) > INT64_MAX:
        return None
    totals = np.zeros(groups.count, items.data.dtype)
    try:
        np.add.at(totals, groups.owner, items.data)  # in order, so floats add left to right
    except FloatingPointError:
        return None
    return Column(totals, bound=min(items.bound * len(items.data), INT64_MAX))


def _pick(op: Op, groups: Groups) -> Column:
    """least, most, first or last: missing for an empty list."""
    items, by_value = groups.items, op in _BY_VALUE
    ranks = items.data if by_value else np.arange(len(items.data))
    is_low = op in _LOW
    if groups.count == 1:
        return items.take(np.array([ranks.argmin() if is_low else ranks.argmax()]))
    best = np.full(groups.count, ranks.max() if is_low else ranks.min())
    (np.minimum if is_low else np.maximum).at(best, groups.owner, ranks)
    result = Column(best, bound=items.bound) if by_value else items.take(best)
    return result.flawed(unless_clean((groups.lengths == 0) * MISSING))


def _exactly(term: Term, groups: Groups, tables: Tables) -> Column:
    function = operation(term)
    assert function
    return column_of([apply(function, term, [groups.members(i)]) for i in range(groups.count)], term.type, tables)
