"""Which of the kinds that could not be read, and of the facts that were not saved, an answer needed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from ...cluster.coverage import NOT_SAVED, Coverage, undumped_warning, unsaved_text, unsaved_warning
from ...cluster.kinds.kind import Kind
from ...cluster.kinds.registry import FACTS, LISTED
from ...cluster.kinds.schedulers.volcano_groups import is_planned, scheduler_names
from ...cluster.kinds.volcano import POD_GROUPS, QUEUES
from ...cluster.model import GROUP_ANNOTATION, Pod, Snapshot
from ...core.diagnostics import Diagnostic
from ...dsl.blocks import block_kinds
from ...dsl.environment import VARIABLES
from ...dsl.policy import CAUSE_KEYS, Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.syntax.tree import is_shipped
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term, unbound
from ...dsl.terms.types import Entity, Record
from ..blocks.common.decision import Preemption
from ..results import Note
from ..world.world import World
from .unsaved_fields import UnsavedFields, may_read_unsaved

_FACTS = {f"{entity}.{name}": fact for (entity, name), fact in FACTS.items()}
# The kinds, beyond Node and Pod, from which a fact or a block's variable comes.
_OTHER_KINDS = {name: kind for name, kind in LISTED.items() if not kind.is_required}
KINDS_READ = {name: _OTHER_KINDS.keys() & {*fact.reads, *fact.given_by} for name, fact in _FACTS.items()}
KINDS_READ |= {name: {kind.name for kind in LISTED.values() if name in kind.variables} for name in VARIABLES}
# Shipped rules read these only for a pod that refers to them. A user's own rule may read them for any pod.
_ON_REFERENCE = {name for name, fact in _FACTS.items() if _OTHER_KINDS.keys() & fact.reads}
# Blocks in which a priority matters only if pods compete.
_TURNS = {
    name
    for name, kind in block_kinds().items()
    if kind.phase == "queue" or any("nominee" in key.sees for key in kind.keys.values())
}

Read = tuple[str, str, bool]  # a fact, what it lacks (a kind, or itself), and whether it is read whatever the pod


class Needs:
    """Gathers what one run lacks. `pods` are those that it places."""

    def __init__(self, snapshot: Snapshot, pods: Sequence[Pod] = ()) -> None:
        self._snapshot, self._pods, self._unread = snapshot, pods, snapshot.coverage.unread
        self._lacking = snapshot.coverage.unsaved.union(self._unread)
        self._undumped = frozenset(kind.name for kind in LISTED.values() if _is_undumped(kind, snapshot.coverage))
        self._needed: set[str] = set()
        self._fields = UnsavedFields(snapshot, pods)
        self._volcano = scheduler_names(snapshot.coverage)
        self._is_needed_here: dict[str, bool] = {}
        self._changed_world: World | None = None

    def follow(self, world: World) -> None:
        """It has changed. Its pods are listed again only if some unread kind hangs on them."""
        self._changed_world = world

    def add_decision(self, policy: Policy, pod: Pod, preemption: Preemption | None) -> Sequence[Note]:
        """Gives the notes for the decision, on what a saved snapshot has renamed, or is too old to hold."""
        self._needed |= _own_reads(policy, self._undumped)
        undumped = self._undumped_jobs if pod.scheduler_name in self._volcano and policy.single("jobs") else ()
        notes = [*undumped, *self._fields.notes_on(pod)]
        if not (self._lacking or pod.unsaved):
            return notes
        by_block = _placing_reads(policy, self._lacking | pod.unsaved).items()
        reads = (read for block, reads in by_block for read in reads if self._was_read(block, read[0], preemption))
        return [*notes, *(Note("not_evaluated", unsaved_text(name)) for name in sorted(self._add(reads, [pod])))]

    def add_rules(self, policy: Policy, is_run: Callable[[Rule], bool]) -> "Needs":
        terms = _terms(policy, filter(is_run, policy.rules))
        self._fields.add(policy, terms if may_read_unsaved(policy, self._snapshot) else ())
        return self._add_terms(policy, terms)

    def add_expression(self, policy: Policy, term: Term) -> "Needs":
        self._needed |= self._undumped & _kinds_of_nodes([term])
        self._fields.add(policy, [term])
        return self._add_terms(policy, [term])

    def _add_terms(self, policy: Policy, terms: Iterable[Term]) -> "Needs":
        if lacking := self._lacking.union(*{pod.unsaved for pod in self._pods}):
            self._add(_reads(policy, terms, lacking), self._pods)
        return self

    def warnings(self) -> list[Diagnostic]:
        return [*map(self._warning, sorted(self._needed)), *self._fields.warnings()]

    def _warning(self, name: str) -> Diagnostic:
        if name in self._undumped:
            return undumped_warning(name, LISTED[name].plural)
        return unsaved_warning(name) if self._is_unsaved(name) else self._snapshot.coverage.unread_warning(name)

    def _is_unsaved(self, name: str) -> bool:
        return self._unread.get(name, NOT_SAVED) == NOT_SAVED

    def _add(self, reads: Iterable[Read], pods: Sequence[Pod]) -> set[str]:
        """Gives those that are needed and were not saved."""
        found = {
            name
            for fact, name, is_for_any_pod in reads
            if name not in self._needed or self._is_unsaved(name)
            if (name in self._lacking if is_for_any_pod else self._matters(fact, name, pods))
        }
        self._needed |= found
        return set(filter(self._is_unsaved, found))

    def _was_read(self, block: str, fact: str, preemption: Preemption | None) -> bool:
        if block == "preempt":  # budgets only choose among victims
            return preemption is not None and ("budget" not in fact or len(preemption.pods) > 0)
        if block not in _TURNS or "priority" not in fact:
            return True
        self._catch_up()
        return self._has_rivals

    def _catch_up(self) -> None:
        if world := self._changed_world:
            self._snapshot, self._pods, self._changed_world = world.snapshot, list(world.incoming_rows), None
            self._is_needed_here.clear()
            vars(self).pop("_has_rivals", None)

    def _matters(self, fact: str, kind: str, pods: Sequence[Pod]) -> bool:
        if kind == fact:  # a pod from a manifest has all of its own facts
            return any(fact in pod.unsaved for pod in pods)
        self._catch_up()
        if not LISTED[kind].needed_by(self._snapshot, pods, fact):
            return False
        if kind not in self._is_needed_here:
            self._is_needed_here[kind] = LISTED[kind].needed_in(self._snapshot, self._pods)
        return self._is_needed_here[kind]

    @cached_property
    def _undumped_jobs(self) -> list[Note]:
        return list(undumped_jobs(self._snapshot))

    @cached_property
    def _has_rivals(self) -> bool:
        """Whether a default priority could move a pod before or after another."""
        has_nominees = any(pod.nominated_node for pod in self._snapshot.pods)
        return has_nominees or len({pod.declared_priority for pod in self._pods}) > 1


def undumped_jobs(snapshot: Snapshot) -> Iterator[Note]:
    """Volcano always has a Queue, and a PodGroup for each of its pods. Kinds that could not be read have a warning."""
    told = snapshot.coverage.listed | snapshot.coverage.unread.keys()
    if QUEUES.name not in told and not QUEUES.of(snapshot):
        yield Note("not_evaluated", "the limits of queues, since the dump has no Queues")
    lacks_groups = POD_GROUPS.name not in told and all(map(is_planned, POD_GROUPS.of(snapshot).values()))
    if lacks_groups and any(pod.node_name and GROUP_ANNOTATION in pod.annotations for pod in snapshot.pods):
        yield Note("not_evaluated", "what other jobs hold of each queue, since the dump has no PodGroups")


def kinds_read(policy: Policy, rules: Iterable[Rule]) -> set[str]:
    """By these rules, beyond nodes and pods."""
    return {kind for _, kind, _ in _reads(policy, _terms(policy, rules), frozenset(_OTHER_KINDS))}


def is_lending(rule: Rule) -> bool:
    return rule.phase == "node"


def _is_undumped(kind: Kind[Any, Any], coverage: Coverage) -> bool:
    known = kind.name in coverage.unread or coverage.listed & {kind.name, kind.dumped_with}
    return bool(kind.dumped_with and not known)


@lru_cache(maxsize=16)
def _own_reads(policy: Policy, kinds: frozenset[str]) -> frozenset[str]:
    terms = (term for rule in policy.rules for term in rule.all_terms(without=CAUSE_KEYS))
    return kinds & _kinds_of_nodes(terms if any(map(_is_for_any_pod, policy.own_terms)) else ())


def _kinds_of_nodes(terms: Iterable[Term]) -> set[str]:
    """What a pod's own claims lack is named by the rules that judge them."""
    facts = {_fact(part) for term in terms for part in term.walk() if _is_for_any_pod(part)}
    return {kind for fact in facts if fact.startswith("Node.") for kind in KINDS_READ[fact]}


