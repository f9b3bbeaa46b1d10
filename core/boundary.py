"""Which files a run may quote or rewrite: the project's own, and those that its user named.

In CI a stranger writes the project's files, and may point them at any other by a path or a link. Such a file can be
used if it is valid, but it is private: `files` notes its name on reading it, and a `Diagnostic` about it says only
where the fault is.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path

SETTINGS_FILE = "schedpolicy.yaml"
_PACKAGE = Path(os.path.realpath(__file__)).parents[1]


def real(path: Path | str) -> Path:
    """As `Path.resolve`, but a loop of links or an impossible name is left for opening the file to report."""
    return Path(os.path.abspath(path) if "\0" in str(path) else os.path.realpath(path))


def checkout_of(folder: Path) -> Path | None:
    return _nearest(folder, ".git")


def _project_of(folder: Path) -> Path | None:
    return checkout_of(folder) or _nearest(folder, SETTINGS_FILE)


def _nearest(folder: Path, sign: str) -> Path | None:
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each / sign)), None)


def _holds(folder: Path, path: Path) -> bool:
    """Hidden files, such as `.env` and `.git/config`, are where tools keep tokens. `..data` is a mounted ConfigMap."""
    if not path.is_relative_to(folder):
        return False
    hidden = [part for part in path.parts[len(folder.parts) :] if part[0] == "." and part[:2] != ".."]
    return not hidden or (path.suffix == ".policy" and ".git" not in hidden)


class _Boundary:
    def __init__(self, named: Iterable[Path | str], start: Path | str) -> None:
        self._named, self._start = list(named), start
        self.private: set[str] = set()  # by the names under which they are shown

    @cached_property
    def _here(self) -> Path:
        return real(self._start)

    @cached_property
    def places(self) -> set[Path]:
        """The files and folders that are inside. A working folder that merely holds a named project is not."""
        named = set(filter(None, map(self._meant, self._named)))
        if project := _project_of(self._here):
            return {project, self._here, *named}
        below = {each for path in named if (each := _project_of(path)) and each.is_relative_to(self._here)}
        return named | (below or {self._here})

    def _meant(self, named: Path | str) -> Path | None:
        """None if a link in a project leads out of it: the user named the link, and its author chose the file."""
        at = real(".")
        for part in Path(named).parts:
            folder, at = at, real(at / part)
            home = self.home(folder) if os.path.islink(folder / part) else None
            if home and not _holds(home, at):
                return None
        return at

    def home(self, folder: Path) -> Path | None:
        return _project_of(folder) or (self._here if folder.is_relative_to(self._here) else None)

    def has(self, path: Path) -> bool:
        return any(each in self.places and _holds(each, path) for each in (path, *path.parents))


_current: ContextVar[_Boundary | None] = ContextVar("boundary", default=None)


@contextmanager
def bounded(named: Iterable[Path | str], start: Path | str = ".") -> Iterator[None]:
    """A run in the project that holds the folder `start`. Outside of one, nothing is private."""
    token = _current.set(_Boundary(named, start))
    try:
        yield
    finally:
        _current.reset(token)


def look_again() -> None:
    """For a run that reads its files anew: a link that the user named may lead to another file by now."""
    if boundary := _current.get():
        vars(boundary).pop("places", None)


def is_inside(path: Path | str) -> bool:
    return (boundary := _current.get()) is None or boundary.has(real(path))


def follow(referrer: Path | str, path: Path | str) -> None:
    """A named file may lie in another project, or in none. What it refers to there, or beside it, is inside too."""
    if (boundary := _current.get()) and is_inside(referrer):
        folder = real(referrer).parent
        if _holds(boundary.home(folder) or folder, real(path)):
            boundary.places.add(real(path))


def note_reading(path: Path | str, name: str) -> None:
    if (boundary := _current.get()) and not (boundary.has(file := real(path)) or _holds(_PACKAGE, file)):
        boundary.private.add(name)


def is_private(name: str) -> bool:
    """What is made from a file has a name that starts with the file's, such as an archive's member."""
    if not ((boundary := _current.get()) and boundary.private):
        return False
    return name in boundary.private or any(name[:at] in boundary.private for at, c in enumerate(name) if c in "/ ")


def private_name_in(text: str) -> str | None:
    names = boundary.private if (boundary := _current.get()) else ()
    return next((name for name in names for end in "`/=" if f"`{name}{end}" in text), None)
