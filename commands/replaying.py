"""`replay`."""

from enum import StrEnum
from typing import Annotated

import typer

from .doubts import leaves_doubt, warned
from .extras import require_plots, typed_command
from .options import Clusters, KubeContext, Live, PolicyName, Profile, Seed, Settings, Strict, finish


class ReplayFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"


def replay(
    timelines: Annotated[
        list[str],
        typer.Argument(metavar="TIMELINE...", help="YAML, CSV, or a Prometheus range result as FILE=cpu:cores."),
    ],
    cluster: Clusters = None,
    live: Live = False,
    context: KubeContext = None,
    policy: PolicyName = None,
    settings: Settings = None,
    profile: Profile = None,
    seed: Seed = 0,
    strict: Strict = False,
    output: Annotated[ReplayFormat, typer.Option("--output", "-o", help="The form of the result.")] = ReplayFormat.TEXT,
) -> None:
    """Run arrivals, departures, usage and evictions over time."""
    from ..report import explanation, terminal
    from ..report.replay import replay_document, replay_lines
    from ..tools.inputs import Options
    from ..tools.replaying import gather_timeline, run_replay

    if output == ReplayFormat.HTML:
        require_plots()
    options = Options(cluster or (), policy, settings or (), profile, seed=seed, live=live, context=context)
    inputs, timeline = gather_timeline(options, timelines)
    result = run_replay(inputs.snapshot, timeline, inputs.profiles, seed)
    warnings = warned(inputs, result.warnings, output)
    failed = result.summary.unplaced > 0 or (strict and leaves_doubt(inputs, result.warnings, result.notes))
    if output == ReplayFormat.HTML:
        from ..report.html import replay_page

        print(replay_page(result, typed_command(), warnings))
        raise typer.Exit(int(failed))
    finish(
        output,
        lambda: replay_lines(result, explanation.context(result.start, inputs.is_sample), terminal.width()),
        lambda: replay_document(result, warnings),
        failed,
    )
