"""Values over many rows at once.

A value is either one Python value that holds for every row, or a Column. Numbers and booleans lie in the array
itself. Everything else is a code into a Pool of distinct values, so that Python touches each of those once.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import repeat
from operator import attrgetter, is_
from typing import Any, TypeVar, final

import numpy as np
from numpy.typing import NDArray

from ...core.frozen import Record
from ...dsl.terms.term import Fault
from ...dsl.terms.types import Bool, Entity, Number, Text, Type
from .limits import check_items
from .values import Single

Array = NDArray[Any]

T = TypeVar("T")

Row = int | np.integer[Any]

Tables = Mapping[str, "Pool"]  # the pools of nodes and of pods, by entity name


MISSING = 1  # a row's flaw is 0, this, or a fault's code. The larger of two flaws is the one that spreads.

MOST_DERIVED = 512

NO_ROWS = np.zeros(0, np.intp)

_CLASS = attrgetter("__class__")

_flawed_values: list[Fault | None] = [None, None]

_fault_codes: dict[Fault, int] = {}


def flaw_code(value: Single) -> int:
    if type(value) is not Fault:
        return MISSING if value is None else 0
    if value not in _fault_codes:
        _fault_codes[value] = len(_flawed_values)
        _flawed_values.append(value)
    return _fault_codes[value]


def worst(a: Array | None, b: Array | None) -> Array | None:
    return b if a is None else a if b is None else np.maximum(a, b)


def unless_clean(flaw: Array) -> Array | None:
    return flaw if np.count_nonzero(flaw) else None


@final
class Column:
    """`bound` is at least the magnitude of every integer, which lets most operations skip the overflow check."""

    __slots__ = ("bound", "data", "flaw", "pool")

    def __init__(self, data: Array, flaw: Array | None = None, bound: int = 0, pool: "Pool | None" = None) -> None:
        self.data = data
        self.flaw = flaw
        self.bound = bound
        self.pool = pool

    def take(self, rows: Array) -> "Column":
        flaw = None if self.flaw is None else unless_clean(self.flaw[rows])
        return Column(self.data.take(rows), flaw, self.bound, self.pool)

    def flawed(self, flaw: Array | None) -> "Column":
        return self if flaw is None else Column(self.data, worst(self.flaw, flaw), self.bound, self.pool)

    def tighten(self) -> int:
        self.bound = magnitude(self.data)
        return self.bound

    def at(self, row: Row) -> Single:
        if self.flaw is not None and self.flaw[row]:
            return _flawed_values[int(self.flaw[row])]
        return self.data[row].item() if self.pool is None else self.pool.value(self.data[row])

    def to_list(self) -> list[Single]:
        raw = self.data.tolist()
        values: list[Single] = raw if self.pool is None else list(map(self.pool.value, raw))
        for row in () if self.flaw is None else np.flatnonzero(self.flaw):
            values[row] = self.at(row)
        return values


Value = Single | Column


def distinct(numbers: Array) -> Array:
    """In order. None may be negative. A plain `np.unique` imports `numpy.ma`, which a small run would feel."""
    return np.bincount(numbers).nonzero()[0]


def magnitude(data: Array) -> int:
    return max(int(data[data.argmax()]), -int(data[data.argmin()])) if len(data) else 0


def value_at(value: Value, row: Row) -> Single:
    return value.at(row) if type(value) is Column else value


def take(value: Value, rows: Array) -> Value:
    return value.take(rows) if type(value) is Column else value


class Groups:
    """Lists laid flat: `items`, and for each the list that `owner` says it is in."""

    def __init__(self, owner: Array, items: Column, count: int) -> None:
        self.owner = owner
        self.items = items
        self.count = count

    @cached_property
    def lengths(self) -> Array:
        return np.bincount(self.owner, minlength=self.count)

    @cached_property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.lengths) - self.lengths)

    @cached_property
    def order(self) -> Array:
        return np.argsort(self.owner, kind="stable")

    def take(self, lists: Array) -> "Groups":
        owner, places = self.places(lists)
        return Groups(owner, self.items.take(places), len(lists))

    def places(self, lists: Array) -> tuple[Array, Array]:
        """For each item of these lists: its list's place among them, and its own in `items`."""
        lengths = self.lengths[lists]
        check_items(int(lengths.sum()))
        owner = np.repeat(np.arange(len(lists)), lengths)
        shift = self.starts[lists] - (np.cumsum(lengths) - lengths)
        return owner, self.order[np.arange(len(owner)) + shift[owner]]

    def members(self, index: int) -> tuple[Single, ...]:
        start = self.starts[index]
        return tuple(self.items.take(self.order[start : start + self.lengths[index]]).to_list())


