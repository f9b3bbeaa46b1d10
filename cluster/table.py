"""The objects of one kind, by namespace and name."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, TypeVar, cast

V = TypeVar("V")
T = TypeVar("T")

Key = tuple[str, str]  # a namespace and a name; the first is empty for a kind that has none
Grouping = Callable[[Key, Any], Hashable]  # gives the name of an object's group
Group = tuple[Grouping, Hashable]


class Table(dict[Key, V]):
    """The converted objects of one kind. Snapshots share it, and what is derived from it."""

    edits = 0

    @cached_property
    def _groups(self) -> dict[Grouping, dict[Hashable, "Table[V]"]]:
        return {}

    @cached_property
    def _derived(self) -> dict[object, object]:
        return {}

    def derived(self, build: Callable[["Table[V]"], T]) -> T:
        if build not in self._derived:
            self._derived[build] = build(self)
        return cast(T, self._derived[build])

    def group(self, by: Grouping, name: Hashable) -> "Table[V]":
        """The objects to which `by` gives this name, in their order."""
        if (groups := self._groups.get(by)) is None:
            groups = self._groups[by] = defaultdict(Table)
            for key, value in self.items():
                groups[by(key, value)][key] = value
        return groups.get(name, NO_OBJECTS)

    def put(self, key: Key, value: V | None) -> None:
        """None deletes. It is only for a table that nobody shares."""
        old, self.edits = self.get(key), self.edits + 1
        if value is None:
            self.pop(key, None)
        else:
            self[key] = value
        self._derived.clear()
        for by, groups in list(self._groups.items()):
            names = {by(key, each) for each in (old, value) if each is not None}
            if len(names) > 1:  # its place in the other group is not known
                del self._groups[by]
            elif names:
                groups[name := names.pop()].put(key, value)
                if not groups[name]:
                    del groups[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (dict(self),)


NO_OBJECTS = Table[Any]()
