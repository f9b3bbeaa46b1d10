"""Results of Prometheus' query API."""

import math
import re
from typing import Annotated

import msgspec
from msgspec import Struct

from ...core.diagnostics import Diagnostic, fail, suggest
from ..store import Dump
from .json_items import json_items

_OPENING = re.compile(rb'\s*\{\s*("status"\s*:\s*"(success|error)"|"data"\s*:\s*\{\s*"result(Type)?"\s*:)')
_THOUSANDTHS = {"cpu:cores": 1000, "cpu:millicores": 1, "memory:bytes": 1000}
_SHARES = {"fraction": 1.0, "percent": 0.01}
MEASURES = (*_THOUSANDTHS, *(f"{resource}:{share}" for resource in ("cpu", "memory") for share in _SHARES))

_Point = tuple[Annotated[float, msgspec.Meta(ge=0, le=2**37)], str]


class _Result(msgspec.Struct):
    metric: dict[str, str] = {}
    value: _Point | None = None
    values: list[_Point] = []


class _Data(msgspec.Struct):
    result: list[_Result] | None = None


class _Response(msgspec.Struct, rename="camel"):
    data: _Data = msgspec.field(default_factory=_Data)
    status: str = ""
    error: str = ""
    warnings: list[str] | None = None
    is_partial: bool = False  # how VictoriaMetrics warns


class Series(Struct, frozen=True):
    labels: dict[str, str]
    points: list[tuple[float, float]]  # seconds since 1970, and the value; NaN and infinities are left out


class Result(Struct, frozen=True):
    series: list[Series]
    warnings: list[Diagnostic]  # the server's own


class Measure(Struct, frozen=True):
    """What the user says that a result holds, since the result does not."""

    resource: str
    unit: str

    @property
    def is_share(self) -> bool:
        return self.unit in _SHARES

    def thousandths(self, value: float, capacity: int) -> float:
        """`capacity` is in thousandths too."""
        return value * (
            _SHARES[self.unit] * capacity if self.is_share else _THOUSANDTHS[f"{self.resource}:{self.unit}"]
        )


def is_result(dump: Dump) -> bool:
    return bool(dump.holds or _OPENING.match(dump.data))


def measure_of(dump: Dump) -> Measure:
    if not dump.holds:
        advice = f"name what it holds, as in `{dump.name}=cpu:cores` or `{dump.name}=memory:bytes`"
        raise fail("usage", f"`{dump.name}` is a Prometheus result, which does not state its unit", help=advice)
    if dump.holds not in MEASURES:
        raise fail(
            "unknown-name", f"a Prometheus result cannot hold `{dump.holds}`", help=suggest(dump.holds, MEASURES)
        )
    return Measure(*dump.holds.split(":"))


def read_result(dump: Dump, holding: str = "its usage") -> Result:
    """Of an instant query (`vector`), with one point each, or of a range query (`matrix`)."""
    try:
        response = msgspec.json.decode(dump.data, type=_Response)
        if response.status == "error":
            message = f"`{dump.name}` is the result of a query that failed: {' '.join(response.error.split())}"
            raise fail("not-a-dump", message, help="correct the query, and run it again")
        if response.data.result is not None:
            return Result(list(map(_series, response.data.result)), _warnings(response, dump.name, holding))
    except (msgspec.DecodeError, ValueError):
        if dump.is_json:
            next(json_items(dump), None)  # locates a cut or a syntax error
    advice = "save one whole answer of Prometheus' `/api/v1/query`, with a series for each node"
    raise fail("not-a-dump", f"`{dump.name}` is not a Prometheus result of labelled series", help=advice)


def _series(result: _Result) -> Series:
    points = [(time, float(text)) for time, text in ([result.value] if result.value else result.values)]
    return Series(result.metric, [point for point in points if math.isfinite(point[1])])


def _warnings(response: _Response, file: str, holding: str) -> list[Diagnostic]:
    texts = [" ".join(text.split()) for text in response.warnings or ()] + ["it is partial"] * response.is_partial
    advice = f"{holding} may be incomplete: run the query again"
    return [
        Diagnostic("query-warning", f"the server warned of the result in `{file}`: {text}", None, advice, "warning")
        for text in dict.fromkeys(texts)
    ]
