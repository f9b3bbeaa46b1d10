"""A cluster as one file, holding only what scheduling reads."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from ...cluster import wire
from ...cluster.coverage import NOT_SAVED
from ...cluster.kept_keys import KeptKeys
from ...cluster.kinds.controllers import Summarized
from ...cluster.kinds.kind import Json
from ...cluster.kinds.registry import BY_STRUCT, KINDS, PATHS
from ...cluster.model import Snapshot
from ...cluster.policies import load_shipped
from ...cluster.sources.stamp import stamp_of
from ...cluster.store import FieldError, KeyPath, Objects
from ...cluster.workloads.summaries import summary_of
from ...core.diagnostics import Diagnostic, fail
from ...core.files import write_atomically
from ...core.memory import collector_paused
from ...dsl.linker import catalog
from ...dsl.policy import Policy
from ...dsl.terms.fields import path_text
from ...dsl.terms.inputs import Input
from .anonymizer import READABLE, anonymized, anonymized_coverage
from .fields import Fields
from .inputs import READABLE_OF_INPUTS, SavedInputs
from .scheduler_configs import saved
from .secrets import secret_reads, secret_warning
from .vocabulary import LOADED_ANNOTATIONS, Vocabulary, plain_coverage, vocabulary_of

OPENING = b'{"apiVersion":"v1","kind":"List","schedpolicy":'
_WRITABLE_TIMES = range(-62135596800, 253402300800)  # the years 1 to 9999
_UNREAD_METADATA = ("generateName", "uid")
_LOOK = "look at the file before you share it"


@dataclass(frozen=True)
class SavedSnapshot:
    json: bytes
    counts: dict[str, int]  # by kind
    annotations: list[str]  # the keys that were kept
    readable: Sequence[str] | None  # what anonymizing left as it was
    unread: dict[str, str]  # by kind, each with its cause
    warnings: list[Diagnostic]
    fields: list[str]  # the paths that were kept for `field`
    inputs: list[str]


def check_name(file: str) -> None:
    if not file.lower().endswith((".json", ".json.gz")):
        raise fail("usage", f"a snapshot cannot be called `{file}`", help="end the name in `.json` or `.json.gz`")


def save(captured: SavedSnapshot, file: str) -> None:
    is_packed = file.lower().endswith(".gz")
    write_atomically(Path(file), gzip.compress(captured.json, 6, mtime=0) if is_packed else captured.json)


@collector_paused()
def capture(
    snapshot: Snapshot,
    objects: Objects,
    policies: Sequence[Policy] = (),
    anonymize: bool = False,
    with_secrets: bool = False,
) -> SavedSnapshot:
    """`policies` are those beyond the shipped ones whose annotations and labels are to be kept."""
    vocabulary = vocabulary_of(policies)
    if not (with_secrets or anonymize):
        vocabulary.refuse_any_annotation("saved")
    secret = secret_reads(snapshot, vocabulary.fields, vocabulary.inputs)
    inputs = SavedInputs(snapshot, vocabulary, {each.name for each in secret if isinstance(each, Input)}, with_secrets)
    vocabulary.annotations |= _shipped().annotations
    vocabulary.labels |= _shipped().labels
    vocabulary.texts |= _shipped().texts
    _check_time(snapshot.observed_at, objects)
    wanted, kept = vocabulary.annotation_keys, set[str]()
    fields = Fields(snapshot, [read for read in vocabulary.fields if with_secrets or read not in secret])
    items = [(type(body), _written(body, wanted, kept)) for body in _bodies(snapshot, objects, anonymize)]
    fields.add_to(items)
    # The time is the snapshot's, so that leaving objects out does not move `now`.
    installed = tuple(saved(each, snapshot.coverage.version, anonymize) for each in snapshot.coverage.installed)
    coverage = replace(plain_coverage(snapshot.coverage), captured_at=snapshot.observed_at, installed=installed)
    if anonymize and not all(BY_STRUCT[kind].can_be_renamed for kind, _ in items):
        items = [(kind, item) for kind, item in items if BY_STRUCT[kind].can_be_renamed]
        left_out = {kind.name: NOT_SAVED for kind in KINDS if not kind.can_be_renamed}
        coverage = replace(coverage, listed=coverage.listed - left_out.keys(), unread=coverage.unread | left_out)
    written = [item for _, item in items]
    if anonymize:
        written, names = anonymized(items, vocabulary, LOADED_ANNOTATIONS, fields)
        inputs.anonymize(names, written)
    coverage.saved_fields = fields.saved
    labels = frozenset(vocabulary.labels) if anonymize else None
    keys = KeptKeys(frozenset(vocabulary.annotations | LOADED_ANNOTATIONS), labels)
    coverage.kept_keys = keys.shared_with(snapshot.kept_keys())
    inputs.add_to(coverage)
    stamp = msgspec.json.encode(stamp_of(anonymized_coverage(coverage) if anonymize else coverage))
    lines = b",\n".join(map(msgspec.json.encode, written))
    json = b'%s%s,"items":[\n%s\n]}\n' % (OPENING, stamp, lines)
    warnings = vocabulary.warnings("kept", _LOOK) + fields.warnings()
    fate = ("was kept", _LOOK) if with_secrets else ("was left out", "read less of it, or add `--with-secrets`")
    warnings += [secret_warning(each, *fate) for each in secret]
    warnings += [*snapshot.inputs.warnings(policies), *inputs.warnings]
    counts = Counter(kind.__name__ for kind, _ in items)
    readable = (*READABLE, *[READABLE_OF_INPUTS] * bool(inputs.names)) if anonymize else None
    paths = sorted(map(path_text, fields.saved.paths))
    return SavedSnapshot(json, dict(counts), sorted(kept), readable, coverage.unread, warnings, paths, inputs.names)


@cache
def _shipped() -> Vocabulary:
    return vocabulary_of(map(load_shipped, catalog.shipped()))


def _check_time(moment: int | None, objects: Objects) -> None:
    """With its zone, a time can be written that lies outside the years 1 to 9999 in UTC."""
    if moment is None or moment in _WRITABLE_TIMES:
        return
    message, advice = "a snapshot's time must lie in the years 1 to 9999, in UTC", "correct the newest time in the dump"
    for found in objects.found.values():
        for path, time in _times(msgspec.to_builtins(found.body, builtin_types=[datetime]), ()):
            if wire.seconds(time) == moment:
                raise found.error(FieldError(path, "out-of-range", message, advice))
    raise fail("out-of-range", message, help="correct `capturedAt` in the dump")


def _times(value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, datetime]]:
    if isinstance(value, datetime):
        yield path, value
    elif isinstance(value, dict | list | tuple):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _times(inner, (*path, step))


def _bodies(snapshot: Snapshot, objects: Objects, anonymize: bool) -> Iterator[wire.Object]:
    pods = {(pod.namespace, pod.name) for pod in (*snapshot.pods, *snapshot.finished)}
    for (kind, namespace, name), found in objects.found.items():
        if issubclass(kind, Summarized):
            known = None if anonymize else snapshot.table(kind.__name__).get((namespace, name))
            yield msgspec.structs.replace(found.body, schedpolicy=summary_of(known) if known else None)
        elif BY_STRUCT[kind].is_listed and (kind is not wire.Pod or (namespace, name) in pods):
            yield found.body


def _written(body: wire.Object, wanted: re.Pattern[str], kept: set[str]) -> Json:
    kind = BY_STRUCT[type(body)]
    head = {"apiVersion": kind.api_version, "kind": kind.written_as}
    item: Json = head | msgspec.json.decode(msgspec.json.encode(body)) | head
    declared = PATHS[kind.name].tree.get("metadata", ()) if kind.name in PATHS else ()
    for key in _UNREAD_METADATA:
        if key not in declared:
            item["metadata"].pop(key, None)
    if kind.trim:
        kind.trim(body, item)
    _drop_annotations(item, wanted, kept)
    return item


def _drop_annotations(value: Any, wanted: re.Pattern[str], kept: set[str]) -> None:
    """At any depth, since templates have metadata too."""
    if isinstance(value, dict) and isinstance(found := value.get("annotations"), dict):
        value["annotations"] = {
            key: text for key, text in found.items() if key != wire.LAST_APPLIED and wanted.fullmatch(key)
        }
        kept.update(value["annotations"])
        if not value["annotations"]:
            del value["annotations"]
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict | list):
            _drop_annotations(inner, wanted, kept)
