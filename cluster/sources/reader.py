"""Files to typed Kubernetes objects."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from sys import intern
from typing import Any, NoReturn, cast

import msgspec
from msgspec.structs import replace

from ...core.diagnostics import Diagnostic, Span, fail
from ...core.files import decode
from ...core.memory import collector_paused
from ..kinds.kind import Kind
from ..kinds.node import Node
from ..kinds.registry import BY_STRUCT, DECODED, KINDS, WORKLOADS, kind_named
from ..store import DEFAULT_NAMESPACE, MOST_WARNINGS, Dump, FieldError, Found, KeyPath, Objects, given
from ..wire import Object, Part, Pod
from .decoder import decode_as, decoder_for
from .files import Item, item_kind, open_dumps
from .installations import CONFIG_MAP, SIGN, installations, take_config_map
from .json_items import json_items
from .other_kinds import letters_of, other_of
from .partial import partial_source
from .prometheus import is_result
from .simulator import export_items
from .top import is_top
from .unknown_keys import proofread
from .usage import as_metrics

MOST_PROOFREAD = 200  # workloads in one file; a longer one was not written by hand
USE_KUBECTL_GET = "use the output of `kubectl get`, as in `kubectl get nodes,pods -A -o json`"
_KUBECTL_TEXT = re.compile(rb"\s*(Name: {2,}\S|NAME(SPACE)? {2,}[A-Z])")
_UNREADABLE = (RecursionError, UnicodeDecodeError, msgspec.DecodeError)


class _Header(Part, frozen=True):
    api_version: str = ""
    kind: str = ""


class _Name(Part, frozen=True):
    name: str = ""
    namespace: str = ""


class _Identity(_Header, frozen=True):
    metadata: _Name = _Name()


_identity = msgspec.json.Decoder(_Identity).decode


class _Items(Part, frozen=True):
    items: tuple[Any, ...] = ()


class _InMemory(Found[Any], frozen=True, kw_only=True):
    locate: Callable[[KeyPath, bool], Span]
    is_in_file = False

    def span(self, path: KeyPath = (), at_key: bool = False) -> Span:
        return self.locate(path, at_key)


class _Encoded(Found[Any], frozen=True):
    """Keeps only the JSON and its struct. A cluster's objects cost far more to hold at once than to decode in turn."""

    @property
    def body(self) -> Any:
        try:
            return decode_as(self.json, self.kept)
        except FieldError as fault:
            raise self.error(fault) from None
        except _UNREADABLE as error:
            _refuse(self.dump, error)


def read_objects(paths: Iterable[Path | str], proofreading: bool = False) -> Objects:
    """`proofreading` is for manifests. It warns of misspelt and repeated keys, and keeps objects of other kinds."""
    return read_dumps(open_dumps(paths), proofreading)


def read_dumps(dumps: Iterable[Dump], proofreading: bool = False) -> Objects:
    objects, read = Objects(), []
    with collector_paused():
        for dump in _usage_last(dumps):
            try:
                if is_usage(dump):
                    dump = as_metrics(dump, objects)
                _read_dump(dump, objects, proofreading)
            except _UNREADABLE as error:
                _refuse(dump, error)
            dump.coverage.listed |= dump.lists.keys() - dump.coverage.unread.keys()
            objects.coverage.add(dump.coverage)
            objects.warnings += dump.warnings
            read.append(dump)
        objects.coverage.partial = partial_source(objects, read)
        objects.coverage.installed = installations(objects)
    return objects


def _refuse(dump: Dump, error: Exception) -> NoReturn:
    if isinstance(error, RecursionError):
        message = "the values in this file are nested past the limit"
        raise fail("limit", message, dump.source.line_span(1), "flatten them") from None
    decode(dump.data, dump.name)  # the syntax was sound, so the bytes are at fault: this locates them
    raise error


def is_usage(dump: Dump) -> bool:
    return is_top(dump) or is_result(dump)


