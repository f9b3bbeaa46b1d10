"""Results of Prometheus' query API: their series, and the node that each one measures."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import msgspec

from ..core.diagnostics import fail, suggest
from .dumps import Dump
from .json_items import json_items

_OPENING = re.compile(rb'\s*\{\s*("status"\s*:\s*"(success|error)"|"data"\s*:\s*\{\s*"result(Type)?"\s*:)')
_THOUSANDTHS = {"cpu:cores": 1000, "cpu:millicores": 1, "memory:bytes": 1000}
_SHARES = {"fraction": 1.0, "percent": 0.01}
MEASURES = (*_THOUSANDTHS, *(f"{resource}:{share}" for resource in ("cpu", "memory") for share in _SHARES))
NODE_LABELS = ("node", "nodename", "kubernetes_node", "kubernetes_io_hostname", "instance")

_Point = tuple[Annotated[float, msgspec.Meta(ge=0, le=2**37)], str]


class _Result(msgspec.Struct):
    metric: dict[str, str] = {}
    value: _Point | None = None
    values: list[_Point] = []


class _Data(msgspec.Struct):
    result: list[_Result] | None = None


class _Response(msgspec.Struct):
    data: _Data = msgspec.field(default_factory=_Data)
    status: str = ""
    error: str = ""


class _Address(msgspec.Struct):
    address: str = ""


class _Status(msgspec.Struct):
    addresses: list[_Address] | None = None


class _Node(msgspec.Struct):
    status: _Status | None = None


@dataclass(frozen=True)
class Series:
    labels: dict[str, str]
    points: list[tuple[float, float]]  # seconds since 1970, and the value; NaN and infinities are left out


@dataclass(frozen=True)
class Measure:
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
        mend = f"name what it holds, as in `{dump.name}=cpu:cores` or `{dump.name}=memory:bytes`"
        raise fail("usage", f"`{dump.name}` is a Prometheus result, which does not state its unit", help=mend)
    if dump.holds not in MEASURES:
        raise fail(
            "unknown-name", f"a Prometheus result cannot hold `{dump.holds}`", help=suggest(dump.holds, MEASURES)
        )
    return Measure(*dump.holds.split(":"))


def read_series(dump: Dump) -> list[Series]:
    """Of an instant query (`vector`), with one point each, or of a range query (`matrix`)."""
    try:
        response = msgspec.json.decode(dump.data, type=_Response)
        if response.status == "error":
            message = f"`{dump.name}` is the result of a query that failed: {' '.join(response.error.split())}"
            raise fail("not-a-dump", message, help="mend the query, and run it again")
        if response.data.result is not None:
            return [_series(result) for result in response.data.result]
    except (msgspec.DecodeError, ValueError):
        if dump.is_json:
            next(json_items(dump), None)  # locates a cut or a syntax error
    mend = "save one whole answer of Prometheus' `/api/v1/query`, with a series for each node"
    raise fail("not-a-dump", f"`{dump.name}` is not a Prometheus result of labelled series", help=mend)


def _series(result: _Result) -> Series:
    points = [(time, float(text)) for time, text in ([result.value] if result.value else result.values)]
    return Series(result.metric, [point for point in points if math.isfinite(point[1])])


def node_aliases(nodes: Mapping[str, msgspec.Raw | bytes]) -> dict[str, str]:
    """From each node's JSON, the node that a name or address means. An address that two share means neither."""
    owners: dict[str, set[str]] = {}
    for name, json in nodes.items():
        try:
            status = msgspec.json.decode(json, type=_Node).status
        except msgspec.ValidationError:
            continue  # its series are then reported as unmatched
        for each in (status and status.addresses) or ():
            owners.setdefault(each.address, set()).add(name)
    by_address = {address: min(names) for address, names in owners.items() if address and len(names) == 1}
    return by_address | {name: name for name in nodes}


def node_of(series: Series, aliases: Mapping[str, str]) -> str | None:
    for label in NODE_LABELS:
        written = series.labels.get(label, "")
        if node := aliases.get(written) or aliases.get(re.sub(r":\d+$", "", written).strip("[]")):
            return node
    return None
