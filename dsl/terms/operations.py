"""What each operation means for single values. Arithmetic is Go's, except that it never wraps.

These are strict: the caller spreads missing and faults, and passes only present values.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import partial, reduce
from hashlib import blake2b
from typing import Any, TypeVar

from ...core.frozen import Frozen
from ...core.quantities import INT64_MAX, show_amount
from ...core.selectors import matches
from ...core.versions import at_least
from .casts import read_as
from .display import show
from .op import COMPARISON_OPS, Op
from .term import Fault, Term
from .types import Number

OVERFLOW, ZERO_DIVISOR, UNDEFINED = "overflow", "division by zero", "a result that is not a number"
POINT_PARTS = 1e6
LONGEST_VALUE = 1_000_000

T = TypeVar("T")


def _whole(value: int) -> int:
    if -INT64_MAX - 1 <= value <= INT64_MAX:
        return value
    raise OverflowError


def _finite(value: float) -> float:
    if math.isfinite(value):
        return value
    raise OverflowError


def _div(a: int, b: int) -> int:
    return _whole(a // b if (a < 0) == (b < 0) else -(-a // b))


def _round(x: float) -> int:
    whole = math.trunc(x)
    return _whole(whole + math.trunc((x - whole) * 2))


def _points(fraction: float) -> float:
    """0.07 * 100 is 7.000000000000001, which `<= 7%` would refuse. So a round number that divides back is preferred."""
    points = _finite(fraction * 100.0)
    tidy = round(points * POINT_PARTS) / POINT_PARTS if abs(points) < POINT_PARTS else points
    return tidy if tidy / 100 == fraction else points


def _concat(a: Any, b: Any) -> Any:
    if len(a) + len(b) > LONGEST_VALUE:
        raise OverflowError
    return a + b


def _sorted_by(items: tuple[Any, ...], keys: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(items) != len(keys):
        raise IndexError
    return tuple([items[place] for place in sorted(range(len(keys)), key=keys.__getitem__)])


def _extreme_by(extreme: Callable[..., Any], items: tuple[Any, ...], keys: tuple[Any, ...]) -> Any:
    if len(items) != len(keys):
        raise IndexError
    return items[keys.index(extreme(keys))] if items else None


def _range(count: int) -> tuple[int, ...]:
    if count > LONGEST_VALUE:
        raise OverflowError
    return tuple(range(count))


def _pick(lists: tuple[tuple[Any, ...], ...]) -> tuple[tuple[Any, ...], ...]:
    picks: list[tuple[Any, ...]] = []
    for items in lists:
        picks.append(next(((item,) for item in items if (item,) not in picks), ()))
    return tuple(picks)


def _flatten(lists: Sequence[Sequence[Any]]) -> tuple[Any, ...]:
    if sum(map(len, lists)) > 4 * LONGEST_VALUE:  # the most that the evaluator holds at once
        raise OverflowError
    return tuple(item for items in lists for item in items)


def _item(items: Sequence[Any], index: int) -> Any:
    if index < 0:
        raise IndexError
    return items[index]


def _random(limit: int, chance: int, salt: str) -> int:
    return int.from_bytes(blake2b(f"{chance} {salt}".encode(), digest_size=16).digest()) % abs(limit)


_ON_WHOLE: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda a, b: _whole(a + b),
    Op.SUB: lambda a, b: _whole(a - b),
    Op.MUL: lambda a, b: _whole(a * b),
    Op.NEGATE: lambda a: _whole(-a),
    Op.ABS: lambda a: _whole(abs(a)),
    Op.SUM: lambda items: reduce(lambda a, b: _whole(a + b), items, 0),
}
_ON_FLOATS: dict[Op, Callable[..., Any]] = {
    Op.ADD: lambda a, b: _finite(float(a) + b),
    Op.SUB: lambda a, b: _finite(float(a) - b),
    Op.MUL: lambda a, b: _finite(float(a) * b),
    Op.NEGATE: operator.neg,
    Op.ABS: abs,
    Op.SUM: lambda items: _finite(reduce(operator.add, items, 0.0)),  # the built-in compensates, and Go does not
}
_ON_ANY: dict[Op, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in COMPARISON_OPS.values()},
    Op.NOT: operator.not_,
    Op.FLOAT: float,
    Op.POINTS: _points,
    Op.DIVIDE: lambda a, b: _finite(float(a) / float(b)),
    Op.DIV: _div,
    Op.MOD: lambda a, b: abs(a) % abs(b) * (-1 if a < 0 else 1),
    Op.LESSER: min,
    Op.GREATER: max,
    Op.ROUND: _round,
    Op.TRUNC: lambda x: _whole(math.trunc(x)),
    Op.CEIL: lambda x: _whole(math.ceil(x)),
    Op.FLOOR: lambda x: _whole(math.floor(x)),
    Op.SQRT: math.sqrt,
    Op.LN: math.log,
    Op.EXP: math.exp,
    Op.POW: math.pow,
    Op.RANDOM: _random,
    Op.CONCAT: _concat,
    Op.CONTAINS: operator.contains,
    Op.HAS_KEY: operator.contains,
    Op.LOOKUP: dict.get,
    Op.AMOUNT: lambda amounts, key: amounts.get(key, 0),
    Op.ITEM: _item,
    Op.KEYS: lambda mapping: tuple(sorted(mapping)),
    Op.LIST: lambda *items: items,
    Op.COUNT: len,
    Op.ANY: any,
    Op.ALL: all,
    Op.LEAST: lambda items: min(items, default=None),
    Op.MOST: lambda items: max(items, default=None),
    Op.FIRST: lambda items: items[0] if items else None,
    Op.LAST: lambda items: items[-1] if items else None,
    Op.FLATTEN: _flatten,
    Op.DISTINCT: lambda items: tuple(dict.fromkeys(items)),
    Op.SORTED: lambda items: tuple(sorted(items)),
    Op.SORTED_BY: _sorted_by,
    Op.MIN_BY: partial(_extreme_by, min),
    Op.MAX_BY: partial(_extreme_by, max),
    Op.MEAN: lambda items: _ON_FLOATS[Op.SUM](items) / len(items) if items else None,
    Op.RANGE: _range,
    Op.PICK: _pick,
    Op.INDICES: lambda items: tuple(range(len(items))),
    Op.MATCHES: matches,
    Op.AT_LEAST: at_least,
    Op.STARTS_WITH: str.startswith,
    Op.ENDS_WITH: str.endswith,
    Op.SPLIT: lambda text, separator: tuple(text.split(separator) if separator else text),
    Op.JOIN: lambda items, separator: separator.join(items),
    Op.TRIM: str.strip,
    Op.QUANTITY: lambda amount, resource: show_amount(resource, amount),
    Op.LENGTH: len,
}


def operation(term: Term) -> Callable[..., Any] | None:
    """None for what only the engine can evaluate, such as a node's fields."""
    by_kind = _ON_WHOLE if isinstance(term.type, Number) and term.type.whole else _ON_FLOATS
    if function := by_kind.get(term.op) or _ON_ANY.get(term.op):
        return function
    match term.op:
        case Op.MEMBER:
            return operator.methodcaller("get", term.value)
        case Op.RECORD:
            return lambda *values: Frozen(zip(term.value, values, strict=True))
        case Op.READ_AS:
            return partial(read_as, term.value)
        case Op.TEXT:
            return lambda value: value if isinstance(value, str) else show(value, term.value)
    return None


def apply(function: Callable[..., T], term: Term, values: Sequence[Any]) -> T | Fault | None:
    """Runs an operation, or spreads a fault or else missing."""
    flawed = [value for value in values if value is None or value.__class__ is Fault]
    if flawed:
        return next(filter(None, flawed), None)
    try:
        return function(*values)
    except (ArithmeticError, ValueError, IndexError) as error:
        return fault(error, term)


def fault(error: Exception, term: Term) -> Fault:
    messages = {ZeroDivisionError: ZERO_DIVISOR, OverflowError: OVERFLOW, IndexError: "an index outside the list"}
    return Fault(messages.get(error.__class__, UNDEFINED), term.span)
