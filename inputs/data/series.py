"""A result of Prometheus as an input: a record for each series, whose labels are fields beside `value`."""

from typing import Any

from ...cluster.data.cells import Untyped
from ...cluster.sources.prometheus import read_result
from ...cluster.store import Dump
from ...core.diagnostics import Source, Span, fail
from ...core.documents.cursor import KeyPath
from ...core.times import show_time
from ...dsl.terms.inputs import Input
from ...dsl.terms.types import List, Record, spell


def is_result(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    is_failure = value.get("status") == "error" and "error" in value
    return is_failure or (isinstance(value.get("data"), dict) and {"result", "resultType"} <= value["data"].keys())


def series_rows(answer: Untyped, source: Source, wanted: Input) -> Untyped:
    """A series has its newest sample, and that sample's `time`. One with no finite sample is left out."""
    result = read_result(Dump(source.name, source.text.encode()), "its data")
    if not (isinstance(wanted.type, List) and isinstance(wanted.type.item, Record)):
        message = f"`{source.name}` is a Prometheus result, and `{wanted.name}` is declared as `{spell(wanted.type)}`"
        raise fail("wrong-type", message, wanted.span, "declare it like `list[{node: text, value: float}]`")
    kept = [(at, series.labels, *max(series.points)) for at, series in enumerate(result.series) if series.points]
    is_timed = wanted.type.item.get("time") is not None
    rows = [
        {**({"time": show_time(int(time))} if is_timed else {}), **labels, "value": repr(value)}
        for _, labels, time, value in kept
    ]

    def locate(path: KeyPath) -> Span | None:
        inner = [("value",) if step == "value" else ("metric", step) for step in path[1:2]]
        series = (kept[int(path[0])][0], *(inner[0] if inner else ("metric",))) if path else ()
        return answer.locate(("data", "result", *series))

    return Untyped(rows, locate, result.warnings)
