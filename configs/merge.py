"""The file that an export is written into. All that the export does not have to change keeps its text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache, partial
from typing import Any

from ..cluster.versions import KubeVersion
from ..core.diagnostics import Source, fail
from ..core.documents.reader import load_located
from .common.changes import as_written, undo_idle_changes
from .common.dialects import Dialect, Found, find_configs
from .common.intent import Data
from .common.policy_text import policy_text
from .common.values import BOOLEANS, Value, root_of
from .common.yaml_edits import edited
from .common.yaml_writing import HeldJson, as_value, yaml_text
from .importer import DIALECTS

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


def _data(value: Value) -> Any:
    """A copy, in which an unquoted `yes` is the boolean that it is to Go."""
    if isinstance(value.raw, dict):
        return {key: _data(item) for key, item in value.entries()}
    if isinstance(value.raw, list):
        return [_data(item) for item in value.items()]
    is_word = isinstance(value.raw, str) and value.raw in BOOLEANS and value.is_unquoted
    return BOOLEANS[value.raw] if is_word else value.raw


def _with_sections(config: Data, dialect: Dialect) -> Data:
    for key in dialect.sections:
        if isinstance(text := (config.get("data") or {}).get(key), str):
            documents = load_located(Source("export", text))
            config["data"][key] = HeldJson(_data(root_of(documents[0])) if documents else {})
    return config


def _without_blanks(data: Any) -> Any:
    """A blank is a `-` with nothing after it."""
    if isinstance(data, dict):
        return type(data)({key: _without_blanks(item) for key, item in data.items()})
    return [_without_blanks(item) for item in data if item is not None] if isinstance(data, list) else data


def _meaning(config: Data, dialect: Dialect, version: KubeVersion) -> list[str] | None:
    """The policy text of each profile. None if the config is faulty."""
    drafts = dialect.read(value := as_value(config, version))
    return None if any(each.severity == "error" for each in value.diagnostics) else list(map(policy_text, drafts))


@lru_cache(maxsize=2)  # an export that is refused is tried again for each param
def _configs_in(text: str) -> list[Found]:
    return list(find_configs(Source("export", text), DIALECTS, []))


class ConfigFile:
    def __init__(self, source: Source | None, version: KubeVersion) -> None:
        self.text, self._version = source.text if source else "", version

    def configs(self, dialect: Dialect) -> list[Found]:
        return [found for found in _configs_in(self.text) if found.dialect is dialect]

    @contextmanager
    def editing(self, dialect: Dialect, empty: Data, is_exact: bool = False) -> Iterator[Data]:
        """Gives the one config to change, and then takes it into the text: as far as a policy can tell, or exactly."""
        if not (configs := self.configs(dialect)):
            yield empty
            self._add(empty)
            return
        found, *others = configs
        if others:
            raise fail("usage", "the file to merge holds several configs of one kind", help="give a file with only one")
        old = _with_sections(_data(found.config), dialect)
        yield (new := _without_blanks(old))
        meaning = partial(_meaning, dialect=dialect, version=self._version)
        meant = None if is_exact else meaning(new)
        if new == old if is_exact else meant == meaning(old):
            return
        if meant is not None:
            undo_idle_changes(old, new, lambda: meaning(new) == meant)
        *strings, last = found.route
        before = _with_sections(_data(last.value), dialect)
        after = found.shape.written(deepcopy(before), new) if found.shape else new
        text = edited(last.text, last.document, last.value.path, before, after)
        for step in reversed(strings):
            text = edited(step.text, step.document, step.value.path, step.value.raw, text)
        self.text = text

    def _add(self, config: Data) -> None:
        if not all(found.is_in_manifest for found in _configs_in(self.text)):
            message = "the policy needs a config that the file to merge lacks, and has no known place for"
            raise fail("usage", message, help="merge into the rendered manifests, or export without `--merge`")
        roots = [root_of(document) for document in load_located(Source("export", self.text))]
        if len(roots) == 1 and roots[0]["kind"].raw == "List":
            items = _data(roots[0]["items"])
            self.text = edited(self.text, 0, ("items",), items, [*items, config])
        elif self.text:
            opening = "---\n" if self.text.lstrip().startswith("{") else ""  # or kubectl would read it all as JSON
            self.text = opening + self.text.removesuffix("\n") + "\n---\n" + yaml_text(config)
        else:
            self.text = yaml_text(config)


def with_line_ends_of(original: str, text: str) -> str:
    """Each line that both have keeps its own end, and a new line gets that of the first."""
    if "\r" not in original:
        return text
    written = _LINE.findall(original)
    ending = written[0][len(written[0].rstrip("\r\n")) :]
    plain = [re.sub(r"\r\n?", "\n", line) for line in written]
    return "".join(as_written(plain, _LINE.findall(text), written, lambda line: line.replace("\n", ending)))
