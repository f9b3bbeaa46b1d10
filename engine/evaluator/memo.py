"""Remembers a term's value over all nodes or pods, and recomputes only what a placement can have changed.

Pods that agree on the fields that a term reads share its value. What a value depends on is seen as it is computed:
nothing that changes; only each node's own pods; or other nodes' pods too.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct, field

from ...dsl.terms.term import Term
from ...dsl.terms.types import List, Type
from ..columns.aggregates import EMPTY_RESULTS
from ..columns.arithmetic import raising_float_errors
from ..columns.column import Array, Column, ListPool, Value, as_column, collapsed, dtype_of, patched, with_values
from ..columns.lists import with_lists
from ..world.world import Variables
from .analysis import is_list_of_numbers
from .budget import Budget
from .context import Context
from .frames import Code, Frame
from .reads import Reads
from .running_totals import PodSum
from .tape import Tape

# Where no two pods are alike, few values are kept: just enough to notice when that changes.
MOST_MISSES, KEPT_ONE_IN = 256, 16


class Entry(Struct, eq=False):
    memo: "Memo"
    variables: Variables
    tape: tuple[Tape, list[Any]] | None = None
    pod_sum: PodSum | None = None
    value: Value = None
    version: int = -1  # of the placements; for a value of every pod, of the journal
    sources: list["Entry | None"] = field(default_factory=list)  # empty if it cannot change
    across_nodes: bool = False
    seen: list[Value] | None = None  # the sources' values, if they alone can change it
    was_used: bool = False

    @property
    def type(self) -> Type:
        return self.memo.term.type

    def current(self) -> Value:
        if self.sources:
            memo = self.memo
            if self.version != memo.placements.version:
                raising_float_errors().run(memo.refresh, self)
            reads = memo.tracker.reads
            if self.across_nodes:
                reads.changing += self.sources
                reads.across_nodes = True
            else:
                reads.changing.append(self)
        return self.value


class Shortcuts(Struct, frozen=True):
    """Quicker ways than the closures to keep a term's value current. Each gives None where it does not serve."""

    tape: Callable[[Variables], tuple[Tape, list[Any]] | None] = lambda variables: None
    pod_sum: Callable[[Variables], PodSum | None] = lambda variables: None


