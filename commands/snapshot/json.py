"""What `snapshot -o json` prints."""

from collections.abc import Sequence

from msgspec import Struct

from ...core.diagnostics import Diagnostic
from ...report.json import Message, diagnostics_json
from .run import SavedSnapshot


class Document(Struct):
    file: str
    objects: dict[str, int]
    annotations: list[str]
    readable: Sequence[str] | None
    unread: dict[str, str]
    fields: list[str]
    inputs: list[str]
    warnings: list[Message]


def document(saved: SavedSnapshot, file: str, warnings: Sequence[Diagnostic]) -> Document:
    held = saved.counts, saved.annotations, saved.readable, saved.unread, saved.fields, saved.inputs
    return Document(file, *held, diagnostics_json(warnings))
