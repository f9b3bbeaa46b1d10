"""One object, as the API server sends it, to a change that the mirror can take."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import msgspec

from ...cluster.builder import node_of
from ...cluster.coverage import Coverage
from ...cluster.kinds.constraints import requirement
from ...cluster.kinds.kind import Kind
from ...cluster.kinds.node import NODES
from ...cluster.kinds.pod_builder import PodBuilder
from ...cluster.kinds.registry import DECODED, LISTED
from ...cluster.kinds.set_aside import SetAside
from ...cluster.model import Node, Pod, Snapshot
from ...cluster.originals import FORGOTTEN, Original
from ...cluster.sources.decoder import decode_as
from ...cluster.store import Dump, FieldError, Found
from ...cluster.table import Key
from ...cluster.workload_model import Controller
from ...core.diagnostics import InputError
from ...dsl.terms.fields import Path

PODS = LISTED["Pod"]
MOST_BUILT = 20_000  # by one builder, which remembers every shape
_NO_COVERAGE, _NO_LISTS = Coverage(), Counter[str]()  # making them would cost more than decoding an object
_FINISHED = ("Succeeded", "Failed")


class _Metadata(msgspec.Struct, rename="camel"):
    name: str = ""
    namespace: str = ""
    uid: str = ""
    resource_version: str = ""


class _Spec(msgspec.Struct, rename="camel"):
    node_name: Any = None
    scheduler_name: Any = None


class Head(msgspec.Struct):
    """What can be read of an object, even if the rest cannot."""

    metadata: _Metadata
    spec: _Spec | None = None


head_of = msgspec.json.Decoder(Head).decode


class Change(msgspec.Struct):
    kind: Kind[Any, Any]
    key: Key
    uid: str = ""
    version: int = 0  # its resourceVersion
    value: Any = None  # None if it has gone, has finished or cannot be read
    problem: str = ""  # why it cannot be read
    node_name: str = ""  # of a pod
    is_listed: bool = False  # so it may have happened long ago

    @property
    def name(self) -> str:
        return "/".join(filter(None, self.key))


class Converter:
    """Each thread needs its own."""

    def __init__(self, base: Snapshot, fields: frozenset[Path]) -> None:
        self._base, self.fields, self._built = base, fields, 0
        self._builder = PodBuilder(base, SetAside())

    def change(self, kind: Kind[Any, Any], json: bytes, head: Head, is_deleted: bool = False) -> Change:
        about = head.metadata
        version = int(about.resource_version) if about.resource_version.isdecimal() else 0
        change = Change(kind, (about.namespace if kind.namespaced else "", about.name), about.uid, version)
        change.node_name = str((head.spec and head.spec.node_name) or "")
        try:
            change.value = None if is_deleted else self._value(kind, json)
        except FieldError as fault:
            change.problem = fault.message
        except InputError as error:
            change.problem = error.diagnostics[0].message
        except (RecursionError, UnicodeError, msgspec.DecodeError):
            change.problem = "its JSON is malformed, or nested past the limit"
        return change

    def _value(self, kind: Kind[Any, Any], json: bytes) -> Any:
        found = found_of(kind, json)
        if kind is PODS:
            return None if found.body.status.phase in _FINISHED else self._with_fields(self._pod(found), json)
        convert: Callable[[Any], Any] | None = node_of if kind is NODES else kind.convert
        assert convert
        try:
            value = convert(found.body)
        except FieldError as fault:
            if (value := SetAside().other(found, fault, convert)) is None:
                raise
        if isinstance(value, Controller):  # its status changes with every pod, and placing reads only its selector
            return Controller(value.kind, value.namespace, value.name, value.selector)
        return self._with_fields(value, json) if kind is NODES else value

    def _pod(self, found: Found[Any]) -> Pod:
        self._built += 1
        if not self._built % MOST_BUILT:
            self._builder = PodBuilder(self._base, SetAside())
            requirement.cache_clear()  # it is sized for a dump, and would fill with those of workloads that have gone
        return self._builder.build(found.body, found)

    def _with_fields(self, owner: Pod | Node, json: bytes) -> Pod | Node:
        owner.original = Original(json).cut_to(type(owner).__name__, self.fields) if self.fields else FORGOTTEN
        return owner


def found_of(kind: Kind[Any, Any], json: bytes) -> Found[Any]:
    """Raises FieldError."""
    return Found(
        decode_as(json, kind.in_dump or DECODED[kind.struct]),
        Dump("<API server>", json, False, _NO_COVERAGE, lists=_NO_LISTS),
        (0, len(json)),
    )
