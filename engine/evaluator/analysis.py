"""What a term's value follows from, as far as its text tells."""

from collections.abc import Callable
from functools import cache

from msgspec import Struct

from ...cluster.kinds.placement import POD_LISTS
from ...cluster.kinds.registry import FACTS
from ...dsl.environment import ASSIGNED
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term, const
from ...dsl.terms.types import INT, NODE, POD, Entity, List, Number, Type, entities_in
from ..columns.aggregates import item_type
from ..columns.column import dtype_of

VARIES_BY_TURN = frozenset(
    {"feasible", "rejected", "chance", "value", "lowest", "highest", "previous", "queue", "reserved"}
    | {"jobs", "queues", "rival", "bucket", "victim_job", "victim_queue", "score", "attempt"}
    | {"quota", "siblings", "outside"}
)
_VAR, _EACH, _FIELD, _MEMBER = Op.VAR, Op.EACH, Op.FIELD, Op.MEMBER
_ALLOCATE = Op.ALLOCATE
_WIDE = {Op.DOMAIN, Op.ALLOCATE, Op.READ_AS}  # the last is too slow to do without remembering
_LOOPS = {Op.EACH, Op.MATCHES, Op.READ_AS}
_TIMED = frozenset(f"{entity}.{name}" for (entity, name), fact in FACTS.items() if "now" in fact.reads)


class Needs(Struct, frozen=True):
    variables: frozenset[tuple[str, Type]] = frozenset()
    pod_fields: frozenset[str] = frozenset()  # an empty name stands for the pod as a whole
    job_fields: frozenset[str] = frozenset()  # likewise
    facts: frozenset[str] = frozenset()  # such as "Node.usage"
    changes: bool = False  # as pods are placed
    loops: bool = False
    walks: bool = False  # it loops over what changes, other than in a running total
    assigned: bool = False  # it reads what decisions record for pods, which a placement changes
    is_wide: bool = False  # it reads nodes, or many pods, so that columns serve it best

    @property
    def row_variable(self) -> str:
        """The one node that a term is about; failing that, the one pod other than the incoming one."""
        for entity in (NODE, POD):
            if names := [name for name, type in self.variables if type == entity and name != "pod"]:
                return names[0] if len(names) == 1 else ""
        return ""


_NO_NEEDS = Needs()


