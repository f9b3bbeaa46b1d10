"""Python's values, as the commands' arguments. One of a wrong type raises TypeError, which names it."""

import json
import os
import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from itertools import groupby
from numbers import Integral, Real
from typing import Any

import msgspec

from ..core.files import Inline

Location = str | os.PathLike[str]
Document = Location | Mapping[str, Any]  # a path, a file's text, or what it holds
Documents = Document | Iterable[Document]
Texts = str | Iterable[str]

_OPENS_TEXT = re.compile(r"\s*(\{|\[\s*\{|[\w$]+: |(extends|use|policy) |\w+ .*[{=:])")
_WITH_UNIT = re.compile(r"-?\d+(\.\d+)?(%|m|cpu|[KMGTPE]i|[kMGTPEB]|s|min|h|d)")


def wrong(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"`{name}` must be {wanted}, not {'None' if value is None else type(value).__name__}")


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise wrong(name, "text", value)
    return value


def optional_text(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def texts(name: str, value: object) -> list[str]:
    items = [value] if isinstance(value, str) else listed(name, value, "text, or a list of texts")
    return [text(f"{name}[{at}]", each) for at, each in enumerate(items)]


def listed(name: str, value: object, wanted: str) -> list[Any]:
    if not isinstance(value, Iterable) or isinstance(value, str | bytes | Mapping) or is_frame(value):
        raise wrong(name, wanted, value)
    return list(value)


def whole(name: str, value: object) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool):
        raise wrong(name, "a whole number", value)
    return int(value)


def flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise wrong(name, "True or False", value)
    return value


def by_name(name: str, value: object) -> dict[str, Any]:
    if not isinstance(value, Mapping | None):
        raise wrong(name, "a dict", value)
    return {text(f"a key of {name}", key): each for key, each in (value or {}).items()}


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "to_csv")


def time(now: object) -> str | None:
    """A datetime without a zone is in UTC, as such a text is."""
    if not isinstance(now, datetime | str | None):
        raise wrong("now", "a datetime, or text in RFC 3339", now)
    return now.isoformat() if isinstance(now, datetime) else now


def file(name: str, value: object, wanted: str = "a path, text or a dict") -> str:
    """A path or a name as it is, and anything else as a file in memory."""
    if isinstance(value, Mapping):
        return Inline(f"<{name}>", _json(name, value))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if not isinstance(value, str):
        raise wrong(name, wanted, value)
    is_text = "\n" in value or (_OPENS_TEXT.match(value) and not os.path.exists(value))
    return Inline(f"<{name}>", textwrap.dedent(value).encode(errors="replace")) if is_text else value


def files(name: str, value: object) -> list[str]:
    """Dicts that follow one another are one file, so that a workload finds the objects that come with it."""
    if isinstance(value, str | os.PathLike | Mapping):
        return [file(name, value)]
    found: list[str] = []
    items = enumerate(listed(name, value, "a path, text, a dict, or a list of those"))
    for is_dict, group in groupby(items, lambda pair: isinstance(pair[1], Mapping)):
        named = [(f"{name}[{at}]", each) for at, each in group]
        if is_dict:
            shown = f"<{named[0][0]}>" if found else f"<{name}>"
            found.append(Inline(shown, b"\n".join(_json(*each) for each in named)))
        else:
            found += [file(*each) for each in named]
    return found


def timelines(name: str, value: object) -> list[str]:
    """A DataFrame has the columns of a timeline in CSV."""
    if is_frame(value) or isinstance(value, str | os.PathLike | Mapping):
        return [_timeline(name, value)]
    items = listed(name, value, "a path, text, a dict, a DataFrame, or a list of those")
    return [_timeline(f"{name}[{at}]", each) for at, each in enumerate(items)]


def _timeline(name: str, value: Any) -> str:
    if is_frame(value):
        return Inline(f"<{name}>.csv", value.convert_dtypes().to_csv(index=False).encode())
    return file(name, value, "a path, text, a dict or a DataFrame")


def _json(name: str, value: Mapping[Any, Any]) -> bytes:
    """With a line for each value, for an error to quote."""

    def plain(part: Any) -> Any:
        if isinstance(part, Mapping):
            return dict(part)
        if hasattr(part, "tolist"):  # from NumPy
            return part.tolist()
        if isinstance(part, datetime):  # from pandas
            return part.isoformat()
        raise TypeError(f"it holds a {type(part).__name__}")

    try:
        return msgspec.json.format(msgspec.json.encode(value, enc_hook=plain))
    except (TypeError, ValueError, OverflowError, RecursionError) as error:
        raise TypeError(f"`{name}` must hold only what JSON can: {error}") from None


def settings(params: object) -> list[str]:
    return [f"{name}={setting(f'params[{name!r}]', value)}" for name, value in by_name("params", params).items()]


def varied(vary: object) -> Iterator[str]:
    """A text is all the values, as after `--vary`."""
    for name, values in by_name("vary", vary).items():
        items = [values] if isinstance(values, str) else listed(f"vary[{name!r}]", values, "a list of values")
        yield f"{name}=" + ",".join(setting(f"vary[{name!r}][{at}]", each) for at, each in enumerate(items))


def setting(name: str, value: object) -> str:
    """As it would follow `--set name=`."""
    return value if isinstance(value, str) else _expression(name, value)


def _expression(name: str, value: Any) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if value is None or isinstance(value, bool):
        return {None: "missing", True: "true", False: "false"}[value]
    if isinstance(value, str):
        return value if _WITH_UNIT.fullmatch(value) else json.dumps(value, ensure_ascii=False)
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}".rstrip("0").rstrip(".") + "s"
    if isinstance(value, Real):
        return str(value)
    if isinstance(value, Mapping):
        pairs = (f"{json.dumps(key)}: {_expression(name, each)}" for key, each in by_name(name, value).items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_expression(name, each) for each in value) + "]"
    raise wrong(name, "text, a number, a bool, a timedelta, a list or a dict", value)