class Memo:
    def __init__(
        self,
        term: Term,
        code: Code,
        shortcuts: Shortcuts,
        row_variable: str,
        entity: str,
        context: Context,
        budget: Budget,
    ) -> None:
        """`row_variable` ranges over every `entity`. Without one, the value is the same for every row."""
        self.term, self.code, self.shortcuts, self.row_variable = term, code, shortcuts, row_variable
        world = self.world = context.world
        self.placements, self.tracker, self.facts = (
            world.placements,
            context.tracker,
            context.analysis.needs(term).facts,
        )
        self.rows = world.every_row(entity) if entity else None
        self.size, self.dtype = len(self.rows.data) if self.rows else 1, dtype_of(term.type)
        self.journal, self.is_of_pods = world.journal, entity == "Pod"
        self.repeats = 1  # as in `Frame`
        self.misses = 0  # in a row
        self.entries: dict[Any, Entry] = {}
        self._budget, self._bytes = budget, (1 if self.dtype is np.bool_ else 8) * self.size

    def add(self, key: Any, variables: Variables) -> Entry:
        variables = {name: variables[name] for name in self.term.free}  # the others may hold much
        variables[self.row_variable] = self.rows
        summed = self.shortcuts.pod_sum(variables)
        entry = Entry(self, variables, self.shortcuts.tape(variables), summed)
        if summed and not summed.can_change:
            entry.value, entry.version = EMPTY_RESULTS[summed.op], self.placements.version
        elif summed and summed.catch_up():
            entry.value, entry.version, entry.sources = summed.value(), self.placements.version, [None]
        else:
            self._compute(entry)
        if self.is_of_pods:
            entry.version = self.journal.version
        self.misses += 1
        if self.misses <= MOST_MISSES or not self.misses % KEPT_ONE_IN:
            size = self._bytes if entry.sources or type(entry.value) is Column else 0
            self._budget.add(self.entries, key, size + (summed.own_bytes if summed else 0))
            self.entries[key] = entry
        return entry

    def clear(self) -> None:
        self.entries.clear()
        self.misses = 0

    def outdate_own(self, fact: str) -> None:
        """Of a fact that each row reads of its own node alone. What the closures redo node by node can stay."""
        if not self.world.is_outdated_by_node(fact):
            self.clear()
        for key, entry in list(self.entries.items()):
            if not entry.sources or entry.across_nodes or entry.tape or entry.pod_sum:
                del self.entries[key]

    def take_in_pods(self, entry: Entry) -> None:
        """Brings a value of every pod up to date, in the rows whose facts have changed."""
        rows, old = self.journal.pods_changed(entry.version, self.facts), entry.value
        if rows is None or len(rows) * 2 > self.size or (type(old) is Column and isinstance(old.pool, ListPool)):
            self._compute(entry)
        elif len(rows):
            entry.value = self._patched(old, rows, self._run(entry, self.world.some_pods(rows), len(rows))[0])
        entry.version = self.journal.version

    def refresh(self, entry: Entry) -> None:
        if entry.tape and entry.tape[0].is_outgrown:
            entry.tape = self.shortcuts.tape(entry.variables)
        if entry.pod_sum and entry.pod_sum.catch_up():
            entry.value, entry.version = entry.pod_sum.value(), self.placements.version
            return
        if entry.seen is not None and self._is_as_seen(entry):
            entry.version = self.placements.version
            return
        if not entry.across_nodes and (self.dtype or is_list_of_numbers(self.term.type)):
            changed, old = self.placements.changed_since(entry.version), entry.value
            if len(changed) * 2 < self.size:
                tape = entry.tape
                if (
                    tape
                    and type(old) is Column
                    and old.flaw is None
                    and (taped := tape[0].run(tape[1], changed)) is not None
                ):
                    data = old.data.copy()
                    data[changed] = taped
                    entry.value, entry.version = (
                        Column(data, None, max(tape[0].bound, old.bound)),
                        self.placements.version,
                    )
                    return
                value, _, across_nodes = self._run(entry, self.world.some_nodes(changed), len(changed))
                if not across_nodes:
                    entry.value, entry.version = self._patched(old, changed, value), self.placements.version
                    return
        self._compute(entry)

    def _compute(self, entry: Entry) -> None:
        entry.version = self.placements.version
        if entry.tape and (taped := entry.tape[0].run(entry.tape[1], None)) is not None:
            entry.value = Column(taped.astype(self.dtype), None, entry.tape[0].bound)
            entry.sources, entry.across_nodes, entry.seen = [None], False, None
            return
        value, entry.sources, across_nodes = self._run(entry, self.rows, self.size)
        # What varied once mostly will again.
        entry.value = value if type(entry.value) is Column else collapsed(value)
        entry.across_nodes = across_nodes or self.rows is None
        can_watch = entry.across_nodes and None not in entry.sources
        entry.seen = [source.value for source in entry.sources if source] if can_watch else None

    def _is_as_seen(self, entry: Entry) -> bool:
        for source, seen in zip(entry.sources, entry.seen or (), strict=True):
            assert source
            if source.version != self.placements.version:
                source.memo.refresh(source)
            if source.value is not seen or source.across_nodes:
                return False
        return True

    def _run(self, entry: Entry, rows: Column | None, size: int) -> tuple[Value, list[Entry | None], bool]:
        sources: list[Any] = []
        outer, self.tracker.reads = self.tracker.reads, (reads := Reads(sources))
        try:
            variables = entry.variables if rows is self.rows else {**entry.variables, self.row_variable: rows}
            return self.code(Frame(size, variables, None, None, self.repeats)), sources, reads.across_nodes
        finally:
            self.tracker.reads = outer

    def _patched(self, old: Value, rows: Array, new: Value) -> Value:
        if not isinstance(old, Column) and not isinstance(new, Column) and old == new:
            return old
        type, tables = self.term.type, self.world.tables
        before, after = as_column(old, type, self.size, tables), as_column(new, type, len(rows), tables)
        if isinstance(type, List) and is_list_of_numbers(type):
            return with_lists(before, rows, after, type.item)
        if before.pool is after.pool:
            column = patched(before, rows, after)
        else:
            column = with_values(before, rows, after.to_list(), type, tables)
        return column if before is old else collapsed(column)
