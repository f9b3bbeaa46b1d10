"""Terms that stand alone: each takes its variables in a dict, and remembers its values where it can."""

from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

from ...cluster.model import Node
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term
from ...dsl.terms.types import CLUSTER, NODE, Type
from ..columns.column import Column, Value, dtype_of, value_at
from ..columns.limits import Oversized
from ..world.world import Variables, World
from .analysis import Needs
from .budget import Budget
from .candidates import Candidates
from .compiler import Compiler
from .context import Context
from .expiry import Expiry
from .frames import Code, Frame, Scope
from .memo import Entry, Memo, Shortcuts
from .pod_index import PodIndex
from .running_totals import PodSum, pod_sum
from .slices import in_slices
from .tape_finder import Tapes

MOST_COUNTED = 4096
ROWS_OF_A_CALL = 500  # an evaluation's fixed cost is about that of so many rows


class Unit:
    def __init__(self, units: "Units", term: Term) -> None:
        context, world = units.context, units.context.world
        needs = context.analysis.needs(term)
        self.row_variable = needs.row_variable
        entity = self.row_variable and ("Node" if (self.row_variable, NODE) in needs.variables else "Pod")
        inputs = sorted(name for name, type in needs.variables if name != self.row_variable and type != CLUSTER)
        self._keys = [(name, _key_of(name, needs, world)) for name in inputs]
        self._is_in_loop = any("#" in name for name in inputs)  # so each pass may bring a new value to compute
        code = in_slices(Compiler(context, term, units.remembered).code(term, Scope()), term, world.tables)
        self._run, self.memo, self._spent = code, None, dict[Any, int]()
        self._walks = needs.walks and not inputs  # then even one node's value is quicker to look up
        is_costly = entity or needs.loops or (term.args and term.free == {"cluster"})
        if context.remembers and is_costly and context.analysis.can_remember(term):
            shortcuts, subjects = Shortcuts(), context.analysis.outdated_by(term)
            if needs.changes and entity == "Node" and dtype_of(term.type):
                if share := context.analysis.share_of_a_pod(term):
                    candidates = Candidates(context, units.index, share[1], share[0], self.row_variable)
                    shortcuts = Shortcuts(pod_sum=partial(pod_sum, context, term, share, self.row_variable, candidates))
                else:
                    tapes = Tapes(context, term, self.row_variable, units.pod_sum)
                    shortcuts = Shortcuts(tape=tapes.find)
                    units.expiry.add(needs.facts, tapes.clear)
            self.memo = Memo(term, code, shortcuts, self.row_variable, entity, context, units.budget)
            is_by_node = world.is_open and needs.changes and entity == "Node"
            own = context.analysis.facts_of_own_node(term) if is_by_node else frozenset()
            units.expiry.add(subjects - own, self.memo.clear)
            for fact in own:
                units.expiry.add([fact], partial(self.memo.outdate_own, fact))

    def entry(self, variables: Variables) -> Entry | None:
        """None if the value cannot be remembered."""
        if (memo := self.memo) is None or (self.row_variable and type(variables[self.row_variable]) is not Column):
            return None
        if (key := self._key(variables)) is None:
            return None
        if (entry := memo.entries.get(key)) is None:
            return memo.add(key, variables)
        entry.was_used, memo.misses = True, 0
        return entry

    def _key(self, variables: Variables) -> tuple[Any, ...] | None:
        key: tuple[Any, ...] = ()
        for name, part_of in self._keys:
            if type(value := variables[name]) is Column:
                return None
            key = (*key, part_of(value) if part_of else value)
        return key

    def _is_rarely_asked(self, memo: Memo, variables: Variables, size: int) -> bool:
        """A value of every pod is worth having once as much has been spent on a few pods at a time."""
        if (key := self._key(variables)) in memo.entries:
            return False
        if len(self._spent) > MOST_COUNTED:
            self._spent.clear()
        self._spent[key] = spent = self._spent.get(key, 0) + size + ROWS_OF_A_CALL
        return spent < memo.size

    def evaluate(self, variables: Variables, size: int, repeats: int = 1) -> Value:
        rows: Value = variables[self.row_variable] if self.row_variable else None
        if self._walks and isinstance(rows, Node) and self.memo and self.memo.entries:
            entry = self.memo.entries.get(self._key(variables))
            if entry and not entry.across_nodes and (row := self.memo.world.tables["Node"].codes.get(rows)) is not None:
                return value_at(entry.current(), row)
        if self.memo and (not self.row_variable or (type(rows) is Column and rows.flaw is None)):
            if self.memo.is_of_pods and self._keys and self._is_rarely_asked(self.memo, variables, size):
                return self._run(Frame(size, variables, None, None, repeats))
            if self._is_in_loop:
                self.memo.repeats = repeats
            try:
                if entry := self.entry(variables):
                    if entry.memo.is_of_pods and entry.version != entry.memo.journal.version:
                        entry.memo.take_in_pods(entry)
                    value = entry.current() if entry.sources else entry.value
                    if rows is entry.memo.rows or type(value) is not Column or type(rows) is not Column:
                        return value
                    return value.take(rows.data)
            except Oversized:
                if not self.row_variable:
                    raise
                self.memo = None  # its lists are too long to hold for all rows, but may not be for those asked about
        return self._run(Frame(size, variables, None, None, repeats))


class Units(dict[Term, Unit]):
    """Each is compiled when it is first asked for."""

    def __init__(self, context: Context) -> None:
        self.context, self.expiry, self.budget = context, Expiry(), Budget()
        self.index = PodIndex(context.world)

    def __missing__(self, term: Term) -> Unit:
        return self.setdefault(term, self._of_simplified(self.context.simplifier.simplify(term)))

    def pod_sum(self, term: Term, variables: Variables) -> PodSum | None:
        entry = self[term].entry(variables)
        return entry.pod_sum if entry else None

    def remembered(self, term: Term, compiler: Compiler, scope: Scope) -> Code | None:
        """Code that takes a part's value from a unit of its own."""
        if not self.context.analysis.is_worth_remembering(term, compiler.root):
            return None
        # Loops name the node differently, and should still share its values.
        needs = self.context.analysis.needs(term)
        names = {name: name for name, _ in needs.variables}
        if "#" in (row_variable := needs.row_variable):
            type = dict(needs.variables)[row_variable]
            names[row_variable] = "node" if type == NODE else "#pod"
            term = self.context.simplifier.simplify(term, {row_variable: _variable(names[row_variable], type, term)})
        if term is compiler.root:
            return None
        getters = [(names[n], compiler.code(_variable(n, type, term), scope)) for n, type in needs.variables]
        unit: Unit | None = None

        def run(frame: Frame) -> Value:
            nonlocal unit
            unit = unit or self._of_simplified(term)  # compiled only if it is ever reached
            return unit.evaluate({name: getter(frame) for name, getter in getters}, frame.size, frame.repeats)

        return run

    def _of_simplified(self, term: Term) -> Unit:
        return self.get(term) or self.setdefault(term, Unit(self, term))


def _key_of(variable: str, needs: Needs, world: World) -> Callable[[Any], Any] | None:
    """The part of a variable that a term reads, where that is not all of it."""
    if variable == "pod" and "" not in needs.pod_fields:
        return world.pod_key(needs.pod_fields)
    return itemgetter(*sorted(needs.job_fields)) if variable == "job" and "" not in needs.job_fields else None


def _variable(name: str, type: Type, like: Term) -> Term:
    return Term(Op.VAR, type, like.span, value=name)
