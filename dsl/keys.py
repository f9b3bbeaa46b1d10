"""Which keys of labels and annotations a policy can read. Each is a glob, since a key may be built from a prefix."""

import glob
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from math import prod
from typing import Any

from .policy import Policy
from .simplifiers import simplifier_of
from .terms.op import Op
from .terms.term import Term, const
from .terms.types import TEXT

ANYTHING = "*"
_MOST_KEYS = 10_000  # of one lookup


def key_of(term: Term) -> Term | None:
    """What it looks up in its first argument."""
    if term.op is Op.MEMBER:
        return const(term.value, TEXT, term.span)
    return term.args[1] if term.op in (Op.LOOKUP, Op.HAS_KEY) else None


def uses_of(name: str, terms: Iterable[Term]) -> Iterator[tuple[Term, Term]]:
    """Each term that uses a map of that name, and the map. Without a key, it may read them all."""
    for term in terms:
        for arg in term.args if term.op is not Op.NAMED else ():
            if arg.bare.op in (Op.FIELD, Op.MEMBER) and arg.bare.value == name:
                yield term, arg.bare


def is_narrow(pattern: str) -> bool:
    return bool(pattern.replace(ANYTHING, ""))


class Keys:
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

    def read_by(self, use: Term) -> set[str]:
        return self.of(key) if (key := key_of(use)) else {ANYTHING}

    def reads_params(self, key: Term) -> bool:
        lists = [items for variable in _variables(key) for items in self._lists_of(variable)]
        return any(term.op == Op.PARAM for source in (key, *lists) for term in source.walk())

    def _patterns(self, key: Term) -> set[str]:
        if (values := self._values(key)) is not None:
            return {_escaped(value) for value in values if value is not None}
        if key.op in (Op.NAMED, Op.RETYPED, Op.COALESCE, Op.IF):
            return set().union(*map(self.of, key.args[1:] if key.op == Op.IF else key.args))
        parts = list(map(self.of, key.args)) if key.op == Op.CONCAT else [{ANYTHING}]
        return set(map("".join, product(*parts))) if prod(map(len, parts)) <= _MOST_KEYS else {ANYTHING}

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
    return glob.escape(key) if isinstance(key, str) else ANYTHING
