"""Inputs as plain JSON, which is how a snapshot saves them and a sweep sends them: with only the declared fields."""

import json
from collections.abc import Collection, Iterable, Mapping
from functools import partial
from typing import Any

from ...core.quantities import unit_of
from ...core.times import show_time
from ...dsl.terms.inputs import Input
from ...dsl.terms.types import AMOUNT, List, Map, Number, Record, Type
from .bindings import Bindings, Data
from .cells import Untyped

_SUFFIXES = {"cpu": "m", "duration": "s", "percent": "%"}


def saved(bindings: Bindings, wanted: Iterable[Input]) -> dict[str, Any]:
    """Those that are bound, by name. Where policies declare one name differently, it has the fields of each."""
    values: dict[str, Any] = {}
    for each in wanted:
        if data := bindings.find(each):
            values[each.name] = _joined(values.get(each.name), _plain(data.typed(each)[0], each.type))
    return values


def restored(values: Mapping[str, str], renamed: Collection[str] = ()) -> Bindings:
    """Each is in JSON, and null if it was left out."""
    left_out = frozenset(name for name, text in values.items() if text == "null")
    kept = {name: Data(partial(_read, values[name]), is_renamed=name in renamed) for name in values.keys() - left_out}
    return Bindings(left_out=left_out).under(kept)


def _read(text: str, wanted: Input) -> Untyped:
    return Untyped(json.loads(text), is_saved=True)


def _plain(value: Any, type: Type) -> Any:
    """A field that is missing is null, which tells it from one that was not saved."""
    match type:
        case _ if value is None:
            return None
        case List(item):
            return [_plain(each, item) for each in value]
        case Map(item):
            return {key: _plain(each, Number(unit_of(key)) if item == AMOUNT else item) for key, each in value.items()}
        case Record(fields):
            return {name: _plain(value.get(name), field.type) for name, field in fields}
        case Number("time"):
            return show_time(value)
        case Number(unit) if unit in _SUFFIXES:
            return f"{value}{_SUFFIXES[unit]}"
    return value


def _joined(old: Any, new: Any) -> Any:
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _joined(old.get(key), each) for key, each in new.items()}
    if isinstance(old, list) and isinstance(new, list):
        return list(map(_joined, old, new))
    return old if isinstance(old, str) else new  # as text, it serves both
