"""Remembers a term's value over all nodes or pods, and recomputes only what a placement can have changed.

Pods that agree on the fields that a term reads share its value. What a value depends on is seen as it is computed:
nothing that changes; only each node's own pods; or other nodes' pods too.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..dsl.terms import Term
from .columns import Array, Column, Pool, Value, as_column, collapsed, dtype_of, take, unless_clean
from .frames import Code, Frame
from .world import World

Variables = dict[str, Value]
BYTES_PER_MEMO = 64 * 2**20
MOST_ENTRIES = 4096


@dataclass
class Reads:
    """What the evaluation under way has read that can change. None stands for a node's field read directly."""

    changing: list["Entry | None"] = field(default_factory=list)
    across_nodes: bool = False


@dataclass(eq=False, slots=True)
class Entry:
    memo: "Memo"
    variables: Variables
    value: Value = None
    version: int = -1
    sources: list["Entry | None"] = field(default_factory=list)  # empty if it cannot change
    across_nodes: bool = False


class Memo:
    def __init__(
        self, term: Term, code: Code, row_variable: str, table: Pool | None, world: World, reads: Reads
    ) -> None:
        """`row_variable` ranges over `table`. Without one, the value is the same for every row."""
        self.term, self.code, self.row_variable, self.world, self.reads = term, code, row_variable, world, reads
        self.rows = world.every_row(table) if table else None
        self.size = table.size if table else 1
        self.capacity = max(4, min(MOST_ENTRIES, BYTES_PER_MEMO // (8 * self.size + 1)))
        self.entries: dict[Any, Entry] = {}

    def lookup(self, key: Any, variables: Callable[[], Variables]) -> Entry:
        entry = self.entries.get(key)
        if entry is None:
            if len(self.entries) >= self.capacity:
                del self.entries[next(iter(self.entries))]
            entry = self.entries[key] = Entry(self, variables())
            self._compute(entry)
        return entry

    def current(self, entry: Entry) -> Value:
        """The value as things stand. It is never changed in place, so callers may keep it."""
        if entry.sources:
            if entry.version != self.world.state.version:
                self._refresh(entry)
            if entry.across_nodes:
                self.reads.changing += entry.sources
                self.reads.across_nodes = True
            else:
                self.reads.changing.append(entry)
        return entry.value

    def _refresh(self, entry: Entry) -> None:
        if not entry.across_nodes and dtype_of(self.term.type):
            changed = self.world.state.changed_since(entry.version)
            if len(changed) * 2 < self.size:
                assert self.rows
                value, _, across_nodes = self._run(entry, Column(changed, pool=self.rows.pool), len(changed))
                if not across_nodes:
                    entry.value, entry.version = self._patched(entry.value, changed, value), self.world.state.version
                    return
        self._compute(entry)

    def _compute(self, entry: Entry) -> None:
        value, entry.sources, across_nodes = self._run(entry, self.rows, self.size)
        entry.value, entry.version = collapsed(value), self.world.state.version
        entry.across_nodes = across_nodes or self.rows is None

    def _run(self, entry: Entry, rows: Column | None, size: int) -> tuple[Value, list[Entry | None], bool]:
        reads = self.reads
        outer = reads.changing, reads.across_nodes
        reads.changing, reads.across_nodes = [], False
        try:
            value = self.code(Frame(size, {**entry.variables, self.row_variable: rows}))
            return value, reads.changing, reads.across_nodes
        finally:
            reads.changing, reads.across_nodes = outer

    def _patched(self, old: Value, rows: Array, new: Value) -> Value:
        if old.__class__ is not Column and new.__class__ is not Column and old == new:
            return old
        type, tables = self.term.type, self.world.tables
        before, after = as_column(old, type, self.size, tables), as_column(new, type, len(rows), tables)
        data, flaw = before.data.copy(), None
        data[rows] = after.data
        if before.flaw is not None or after.flaw is not None:
            flaws = np.zeros(self.size, np.int32) if before.flaw is None else before.flaw.copy()
            flaws[rows] = 0 if after.flaw is None else after.flaw
            flaw = unless_clean(flaws)
        patched = Column(data, flaw, max(before.bound, after.bound))
        return patched if before is old else collapsed(patched)

    def for_rows(self, entry: Entry, rows: Value) -> Value:
        value = self.current(entry)
        return value if rows is self.rows else take(value, rows.data)
