"""Finds and reads the files that `extends` and `use` name. Linking then needs no disk, here or on another machine."""

import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ...core.boundary import follow, real
from ...core.diagnostics import Diagnostic, InputError, Source, Span, fail, suggest
from ...core.files import read_source
from ..syntax.tree import ShippedSource
from . import catalog
from .document import Document, read_document
from .document import Path as KeyPath

MOST_FILES = 200


@dataclass(frozen=True, eq=False)
class File:
    """A valid policy document, and the file that each of its references means. A file reached twice is one `File`."""

    document: Document
    is_shipped: bool = False
    targets: tuple["File", ...] = ()  # in the order of `document.references`

    def __reduce__(self) -> tuple[Any, ...]:
        """It travels as text. Of a shipped file, the name is enough."""
        source = self.document.source
        return _received, (source.name if isinstance(source, ShippedSource) else source, self.is_shipped, self.targets)


def _received(source: Source | str, is_shipped: bool, targets: tuple[File, ...]) -> File:
    read = shipped_document(catalog.shown_as(source)) if isinstance(source, str) else read_document(source)
    return File(read, is_shipped, targets)


def resolve_shipped(name: str) -> File:
    path = catalog.shipped()[name]
    return _Resolver().file(shipped_document(path), path)


def resolve(source: Source, path: Path | None) -> File:
    """`path` is where the text lies, if anywhere. Raises InputError."""
    return _Resolver().file(validated_document(source), path and real(path))


@lru_cache(maxsize=MOST_FILES)
def shipped_document(path: Path) -> Document:
    """The tests validate these against the schema, so that no run has to."""
    return read_document(ShippedSource(catalog.display_name(path), read_source(path).text))


def validated_document(source: Source) -> Document:
    from .schema import checked  # jsonschema is slow to import

    return checked(read_document(source), "policy")


class _Target(NamedTuple):
    path: Path
    shown: str
    span: Span  # of the reference


class _Resolver:
    def __init__(self) -> None:
        self._done: dict[Path, File] = {}
        self._loading: list[Path] = []

    def file(self, read: Document, path: Path | None) -> File:
        is_shipped = bool(path and catalog.is_shipped(path))
        self._loading.append(path or Path())
        targets = tuple(map(self._reached, (_shipped_targets if is_shipped else _targets)(read, path)))
        self._loading.pop()
        return File(read, is_shipped, targets)

    def _reached(self, target: _Target) -> File:
        path, shown, span = target
        if path in self._loading:
            circle = " → ".join(step.name for step in [*self._loading[self._loading.index(path) :], path])
            raise fail("cycle", f"these policies need each other: {circle}", span, "move what they share to a new file")
        if path not in self._done:
            if len(self._done) + len(self._loading) >= MOST_FILES:
                raise fail("too-large", f"a policy is made of at most {MOST_FILES} files", span, "join some of them")
            read = shipped_document(path) if catalog.is_shipped(path) else validated_document(read_source(path, shown))
            self._done[path] = self.file(read, path)
        return self._done[path]


def _targets(read: Document, path: Path | None) -> list[_Target]:
    """Raises with every reference that leads nowhere."""
    targets = []
    problems: list[Diagnostic] = []
    for place in read.references:
        try:
            targets.append(_Target(*_locate(read, path, place), read.span(place)))
        except InputError as error:
            problems += error.diagnostics
    if problems:
        raise InputError(*problems)
    return targets


_shipped_targets = lru_cache(maxsize=MOST_FILES)(_targets)


def _locate(read: Document, path: Path | None, place: KeyPath) -> tuple[Path, str]:
    """The file that a reference means, and the name to show for it."""
    reference: str = read.at(place)
    shipped, folder = catalog.shipped(), path.parent if path else Path()
    relative = reference.replace("\\", "/")
    if reference in shipped:
        if path and catalog.is_shipped(path):
            return shipped[reference], reference
        # So that a copy of a shipped folder can be edited and run as a whole.
        family, _, stem = reference.partition(".")
        relative = f"{stem}.policy"
        if not (path and read.policy_name.startswith(f"{family}.") and (folder / relative).is_file()):
            return shipped[reference], reference
        if real(folder / relative) == path:
            return shipped[reference], reference
    if not os.path.isfile(folder / relative):
        neighbours = [other.name for other in sorted(folder.glob("*.policy")) if other != path]
        advice = (
            suggest(reference, [*shipped, *neighbours], 0)
            or "give a shipped name, or a quoted path relative to this file"
        )
        raise fail("unknown-name", f"there is no policy `{reference}`", read.span(place), advice)
    if path:
        follow(path, folder / relative)
    return real(folder / relative), str(Path(read.source.name).parent / relative)
