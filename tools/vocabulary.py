"""The names that policies read, which a snapshot therefore has to keep."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..dsl.policy import Policy
from ..dsl.terms import Term

_ANYTHING = ".*"


@dataclass
class Vocabulary:
    """Keys are patterns, since a policy may build one from a prefix."""

    annotations: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)  # every text constant
    reads_any_annotation: list[str] = field(default_factory=list)  # the policies whose keys cannot be told

    def add(self, policy: Policy) -> None:
        for term in {term for rule in policy.rules for top in rule.all_terms() for term in top.walk()}:
            if term.op == "const" and isinstance(term.value, str):
                self.texts.add(term.value)
            for read in (arg.bare for arg in term.args if arg.bare.op == "field" and term.op != "named"):
                key = _pattern(term.args[1]) if term.op in ("lookup", "has_key") else _ANYTHING
                if read.value == "labels" and key.replace(_ANYTHING, ""):
                    self.labels.add(key)
                elif read.value == "annotations":
                    self.annotations.add(key)
                    if not key.replace(_ANYTHING, "") and policy.name not in self.reads_any_annotation:
                        self.reads_any_annotation.append(policy.name)


def vocabulary_of(policies: Iterable[Policy]) -> Vocabulary:
    vocabulary = Vocabulary()
    for policy in policies:
        vocabulary.add(policy)
    return vocabulary


def any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(sorted(patterns)))


def _pattern(key: Term) -> str:
    if key.op in ("named", "param", "retyped"):
        return _pattern(key.args[0])
    if key.op == "concat":
        return "".join(map(_pattern, key.args))
    return re.escape(key.value) if key.op == "const" and isinstance(key.value, str) else _ANYTHING
