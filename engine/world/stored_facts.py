"""One declared fact of every pod, node or the cluster. It is computed when first read, and again where it changed."""

from collections.abc import Callable, Container, Sequence
from typing import Any, cast

import numpy as np

from ...cluster.facts import Fact, View
from ...cluster.model import Node
from ...dsl.terms.inputs import Input
from ...dsl.terms.types import NODE, Entity, List, entities_in
from ..columns.column import Array, Column, Members, column_of, with_values
from ..columns.values import Single
from .readers import Readers
from .rows import Rows


class _ClockWatcher:
    """A view that notes whether its clock was looked at."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self.was_read = rows, False

    def __getattr__(self, name: str) -> Any:
        self.was_read = self.was_read or name == "now"
        return getattr(self._rows, name)


class _Known(dict[Any, Single]):
    def __init__(self, compute: Callable[[Any], Single], unkept: Container[Any]) -> None:
        self.compute, self._unkept = compute, unkept

    def __missing__(self, owner: Any) -> Single:
        value = self.compute(owner)
        return value if owner in self._unkept else self.setdefault(owner, value)


class StoredFact:
    changes = False  # as pods are placed

    def __init__(self, declared: Fact, rows: Rows) -> None:
        self.declared, self.rows, self.name = declared, rows, f"{declared.entity}.{declared.name}"
        self.reads, self.holds = frozenset(declared.reads), entities_in(declared.type)
        self.timed: set[Any] = set()  # the owners whose value came from the clock
        self.kinds = declared.kinds
        is_followed = self.kinds and declared.entity != "Cluster" and "now" not in self.reads
        self.readers = Readers(rows, declared) if is_followed else None  # kept only in an open world
        self._known = _Known(self._computer(), self.readers.rowless if self.readers else ())
        self.of_one: Callable[[Any], Single] = self._known.compute if declared.is_plain else self._known.__getitem__
        self._whole: Column | None = None
        self._stale: set[int] = set()
        self.indexes: dict[str, Any] = {}  # of its rows; they follow the journal, and outlast what is compiled

    def of_rows(self, rows: Array) -> Column:
        entity = self.declared.entity
        if entity == "Cluster":
            return column_of([self.of_one(self.rows)], self.declared.type, self.rows.tables).take(rows * 0)
        whole = self._catch_up() if self._whole is None or self._stale else self._whole
        return whole if entity == "Node" and rows is self.rows.all_nodes.data else whole.take(rows)

    def forget(self, owner: Any, row: int | None) -> None:
        self._known.pop(owner, None)
        self.timed.discard(owner)
        if self._whole is not None and row is not None:
            self._stale.add(row)

    def forget_all(self) -> None:
        self._known.clear()
        self.timed.clear()
        self.indexes.clear()
        if self.readers:
            self.readers.clear()
        self._whole = None

    def forget_objects(self) -> None:
        """A pod or node that its values may hold has been replaced. A column of their rows still stands."""
        self._known.clear()
        self._whole = self._whole if isinstance(self.declared.type, Entity) else None

    def hand_over(self, old: Any, new: Any) -> None:
        """`new` replaces `old`, and has the same value."""
        if old in self._known:
            self._known[new] = self._known.pop(old)
        if old in self.timed:
            self.timed.remove(old)
            self.timed.add(new)

    def recheck(self, owner: Any, row: int) -> bool:
        """Computes one value again, and tells whether it may differ from what was read before."""
        if self.declared.is_plain:
            self.forget(owner, row)
            return True
        value = self._known.compute(owner)
        if owner in self._known and self._known[owner] == value:
            return False
        self.forget(owner, row)
        self._known[owner] = value
        return True

    def amend(self, replaced: Sequence[tuple[Node, Node]]) -> bool:
        """Of a fact of the cluster. False if it has to be computed again."""
        amended, view = self.declared.amended, self.rows
        if not (amended and view in self._known) or (value := amended(view, self._known[view], replaced)) is None:
            return False
        self._known[view] = value
        return True

    def _catch_up(self) -> Column:
        type, tables, whole = self.declared.type, self.rows.tables, self._whole
        owners, stale = tables[self.declared.entity].values, list(self._stale)
        # A pool keeps the values that no row has any more, until they are most of it.
        if whole is None or 2 * len(stale) > len(owners) or (whole.pool and whole.pool.size > 2 * len(owners)):
            whole = column_of(list(map(self.of_one, owners)), type, tables)
        else:
            values, is_private = [self.of_one(owners[row]) for row in stale], self.declared.entity == "Pod"
            whole = with_values(whole, np.array(stale), values, type, tables, in_place=is_private)
        self._whole, self._stale = whole, set()
        return whole

    def _computer(self) -> Callable[[Any], Single]:
        rows, clock, readers = self.rows, _ClockWatcher(self.rows), self.readers
        getter = self.declared.getter(cast(View, clock) if "now" in self.reads else rows)

        def noted(owner: Any) -> Any:
            return readers.compute(owner) if readers and rows.is_open else getter(owner)

        def timed(owner: Any) -> Single:
            clock.was_read = False
            value: Single = getter(owner)
            if clock.was_read:
                self.timed.add(owner)
            return value

        compute: Callable[[Any], Any] = timed if "now" in self.reads else noted if readers else getter
        if self.declared.type == List(NODE):  # such a list carries its column
            return lambda owner: rows.listed(compute(owner))
        if isinstance(self.declared.name, Input) and isinstance(type := self.declared.type, List):
            return lambda owner: _with_column(compute(owner), type, rows)
        return compute


def _with_column(items: tuple[Single, ...] | None, type: List, rows: Rows) -> Members | None:
    if items is None:
        return None
    members = Members(items)
    members.column = column_of(items, type.item, rows.tables)
    return members
