"""`field(owner, "path") as type`: how a path is written, and what it gives from an object's JSON."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...core.diagnostics import Span
from ...core.frozen import Frozen
from .casts import read_as
from .op import Op
from .term import BoundName, Term
from .types import AMOUNT, BOOL, List, Map, Record, Type, spell

FIELD = "field"
EVERY = None  # the step `[*]`
Step = str | int | None
Path = tuple[Step, ...]

_PLAIN_KEY = r"""[^\s.\[\]"'\\*$@{}]+"""
_STEP = re.compile(rf"""(?:^\.?|\.)({_PLAIN_KEY})|\.?\[(?:(\*)|([0-9]{{1,9}})|"([^"]*)"|'([^']*)')\]""")
_YAML_FLAGS = {**dict.fromkeys(("yes", "y", "on"), "true"), **dict.fromkeys(("no", "n", "off"), "false")}


@dataclass(frozen=True, repr=False)
class FieldRead:
    entity: str
    path: Path
    type: Type
    span: Span = field(compare=False)

    def __repr__(self) -> str:
        return f"{path_text(self.path)} as {spell(self.type)}"

    @property
    def name(self) -> str:
        return path_text((self.entity, *self.path))

    @cached_property
    def leaves(self) -> tuple[tuple[Path, Type], ...]:
        """The path of each single value that it reads. A record's other keys are not read."""
        type = self.type.item if EVERY in self.path and isinstance(self.type, List) else self.type
        return tuple(leaves_in(self.path, type))


def leaves_in(path: Path, type: Type) -> Iterator[tuple[Path, Type]]:
    match type:
        case List(inner) | Map(inner):
            yield from leaves_in((*path, EVERY), inner)
        case Record(members) if members:
            yield from (leaf for name, member in members for leaf in leaves_in((*path, name), member.type))
        case _:
            yield path, type


def read_of(term: Term) -> FieldRead | None:
    is_read = term.op is Op.FIELD and isinstance(term.value, BoundName) and term.value.field == FIELD
    return term.value.argument if is_read else None


def parse_path(text: str) -> Path:
    """Raises ValueError."""
    steps: list[Step] = []
    at = 0
    while at < len(text) or not steps:
        if not (match := _STEP.match(text, at)):
            raise ValueError(f"this path cannot be read from `{text[at:]}` on" if text else "this path is empty")
        key, every, index, *quoted = match.groups()
        steps.append(EVERY if every else int(index) if index else key or quoted[0] or quoted[1] or "")
        at = match.end()
    return tuple(steps)


def path_text(path: Path) -> str:
    def written(step: Step) -> str:
        if not isinstance(step, str):
            return f"[{'*' if step is EVERY else step}]"
        return f".{step}" if re.fullmatch(_PLAIN_KEY, step) else f"['{step}']" if '"' in step else f'["{step}"]'

    return "".join(map(written, path)).removeprefix(".")


def value_at(value: Any, path: Path, type: Type) -> Any:
    """`[*]` gives a list of what the rest of the path finds, in the order of the items or of the sorted keys."""
    found = list(_found(value, path))
    try:
        if EVERY not in path:
            return _typed(found[0], type) if found else None
        return _typed(found, type) if any(True for _ in _found(value, path[: path.index(EVERY)])) else None
    except (ValueError, RecursionError):
        return None


def _found(value: Any, path: Path) -> Iterator[Any]:
    if value is None:
        return
    if not path:
        yield value
    elif isinstance(value, dict):
        for key in sorted(value) if path[0] is EVERY else path[:1]:
            yield from _found(value.get(key), path[1:])
    elif isinstance(value, list) and not isinstance(step := path[0], str):
        for item in value if step is None else value[step : step + 1]:
            yield from _found(item, path[1:])


def _typed(value: Any, type: Type) -> Any:
    """A dump in YAML has every single value as text, so each is read from its text. Raises ValueError."""
    match type, value:
        case List(item), list():
            return tuple([_typed(each, item) for each in value])
        case Map(item), dict() if item == AMOUNT:
            return _typed(json.dumps(value), type)  # each key gives the unit
        case Map(item), dict():
            return Frozen((key, _typed(each, item)) for key, each in value.items() if each is not None)
        case Record(members), dict():
            wanted = [(name, member) for name, member in members if value.get(name) is not None or not member.optional]
            return Frozen((name, _typed(value.get(name), member.type)) for name, member in wanted)
        case _, str() | int():
            text = value if isinstance(value, str) else json.dumps(value)
            if (read := read_as(type, _YAML_FLAGS.get(text.lower(), text) if type == BOOL else text)) is not None:
                return read
    raise ValueError
