"""Amounts written without rounding, to be copied into a manifest or after `--set`."""

from .quantities import BINARY, unit_of


def exact_bytes(count: int) -> str:
    wholes = (f"{count // size}{suffix}" for suffix, size in reversed(BINARY.items()) if count and not count % size)
    return next(wholes, str(count))


def exact_amount(resource: str, amount: int) -> str:
    if resource == "cpu":
        return f"{amount}m" if amount % 1000 else str(amount // 1000)
    return exact_bytes(amount) if unit_of(resource) == "bytes" else str(amount)
