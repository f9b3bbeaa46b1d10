"""One declared fact of every pod, node or the cluster. It is computed when first read, and again where it changed."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from ...cluster.facts import Fact, View
from ...dsl.terms.inputs import Input
from ...dsl.terms.types import NODE, Entity, List, entities_in
from ..columns.column import Array, Column, Members, column_of, with_values
from ..columns.values import Single
from .rows import Rows


class _ClockWatcher:
    """A view that notes whether its clock was looked at."""

    def __init__(self, rows: Rows) -> None:
        self._rows, self.was_read = rows, False

    def __getattr__(self, name: str) -> Any:
        self.was_read = self.was_read or name == "now"
        return getattr(self._rows, name)


class _Known(dict[Any, Single]):
    def __init__(self, compute: Callable[[Any], Single]) -> None:
        self.compute = compute

    def __missing__(self, owner: Any) -> Single:
        return self.setdefault(owner, self.compute(owner))


class StoredFact:
    changes = False  # as pods are placed

    def __init__(self, declared: Fact, rows: Rows) -> None:
        self.declared, self.rows, self.name = declared, rows, f"{declared.entity}.{declared.name}"
        self.reads, self.holds = frozenset(declared.reads), entities_in(declared.type)
        self.timed: set[Any] = set()  # the owners whose value came from the clock
        self._known = _Known(self._computer())
        self.of_one: Callable[[Any], Single] = self._known.compute if declared.is_plain else self._known.__getitem__
        self._whole: Column | None = None
        self._stale: set[int] = set()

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

    def _catch_up(self) -> Column:
        type, tables, whole = self.declared.type, self.rows.tables, self._whole
        owners, stale = tables[self.declared.entity].values, list(self._stale)
        # A pool keeps the values that no row has any more, until they are most of it.
        if whole is None or 2 * len(stale) > len(owners) or (whole.pool and whole.pool.size > 2 * len(owners)):
            whole = column_of(list(map(self.of_one, owners)), type, tables)
        else:
            whole = with_values(whole, np.array(stale), [self.of_one(owners[row]) for row in stale], type, tables)
        self._whole, self._stale = whole, set()
        return whole

    def _computer(self) -> Callable[[Any], Single]:
        rows, clock = self.rows, _ClockWatcher(self.rows)
        getter = self.declared.getter(cast(View, clock) if "now" in self.reads else rows)

        def timed(owner: Any) -> Single:
            clock.was_read = False
            value: Single = getter(owner)
            if clock.was_read:
                self.timed.add(owner)
            return value

        compute: Callable[[Any], Any] = timed if "now" in self.reads else getter
        if self.declared.type == List(NODE):  # such a list carries its column
            return lambda owner: rows.members(np.array(list(map(rows.row_of, compute(owner))), np.intp))
        if isinstance(self.declared.name, Input) and isinstance(type := self.declared.type, List):
            return lambda owner: _with_column(compute(owner), type, rows)
        return compute


def _with_column(items: tuple[Single, ...] | None, type: List, rows: Rows) -> Members | None:
    if items is None:
        return None
    members = Members(items)
    members.column = column_of(items, type.item, rows.tables)
    return members
