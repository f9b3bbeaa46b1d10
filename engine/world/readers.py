"""Which pods or nodes have read which other objects for one fact, so that a change to one reaches only those."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple, cast

from ...cluster.facts import Fact, View
from ...cluster.table import Group, Grouping, Key, Table
from .rows import Rows


class ObjectChange(NamedTuple):
    kind: str
    key: Key
    old: Any  # None if there was none
    new: Any


def _together(key: Key, value: object) -> None:
    return None


class _Objects:
    def __init__(self, rows: Rows) -> None:
        self._rows, self.read = rows, list[tuple[str, Group]]()

    def table(self, kind: str, only: Group | None = None) -> Table[Any]:
        self.read.append((kind, only or (_together, None)))
        return self._rows.objects.table(kind)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._rows.objects, name)


class Readers:
    """It is the view from which the fact is computed. A row stays listed until what it read changes."""

    def __init__(self, rows: Rows, fact: Fact) -> None:
        self._rows, self._entity, self.objects = rows, fact.entity, _Objects(rows)
        self._getter = fact.getter(cast(View, self))
        self._by_group: dict[str, dict[Grouping, dict[Hashable, set[int]]]]
        self._by_group = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
        self.rowless: dict[Any, Any] = {}  # the values of replaced owners, which a memo may still ask about

    def __getattr__(self, name: str) -> Any:
        return getattr(self._rows, name)

    def compute(self, owner: Any) -> Any:
        row, read = self._rows.tables[self._entity].codes.get(owner), self.objects.read
        if row is None:
            if owner not in self.rowless:
                self.rowless[owner] = self._getter(owner)
                read.clear()
            return self.rowless[owner]
        self.rowless.pop(owner, None)
        value = self._getter(owner)
        while read:
            kind, (by, name) = read.pop()
            self._by_group[kind][by][name].add(row)
        return value

    def take(self, changes: Iterable[ObjectChange]) -> set[int]:
        """The rows that these reach."""
        reached: set[int] = set()
        for kind, key, *values in changes:
            for by, groups in self._by_group.get(kind, {}).items():
                reached.update(*(groups.pop(by(key, value), ()) for value in values if value is not None))
        self.rowless.clear()
        return reached

    def clear(self) -> None:
        self._by_group.clear()
        self.rowless.clear()
