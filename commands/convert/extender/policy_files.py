"""Lays out the user's files of a policy under one folder, so that each reference between them still resolves."""

import os
from pathlib import Path

from ....core.boundary import real
from ....core.diagnostics import InputError, Source, Span, fail
from ....core.files import STDIN
from ....dsl.linker import catalog
from ....dsl.linker.resolver import File

FOLDER = "policy"
_PLAIN_PATH = "give the file's real path, relative to this file"


def policy_files(main: File, reference: str) -> tuple[str, dict[str, str]]:
    """What to give to `-p`, and the texts by their paths. Raises InputError."""
    if main.is_shipped:
        return main.document.policy_name, {}
    is_as_written = reference != STDIN and Path(main.document.source.name) == Path(reference)
    start = real(reference) if is_as_written else real(".") / "served.policy"  # a config goes as its policy alone
    layout = _Layout(start.parent)
    layout.add(main, start, None)
    for folder, span in layout.passed.items():
        if not any(path.is_relative_to(folder) for path in layout.paths.values()):
            raise _unmountable("this path leads through a folder that holds no file of the policy", span)
    root = os.path.commonpath([*layout.passed, *(path.parent for path in layout.paths.values())])
    names = {file: f"{FOLDER}/{path.relative_to(root).as_posix()}" for file, path in layout.paths.items()}
    return names[main], {name: text_of(file.document.source) for file, name in names.items()}


def text_of(source: Source) -> str:
    if source.is_private:
        message = f"{source.name} lies outside the project, so it is not printed"
        raise fail("unreadable", message, help="copy it into the project")
    return source.text


class _Layout:
    """A mounted ConfigMap has no links of the user's, so each file lies where the text of its reference leads."""

    def __init__(self, folder: Path) -> None:
        self.paths: dict[File, Path] = {}
        self.passed: dict[Path, Span | None] = {folder: None}  # the folders that references lead through

    def add(self, file: File, path: Path, span: Span | None) -> None:
        if self.paths.get(file) == path:
            return
        if file in self.paths or path in self.paths.values():
            raise _unmountable("through a link, one file has two paths, or one path two files", span)
        self.paths[file] = path
        for place, target in zip(file.document.references, file.targets, strict=True):
            written, at = file.document.at(place), file.document.span(place)
            if written in catalog.shipped():
                if not target.is_shipped:  # a copy of a shipped folder
                    self.add(target, path.with_name(f"{written.partition('.')[2]}.policy"), at)
            elif target.is_shipped:
                raise _unmountable("this is a path to a shipped file", at, f"write `{target.document.policy_name}`")
            else:
                self.add(target, self._walked(path.parent, Path(written.replace("\\", "/")), at), at)

    def _walked(self, folder: Path, relative: Path, span: Span) -> Path:
        if relative.anchor:
            raise _unmountable("this path is absolute", span)
        for part in relative.parts[:-1]:
            if part == ".." and folder == folder.parent:
                raise _unmountable("this path leads above the top folder", span)
            folder = folder.parent if part == ".." else folder / part
            self.passed.setdefault(folder, span)
        return folder / relative.name


def _unmountable(why: str, span: Span | None, advice: str = _PLAIN_PATH) -> InputError:
    return fail("not-exportable", f"{why}, so it would not resolve in the pod", span, advice)
