"""A timeline written as CSV, with a row for each pod."""

import re
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ....cluster.kinds.pod_builder import PodBuilder
from ....cluster.model import Pod
from ....cluster.sources.reader import take_object
from ....core.diagnostics import Diagnostic, Source, fail, quoted
from ....core.documents.sheet import Sheet
from .model import Curve, Life
from .values import TIMES, Roll, Where, pod_key, seconds, used

_DESCRIBING = ("namespace", "cpu", "memory", "priority", "labels", "node")
_SPEC_KEYS = {"priority": "priority", "node": "nodeName"}
_USAGE = {"cpu_usage": "cpu", "memory_usage": "memory"}
_RESOURCE = re.compile(r"[a-z0-9-]+(\.[a-z0-9-]+)+/[\w.-]+")
_DECIMAL_COMMA = re.compile(r"(0,\d+|\d+,(\d{1,2}|\d{4,}))[A-Za-z]*")  # `1,500` may be a thousand and a half
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+")
_HEADER = re.compile(r'^(.*[,;\t])?[ \xa0"]*name[ \xa0"]*([,;\t]|$)', re.IGNORECASE | re.MULTILINE)
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum", re.IGNORECASE)
Row = dict[str, str]


def read_table(source: Source, roll: Roll) -> None:
    builder, shapes = PodBuilder(roll.timeline.objects), dict[tuple[tuple[str, str], ...], Pod]()
    for row, where in _rows(source, roll.timeline.warnings):
        if "name" not in row:
            raise fail("missing-key", "this row has no `name`", where(), "give one, or remove the row")
        name = row.pop("name")
        if not name.islower() and _TOTAL.fullmatch(name):  # a real pod's name has no capitals
            raise fail("syntax", f"`{name}` is a row of sums, not a pod", where(), "remove the row")
        key = f"{row.pop('namespace')}/{name}" if "namespace" in row and "/" not in name else pod_key(name)
        at, lifetime, leave, grace = (seconds(row.pop(each), where) if each in row else None for each in TIMES)
        usage = {r: Curve([0], [used(r, row.pop(each), where)], True) for each, r in _USAGE.items() if each in row}
        life = Life(None, at or 0, lifetime, leave, grace, usage)
        if at is not None:
            row["namespace"], name = key.split("/", 1)
            if (shape := tuple(row.items())) not in shapes:
                shapes[shape] = _pod(name, row, builder, where)
            life.pod = replace(shapes[shape], name=name)
        elif row.keys() - {"namespace"}:
            raise fail("missing-key", f"`{name}` needs `at`", where(), "say when it arrives, as in `0`")
        roll.enter(key, life, where)


def _rows(source: Source, warnings: list[Diagnostic]) -> Iterator[tuple[Row, Where]]:
    """Without what stands above the header, empty cells, or columns that mean nothing here."""
    start = header.start() if (header := _HEADER.search(source.text)) else 0
    sheet, columns = Sheet(source, start, warnings, "pod's row"), dict[int, str]()
    for cells, _, line in sheet.lines():
        where = partial(source.line_span, line)
        if not columns:
            columns = _columns(cells, where, warnings)
            continue
        row = {name: _plain(name, cell) for i, cell in enumerate(cells) if cell and (name := columns.get(i))}
        if sheet.delimiter != ",":  # as spreadsheets write where the decimal sign is a comma
            _refuse_thousands(row, where)
        yield row, where


def _refuse_thousands(row: Row, where: Where) -> None:
    for column in (*TIMES, "priority"):
        if _THOUSANDS.fullmatch(cell := row.get(column, "")):
            message = f"the point in the `{column}` of `{cell}` may part thousands or decimals"
            raise fail("wrong-type", message, where(), "write a whole number without separators")


def _columns(cells: list[str], where: Where, warnings: list[Diagnostic]) -> dict[int, str]:
    known = ("name", *TIMES, *_DESCRIBING, *_USAGE)
    names = [cell if _RESOURCE.fullmatch(cell) else cell.lower().replace(" ", "_") for cell in cells]
    columns = {i: name for i, name in enumerate(names) if name in known or _RESOURCE.fullmatch(name)}
    if "name" not in names:
        raise fail("missing-key", "the header has no column `name`", where(), f"the columns are {quoted(known)}")
    if twice := [name for name in dict.fromkeys(columns.values()) if names.count(name) > 1]:
        raise fail("duplicate-key", f"the header has {quoted(twice)} twice", where(), "keep one")
    if others := [cell for i, cell in enumerate(cells) if cell and i not in columns]:
        advice = f"the columns are {quoted(known)}, and resources such as `nvidia.com/gpu`"
        warnings.append(Diagnostic("unknown-name", f"not read: {quoted(others)}", where(), advice, "warning"))
    return columns


def _plain(column: str, cell: str) -> str:
    return cell.replace(",", ".") if "," in cell and column != "name" and _DECIMAL_COMMA.fullmatch(cell) else cell


def _pod(name: str, row: Row, builder: PodBuilder, where: Where) -> Pod:
    pairs = [pair.partition("=") for pair in re.split(r"[,;\s]+", row.get("labels", "")) if pair]
    if not all(key and sign for key, sign, _ in pairs):
        raise fail("syntax", f"`{row['labels']}` is not a list of labels", where(), "write `app=web tier=front`")
    requests = {column: cell for column, cell in row.items() if column in ("cpu", "memory") or "/" in column}
    limits = {column: cell for column, cell in requests.items() if "/" in column}
    container = {"name": "main", "image": "main", "resources": {"requests": requests, "limits": limits}}
    spec = {"containers": [container], **{key: row[column] for column, key in _SPEC_KEYS.items() if column in row}}
    metadata = {"name": name, "namespace": row["namespace"], "labels": {key: value for key, _, value in pairs}}
    objects = take_object({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}, lambda *_: where())
    (found,) = objects.found.values()
    return builder.build(found.body, found)
