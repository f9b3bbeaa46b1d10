"""An input written as CSV: a list with a record for each row, or a map with its keys in the first column."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any

from ...cluster.data.cells import Untyped, plain_name
from ...core.diagnostics import Diagnostic, InputError, Label, Source, Span, fail, quoted, suggest
from ...core.documents.cursor import KeyPath
from ...core.documents.sheet import Line, Sheet
from ...dsl.terms.inputs import Input
from ...dsl.terms.types import INT, Field, List, Map, Number, Record, Text, spell
from .numerals import Unclear, plain_numbers

MOST_TITLE_LINES = 50
_NOTE = re.compile(r"\s*[(\[].*[)\]]$")  # as in `Price (USD)`
_CONTROL = re.compile(r"[\x00-\x08\x1b]")
_OWN_UNITS = {"cpu": "(cores)", "bytes": "(bytes)", "percent": "(%)", "ratio": "", "duration": ""}
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum|average", re.IGNORECASE)
_NO_NUMBER = {"", "n/a", "#n/a", "na", "nan", "null", "none", "-"}


def read_csv(source: Source, wanted: Input) -> Untyped:
    item = wanted.type.item if isinstance(wanted.type, List) else getattr(wanted.type, "value", None)
    if item is None or isinstance(item, List | Map) or (isinstance(wanted.type, List) and not isinstance(item, Record)):
        message = f"`{source.name}` is read as a table, and `{wanted.name}` is declared as `{spell(wanted.type)}`"
        raise fail("wrong-type", message, wanted.span, "give it as JSON or YAML, or declare a list of records")
    fields = dict(item.fields) if isinstance(item, Record) else {}
    warnings: list[Diagnostic] = []
    sheet = Sheet(source, _header_start(source.text, list(fields)), warnings)
    if control := _CONTROL.search(source.text):
        raise fail("syntax", "this file has a control character", Span(source, *control.span()), "remove it")
    if not (lines := list(sheet.lines())):
        raise fail("missing-key", f"`{source.name}` is empty", help="give it a header, and a row for each entry")
    header, *rows = lines
    places = _places(sheet, header, fields, warnings) if fields else _value_place(sheet, header, item)
    fields = fields or {"": Field(item, optional=True)}
    _refuse_sums(sheet, rows, [at for name, at in places.items() if isinstance(fields[name].type, Text)] or [0])
    for name, at in places.items():
        _refuse_unit_in_header(sheet, header, rows, at, fields[name])
    columns = [_column(sheet, rows, at, fields[name]) for name, at in places.items()]
    records = [dict(zip(places, cells, strict=True)) for cells in zip(*columns, strict=True)]
    keyed = _keyed(sheet, rows) if isinstance(wanted.type, Map) else None

    def locate(path: KeyPath) -> Span:
        if not path:
            return source.line_span(header.first)
        row = rows[keyed[str(path[0])] if keyed else int(path[0])]
        at = places.get(str(path[1]) if path[1:] else "")
        return source.line_span(row.first) if at is None else sheet.span(row, at)

    value = records if keyed is None else {key: records[at].get("", records[at]) for key, at in keyed.items()}
    return Untyped(value, locate, warnings)


def _heading(cell: str) -> str:
    return plain_name(cell.strip(' \xa0"'))


def _header_start(text: str, names: Sequence[str]) -> int:
    """Of the first line that has the most of these columns. Without names, of the first that has two cells."""
    wanted = set(map(plain_name, names))

    def fit(line: re.Match[str]) -> int:
        cells = [_NOTE.sub("", _heading(cell)) for cell in re.split("[,;\t]", line[0])]
        return len(wanted.intersection(cells)) if wanted else min(sum(map(bool, cells)), 2)

    best = max(islice(re.finditer(".+", text), MOST_TITLE_LINES), key=fit, default=None)
    return best.start() if best else 0


def _places(sheet: Sheet, header: Line, fields: dict[str, Field], warnings: list[Diagnostic]) -> dict[str, int]:
    """The column of each field. Other columns are not the policy's concern."""
    places, headings = {}, list(map(_heading, header.cells))
    for name, field in fields.items():
        found = [at for at, cell in enumerate(headings) if cell == plain_name(name)]
        found = found or [at for at, cell in enumerate(headings) if _NOTE.sub("", cell) == plain_name(name)]
        if len(found) > 1:
            raise fail("duplicate-key", f"the header has `{name}` twice", sheet.span(header, found[1]), "keep one")
        if found:
            places[name] = found[0]
            continue
        near = suggest(name, filter(None, header.cells), 0)
        advice = (
            f"{near} Rename it" if near else f"the first row names the columns, and the policy reads {quoted(fields)}"
        )
        message, span = f"the header has no column `{name}`", sheet.source.line_span(header.first)
        if not (field.optional and len(fields) > 1):
            raise fail("missing-key", message, span, advice)
        warnings.append(Diagnostic("missing-key", f"{message}, so it is missing in every row", span, advice, "warning"))
    if not places:
        raise fail("missing-key", warnings[-1].message, warnings[-1].span, warnings[-1].help)
    return places


