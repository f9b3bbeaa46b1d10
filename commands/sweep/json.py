"""What `sweep -o json` prints."""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType

from ...cluster.versions import KubeVersion
from ...core.diagnostics import Diagnostic
from ...report.json import Kubernetes, Message, diagnostics_json, kubernetes_json, notes_json
from ...report.measures import Values, values
from ..replay.results import ReplaySummary
from ..simulate.results import Summary
from .results import Sweep


class Run(Struct):
    policy: str | UnsetType
    params: dict[str, str]
    seed: int
    summary: Summary | ReplaySummary | None
    measures: Values
    mean_measures: Values | UnsetType
    error: str | None


class Document(Struct):
    runs: list[Run]
    policies: list[str]
    failure: str | UnsetType
    not_evaluated: list[str]
    simulation_only: list[str]
    notes: list[str]
    warnings: list[Message]
    kubernetes: Kubernetes


def document(result: Sweep, warnings: Sequence[Diagnostic], version: KubeVersion) -> Document:
    runs = [
        Run(
            run.policy or UNSET,
            run.params,
            run.seed,
            run.summary,
            values(run.measures),
            values(run.mean_measures) if result.is_replay else UNSET,
            run.error,
        )
        for run in result.runs
    ]
    return Document(
        runs,
        result.policies,
        result.failure or UNSET,
        **notes_json(result.notes),
        warnings=diagnostics_json(warnings),
        kubernetes=kubernetes_json(version),
    )
