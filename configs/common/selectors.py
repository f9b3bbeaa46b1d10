"""Reads label names and node selector terms, with the checks that Kubernetes makes."""

import re
from collections.abc import Mapping

from .values import Value, shown

_WORD = r"[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_DNS_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_LABEL_NAME = re.compile(rf"((?=[^/]{{1,253}}/){_DNS_LABEL}(\.{_DNS_LABEL})*/)?{_WORD}")
_LABEL_VALUE = re.compile(f"({_WORD})?")
WORD_RULE = "up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end"

# How many values each operator takes; None is one or more.
_LABEL_OPERATORS = {"In": None, "NotIn": None, "Exists": 0, "DoesNotExist": 0, "Gt": 1, "Lt": 1}
_FIELD_OPERATORS = {"In": 1, "NotIn": 1}


def is_annotation_key(key: str) -> bool:
    """As a label's, but in any case."""
    return key.isascii() and bool(_LABEL_NAME.fullmatch(key.lower()))


def label_name(value: Value) -> str:
    name = value.required("give a name such as `example.com/name`").text()
    if name and not _LABEL_NAME.fullmatch(name):
        value.report("out-of-range", f"{shown(name)} is not a valid name", f"after any `domain/`, use {WORD_RULE}")
    return name


def node_term(term: Value, weight: int = 0) -> dict[str, object]:
    """As the policy type `NodeTerm`."""
    term.record("matchExpressions", "matchFields")
    return {
        "labels": [_label_requirement(item) for item in term["matchExpressions"].items()],
        "fields": [_requirement(item, _FIELD_OPERATORS) for item in term["matchFields"].items()],
        "weight": weight,
    }


def label_selector(selector: Value) -> list[dict[str, object]] | None:
    """As the policy type `Selector`."""
    selector.record("matchLabels", "matchExpressions")
    equal: list[dict[str, object]] = [
        {"key": key, "operator": "In", "values": [item.text()]} for key, item in selector["matchLabels"].entries()
    ]
    return [*equal, *map(_label_requirement, selector["matchExpressions"].items())] if selector.given else None


def _label_requirement(requirement: Value) -> dict[str, object]:
    label_name(requirement["key"])
    for value in requirement["values"].items():
        text = value.text()
        if not _LABEL_VALUE.fullmatch(text):
            value.report("out-of-range", f"{shown(text)} is not a valid label value", f"use {WORD_RULE}")
        elif requirement["operator"].raw in ("Gt", "Lt") and value.raw == text and not text.isdigit():
            value.report("wrong-type", f"{shown(text)} is not a whole number", "`Gt` and `Lt` compare whole numbers")
    return _requirement(requirement, _LABEL_OPERATORS)


def _requirement(requirement: Value, operators: Mapping[str, int | None]) -> dict[str, object]:
    requirement.record("key", "operator", "values")
    operator = requirement["operator"].required("add one, such as `operator: In`").choice(operators)
    values = [value.text() for value in requirement["values"].items()]
    if operator and isinstance(requirement["values"].raw, list | None):
        count = operators[operator]
        if not values if count is None else len(values) != count:
            wanted = {None: "at least one value", 0: "no values", 1: "exactly one value"}[count]
            requirement["operator"].report("out-of-range", f"`{operator}` takes {wanted} here", "change `values`")
    return {"key": requirement["key"].text(), "operator": operator, "values": values}
