"""The inputs that a snapshot saves. Anonymized, an input's texts go with the cluster's, or it is left out."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any

from ...cluster.coverage import Coverage
from ...cluster.data.saved import saved
from ...cluster.kinds.kind import Json
from ...cluster.kubernetes_words import NAMES
from ...cluster.model import Snapshot
from ...core.diagnostics import Diagnostic
from ...dsl.terms.types import AMOUNT, RESOURCE, STANDARD_RESOURCES, List, Map, Record, Text, Type
from .vocabulary import Vocabulary

READABLE_OF_INPUTS = "the numbers, times and choices in inputs"
_JOINTS = re.compile(r"[/:,]|__")


class _LeftOut(Exception):
    pass


class SavedInputs:
    def __init__(self, snapshot: Snapshot, vocabulary: Vocabulary, secret: Set[str], with_secrets: bool) -> None:
        """`vocabulary` is that of the user's policies alone. What the snapshot was itself saved with stays."""
        self._snapshot, self._wanted, self._constants = snapshot, vocabulary.inputs, set(vocabulary.texts)
        self._values = {name: json.loads(text) for name, text in (snapshot.coverage.inputs or {}).items()}
        self._values |= saved(snapshot.inputs, self._wanted)
        self.warnings = [
            _left_out(each.name, "it is not bound", unbound.help)
            for each in self._wanted
            for unbound in snapshot.inputs.unbound([each])
        ]
        self._secret = snapshot.coverage.sensitive_inputs | secret
        if not with_secrets:
            self._values |= dict.fromkeys(self._secret)
            earlier = sorted(self._secret - secret)
            self.warnings += [_left_out(name, "it can hold secrets", "add `--with-secrets`") for name in earlier]
        # Data that is newly bound to an anonymized snapshot may have the real names.
        self._renamed = snapshot.coverage.renamed_inputs
        if self._renamed is not None:
            found = ((each.name, snapshot.inputs.find(each)) for each in self._wanted)
            self._renamed -= {name for name, data in found if data and not data.is_renamed}

    @property
    def names(self) -> list[str]:
        return sorted(name for name, value in self._values.items() if value is not None)

    def add_to(self, coverage: Coverage) -> None:
        """One that was left out is null."""
        coverage.inputs = {name: json.dumps(self._values[name], separators=(",", ":")) for name in sorted(self._values)}
        coverage.sensitive_inputs = self._secret.intersection(self.names)
        coverage.renamed_inputs = self._renamed and self._renamed.intersection(self.names)

    def anonymize(self, names: Mapping[str, str], written: Sequence[Json]) -> None:
        """`written` are the cluster's objects, in which `names` have been replaced."""
        renamer = _Renamer(self._snapshot, names, written, self._constants)
        types = {each.name: each.type for each in self._wanted}
        for name in self.names:
            try:
                if name not in types:
                    raise _LeftOut("no policy says which of its texts are names", "give its policy with `-p`")
                self._values[name] = renamer.value(self._values[name], types[name])
            except _LeftOut as reason:
                self._values[name] = None
                self.warnings.append(_left_out(name, *reason.args))
        if self._renamed is None:
            self._renamed = frozenset(self.names)


def _left_out(name: str, why: str, advice: str | None) -> Diagnostic:
    return Diagnostic("not-saved", f"the input `{name}` was not saved: {why}", help=advice, severity="warning")


class _Renamer:
    def __init__(self, snapshot: Snapshot, names: Mapping[str, str], written: Sequence[Json], constants: set[str]):
        maps = (item["metadata"].get(key, {}) for item in written for key in ("labels", "annotations"))
        self._readable = {text for each in maps for text in each.values()} - set(names.values())
        self._resources = {*STANDARD_RESOURCES, *(name for node in snapshot.nodes for name in node.allocatable)}
        self._names, self._constants, self._own = names, constants, dict[str, str]()
        self._written = written

    @cached_property
    def _in_sight(self) -> set[str]:
        return set(_texts_under_kept_keys(self._written, set(self._names.values())))

    def value(self, value: Any, type: Type) -> Any:
        match type:
            case _ if value is None:
                return None
            case List(item):
                return [self.value(each, item) for each in value]
            case Map(item, _, key):
                key = RESOURCE if item == AMOUNT else key
                return {self.value(name, key): self.value(each, item) for name, each in value.items()}
            case Record(fields):
                return {name: self.value(value[name], field.type) for name, field in fields}
            case Text((), names_resource) if not (names_resource and value in self._resources):
                if names_resource:
                    raise _LeftOut("it names a resource that no node has", "remove that entry")
                return self._text(value)
            case Text(choices) if choices and self._is_replaced(value):
                raise _LeftOut(
                    "one of its choices is replaced in the cluster's objects", "declare that field as `text`"
                )
        return value

    def _is_replaced(self, choice: str) -> bool:
        """One that a label keeps may also be the value of other labels, which no policy reads."""
        return choice in self._names and (choice not in self._readable or self._names[choice] in self._in_sight)

    def _text(self, text: str) -> str:
        advice = "bind it again wherever the snapshot is used, to data with the new names"
        if text in self._readable or text in NAMES:
            if text in self._names:
                raise _LeftOut("one of its texts is replaced in some places, and kept in others", advice)
            return text
        if text in self._constants:
            advice = 'to keep such words, declare their field as a choice, such as `"spot" | "on-demand"`'
            raise _LeftOut("the policy spells out one of its texts", advice)
        if text in self._names:
            return self._names[text]
        if not self._names.keys().isdisjoint(_JOINTS.split(text)):
            raise _LeftOut("a name is a part of one of its texts", "give each name a field of its own")
        return self._own.setdefault(text, f"y{len(self._own)}")


def _texts_under_kept_keys(value: Any, new_names: Set[str]) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        is_hidden = isinstance(key := value.get("key"), str) and key in new_names  # of a taint, or in a selector
        for name, inner in value.items():
            if name not in new_names and not (is_hidden and name in ("value", "values")):
                yield from _texts_under_kept_keys(inner, new_names)
    elif isinstance(value, list):
        for inner in value:
            yield from _texts_under_kept_keys(inner, new_names)
