"""The one key that a saved snapshot has beyond a Kubernetes List. Every released version of it must stay readable."""

from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import msgspec

from ...core.diagnostics import fail
from ...dsl.terms.fields import parse_path, path_text
from ..coverage import NOT_SAVED, Coverage, Installation
from ..kept_keys import KeptKeys
from ..kinds.registry import FACTS, LISTED, RECORDS
from ..originals import Saved
from ..versions import numbers_of
from ..wire import Time, seconds

FORMAT_VERSION = 1
# Fields of the language's own records that not every writer has saved.
_OF_JOBS = [("Job", "annotations"), *(("Queue", name) for name in ("parent", "declared_deserved", "reclaimable"))]
_ALWAYS_SAVED = {"Pod.container_rows", "Pod.overhead"}  # since before any fact read them
_KNOWN = [*FACTS, *((record.name, name) for record in RECORDS for name, _ in record.fields), *_OF_JOBS]


class _Versioned(msgspec.Struct, rename="camel"):
    format_version: int


class Stamp(_Versioned):
    captured_at: Time | None = None
    server_version: str | None = None
    listed: list[str] = []
    unread: dict[str, str] = {}
    partial: str | None = None
    kinds: list[str] | None = None  # all that its writer would have saved
    facts: dict[str, list[str]] | None = None  # by entity or record
    kubelet_version: str | None = None
    schedulers: tuple[Installation, ...] = ()
    fields: list[str] = []  # the paths that were saved for `field`
    renamed_fields: list[str] = []
    inputs: dict[str, msgspec.Raw] = {}
    sensitive_inputs: list[str] = []
    renamed_inputs: list[str] | None = None
    annotations: list[str] = []
    labels: list[str] = []


class _Contents(msgspec.Struct):
    kinds: list[str]
    facts: dict[str, list[str]]


@cache
def _unlisted() -> _Contents:
    """What a snapshot holds if its stamp does not say. A new fact joins only if those files have all it needs."""
    return msgspec.json.decode(Path(__file__).with_name("unlisted_facts.json").read_bytes(), type=_Contents)


def stamp_of(coverage: Coverage) -> Stamp:
    moment = None if coverage.captured_at is None else datetime.fromtimestamp(coverage.captured_at, UTC)
    facts: dict[str, list[str]] = {}
    for owner, name in _KNOWN:
        if f"{owner}.{name}" not in coverage.unsaved:
            facts.setdefault(owner, []).append(name)
    held = sorted(coverage.listed), coverage.unread, coverage.partial, list(LISTED), facts
    saved, renamed = (sorted(map(path_text, paths)) for paths in coverage.saved_fields or Saved())
    since = coverage.kubelet_version, coverage.installed, saved, renamed
    inputs = {name: msgspec.Raw(json) for name, json in (coverage.inputs or {}).items()}
    marks = (
        sorted(coverage.sensitive_inputs),
        None if coverage.renamed_inputs is None else sorted(coverage.renamed_inputs),
    )
    annotations, labels = (sorted(keys or ()) for keys in coverage.kept_keys or KeptKeys())
    return Stamp(FORMAT_VERSION, moment, coverage.server_version, *held, *since, inputs, *marks, annotations, labels)


def read_stamp(json: msgspec.Raw | bytes, file: str) -> Coverage:
    try:
        if (version := msgspec.json.decode(json, type=_Versioned).format_version) > FORMAT_VERSION:
            message = f"`{file}` is a snapshot of format {version}, and this schedpolicy reads up to {FORMAT_VERSION}"
            raise fail("newer-format", message, help="upgrade schedpolicy")
        stamp = msgspec.json.decode(json, type=Stamp)
        saved = Saved(*(frozenset(map(parse_path, paths)) for paths in (stamp.fields, stamp.renamed_fields)))
    except (msgspec.ValidationError, ValueError) as error:
        message = f"the `schedpolicy` key of `{file}` is damaged: {error}"
        raise fail("wrong-type", message, help="take the snapshot again") from None
    kinds = _unlisted().kinds if stamp.kinds is None else stamp.kinds
    left_out = LISTED.keys() - kinds
    unread = {kind: NOT_SAVED for kind in LISTED if kind in left_out} | stamp.unread
    listed = set(stamp.listed) - left_out  # its writer may have read a kind, and still not saved it
    unsaved = _unsaved(_unlisted().facts, _unlisted().kinds) if stamp.facts is None else _unsaved(stamp.facts, kinds)
    kubelet = numbers_of(stamp.kubelet_version)
    held = listed, unread, seconds(stamp.captured_at), stamp.server_version, stamp.partial, unsaved, kubelet
    inputs = {name: bytes(json).decode(errors="replace") for name, json in stamp.inputs.items()}
    coverage = Coverage(*held, installed=stamp.schedulers, saved_fields=saved, inputs=inputs)
    coverage.sensitive_inputs = frozenset(stamp.sensitive_inputs)
    coverage.renamed_inputs = None if stamp.renamed_inputs is None else frozenset(stamp.renamed_inputs)
    labels = None if stamp.renamed_inputs is None else frozenset(stamp.labels)
    coverage.kept_keys = KeptKeys(frozenset(stamp.annotations), labels)
    return coverage


def _unsaved(facts: dict[str, list[str]], kinds: list[str]) -> frozenset[str]:
    """A newer fact is still there if it is worked out from attributes that saved facts read.

    One that reads a saved kind may read a field of it that was dropped. A newer kind is reported by its own name.
    """
    newer = {(owner, name) for owner, name in _KNOWN if name not in facts.get(owner, ())}
    held = {read for key, fact in FACTS.items() if key not in newer and not fact.path for read in fact.reads}
    held |= _ALWAYS_SAVED

    def is_lost(read: str) -> bool:
        return read not in held if "." in read else read in kinds and read not in ("Pod", "Node")

    def is_lacking(key: tuple[str, str]) -> bool:
        if key not in FACTS:  # a record that is new as a whole is reached only through something else that is new
            return key[0] in facts or key in _OF_JOBS
        reads = FACTS[key].reads
        return any(map(is_lost, reads)) and all(read in kinds for read in reads if read in LISTED)

    return frozenset(map(".".join, filter(is_lacking, newer)))
