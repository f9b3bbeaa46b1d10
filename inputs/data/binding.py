"""Binds inputs to what the command line, Python, the project's settings, a test case or a timeline gives."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from ...cluster.data.bindings import Bindings, Data
from ...cluster.data.cells import Untyped
from ...cluster.model import Snapshot
from ...core.diagnostics import Source, Span, fail
from ...core.documents.cursor import Cursor
from ...dsl.terms.inputs import Input, Origin
from ...dsl.terms.types import List, Map, Record
from ..data_files import file_named
from .origins import Origins

_SUFFIXES = (".json", ".yaml", ".yml")


def with_inputs(snapshot: Snapshot, given: Mapping[str, Any]) -> Snapshot:
    """Each is a file's path, a DataFrame, or lists and dicts. They are read when a policy first needs them."""
    bound = {
        name: Data(partial(_file, fspath(value)) if isinstance(value, str | PathLike) else partial(_in_python, value))
        for name, value in given.items()
    }
    return replace(snapshot, inputs=snapshot.inputs.under(bound).naming(*given))


def files_named(options: Sequence[str]) -> dict[str, str]:
    """From each `--input NAME=FILE`."""
    files: dict[str, str] = {}
    for option in options:
        name, _, file = option.partition("=")
        span = Span(Source("--input", option), 0, len(option))
        if not (name.isidentifier() and file):
            raise fail("usage", "`--input` takes `name=file`", span, "for example `--input prices=prices.csv`")
        if files.setdefault(name, file) != file:
            raise fail("duplicate-key", f"`{name}` is bound twice", span, "keep one")
    return files


def with_origins(snapshot: Snapshot, origins: Origins, settings: Cursor | None = None) -> Snapshot:
    """`settings` are the project's `inputs`. What the snapshot has saved serves where these find nothing."""
    entries = list(settings.parts()) if settings else []
    for entry in entries:
        if entry.is_map and len(entry.raw.keys() - {"key"}) != 1:
            raise fail("conflict", f"`{entry.name}` needs one of `query`, `config_map` and `kind`", entry.key_span)
    origins = replace(origins, instead={entry.name: Origin(**entry.raw) for entry in entries if entry.is_map})
    files = {entry.name: written(entry) for entry in entries if not entry.is_map}
    return replace(snapshot, inputs=Bindings((origins,)).over(snapshot.inputs).under(files))


def written(entry: Cursor) -> Data:
    """In one of our YAML formats: a file's name, or the data itself."""
    return Data(partial(_written, entry))


def names_file(entry: Cursor, wanted: Input) -> bool:
    is_table = isinstance(wanted.type, List | Map | Record)
    return isinstance(entry.raw, str) and (is_table or entry.raw.endswith(_SUFFIXES))


def _written(entry: Cursor, wanted: Input) -> Untyped:
    if names_file(entry, wanted):
        return _file(file_named(entry), wanted)
    from .documents import as_written

    return Untyped(as_written(entry), lambda path: entry.document.span((*entry.path, *path)))


def _file(path: Path | str, wanted: Input) -> Untyped:
    from .documents import read_file  # it imports PyYAML, which most runs do not need

    return read_file(path, wanted)


def _in_python(value: Any, wanted: Input) -> Untyped:
    if hasattr(value, "to_dict"):  # a DataFrame or a Series
        value = value.to_dict("records") if hasattr(value, "columns") else value.to_dict()
    return Untyped(value)
