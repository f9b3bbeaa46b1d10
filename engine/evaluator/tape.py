"""Node-by-node arithmetic as a flat list of NumPy calls, for terms that are recomputed after every placement.

The closures decide at each step what kind of value they hold and whether it may overflow. A tape settles that once,
for all pods that take the same branches and have amounts of the same size. It works in floats, on integers that
intervals prove exact. Wherever it cannot vouch for a row, it gives no answer and the closures run instead.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct, field

from ..columns.arithmetic import EXACT_IN_FLOAT
from ..columns.column import Array, Column, Value
from .running_totals import PodSum

# A function, two argument registers (-1 if unused), and its result's.
Instruction = tuple[Callable[..., Any], int, int, int]


class Untapeable(Exception):
    pass


class Operand(Struct, frozen=True):
    register: int
    low: float = -np.inf  # known only for integers
    high: float = np.inf
    flaw: int | None = None  # the register that marks rows whose value is missing or failed


class Tape(Struct):
    registers: list[Any] = field(default_factory=list)
    inputs: list[tuple[int, int | None]] = field(default_factory=list)  # a pod value's register, and its flaw's
    columns: list[int] = field(default_factory=list)  # registers that hold all nodes, from which rows are taken
    ledgers: list[tuple[int, Array]] = field(default_factory=list)  # live integer arrays
    pod_sums: list[tuple[int, PodSum]] = field(default_factory=list)  # which must catch up before they are read
    ceilings: list[tuple[Column | PodSum, int]] = field(
        default_factory=list
    )  # what the intervals take a sum's bound for
    is_outgrown: bool = False
    steps: list[Instruction] = field(default_factory=list)
    result: Operand = Operand(0)
    bound: int = 0

    def load(self, values: list[Value]) -> list[Any]:
        registers = self.registers.copy()
        for (register, flaw), value in zip(self.inputs, values, strict=True):
            registers[register] = as_register(value)
            if flaw is not None and type(value) is Column:
                registers[flaw] = value.flaw != 0
        return registers

    def run(self, loaded: list[Any], rows: Array | None) -> Array | None:
        """For some rows, or all."""
        for _, summed in self.pod_sums:
            if not summed.catch_up():
                return None
        for total, ceiling in self.ceilings:
            if total.bound > ceiling:
                self.is_outgrown = True
                return None
        r = loaded.copy()
        if rows is not None:
            for register in self.columns:
                r[register] = r[register].take(rows)
        for register, ledger in self.ledgers:
            r[register] = (ledger if rows is None else ledger.take(rows)).astype(np.float64)
        for register, summed in self.pod_sums:
            if summed.can_change:
                r[register] = (summed.totals if rows is None else summed.totals.take(rows)).astype(np.float64)
        try:
            for function, a, b, out in self.steps:
                r[out] = function(r[a]) if b < 0 else function(r[a], r[b])
        except FloatingPointError:
            return None
        if self.result.flaw is not None and np.count_nonzero(r[self.result.flaw]):
            return None
        result: Array = r[self.result.register]
        return result

    def hold(self, value: Any = None) -> int:
        self.registers.append(value)
        return len(self.registers) - 1

    def call(self, function: Callable[..., Any], a: int, b: int = -1) -> int:
        self.steps.append((function, a, b, out := self.hold()))
        return out

    def where(self, condition: int, a: int, b: int) -> int:
        return self.call(_where, condition, self.call(_pair, a, b))

    def either(self, a: int | None, b: int | None) -> int | None:
        return b if a is None else a if b is None or a == b else self.call(np.logical_or, a, b)

    def reuse_registers(self) -> None:
        """Frees each array after its last use, so that the next one is allocated in memory that is still cached."""
        kept = {self.result.register, self.result.flaw}
        last_use = {register: index for index, (_, a, b, _) in enumerate(self.steps) for register in (a, b)}
        moved: dict[int, int] = {}
        free: list[int] = []
        for index, (function, a, b, out) in enumerate(self.steps):
            free += [moved[each] for each in {a, b} if each in moved and last_use[each] == index and each not in kept]
            moved[out] = free.pop() if free and out not in kept else out
            self.steps[index] = function, moved.get(a, a), moved.get(b, b), moved[out]


def as_register(value: Value) -> Array:
    data = value.data if type(value) is Column else value
    return np.asarray(data, bool if getattr(data, "dtype", data.__class__) == bool else np.float64)  # noqa: E721


def exact(register: int, low: float, high: float, flaw: int | None) -> Operand:
    if max(-low, high) >= EXACT_IN_FLOAT:
        raise Untapeable
    return Operand(register, low, high, flaw)


def _pair(a: Array, b: Array) -> tuple[Array, Array]:
    return a, b


def _where(condition: Array, options: tuple[Array, Array]) -> Array:
    return np.where(condition, *options)
