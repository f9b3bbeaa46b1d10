"""The file that an export is written into, as YAML that Go reads as we do."""

import json
import re
from dataclasses import dataclass
from typing import Any

import yaml

from ..core.diagnostics import Source
from ..core.located import KeyPath, load_located
from .export_intent import Data
from .finding import Dialect
from .values import BOOLEANS, Value, objects_in, root_of

_WORD = re.compile(r"[A-Za-z/][A-Za-z0-9_./-]*")
_TYPED_WORDS = (*BOOLEANS, "null")
_NO_FOLDING = 2**30


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        """Only words go unquoted: Go reads `y`, `1e3` and `0o7` as other types, and PyYAML does not know that."""
        is_word = _WORD.fullmatch(text) and text.lower() not in _TYPED_WORDS
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None if is_word else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def yaml_text(data: Data) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_NO_FOLDING)


def as_value(data: Data) -> Value:
    """For asking a reader about data that is being written."""
    return root_of(load_located(Source("export", json.dumps(data, ensure_ascii=False)))[0])


def parsed(text: str) -> Data:
    return next((_data(root_of(document)) for document in load_located(Source("export", text))), {})


def _data(value: Value, keeps_blanks: bool = False) -> Any:
    """A copy, in which an unquoted `yes` is the boolean that it is to Go. A blank is a `-` with nothing after it."""
    if isinstance(value.raw, dict):
        return {key: _data(item, keeps_blanks) for key, item in value.entries()}
    if isinstance(value.raw, list):
        return [_data(item, keeps_blanks) for item in value.items() if item.given or keeps_blanks]
    is_word = isinstance(value.raw, str) and value.raw in BOOLEANS
    return flag if is_word and (flag := value.flag()) is not None else value.raw


@dataclass(frozen=True)
class Place:
    """Where a config lies in a file."""

    document: int
    path: KeyPath  # to the config, or to the text that holds it
    config: Data


class ConfigFile:
    """Documents that are not edited keep their text."""

    def __init__(self, source: Source | None) -> None:
        self._roots = [root_of(document) for document in load_located(source)] if source else []
        self._edited: dict[int, Any] = {}

    def places(self, dialect: Dialect) -> list[Place]:
        found = []
        for index, root in enumerate(self._roots):
            for item in objects_in(root):
                if dialect.recognises(item):
                    found.append(Place(index, item.path, _data(item)))
                elif item["kind"].raw == "ConfigMap":
                    found += [
                        Place(index, text.path, config)
                        for _, text in item["data"].entries()
                        if isinstance(text.raw, str) and dialect.sign.search(text.raw)
                        if dialect.recognises(as_value(config := parsed(text.raw)))
                    ]
        return found

    def add(self, config: Data) -> None:
        self._roots.append(as_value(config))
        self._edited[len(self._roots) - 1] = config

    def put(self, place: Place) -> None:
        """Takes in the changes made to the place's config."""
        if not place.path:
            self._edited[place.document] = place.config
            return
        parent = self._edited.setdefault(place.document, _data(self._roots[place.document], keeps_blanks=True))
        for step in place.path[:-1]:
            parent = parent[step]
        is_held = isinstance(parent[place.path[-1]], str)
        parent[place.path[-1]] = yaml_text(place.config) if is_held else place.config

    def text(self) -> str:
        return "---\n".join(
            yaml_text(self._edited[index]) if index in self._edited else _as_written(root)
            for index, root in enumerate(self._roots)
        )


def _as_written(root: Value) -> str:
    span = root.document.span()
    return " " * (span.column - 1) + span.text.removesuffix("\n") + "\n"
