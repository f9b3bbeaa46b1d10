"""A cache on disk for work that depends only on the installed package. Anything wrong with it just costs that work."""

import os
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from .boundary import real
from .diagnostics import InputError
from .files import write_atomically

_DIGEST_SIZE = sha256().digest_size


def cached(name: str, inputs: bytes, build: Callable[[], bytes]) -> bytes:
    """A file starts with a digest of the inputs and of what follows, so a stale or damaged one is never served."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "schedpolicy")
    key = sha256(inputs).digest()
    path = folder / f"{name}-{key.hex()[:16]}"
    is_usable = False
    with suppress(OSError):
        if folder.is_absolute():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            is_usable = _is_private(folder)
        stored = path.read_bytes() if is_usable else b""
        if stored[:_DIGEST_SIZE] == sha256(key + stored[_DIGEST_SIZE:]).digest():
            return stored[_DIGEST_SIZE:]
    built = build()
    if is_usable:
        with suppress(InputError):
            write_atomically(real(path), sha256(key + built).digest() + built, is_durable=False)
    return built


def _is_private(folder: Path) -> bool:
    """The parser's tables are a pickle, so nobody else may be able to write them."""
    status = folder.stat()
    return not hasattr(os, "getuid") or (status.st_uid == os.getuid() and not status.st_mode & 0o022)
