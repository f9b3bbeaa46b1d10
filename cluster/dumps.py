"""From paths to the UTF-8 bytes of each file, whatever its compression and encoding."""

import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import msgspec

from ..core.diagnostics import Source, fail
from ..core.files import STDIN, decode, name_of, read_bytes, too_large, with_plain_newlines
from .coverage import Coverage

LARGEST_DUMP = 4 * 2**30
_UNPACKED_AT_ONCE = 2**30
_GZIP_MAGIC = b"\x1f\x8b"
_DUMP_SUFFIXES = (".json", ".jsonl", ".ndjson", ".yaml", ".yml")
_DUMP_OPENING = re.compile(rb'(---\s+|\{\s*")?(apiVersion|kind)"?:')
_JSON_OPENING = re.compile(rb'\s*(\[\s*)?(\{\s*["}]|\])')

Extent = msgspec.Raw | tuple[int, int]  # an object's own bytes in JSON; its range of characters in YAML


@dataclass(eq=False)
class Dump:
    name: str
    data: bytes = field(repr=False)
    in_folder: bool = False
    coverage: Coverage = field(default_factory=Coverage)

    @cached_property
    def is_json(self) -> bool:
        return bool(_JSON_OPENING.match(self.data))

    @cached_property
    def source(self) -> Source:
        """Only a diagnostic needs the text, which for a large dump is costly."""
        return Source(self.name, _text(self.data))

    def position(self, offset: int) -> int:
        """From a count of bytes to an index into `source`."""
        return len(_text(self.data[:offset]))

    def range_of(self, extent: Extent) -> tuple[int, int]:
        if isinstance(extent, tuple):
            return extent
        start = self.position(self.data.rfind(extent))  # of two equal objects, the last is the one kept
        return start, start + len(_text(bytes(extent)))


class Item(msgspec.Struct, gc=False):
    """One object of a dump as JSON, with the kind and version that its list implies."""

    json: msgspec.Raw | bytes
    extent: Extent
    kind: str = ""
    api_version: str = ""


def item_kind(list_kind: object) -> str | None:
    """`Pod` for a `PodList`, empty for a `List`, None for what is no list."""
    return list_kind.removesuffix("List") if isinstance(list_kind, str) and list_kind.endswith("List") else None


def open_dumps(paths: Iterable[Path | str]) -> Iterator[Dump]:
    for path in paths:
        if str(path) != STDIN and os.path.isdir(path):
            yield from (_open(file, in_folder=True) for file in _dumps_in(Path(path)))
        else:
            yield _open(path, in_folder=False)


def _dumps_in(folder: Path) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if not hidden and file.is_file() and _is_dump(file):
            yield file


def _is_dump(file: Path) -> bool:
    """Folders also hold logs and notes."""
    if file.name.lower().removesuffix(".gz").endswith(_DUMP_SUFFIXES):
        return True
    try:
        with file.open("rb") as stream:
            return bool(_DUMP_OPENING.match(stream.read(100)))
    except OSError:
        return True  # so that reading it reports why


def _open(path: Path | str, in_folder: bool) -> Dump:
    name, data = name_of(path), read_bytes(path, LARGEST_DUMP)
    if data.startswith(_GZIP_MAGIC):
        data = _unpack(data, name)
    if json.detect_encoding(data) != "utf-8":
        data = decode(data, name).encode()
    return Dump(name, data, in_folder)


def _unpack(packed: bytes, name: str) -> bytes:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(packed)) as stream:
            data = stream.read(_UNPACKED_AT_ONCE)
            size = stream.seek(LARGEST_DUMP + 1)  # measures the rest without keeping it
            if size > LARGEST_DUMP:
                raise too_large(name, LARGEST_DUMP)
        return data if len(data) == size else gzip.decompress(packed)
    except (OSError, EOFError, zlib.error):
        raise fail("truncated", f"`{name}` is a damaged or unfinished gzip file", help="write it again") from None


def _text(data: bytes) -> str:
    return with_plain_newlines(data.decode(errors="replace"))
