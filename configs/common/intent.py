"""What a policy asks for, in the terms that a config can be written from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...cluster.policies import version_of
from ...cluster.versions import KubeVersion
from ...dsl.policy import SCHEDULER_NAME, Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.types import Number
from .policy_text import block_title, comparable, files_of, shipped_default, shipped_policy

Data = dict[str, Any]


@dataclass(frozen=True)
class Intent:
    """Writers take what they can from it. Whatever they leave shows when the config is read back."""

    policy: Policy
    withheld: frozenset[str] = frozenset()  # params to write as if they had their defaults

    @cached_property
    def blocks(self) -> dict[str, Rule]:
        return {block_title(rule): rule for rule in self.policy.rules}

    @cached_property
    def version(self) -> KubeVersion:
        """Of the Kubernetes that is to run the config."""
        return version_of(self.policy)

    @cached_property
    def files(self) -> list[str]:
        return files_of(self.policy)

    def runs(self, blocks: Iterable[str]) -> bool:
        return any(block in self.blocks for block in blocks)

    def weight(self, block: str) -> int:
        """0 for a score that does not run."""
        return round(weight_of(self.policy, self.blocks[block])) if block in self.blocks else 0

    def value(self, shipped: str, name: str) -> Any:
        """Of a param of that shipped policy. An author's own param of the same name and another type is not it."""
        default, own = shipped_policy(shipped).params[name], self.policy.params.get(name)
        if own is None or name in self.withheld:
            return comparable(default.value)
        is_alike = own.type == default.type or (isinstance(own.type, Number) and isinstance(default.type, Number))
        return comparable(own.value if is_alike else default.value)

    def changed(self, shipped: str, name: str) -> Any:
        """None where it has the default."""
        value = self.value(shipped, name)
        return None if value == comparable(shipped_default(shipped, name)) else value


def given_scheduler_name(policy: Policy) -> str | None:
    """The one that an import has kept in a param."""
    names = [param.value for param in policy.params.values() if param.definition.name == SCHEDULER_NAME]
    return names[-1] if names and isinstance(names[-1], str) else None


def weight_of(policy: Policy, score: Rule) -> Any:
    return simplifier_of(policy).simplify(score.terms["weight"]).value


def finds_one(policy: Policy) -> bool:
    search = policy.single("search")
    return bool(search and "find" in search.terms and simplifier_of(policy).simplify(search.terms["find"]).value == 1)


def default_weight(shipped: str, block: str) -> int:
    return Intent(shipped_policy(shipped)).weight(block)


def whole(value: Any) -> Any:
    """For keys that take no fractions. A number that this changes is refused when it is read back."""
    if isinstance(value, Mapping):
        return {key: whole(item) for key, item in value.items()}
    return round(value) if isinstance(value, float) else value


def given(values: Mapping[str, Any]) -> Data:
    return {key: value for key, value in values.items() if value is not None}


def update(data: Data, values: Mapping[str, Any]) -> Data:
    """In place, so that keys keep their order. None removes a key."""
    data.update(values)
    for key in (key for key, value in values.items() if value is None):
        del data[key]
    return data