class Pool:
    """Values, and the columns already derived from them. A pool of text holds each text once.

    They are all of one type, which only the term knows. A method for maps or lists is called on a pool of such.
    """

    changes = False  # whether its values follow the pods being placed

    def __init__(self, values: list[Any], tables: Tables) -> None:
        self.values = values
        self.tables = tables
        self.size = len(values)
        self._derived: dict[Hashable, Any] = {}

    def value(self, code: int) -> Single:
        value: Single = self.values[code]
        return value

    def all_values(self) -> Sequence[Any]:
        return self.values or [self.value(code) for code in range(self.size)]

    @cached_property
    def codes(self) -> dict[Single, int]:
        return {value: code for code, value in enumerate(self.all_values())}

    def code_for(self, value: Single) -> int:
        """Adds the value if it is new. What was derived from the others is extended when it is next read."""
        if (code := self.codes.setdefault(value, self.size)) == self.size:
            self.values.append(value)
            self.size += 1
            if "_holders" in vars(self):
                for key in self.values[code] or ():
                    self._holders.setdefault(key, []).append(code)
        return code

    def replace(self, code: int, value: Single) -> None:
        """In a table of pods or nodes."""
        if "codes" in vars(self):
            self.codes.pop(self.values[code], None)
            self.codes[value] = code
        self.values[code] = value
        self._derived.clear()

    def derived(self, key: Hashable, build: Callable[[], T], extend: Callable[[T, list[Any]], T] | None = None) -> T:
        """`extend` takes in the values that were added since. Without it, all is built again."""
        if self.changes:
            return build()
        found: T
        size, found = self._derived.pop(key, None) or (self.size, build())
        if size < self.size:
            found = extend(found, self.values[size:]) if extend else build()
        self._derived[key] = self.size, found
        if len(self._derived) > MOST_DERIVED:
            del self._derived[next(iter(self._derived))]
        return found

    def mapped(self, key: Hashable, function: Callable[[Any], Single], type: Type) -> Column:
        def results(values: Sequence[Single]) -> list[Single]:
            return [None if value is None else function(value) for value in values]

        return self.derived(
            (key, type),
            lambda: column_of(results(self.all_values()), type, self.tables),
            lambda column, more: extended(column, results(more), type, self.tables),
        )

    def entries(self, key: str, default: int | None, type: Type, codes: Array) -> Column:
        """What each of these maps holds under a key."""

        def extend(column: Column, more: list[Record | None]) -> Column:
            return extended(column, [v.get(key, default) if v else default for v in more], type, self.tables)

        return self.derived((key, default, type), lambda: self._entries(key, default, type), extend).take(codes)

    def have(self, key: str, codes: Array) -> Array:
        """Whether each of these maps has a key."""

        def extend(held: Array, more: Sequence[Record | None]) -> Array:
            return np.append(held, np.array([key in (mapping or ()) for mapping in more], bool))

        def build() -> Array:
            if self.changes or len(self._derived) < 8:
                return extend(np.zeros(0, bool), self.all_values())
            held = np.zeros(self.size, bool)
            held[self._holders.get(key, [])] = True
            return held

        return self.derived(("have", key), build, extend).take(codes)

    def _entries(self, key: str, default: int | None, type: Type) -> Column:
        if len(self._derived) < 8:
            return column_of([v.get(key, default) if v else default for v in self.all_values()], type, self.tables)
        # Many keys are being asked for, as with images, so one pass over all entries is cheaper than one for each.
        holders, maps = self._holders.get(key, []), self.all_values()
        held = column_of([default, *(maps[code][key] for code in holders)], type, self.tables)
        places = np.zeros(self.size, np.intp)
        places[holders] = np.arange(1, len(holders) + 1)
        return held.take(places)

    @cached_property
    def _holders(self) -> dict[str, list[int]]:
        holders: dict[str, list[int]] = {}
        for code, mapping in enumerate(self.all_values()):
            for key in mapping or ():
                holders.setdefault(key, []).append(code)
        return holders

    def groups(self, item: Type) -> Groups:
        """Of a pool of lists: all of them."""

        def build() -> Groups:
            lists = [items or () for items in self.all_values()]
            owner = np.repeat(np.arange(self.size), [len(items) for items in lists])
            return Groups(owner, column_of([x for items in lists for x in items], item, self.tables), self.size)

        def extend(groups: Groups, more: list[tuple[Single, ...] | None]) -> Groups:
            owner = np.repeat(np.arange(groups.count, self.size), [len(items or ()) for items in more])
            items = extended(groups.items, [x for items in more for x in items or ()], item, self.tables)
            return Groups(np.append(groups.owner, owner), items, self.size)

        return self.derived(("groups", item), build, extend)

    def groups_of(self, codes: Array, item: Type) -> Groups:
        return self.groups(item).take(codes)


