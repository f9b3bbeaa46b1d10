"""Compiles aggregates and comprehensions."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

import numpy as np

from ...dsl.terms.op import Op
from ...dsl.terms.operations import apply
from ...dsl.terms.term import Fault, Term, const
from ...dsl.terms.types import BOOL, INT, NODE, RESOURCES, TEXT, Entity, List
from ..columns.aggregates import EMPTY_RESULTS, aggregate, item_type, of_one_list
from ..columns.branches import choose
from ..columns.column import Array, Column, Groups, ListPool, Members, Value, column_of, take, value_at
from ..columns.limits import STEPS_OF_A_PASS, Oversized, check_items, check_steps
from ..columns.lookups import function_of
from ..columns.operators import binary
from ..columns.values import Single
from .context import Context
from .frames import Code, Frame, Scope
from .keyed_rows import keyed_rows
from .slices import in_slices

LONGEST_PYTHON_LOOP = 32
Pairs = list[tuple[Value, Value]]  # a guard and an item


class Compiling(Protocol):
    """The compiler of the term that a loop is in."""

    context: Context
    root: Term
    regrouped: set[Term]  # aggregates that already go part by part

    def code(self, term: Term, scope: Scope) -> Code: ...

    def simplify(self, term: Term, bound: Mapping[str, Term]) -> Term: ...


def compile_aggregate(compiler: Compiling, term: Term, scope: Scope) -> Code:
    """`term` is a list, or an aggregate of one."""
    op, source = (Op.EACH, term) if term.op in (Op.EACH, Op.SELECT, Op.LIST) else (term.op, term.args[0])
    fold = _Fold(compiler, op, term, source)
    if source.op in (Op.SELECT, Op.LIST):
        pairs = written_pairs(compiler, source, scope)
        return lambda frame: fold.run(pairs(frame), frame.size)
    is_remembered = source is not term and compiler.context.analysis.is_worth_remembering(source, compiler.root)
    if source.op != Op.EACH or is_remembered:
        variable = Term(Op.VAR, item_type(source), source.span, value=f"#{source.key}")
        source = Term(
            Op.EACH, source.type, source.span, (source, const(True, BOOL, source.span), variable), variable.value
        )
    whole = _Loop(compiler, op, term, source, scope, fold).run
    if op in (Op.EACH, Op.FLATTEN) or term.args[0].op != Op.FLATTEN or term.args[0].args[0].op != Op.EACH:
        return whole
    return whole if term in compiler.regrouped else _whole_or_by_parts(whole, compiler, term, scope)


def _whole_or_by_parts(whole: Code, compiler: Compiling, term: Term, scope: Scope) -> Code:
    """An aggregate over several `for`s. If their one list is too long, each part is aggregated, and then the parts."""

    def by_parts() -> Code:
        each = term.args[0].args[0]
        source, guard, part = each.args
        result = Term(term.op, term.type, term.span, (part,), optional=term.optional)
        if EMPTY_RESULTS[term.op] is None:  # an empty part has no least item, which must not spread
            filled = Term(Op.GT, BOOL, term.span, (Term(Op.COUNT, INT, term.span, (part,)), const(0, INT, term.span)))
            guard = Term(Op.IF, BOOL, term.span, (guard, filled, const(False, BOOL, term.span)))
        parts = Term(Op.EACH, List(term.type), each.span, (source, guard, result), each.value)
        if term.op == Op.DISTINCT:
            parts = Term(Op.FLATTEN, term.type, each.span, (parts,))
        regrouped = Term(
            Op.SUM if term.op == Op.COUNT else term.op, term.type, term.span, (parts,), None, term.optional
        )
        compiler.regrouped.add(regrouped)
        return compiler.code(regrouped, scope)

    regrouped: Code | None = None

    def run(frame: Frame) -> Value:
        nonlocal regrouped
        if regrouped is None:
            with suppress(Oversized):
                return whole(frame)
            regrouped = by_parts()
        return regrouped(frame)

    return run


def written_pairs(compiler: Compiling, listed: Term, scope: Scope) -> Callable[[Frame], Pairs]:
    codes = [compiler.code(arg, scope) for arg in listed.args]
    if listed.op == Op.LIST:
        return lambda frame: [(True, code(frame)) for code in codes]
    pairs = list(zip(codes[::2], codes[1::2], strict=True))
    return lambda frame: [(held, item(frame)) for guard, item in pairs if (held := guard(frame)) is not False]


class _Fold:
    """An aggregate over a few items, each of which may be a column."""

    def __init__(self, compiler: Compiling, op: Op, term: Term, source: Term) -> None:
        self.op, self.term, self.item_type, self.tables = op, term, item_type(source), compiler.context.world.tables
        self.function: Callable[..., Single] = (lambda items: items) if op == Op.EACH else function_of(term)
        step = {Op.SUM: Op.ADD, Op.COUNT: Op.ADD, Op.ANY: Op.GREATER, Op.ALL: Op.LESSER}.get(op)
        self.counts = op == Op.COUNT
        operand = const(None, term.type, term.span)
        self.step = step and binary(Term(step, term.type, term.span, (operand, operand)), self.tables)

    def run(self, pairs: Pairs, size: int) -> Value:
        if not pairs:
            return EMPTY_RESULTS[self.op]
        if self.step:
            return self._chain(self.step, pairs)
        if any(type(value) is Column for pair in pairs for value in pair):
            return self._stacked(pairs, size)
        items = apply(lambda *kept: kept, self.term, [item if guard is True else guard for guard, item in pairs])
        return apply(self.function, self.term, [items])

    def _chain(self, step: Callable[[Value, Value], Value], pairs: Pairs) -> Value:
        neutral = EMPTY_RESULTS[self.op]
        total: Value = neutral
        for guard, item in pairs:
            if self.counts:
                item = _one_for(item)
            if type(guard) is Column:
                item = choose(guard, item, neutral, self.term.type, self.tables)
            elif guard is not True:
                item = guard
            total = item if total is neutral else total if item is neutral else step(total, item)
        return total

    def _stacked(self, pairs: Pairs, size: int) -> Value:
        count, guards, items = len(pairs), None, None
        check_items(count * size, self.term.span)
        place, owner = np.tile(np.arange(count), size), np.repeat(np.arange(size), count)
        for index, (guard, item) in enumerate(pairs):
            here = Column(place == index)
            guards = choose(here, take(guard, owner), guards if index else False, BOOL, self.tables)
            item = take(item, owner)
            items = choose(here, item, items if index else item, self.item_type, self.tables)
        return aggregate(self.op, self.term, owner, size, guards, items, self.tables)


def _one_for(item: Value) -> Value:
    if type(item) is Column:
        return 1 if item.flaw is None else Column(np.ones(len(item.data), np.int64), item.flaw, 1)
    return item if item is None or type(item) is Fault else 1


class _Loop:
    def __init__(self, compiler: Compiling, op: Op, term: Term, each: Term, scope: Scope, fold: _Fold) -> None:
        self.compiler, self.op, self.term, self.each, self.scope, self.fold = compiler, op, term, each, scope, fold
        self.tables, self.item_type = compiler.context.world.tables, item_type(each.args[0])
        self.source = compiler.code(each.args[0], scope)
        inner = Scope(each.value, scope)
        self.guard, self.item = (compiler.code(arg, inner) for arg in each.args[1:])
        self.sliced_guard = in_slices(self.guard, each.args[1], self.tables)
        self.sliced_item = in_slices(self.item, each.args[2], self.tables)
        outer_names = (each.args[1].free | each.args[2].free) - {each.value}
        self.outer = [compiler.code(Term(Op.VAR, INT, each.span, value=name), scope) for name in outer_names]
        self.is_over_entities = isinstance(self.item_type, Entity)
        self.is_over_nodes = self.item_type == NODE
        self.is_over_resources = each.args[0].op == Op.KEYS and each.args[0].args[0].type == RESOURCES
        self.keyed = keyed_rows(
            each, partial(compiler.code, scope=inner), partial(compiler.code, scope=scope), self.tables
        )
        self.by_resource: dict[str, list[Code]] = {}

    def run(self, frame: Frame) -> Value:
        source = self.source(frame)
        if type(source) is not Column:
            if not source or type(source) is Fault:
                return EMPTY_RESULTS[self.op] if source == () else source
            assert isinstance(source, tuple)
            if not self.is_over_entities and len(source) <= LONGEST_PYTHON_LOOP:
                return self.fold.run(self._pairs(source, frame), frame.size)
        reads = self.compiler.context.tracker.reads
        before = len(reads.changing)
        try:
            result = self._over_lists(source, frame)
        except Oversized as oversized:
            if oversized.span:
                raise
            raise Oversized(oversized.items, self.each.span) from None
        if self.is_over_nodes and len(reads.changing) > before:
            reads.across_nodes = True
        return result

    def _pairs(self, items: tuple[Any, ...], frame: Frame) -> Pairs:
        pairs, repeats = [], frame.repeats * len(items)
        check_steps(repeats * max(frame.size, STEPS_OF_A_PASS), self.each.span)
        for item in items:
            if self.is_over_resources:
                (guard, body), inner = self.by_resource.get(item) or self._specialise(item), frame
            else:
                guard, body, inner = self.guard, self.item, Frame(frame.size, item, frame, None, repeats)
            if (held := guard(inner)) is not False:
                pairs.append((held, body(inner)))
        return pairs

    def _specialise(self, resource: str) -> list[Code]:
        """Resource names are few, so the body is compiled for each, with all that follows from the name folded."""
        bound = {self.each.value: const(resource, TEXT, self.each.span)}
        terms = [self.compiler.simplify(arg, bound) for arg in self.each.args[1:]]
        self.by_resource[resource] = [self.compiler.code(term, self.scope) for term in terms]
        return self.by_resource[resource]

    def _over_lists(self, source: Column | tuple[Single, ...], frame: Frame) -> Value:
        is_alike_for_all = not any(type(code(frame)) is Column for code in self.outer)
        if type(source) is not Column:
            if self.keyed and not is_alike_for_all:
                groups = self.keyed.groups(source, self._one_group, frame, frame.size)
                return self._over(groups, frame, groups.owner)
            groups = self.keyed.groups(source, self._one_group, frame, 1) if self.keyed else self._one_group(source)
            if is_alike_for_all:
                return value_at(self._over(groups, frame, None), 0)
            source = Column(np.zeros(frame.size, np.intp), pool=ListPool(groups, self.tables))
        pool = source.pool
        assert pool
        if is_alike_for_all and not pool.changes and pool.size <= 4 * frame.size:
            result = take(self._over(pool.groups(self.item_type), frame, None), source.data)
        else:
            groups = pool.groups_of(source.data, self.item_type)
            result = self._over(groups, frame, groups.owner)
        if source.flaw is None:
            return result
        return choose(Column(np.ones(frame.size, bool), source.flaw), result, result, self.term.type, self.tables)

    def _one_group(self, items: Sequence[Single]) -> Groups:
        column = items.column if isinstance(items, Members) else column_of(items, self.item_type, self.tables)
        return Groups(np.zeros(len(items), np.intp), column, 1)

    def _over(self, groups: Groups, frame: Frame, up: Array | None) -> Value:
        if not len(groups.owner):
            return EMPTY_RESULTS[self.op]
        inner = Frame(len(groups.owner), groups.items, frame, up, frame.repeats)
        check_steps(inner.size * inner.repeats, self.each.span)
        guard = self.sliced_guard(inner)
        item = None if guard is False else self.sliced_item(inner)
        if groups.count == 1 and (single := of_one_list(self.op, inner.size, guard, item)) is not None:
            return single
        return aggregate(self.op, self.term, groups.owner, groups.count, guard, item, self.tables)
