"""Annotations that hold a JSON list of names."""

from collections.abc import Callable
from contextlib import suppress

import msgspec

Rename = Callable[[str], str]


def names_in(text: str) -> tuple[str, ...]:
    """Koordinator ignores a list that is malformed."""
    with suppress(msgspec.DecodeError, RecursionError, UnicodeError):
        return msgspec.json.decode(text, type=tuple[str, ...])
    return ()


def renamed_names(text: str, rename: Rename) -> str:
    return msgspec.json.encode([*map(rename, names_in(text))]).decode()