def _usage_last(dumps: Iterable[Dump]) -> Iterator[Dump]:
    """Tables and series are matched to the nodes and pods of the other files."""
    waiting = []
    for dump in dumps:
        if is_usage(dump):
            waiting.append(dump)
        else:
            yield dump
    yield from waiting


def take_object(
    value: dict[str, Any], locate: Callable[[KeyPath, bool], Span], is_custom: Callable[[str, str], bool] | None = None
) -> Objects:
    """One object that no file holds as it stands, proofread. `locate` stands in for `Found.span`.

    `is_custom` tells, by kind and API version, which other kinds are welcome.
    """
    json = msgspec.json.encode(value)
    found, objects = _InMemory(None, Dump("", json), (0, 0), json, locate=locate), Objects()
    try:
        header = decode_as(json, _Header)
        if not (kind := kind_named(given(header.kind, ("kind",)), header.api_version)):
            if is_custom and is_custom(header.kind, header.api_version):
                other = other_of(json, header.kind, header.api_version, "")
                return Objects({other.key: replace(found, kept=other)})
            message = f"scheduling reads no `{f'{header.api_version} {header.kind}'.strip()}`"
            raise FieldError(("kind",), "unknown-name", message, "check `kind` and `apiVersion`, or remove the object")
        body = decode_as(json, DECODED[kind])
        given(body.metadata.name, ("metadata", "name"))
    except FieldError as fault:
        raise found.error(fault) from None
    objects.found[kind, *BY_STRUCT[kind].key(body)] = replace(found, kept=body)
    if kind in WORKLOADS:
        objects.warnings += map(found.diagnostic, proofread(json, kind))
    return objects


def items_of(dump: Dump, warnings: list[Diagnostic]) -> Iterator[Item]:
    if text := _KUBECTL_TEXT.match(dump.data):
        span = Span(dump.source, dump.position(text.start(1)), dump.position(text.end(1)))
        raise fail("not-a-dump", "this is kubectl's text for people, which leaves facts out", span, USE_KUBECTL_GET)
    if not dump.data or dump.data.isspace():
        advice = "check that the command that wrote it succeeded"
        warnings.append(Diagnostic("empty-file", f"`{dump.name}` is empty", help=advice, severity="warning"))
    if dump.is_json:
        return export_items(dump, warnings) or json_items(dump)
    from .yaml_items import yaml_items  # importing yaml is slow

    return yaml_items(dump, warnings)


def _read_dump(dump: Dump, objects: Objects, proofreading: bool) -> None:
    body: Object | None = None
    to_proofread = MOST_PROOFREAD if proofreading else 0
    for item in items_of(dump, objects.warnings):
        item.kind = item.kind or dump.kind
        body = body and _decode_like(item, body)
        if body is None and not proofreading and _keep_encoded(item, dump, objects):
            continue
        try:
            body = body or _decode(item, dump, objects, proofreading)
            if body is None:
                continue
            if not body.metadata.name:
                body = _with_generated_name(body, f"{dump.name} {len(objects.found)}")
        except FieldError as fault:
            raise Found(None, dump, item.extent).error(fault) from None
        declared = BY_STRUCT[type(body)]
        keeps_json = declared.with_json or declared.is_required or (proofreading and declared.is_workload)
        found: Found[Any] = Found(body, dump, item.extent, item.json if keeps_json else b"")
        kind = declared.struct
        objects.found[kind, *declared.key(body)] = found
        if kind is Pod and SIGN in body.metadata.name:
            objects.scheduler_pods[declared.key(body)] = item.json
        if to_proofread and kind in WORKLOADS:
            to_proofread -= 1
            typos = islice(proofread(bytes(item.json), kind), max(MOST_WARNINGS - len(objects.warnings), 0))
            objects.warnings += map(found.diagnostic, typos)


