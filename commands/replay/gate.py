"""`--fail-if` over a replay's summary and measures."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...dsl.policy import Policy
from ..simulate.gate import Gate, measures_type, summary_type
from .results import Replay, ReplaySummary


def replay_gate(text: str, policies: Sequence[Policy]) -> Gate:
    measures = {"measures": measures_type(policies), "mean_measures": measures_type(policies, is_mean=True)}
    return Gate(text, {"summary": summary_type(ReplaySummary), **measures})


def judged(result: Replay, gate: Gate) -> Replay:
    measures = {"measures": result.measures, "mean_measures": result.mean_measures}
    return replace(result, failure=gate.failure([("", result.summary, measures)]))
