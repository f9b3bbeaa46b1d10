"""Finds pods by a label that they have, and by the labels that one of their selectors matches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ...cluster.model import Labels, Records
from ...core.selectors import Selector, SelectorIndex
from ...dsl.terms.types import POD, TEXT
from ..columns.column import Array, Column
from ..world.stored_facts import StoredFact
from ..world.world import World

MOST_KEPT = 64  # for one fact; each is as long as the pods
LEAST_CHANGED = 256  # an index is built again once more pods than this, and than half of all, have been added to it


class _Index:
    """Most pods are sorted into it at once, and those that come or change later are added one by one."""

    def __init__(self, column: Column, key: str) -> None:
        self.version = self.added = 0
        self._key, self._later = key, defaultdict[Any, set[int]](set)

    def add(self, row: int, value: Any) -> None:
        raise NotImplementedError

    def find(self, sought: Any) -> list[Array]:
        raise NotImplementedError

    def _added_under(self, names: Iterable[Any]) -> Array:
        return np.array(sorted(set[int]().union(*(self._later.get(name, ()) for name in names))), np.intp)


class _ByLabel(_Index):
    def __init__(self, labels: Column, key: str) -> None:
        super().__init__(labels, key)
        assert labels.pool
        values = labels.pool.entries(key, None, TEXT, labels.data)
        assert values.pool
        self._codes, self._rows_of = dict(values.pool.codes), _rows_by_code(values)

    def add(self, row: int, labels: Labels) -> None:
        if self._key in labels:
            self._later[labels[self._key]].add(row)

    def find(self, texts: tuple[str, ...]) -> list[Array]:
        found = [self._rows_of(self._codes[text]) for text in texts if text in self._codes]
        return [*found, self._added_under(texts)] if self._later else found


class _BySelector(_Index):
    """A missing selector gives missing and not false, so like an empty one it is always looked at."""

    def __init__(self, lists: Column, member: str) -> None:
        super().__init__(lists, member)
        assert lists.pool
        values = lists.pool.all_values()
        pairs = [(code, item.get(member) or ()) for code, items in enumerate(values) for item in items or ()]
        self._first, self._next = SelectorIndex().add(selector for _, selector in pairs), SelectorIndex()
        self._owners, self._rows_of = [code for code, _ in pairs], _rows_by_code(lists)

    def add(self, row: int, items: Records) -> None:
        for selector in (item.get(self._key) or () for item in items):
            if selector not in self._later:
                self._next.add([selector])
            self._later[selector].add(row)

    def find(self, labels: Mapping[str, str]) -> list[Array]:
        found = [self._rows_of(code) for code in {self._owners[place] for place in self._first.matching(labels)}]
        if self._later:
            found.append(self._added_under(self._next.selectors[place] for place in self._next.matching(labels)))
        return found


class PodIndex:
    """It may give pods that do not match, and never omits one that does."""

    def __init__(self, world: World) -> None:
        self._world = world

    def selected_by(self, fact: str, selector: Selector) -> list[Array] | None:
        """`fact` is a map of labels. None if no requirement of the selector tells."""
        wanted = (each for each in selector if each["operator"] == "In")
        options = (self._find(fact, each["key"], _ByLabel, each["values"]) for each in wanted)
        return min((each for each in options if each is not None), key=lambda found: sum(map(len, found)), default=None)

    def selecting(self, fact: str, member: str, labels: Mapping[str, str]) -> list[Array] | None:
        """`fact` is a list of records, each with a selector under `member`."""
        return self._find(fact, member, _BySelector, labels)

    def _find(self, name: str, key: str, sort: type[_Index], sought: Any) -> list[Array] | None:
        world, fact = self._world, self._world.fact(POD, name)
        assert isinstance(fact, StoredFact)
        index: _Index | None = fact.indexes.get(key)
        if index is None or not (index.version == world.journal.version or self._catch_up(index, fact)):
            if index is None and len(fact.indexes) >= MOST_KEPT:
                return None
            if (column := fact.of_rows(world.every_row("Pod").data)).flaw is not None:
                return None
            index = fact.indexes[key] = sort(column, key)
        index.version = world.journal.version
        return index.find(sought)

    def _catch_up(self, index: _Index, fact: StoredFact) -> bool:
        world = self._world
        rows = world.journal.pods_changed(index.version, frozenset({fact.name}))
        if rows is None or index.added + len(rows) > max(LEAST_CHANGED, len(world.pods) // 2):
            return False
        index.added += len(rows)
        for row in rows.tolist():
            if (value := fact.of_one(world.pods[row])) is None:
                return False
            index.add(row, value)
        return True


def _rows_by_code(column: Column) -> Callable[[int], Array]:
    assert column.pool
    rows = np.argsort(column.data, kind="stable")
    starts = np.searchsorted(column.data[rows], np.arange(column.pool.size + 1)).tolist()
    return lambda code: rows[starts[code] : starts[code + 1]]
