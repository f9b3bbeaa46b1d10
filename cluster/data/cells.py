"""Data as it was read, to a value of an input's type."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import Any

from ...core.diagnostics import Diagnostic, InputError, Span, fail, quoted, suggest
from ...core.documents.cursor import KeyPath
from ...core.frozen import Frozen
from ...core.quantities import unit_of
from ...dsl.terms.casts import read_as
from ...dsl.terms.inputs import Input
from ...dsl.terms.types import AMOUNT, BOOL, RESOURCE, TEXT, List, Map, Number, Record, Text, Type, describe

MOST_MISTAKES = 5
_WHOLE = re.compile(r"([+-]?[0-9]+)\.0*")
_EXAMPLES = {
    "cpu": "`500m` or `2`",
    "bytes": "`64Mi` or `1G`",
    "amount": "`500m` or `64Mi`",
    "duration": "`30s` or `5min`",
    "time": "`2026-05-01T12:00:00Z`",
    "percent": "`65%`",
    "ratio": "`0.65` or `65%`",
}

Locate = Callable[[KeyPath], Span | None]


@dataclass
class Untyped:
    """Maps, lists, None and scalars. A file gives its numbers as text, so that the declared type decides."""

    value: Any
    locate: Locate = lambda _: None
    warnings: list[Diagnostic] = field(default_factory=list)
    is_saved: bool = False  # by a snapshot, with only the fields that its policy declared


def typed(data: Untyped, wanted: Input) -> tuple[Any, list[Diagnostic]]:
    reader = _Reader(data, wanted.name)
    value = reader.value(data.value, wanted.type, ())
    if reader.mistakes:
        raise InputError(*reader.mistakes)
    if value in ((), {}):
        message, advice = f"the input `{wanted.name}` is empty", "check that it is the right data"
        return value, [*data.warnings, Diagnostic("empty-input", message, data.locate(()), advice, "warning")]
    return value, data.warnings


def plain_name(name: str) -> str:
    """What `Instance type`, `instance_type` and `instanceType` have in common."""
    return re.sub(r"[\s_-]", "", name).casefold()


class _Reader:
    def __init__(self, data: Untyped, name: str) -> None:
        self._data, self._name = data, name
        self._cell, self._plain = cache(_cell), cache(plain_name)
        self.mistakes: list[Diagnostic] = []

    def value(self, value: Any, type: Type, path: KeyPath) -> Any:
        if isinstance(type, List):
            if isinstance(value, list | tuple):
                return tuple([self.value(item, type.item, (*path, at)) for at, item in enumerate(value)])
        elif isinstance(type, Record | Map):
            if isinstance(value, Mapping):
                return self._record(value, type, path) if isinstance(type, Record) else self._map(value, type, path)
        elif (text := _text(value)) is not None and (found := self._cell(text, type)) is not None:
            return found
        subject = f"`{next((step for step in reversed(path) if isinstance(step, str)), self._name)}`"
        subject = f"an item of {subject}" if path and isinstance(path[-1], int) else subject
        wanted = "one of its choices" if isinstance(type, Text) and type.choices else describe(type)
        message = f"{subject} must be {'a resource' if type == RESOURCE else wanted}, but this is {_described(value)}"
        return self._refuse("wrong-type", message, path, _advice(value, type, not path))

    def _map(self, value: Mapping[Any, Any], type: Map, path: KeyPath) -> Frozen[Any]:
        entries = {}
        for written, item in value.items():
            key = self.value(written, type.key, (*path, str(written)))
            if key is not None and not _is_absent(item):
                inner = Number(unit_of(key)) if type.value == AMOUNT else type.value
                entries[key] = self.value(item, inner, (*path, key))
        return Frozen(entries)

    def _record(self, value: Mapping[Any, Any], type: Record, path: KeyPath) -> Frozen[Any]:
        entries = {}
        for name, declared in type.fields:
            keys = [name] if name in value else [key for key in value if self._plain(str(key)) == self._plain(name)]
            if len(keys) > 1:
                self._refuse("duplicate-key", f"each of {quoted(keys)} could be `{name}`", path, "keep one")
            elif keys and not _is_absent(item := value[keys[0]]):
                entries[name] = self.value(item, declared.type, (*path, keys[0]))
            elif not keys and self._data.is_saved:
                message = f"the snapshot did not save the field `{name}` of `{self._name}`"
                raise fail(
                    "not-saved", message, help=f"take it again with this policy, or give `--input {self._name}=FILE`"
                )
            elif not declared.optional:
                near = None if keys else suggest(name, map(str, value), 0)
                advice = f"give it a value, or let it be missing: write `?` after the type of `{name}`"
                advice = near.replace("did you mean", "did you mean its") if near else advice
                self._refuse("missing-key", f"this entry of `{self._name}` has no `{name}`", (*path, *keys), advice)
        return Frozen(entries)

    def _refuse(self, code: str, message: str, path: KeyPath, advice: str | None) -> None:
        if (span := self._data.locate(path)) is None:
            steps = "".join(f"[{json.dumps(step)}]" for step in path)
            message += f", at `{self._name}{steps}`{' in the snapshot' * self._data.is_saved}"
        self.mistakes.append(Diagnostic(code, message, span, advice))
        if len(self.mistakes) == MOST_MISTAKES:
            raise InputError(*self.mistakes)


def _is_absent(value: Any) -> bool:
    """A DataFrame has NaN where a cell is empty."""
    return value is None or (isinstance(value, float | datetime) and value != value)


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if hasattr(value, "__float__") and not hasattr(value, "__len__") else None


def _cell(text: str, type: Type) -> Any:
    if isinstance(type, Text):
        return read_as(type, text)
    whole = _WHOLE.fullmatch(text := text.strip())
    return read_as(type, whole[1] if whole else text)


def _described(value: Any) -> str:
    if (text := _text(value)) is not None:
        return f"`{text[:60]}`" if text else "empty"
    kinds: dict[Any, str] = {Mapping: "a map", list: "a list", tuple: "a list", type(None): "empty"}
    return next((words for kind, words in kinds.items() if isinstance(value, kind)), f"a {type(value).__name__}")


def _advice(value: Any, type: Type, is_whole_input: bool) -> str | None:
    if isinstance(type, Text) and type.choices:
        return suggest(str(value), type.choices)
    if isinstance(type, Text):
        return "write one text" if type == TEXT else "write a resource's name, such as `cpu` or `nvidia.com/gpu`"
    if type == BOOL:
        return "write `true` or `false`"
    if not isinstance(type, Number):
        return "check that it is the right file, or declare the input as what it holds" if is_whole_input else None
    if type.unit in _EXAMPLES:
        return f"write it like {_EXAMPLES[type.unit]}"
    with suppress(ValueError, TypeError):
        if type.whole and float(value) % 1:
            return "round it, or declare it as `float`"
    return f"write a plain number, such as `{'12' if type.whole else '0.25'}`"
