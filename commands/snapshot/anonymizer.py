"""Renames what a snapshot names, so that it can be shared and still gives the same decisions.

Any text is renamed unless this file gives a reason to keep it, so a field that is added later does not leak.
"""

import re
from bisect import bisect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, reduce
from typing import Any

from msgspec import inspect, json, to_builtins

from ...cluster import markers, wire
from ...cluster.coverage import Coverage
from ...cluster.kinds.controllers import SHARE
from ...cluster.kinds.kind import Json
from ...cluster.kinds.node import NODES
from ...cluster.kinds.registry import BY_STRUCT, KINDS, PATHS
from ...cluster.kinds.relations import NAMESPACE_NAME_LABEL
from ...cluster.kubernetes_words import KEYS, NAMES, NAMESPACES, WORDS
from ...cluster.originals import SAVED_KEY
from ...cluster.sources.decoder import shape_of, shape_within
from ...core.quantities import thousandths
from ...core.times import GO_DURATION, parse_time
from ...dsl.terms.types import Text
from .fields import Fields
from .vocabulary import NUMBER_ANNOTATIONS, Vocabulary, any_of

READABLE = (
    "amounts, counts, ports, priorities, times and the numbers of the cluster's version",
    "resource names, scheduler names, kinds of owner and Volcano's role names",
    "label values that are whole numbers, and the names `default` and `kube-system`",
    "Kubernetes' own words, well-known label keys, taint keys and provisioners",
    "the labels and annotations that policies read, with their values",
)
_QUALIFIED_NAME = re.compile(r"([a-zA-Z0-9.-]{1,253}/)?[a-zA-Z0-9][\w.-]{0,62}", re.ASCII)
_VERSION = re.compile(r"v?[0-9]+(\.[0-9]+){1,2}")
_INTEGER = re.compile(r"[+-]?[0-9]+")
_RENAMED = {key: renamed for kind in KINDS for key, renamed in kind.renamed.items()}
_ZONE_SEPARATOR = "__"  # in the label of a volume that spans zones


def anonymized(
    items: Sequence[tuple[type[wire.Object], Json]],
    vocabulary: Vocabulary,
    naming_annotations: Collection[str],
    fields: Fields,
) -> tuple[list[Json], dict[str, str]]:
    """With each name's new one. The values of `naming_annotations` name other objects.

    A first pass gathers the names, to sort them.
    """
    met: dict[str, str] = {}
    # A resource's name stays, and so must a taint that is named after it.
    vocabulary = replace(vocabulary, texts=vocabulary.texts | _resources(items))

    def renamed(rename: Callable[[str], str]) -> list[Json]:
        renamer = _Renamer(rename, vocabulary, naming_annotations)
        return [renamer.object(kind, item, fields) for kind, item in items]

    renamed(lambda name: met.setdefault(name, name))
    digits = len(str(len(met)))
    # The namespaces that stay keep their places in the order, too.
    names = {name: f"{'aex'[bisect(NAMESPACES, name)]}{n:0{digits}}" for n, name in enumerate(sorted(met))}
    names |= {
        f"{pod}-{volume}": f"{names.get(pod, pod)}-{names.get(volume, volume)}" for pod, volume in _ephemeral(items)
    }
    return renamed(names.__getitem__), names


def anonymized_coverage(coverage: Coverage) -> Coverage:
    """A version's suffix is its builder's own text."""
    version = _VERSION.match(coverage.server_version or "")
    return replace(coverage, server_version=version[0] if version else None)


def _ephemeral(items: Sequence[tuple[type[wire.Object], Json]]) -> Iterator[tuple[str, str]]:
    """The claim of such a volume is found by the names of its pod and itself."""
    for kind, item in items:
        for volume in item.get("spec", {}).get("volumes", ()) if issubclass(kind, wire.Pod) else ():
            if "ephemeral" in volume:
                yield item["metadata"]["name"], volume.get("name", "")


def _resources(items: Sequence[tuple[type[wire.Object], Json]]) -> set[str]:
    statuses = (item.get("status", {}) for kind, item in items if BY_STRUCT[kind] is NODES)
    names = {name for status in statuses for key in ("capacity", "allocatable") for name in status.get(key, ())}
    return set(filter(_QUALIFIED_NAME.fullmatch, names))


def _holder(item: Json, path: tuple[str, ...]) -> Json:
    return reduce(lambda part, key: part.get(key, {}), path[:-1], item)


@cache
def _fields(struct: type) -> dict[str, inspect.Type | None]:
    shape = shape_of(struct)
    assert isinstance(shape, inspect.StructType)
    return {field.encode_name: shape_within(shape, field.encode_name) for field in shape.fields}