@lru_cache(maxsize=16)
def _placing_reads(policy: Policy, lacking: frozenset[str]) -> dict[str, frozenset[Read]]:
    """By kind of block. For most policies on most clusters it is empty."""
    rules = [rule for rule in policy.rules if rule.phase in ("place", "queue")]
    if (jobs := policy.single("jobs")) and jobs.words["objects"] != "volcano":  # so `job` reads none of its kinds
        rules = [rule for rule in rules if rule.kind not in ("gang", "jobs")]
    by_block = {
        block: _reads(policy, _terms(policy, (rule for rule in rules if rule.kind == block)), lacking)
        for block in {rule.kind for rule in rules}
    }
    return {block: reads for block, reads in by_block.items() if reads}


def _terms(policy: Policy, rules: Iterable[Rule]) -> list[Term]:
    """A note that merely explains is no part of the answer, and nor is a rule whose `when` can never hold."""
    found: list[Term] = []
    for rule in rules:
        when = simplifier_of(policy).simplify(rule.terms["when"]) if "when" in rule.terms else None
        if rule.words.get("level") != "info" and not (when and when.op == Op.CONST and when.value is False):
            found += [*replace(rule, parts=[]).all_terms(), *_terms(policy, rule.parts)]
    return found


def _reads(policy: Policy, terms: Iterable[Term], lacking: frozenset[str]) -> frozenset[Read]:
    """What a param switches off is not read."""
    found: set[Read] = set()
    for term in terms:
        own = {_fact(part) for part in term.walk() if _is_for_any_pod(part)}
        parts = {part: _fact(part) for part in simplifier_of(policy).simplify(term).walk()}
        for fact in set(parts.values()):
            found |= {(fact, kind, fact in own) for kind in KINDS_READ.get(fact, ()) if kind in lacking}
        found |= {(fact, fact, not _is_own_to_pod(part)) for part, fact in parts.items() if fact in lacking}
    return frozenset(found)


def _fact(term: Term) -> str:
    if term.op == Op.VAR and term.value in VARIABLES and term.type == VARIABLES[term.value].type:
        return str(term.value)
    owner = term.args[0].type if term.op in (Op.FIELD, Op.MEMBER) else None
    return f"{owner.name}.{unbound(term.value)}" if isinstance(owner, Entity | Record) else ""


def _is_own_to_pod(term: Term) -> bool:
    """Whether it is a fact of the pod being placed, which no other object has a part in."""
    owner, fact = term.args[0].bare, _FACTS.get(_fact(term))
    return (owner.op, owner.value) == (Op.VAR, "pod") and fact is not None and all("." in read for read in fact.reads)


def _is_for_any_pod(term: Term) -> bool:
    if _fact(term) not in _ON_REFERENCE or is_shipped(term.span):
        return False
    owner = term.args[0].bare
    return (term.value, owner.op, owner.value) != ("claims", Op.VAR, "pod")
