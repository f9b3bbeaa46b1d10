"""Which annotations and labels a saved snapshot has as they were. Each key is a glob."""

from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple


class KeptKeys(NamedTuple):
    annotations: frozenset[str] = frozenset()  # empty if its writer did not say
    labels: frozenset[str] | None = None  # None unless it is anonymized

    def or_those_in(self, found: Iterable[Collection[str]]) -> "KeptKeys":
        """An annotation that some object still has was kept."""
        return self if self.annotations else self._replace(annotations=frozenset().union(*found))

    def shared_with(self, other: "KeptKeys | None") -> "KeptKeys":
        if other is None:
            return self
        labels = [each for each in (self.labels, other.labels) if each is not None]
        return KeptKeys(
            _shared(self.annotations, other.annotations), _shared(labels[0], labels[-1]) if labels else None
        )


def is_among(key: str, kept: Collection[str]) -> bool:
    return key in kept or any(fnmatchcase(key, each) for each in kept)


def _shared(one: Collection[str], other: Collection[str]) -> frozenset[str]:
    return frozenset(key for key in (*one, *other) if is_among(key, one) and is_among(key, other))
