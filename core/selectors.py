"""Kubernetes label selector matching."""

import re
from collections.abc import Iterable, Mapping

from .frozen import Record
from .quantities import INT64_MAX

_DECIMAL = re.compile(r"[+-]?\d{1,100}", re.ASCII)


def parse_int64(text: str) -> int | None:
    """Go's reading of a decimal integer, which is stricter than Python's."""
    return int(text) if _DECIMAL.fullmatch(text) and abs(int(text)) <= INT64_MAX else None


def meets(requirement: Record, value: str | None) -> bool:
    """`value` is None where the label is absent."""
    operator, values = requirement["operator"], requirement["values"]
    if value is None:
        return operator in ("NotIn", "DoesNotExist")
    if operator in ("In", "NotIn"):
        return (value in values) is (operator == "In")
    if operator in ("Gt", "Lt"):
        have, bound = parse_int64(value), parse_int64(values[0]) if len(values) == 1 else None
        return have is not None and bound is not None and (have > bound if operator == "Gt" else have < bound)
    return bool(operator == "Exists")


def matches(selector: Iterable[Record], labels: Mapping[str, str]) -> bool:
    return all(meets(requirement, labels.get(requirement["key"])) for requirement in selector)
