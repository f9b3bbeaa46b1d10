"""Finds pods by a label that they have, and by the labels that one of their selectors matches."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ...core.selectors import Selector, SelectorIndex
from ...dsl.terms.types import POD, TEXT
from ..columns.column import NO_ROWS, Array, Column
from ..world.world import World
from .expiry import Expiry

MOST_KEPT = 64  # each is as long as the pods
LEAST_CHANGED = 256  # an index serves until more pods than this, and than a sixteenth of all, have changed

Find = Callable[[Any], list[Array]]


class PodIndex:
    """It may give pods that do not match, and never omits one that does."""

    def __init__(self, world: World, expiry: Expiry) -> None:
        self._world, self._expiry, self._watched = world, expiry, set[str]()
        self._kept: dict[tuple[str, str], tuple[int, Find]] = {}

    def selected_by(self, fact: str, selector: Selector) -> list[Array] | None:
        """`fact` is a map of labels. None if no requirement of the selector tells."""
        wanted = (each for each in selector if each["operator"] == "In")
        options = (self._find(fact, each["key"], _by_label, each["values"]) for each in wanted)
        return min((each for each in options if each is not None), key=lambda found: sum(map(len, found)), default=None)

    def selecting(self, fact: str, member: str, labels: Mapping[str, str]) -> list[Array] | None:
        """`fact` is a list of records, each with a selector under `member`."""
        return self._find(fact, member, _by_selector, labels)

    def _find(self, fact: str, key: str, build: Callable[[Column, str], Find], sought: Any) -> list[Array] | None:
        world, name, kept = self._world, f"Pod.{fact}", self._kept.get((fact, key))
        changed = world.journal.pods_changed(kept[0], frozenset({name})) if kept else None
        if kept is None or changed is None or len(changed) > max(LEAST_CHANGED, len(world.pods) // 16):
            if kept is None and len(self._kept) >= MOST_KEPT:
                return None
            if (column := world.fact(POD, fact).of_rows(world.every_row("Pod").data)).flaw is not None:
                return None
            if name not in self._watched:
                self._watched.add(name)
                self._expiry.add([name], self._kept.clear)
            kept, changed = (world.journal.version, build(column, key)), NO_ROWS
            self._kept[fact, key] = kept
        return [*kept[1](sought), changed]


def _rows_by_code(column: Column) -> Callable[[int], Array]:
    assert column.pool
    rows = np.argsort(column.data, kind="stable")
    starts = np.searchsorted(column.data[rows], np.arange(column.pool.size + 1)).tolist()
    return lambda code: rows[starts[code] : starts[code + 1]]


def _by_label(labels: Column, key: str) -> Find:
    assert labels.pool
    values = labels.pool.entries(key, None, TEXT, labels.data)
    assert values.pool
    codes, rows_of = dict(values.pool.codes), _rows_by_code(values)
    return lambda texts: [rows_of(codes[text]) for text in texts if text in codes]


def _by_selector(lists: Column, member: str) -> Find:
    assert lists.pool
    pairs = [(code, item.get(member)) for code, items in enumerate(lists.pool.all_values()) for item in items or ()]
    # A missing selector gives missing and not false, so like an empty one it is always looked at.
    index = SelectorIndex().add(selector or () for _, selector in pairs)
    return partial(_selecting, index, [code for code, _ in pairs], _rows_by_code(lists))


def _selecting(index: SelectorIndex, owners: list[int], rows_of: Callable[[int], Array], labels: Any) -> list[Array]:
    return [rows_of(code) for code in {owners[place] for place in index.matching(labels)}]
