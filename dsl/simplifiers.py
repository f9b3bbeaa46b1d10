"""Each policy's simplified terms, kept for as long as the policy is, so that many runs of it do that work once."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from .linker.modules import Module
from .policy import Policy, Rule
from .terms.inputs import Input, inputs_in
from .terms.op import Op
from .terms.simplifier import Simplifier

_by_module: WeakKeyDictionary[Module, Simplifier] = WeakKeyDictionary()  # a copy with other rules has the same module


def simplifier_of(policy: Policy, begun: Simplifier | None = None) -> Simplifier:
    """`begun` has already worked on this policy's terms."""
    if policy.module not in _by_module:
        _by_module[policy.module] = begun or Simplifier()
    return _by_module[policy.module]


def inputs_read(policy: Policy, rules: Iterable[Rule]) -> list[Input]:
    """By these rules of the policy. What a param switches off reads none."""
    if not policy.inputs:
        return []
    simplify = simplifier_of(policy).simplify

    def is_off(rule: Rule) -> bool:
        switches = (simplify(rule.terms[key]) for key in ("when", "weight") if key in rule.terms)
        return any(switch.op == Op.CONST and switch.value == 0 for switch in switches)

    return inputs_in(simplify(term) for rule in rules if not is_off(rule) for term in rule.all_terms())
