"""Writes a term as one Python function, once it has often been asked about single values, such as a pod's own facts.

The closures ask at each step whether they hold a column or a fault. The function asks only where one can come in, and
leaves that evaluation to the closures. Its source holds no text of the policy: each constant is passed in by a number.
"""

from collections.abc import Callable
from typing import Any

from ...dsl.terms.op import Op
from ...dsl.terms.term import Fault, Term
from ..columns.column import Column, Value
from ..columns.lookups import function_of
from ..world.world import World
from .frames import Code, Frame

CALLS_BEFORE_WRITING = 40  # writing costs about as much as so many calls save
MOST_PASSES = 128  # through its loops; for more, columns are quicker
MOST_LINES, DEEPEST_BLOCK = 1500, 16

Known = dict[Term | str, str]  # the Python name of each term and loop variable that is at hand


class _TooLarge(Exception):
    pass


def written_when_hot(term: Term, closures: Code, outside: Callable[[Term], Code], world: World) -> Code:
    """`outside` compiles a variable, or a part that is about the cluster alone."""
    calls, function = 0, closures

    def run(frame: Frame) -> Value:
        nonlocal calls, function
        value = function(frame)
        if calls < CALLS_BEFORE_WRITING and type(value) is not Column:
            calls += 1
            if calls == CALLS_BEFORE_WRITING:
                function = _Writer(closures, outside, world).function(term)
        return value

    return run


class _Writer:
    def __init__(self, closures: Code, outside: Callable[[Term], Code], world: World) -> None:
        self._closures, self._outside, self._world = closures, outside, world
        self._names: dict[str, Any] = {"closures": closures, "Column": Column, "Fault": Fault}
        self._lines: list[str] = []
        self._count = 0

    def function(self, term: Term) -> Code:
        known: Known = {}
        try:
            for part in term.walk():  # a column among them is the likeliest reason to give up
                if part.op is Op.VAR and part.value in term.free - {"cluster"} and part.value not in known:
                    known[part.value] = self._taken_in(self._outside(part), "frame", 0)
            result = self._value(term, known, 0)
        except _TooLarge:
            return self._closures
        source = [
            "def function(frame):",
            f" passes = {MOST_PASSES}",
            " try:",
            *self._lines,
            f"  return {result}",
            " except (ArithmeticError, ValueError, IndexError):",
            "  return closures(frame)",
        ]
        exec("\n".join(source), self._names)
        function: Code = self._names["function"]
        return function

    def _value(self, term: Term, known: Known, depth: int) -> str:
        if term.op is Op.VAR and term.value in known:
            return known[term.value]
        if term not in known:
            known[term] = self._computed(term, known, depth)
        return known[term]

    def _computed(self, term: Term, known: Known, depth: int) -> str:
        if term.op is Op.CONST:
            if type(term.value) is Fault:
                self._write(depth, "return closures(frame)")
            return self._given(term.value)
        if term.free <= {"cluster"}:
            return self._taken_in(self._outside(term), "frame", depth)
        if term.op in (Op.EACH, Op.SELECT):
            return self._list(term, known, depth)
        first, out = self._value(term.args[0], known, depth), self._fresh()
        match term.op:
            case Op.IF:
                self._write(depth, f"{out} = None")
                for branch, held in zip(term.args[1:], (True, False), strict=True):
                    self._write(depth, f"if {first} is {held}:")
                    self._write(depth + 1, f"{out} = {self._value(branch, dict(known), depth + 1)}")
            case Op.AND | Op.OR:
                decisive = term.op is Op.OR
                self._write(depth, f"{out} = {first}", f"if {first} is not {decisive}:")
                second = self._value(term.args[1], dict(known), depth + 1)
                self._write(depth + 1, f"if {second} is not {not decisive}: {out} = {second}")
            case Op.COALESCE:
                self._write(depth, f"{out} = {first}", f"if {first} is None:")
                self._write(depth + 1, f"{out} = {self._value(term.args[1], dict(known), depth + 1)}")
            case Op.IS_MISSING:
                self._write(depth, f"{out} = {first} is None")
            case Op.FIELD:
                return self._taken_in(self._world.fact(term.args[0].type, term.value).of_one, first, depth)
            case _:
                args = [self._value(arg, known, depth) for arg in term.args]
                is_missing = " or ".join(f"{arg} is None" for arg in args)
                call = f"{self._given(function_of(term))}({', '.join(args)})"
                self._write(depth, f"{out} = None if {is_missing} else {call}")
        return out

    def _list(self, term: Term, known: Known, depth: int) -> str:
        out = self._fresh()
        if term.op is Op.SELECT:
            self._write(depth, f"{out} = []")
            for guard, item in zip(term.args[::2], term.args[1::2], strict=True):
                self._append(out, guard, item, known, depth)
        else:
            source, variable = self._value(term.args[0], known, depth), self._fresh()
            self._write(
                depth,
                f"{out} = [None] if {source} is None else []",
                f"passes -= len({source} or ())",
                "if passes < 0: return closures(frame)",
                f"for {variable} in {source} or ():",
            )
            inner: Known = {key: name for key, name in known.items() if term.value not in getattr(key, "free", ())}
            self._append(out, term.args[1], term.args[2], inner | {term.value: variable}, depth + 1)
        self._write(depth, f"{out} = None if None in {out} else tuple({out})")
        return out

    def _append(self, items: str, guard: Term, item: Term, known: Known, depth: int) -> None:
        held = self._value(guard, known, depth)
        self._write(depth, f"if {held} is not False:")
        self._write(depth + 1, f"{items}.append({held} and {self._value(item, dict(known), depth + 1)})")

    def _taken_in(self, function: Callable[[Any], Value], argument: str, depth: int) -> str:
        out = self._fresh()
        self._write(
            depth,
            f"{out} = None if {argument} is None else {self._given(function)}({argument})",
            f"if type({out}) is Column or type({out}) is Fault: return closures(frame)",
        )
        return out

    def _given(self, value: object) -> str:
        self._names[name := self._fresh()] = value
        return name

    def _fresh(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def _write(self, depth: int, *lines: str) -> None:
        if depth > DEEPEST_BLOCK or len(self._lines) > MOST_LINES:
            raise _TooLarge
        self._lines += [" " * (depth + 2) + line for line in lines]