class Analysis:
    def __init__(self) -> None:
        self.needs: Callable[[Term], Needs] = cache(self._needs)

    def can_remember(self, term: Term) -> bool:
        if term.free & VARIES_BY_TURN:
            return False
        needs = self.needs(term)
        subjects = [type for name, type in needs.variables if type in (NODE, POD) and name != "pod"]
        # A pod's own state is not tracked, only its node's.
        return len(subjects) <= 1 and not (needs.changes and subjects == [POD])

    def is_worth_remembering(self, part: Term, root: Term) -> bool:
        """Apart from its whole, since it changes less often."""
        if part is root or not self.can_remember(part):
            return False
        needs = self.needs(part)
        return _outlasts(part, needs, self.needs(root)) or bool(needs.changes and self.share_of_a_pod(part))

    def outdated_by(self, term: Term) -> frozenset[str]:
        """The changes, in the journal's words, after which none of its remembered values can be kept."""
        needs = self.needs(term)
        inputs = [(name, type) for name, type in needs.variables if name != needs.row_variable]
        held = frozenset().union(*(entities_in(type) for name, type in inputs if name != "pod"))
        is_timed = "now" in term.free or (needs.facts & _TIMED and ("pod" in term.free or "Pod" in held))
        by_identity = {"Pod"} if needs.pod_fields & {"", "incoming"} else set()
        # Only a value of every pod, or of a node's pods, follows assignments row by row.
        if needs.assigned and ("Pod" in held or any(ASSIGNED in FACTS["Pod", n].reads for n in needs.pod_fields if n)):
            held |= {ASSIGNED}
        return needs.facts | held | by_identity | entities_in(term.type) | ({"now"} if is_timed else set())

    def facts_of_own_node(self, term: Term) -> frozenset[str]:
        """Those that it reads of no other node than the one that it is about."""
        own, reads = (_VAR, self.needs(term).row_variable), [part for part in term.walk() if part.op is _FIELD]
        names = {(f"Node.{e.value}", (e.args[0].op, e.args[0].value) == own) for e in reads if e.args[0].type == NODE}
        return frozenset(name for name, _ in names if (name, False) not in names)

    def share_of_a_pod(self, term: Term) -> tuple[str, Term] | None:
        """If a term aggregates over a node's pods: the pod's variable, and what one pod adds."""
        is_whole = term.op in (Op.COUNT, Op.ANY, Op.ALL) or (
            term.op == Op.SUM and isinstance(term.type, Number) and term.type.whole
        )
        if not is_whole or (each := term.args[0]).op != Op.EACH:
            return None
        pods, guard, body = each.args
        if (
            pods.op != Op.FIELD
            or pods.value not in POD_LISTS
            or pods.args[0].op != Op.VAR
            or (term.op == Op.COUNT and body.op != Op.VAR)
        ):
            return None
        if self.needs(guard).changes or self.needs(body).changes:
            return None
        nothing, one = const(0, INT, term.span), const(1, INT, term.span)
        if term.op in (Op.ANY, Op.ALL):
            body = Term(Op.IF, INT, term.span, (body, one, nothing) if term.op == Op.ANY else (body, nothing, one))
        return each.value, Term(Op.IF, INT, term.span, (guard, one if term.op == Op.COUNT else body, nothing))

    def _needs(self, term: Term) -> Needs:
        if term.op is _VAR:
            whole = [frozenset({""} if term.value == name else ()) for name in ("pod", "job")]
            return Needs(frozenset({(term.value, term.type)}), whole[0], whole[1], is_wide=term.type == NODE)
        variables, pod_fields, job_fields = _NO_NEEDS.variables, _NO_NEEDS.pod_fields, _NO_NEEDS.job_fields
        facts, changes, loops, walks, assigned = _NO_NEEDS.facts, False, term.op in _LOOPS, False, False
        is_wide = term.op in _WIDE or (term.op is _EACH and isinstance(item_type(term.args[0]), Entity))
        for part in map(self.needs, term.args):
            is_wide = is_wide or part.is_wide
            variables, pod_fields, job_fields = (
                variables | part.variables,
                pod_fields | part.pod_fields,
                job_fields | part.job_fields,
            )
            facts = facts | part.facts if facts and part.facts else facts or part.facts
            changes, loops, walks = changes or part.changes, loops or part.loops, walks or part.walks
            assigned = assigned or part.assigned
        if term.op is _EACH:
            variables, walks = frozenset([pair for pair in variables if pair[0] in term.free]), walks or changes
        elif term.op is _FIELD:
            owner = term.args[0].type
            assert isinstance(owner, Entity)
            facts |= {f"{owner.name}.{term.value}"}
            fact = FACTS[owner.name, term.value]
            changes, assigned = changes or fact.placed is not None, assigned or ASSIGNED in fact.reads
            if term.args[0].op is _VAR and term.args[0].value == "pod":
                pod_fields = frozenset({term.value})
        elif term.op is _ALLOCATE:
            changes = True
        elif term.op is _MEMBER and term.args[0].op is _VAR and term.args[0].value == "job":
            job_fields = frozenset({term.value})
        walks, is_wide = walks and not self.share_of_a_pod(term), changes or (is_wide and term.free != {"cluster"})
        return Needs(variables, pod_fields, job_fields, facts, changes, loops, walks, assigned, is_wide)


def _is_costly_list(each: Term, needs: Needs) -> bool:
    """A list of numbers about a node alone, each of which takes a loop: what is left of each GPU."""
    if not (is_list_of_numbers(each.type) and needs.changes and each.free - {"cluster"} == {needs.row_variable}):
        return False
    return any(part.op is _EACH and each.value in part.free for part in each.args[2].walk())


def is_list_of_numbers(type: Type) -> bool:
    return isinstance(type, List) and isinstance(type.item, Number)


def _outlasts(term: Term, needs: Needs, whole: Needs) -> bool:
    if term.op is _EACH and _is_costly_list(term, needs):
        return True
    if term.depth < 3 or (term.op in (Op.EACH, Op.SELECT) and needs.row_variable):
        return False
    if (counters := {name for name, type in needs.variables if "#" in name and isinstance(type, Number)}) and not any(
        part.op is _EACH and part.free & counters for part in term.walk()
    ):
        return False  # what is costly in it does not read them, and is remembered by itself
    if (needs.variables, needs.pod_fields, needs.changes) == (whole.variables, whole.pod_fields, whole.changes):
        return False
    if not needs.row_variable:
        return needs.loops
    is_simple = dtype_of(term.type) is not None
    if needs.changes:
        return needs.walks and is_simple
    is_fixed = all(isinstance(type, Entity) for _, type in needs.variables) and not needs.pod_fields
    return needs.loops or (is_fixed and is_simple)
