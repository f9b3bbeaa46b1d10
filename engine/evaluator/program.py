"""A policy's terms, compiled against one world. Nothing else of the evaluator is seen from outside."""

import os
from collections.abc import Callable, Iterable, Iterator, Set
from contextlib import contextmanager
from itertools import islice
from typing import Any

from msgspec import Struct

from ...cluster.model import Pod
from ...core.diagnostics import Span, fail
from ...dsl.terms.op import Op
from ...dsl.terms.simplifier import Simplifier
from ...dsl.terms.term import Fault, Term, const
from ...dsl.terms.types import Number
from ..columns.arithmetic import raising_float_errors
from ..columns.column import Value
from ..columns.operators import binary
from ..world.world import Variables, World
from .analysis import VARIES_BY_TURN, Analysis
from .context import Context
from .reads import Reads, Tracker
from .reads import Watch as Watch
from .units import Units

CACHE_SWITCH = "SCHEDPOLICY_CACHES"
MOST_SHAPES = 256


class _Cache(Struct):
    clear: Callable[[], None]
    unread: list[Term]
    subjects: set[str]


class Program:
    def __init__(self, world: World, simplifier: Simplifier) -> None:
        self.world, self.simplifier = world, simplifier
        self.watcher: Callable[[Term, Variables, int], None] | None = None  # told of each evaluation
        self._remembers = os.environ.get(CACHE_SWITCH) != "off"
        self._analysis, self._tracker, self._varied = Analysis(), Tracker(), set[str]()
        self._by_turn: dict[Term, bool] = {}
        self._caches: list[_Cache] = []
        self.start_over()
        world.journal.listeners.add(self)

    def start_over(self) -> None:
        context = Context(self.world, self.simplifier, self._analysis, self._tracker, self.evaluate, self._remembers)
        self._units = Units(context)
        for cache in self._caches:
            cache.clear()

    def outdate(self, subjects: Set[str]) -> None:
        self._units.expiry.outdate(subjects)
        for cache in self._caches:
            while cache.unread:  # left until now, since most worlds never change
                cache.subjects |= self._analysis.outdated_by(self.simplifier.simplify(cache.unread.pop()))
            if not cache.subjects.isdisjoint(subjects):
                cache.clear()

    def clear_when_outdated(self, clear: Callable[[], None], terms: Iterable[Term], kinds: Iterable[str] = ()) -> None:
        """For a caller that keeps what follows from these terms, or from objects of these kinds."""
        self._caches.append(_Cache(clear, list(terms), set(kinds)))

    def evaluate(self, term: Term, variables: Variables, size: int = 1) -> Value:
        if self.watcher:
            self.watcher(term, variables, size)
        return raising_float_errors().run(self._units[term].evaluate, variables, size)

    @contextmanager
    def reads(self) -> Iterator[Reads]:
        """What the evaluations inside have read that changes as pods are placed."""
        outer, self._tracker.reads = self._tracker.reads, Reads()
        try:
            yield self._tracker.reads
        finally:
            self._tracker.reads = outer

    def watch(self, term: Term, variables: Variables) -> Watch | None:
        """Where every pod of this shape finds the term's value, if there is one such place."""
        return None if self.is_by_turn(term) else raising_float_errors().run(self._units[term].entry, variables)

    def settled(self, term: Term, variables: Variables) -> Value:
        """Its value, if that holds for every pod of this shape at every turn; else None."""
        if self.is_by_turn(term):
            return None
        with self.reads() as reads:
            value = self.evaluate(term, variables, len(self.world.nodes))
        return None if reads.changing else value

    def is_by_turn(self, term: Term) -> bool:
        """Whether it may differ between two turns of pods that `shape_key` does not tell apart."""
        if not self._remembers:
            return True
        if term not in self._by_turn:
            simplified = self.simplifier.simplify(term)
            is_varied = self._analysis.needs(simplified).pod_fields & self._varied
            self._by_turn[term] = bool(is_varied or simplified.free & {"feasible", "chance"})
        return self._by_turn[term]

    def is_repeatable(self, terms: Iterable[Term]) -> bool:
        """Whether pods that `pod_key` does not tell apart may share their values, while nothing moves."""
        return self._remembers and not any(self.simplifier.simplify(term).free & VARIES_BY_TURN for term in terms)

    def pod_key(self, terms: Iterable[Term]) -> Callable[[Pod], Any]:
        """What tells pods apart, for these terms."""
        return self.world.pod_key(self._pod_fields(terms))

    def turn_key(self, term: Term) -> Callable[[dict[str, Any]], Any] | None:
        """What tells apart the pods and jobs that a term is asked about. None if no two may share its value."""
        needs = self._analysis.needs(simplified := self.simplifier.simplify(term))
        if not self._remembers or "chance" in simplified.free or "" in needs.job_fields:
            return None
        of_pod, fields = self.world.pod_key(needs.pod_fields), sorted(needs.job_fields)
        return lambda bound: (
            "pod" in bound and of_pod(bound["pod"]),
            *[bound["job"][name] for name in fields],
        )

    def shape_key(self, terms: Iterable[Term]) -> Callable[[Pod], Any]:
        """As `pod_key`, less the fields in which most pods differ, to keep shapes few."""
        fields = self._pod_fields(terms)
        some = list(islice(self.world.incoming_rows, 8 * MOST_SHAPES))
        self._varied = {name for name in fields if len(set(map(self.world.pod_key([name]), some))) > MOST_SHAPES}
        self._by_turn.clear()
        return self.world.pod_key(fields - self._varied)

    def operator(self, op: Op, type: Number, span: Span) -> Callable[[Value, Value], Value]:
        """`add` or `mul`, for values that are already computed. Whole numbers are checked by their bounds."""
        operand = const(None, type, span)
        run = binary(Term(op, type, span, (operand, operand)), self.world.tables)
        return run if type.whole else lambda x, y: raising_float_errors().run(run, x, y)

    def _pod_fields(self, terms: Iterable[Term]) -> set[str]:
        return {name for term in terms for name in self._analysis.needs(self.simplifier.simplify(term)).pod_fields}


def required(program: Program, term: Term, variables: Variables) -> Value:
    """A value on which the whole decision rests, so that no single node can take the blame for its failure."""
    value = program.evaluate(term, variables)
    if type(value) is Fault:
        raise fail("out-of-range", value.message, value.span, "guard it with `if`")
    return value
