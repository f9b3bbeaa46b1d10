"""What `diff -o json` prints."""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType

from ...cluster.versions import KubeVersion
from ...core.diagnostics import Diagnostic
from ...engine.controllers.results import Disruption, WorkloadResult
from ...report.json import Kubernetes, Message, diagnostics_json, kubernetes_json, notes_json
from ...report.measures import Values, values
from ..simulate.layout import Packing
from ..simulate.results import Summary
from .endings import stuck_only
from .run import Counts, Diff
from .text import all_notes, same_node


class Change(Struct):
    pod: str
    base: str | None
    node: str | None
    cause: str
    rule: str | None
    detail: str


class OutcomeChange(Struct):
    pod: str
    node: str
    base_outcome: str
    outcome: str
    base_victims: list[str]
    victims: list[str]


class Document(Struct):
    base: Summary
    summary: Summary
    base_measures: Values
    measures: Values
    counts: Counts
    changes: list[Change]
    outcome_changes: list[OutcomeChange]
    base_workloads: list[WorkloadResult]
    workloads: list[WorkloadResult]
    newly_stuck: list[str]
    no_longer_stuck: list[str]
    base_disruption: Disruption | UnsetType
    disruption: Disruption | UnsetType
    failed: bool
    failure: str | None
    base_policies: list[str]
    policies: list[str]
    base_repack: Packing | UnsetType
    repack: Packing | UnsetType
    not_evaluated: list[str]
    simulation_only: list[str]
    notes: list[str]
    warnings: list[Message]
    base_kubernetes: Kubernetes
    kubernetes: Kubernetes


def document(
    diff: Diff, failed_on: str | None, warnings: Sequence[Diagnostic], base_version: KubeVersion, version: KubeVersion
) -> Document:
    base, new = diff.base.ending, diff.changed.ending
    return Document(
        base=diff.base.summary,
        summary=diff.changed.summary,
        base_measures=values(diff.base.measures),
        measures=values(diff.changed.measures),
        counts=diff.counts,
        changes=[Change(c.pod, c.base, c.node, c.cause.kind, c.cause.rule, c.cause.detail) for c in diff.changes],
        outcome_changes=[
            OutcomeChange(new.pod, new.node or "", old.outcome, new.outcome, old.victims, new.victims)
            for old, new in same_node(diff)
        ],
        base_workloads=base.workloads,
        workloads=new.workloads,
        newly_stuck=[each.name for each in stuck_only(new, base)],
        no_longer_stuck=[each.name for each in stuck_only(base, new)],
        base_disruption=base.disruption or UNSET,
        disruption=new.disruption or UNSET,
        failed=failed_on is not None,
        failure=failed_on,
        base_policies=diff.base.policies,
        policies=diff.changed.policies,
        base_repack=diff.base_packing or UNSET,
        repack=diff.packing or UNSET,
        **notes_json(all_notes(diff)),
        warnings=diagnostics_json(warnings),
        base_kubernetes=kubernetes_json(base_version),
        kubernetes=kubernetes_json(version),
    )
