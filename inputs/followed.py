"""What of a running cluster some policies read as they place a pod. `serve` follows that, and needs no other rights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..cluster.kinds.devices.claims import CLAIMS, CLASSES, TEMPLATES
from ..cluster.kinds.devices.slices import SLICES, TAINT_RULES
from ..cluster.kinds.kind import Kind
from ..cluster.kinds.registry import LISTED
from ..cluster.originals import leaves_of
from ..dsl.policy import Policy, Rule
from ..dsl.simplifiers import inputs_read, simplifier_of
from ..dsl.terms.fields import Path
from ..dsl.terms.inputs import Input
from ..engine.scheduler.unread_kinds import kinds_read

_ADMITTED = {"PriorityClass", "LimitRange"}  # the API server has written what these say into each pod
_DEVICES = {kind.name for kind in (CLAIMS, CLASSES, TEMPLATES, SLICES, TAINT_RULES)}  # allocating reads them together


@dataclass(frozen=True)
class Followed:
    watched: tuple[Kind[Any, Any], ...]
    polled: tuple[Kind[Any, Any], ...]  # usage, whose API has no `watch`
    inputs: tuple[Input, ...]
    fields: frozenset[Path]  # of pods and nodes, that `field` reads


def followed(policies: Sequence[Policy]) -> Followed:
    names = {name for policy in policies for name in kinds_read(policy, placing_rules(policy))} - _ADMITTED
    names |= _DEVICES if names & _DEVICES else set()
    kinds = [kind for kind in LISTED.values() if kind.is_required or kind.name in names]
    inputs = (each for policy in policies for each in inputs_read(policy, placing_rules(policy)))
    return Followed(
        tuple(kind for kind in kinds if not kind.measure),
        tuple(kind for kind in kinds if kind.measure),
        tuple(dict.fromkeys(inputs)),
        leaves_of(read for policy in policies for read in policy.field_reads),
    )


def placing_rules(policy: Policy) -> list[Rule]:
    """The scheduler itself orders the pods and chooses victims."""
    return [rule for rule in policy.rules if rule.phase == "place" and rule.kind != "preempt"]


def annotations_written(policy: Policy) -> dict[str, str]:
    """By the name of each `assign` block that has one."""
    rules = (rule for rule in policy.of_kind("assign") if "annotation" in rule.terms)
    return {rule.name: simplifier_of(policy).simplify(rule.terms["annotation"]).value for rule in rules}
