"""What events have changed, for whoever keeps values that follow from the world."""

from collections import defaultdict, deque
from collections.abc import Callable, Set
from typing import Protocol
from weakref import WeakSet

import numpy as np

from ..columns.column import Array

MOST_BATCHES = 4096  # of one sort of change; a value that has missed more is computed afresh
NEW = frozenset({""})  # stands for every fact of a pod that has just got its row

PodChanges = dict[frozenset[str], list[int]]  # rows, by which of their facts changed


class Listener(Protocol):
    def outdate(self, subjects: Set[str]) -> None:
        """Each is a fact such as "Node.usage", "now", or a kind such as "Pod" of which some object has changed."""

    def start_over(self) -> None:
        """The rows have been numbered anew."""


class Journal:
    """A change to one pod outdates only its row, so those are kept for each value to catch up with when it is read."""

    def __init__(self) -> None:
        self.version = 0  # counts the batches of events that changed a pod
        self.listeners: WeakSet[Listener] = WeakSet()
        self._batches: defaultdict[frozenset[str], deque[tuple[int, list[int]]]] = defaultdict(deque)
        self._forgotten: dict[frozenset[str], int] = {}  # the last version that was dropped from those
        self._answers: dict[tuple[int, frozenset[str]], Array] = {}

    def add(self, changes: PodChanges) -> None:
        self.version += 1
        for facts, rows in changes.items():
            (batches := self._batches[facts]).append((self.version, rows))
            if len(batches) > MOST_BATCHES:
                self._forgotten[facts] = batches.popleft()[0]
        self._answers.clear()

    def forget(self) -> None:
        """The pods have been numbered anew, so nobody will ask about the old rows."""
        self._batches.clear()
        self._forgotten.clear()
        self._answers.clear()

    def pods_changed(self, since: int, facts: frozenset[str]) -> Array | None:
        """The rows that are new or differ in one of these facts, in order. None if that is no longer known."""
        if (since, facts) not in self._answers:
            found: set[int] = set()
            for some, batches in self._batches.items():
                if batches[-1][0] > since and (some == NEW or not some.isdisjoint(facts)):
                    if self._forgotten.get(some, 0) > since:
                        return None
                    for version, rows in reversed(batches):
                        if version <= since:
                            break
                        found.update(rows)
            self._answers[since, facts] = np.array(sorted(found), np.intp)
        return self._answers[since, facts]

    def tell(self, news: Callable[[Listener], None]) -> None:
        for listener in list(self.listeners):
            news(listener)
