"""Renames what a snapshot names, so that it can be shared and still gives the same decisions.

Any text is renamed unless this file gives a reason to keep it, so a field that is added later does not leak.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from typing import Any

from msgspec import inspect

from ..cluster import api
from ..cluster.decoding import shape_of, shape_within
from ..cluster.reading import DEFAULT_NAMESPACE
from ..cluster.relations import NAMESPACE_NAME_LABEL
from .vocabulary import Vocabulary, any_of

Json = dict[str, Any]

READABLE = (
    "amounts, counts, ports, priorities, times and the server's version",
    "resource names, scheduler names, kinds of owner and Volcano's role names",
    "label values that are whole numbers, and the name `default`",
    "Kubernetes' own label keys, taint keys and provisioners",
    "the labels and annotations that policies read, with their values",
)
# Fields whose values are Kubernetes' words and not the user's.
_WORDS = {
    *("apiVersion", "kind", "operator", "effect", "phase", "type", "status", "reason", "state", "protocol"),
    *("restartPolicy", "preemptionPolicy", "nodeAffinityPolicy", "nodeTaintsPolicy", "whenUnsatisfiable"),
    *("qosClass", "qos", "priority", "duration", "schedulerName", "accessModes", "volumeMode", "volumeBindingMode"),
}
_MEANINGFUL = {"", DEFAULT_NAMESPACE, "0.0.0.0", "system-cluster-critical", "system-node-critical"}
_OWN_KEY = re.compile(r"((node|topology|beta|failure-domain\.beta)\.)?kubernetes\.io/.*|metadata\.name")
_INTEGER = re.compile(r"[+-]?[0-9]+")
_ZONE_SEPARATOR = "__"  # in the label of a volume that spans zones


def anonymized(
    items: Sequence[tuple[type[api.Object], Json]], vocabulary: Vocabulary, naming_annotations: Collection[str]
) -> list[Json]:
    """The values of `naming_annotations` name other objects. A first pass gathers the names, to sort them."""
    met: dict[str, str] = {}

    def renamed(rename: Callable[[str], str]) -> list[Json]:
        renamer = _Renamer(rename, vocabulary, naming_annotations)
        return [renamer.value(item, shape_of(kind), "") for kind, item in items]

    renamed(lambda name: met.setdefault(name, name))
    digits = len(str(len(met)))
    # `default` is implied where a namespace or queue is left out, so it stays, and the rest sort around it.
    names = {name: f"{'a' if name < DEFAULT_NAMESPACE else 'x'}{n:0{digits}}" for n, name in enumerate(sorted(met))}
    names |= {
        f"{pod}-{volume}": f"{names.get(pod, pod)}-{names.get(volume, volume)}" for pod, volume in _ephemeral(items)
    }
    return renamed(names.__getitem__)


def _ephemeral(items: Sequence[tuple[type[api.Object], Json]]) -> Iterator[tuple[str, str]]:
    """The claim of such a volume is found by the names of its pod and itself."""
    for kind, item in items:
        for volume in item.get("spec", {}).get("volumes", ()) if kind is api.Pod else ():
            if "ephemeral" in volume:
                yield item["metadata"]["name"], volume.get("name", "")


@cache
def _fields(struct: type) -> dict[str, inspect.Type | None]:
    shape = shape_of(struct)
    assert isinstance(shape, inspect.StructType)
    return {field.encode_name: shape_within(shape, field.encode_name) for field in shape.fields}


class _Renamer:
    def __init__(self, rename: Callable[[str], str], vocabulary: Vocabulary, naming: Collection[str]) -> None:
        self._rename, self._naming = rename, naming
        self._read_label, self._texts = any_of(vocabulary.labels), vocabulary.texts

    def value(self, value: Any, shape: inspect.Type | None, field: str) -> Any:
        if isinstance(value, list):
            return [self.value(item, shape and shape_within(shape, 0), field) for item in value]
        if isinstance(value, dict) and isinstance(shape, inspect.StructType):
            return self._struct(value, _fields(shape.cls))
        if isinstance(shape, inspect.DictType) and isinstance(shape.value_type, inspect.StrType):
            return dict(self._entry(field, key, text) for key, text in value.items())
        if isinstance(value, dict):  # keyed by resource, role or percentile
            return {key: self.value(inner, shape and shape_within(shape, key), field) for key, inner in value.items()}
        if not isinstance(value, str) or not isinstance(shape, inspect.StrType) or field in _WORDS:
            return value
        if field in ("image", "names"):
            return self._image(value)
        return (
            self._key(value)
            if field in ("key", "topologyKey", "provisioner") or field.endswith("LabelKeys")
            else self._name(value)
        )

    def _struct(self, value: Json, fields: dict[str, inspect.Type | None]) -> Json:
        """A message is free text that can name anything, so it is left out."""
        result: Json = {}
        key = value.get("key", "")
        for field, inner in value.items():
            if "key" in fields and field == "values":
                result[field] = [self._label(key, text) for text in inner]
            elif "key" in fields and field == "value":
                result[field] = self._label(key, inner)
            elif field != "message":
                result[field] = self.value(inner, fields[field], field)
        return result

    def _entry(self, field: str, key: str, text: str) -> tuple[str, str]:
        if field == "annotations":
            return key, self._name(text) if key in self._naming and text not in ("true", "false", "yes") else text
        return (self._name(key), text) if field == "disruptedPods" else (self._key(key), self._label(key, text))

    def _name(self, name: str) -> str:
        return name if name in _MEANINGFUL else self._rename(name)

    def _key(self, key: str) -> str:
        is_kept = _OWN_KEY.fullmatch(key) or self._read_label.fullmatch(key) or ("/" in key and key in self._texts)
        return key if is_kept else self._name(key)

    def _label(self, key: str, text: str) -> str:
        if key in ("metadata.name", NAMESPACE_NAME_LABEL):
            return self._name(text)
        if _INTEGER.fullmatch(text) or (key and self._read_label.fullmatch(key) and not _OWN_KEY.fullmatch(key)):
            return text
        return _ZONE_SEPARATOR.join(map(self._name, text.split(_ZONE_SEPARATOR)))

    def _image(self, image: str) -> str:
        """An image without a tag still has to match the same one with `:latest`."""
        if ":" not in image.rpartition("/")[2]:
            return self._name(image)
        repository, _, tag = image.rpartition(":")
        return f"{self._name(repository)}:{tag if tag == 'latest' else self._name(tag)}"
