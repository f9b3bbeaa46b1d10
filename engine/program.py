"""A policy's terms, compiled against one world."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from ..dsl.simplify import Simplifier
from ..dsl.terms import Term
from ..dsl.types import CLUSTER, NODE, POD, Entity, Type
from .columns import Column, Value, dtype_of
from .compiler import Compiler
from .frames import Code, Frame, Scope
from .memos import Entry, Memo, Reads, Variables
from .world import World

_VARIES_BY_TURN = frozenset({"feasible", "chance", "value", "lowest", "highest", "previous"})


@dataclass(frozen=True)
class Needs:
    """What a term's value follows from."""

    variables: frozenset[tuple[str, Type]] = frozenset()
    pod_fields: frozenset[str] = frozenset()  # an empty name stands for the pod as a whole
    changes: bool = False
    loops: bool = False


class Unit:
    """A term that stands alone: it takes its variables in a dict, and remembers its values where it can."""

    def __init__(self, program: "Program", term: Term) -> None:
        self.term, self.needs, world = term, program.needs(term), program.world
        self.row_variable, table = _row_variable(self.needs), None
        if self.row_variable:
            table = world.tables["Node" if (self.row_variable, NODE) in self.needs.variables else "Pod"]
        self.inputs = sorted(
            name for name, type in self.needs.variables if name != self.row_variable and type != CLUSTER
        )
        self._others = [name for name in self.inputs if name != "pod" or "" in self.needs.pod_fields]
        self._pod_key = (
            world.pod_key(sorted(self.needs.pod_fields)) if "pod" in set(self.inputs) - set(self._others) else None
        )
        self.members = {part.value for part in term.walk() if part.op == "member"}
        self.code = Compiler(program, term).code(term, Scope())
        is_remembered = can_remember(term, self.needs)
        self.memo = Memo(term, self.code, self.row_variable, table, world, program.reads) if is_remembered else None

    def entry(self, variables: Variables) -> Entry:
        assert self.memo
        key: Any = self._pod_key(variables["pod"]) if self._pod_key else None
        if self._others:
            key = (key, *[variables[name] for name in self._others])
        return self.memo.lookup(key, lambda: variables)

    def evaluate(self, variables: Variables, size: int) -> Value:
        memo = self.memo
        if memo is None or any(variables[name].__class__ is Column for name in self.inputs):
            return self.code(Frame(size, variables))
        if not self.row_variable:
            return memo.current(self.entry(variables))
        rows = variables[self.row_variable]
        if rows.__class__ is not Column or rows.flaw is not None:
            return self.code(Frame(size, variables))
        return memo.for_rows(self.entry(variables), rows)


def _row_variable(needs: Needs) -> str:
    """The one node that a term is about; failing that, the one pod other than the incoming one."""
    for entity in (NODE, POD):
        if names := [name for name, type in needs.variables if type == entity and name != "pod"]:
            return names[0] if len(names) == 1 else ""
    return ""


def can_remember(term: Term, needs: Needs) -> bool:
    if term.free & _VARIES_BY_TURN:
        return False
    subjects = [type for name, type in needs.variables if type in (NODE, POD) and name != "pod"]
    # A pod's own state is not tracked, only its node's.
    return len(subjects) <= 1 and not (needs.changes and subjects == [POD])


class Program:
    def __init__(self, world: World, simplifier: Simplifier) -> None:
        self.world, self.simplifier, self.reads = world, simplifier, Reads()
        self.needs: Callable[[Term], Needs] = cache(self._needs)
        self._units: dict[Term, Unit] = {}

    def unit(self, term: Term) -> Unit:
        if term not in self._units:
            self._units[term] = self._standing_alone(self.simplifier.simplify(term))
        return self._units[term]

    def evaluate(self, term: Term, variables: Variables, size: int = 1) -> Value:
        """Call this under `raising_float_errors`."""
        return (self._units.get(term) or self.unit(term)).evaluate(variables, size)

    def forget_reads(self) -> None:
        self.reads.changing, self.reads.across_nodes = [], False

    def _standing_alone(self, simplified: Term) -> Unit:
        if simplified not in self._units:
            self._units[simplified] = Unit(self, simplified)
        return self._units[simplified]

    def remembered(self, term: Term, compiler: Compiler, scope: Scope) -> Code | None:
        """Code for a part that is worth remembering apart from its whole, since it changes less often."""
        needs, whole = self.needs(term), self.needs(compiler.root)
        if term is compiler.root or not can_remember(term, needs) or not _is_worth_it(term, needs, whole):
            return None
        # Loops name the node differently, and should still share its values.
        row_variable = _row_variable(needs)
        names = {name: name for name, _ in needs.variables}
        if "#" in row_variable:
            type = dict(needs.variables)[row_variable]
            names[row_variable] = "node" if type == NODE else "#pod"
            term = self.simplifier.simplify(term, {row_variable: _variable(names[row_variable], type, term)})
        if term is compiler.root:
            return None
        getters = [(names[n], compiler.code(_variable(n, type, term), scope)) for n, type in needs.variables]
        unit: Unit | None = None

        def run(frame: Frame) -> Value:
            nonlocal unit
            unit = unit or self._standing_alone(term)  # compiled only if it is ever reached
            return unit.evaluate({name: getter(frame) for name, getter in getters}, frame.size)

        return run

    def _needs(self, term: Term) -> Needs:
        if term.op == "var":
            return Needs(frozenset({(term.value, term.type)}), frozenset({""} if term.value == "pod" else ()))
        parts = [self.needs(arg) for arg in term.args]
        variables = frozenset(pair for part in parts for pair in part.variables if pair[0] in term.free)
        pod_fields = frozenset(name for part in parts for name in part.pod_fields)
        changes = any(part.changes for part in parts)
        if term.op == "field":
            changes = changes or self.world.fact(term.args[0].type, term.value).changes
            if term.args[0].op == "var" and term.args[0].value == "pod":
                pod_fields = frozenset({term.value})
        loops = term.op in ("each", "matches", "read_as") or any(part.loops for part in parts)
        return Needs(variables, pod_fields, changes, loops)


def _variable(name: str, type: Type, like: Term) -> Term:
    return Term("var", type, like.span, value=name)


def _is_worth_it(term: Term, needs: Needs, whole: Needs) -> bool:
    if term.depth < 3 or (term.op in ("each", "select") and _row_variable(needs)):
        return False
    if (needs.variables, needs.pod_fields, needs.changes) == (whole.variables, whole.pod_fields, whole.changes):
        return False
    if not _row_variable(needs):
        return needs.loops
    is_simple = dtype_of(term.type) is not None
    if needs.changes:
        return needs.loops and is_simple
    is_fixed = all(isinstance(type, Entity) for _, type in needs.variables) and not needs.pod_fields
    return needs.loops or (is_fixed and is_simple)
