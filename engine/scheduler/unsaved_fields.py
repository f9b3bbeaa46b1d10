"""What a policy reads of fields, inputs, annotations and names, and a saved snapshot lacks or has renamed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

from ...cluster.coverage import unsaved_text
from ...cluster.kept_keys import KeptKeys, is_among
from ...cluster.model import Node, Pod, Snapshot
from ...cluster.originals import Saved, lacks, leaves_of
from ...cluster.wire import LAST_APPLIED
from ...core.diagnostics import Diagnostic, quoted
from ...dsl.keys import Keys, key_of, uses_of
from ...dsl.policy import CAUSE_KEYS, Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.syntax.tree import is_shipped
from ...dsl.terms.fields import read_of
from ...dsl.terms.inputs import inputs_in
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term
from ...dsl.terms.types import has_free_text
from ..results import Note
from .renamed_inputs import depends_on_texts
from .renamed_names import RenamedNames

_DISPENSABLE = ("filter", "score", "tiebreak", "tier", "note")  # in any other block, such a read is a fault
_ADVICE = {
    True: "take the snapshot with this policy: `schedpolicy snapshot FILE -p POLICY`",
    False: "the answer may differ from the real cluster's: use a snapshot that is not anonymized",
}


def may_read_unsaved(policy: Policy, snapshot: Snapshot) -> bool:
    is_own = policy.own_terms or policy.settings or policy.inputs
    return bool(policy.field_reads or (is_own and snapshot.coverage.kept_keys))


class UnsavedFields:
    """Gathers them for one run, which places `pods`."""

    def __init__(self, snapshot: Snapshot, pods: Collection[Pod]) -> None:
        self._snapshot, self._pods = snapshot, pods
        self._found: dict[str, bool] = {}  # what is not evaluated, and whether that is for being unsaved

    @property
    def notes(self) -> list[Note]:
        return [Note("not_evaluated", text) for text in self._found]

    def notes_on(self, pod: Pod) -> list[Note]:
        if not (unknown := self._names.unknown_to(pod) if self._names else ()):
            return []
        return [Note("not_evaluated", f"whether `--anonymize` has renamed what its manifest names: {quoted(unknown)}")]

    def warnings(self) -> list[Diagnostic]:
        return [
            Diagnostic("not-saved", f"not evaluated: {text}", help=_ADVICE[is_unsaved], severity="warning")
            for text, is_unsaved in self._found.items()
        ]

    def without_them(self, policy: Policy) -> Policy:
        """Less the rules and checks that read what was not saved."""
        kept = ([rule] if rule.phase == "node" else self._evaluable(policy, [rule], False) for rule in policy.rules)
        rules = list(chain.from_iterable(kept))
        return policy if rules == list(policy.rules) else replace(policy, rules=rules)

    def add(self, policy: Policy, terms: Iterable[Term]) -> bool:
        """Whether they read what was not saved. What a param switches off is not read."""
        is_lacking = False
        for term in terms:
            if self._kept:
                self._add_keys(policy, term, self._kept)
            if policy.inputs and self._snapshot.coverage.renamed_inputs is not None:
                self._add_inputs(simplifier_of(policy).simplify(term))
            parts = simplifier_of(policy).simplify(term).walk() if any(map(read_of, term.walk())) else ()
            for part in parts:
                if not (read := read_of(part)):
                    continue
                is_own = (part.args[0].op, part.args[0].value) == (Op.VAR, "pod")
                for saved in self._saved["pod" if is_own else read.entity]:
                    if lacks(saved, read):
                        self._found[unsaved_text(read.name)] = is_lacking = True
                    elif any(map(saved.has_renamed, leaves_of([read]))):
                        self._found[f"the real text of `{read.name}`, which `--anonymize` has renamed"] = False
        return is_lacking

    def _add_keys(self, policy: Policy, top: Term, kept: KeptKeys) -> None:
        """The rule is still evaluated, since most objects lack any one annotation."""
        terms = list(top.walk())
        if all(is_shipped(term.span) for term in terms):
            return
        keys = Keys(policy, terms)
        for use, read in uses_of("annotations", terms):
            is_own = not all(is_shipped(part.span) for part in (use, *(key_of(use) or use).walk()))
            owner = read.args[0].bare
            if is_own and (self._places_saved or (owner.op, owner.value) != (Op.VAR, "pod")):
                for key in sorted(keys.read_by(use) - {""}):
                    if key == LAST_APPLIED or not is_among(key, kept.annotations):
                        self._found[f"what reads the annotation `{key}`, which the snapshot did not save"] = True
        for name in self._names.met_in(top, keys) if self._names else ():
            self._found[f"the real text of {name}, which `--anonymize` has renamed"] = False

    @cached_property
    def _kept(self) -> KeptKeys | None:
        return self._snapshot.kept_keys()

    @cached_property
    def _places_saved(self) -> bool:
        return not self._pods or any(pod.is_saved for pod in self._pods)

    @cached_property
    def _names(self) -> RenamedNames | None:
        labels = self._kept.labels if self._kept else None
        return None if labels is None else RenamedNames(self._snapshot, labels, self._places_saved)

    def _add_inputs(self, term: Term) -> None:
        for each in inputs_in([term]):
            if not (has_free_text(each.type) and (data := self._snapshot.inputs.find(each))):
                continue
            if not data.is_renamed:
                self._found[f"whether the input `{each.name}` names what `--anonymize` has renamed"] = False
            elif depends_on_texts(term, each):
                self._found[f"the real text of the input `{each.name}`, which `--anonymize` has renamed"] = False

    def _evaluable(self, policy: Policy, rules: Iterable[Rule], is_dispensable: bool) -> Iterator[Rule]:
        for rule in rules:
            may_go = is_dispensable or rule.kind in _DISPENSABLE
            is_lacking = self.add(policy, replace(rule, parts=[]).all_terms(CAUSE_KEYS))
            parts = list(self._evaluable(policy, rule.parts, may_go))
            is_emptied = bool(rule.parts) and not (parts or rule.terms.keys() & {"require", "refusal"})
            if not (may_go and (is_lacking or is_emptied)):
                yield rule if parts == rule.parts else replace(rule, parts=parts)

    @cached_property
    def _saved(self) -> dict[str, set[Saved]]:
        pods = [*self._snapshot.pods, *self._pods]
        owners: dict[str, Iterable[Pod | Node]] = {"Node": self._snapshot.nodes, "Pod": pods, "pod": self._pods}
        return {name: {one.original.saved for one in each if one.original.saved} for name, each in owners.items()}
