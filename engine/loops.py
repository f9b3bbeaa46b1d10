"""Compiles aggregates and comprehensions."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..dsl.operations import apply, operation
from ..dsl.terms import Fault, Term, const
from ..dsl.types import BOOL, INT, NODE, RESOURCES, TEXT, Entity
from .aggregates import EMPTY_RESULTS, aggregate, item_type
from .branches import choose
from .columns import Column, Groups, ListPool, Members, Value, as_column, column_of, dtype_of, take, value_at
from .frames import Code, Frame, Scope

if TYPE_CHECKING:
    from .compiler import Compiler

MOST_ROWS_AT_ONCE = 2_000_000
LONGEST_PYTHON_LOOP = 32
Pairs = list[tuple[Value, Value]]  # a guard and an item


def compile_aggregate(compiler: "Compiler", term: Term, scope: Scope) -> Code:
    """`term` is a list, or an aggregate of one."""
    op, source = ("each", term) if term.op in ("each", "select", "list") else (term.op, term.args[0])
    fold = _Fold(compiler, op, term, source)
    if source.op in ("select", "list"):
        pairs = written_pairs(compiler, source, scope)
        return lambda frame: fold.run(pairs(frame), frame.size)
    if source.op != "each":
        variable = Term("var", item_type(source), source.span, value=f"#{source.key}")
        source = Term(
            "each", source.type, source.span, (source, const(True, BOOL, source.span), variable), variable.value
        )
    return _Loop(compiler, op, term, source, scope, fold).run


def written_pairs(compiler: "Compiler", listed: Term, scope: Scope) -> Callable[[Frame], Pairs]:
    codes = [compiler.code(arg, scope) for arg in listed.args]
    if listed.op == "list":
        return lambda frame: [(True, code(frame)) for code in codes]
    pairs = list(zip(codes[::2], codes[1::2], strict=True))
    return lambda frame: [(held, item(frame)) for guard, item in pairs if (held := guard(frame)) is not False]


class _Fold:
    """An aggregate over a few items, each of which may be a column."""

    def __init__(self, compiler: "Compiler", op: str, term: Term, source: Term) -> None:
        self.op, self.term, self.item_type, self.tables = op, term, item_type(source), compiler.world.tables
        self.function = (lambda items: items) if op == "each" else operation(term)
        step = {"sum": "add", "count": "add", "any": "greater", "all": "lesser"}.get(op)
        operand = const(None, term.type, term.span)
        self.step = step and compiler.binary(Term(step, term.type, term.span, (operand, operand)))

    def run(self, pairs: Pairs, size: int) -> Value:
        if not pairs:
            return EMPTY_RESULTS[self.op]
        if self.step:
            return self._chain(self.step, pairs)
        if any(value.__class__ is Column for pair in pairs for value in pair):
            return self._stacked(pairs, size)
        items = apply(lambda *kept: kept, self.term, [item if guard is True else guard for guard, item in pairs])
        assert self.function
        return apply(self.function, self.term, [items])

    def _chain(self, step: Callable[[Value, Value], Value], pairs: Pairs) -> Value:
        total = neutral = EMPTY_RESULTS[self.op]
        for guard, item in pairs:
            if self.op == "count":
                item = _one_for(item)
            if guard.__class__ is Column:
                item = choose(guard, item, neutral, self.term.type, self.tables)
            elif guard is not True:
                item = guard
            total = item if total is neutral else total if item is neutral else step(total, item)
        return total

    def _stacked(self, pairs: Pairs, size: int) -> Value:
        count, guards, items = len(pairs), None, None
        place, owner = np.tile(np.arange(count), size), np.repeat(np.arange(size), count)
        for index, (guard, item) in enumerate(pairs):
            here = Column(place == index)
            guards = choose(here, take(guard, owner), guards if index else False, BOOL, self.tables)
            item = take(item, owner)
            items = choose(here, item, items if index else item, self.item_type, self.tables)
        return aggregate(self.op, self.term, owner, size, guards, items, self.tables)


def _one_for(item: Value) -> Value:
    if item.__class__ is Column:
        return 1 if item.flaw is None else Column(np.ones(len(item.data), np.int64), item.flaw, 1)
    return item if item is None or item.__class__ is Fault else 1


class _Loop:
    def __init__(self, compiler: "Compiler", op: str, term: Term, each: Term, scope: Scope, fold: _Fold) -> None:
        self.compiler, self.op, self.term, self.each, self.scope, self.fold = compiler, op, term, each, scope, fold
        self.tables, self.item_type = compiler.world.tables, item_type(each.args[0])
        self.source = compiler.code(each.args[0], scope)
        inner = Scope(each.value, scope)
        self.guard, self.item = (compiler.code(arg, inner) for arg in each.args[1:])
        outer_names = (each.args[1].free | each.args[2].free) - {each.value}
        self.outer = [compiler.code(Term("var", INT, each.span, value=name), scope) for name in outer_names]
        self.is_over_entities = isinstance(self.item_type, Entity)
        self.is_over_resources = each.args[0].op == "keys" and each.args[0].args[0].type == RESOURCES
        self.by_resource: dict[str, list[Code]] = {}

    def run(self, frame: Frame) -> Value:
        source = self.source(frame)
        if source.__class__ is not Column:
            if not source or source.__class__ is Fault:
                return EMPTY_RESULTS[self.op] if source == () else source
            if not self.is_over_entities and len(source) <= LONGEST_PYTHON_LOOP:
                return self.fold.run(self._pairs(source, frame), frame.size)
        if self.item_type != NODE:
            return self._over_lists(source, frame)
        reads = self.compiler.reads
        before = len(reads.changing)
        result = self._over_lists(source, frame)
        reads.across_nodes = reads.across_nodes or len(reads.changing) > before
        return result

    def _pairs(self, items: Iterable[Value], frame: Frame) -> Pairs:
        pairs = []
        for item in items:
            if self.is_over_resources:
                (guard, body), inner = self.by_resource.get(item) or self._specialise(item), frame
            else:
                guard, body, inner = self.guard, self.item, Frame(frame.size, item, frame)
            if (held := guard(inner)) is not False:
                pairs.append((held, body(inner)))
        return pairs

    def _specialise(self, resource: str) -> list[Code]:
        """Resource names are few, so the body is compiled for each, with all that follows from the name folded."""
        bound = {self.each.value: const(resource, TEXT, self.each.span)}
        terms = [self.compiler.simplify(arg, bound) for arg in self.each.args[1:]]
        self.by_resource[resource] = [self.compiler.code(term, self.scope) for term in terms]
        return self.by_resource[resource]

    def _over_lists(self, source: Value, frame: Frame) -> Value:
        is_alike_for_all = not any(code(frame).__class__ is Column for code in self.outer)
        if source.__class__ is not Column:
            groups = self._one_group(source)
            if is_alike_for_all:
                return value_at(self._over(groups, frame, None), 0)
            source = Column(np.zeros(frame.size, np.intp), pool=ListPool(groups, self.tables))
        pool = source.pool
        if is_alike_for_all and not pool.changes and pool.size <= 4 * frame.size:
            result = take(self._over(pool.groups(self.item_type), frame, None), source.data)
        else:
            result = self._row_by_row(source, frame)
        if source.flaw is None:
            return result
        return choose(Column(np.ones(frame.size, bool), source.flaw), result, result, self.term.type, self.tables)

    def _one_group(self, items: Sequence[Value]) -> Groups:
        column = items.column if isinstance(items, Members) else column_of(items, self.item_type, self.tables)
        return Groups(np.zeros(len(items), np.intp), column, 1)

    def _row_by_row(self, source: Column, frame: Frame) -> Value:
        assert source.pool
        rows = 0 if source.pool.changes else int(source.pool.groups(self.item_type).lengths[source.data].sum())
        if rows <= MOST_ROWS_AT_ONCE or not dtype_of(self.term.type):
            groups = source.pool.groups_of(source.data, self.item_type)
            return self._over(groups, frame, groups.owner)
        values = []  # every node against every other: in slices, to bound the memory
        for part in np.array_split(np.arange(frame.size), min(frame.size, rows // MOST_ROWS_AT_ONCE + 1)):
            groups = source.pool.groups_of(source.data[part], self.item_type)
            values += as_column(
                self._over(groups, frame, part[groups.owner]), self.term.type, len(part), self.tables
            ).to_list()
        return column_of(values, self.term.type, self.tables)

    def _over(self, groups: Groups, frame: Frame, up: Value) -> Value:
        if not len(groups.owner):
            return EMPTY_RESULTS[self.op]
        inner = Frame(len(groups.owner), groups.items, frame, up)
        guard = self.guard(inner)
        item = None if guard is False else self.item(inner)
        return aggregate(self.op, self.term, groups.owner, groups.count, guard, item, self.tables)
