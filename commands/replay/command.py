"""The arguments of `replay`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from ...console.exit import fails_strict, warned
from ...console.extras import require_plots, typed_command
from ...console.option_groups import input_options, takes
from ...console.options import OUTPUT, Strict, fail_if_option, finish

if TYPE_CHECKING:
    from ...inputs.request import Options


class ReplayFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    HTML = "html"


@takes("options", input_options, now=None)
def replay(
    timelines: Annotated[
        list[str],
        typer.Argument(metavar="TIMELINE", help="YAML, CSV, or a Prometheus range result as FILE=cpu:cores."),
    ],
    options: "Options",
    fail_if: Annotated[str | None, fail_if_option("mean_measures.cost > 100")] = None,
    strict: Strict = False,
    output: Annotated[ReplayFormat, OUTPUT] = ReplayFormat.TEXT,
) -> None:
    """Run arrivals, departures, usage and evictions over time."""
    from ...report import explanation, terminal
    from ...report.node_names import NodeNames
    from . import json
    from .run import gather_timeline, run_replay
    from .text import replay_lines

    if output == ReplayFormat.HTML:
        require_plots()
    inputs, timeline = gather_timeline(options, timelines)
    if fail_if is not None:
        from .gate import judged, replay_gate  # few runs have a gate

        gate = replay_gate(fail_if, inputs.profiles.policies)
    result = run_replay(inputs.snapshot, timeline, inputs.profiles, options.seed)
    result = result if fail_if is None else judged(result, gate)
    warnings = warned(inputs, result.warnings, output)
    failed = bool(result.summary.unplaced or result.failure) or (
        strict and fails_strict(inputs, result.warnings, result.notes)
    )
    names = NodeNames(node.name for node in inputs.snapshot.nodes)

    def page() -> str:
        from .html import replay_page  # it needs the `html` extra

        return replay_page(result, names, typed_command(), warnings)

    finish(
        output,
        lambda: replay_lines(
            result, names, explanation.context(result.start, inputs.is_sample, inputs.version), terminal.width()
        ),
        lambda: json.document(result, warnings, inputs.version),
        failed,
        html=page,
    )
