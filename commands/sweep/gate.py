"""`--fail-if` over each run of a sweep."""

from collections.abc import Sequence

from ...dsl.policy import Policy
from ..replay.gate import replay_gate
from ..simulate.gate import Gate, simulation_gate
from .results import Run


def sweep_gate(text: str, policies: Sequence[Policy], is_replay: bool) -> Gate:
    return replay_gate(text, policies) if is_replay else simulation_gate(text, policies, is_repack=False)


def failure_in(runs: Sequence[Run], gate: Gate) -> str | None:
    """A run that failed fails the sweep by itself."""
    has_seeds = len({run.seed for run in runs}) > 1
    return gate.failure(
        (
            f" with {run.label}" + f", seed {run.seed}" * bool(has_seeds and run.axes),
            run.summary,
            {"measures": run.measures, "mean_measures": run.mean_measures},
        )
        for run in runs
        if run.summary
    )
