"""An extender can only narrow what the scheduler would do. These are the rules that it cannot honour."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from ...cluster.markers import DEFAULT_SCHEDULER
from ...cluster.policies import version_of
from ...cluster.versions import VERSION_PARAM
from ...core.diagnostics import Diagnostic, InputError, Span
from ...dsl.loader import with_setting
from ...dsl.policy import Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.op import Op
from ..common.comparison import Comparison, keyed_terms
from ..common.intent import given_scheduler_name
from ..common.obstacles import Finding, Obstacles, is_idle
from ..common.policy_text import block_title, shipped_policy
from ..common.selectors import WORD_RULE, is_annotation_key
from ..kube.reader import BASE

SCHEDULER = "schedpolicy"
OVERRULED = "overruled"

# A kind of block that is in none of these is refused, so a new one is never ignored.
_RUN = ("filter", "score", "tiebreak", "note", "search", "wording", "measure")
_ELSEWHERE = ("preempt", "capacity", "evict")
_ONE_AT_A_TIME = "it is asked about one pod at a time, which the scheduler then binds"
_OTHER_SCHEDULER = "remove it, or export to a scheduler that has it, such as Volcano or Koordinator"
_VERDICT_KEYS = ("when", "require", "final")  # of a filter or a check; its other terms are wording
_SEARCH_KEYS = ("yields_to", "nominated_first")  # the scheduler has applied these before it offers any node


def scheduler_name(policy: Policy) -> str:
    """Two schedulers of one name would both bind each pod."""
    name = given_scheduler_name(policy)
    return name if name and name != DEFAULT_SCHEDULER else SCHEDULER


def refusals(policy: Policy) -> list[Diagnostic]:
    """One error for each line."""
    found = Obstacles(policy, "an extender", {})
    refused = [(rule, *reason) for rule in policy.rules if (reason := _refusal(policy, rule))]
    # Other blocks bring the standard `jobs` with them, and it is not to blame for that.
    own = [each for each in refused if each[0].changed_at or not each[0].is_standard]
    found.add_together((rule, span, f"an extender cannot run {{}}: {why}", help) for rule, span, why, help in own)
    return found.found()


def overruled(policy: Policy, scheduler: Policy | None = None) -> list[Diagnostic]:
    """Warnings. `scheduler` is the config of the one that calls the extender."""
    found = Obstacles(policy, "the scheduler", {})
    found.add_together(_Overruling(policy, scheduler or shipped_policy(BASE), found).findings())
    return [replace(each, code=OVERRULED, severity="warning") for each in found.every()]


def sampled(scheduler: Policy, name: str) -> list[Diagnostic]:
    """A warning if the config of the scheduler that calls the extender offers it only some of the nodes that fit."""
    if not (share := scheduler.params.get("search.sample")) or share.value == 100:
        return []
    message = f"in a large cluster `{name}` offers only a sample of the nodes, and no others if the policy refuses them"
    advice = "set `percentageOfNodesToScore: 100`, as `export --to extender --merge` does"
    return [
        Diagnostic(OVERRULED, message, share.definition.versions[-1].span if share.value else None, advice, "warning")
    ]


def only_named(policy: Policy) -> list[Diagnostic]:
    """Warnings for the notes that `import` writes in the place of plugins, which a stock scheduler lacks."""
    notes = (rule for rule in policy.of_kind("note") if not rule.block.module.shipped)
    message = "the policy only names what `{}` stands for, so the exported scheduler does not run that"
    advice = "to keep a plugin or another extender, give the config that has it with `--merge`"
    return [
        Diagnostic("beside-export", message.format(block_title(rule)), rule.span, advice, "warning")
        for rule in notes
        if rule.words.get("level") == "not_evaluated"
    ]


def _refusal(policy: Policy, rule: Rule) -> tuple[Span, str, str] | None:
    """Where, why, and the mend."""
    lost = "what it notes cannot be read back from the cluster after a binding or a restart"
    match rule.kind:
        case kind if kind in (*_RUN, *_ELSEWHERE):
            return None
        case "queue" if rule.block.entries.keys() <= {"order_by"}:
            return None
        case "tier":
            if rule.words.get("outcome") != "pipeline":
                return None
            why = "no pod can wait on a node for room that is still to be freed"
            return _span_of(rule, "outcome"), why, _OTHER_SCHEDULER
        case "assume":
            if _is_stock(policy, rule):
                return None
            return rule.changed_at or rule.span, lost, "note it on the pod: write an `assign` with an `annotation`"
        case "assign" if "annotation" not in rule.terms:
            return rule.span, lost, 'name the pod\'s annotation that is to hold it, as in `annotation: "example.com/x"`'
        case "assign":
            key = simplifier_of(policy).simplify(rule.terms["annotation"])
            if key.op == Op.CONST and isinstance(key.value, str) and is_annotation_key(key.value):
                return None
            params = (policy.params[term.value] for term in rule.terms["annotation"].walk() if term.op == Op.PARAM)
            span = next((each.definition.versions[-1].span for each in params), _span_of(rule, "annotation"))
            return span, "the API server takes no annotation of this name", f"after any `domain/`, use {WORD_RULE}"
    return (rule.is_standard and rule.changed_at) or rule.span, _ONE_AT_A_TIME, _OTHER_SCHEDULER


def _is_stock(policy: Policy, assume: Rule) -> bool:
    """What the shipped block notes, the scheduler writes into volumes and claims."""
    if assume.block.module.shipped and not assume.changed_at:
        return True
    comparison = Comparison(policy, stock := shipped_policy(BASE))
    return any(not comparison.changed_keys(assume, other) for other in stock.of_kind("assume"))


def _span_of(rule: Rule, key: str) -> Span:
    return rule.block.entries[key][-1].span


class _Overruling:
    def __init__(self, policy: Policy, scheduler: Policy, places: Obstacles) -> None:
        self.policy, self.scheduler, self.places = policy, scheduler, places
        self.comparison = Comparison(policy, scheduler)
        self.ours = {block_title(rule): rule for rule in policy.rules}
        self.drops = {(block.kind, block.name): span for block, span in policy.dropped}

    def findings(self) -> Iterator[Finding]:
        yield from self._filters()
        yield from self._queue()
        yield from self._preemption()
        for rule in self.policy.rules:
            if rule.phase == "node" and rule.kind != "note":
                advice = "it only places pods; Koordinator can run this, with `--to koordinator`"
                yield rule, rule.span, "`serve` does not run {}", advice
        ours, theirs = self.policy.single("search"), self.scheduler.single("search")
        if ours and theirs and (keys := [k for k in self.comparison.changed_keys(ours, theirs) if k in _SEARCH_KEYS]):
            message = "the scheduler treats nominated pods in its own way, whatever {} says"
            yield ours, self._changed_at(ours, theirs, keys[0]), message, "undo the change"

    def _filters(self) -> Iterator[Finding]:
        for theirs in self.scheduler.of_kind("filter"):
            if not (ours := self.ours.get(block_title(theirs))):
                if not is_idle(self.scheduler, theirs):
                    dropped = self._dropped_at(theirs)
                    keep = "keep it" if dropped else f"extend `{BASE}`"
                    advice = f"an extender can only narrow: {keep}, or switch it off in the scheduler's config"
                    yield theirs, dropped, "the scheduler still runs {}", advice
            elif (key := self._loosened(ours, theirs)) and self._is_of_version(theirs):
                own, other = version_of(self.policy).number, version_of(self.scheduler).number
                message = f"the policy follows Kubernetes {own}, and the scheduler runs {{}} as {other} has them"
                advice = f"a node must pass both; to follow the scheduler, give `--set version={other}`"
                version = self.policy.module.param_named(VERSION_PARAM)
                yield ours, version.versions[-1].span if version else None, message, advice
            elif key:
                message = "the scheduler runs its own {} first, so this change counts only where it is tighter"
                advice = "to narrow, add a filter of your own; to loosen, change the scheduler's config too"
                yield ours, self._changed_at(ours, theirs, key), message, advice

    def _is_of_version(self, theirs: Rule) -> bool:
        """Whether only the version of Kubernetes makes the filters differ."""
        alike = self._in_their_version
        return alike is not None and not alike._loosened(alike.ours[block_title(theirs)], theirs)

    @cached_property
    def _in_their_version(self) -> "_Overruling | None":
        with suppress(InputError):
            if (number := version_of(self.scheduler).number) != version_of(self.policy).number:
                return _Overruling(with_setting(self.policy, f"version={number}"), self.scheduler, self.places)
        return None

    def _loosened(self, ours: Rule, theirs: Rule) -> str | None:
        """The first key that may let in a node that their filter rejects. A further check can only narrow."""
        if is_idle(self.scheduler, theirs):
            return None
        if ours.words.get("if_missing") == "pass" != theirs.words.get("if_missing"):
            return "if_missing"
        left, right = keyed_terms(ours), keyed_terms(theirs)
        changed = self.comparison.changed_keys(ours, theirs)
        for key in (key for key in changed if key.split()[0] in _VERDICT_KEYS):
            name, *check = key.split(maxsplit=1)
            is_new_check = check and check[0] not in [part.name for part in theirs.parts]
            is_wider_scope = name == "when" and key not in left
            if not (is_new_check or is_wider_scope or (name == "require" and key not in right)):
                return key
        return None

    def _queue(self) -> Iterator[Finding]:
        ours, theirs = self.policy.of_kind("queue"), self.scheduler.of_kind("queue")
        message = "the scheduler tries pods in its own order, whatever the policy says of {}"
        advice = "an extender is given one pod at a time; order pods with PriorityClasses"
        for rule, other in zip(ours, theirs, strict=False):
            if keys := self.comparison.changed_keys(rule, other):
                yield rule, self._changed_at(rule, other, keys[0]), message, advice
        yield from ((rule, rule.span, message, advice) for rule in ours[len(theirs) :])
        yield from ((rule, self._dropped_at(rule), message, advice) for rule in theirs[len(ours) :])

    def _preemption(self) -> Iterator[Finding]:
        ours, theirs = self.policy.single("preempt"), self.scheduler.single("preempt")
        if theirs and not ours:
            advice = "switch off `DefaultPreemption` in the scheduler's config"
            yield theirs, self._dropped_at(theirs), "the scheduler still runs {}, and evicts pods", advice
        elif ours and not theirs:
            advice = "write `drop preempt`, or switch on `DefaultPreemption` in the scheduler's config"
            yield ours, ours.span, "the scheduler evicts no pod, so {} is not run", advice
        elif ours and theirs and (keys := self.comparison.changed_keys(ours, theirs)):
            message = "the scheduler chooses its own victims, whatever {} says"
            advice = "an extender can only veto a node on which its filters would still fail"
            yield ours, self._changed_at(ours, theirs, keys[0]), message, advice

    def _dropped_at(self, rule: Rule) -> Span | None:
        return self.drops.get((rule.kind, rule.name))

    def _changed_at(self, ours: Rule, theirs: Rule, key: str) -> Span:
        """The author's line that makes them part, if there is one."""
        left, right = keyed_terms(ours), keyed_terms(theirs)
        spans = []
        for fork in self.comparison.forks(left[key], right[key]) if key in left and key in right else ():
            params = (self.policy.params[term.value] for term in fork.trail[-1].walk() if term.op == Op.PARAM)
            spans += [each.definition.versions[-1].span for each in params if len(each.definition.versions) > 1]
            spans += [term.span for term in reversed(fork.trail)]
        blocks = (ours.block, *ours.block.parts.values())
        spans += [each.entries[name][-1].span for each in blocks if (name := key.split()[0]) in each.entries]
        return next(filter(self.places.is_own, spans), ours.changed_at or ours.span)
