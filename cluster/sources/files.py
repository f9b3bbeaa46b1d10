"""From paths to the UTF-8 bytes of each file, whatever its compression and encoding."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from ...core.diagnostics import fail
from ...core.files import STDIN, decode, name_of, read_bytes
from ..coverage import Coverage
from ..store import Dump, Extent
from . import archives, support_bundle
from .cluster_info import without_logs
from .installations import CONFIG_MAP, SIGN

LARGEST_DUMP = 4 * 2**30
_WITH_MEASURE = re.compile(r"(.+)=(\w+:\w+)")
_DUMP_SUFFIXES = (".json", ".jsonl", ".ndjson", ".yaml", ".yml")
_DUMP_OPENING = re.compile(rb'(---\s+|\{\s*")?(apiVersion|kind)"?:')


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
    """A path may end in what the file holds, as in `result.json=cpu:cores`."""
    for path in paths:
        if not os.path.exists(path) and (measured := _WITH_MEASURE.fullmatch(str(path))):
            dump = _dump(name_of(measured[1]), read_bytes(measured[1], LARGEST_DUMP))
            dump.holds = measured[2]
            yield dump
        elif str(path) != STDIN and os.path.isdir(path):
            yield from _open_folder(Path(path))
        else:
            yield from _open_file(path)


def _open_file(path: Path | str) -> list[Dump]:
    name, data = name_of(path), read_bytes(path, LARGEST_DUMP)
    if not archives.is_tar(data, name):
        return [_dump(name, data)]
    if files := archives.members(data, name, LARGEST_DUMP, lambda member: bool(support_bundle.role_of(member))):
        return _bundle({f"{name}/{member}": content for member, content in sorted(files.items())})
    message = f"`{name}` is an archive, but not a support bundle: it has no `cluster-resources`"
    raise fail("not-a-dump", message, help="unpack it, and give the folder")


def _open_folder(folder: Path) -> Iterator[Dump]:
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if not any(part.startswith(".") for part in file.relative_to(folder).parts) and file.is_file()
    ]
    if bundled := [file for file in files if support_bundle.role_of(file.as_posix())]:
        yield from _bundle({file.as_posix(): read_bytes(file, LARGEST_DUMP) for file in bundled})
    else:
        yield from (_dump(str(file), read_bytes(file, LARGEST_DUMP), True) for file in files if _is_dump(file))


def _bundle(files: dict[str, bytes]) -> list[Dump]:
    """The dumps share one coverage, so that a kind that failed in one namespace is not listed by another."""
    coverage, dumps = Coverage(), []
    for name, data in files.items():
        if not (role := support_bundle.role_of(name)):
            continue
        if role.kind == CONFIG_MAP and not (role.holds_errors or SIGN.encode() in data):
            continue
        dump = Dump(name, b"[]", coverage=coverage, kind=role.kind)
        if not role.holds_errors and data.strip():
            dump.lists[role.kind] = 1
            dump.data = dump.data if support_bundle.is_blank(data) else _dump(name, data).data
        elif not support_bundle.is_blank(data):
            coverage.unread[role.kind] = f"failed: {support_bundle.first_error(data)}"
        dumps.append(dump)
    return dumps


def _is_dump(file: Path) -> bool:
    """Folders also hold logs and notes."""
    if file.name.lower().removesuffix(".gz").endswith(_DUMP_SUFFIXES):
        return True
    try:
        with file.open("rb") as stream:
            return bool(_DUMP_OPENING.match(stream.read(100)))
    except OSError:
        return True  # so that reading it reports why


def _dump(name: str, data: bytes, in_folder: bool = False) -> Dump:
    data = archives.unpacked(data, name, LARGEST_DUMP)
    if json.detect_encoding(data) != "utf-8":
        data = decode(data, name).encode()
    dump = Dump(name, data, in_folder)
    # JSON is searched for logs only once it has failed to parse.
    return dump if dump.is_json else Dump(name, without_logs(data, name), in_folder)
