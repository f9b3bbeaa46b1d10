"""The one form of map and record that policies see."""

from typing import Any, TypeVar

V = TypeVar("V")


class Frozen(dict[str, V]):
    """A dict that nobody changes, so it can be hashed: equal ones share a row of a column and a cache entry."""

    __slots__ = ("_hash",)
    _hash: int

    def __hash__(self) -> int:  # type: ignore[override]
        try:
            return self._hash
        except AttributeError:
            self._hash = hash(frozenset(self.items()))
            return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Frozen, (dict(self),)  # text hashes differ between processes, so the stored hash stays behind


Record = Frozen[Any]
EMPTY: Record = Frozen()
