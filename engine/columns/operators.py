"""An operation of the language on values that may be columns: by a kernel where one serves, else case by case."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...dsl.terms.op import Op
from ...dsl.terms.operations import ZERO_DIVISOR, apply, fault
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import BOOL
from .arithmetic import UNARY_KERNELS, Binary, binary_kernel, run_binary
from .column import Column, Tables, Value, dtype_of, flaw_code, unless_clean
from .lists import counting
from .lookups import SHORTCUTS, by_distinct_case, function_of
from .values import Single

_LOGIC = {Op.GREATER: np.logical_or, Op.LESSER: np.logical_and}


def binary(term: Term, tables: Tables) -> Callable[[Value, Value], Value]:
    """An operation on two numbers or two booleans."""
    kernel, function = binary_kernel(term), function_of(term)
    if term.type == BOOL and term.op in _LOGIC:
        logic = _LOGIC[term.op]
        kernel = lambda x, y, p, q: (logic(x, y), 0)  # noqa: E731
    assert kernel
    spares_zero = term.op in (Op.ADD, Op.SUB) and dtype_of(term.type) is np.int64

    def run(a: Value, b: Value) -> Value:
        left, right = a.__class__, b.__class__
        if spares_zero and right is int and not b:
            return a
        is_sound = a is not None and b is not None and left is not Fault and right is not Fault
        if left is Column or right is Column:
            return (is_sound and run_binary(kernel, a, b)) or _carefully(term, kernel, function, a, b, tables)
        if not is_sound:
            return apply(function, term, (a, b))
        try:
            return function(a, b)
        except ArithmeticError as error:
            return fault(error, term)

    return run


def _carefully(
    term: Term, kernel: Binary, function: Callable[..., Single], a: Value, b: Value, tables: Tables
) -> Value:
    """Zero divisors are common in branches that are not taken, so they are set aside before going case by case."""
    if term.op in (Op.DIV, Op.MOD, Op.DIVIDE) and type(b) is Column and a is not None and type(a) is not Fault:
        is_zero = b.data == 0 if b.flaw is None else (b.data == 0) & (b.flaw == 0)
        if result := run_binary(kernel, a, Column(b.data + is_zero, b.flaw, max(b.bound, 1))):
            own = is_zero * flaw_code(Fault(ZERO_DIVISOR, term.span))
            result.flaw = unless_clean(own if result.flaw is None else np.where(result.flaw, result.flaw, own))
            return result
    return by_distinct_case(function, term, (a, b), tables)


def strict(term: Term, tables: Tables) -> Callable[[list[Value]], Value]:
    """Any operation that reads all its arguments."""
    function = function_of(term)
    shortcut, unary = SHORTCUTS.get(term.op), counting(tables) if term.op == Op.RANGE else UNARY_KERNELS.get(term.op)

    def run(values: list[Any]) -> Value:
        has_column, is_sound = False, True
        for value in values:
            if type(value) is Column:
                has_column = True
            elif value is None or type(value) is Fault:
                is_sound = False
        if has_column:
            result = unary(values[0]) if unary else shortcut(term, values) if shortcut and is_sound else None
            return result or by_distinct_case(function, term, values, tables)
        if not is_sound:
            return apply(function, term, values)
        try:
            return function(*values)
        except (ArithmeticError, ValueError, IndexError) as error:
            return fault(error, term)

    return run
