"""What scheduling reads of a cluster's free text. Nothing else of it is saved or sent."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product
from math import prod
from typing import Any

from ...cluster.coverage import BUNDLE, CLUSTER_INFO, FORBIDDEN, MUST_GATHER, NOT_INSTALLED, NOT_SAVED, PLAIN, Coverage
from ...cluster.kinds.registry import KINDS
from ...core.diagnostics import Diagnostic, InputError, fail, quoted
from ...dsl.loader import heat_of
from ...dsl.policy import Policy
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.fields import FieldRead
from ...dsl.terms.inputs import Input, inputs_in
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term, const

# Those that loading reads, whatever the policy.
NUMBER_ANNOTATIONS = {key for kind in KINDS for key in kind.numbers}
LOADED_ANNOTATIONS = {key for kind in KINDS for key in kind.annotations} | NUMBER_ANNOTATIONS
_ANYTHING = ".*"
_READS = (Op.FIELD, Op.MEMBER)
_MOST_KEYS = 10_000  # of one lookup
_KINDS = {kind.name for kind in KINDS}


@dataclass
class Vocabulary:
    """Keys are patterns, since a policy may build one from a prefix."""

    annotations: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    fields: dict[FieldRead, None] = field(default_factory=dict)  # what `field` reads
    texts: set[str] = field(default_factory=set)  # every text constant
    inputs: list[Input] = field(default_factory=list)
    reads_any_annotation: list[str] = field(default_factory=list)  # the policies whose keys cannot be told
    depends_on_params: bool = False  # other values of the params may name other annotations or fields

    @property
    def annotation_keys(self) -> re.Pattern[str]:
        return any_of(self.annotations | set(map(re.escape, LOADED_ANNOTATIONS)))

    def add(self, policy: Policy) -> None:
        terms = {term for top in _tops(policy) for term in top.walk()}
        keys = _Keys(policy, terms)
        self.inputs += [each for each in inputs_in(_tops(policy) if policy.inputs else ()) if each not in self.inputs]
        self.fields |= dict.fromkeys(policy.field_reads)
        self.depends_on_params |= bool(self.fields) and any(term.op == Op.PARAM for term in policy.own_terms)
        for held_in in (rule.terms["annotation"] for rule in policy.of_kind("assign") if "annotation" in rule.terms):
            self.annotations |= keys.of(held_in)
            self.depends_on_params |= keys.reads_params(held_in)
        for term in terms:
            if term.op == Op.CONST and isinstance(term.value, str):
                self.texts.add(term.value)
            for read in (arg.bare.value for arg in term.args if arg.bare.op in _READS and term.op != Op.NAMED):
                if read not in ("labels", "annotations"):
                    continue
                key = term.args[1] if term.op in (Op.LOOKUP, Op.HAS_KEY) else None
                patterns = keys.of(key) if key else {_ANYTHING}
                if read == "labels":
                    self.labels.update(filter(_is_narrow, patterns))
                    continue
                self.annotations |= patterns
                self.depends_on_params |= bool(key and keys.reads_params(key))
                if not all(map(_is_narrow, patterns - {""})) and policy.name not in self.reads_any_annotation:
                    self.reads_any_annotation.append(policy.name)

    def refuse_any_annotation(self, fate: str) -> None:
        """Leaving them out would change the answers."""
        if names := self.reads_any_annotation:
            message = f"{quoted(names)} may read any annotation, so all would be {fate}, and they can hold secrets"
            raise fail("all-annotations", message, help="name the keys in the policy, or add `--with-secrets`")

    def warnings(self, fate: str, advice: str) -> list[Diagnostic]:
        return [
            Diagnostic(
                "all-annotations",
                f"`{name}` may read any annotation, so all were {fate}",
                help=f"they can hold secrets: {advice}",
                severity="warning",
            )
            for name in self.reads_any_annotation
        ]


def vocabulary_of(policies: Iterable[Policy]) -> Vocabulary:
    vocabulary = Vocabulary()
    for policy in policies:
        vocabulary.add(policy)
    return vocabulary


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(sorted(patterns)))


def plain_coverage(coverage: Coverage) -> Coverage:
    """Without the words of kubectl or of a support bundle, which name servers and users, and without configs."""
    unread = {kind: _cause(why) for kind, why in coverage.unread.items() if kind in _KINDS}
    partial = coverage.partial if coverage.partial in (None, BUNDLE, CLUSTER_INFO, MUST_GATHER) else PLAIN
    return replace(coverage, listed=coverage.listed & _KINDS, unread=unread, partial=partial, installed=(), inputs=None)


def _cause(why: str) -> str:
    return why if why in (NOT_INSTALLED, NOT_SAVED) else FORBIDDEN if FORBIDDEN in why.lower() else "failed"


def _is_narrow(pattern: str) -> bool:
    return bool(pattern.replace(_ANYTHING, ""))


def _tops(policy: Policy) -> list[Term]:
    tops = [top for rule in policy.rules for top in rule.all_terms()]
    with suppress(InputError):  # `replay` reports it
        if (heat := heat_of(policy)) is not None:
            tops.append(heat)
    return tops


class _Keys:
    """Tells what a key can be. It may say too much, and never says too little."""

    def __init__(self, policy: Policy, terms: Iterable[Term]) -> None:
        self._simplify = simplifier_of(policy).simplify
        self._loops = [(term.value, term.args[0], term.args[1:]) for term in terms if term.op == Op.EACH]
        rules = list(policy.rules)
        for rule in rules:
            rules += rule.parts
            if rule.loop:
                self._loops.append((rule.loop[1].value, rule.loop[0], tuple(rule.all_terms())))
        self.of = cache(self._patterns)

    def reads_params(self, key: Term) -> bool:
        lists = [items for variable in _variables(key) for items in self._lists_of(variable)]
        return any(term.op == Op.PARAM for source in (key, *lists) for term in source.walk())

    def _patterns(self, key: Term) -> set[str]:
        if (values := self._values(key)) is not None:
            return {_escaped(value) for value in values if value is not None}
        if key.op in (Op.NAMED, Op.RETYPED, Op.COALESCE, Op.IF):
            return set().union(*map(self.of, key.args[1:] if key.op == Op.IF else key.args))
        parts = list(map(self.of, key.args)) if key.op == Op.CONCAT else [{_ANYTHING}]
        return set(map("".join, product(*parts))) if prod(map(len, parts)) <= _MOST_KEYS else {_ANYTHING}

    def _values(self, term: Term) -> list[Any] | None:
        """All that it can have, if its variables run over constants."""
        choices: dict[str, list[Term]] = {}
        for variable in _variables(term):
            lists = [None if items.free else self._simplify(items).value for items in self._lists_of(variable)]
            if not (lists and all(isinstance(items, tuple) for items in lists)):
                return None
            own = choices.setdefault(variable.value, [])
            own += [const(item, variable.type, variable.span) for items in lists for item in items or ()]
        if prod(map(len, choices.values())) > _MOST_KEYS:
            return None
        found = [self._simplify(term, dict(zip(choices, bound, strict=True))) for bound in product(*choices.values())]
        return [each.value for each in found] if all(each.op == Op.CONST for each in found) else None

    def _lists_of(self, variable: Term) -> list[Term]:
        loops = ((items, bodies) for name, items, bodies in self._loops if name == variable.value)
        return [items for items, bodies in loops if any(variable in body.walk() for body in bodies)]


def _variables(term: Term) -> list[Term]:
    return [each for each in term.walk() if each.op == Op.VAR and each.value in term.free]


def _escaped(key: object) -> str:
    return re.escape(key) if isinstance(key, str) else _ANYTHING
