"""Reading a file, or standard input, within a size limit; and writing one safely."""

import io
import json
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from .boundary import is_inside, note_reading, real
from .diagnostics import InputError, Source, fail, suggest
from .quantities import show_bytes

STDIN = "-"
LARGEST_SOURCE = 16 * 2**20
LARGEST_STREAM = 3 * 2**29  # a pipe's size is known only once it is all in memory
_CHUNK = 2**20


class Inline(str):
    """A file that is only in memory. It passes for a path, as its name."""

    data: bytes

    def __new__(cls, name: str, data: bytes = b"") -> "Inline":
        made = super().__new__(cls, name)
        made.data = data
        return made


def read_source(path: Path | str, name: str | None = None) -> Source:
    """A small text file, such as a policy or a config, to be shown as `name`. `-` is standard input."""
    name = name or name_of(path)
    return Source(name, with_plain_newlines(decode(read_bytes(path, LARGEST_SOURCE, name), name)))


def name_of(path: Path | str) -> str:
    return "<stdin>" if str(path) == STDIN else str(path)


def read_bytes(path: Path | str, limit: int, name: str | None = None) -> bytes:
    """Every file that a user's input leads to is read here, which is how one outside the project becomes private."""
    if isinstance(path, Inline):
        return path.data
    if "\0" in str(path):
        raise fail("unreadable", f"`{path}` cannot be a file's name", help="remove the null character")
    try:
        if str(path) == STDIN:
            if sys.stdin is None:
                raise fail("unreadable", "standard input is closed", help="give a file in place of `-`")
            return _read_stream(sys.stdin.buffer.read, name_of(path), limit)
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise too_large(str(path), limit)
            data = file.read() if size else _read_stream(file.read, str(path), limit)  # a pipe has no size
        note_reading(path, name or str(path))
        return data
    except FileNotFoundError:
        raise fail("unreadable", f"`{path}` does not exist", help=nearest_file(Path(path))) from None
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


def nearest_file(path: Path, other_names: Iterable[str] = ()) -> str | None:
    """The advice for a file that is not there. The names in a folder outside the project are private too."""
    siblings: list[str] = []
    with suppress(OSError, ValueError):
        siblings = os.listdir(path.parent) if is_inside(path) else []
    return suggest(path.name, [*other_names, *siblings], most_listed=0)


def write_atomically(path: Path, data: bytes) -> None:
    """The path holds either its old bytes or all the new ones, and keeps its owner, group, mode and other names.

    A link's target is what is written, unless that is outside the project.
    """
    target = real(path)
    if target != Path(os.path.abspath(path)) and not is_inside(path):
        advice = "to write that file, give its real path"
        raise fail("unwritable", f"cannot write `{path}`: it is a link to a file outside the project", help=advice)
    try:
        try:
            old = os.stat(path)
        except FileNotFoundError:
            old = None
        if old and not stat.S_ISREG(old.st_mode):  # such as /dev/null, which must not become a file
            path.write_bytes(data)
        else:
            _replace(target, old, data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise fail("unwritable", f"cannot write `{path}`: {(error.strerror or str(error)).lower()}") from None


def _replace(target: Path, old: os.stat_result | None, data: bytes) -> None:
    if old and not os.access(target, os.W_OK):  # renaming asks only the folder
        raise PermissionError("it is read-only")
    draft = target.with_name(f".{target.name[:50]}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as file:
            can_stand_in = old is None or (old.st_nlink == 1 and _made_like(draft, target, old))
            _fill(file, data)
        if can_stand_in:
            draft.replace(target)
        else:
            _overwrite(target, data)
    finally:
        with suppress(OSError):
            draft.unlink()


def _made_like(draft: Path, target: Path, old: os.stat_result) -> bool:
    """Only root can give a file away."""
    new = draft.stat()
    try:
        if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
            os.chown(draft, old.st_uid, old.st_gid)
        shutil.copystat(target, draft)  # with its access list
        os.utime(draft)
    except OSError:
        return False
    return True


def _overwrite(target: Path, data: bytes) -> None:
    """A failure puts the old bytes back. If the process is killed, the draft beside the file has the new ones."""
    before = target.read_bytes()
    try:
        with open(target, "r+b") as file:
            _fill(file, data)
    except BaseException:
        with open(target, "r+b") as file:
            _fill(file, before)
        raise


def _fill(file: BinaryIO, data: bytes) -> None:
    file.write(data)
    file.truncate()
    file.flush()
    os.fsync(file.fileno())
