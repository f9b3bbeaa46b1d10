"""The objects in a JSON dump, each as a view of the dump's own bytes."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ...core.diagnostics import InputError, Span, fail
from ..store import Dump
from .cluster_info import without_logs
from .files import Item, item_kind
from .stamp import read_stamp


class _Envelope(msgspec.Struct, rename="camel", gc=False):
    api_version: Any = None
    kind: Any = None
    items: list[msgspec.Raw] | dict[str, Any] | str | float | bool | None = None  # any custom resource may have one
    schedpolicy: msgspec.Raw = msgspec.Raw()


_envelopes = msgspec.json.Decoder(_Envelope | list[msgspec.Raw])
_values = msgspec.json.Decoder(msgspec.Raw)


def json_items(dump: Dump) -> Iterator[Item]:
    """`decode_lines` takes any values that follow each other, so it reads JSON Lines and appended dumps alike."""
    try:
        envelopes = _envelopes_of(dump)
        lists = [_as_list(envelope) for envelope in envelopes]
        whole = _values.decode_lines(dump.data) if None in lists else []
    except msgspec.DecodeError as error:
        raise _syntax_error(dump, str(error)) from None
    for index, (envelope, found) in enumerate(zip(envelopes, lists, strict=True)):
        if isinstance(envelope, _Envelope) and envelope.schedpolicy and envelope.kind == "List":
            dump.coverage.add(stamped := read_stamp(envelope.schedpolicy, dump.name))
            dump.coverage.saved_fields = stamped.saved_fields
        if isinstance(envelope, _Envelope) and (listed := item_kind(envelope.kind)):
            dump.lists[listed] += 1
        members, kind, api_version = found or ([whole[index]], "", "")
        for member in members:
            yield Item(member, member, kind, api_version)


def _envelopes_of(dump: Dump) -> list[_Envelope | list[msgspec.Raw]]:
    try:
        return _envelopes.decode_lines(dump.data)
    except msgspec.DecodeError:
        dump.data = without_logs(dump.data, dump.name)
        return _envelopes.decode_lines(dump.data)


def _as_list(envelope: _Envelope | list[msgspec.Raw]) -> tuple[list[msgspec.Raw], str, str] | None:
    if isinstance(envelope, list):
        return envelope, "", ""
    kind = item_kind(envelope.kind)
    if isinstance(envelope.items, list) and (kind is not None or envelope.kind is None):
        return envelope.items, kind or "", str(envelope.api_version or "") if kind else ""
    return None


def _syntax_error(dump: Dump, problem: str) -> InputError:
    source = dump.source
    if "truncated" in problem:
        end = len(source.text.rstrip())
        message = "the file ends in the middle of a JSON value"
        return fail("truncated", message, Span(source, end - 1, end), "it was cut short: write it again")
    place = re.search(r"(?:JSON is malformed: )?(.*) \(byte (\d+)\)", problem)
    if not place:
        message = "every JSON value in the file must be an object or a list of them"
        return fail("syntax", message, source.line_span(1), "write it with `kubectl get -o json`")
    start = min(dump.position(int(place[2])), len(source.text) - 1)
    advice = "look for a missing or extra comma, quote or bracket here, or for text that is not part of the dump"
    if "{{" in source.text[max(start - 2, 0) : start + 2]:
        advice = "if this is a template, render the chart first"
    return fail("syntax", f"this is not JSON: {place[1]}", Span(source, start, start + 1), advice)
