"""Finds the mistakes in policies and native configs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..core.diagnostics import Diagnostic, InputError, Source, fail, quoted
from ..core.files import STDIN, read_source
from ..dsl.document import is_policy_text
from .policies import load_file

_SUFFIXES = (".policy", ".yaml", ".yml", ".json", ".conf")
_TELLING_WORDS = ("KubeSchedulerConfiguration", "extends", "policy:", '"policy"')


@dataclass(frozen=True)
class LintResult:
    files: int
    diagnostics: list[Diagnostic]


def lint(paths: Sequence[str]) -> LintResult:
    files = [file for path in paths for file in _files(path)]
    if not files:
        mend = "give policy files, scheduler configs, or folders that hold them"
        raise fail("nothing-to-lint", f"there is nothing to lint in {quoted(paths)}", help=mend)
    diagnostics: list[Diagnostic] = []
    for source, path in files:
        try:
            diagnostics += load_file(source, path).warnings
        except InputError as error:
            diagnostics += error.diagnostics
    # A file that several others extend is reported once.
    distinct = {(d.span and (d.span.place, d.span.column), d.message): d for d in diagnostics}
    return LintResult(len(files), list(distinct.values()))


def _files(argument: str) -> Iterator[tuple[Source, Path | None]]:
    if not Path(argument).is_dir():
        yield read_source(argument), None if argument == STDIN else Path(argument)
        return
    for path in sorted(Path(argument).rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(argument).parts)
        if path.suffix in _SUFFIXES and path.is_file() and not is_hidden:
            source = read_source(path)
            if path.suffix == ".policy" or (
                not is_policy_text(source) and any(w in source.text for w in _TELLING_WORDS)
            ):
                yield source, path