class ListPool(Pool):
    """Lists that were computed flat, and become tuples only if someone asks."""

    def __init__(self, groups: Groups, tables: Tables) -> None:
        super().__init__([], tables)
        self.size = groups.count
        self._groups = groups

    def value(self, code: int) -> Single:
        return self._groups.members(code)

    def groups(self, item: Type) -> Groups:
        return self._groups


class Members(tuple[Any, ...]):
    """A list of nodes or pods that also knows their rows."""

    column: Column


def dtype_of(type: Type) -> Any:
    if isinstance(type, Number):
        return np.int64 if type.whole else np.float64
    return np.bool_ if isinstance(type, Bool) else None


def column_of(values: Sequence[Single], type: Type, tables: Tables) -> Column:
    kinds, flaw = set(map(_CLASS, values)), None
    if Fault in kinds:
        flaw = np.array([flaw_code(value) for value in values], np.int32)
        values = [None if value.__class__ is Fault else value for value in values]
    elif None.__class__ in kinds:
        flaw = np.fromiter(map(is_, values, repeat(None)), np.int32, len(values))
    if dtype := dtype_of(type):
        data = np.array(values if flaw is None else [value or 0 for value in values], dtype)
        return Column(data, flaw, magnitude(data) if dtype is np.int64 else 0)
    if isinstance(type, Entity) and type.name in tables:
        rows = tables[type.name].codes
        return Column(np.array([rows.get(value, 0) for value in values], np.intp), flaw, pool=tables[type.name])
    # The readers give equal lists and maps one object, and identity is far cheaper than hashing them.
    if not isinstance(type, Text) and len(values) > 64:
        identities = np.fromiter(map(id, values), np.intp, len(values))
        _, examples, data = np.unique(identities, return_index=True, return_inverse=True)
        return Column(data, flaw, pool=Pool(list(map(values.__getitem__, examples.tolist())), tables))
    keys = values if isinstance(type, Text) else list(map(id, values))
    distinct = dict(zip(keys, values, strict=True))
    codes = dict(zip(distinct, range(len(distinct)), strict=True))
    data = np.fromiter(map(codes.__getitem__, keys), np.intp, len(keys))
    return Column(data, flaw, pool=Pool(list(distinct.values()) or [None], tables))


def extended(column: Column, values: Sequence[Single], type: Type, tables: Tables) -> Column:
    """A longer copy of a column that `column_of` made. Its pool grows."""
    size, blank = len(column.data), np.zeros(len(values), column.data.dtype)
    flaw = None if column.flaw is None else np.append(column.flaw, np.zeros(len(values), np.int32))
    longer = Column(np.append(column.data, blank), flaw, column.bound, column.pool)
    return with_values(longer, np.arange(size, size + len(values)), values, type, tables, in_place=True)


def with_values(
    column: Column, rows: Array, values: Sequence[Single], type: Type, tables: Tables, in_place: bool = False
) -> Column:
    """A copy of a column that `column_of` made, with other values in some rows. Its pool grows."""
    new, pool = column_of(values, type, tables), column.pool
    if pool and new.pool is not pool:
        new.data = np.array([pool.code_for(None if v.__class__ is Fault else v) for v in values], np.intp)
    return patched(column, rows, new, in_place)


def patched(column: Column, rows: Array, new: Column, in_place: bool = False) -> Column:
    """A copy, with some rows from a column of numbers, or of the same pool. `in_place` uses up the old one."""
    data, flaw = column.data if in_place else column.data.copy(), None
    data[rows] = new.data
    if column.flaw is not None or new.flaw is not None:
        flaws = (
            np.zeros(len(data), np.int32) if column.flaw is None else column.flaw.astype(np.int32, copy=not in_place)
        )
        flaws[rows] = 0 if new.flaw is None else new.flaw
        flaw = unless_clean(flaws)
    return Column(data, flaw, max(column.bound, new.bound), column.pool)


def as_column(value: Value, type: Type, size: int, tables: Tables) -> Column:
    if isinstance(value, Column):
        return value
    return column_of([value], type, tables).take(np.zeros(size, np.intp))


def collapsed(value: Value) -> Value:
    """One value, if every row has the same. Whole branches are then skipped."""
    if type(value) is not Column or value.flaw is not None or not len(value.data):
        return value
    is_varied = value.data[0] != value.data[-1] or np.count_nonzero(value.data != value.data[0])
    return value if is_varied else value.at(0)


def holds(value: Value, size: int) -> Array:
    """Where a condition is true, and neither missing nor a fault."""
    if type(value) is not Column:
        return np.full(size, value is True)
    mask: Array = value.data if value.flaw is None else value.data & (value.flaw == 0)
    return mask


def fails(value: Value, size: int) -> Array:
    """Where it is false."""
    return holds(Column(~value.data, value.flaw) if type(value) is Column else value is False, size)
