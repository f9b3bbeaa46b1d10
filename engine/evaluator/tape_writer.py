"""Writes a term as a tape, for the pods that are like a given one."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from ...cluster.facts import PodCount
from ...cluster.kinds.placement import SUMS
from ...cluster.kinds.registry import FACTS
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term, const
from ...dsl.terms.types import RESOURCES, TEXT, Number
from ..columns.aggregates import EMPTY_RESULTS
from ..columns.arithmetic import COMPARISONS
from ..columns.column import Column, Value, dtype_of
from ..columns.values import expect, expect_number
from ..world.world import Variables
from .context import Context
from .running_totals import PodSum
from .tape import Operand, Tape, Untapeable, as_register, exact

SumFinder = Callable[[Term, Variables], PodSum | None]

HEADROOM = 8
_LARGEST_ROUNDED = 2**40
_UFUNCS: dict[Op, np.ufunc] = {
    Op.ADD: np.add,
    Op.SUB: np.subtract,
    Op.MUL: np.multiply,
    Op.LESSER: np.minimum,
    Op.GREATER: np.maximum,
    **COMPARISONS,
    Op.NOT: np.logical_not,
    Op.NEGATE: np.negative,
    Op.ABS: np.absolute,
    Op.SQRT: np.sqrt,
    Op.AND: np.logical_and,
    Op.OR: np.logical_or,
}
_INTERVALS: dict[Op, Callable[..., tuple[float, ...]]] = {
    Op.ADD: lambda a, b: (a.low + b.low, a.high + b.high),
    Op.SUB: lambda a, b: (a.low - b.high, a.high - b.low),
    Op.MUL: lambda a, b: (a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high),
    Op.LESSER: lambda a, b: (min(a.low, b.low), min(a.high, b.high)),
    Op.GREATER: lambda a, b: (max(a.low, b.low), max(a.high, b.high)),
    Op.NEGATE: lambda a: (-a.low, -a.high),
    Op.ABS: lambda a: (0, abs(a.low), abs(a.high)),
}
_FOLDS = {Op.SUM: (Op.ADD, 0), Op.COUNT: (Op.ADD, 0), Op.ANY: (Op.OR, False), Op.ALL: (Op.AND, True)}


def kind_of(value: Value) -> object:
    """Values of one kind can share a tape."""
    if type(value) is Column:
        return Column, value.data.dtype, -(-value.bound.bit_length() // 4), value.flaw is None
    if type(value) is int:
        return int, -(-value.bit_length() // 4), value < 0
    return float if type(value) is float else value


def is_operand(value: Value) -> bool:
    return value.__class__ in (Column, int, float)


class Writer:
    def __init__(self, context: Context, variables: Variables, row_variable: str, pod_sum_of: SumFinder) -> None:
        self.context, self.variables, self.row_variable, self.pod_sum_of = context, variables, row_variable, pod_sum_of
        self.tape = Tape()
        self.asked: list[tuple[Term, Any]] = []
        self._done: dict[Term, Any] = {}
        # Opening a world starts the tapes over, so until then the clock can be written into them.
        self._fixed = {row_variable, "cluster", *(() if context.world.is_open else ("now",))}

    def finished(self, term: Term) -> Tape:
        result = self.tape.result = self._operand(term)
        live = {*dict(self.tape.ledgers), *(register for register, summed in self.tape.pod_sums if summed.can_change)}
        varied = {*self.tape.columns, *live}
        for _, a, b, out in self.tape.steps:
            varied |= {out} if a in varied or b in varied else set()
        if not live or result.register not in varied:
            raise Untapeable
        self.tape.bound = int(max(-result.low, result.high)) if _is_whole(term) else 0
        self.tape.reuse_registers()
        return self.tape

    def _operand(self, term: Term) -> Operand:
        return self._held(self._value(term))

    def _held(self, value: Any) -> Operand:
        if isinstance(value, Operand):
            return value
        if not isinstance(value, int | float):
            raise Untapeable
        register = self.tape.hold(as_register(value))
        return exact(register, value, value, None) if isinstance(value, int) else Operand(register, 1 if value else 0)

    def _value(self, term: Term) -> Any:
        """An operand, or a plain value that is the same for every pod on this tape."""
        if term not in self._done:
            self._done[term] = (
                self._changing(term) if self.context.analysis.needs(term).changes else self._settled(term)
            )
        return self._done[term]

    def _settled(self, term: Term) -> Any:
        tape, size = self.tape, len(self.context.world.nodes)
        value = term.value if term.op == Op.CONST else self.context.evaluate(term, self.variables, size)
        is_asked = bool(term.free - self._fixed)
        if is_asked:
            self.asked.append((term, kind_of(value)))
        if type(value) is int and not _is_whole(term) and not is_asked:
            return float(value)
        if type(value) is not Column and not (is_asked and is_operand(value)):
            return value
        if type(value) is Column and value.pool is not None:
            raise Untapeable
        register, flaw = tape.hold(as_register(value)), None
        if type(value) is Column:
            flaw = None if value.flaw is None else tape.hold(value.flaw != 0)
            tape.columns += [register] if flaw is None else [register, flaw]
        if is_asked:
            tape.inputs.append((register, flaw))
        if not _is_whole(term):
            is_nonzero = not is_asked and bool(tape.registers[register].all())
            return Operand(register, 1 if is_nonzero else -np.inf, flaw=flaw)
        if not is_asked:
            data = expect(value, Column).data
            return exact(register, int(data.min()), int(data.max()), flaw)
        extent = value.bound if type(value) is Column else expect_number(value)
        most = 16 ** -(-int(extent).bit_length() // 4)
        return exact(register, 0 if type(value) is not Column and extent >= 0 else -most, most, flaw)

    def _changing(self, term: Term) -> Any:
        if ledger := self._ledger(term):
            return ledger
        if term.free <= self._fixed and self.context.analysis.share_of_a_pod(term):
            return self._pod_sum(term)
        match term.op:
            case Op.COALESCE:  # a row that needs the fallback is flawed, and so left to the closures
                first = self._value(term.args[0])
                return self._value(term.args[1]) if first is None else first
            case Op.IF:
                held = self._value(term.args[0])
                if isinstance(held, bool):
                    return self._value(term.args[1 if held else 2])
                return self._choice(self._held(held), self._operand(term.args[1]), self._operand(term.args[2]))
            case Op.AND | Op.OR:
                first = self._value(term.args[0])
                return (
                    first
                    if first is (term.op == Op.OR)
                    else self._apply(term.op, False, first, self._value(term.args[1]))
                )
            case Op.SUM | Op.COUNT | Op.ANY | Op.ALL:
                return self._fold(term)
            case Op.ITEM:
                pairs, index = self._pairs(term.args[0]), self._value(term.args[1])
                items = [self._held(item) for guard, item in pairs if guard is True]
                if len(items) < len(pairs) or not isinstance(index, int) or not 0 <= index < len(items):
                    raise Untapeable
                flaw = reduce(self.tape.either, [item.flaw for item in items], None)
                return Operand(items[index].register, items[index].low, items[index].high, flaw)
        if not all(dtype_of(arg.type) for arg in term.args):
            raise Untapeable
        return self._apply(term.op, _is_whole(term), *map(self._value, term.args))

    def _ledger(self, term: Term) -> Operand | None:
        """If the term just reads a running total of the node."""
        read = term.args[0] if term.op == Op.AMOUNT and term.args[1].op == Op.CONST else term
        if read.op != Op.FIELD or read.args[0].op != Op.VAR or read.args[0].value != self.row_variable:
            return None
        placements, placed = self.context.world.placements, FACTS["Node", read.value].placed
        if isinstance(placed, PodCount):
            live, ceiling = placements.pod_counts, len(placements.pods)
        elif read is not term and read.value in SUMS and isinstance(resource := term.args[1].value, str):
            totals = placements.totals(read.value, resource)
            live, ceiling = totals.data, self._ceiling(totals, placements.largest(read.value, resource))
        else:
            return None
        self.tape.ledgers.append((register := self.tape.hold(), live))
        return exact(register, 0, ceiling, None)

    def _ceiling(self, total: Column | PodSum, step: int) -> int:
        """A tape serves until the total passes this, and is then written anew."""
        self.tape.ceilings.append((total, ceiling := HEADROOM * (total.bound + step + 1)))
        return ceiling

    def _pod_sum(self, term: Term) -> Any:
        if (summed := self.pod_sum_of(term, self.variables)) is None:
            raise Untapeable
        self.tape.pod_sums.append((register := self.tape.hold(), summed))
        if not summed.can_change:
            return EMPTY_RESULTS[term.op]
        ceiling = self._ceiling(summed, 0) if summed.is_open else summed.bound
        total = exact(register, -ceiling if summed.may_be_negative else 0, ceiling, None)
        return (
            self._apply({Op.ANY: Op.GT, Op.ALL: Op.EQ}[term.op], False, total, 0)
            if term.op in (Op.ANY, Op.ALL)
            else total
        )

    def _pairs(self, listed: Term) -> list[tuple[Any, Any]]:
        if listed.op == Op.LIST:
            return [(True, self._value(item)) for item in listed.args]
        if listed.op == Op.SELECT:
            terms = list(listed.args)
        elif listed.op == Op.EACH and listed.args[0].op == Op.KEYS and listed.args[0].args[0].type == RESOURCES:
            names = self._value(listed.args[0])
            if not isinstance(names, tuple):
                raise Untapeable
            bindings = [{listed.value: const(name, TEXT, listed.span)} for name in names]
            terms = [self.context.simplifier.simplify(arg, bound) for bound in bindings for arg in listed.args[1:]]
        else:
            raise Untapeable
        pairs = zip(terms[::2], terms[1::2], strict=True)
        return [(held, self._value(item)) for guard, item in pairs if (held := self._value(guard)) is not False]

    def _fold(self, term: Term) -> Any:
        op, neutral = _FOLDS[term.op]
        total: Any = neutral
        for guard, item in self._pairs(term.args[0]):
            if term.op == Op.COUNT:
                item = Operand(self._held(1).register, 1, 1, self._held(item).flaw)
            if guard is not True:
                item = self._choice(self._held(guard), self._held(item), self._held(neutral))
            total = item if total is neutral else self._apply(op, _is_whole(term), total, self._held(item))
        return total

    def _choice(self, condition: Operand, a: Operand, b: Operand) -> Operand:
        tape, flaw = self.tape, None
        if a.flaw is not None or b.flaw is not None:
            flaw = tape.where(condition.register, *(tape.hold(False) if d is None else d for d in (a.flaw, b.flaw)))
        register = tape.where(condition.register, a.register, b.register)
        return Operand(register, min(a.low, b.low), max(a.high, b.high), tape.either(flaw, condition.flaw))

    def _apply(self, op: Op, is_whole: bool, *values: Any) -> Any:
        if op in (Op.AND, Op.OR) and values[0] is (op == Op.AND):
            return values[1]
        if op in (Op.ADD, Op.SUB) and type(values[1]) is int and values[1] == 0:
            return values[0]
        tape, args = self.tape, [self._held(value) for value in values]
        registers, flaw = [arg.register for arg in args], reduce(tape.either, [arg.flaw for arg in args], None)
        if op == Op.FLOAT:
            return Operand(registers[0], 1 if args[0].low > 0 else -np.inf, flaw=flaw)
        if op in (Op.DIV, Op.DIVIDE):
            return self._quotient(args[0], args[1], flaw, is_whole)
        if op in (Op.TRUNC, Op.ROUND, Op.CEIL, Op.FLOOR):
            return self._rounded(op, registers[0], flaw)
        if op not in _UFUNCS:
            raise Untapeable
        register = tape.call(_UFUNCS[op], *registers)
        if not is_whole:
            return Operand(register, flaw=flaw)
        ends = _INTERVALS[op](*args)
        return exact(register, min(ends), max(ends), flaw)

    def _quotient(self, a: Operand, b: Operand, flaw: int | None, is_whole: bool) -> Operand:
        """A float's `low` is above 0 only if it is never 0."""
        tape, divisor = self.tape, b.register
        if b.low <= 0:
            is_zero = tape.call(np.logical_not, divisor)
            divisor, flaw = tape.call(np.add, divisor, is_zero), tape.either(flaw, is_zero)
        quotient = tape.call(np.true_divide, a.register, divisor)
        if not is_whole:
            return Operand(quotient, flaw=flaw)
        most = max(-a.low, a.high) // max(b.low, 1)
        return exact(tape.call(np.trunc, quotient), 0 if a.low >= 0 and b.low >= 0 else -most, most, flaw)

    def _rounded(self, op: Op, x: int, flaw: int | None) -> Operand:
        tape = self.tape
        whole = tape.call({Op.CEIL: np.ceil, Op.FLOOR: np.floor}.get(op, np.trunc), x)
        if op == Op.ROUND:
            fraction = tape.call(np.subtract, x, whole)
            whole = tape.call(np.add, whole, tape.call(np.trunc, tape.call(np.add, fraction, fraction)))
        is_large = tape.call(np.greater, tape.call(np.absolute, whole), self._held(_LARGEST_ROUNDED).register)
        return Operand(whole, -_LARGEST_ROUNDED, _LARGEST_ROUNDED, tape.either(flaw, is_large))


def _is_whole(term: Term) -> bool:
    return isinstance(term.type, Number) and term.type.whole
