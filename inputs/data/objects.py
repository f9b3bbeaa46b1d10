"""Inputs that name objects of the cluster: a ConfigMap's key, or all of a kind."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import msgspec

from ...cluster.data.bindings import Data
from ...cluster.data.cells import Untyped
from ...cluster.sources import kubectl
from ...cluster.sources.installations import CONFIG_MAP
from ...cluster.sources.live import LISTING_SECONDS
from ...cluster.sources.reader import is_usage, items_of
from ...cluster.store import DEFAULT_NAMESPACE, Dump, Found
from ...core.boundary import is_private
from ...core.diagnostics import Source, Span, fail, suggest
from ...core.documents.cursor import KeyPath
from ...dsl.terms.inputs import Input, Origin
from .documents import read_text


class _Name(msgspec.Struct):
    name: str = ""
    namespace: str = ""


class _Head(msgspec.Struct, rename="camel"):
    api_version: str = ""
    kind: str = ""
    metadata: _Name = msgspec.field(default_factory=_Name)


def objects_data(
    origin: Origin, dumps: Callable[[], Iterable[Dump]], flags: Sequence[str] | None, span: Span
) -> Data | None:
    """Files go on top of the live cluster, which `flags` choose. None if neither has what is named."""
    kind, _, group = (origin.kind or CONFIG_MAP).partition(".")
    if kind.lower() in ("secret", "secrets"):
        raise fail("wrong-type", "an input cannot read Secrets", span, "put the data in a ConfigMap or a file")
    live = [] if flags is None else [_live(origin, flags, span)]
    found = dict(pair for dump in (*live, *dumps()) for pair in _objects(dump, kind, group))
    if origin.kind:
        return Data(partial(_listed, [found[key] for key in sorted(found)]), origin) if found or live else None
    namespace, name = origin.config_map.split("/")
    return Data(partial(_key, origin, one), origin) if (one := found.get((namespace, name))) else None


def _live(origin: Origin, flags: Sequence[str], span: Span) -> Dump:
    namespace, _, name = origin.config_map.partition("/")
    asked = [origin.kind, "-A"] if origin.kind else ["configmap", name, "-n", namespace, "--ignore-not-found"]
    reply = kubectl.run(kubectl.command_for(["get", *asked, "-o", "json"], flags), LISTING_SECONDS)
    if not reply.is_fine:
        message = f"cannot read `{origin.kind or origin.config_map}`: {'; '.join(reply.errors) or 'kubectl failed'}"
        raise fail("unreadable", message, span, f"check that `kubectl get {' '.join(asked)}` works")
    return Dump("<kubectl get>", reply.output.strip() or b"[]")


def _objects(dump: Dump, kind: str, group: str) -> Iterator[tuple[tuple[str, str], Found[Any]]]:
    """A saved snapshot has only some fields of its objects, so it gives none."""
    for item in () if is_usage(dump) else items_of(dump, []):
        if dump.coverage.inputs is not None:
            return
        try:
            head = msgspec.json.decode(item.json, type=_Head)
        except msgspec.ValidationError:
            continue
        its_group = (head.api_version or item.api_version).rpartition("/")[0]
        if (head.kind or item.kind or dump.kind) == kind and group in ("", its_group):
            value = json.loads(bytes(item.json), parse_int=str, parse_float=str)
            yield (head.metadata.namespace or DEFAULT_NAMESPACE, head.metadata.name), Found(value, dump, item.extent)


def _listed(found: Sequence[Found[Any]], wanted: Input) -> Untyped:
    def locate(path: KeyPath) -> Span:
        return found[int(path[0])].span(path[1:]) if path else wanted.span

    return Untyped([each.body for each in found], locate)


def _key(origin: Origin, found: Found[Any], wanted: Input) -> Untyped:
    data = found.body.get("data")
    if not isinstance(text := data.get(origin.key) if isinstance(data, dict) else None, str):
        advice = suggest(origin.key, data) if isinstance(data, dict) and not is_private(found.dump.name) else None
        raise fail("missing-key", f"the ConfigMap `{origin.config_map}` has no key `{origin.key}`", wanted.span, advice)
    return read_text(Source(f"ConfigMap {origin.config_map}/{origin.key}", text, is_private(found.dump.name)), wanted)
