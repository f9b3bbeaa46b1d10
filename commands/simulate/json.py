"""What `simulate -o json` prints."""

from collections.abc import Sequence
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from ...cluster.versions import KubeVersion
from ...core.diagnostics import Diagnostic
from ...engine.controllers.results import Disruption, Ending, PendingBefore, WorkloadResult
from ...report.json import Decision, Kubernetes, Message, decision_json, diagnostics_json, kubernetes_json, notes_json
from ...report.measures import Values, values
from .layout import Packing
from .results import Simulation, Summary


class Placement(Struct, gc=False):
    pod: str
    outcome: str
    node: str | None
    examined: int
    message: str | None
    cause: str | None
    victims: list[str]
    waits_for: list[str]
    assigned: dict[str, str]


class EndingParts(Struct, kw_only=True):
    workloads: list[WorkloadResult]
    disruption: Disruption | UnsetType
    pending_before: PendingBefore | UnsetType
    lost: list[str]


class Loss(EndingParts):
    value: str
    survived: bool


class EachLoss(Struct):
    label: str
    how: str
    losses: list[Loss]
    unlabelled: int


class Document(EndingParts):
    placements: list[Placement]
    summary: Summary
    measures: Values
    measures_before: Values | UnsetType
    failure: str | UnsetType
    policies: list[str]
    not_evaluated: list[str]
    simulation_only: list[str]
    notes: list[str]
    explanation: Decision | UnsetType
    warnings: list[Message]
    kubernetes: Kubernetes
    repack: Packing | UnsetType
    without_each: EachLoss | UnsetType


def ending_json(ending: Ending) -> dict[str, Any]:
    disruption, rivals = ending.disruption or UNSET, ending.pending_before or UNSET
    return {"workloads": ending.workloads, "disruption": disruption, "pending_before": rivals, "lost": ending.lost}


def document(
    result: Simulation, packing: Packing | None, warnings: Sequence[Diagnostic], version: KubeVersion
) -> Document:
    each = result.without_each
    losses = (
        [Loss(one.value, not one.ending.is_failure, **ending_json(one.ending)) for one in each.losses] if each else []
    )
    return Document(
        placements=[
            Placement(p.pod, p.outcome, p.node, p.examined, p.message, p.cause, p.victims, p.waits_for, p.assigned)
            for p in result.placements
        ],
        summary=result.summary,
        measures=values(result.measures),
        measures_before=values(result.measures_before) if packing else UNSET,
        failure=result.failure or UNSET,
        policies=result.policies,
        **notes_json(result.notes),
        explanation=decision_json(result.explanation) if result.explanation else UNSET,
        warnings=diagnostics_json(warnings),
        kubernetes=kubernetes_json(version),
        repack=packing or UNSET,
        without_each=EachLoss(each.label, each.how, losses, each.unlabelled) if each else UNSET,
        **ending_json(result.ending),
    )
