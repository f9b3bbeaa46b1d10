"""Go's arithmetic on columns.

Each kernel takes the quick way when bounds or NumPy's error flags show it to be safe. Otherwise it returns None,
and the caller works out each distinct case exactly with `dsl/terms/operations.py`.
"""

from collections.abc import Callable
from contextvars import copy_context
from typing import Any

import numpy as np

from ...core.quantities import INT64_MAX
from ...dsl.terms.op import Op
from ...dsl.terms.operations import POINT_PARTS
from ...dsl.terms.term import Term
from ...dsl.terms.types import Number
from .column import Array, Column, dtype_of, magnitude

# Below this, a float quotient truncates to the exact integer one, and it is several times faster.
EXACT_IN_FLOAT = 2**52

Binary = Callable[[Any, Any, int, int], "tuple[Array, int] | None"]  # from operands and their bounds


# The kernels rely on this context, so each way into the evaluator runs in it. `np.errstate` is much slower to enter.
with np.errstate(over="raise", invalid="raise", divide="raise", under="ignore"):
    raising_float_errors = copy_context().copy


def _summed(ufunc: np.ufunc) -> Binary:
    return lambda x, y, p, q: (ufunc(x, y), p + q) if p + q <= INT64_MAX else None


def _unbounded(ufunc: np.ufunc) -> Binary:
    return lambda x, y, p, q: (ufunc(x, y), 0)


def _in_floats(ufunc: np.ufunc) -> Binary:
    """An operand may be whole, as one score is among fractional ones, and must not wrap."""
    return lambda x, y, p, q: (ufunc(x, y, dtype=np.float64), 0)


def _either(ufunc: np.ufunc) -> Binary:
    return lambda x, y, p, q: (ufunc(x, y), p if p > q else q)


def _div(x: Any, y: Any, p: int, q: int) -> tuple[Array, int] | None:
    if type(y) is int and y > 0 and len(x) and x[x.argmin()] >= 0:
        return x // y, p
    if p < EXACT_IN_FLOAT and q < EXACT_IN_FLOAT:
        return np.true_divide(x, y).astype(np.int64), p
    return ((x - np.fmod(x, y)) // y, p) if p <= INT64_MAX else None


COMPARISONS = {
    Op.EQ: np.equal,
    Op.NE: np.not_equal,
    Op.LT: np.less,
    Op.LE: np.less_equal,
    Op.GT: np.greater,
    Op.GE: np.greater_equal,
}
_ON_WHOLE: dict[Op, Binary] = {
    Op.ADD: _summed(np.add),
    Op.SUB: _summed(np.subtract),
    Op.MUL: lambda x, y, p, q: (np.multiply(x, y), p * q) if p * q <= INT64_MAX else None,
    Op.DIV: _div,
    Op.MOD: lambda x, y, p, q: (np.fmod(x, y), p) if p <= INT64_MAX else None,
    Op.LESSER: _either(np.minimum),
    Op.GREATER: _either(np.maximum),
}
_ON_FLOATS: dict[Op, Binary] = {
    Op.ADD: _in_floats(np.add),
    Op.SUB: _in_floats(np.subtract),
    Op.MUL: _in_floats(np.multiply),
    Op.DIVIDE: _in_floats(np.true_divide),
    Op.LESSER: _in_floats(np.minimum),
    Op.GREATER: _in_floats(np.maximum),
}


def binary_kernel(term: Term) -> Binary | None:
    if len(term.args) != 2 or not all(dtype_of(arg.type) for arg in term.args):
        return None
    if term.op in COMPARISONS:
        return _unbounded(COMPARISONS[term.op])
    return (_ON_WHOLE if isinstance(term.type, Number) and term.type.whole else _ON_FLOATS).get(term.op)


def run_binary(kernel: Binary, a: Any, b: Any) -> Column | None:
    """One operand is a column, and the other a column or a number."""
    if type(a) is Column:
        x, p, flaw = a.data, a.bound, a.flaw
    else:
        x, p, flaw = a, abs(a), None
    if type(b) is Column:
        y, q = b.data, b.bound
        if b.flaw is not None:
            flaw = b.flaw if flaw is None else np.maximum(flaw, b.flaw)
            y = np.where(b.flaw, y.dtype.type(1), y)  # what lies under a flaw must not divide by zero
            q = q or 1
    else:
        y, q = b, abs(b)
    try:
        result = kernel(x, y, p, q) or kernel(x, y, _tight(a), max(_tight(b), 1))
    except FloatingPointError:
        return None
    return result and Column(result[0], flaw, result[1])


def _tight(value: Column | int) -> int:
    return value.tighten() if type(value) is Column else abs(value)


def _to_whole(function: Callable[[Array], Array]) -> Callable[[Column], Column | None]:
    def kernel(a: Column) -> Column | None:
        data = function(a.data)
        bound = magnitude(data)
        return Column(data.astype(np.int64), a.flaw, bound) if bound <= INT64_MAX else None

    return kernel


def _round(x: Array) -> Array:
    whole = np.trunc(x)
    rounded: Array = whole + np.trunc((x - whole) * 2)
    return rounded


def _keeping_bound(ufunc: np.ufunc) -> Callable[[Column], Column | None]:
    return lambda a: Column(ufunc(a.data), a.flaw, a.bound) if a.bound <= INT64_MAX else None


def _sqrt(a: Column) -> Column | None:
    return None if np.count_nonzero(a.data < 0) else Column(np.sqrt(a.data), a.flaw)


def _points(a: Column) -> Column | None:
    if not np.all(np.abs(a.data) < POINT_PARTS / 101):
        return None
    points = a.data * 100.0
    tidy = np.rint(points * POINT_PARTS) / POINT_PARTS
    return Column(np.where(tidy / 100 == a.data, tidy, points), a.flaw)


# ln, exp and pow are left out: NumPy's last bit differs between processors.
UNARY_KERNELS: dict[Op, Callable[[Column], Column | None]] = {
    Op.NOT: _keeping_bound(np.logical_not),
    Op.NEGATE: _keeping_bound(np.negative),
    Op.ABS: _keeping_bound(np.absolute),
    Op.FLOAT: lambda a: Column(a.data.astype(np.float64), a.flaw),
    Op.TRUNC: _to_whole(lambda x: x),
    Op.ROUND: _to_whole(_round),
    Op.CEIL: _to_whole(np.ceil),
    Op.FLOOR: _to_whole(np.floor),
    Op.SQRT: _sqrt,
    Op.POINTS: _points,
}
