"""Kubernetes quantities, read exactly and shown briefly."""

import re
from functools import lru_cache
from typing import Literal

INT64_MAX = 2**63 - 1

LARGEST_EXPONENT = 100


BINARY = {f"{letter}i": 1024**power for power, letter in enumerate("KMGTPE", 1)}

DECIMAL = {letter: 1000**power for power, letter in enumerate("kMGTPE", 1)}

_EXPONENTS = {suffix: 3 * power for power, suffix in enumerate(("n", "u", "m", "", *DECIMAL), -3)}

_QUANTITY = re.compile(r"([+-]?(?:\d{1,100}\.?\d{0,100}|\.\d{1,100}))(?:[eE]([+-]?\d{1,100})|([a-zA-Z]*))", re.ASCII)


class TooLarge(ValueError):
    """A quantity that an API server would store, and that cannot be counted."""


@lru_cache(maxsize=4096)  # requests repeat, but readings of usage never do
def thousandths(text: str) -> int:
    """A quantity in thousandths, rounded up as the API server does. Raises ValueError, which says why."""
    match = _QUANTITY.fullmatch(text.strip())
    suffix = (match and match[3]) or ""
    if not match or (suffix not in _EXPONENTS and suffix not in BINARY):
        raise ValueError(f"`{text}` is not a quantity")
    if abs(int(match[2] or 0)) > LARGEST_EXPONENT:
        raise TooLarge(f"the exponent of `{text}` is past the limit of {LARGEST_EXPONENT}")
    whole, _, fraction = match[1].partition(".")
    digits = int(whole + fraction) * BINARY.get(suffix, 1)
    exponent = int(match[2] or _EXPONENTS.get(suffix, 0)) - len(fraction) + 3
    magnitude: int = abs(digits) * 10**exponent if exponent >= 0 else -(-abs(digits) // 10**-exponent)
    if magnitude > INT64_MAX * 1000:
        raise TooLarge(f"`{text}` does not fit in 64 bits")
    return -magnitude if digits < 0 else magnitude


def amount(resource: str, thousandths: int) -> int:
    """Millicores for cpu; for the rest whole units, rounded up."""
    return thousandths if resource == "cpu" else -(-thousandths // 1000)


def unit_of(resource: str) -> Literal["cpu", "bytes", "plain"]:
    """Extended resources such as `kubernetes.io/batch-cpu` count millicores or bytes, as their names say."""
    if resource == "cpu" or (resource.startswith("kubernetes.io/") and resource.endswith("-cpu")):
        return "cpu"
    counts_bytes = resource.startswith("hugepages-") or resource.endswith(("-memory", "storage"))
    return "bytes" if resource == "memory" or counts_bytes else "plain"


def show_cpu(millicores: float) -> str:
    return f"{show_number(millicores)}m" if 0 < abs(millicores) < 1000 else f"{show_number(millicores / 1000)} cpu"


def show_bytes(count: float) -> str:
    for suffix, size in reversed(BINARY.items()):
        if abs(count) >= size:
            return f"{show_number(count / size, 2)}{suffix}"
    return f"{show_number(count)} bytes"


def show_number(value: float, places: int = 3) -> str:
    if isinstance(value, int):
        return str(value)
    return f"{value:.{places}g}" if 0 < abs(value) < 0.1 else f"{value + 0.0:.{places}f}".rstrip("0").rstrip(".")


def show_amount(resource: str, value: float) -> str:
    return {"cpu": show_cpu, "bytes": show_bytes, "plain": show_number}[unit_of(resource)](value)


def exact_bytes(count: int) -> str:
    wholes = (f"{count // size}{suffix}" for suffix, size in reversed(BINARY.items()) if count and not count % size)
    return next(wholes, str(count))


def exact_amount(resource: str, amount: int) -> str:
    if resource == "cpu":
        return f"{amount}m" if amount % 1000 else str(amount // 1000)
    return exact_bytes(amount) if unit_of(resource) == "bytes" else str(amount)
