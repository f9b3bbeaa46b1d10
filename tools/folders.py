"""Which files in a folder are the project's own."""

import os
from collections.abc import Iterator
from pathlib import Path

TEST_SUFFIXES = (".test.yaml", ".test.yml")


def files_under(top: str, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """At any depth. Hidden ones, installed packages and Helm's templates are passed over."""
    for root, folders, names in os.walk(top):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(root, name)))
        paths = (Path(root, name) for name in sorted(names) if name.endswith(suffixes) and not name.startswith("."))
        yield from filter(os.path.isfile, paths)


def _is_foreign(folder: Path) -> bool:
    """A virtual environment holds the shipped policies and their tests."""
    is_installed = folder.name == "node_modules" or os.path.exists(folder / "pyvenv.cfg")
    is_template = folder.name == "templates" and os.path.exists(folder.with_name("Chart.yaml"))
    return folder.name.startswith(".") or is_installed or is_template