def _value_place(sheet: Sheet, header: Line, item: Any) -> dict[str, int]:
    span = sheet.source.line_span(header.first)
    if sum(map(bool, header.cells)) != 2 or not all(header.cells[:2]):
        advice = "keep the keys in the first and the values in the second, or declare a list of records"
        raise fail("wrong-type", "a map is a table of two columns", span, advice)
    if isinstance(item, Number) and not re.search(r"[^\W\d]{3}", header.cells[1]):
        raise fail("missing-key", "this table has no header", span, "add a first row such as `name,value`")
    return {"": 1}


def _refuse_sums(sheet: Sheet, rows: Sequence[Line], texts: Sequence[int]) -> None:
    for row in rows:
        words = [cell for at, cell in enumerate(row.cells) if cell and (at in texts or not at)]
        if len(words) == 1 and not words[0].islower() and _TOTAL.fullmatch(words[0]):
            span = sheet.source.line_span(row.first)
            raise fail("syntax", f"`{words[0]}` is a row of sums, not an entry", span, "remove the row")


def _refuse_unit_in_header(sheet: Sheet, header: Line, rows: Sequence[Line], at: int, field: Field) -> None:
    """Under `Memory (GiB)`, 32 is not 32 bytes."""
    own = _OWN_UNITS.get(field.type.unit) if isinstance(field.type, Number) else None
    if own is not None and (note := _NOTE.search(header.cells[at])) and note[0].strip().lower() != own:
        for row in (row for row in rows if "".join(row.cells[at : at + 1])[-1:].isdigit()):
            message = f"`{row.cells[at]}` has no unit, and the header's `{note[0].strip()}` is not read"
            raise fail(
                "unit-mismatch", message, sheet.span(row, at), "write the unit in each cell, or declare it as `float`"
            )


def _column(sheet: Sheet, rows: Sequence[Line], at: int, field: Field) -> Sequence[str | None]:
    cells = [row.cells[at] if at < len(row.cells) else "" for row in rows]
    if not isinstance(field.type, Number) or field.type.unit == "time":
        return [cell or None for cell in cells]
    cells = ["" if field.optional and cell.lower() in _NO_NUMBER else cell for cell in cells]
    try:
        return [cell or None for cell in plain_numbers(cells, sheet.delimiter != ",", field.type == INT)]
    except Unclear as unclear:
        raise fail("wrong-type", unclear.message, sheet.span(rows[unclear.row], at), unclear.advice) from None


def _keyed(sheet: Sheet, rows: Sequence[Line]) -> dict[str, int]:
    keyed: dict[str, int] = {}
    for at, row in enumerate(rows):
        if not (key := row.cells[0]):
            raise fail("missing-key", "this row has no key", sheet.span(row, 0), "give one, or remove the row")
        if keyed.setdefault(key, at) != at:
            first = (Label(sheet.span(rows[keyed[key]], 0), "first given here"),)
            message = f"`{key}` is given twice"
            raise InputError(Diagnostic("duplicate-key", message, sheet.span(row, 0), "keep one of them", labels=first))
    return keyed
