"""An input's text, in whichever of CSV, JSON and YAML it is."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ...cluster.data.cells import Untyped
from ...core.diagnostics import InputError, Source, fail
from ...core.documents.cursor import Cursor
from ...core.documents.reader import Located, load_located
from ...core.files import decode, name_of, read_bytes, with_plain_newlines
from ...dsl.terms.inputs import Input
from ...dsl.terms.types import List, Map, Record
from .csv_table import read_csv
from .series import is_result, series_rows

LARGEST_INPUT = 64 * 2**20
_STRUCTURED = re.compile(r"(\s|#.*\n)*+([\[{]|-(\s|--)|[^,;\t\n]*:(\s|$))")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_file(path: Path | str, wanted: Input) -> Untyped:
    data, name = read_bytes(path, LARGEST_INPUT), name_of(path)
    if data.startswith(_WORKBOOKS):
        raise fail("wrong-type", f"`{name}` is a workbook or an archive", help="save its sheet as CSV")
    return read_text(Source(name, with_plain_newlines(decode(data, name))), wanted)


def read_text(source: Source, wanted: Input) -> Untyped:
    """Its name tells its form, or failing that, how it starts."""
    suffix = Path(source.name).suffix.lower()
    is_document = suffix in (".json", ".yaml", ".yml") or not isinstance(wanted.type, List | Map | Record)
    if suffix in (".csv", ".tsv") or not (is_document or _STRUCTURED.match(source.text)):
        return read_csv(source, wanted)
    located = cache(lambda: _only_document(source))
    value = None
    with suppress(ValueError, RecursionError):  # far quicker, where no place has to be found
        value = json.loads(source.text, parse_int=str, parse_float=str, object_pairs_hook=_without_repeats)
    data = Untyped(as_written(Cursor(located().value, (), located())) if value is None else value)
    data.locate = lambda path: located().span(path)
    if is_result(data.value):
        return series_rows(data, source, wanted)
    if isinstance(wanted.type, List) and isinstance(data.value, dict) and {"kind", "items"} <= data.value.keys():
        return Untyped(data.value["items"], lambda path: located().span(("items", *path)))  # as kubectl lists objects
    return data


def as_written(place: Cursor) -> Any:
    """With its numbers as text."""
    if place.is_map:
        return {part.name: as_written(part) for part in place.parts()}
    if isinstance(place.raw, list):
        return list(map(as_written, place.parts()))
    return place.raw if place.raw is None or isinstance(place.raw, bool) else place.as_text


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(entries := dict(pairs)) < len(pairs):
        raise ValueError
    return entries


def _only_document(source: Source) -> Located:
    if not (documents := load_located(source)):
        raise fail("missing-key", f"`{source.name}` is empty", help="check that it is the right file")
    if len(documents) > 1:
        raise fail("wrong-type", "an input is one document", documents[1].span(), "join them in one list")
    if repeated := documents[0].duplicates:
        raise InputError(*(replace(each, severity="error") for each in repeated))
    return documents[0]
