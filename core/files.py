"""Reading a file, or standard input, within a size limit."""

import io
import json
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from .diagnostics import InputError, Source, fail, suggest
from .quantities import show_bytes

STDIN = "-"
LARGEST_SOURCE = 16 * 2**20
LARGEST_STREAM = 3 * 2**29  # a pipe's size is known only once it is all in memory
_CHUNK = 2**20


def read_source(path: Path | str) -> Source:
    """A small text file, such as a policy or a config. `-` is standard input."""
    name = name_of(path)
    return Source(name, with_plain_newlines(decode(read_bytes(path, LARGEST_SOURCE), name)))


def name_of(path: Path | str) -> str:
    return "<stdin>" if str(path) == STDIN else str(path)


def read_bytes(path: Path | str, limit: int) -> bytes:
    try:
        if str(path) == STDIN:
            if sys.stdin is None:
                raise fail("unreadable", "standard input is closed", help="give a file in place of `-`")
            return _read_stream(sys.stdin.buffer.read, name_of(path), limit)
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise too_large(str(path), limit)
            return file.read() if size else _read_stream(file.read, str(path), limit)  # a pipe has no size
    except FileNotFoundError:
        raise fail("unreadable", f"`{path}` does not exist", help=_nearest_file(Path(path))) from None
    except OSError as error:
        raise fail("unreadable", f"cannot read `{name_of(path)}`: {(error.strerror or str(error)).lower()}") from None


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        before = Source(name, data[: error.start].decode(error.encoding, "replace").rstrip("\0"))
        span = before.line_span(before.text.count("\n") + 1)
        raise fail("encoding", f"`{name}` is not UTF-8 or UTF-16 text", span, "save it as UTF-8") from None


def with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def too_large(name: str, limit: int) -> InputError:
    message = f"`{name}` is larger than the limit of {show_bytes(limit)}"
    return fail("limit", message, help="check that it is the right file, or split it")


def _read_stream(read: Callable[[int], bytes], name: str, limit: int) -> bytes:
    gathered, limit = io.BytesIO(), min(limit, LARGEST_STREAM)
    while chunk := read(_CHUNK):
        gathered.write(chunk)
        if gathered.tell() > limit:
            raise too_large(name, limit)
    return gathered.getvalue()


def _nearest_file(path: Path) -> str | None:
    return suggest(path.name, (sibling.name for sibling in path.parent.glob("*")), most_listed=0)


def write_atomically(path: Path, data: bytes) -> None:
    """Whatever happens, the path holds either its old bytes or all the new ones. A link's target is what is written."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:200]}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise fail("unwritable", f"cannot write `{path}`: {(error.strerror or str(error)).lower()}") from None
    finally:
        with suppress(OSError):
            draft.unlink()
