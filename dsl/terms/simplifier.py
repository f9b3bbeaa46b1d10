"""Evaluates what is constant: params are put in, dead branches cut, and loops over constant lists written out."""

from collections.abc import Mapping
from typing import Any

from ...core.diagnostics import fail
from .op import Op
from .operations import apply, operation
from .term import BoundName, Fault, Term, const
from .types import BOOL, NOTHING, List, Number

LARGEST_EXPANSION = 50_000
LONGEST_UNROLLED = 256
_CONST, _VAR, _EACH, _SELECT, _FIELD = Op.CONST, Op.VAR, Op.EACH, Op.SELECT, Op.FIELD
_WRAPPERS = {Op.NAMED, Op.PARAM, Op.RETYPED}
_CHOICES = {Op.IF, Op.AND, Op.OR, Op.COALESCE}
_READS = {Op.VAR, Op.FIELD, Op.AMOUNT, Op.LOOKUP}
_SCALINGS = {Op.MUL, Op.DIV}


class Simplifier:
    """Terms written alike come back as one object, unless an error would have to tell them apart."""

    def __init__(self) -> None:
        self._done: dict[tuple[Any, ...], Term] = {}
        self._shared: dict[tuple[Any, ...], Term] = {}
        self._budget = 0

    @property
    def size(self) -> int:
        return len(self._done)

    def branch(self) -> "Simplifier":
        """It knows what this one does, and what it learns goes with it."""
        other = Simplifier()
        other._done, other._shared = dict(self._done), dict(self._shared)
        return other

    def simplify(self, term: Term, bound: Mapping[str, Term] | None = None) -> Term:
        """`bound` gives terms to stand for variables."""
        self._budget = LARGEST_EXPANSION
        return self._visit(term, bound or {})

    def _visit(self, term: Term, bound: Mapping[str, Term]) -> Term:
        identity = (term, *[(name, bound[name].key) for name in bound if name in term.free]) if bound else (term,)
        if identity not in self._done:
            self._budget -= 1
            if self._budget < 0:
                message = f"with its loops written out, this has more than {LARGEST_EXPANSION:,} terms"
                raise fail("too-large", message, term.span, "loop over fewer or shorter lists")
            self._done[identity] = self._rewrite(term, bound)
        return self._done[identity]

    def _rewrite(self, term: Term, bound: Mapping[str, Term]) -> Term:
        op = term.op
        if op is _VAR:
            term = bound.get(term.value, term)
            return self._make(term, ()) if term.op is _VAR else term
        if op is _CONST:
            return term
        if op in _WRAPPERS:
            return self._visit(term.args[0], bound)
        if op in _CHOICES:
            return self._typed_like(term, self._choice(term, bound))
        if op is _EACH:
            return self._each(term, bound)
        args = tuple([self._visit(arg, bound) for arg in term.args])
        if op is _FIELD and len(args) > 1:
            name = BoundName.of(term.value, args[1].value)
            return self._make(Term(Op.FIELD, term.type, term.span, args[:1], name, term.optional), args[:1])
        if op is _SELECT:
            return self._select(term, args)
        if all(arg.op is _CONST for arg in args):
            values = [arg.value for arg in args]
            if term.op == Op.IS_MISSING:
                return const(values[0] if isinstance(values[0], Fault) else values[0] is None, BOOL, term.span)
            if function := operation(term):
                return const(apply(function, term, values), term.type, term.span)
        return _without_neutral(term, args) or self._make(term, args)

    def _choice(self, term: Term, bound: Mapping[str, Term]) -> Term:
        first = self._visit(term.args[0], bound)
        if first.op is _CONST:
            if isinstance(first.value, Fault) or (first.value is None and term.op == Op.IF):
                return const(first.value, term.type, term.span)
            if term.op == Op.IF:
                return self._visit(term.args[1 if first.value else 2], bound)
            if term.op == Op.COALESCE:
                return self._visit(term.args[1], bound) if first.value is None else first
            if first.value is not None:
                return self._visit(term.args[1], bound) if first.value is (term.op == Op.AND) else first
        args = (first, *(self._visit(arg, bound) for arg in term.args[1:]))
        if args[1].op is _CONST and term.op in (Op.AND, Op.OR):
            if args[1].value is (term.op == Op.AND):
                return first
            if first.op is _CONST:
                return args[1]
        return self._make(term, args)

    def _typed_like(self, term: Term, branch: Term) -> Term:
        """`missing` and `[]` have their type only from the branch that was cut."""
        if branch.type == term.type or branch.type not in (NOTHING, List(NOTHING)):
            return branch
        return Term(branch.op, term.type, branch.span, branch.args, branch.value, branch.optional)

    def _each(self, term: Term, bound: Mapping[str, Term]) -> Term:
        source = self._visit(term.args[0], bound)
        outer = {name: value for name, value in bound.items() if name != term.value}
        if source.op is _CONST and not isinstance(source.value, tuple):
            return const(source.value, term.type, term.span)
        free = (term.args[1].free | term.args[2].free) - {term.value}
        is_constant = all(name in outer and outer[name].op is _CONST for name in free)
        if source.op is not _CONST or not (is_constant or len(source.value) <= LONGEST_UNROLLED):
            return self._make(term, (source, *(self._visit(arg, outer) for arg in term.args[1:])))
        item_type, pairs = source.type.item if isinstance(source.type, List) else source.type, []
        for item in source.value:
            inner = {**outer, term.value: const(item, item_type, source.span)}
            guard = self._visit(term.args[1], inner)
            if guard.op is not _CONST or guard.value is not False:
                pairs += [guard, self._visit(term.args[2], inner)]
        return self._select(term, tuple(pairs))

    def _select(self, term: Term, pairs: tuple[Term, ...]) -> Term:
        if any(arg.op is not _CONST for arg in pairs):
            return self._make(Term(Op.SELECT, term.type, term.span), pairs)
        items = [
            item.value if guard.value is True else guard.value
            for guard, item in zip(pairs[::2], pairs[1::2], strict=True)
            if guard.value is not False
        ]
        return const(apply(lambda *all_items: all_items, term, items), term.type, term.span)

    def _make(self, like: Term, args: tuple[Term, ...]) -> Term:
        place = like.span if isinstance(like.type, Number) and like.op not in _READS else None
        identity = (like.op, like.value, place, like.type, *[arg.key if arg.op is _CONST else arg for arg in args])
        if identity not in self._shared:
            self._shared[identity] = Term(like.op, like.type, like.span, args, like.value, like.optional)
        return self._shared[identity]


def _without_neutral(term: Term, args: tuple[Term, ...]) -> Term | None:
    """`x * 1` is `x`. Weights are mostly 1."""
    if term.op not in _SCALINGS:
        return None
    left, right = args
    if right.op is _CONST and right.value == 1:
        return left
    return right if left.op is _CONST and left.value == 1 and term.op == Op.MUL else None