class _Renamer:
    def __init__(self, rename: Callable[[str], str], vocabulary: Vocabulary, naming: Collection[str]) -> None:
        self._rename, self._naming = rename, naming
        self._read_label, self._texts = any_of(vocabulary.labels), vocabulary.texts
        self._words: Mapping[str, Collection[str]] = {}  # of the object in hand

    def object(self, struct: type[wire.Object], item: Json, fields: Fields) -> Json:
        kind = BY_STRUCT[struct]
        if kind.is_required and SAVED_KEY in item:
            rest = {key: value for key, value in item.items() if key != SAVED_KEY}
            own = fields.renamed(item[SAVED_KEY], (kind.name,), self._name)
            return self.object(struct, rest, fields) | {SAVED_KEY: own}
        self._words = {"apiVersion": (kind.api_version,), **kind.words}
        renamed: Json = self.value(item, shape_of(struct), "")
        for fact in PATHS[kind.name].facts if kind.name in PATHS else ():
            # By its path, since the same word in another field of that name may be a node's name.
            if (
                isinstance(fact.type, Text)
                and (text := _holder(item, fact.path).get(fact.path[-1])) in fact.type.choices
            ):
                _holder(renamed, fact.path)[fact.path[-1]] = text
        return renamed

    def value(self, value: Any, shape: inspect.Type | None, field: str) -> Any:
        if isinstance(shape, inspect.IntType) and isinstance(value, str):  # a count that may be a percentage
            return value if SHARE.fullmatch(value) else self._name(value)
        if value is None or isinstance(shape, inspect.IntType | inspect.BoolType | inspect.DateTimeType):
            return value
        if isinstance(shape, inspect.StructType):
            return self._struct(value, shape.cls)
        if isinstance(shape, inspect.VarTupleType):
            return [self.value(item, shape_within(shape, 0), field) for item in value]
        if isinstance(shape, inspect.DictType):
            return self._map(value, shape_within(shape, ""), field)
        if isinstance(shape, inspect.Metadata):
            return self._quantity(value)
        return self._text(value, field) if isinstance(shape, inspect.StrType) else None

    def _map(self, value: Json, inner: inspect.Type | None, field: str) -> Json:
        if isinstance(inner, inspect.StrType):
            return dict(self._entry(field, key, text) for key, text in value.items())
        if isinstance(inner, inspect.Metadata):  # of quantities
            return {self._readable(key): self._quantity(amount) for key, amount in value.items()}
        if isinstance(inner, inspect.AnyType):  # a free-form map is emptied
            return {}
        keys = [self._readable(key) if field == "minTaskMember" else self._word(key, field) for key in value]
        return {key: self.value(item, inner, field) for key, item in zip(keys, value.values(), strict=True)}

    def _text(self, text: str, field: str) -> str:
        if field in ("kind", "schedulerName"):
            return self._readable(text)
        if field == "duration" and GO_DURATION.fullmatch(text):
            return text
        if field in ("image", "names", "reference"):
            return self._image(text)
        if field in ("key", "topologyKey", "provisioner") or field.endswith("LabelKeys"):
            return self._key(text)
        return self._word(text, field)

    def _word(self, text: str, field: str) -> str:
        return text if text in WORDS.get(field, ()) or text in self._words.get(field, ()) else self._name(text)

    def _readable(self, name: str) -> str:
        return name if _QUALIFIED_NAME.fullmatch(name) else self._name(name)

    def _quantity(self, amount: Any) -> Any:
        """Loading checks only those that it reads."""
        with suppress(ValueError):
            thousandths(str(amount))
            return amount
        return self._name(str(amount))

    def _struct(self, value: Json, struct: type) -> Json:
        """A condition's message is free text that can name anything, so it is left out."""
        result: Json = {}
        key, fields = value.get("key", ""), _fields(struct)
        for field, inner in value.items():
            if "key" in fields and field == "values":
                result[field] = [self._label(key, text) for text in inner]
            elif "key" in fields and field == "value":
                result[field] = self._label(key, inner)
            elif field != "message" or struct is not wire.Condition:
                result[field] = self.value(inner, fields[field], field)
        return result

    def _entry(self, field: str, key: str, text: str) -> tuple[str, str]:
        if key in _RENAMED:
            return key, _RENAMED[key](text, self._name)
        if field == "annotations" and key in NUMBER_ANNOTATIONS and _INTEGER.fullmatch(text):
            return key, text
        if field == "annotations" and key in markers.ANNOTATIONS:
            return key, self._marker(key, text)
        if field == "annotations":
            return key, self._name(text) if key in self._naming and text not in ("true", "false", "yes") else text
        if field == "disruptedPods":
            with suppress(ValueError, OverflowError):
                parse_time(text)
                return self._name(key), text
            return self._name(key), ""
        return self._key(key), self._label(key, text)

    def _marker(self, key: str, text: str) -> str:
        """One that is malformed stays so, as a name."""
        if key in markers.NODE_SELECTORS and (selector := markers.selector_in(text)) is not None:
            return ",".join(f"{self._key(label)}={self._label(label, value)}" for label, value in selector.items())
        if key in markers.TOLERATIONS and (tolerations := markers.tolerations_in(text)) is not None:
            return json.encode([self._struct(to_builtins(each), wire.Toleration) for each in tolerations]).decode()
        return text if key in markers.INJECTION_KEYS and text.lower() in markers.OFF else self._name(text)

    def _name(self, name: str) -> str:
        return name if name in NAMES else self._rename(name)

    def _key(self, key: str) -> str:
        is_kept = (
            key in KEYS or key in _RENAMED or self._read_label.fullmatch(key) or ("/" in key and key in self._texts)
        )
        return key if is_kept else self._name(key)

    def _label(self, key: str, text: str) -> str:
        if key in _RENAMED:
            return _RENAMED[key](text, self._name)
        if key in ("metadata.name", NAMESPACE_NAME_LABEL):
            return self._name(text)
        if key in markers.INJECTION_KEYS and text.lower() in markers.OFF:
            return text
        if _INTEGER.fullmatch(text) or (key and self._read_label.fullmatch(key) and key not in KEYS):
            return text
        return _ZONE_SEPARATOR.join(map(self._name, text.split(_ZONE_SEPARATOR)))

    def _image(self, image: str) -> str:
        """An image without a tag still has to match the same one with `:latest`."""
        if ":" not in image.rpartition("/")[2]:
            return self._name(image)
        repository, _, tag = image.rpartition(":")
        return f"{self._name(repository)}:{tag if tag == 'latest' else self._name(tag)}"
