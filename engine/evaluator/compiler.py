"""Terms to closures over NumPy columns. The same code runs over all nodes, a few, or one."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from ...core.frozen import Frozen
from ...dsl.terms.op import Op
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import CLUSTER, NODE
from ..columns import branches, operators
from ..columns.aggregates import EMPTY_RESULTS
from ..columns.arithmetic import binary_kernel
from ..columns.column import Column, Value
from ..columns.limits import Oversized
from .allocations import compile_allocate
from .context import Context
from .frames import Code, Frame, Scope, once_per_frame
from .loops import compile_aggregate, written_pairs
from .single_values import written_when_hot

Remembered = Callable[[Term, "Compiler", Scope], Code | None]


class Compiler:
    """Compiles one term. `remembered` may take over a part of it, in order to remember that part's values."""

    def __init__(self, context: Context, root: Term, remembered: Remembered) -> None:
        self.context, self.root, self.remembered = context, root, remembered
        self.world = context.world
        self.regrouped: set[Term] = set()
        self._written_with = frozenset[str]()
        self._uses: Counter[Term] = Counter(arg for term in root.walk() for arg in term.args)

    def simplify(self, term: Term, bound: Mapping[str, Term]) -> Term:
        simplified = self.context.simplifier.simplify(term, bound)
        self._uses.update(arg for part in simplified.walk() if part not in self._uses for arg in part.args)
        return simplified

    def code(self, term: Term, scope: Scope) -> Code:
        if term not in scope.code:
            if term.op == Op.CONST:
                scope.code[term] = _constant(term.value)
            elif scope.parent and scope.variable not in term.free:
                scope.code[term] = _hoisted(self.code(term, scope.parent))
            else:
                code = self.remembered(term, self, scope) or self._own(term, scope)
                scope.code[term] = once_per_frame(code) if self._uses[term] > 1 and term.args else code
        return scope.code[term]

    def _own(self, term: Term, scope: Scope) -> Code:
        """A function is written for the largest part that reads each set of variables."""
        is_small = term.depth < 3 or term.free <= {"cluster"} or term.free == self._written_with
        if is_small or not self.context.remembers or self.context.analysis.needs(term).is_wide:
            return self._build(term, scope)
        outer, self._written_with = self._written_with, term.free
        closures = self._build(term, scope)
        self._written_with = outer
        return written_when_hot(term, closures, partial(self.code, scope=scope), self.world)

    def _build(self, term: Term, scope: Scope) -> Code:
        if term.op == Op.VAR:
            name = term.value
            return (lambda frame: frame.item) if scope.parent else (lambda frame: frame.item[name])
        if term.op in EMPTY_RESULTS or term.op in (Op.SELECT, Op.LIST):
            return compile_aggregate(self, term, scope)
        args = [self.code(arg, scope) for arg in term.args]
        match term.op:
            case Op.IF:
                return self._conditional(term, *args)
            case Op.AND | Op.OR:
                return self._connective(term.op == Op.OR, *args)
            case Op.COALESCE:
                return self._fallback(term, *args)
            case Op.IS_MISSING:
                return lambda frame: branches.is_missing(args[0](frame))
            case Op.FIELD:
                return self._field(term, args[0])
            case Op.MEMBER:
                return self._member(term, args[0])
            case Op.DOMAIN:
                return lambda frame: self.world.domains.of(args[0](frame), args[1](frame), frame.size)
            case Op.ALLOCATE:
                return compile_allocate(self.context, term, args)
            case Op.ITEM if term.args[0].op == Op.SELECT:
                return self._written_item(term, scope, *args)
        if binary_kernel(term):
            run, (left, right) = operators.binary(term, self.world.tables), args
            if term.args[1].op == Op.CONST:
                constant = term.args[1].value
                return lambda frame: run(left(frame), constant)
            return lambda frame: run(left(frame), right(frame))
        strict = operators.strict(term, self.world.tables)
        if term.op in (Op.AMOUNT, Op.LOOKUP):
            return _entry(args[0], args[1], 0 if term.op == Op.AMOUNT else None, strict)
        if len(args) == 1:
            return lambda frame: strict([args[0](frame)])
        return lambda frame: strict([arg(frame) for arg in args])

    def _member(self, term: Term, base: Code) -> Code:
        name, strict = term.value, operators.strict(term, self.world.tables)

        def run(frame: Frame) -> Value:
            record = base(frame)
            return record.get(name) if type(record) is Frozen else strict([record])

        return run

    def _conditional(self, term: Term, condition: Code, then: Code, otherwise: Code) -> Code:
        def run(frame: Frame) -> Value:
            held = condition(frame)
            if type(held) is not Column:
                return then(frame) if held is True else otherwise(frame) if held is False else held
            if held.flaw is None and (true_rows := np.count_nonzero(held.data)) in (0, frame.size):
                return then(frame) if true_rows else otherwise(frame)
            return branches.choose(held, then(frame), otherwise(frame), term.type, self.world.tables)

        return run

    def _connective(self, decisive: bool, left: Code, right: Code) -> Code:
        def run(frame: Frame) -> Value:
            first = left(frame)
            if first is decisive or type(first) is Fault:
                return first
            if first is (not decisive):
                return right(frame)
            return branches.connect(first, right(frame), decisive, frame.size, self.world.tables)

        return run

    def _fallback(self, term: Term, first: Code, second: Code) -> Code:
        def run(frame: Frame) -> Value:
            value = first(frame)
            if type(value) is Column and value.flaw is not None:
                return branches.coalesce(value, second(frame), term.type, self.world.tables)
            return second(frame) if value is None else value

        return run

    def _field(self, term: Term, base: Code) -> Code:
        fact, tracker = self.world.fact(term.args[0].type, term.value), self.context.tracker
        # A node that was computed, such as the first of a list, may be another than the one being judged.
        is_elsewhere = term.args[0].type == CLUSTER or (term.args[0].type == NODE and term.args[0].op != Op.VAR)

        def run(frame: Frame) -> Value:
            owner = base(frame)
            if fact.changes:
                reads = tracker.reads
                reads.changing.append(None)
                reads.across_nodes = reads.across_nodes or is_elsewhere
            if type(owner) is Column:
                return fact.of_rows(owner.data).flawed(owner.flaw)
            return owner if owner is None or type(owner) is Fault else fact.of_one(owner)

        return run

    def _written_item(self, term: Term, scope: Scope, whole: Code, index: Code) -> Code:
        """Picks from a written-out list without building the list, when every row has the same items."""
        pairs, strict = written_pairs(self, term.args[0], scope), operators.strict(term, self.world.tables)

        def run(frame: Frame) -> Value:
            found, place = pairs(frame), index(frame)
            is_plain = all(guard is True and type(item) is Column and item.flaw is None for guard, item in found)
            if is_plain and type(place) is int and 0 <= place < len(found):
                return found[place][1]
            return strict([whole(frame), place])

        return run


def _entry(holder: Code, key: Code, default: int | None, strict: Callable[[list[Value]], Value]) -> Code:
    def run(frame: Frame) -> Value:
        mapping, name = holder(frame), key(frame)
        return mapping.get(name, default) if type(mapping) is Frozen and type(name) is str else strict([mapping, name])

    return run


def _constant(value: Value) -> Code:
    return lambda frame: value


def _hoisted(outer: Code) -> Code:
    """What a loop's body does not take from the loop is computed outside it, once."""
    shared = once_per_frame(outer)

    def run(frame: Frame) -> Value:
        try:
            value = shared(frame.parent)
        except Oversized as oversized:
            oversized.bystanders.append(frame)
            raise
        return value.take(frame.up) if type(value) is Column and frame.up is not None else value

    return run
