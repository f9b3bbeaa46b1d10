"""Typos in a hand-written workload that decoding would pass over: unknown keys, and repeated keys in JSON.

Keys are judged by `field_names.json`, which `maintenance/field_names.py` derives from Kubernetes' own OpenAPI.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ...core.diagnostics import suggest
from .. import wire
from ..field_names import LIST, MAP, field_names
from ..kinds import registry
from ..store import FieldError, KeyPath

NOT_EVALUATED = "not-evaluated"


class _Pairs(list[tuple[str, Any]]):
    """A JSON object that still has its repeated keys."""


def type_of(kind: type[wire.Object]) -> str:
    return field_names().kinds[f"{registry.BY_STRUCT[kind].group}/{kind.__name__}"]


def proofread(text: bytes, kind: type[wire.Object]) -> Iterator[FieldError]:
    return _typos(json.loads(text, object_pairs_hook=_Pairs, parse_int=str), type_of(kind), (), {})


def proofread_templates(text: bytes, paths: Iterable[KeyPath]) -> Iterator[FieldError]:
    """For a kind of which only the pod templates are known. It may give a fault twice."""
    root = json.loads(text, object_pairs_hook=_Pairs, parse_int=str)
    yield from _typos(root, "", (), {})
    for path in paths:
        value = root
        for step in path:
            value = dict(value or ()).get(step) if isinstance(step, str) else value[step]
        yield from _typos(value, "PodTemplateSpec", path, {})


def _typos(value: Any, type: str, path: KeyPath, outer: dict[str, str]) -> Iterator[FieldError]:
    """`outer` has the fields of the part that holds this one."""
    if not isinstance(value, list):
        return
    if not isinstance(value, _Pairs):
        for index, item in enumerate(value):
            yield from _typos(item, type.removeprefix(LIST), (*path, index), outer)
        return
    if value and type.startswith(LIST):
        yield FieldError(
            path, "wrong-type", f"`{path[-1]}` must be a list, not a map", "start each item with `- `", True
        )
        return
    fields, seen = field_names().types.get(type), set()
    for key, inner in value:
        at = (*path, key)
        if key in seen:
            yield FieldError(at, "duplicate-key", f"`{key}` is given twice", "remove one, or join the two", True)
        seen.add(key)
        if fields is None:
            yield from _typos(inner, type.removeprefix(MAP), at, {})
        elif key not in fields:
            advice = _advice(key, fields, outer)
            yield FieldError(at, "unknown-name", f"`{key}` is not a field here, and is ignored", advice, True)
        else:
            yield from _typos(inner, fields[key], at, fields)


def _advice(key: str, fields: dict[str, str], outer: dict[str, str]) -> str:
    types = field_names().types
    holders = [name for name, type in fields.items() if key in types.get(type, ())]
    if len(holders) == 1:
        return f"it belongs under `{holders[0]}`"
    if key in outer and key.lower() not in map(str.lower, fields):
        return "it belongs one level further out"
    return suggest(key, fields, most_listed=6) or "check its spelling and indentation"
