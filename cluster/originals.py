"""The JSON from which a pod or a node was read, which is where `field` looks."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from ..dsl.terms.fields import EVERY, FieldRead, Path, Step, value_at
from ..dsl.terms.term import Fault

SAVED_KEY = "schedpolicy"  # of a pod or node in a saved snapshot: the part of it that `field` reads
_NOT_OF_A_NEW_POD: tuple[Path, ...] = (("status",), ("spec", "nodeName"))
_members = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_plain = msgspec.json.Decoder(float_hook=str).decode
_UNREADABLE = (msgspec.DecodeError, UnicodeError, RecursionError)


class Saved(NamedTuple):
    """What is left of objects that were cut down. Each path begins with "Pod" or "Node"."""

    paths: frozenset[Path] = frozenset()
    renamed: frozenset[Path] = frozenset()  # those in which `--anonymize` has replaced text

    def holds(self, leaf: Path) -> bool:
        return any(len(path) == len(leaf) and all(map(_covers, path, leaf)) for path in self.paths)

    def has_renamed(self, leaf: Path) -> bool:
        return any(len(path) == len(leaf) and overlaps(path, leaf) for path in self.renamed)


def _covers(saved: Step, wanted: Step) -> bool:
    return saved in (EVERY, wanted)


def overlaps(one: Path, other: Path) -> bool:
    """Whether one may lead into the other."""
    return all(_covers(a, b) or _covers(b, a) for a, b in zip(one, other, strict=False))


def leaves_of(reads: Iterable[FieldRead]) -> frozenset[Path]:
    return frozenset((read.entity, *leaf) for read in reads for leaf, _ in read.leaves)


@lru_cache(maxsize=256)
def lacks(saved: Saved | None, read: FieldRead) -> bool:
    return saved is not None and not all(map(saved.holds, leaves_of([read])))


class Original(msgspec.Struct, frozen=True, eq=False, gc=False):
    json: msgspec.Raw | bytes = b"{}"
    within: tuple[str | int, ...] = ()  # where in it the pod's template is
    saved: Saved | None = None  # None if it is whole
    is_new: bool = False  # the pod is made like the one in `json`, and has not run

    def __reduce__(self) -> tuple[Any, ...]:
        """A whole object holds env values, so it is never pickled."""
        if self.saved is None and self.json != b"{}":
            return Original, (b"{}", (), Saved())
        return Original, (bytes(self.json), self.within, self.saved, self.is_new)

    def renewed(self) -> "Original":
        return self if self.json == b"{}" else replace(self, is_new=True)

    def value(self, read: FieldRead) -> Any:
        if lacks(self.saved, read):
            return Fault(f"`{read.name}`, which the snapshot did not save,", read.span)
        if self.is_new and any(read.path[: len(path)] == path for path in _NOT_OF_A_NEW_POD):
            return None
        part, rest = self._narrowed(read.path)
        return _value(bytes(part), rest, read)

    def part(self, leaves: Collection[Path]) -> Any:
        """Only what these paths lead to."""
        part, rest = self._narrowed(())
        value = _decoded(part)
        for step in rest:
            value = value[step] if isinstance(step, int) else (value or {}).get(step)
        return _pruned(value, leaves) if isinstance(value, dict) else {}

    def cut_to(self, entity: str, leaves: frozenset[Path]) -> "Original":
        """With no more than these paths, which begin with "Pod" or "Node"."""
        saved = _cut(self.saved, leaves)
        own = [leaf[1:] for leaf in saved.paths if leaf[0] == entity]
        return Original(msgspec.json.encode(self.part(own)) if own else b"{}", (), saved, self.is_new)

    def _narrowed(self, path: Path) -> tuple[msgspec.Raw | bytes, Path]:
        """Follows the leading keys, which is far quicker than decoding all. Gives the steps that are left."""
        part, rest = self.json, (*self.within, *path)
        try:
            if self.saved and not self.within:
                part = _members(part).get(SAVED_KEY, part)
            while rest and isinstance(rest[0], str):
                part, rest = _members(part).get(rest[0], b"null"), rest[1:]
        except _UNREADABLE:
            return b"null", ()
        return part, rest


class Shelved(Original, frozen=True, eq=False, gc=False, kw_only=True):
    """One whose JSON is left in its file until it is needed."""

    shelf: Callable[[], Sequence[Original]]
    place: int

    def _narrowed(self, path: Path) -> tuple[msgspec.Raw | bytes, Path]:
        return self.shelf()[self.place]._narrowed(path)


BLANK, FORGOTTEN = Original(), Original(saved=Saved())


def original_of(json: msgspec.Raw | bytes, within: tuple[str | int, ...], saved: Saved | None) -> Original:
    """A snapshot saves no fields of templates."""
    return FORGOTTEN if saved and (within or not saved.paths) else Original(json, within, saved)


@lru_cache(maxsize=16)
def _cut(saved: Saved | None, leaves: frozenset[Path]) -> Saved:
    if saved is None:
        return Saved(leaves)
    return Saved(frozenset(filter(saved.holds, leaves)), frozenset(filter(saved.has_renamed, leaves)))


def _decoded(json: msgspec.Raw | bytes) -> Any:
    try:
        return _plain(json)
    except _UNREADABLE:
        return None


@lru_cache(maxsize=1024)
def _value(json: bytes, rest: Path, read: FieldRead) -> Any:
    """Like pods have equal parts, and so get one object."""
    return value_at(_decoded(json), rest, read.type)


def _pruned(value: Any, leaves: Collection[Path]) -> Any:
    """Each item of a list keeps its place."""

    def below(step: Step) -> list[Path]:
        return [leaf[1:] for leaf in leaves if leaf and _covers(leaf[0], step)]

    if isinstance(value, dict):
        return {key: _pruned(inner, rest) for key, inner in value.items() if (rest := below(key))}
    if isinstance(value, list):
        return [_pruned(item, rest) if (rest := below(index)) else None for index, item in enumerate(value)]
    return value