def _keep_encoded(item: Item, dump: Dump, objects: Objects) -> bool:
    """False for an object that is to be decoded now, as is any that has something odd about its kind or name."""
    try:
        head = _identity(item.json)
    except msgspec.ValidationError:
        return False
    kind, name = _read_once(head.kind or item.kind, head.api_version or item.api_version), head.metadata.name
    if not (kind and name):
        return False
    namespace = intern(head.metadata.namespace or DEFAULT_NAMESPACE) if kind.namespaced else ""
    struct = kind.struct
    objects.found[struct, namespace, name] = _Encoded(kind.in_dump or DECODED[struct], dump, item.extent, item.json)
    if struct is Pod and SIGN in name:
        objects.scheduler_pods[namespace, name] = item.json
    return True


@lru_cache(maxsize=256)
def _read_once(name: str, api_version: str) -> Kind[Any, Any] | None:
    """The kind, if building a snapshot looks at each of its objects only once. Nodes and metrics are read again."""
    if (struct := kind_named(name, api_version)) is None or struct is Node:
        return None
    kind = BY_STRUCT[struct]
    return kind if struct is Pod or (kind.convert and not (kind.measure or kind.measured_at)) else None


def _decode_like(item: Item, previous: Object) -> Object | None:
    """Objects come in runs of one kind, so guessing the kind saves a pass over nearly every one."""
    if not (previous.kind or item.kind == type(previous).__name__):
        return None
    try:
        body: Object = decoder_for(cast(type, type(previous))).decode(item.json)
    except msgspec.ValidationError:
        return None
    return body if body.kind == previous.kind and body.api_version == previous.api_version else None


def _decode(item: Item, dump: Dump, objects: Objects, is_manifest: bool) -> Object | None:
    is_map = bytes(memoryview(item.json)[:1]) == b"{"
    header = decode_as(item.json, _Header) if is_map else _Header()
    name, api_version = header.kind or item.kind, header.api_version or item.api_version
    if kind := kind_named(name, api_version):
        return decode_as(item.json, (not is_manifest and BY_STRUCT[kind].in_dump) or DECODED[kind])
    if item_kind(name) is not None and decode_as(item.json, _Items).items:
        raise FieldError(("kind",), "not-a-dump", "a list cannot hold another list", "move its items to the outer list")
    if meant := _kind_meant(name, api_version):
        raise FieldError(("kind",), "unknown-name", f"there is no kind `{name}`", f"did you mean `{meant}`?")
    if name == CONFIG_MAP and is_map and not is_manifest:
        take_config_map(item.json, dump, objects)
    if name:
        objects.other_kinds.setdefault(f"{name} ({api_version})", Found(name, dump, item.extent))
        if is_manifest and is_map:
            other = other_of(bytes(item.json), name, api_version, f"{dump.name} {len(objects.found)}")
            objects.found[other.key] = Found(other, dump, item.extent, item.json)
        return None
    advice = "add a `kind`, such as `kind: Pod`" if header.api_version else USE_KUBECTL_GET
    fault = FieldError((), "not-a-dump", "this is not a Kubernetes object: it has no `kind`", advice)
    if header.api_version or not dump.in_folder:
        raise fault
    if not any(warning.span and warning.span.source.name == dump.name for warning in objects.warnings[-1:]):
        objects.warnings.append(Found(None, dump, item.extent).diagnostic(fault))
    return None


@lru_cache(maxsize=256)
def _kind_meant(name: str, api_version: str) -> str | None:
    """Skipping `node` or `Node ` as an unrelated kind would silently lose the object."""
    letters = letters_of(name)
    known = (kind.name for kind in KINDS)
    return next((kind for kind in known if kind.lower() == letters and kind_named(kind, api_version)), None)


def _with_generated_name(body: Object, seed: str) -> Object:
    if not body.metadata.generate_name:
        message = f"this {type(body).__name__} has no name"
        raise FieldError(("metadata",), "missing-field", message, "add `name` under `metadata`", at_key=True)
    name = body.metadata.generate_name + sha256(os.fsencode(seed)).hexdigest()[:12]
    return replace(body, metadata=replace(body.metadata, name=name))
