"""The paths that a policy reads with `field`, and that a saved snapshot lacks or has renamed."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

from ...cluster.coverage import unsaved_text
from ...cluster.model import Node, Pod, Snapshot
from ...cluster.originals import Saved, lacks, leaves_of
from ...core.diagnostics import Diagnostic
from ...dsl.policy import CAUSE_KEYS, Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.fields import read_of
from ...dsl.terms.op import Op
from ...dsl.terms.term import Term
from ..results import Note

_DISPENSABLE = ("filter", "score", "tiebreak", "tier", "note")  # in any other block, such a read is a fault
_ADVICE = {
    True: "take the snapshot with this policy: `schedpolicy snapshot FILE -p POLICY`",
    False: "a comparison with a text of the policy no longer holds: use a snapshot that is not anonymized",
}


class UnsavedFields:
    """Gathers them for one run, which places `pods`."""

    def __init__(self, snapshot: Snapshot, pods: Collection[Pod]) -> None:
        self._snapshot, self._pods = snapshot, pods
        self._found: dict[str, bool] = {}  # what is not evaluated, and whether that is for being unsaved

    @property
    def notes(self) -> list[Note]:
        return [Note("not_evaluated", text) for text in self._found]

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
