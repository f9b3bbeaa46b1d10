"""What `assume` blocks have noted: what events have confirmed, and over that what committed decisions add."""

from collections.abc import Mapping

from ...core.frozen import Frozen
from ...core.selectors import parse_int64
from ..columns.column import NO_ROWS
from .rows import Rows

Values = Mapping[str, str | int]  # a number is added to its entry, so that one pod's part can be taken out again


def note(entries: dict[str, str], values: Values) -> None:
    for key, value in values.items():
        entries[key] = value if isinstance(value, str) else str((parse_int64(entries.get(key, "")) or 0) + value)


class Assumptions:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._by_pod: dict[str, Values] = {}  # in the order of their decisions
        self._confirmed = self._merged = rows.objects.assumed

    def current(self) -> Frozen[str]:
        if self._confirmed is not self._rows.objects.assumed:
            self._merge()
        return self._merged

    def of(self, pod_key: str) -> Values:
        return self._by_pod.get(pod_key, {})

    def add(self, pod_key: str, values: Values) -> None:
        """Call this as the pod is placed, which tells the memos to catch up."""
        self._by_pod[pod_key], self._merged = values, Frozen(self.current())
        note(self._merged, values)

    def forget(self, *pod_keys: str) -> None:
        if not self._by_pod.keys().isdisjoint(pod_keys):
            gone = set(pod_keys)
            self._become({key: values for key, values in self._by_pod.items() if key not in gone})

    def clear(self) -> None:
        self._become({})

    def follow(self, other: "Assumptions") -> None:
        self._become(dict(other._by_pod))

    def _become(self, by_pod: dict[str, Values]) -> None:
        if by_pod != self._by_pod:
            self._by_pod = by_pod
            self._merge()
            self._rows.placements.touch(NO_ROWS)

    def _merge(self) -> None:
        self._confirmed = self._rows.objects.assumed
        self._merged = Frozen(self._confirmed)
        for values in self._by_pod.values():
            note(self._merged, values)
