"""What scheduling reads of a cluster's free text. Nothing else of it is saved or sent."""

import fnmatch
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ...cluster.coverage import BUNDLE, CLUSTER_INFO, FORBIDDEN, MUST_GATHER, NOT_INSTALLED, NOT_SAVED, PLAIN, Coverage
from ...cluster.kinds.registry import KINDS
from ...core.diagnostics import Diagnostic, InputError, fail, quoted
from ...dsl.keys import Keys, is_narrow, key_of, uses_of
from ...dsl.loader import heat_of
from ...dsl.policy import Policy
from ...dsl.terms.fields import FieldRead
from ...dsl.terms.inputs import Input, inputs_in
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term

# Those that loading reads, whatever the policy.
NUMBER_ANNOTATIONS = {key for kind in KINDS for key in kind.numbers}
LOADED_ANNOTATIONS = {key for kind in KINDS for key in kind.annotations} | NUMBER_ANNOTATIONS
_KINDS = {kind.name for kind in KINDS}


@dataclass
class Vocabulary:
    """Keys are globs."""

    annotations: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    fields: dict[FieldRead, None] = field(default_factory=dict)  # what `field` reads
    texts: set[str] = field(default_factory=set)  # every text constant
    inputs: list[Input] = field(default_factory=list)
    reads_any_annotation: list[str] = field(default_factory=list)  # the policies whose keys cannot be told
    depends_on_params: bool = False  # other values of the params may name other annotations or fields

    @property
    def annotation_keys(self) -> re.Pattern[str]:
        return any_of(self.annotations | LOADED_ANNOTATIONS)

    def add(self, policy: Policy) -> None:
        terms = {term for top in _tops(policy) for term in top.walk()}
        keys = Keys(policy, terms)
        self.inputs += [each for each in inputs_in(_tops(policy) if policy.inputs else ()) if each not in self.inputs]
        self.fields |= dict.fromkeys(policy.field_reads)
        self.depends_on_params |= bool(self.fields) and any(term.op == Op.PARAM for term in policy.own_terms)
        for held_in in (rule.terms["annotation"] for rule in policy.of_kind("assign") if "annotation" in rule.terms):
            self.annotations |= keys.of(held_in)
            self.depends_on_params |= keys.reads_params(held_in)
        self.texts.update(term.value for term in terms if term.op == Op.CONST and isinstance(term.value, str))
        for use, _ in uses_of("labels", terms):
            self.labels.update(filter(is_narrow, keys.read_by(use)))
        for use, _ in uses_of("annotations", terms):
            self.annotations |= (patterns := keys.read_by(use))
            self.depends_on_params |= bool((key := key_of(use)) and keys.reads_params(key))
            if not all(map(is_narrow, patterns - {""})) and policy.name not in self.reads_any_annotation:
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
    return re.compile("|".join(map(fnmatch.translate, sorted(patterns))))


def plain_coverage(coverage: Coverage) -> Coverage:
    """Without the words of kubectl or of a support bundle, which name servers and users, and without configs."""
    unread = {kind: _cause(why) for kind, why in coverage.unread.items() if kind in _KINDS}
    partial = coverage.partial if coverage.partial in (None, BUNDLE, CLUSTER_INFO, MUST_GATHER) else PLAIN
    return replace(coverage, listed=coverage.listed & _KINDS, unread=unread, partial=partial, installed=(), inputs=None)


def _cause(why: str) -> str:
    return why if why in (NOT_INSTALLED, NOT_SAVED) else FORBIDDEN if FORBIDDEN in why.lower() else "failed"


def _tops(policy: Policy) -> list[Term]:
    tops = [top for rule in policy.rules for top in rule.all_terms()]
    with suppress(InputError):  # `replay` reports it
        if (heat := heat_of(policy)) is not None:
            tops.append(heat)
    return tops
