"""What `replay -o json` prints."""

from collections.abc import Sequence

from msgspec import UNSET, Struct, UnsetType

from ...cluster.versions import KubeVersion
from ...core.diagnostics import Diagnostic
from ...core.times import show_time
from ...report.json import Kubernetes, Message, diagnostics_json, kubernetes_json, notes_json
from ...report.measures import Values, values
from .results import Eviction, Replay, ReplaySummary, Series, Stay


class Document(Struct):
    policies: list[str]
    start: str
    summary: ReplaySummary
    measures: Values
    mean_measures: Values
    failure: str | UnsetType
    pods: list[Stay]
    evictions: list[Eviction]
    series: Series
    not_evaluated: list[str]
    simulation_only: list[str]
    notes: list[str]
    warnings: list[Message]
    kubernetes: Kubernetes


def document(result: Replay, warnings: Sequence[Diagnostic], version: KubeVersion) -> Document:
    return Document(
        policies=result.policies,
        start=show_time(result.start),
        summary=result.summary,
        measures=values(result.measures),
        mean_measures=values(result.mean_measures),
        failure=result.failure or UNSET,
        pods=result.pods,
        evictions=result.evictions,
        series=result.series,
        **notes_json(result.notes),
        warnings=diagnostics_json(warnings),
        kubernetes=kubernetes_json(version),
    )
