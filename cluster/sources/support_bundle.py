"""What each file of a Troubleshoot support bundle holds."""

import re
from typing import NamedTuple

import msgspec

from ..kinds.registry import KINDS
from .installations import CONFIG_MAP

_KINDS = {name: kind.name for kind in KINDS for name in kind.in_bundle} | {"configmaps": CONFIG_MAP}
_PATH = re.compile(rf"(?:^|/)cluster-resources/({'|'.join(_KINDS)})(?:(-errors)|/[^/.][^/]*)?\.json$")
_LONGEST_REASON = 200


class Role(NamedTuple):
    kind: str
    holds_errors: bool


def role_of(path: str) -> Role | None:
    """None for logs, and for kinds that scheduling does not read."""
    match = _PATH.search(path)
    return Role(_KINDS[match[1]], bool(match[2])) if match else None


def is_blank(data: bytes) -> bool:
    """Go writes a list that was never filled as `null`."""
    return len(data) < 10 and data.strip() in (b"", b"null", b"[]", b"{}")


def first_error(data: bytes) -> str:
    """An errors file is a list of messages, or a map of them by namespace."""
    try:
        errors = msgspec.json.decode(data, type=list[str] | dict[str, str])
        texts = [f"{space}: {text}" for space, text in errors.items()] if isinstance(errors, dict) else errors
    except (msgspec.DecodeError, UnicodeDecodeError):
        texts = [data[:_LONGEST_REASON].decode(errors="replace")]
    first = " ".join("".join(texts[:1]).split())[:_LONGEST_REASON]
    return first + (f" (and {len(texts) - 1} more)" if len(texts) > 1 else "")
