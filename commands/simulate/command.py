"""The arguments of `simulate`."""

from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ...console.exit import fails_strict, warned
from ...console.extras import typed_command
from ...console.option_groups import input_options, manifest_options, takes
from ...console.options import OUTPUT, FailIf, NodeName, Strict, Workloads, finish, refuse_empty, seeds_option
from ...core.diagnostics import fail

if TYPE_CHECKING:
    from ...cluster.workloads.manifests import Manifests
    from ...inputs.request import Options
    from .scenario import Scenario


Seeds = Annotated[int, seeds_option("With --repack, try this many arrival orders")]

By = Annotated[
    str | None,
    typer.Option(metavar="LABEL", help="With --repack, count nodes by this label. Default: a well-known pool label."),
]


AddNodes = Annotated[
    list[str] | None,
    typer.Option(metavar="NODES=COUNT", help="Add copies of a node, by its name or a label selector. Repeatable."),
]


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


ReportOutput = Annotated[ReportFormat, OUTPUT]


class SimulateFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    HTML = "html"


class How(StrEnum):
    DRAIN = "drain"
    OUTAGE = "outage"
    REMOVE = "remove"


def scenario_options(
    repack: Annotated[
        bool, typer.Option("--repack", help="Take the movable pods off their nodes, and schedule them again.")
    ] = False,
    without_nodes: Annotated[
        list[str] | None,
        typer.Option(metavar="SELECTOR", help="Take out these nodes, by label selector or names. Repeatable."),
    ] = None,
    without_each: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Take out the nodes of each value of this label in turn.")
    ] = None,
    how: Annotated[
        How | None, typer.Option(help="What happens to the nodes that are taken out. Default: drain.")
    ] = None,
    add_nodes: AddNodes = None,
) -> "Scenario":
    from .scenario import Scenario

    if how and not (without_nodes or without_each):
        raise fail("usage", "`--how` says how nodes are taken out", help="add `--without-nodes` or `--without-each`")
    if repack and how not in (None, How.REMOVE):
        raise fail("usage", "a repack removes the nodes that it does without", help="leave out `--how`, or `--repack`")
    if without_each is not None and (repack or without_nodes):
        other = "--repack" if repack else "--without-nodes"
        raise fail("usage", f"`--without-each` cannot go with `{other}`", help="ask the two questions one at a time")
    refuse_empty("--without-each", without_each)
    return Scenario(repack, tuple(without_nodes or ()), tuple(add_nodes or ()), (how or How.DRAIN).value, without_each)


@takes("manifests", manifest_options)
@takes("options", input_options)
@takes("scenario", scenario_options)
def simulate(
    *,
    workloads: Workloads = None,
    options: "Options",
    manifests: "Manifests",
    scenario: "Scenario",
    seeds: Seeds = 1,
    by: By = None,
    explained: Annotated[
        str | None, typer.Option("--explain", metavar="POD", help="Explain this pod as things stood at its turn.")
    ] = None,
    node: NodeName = None,
    fail_if: FailIf = None,
    strict: Strict = False,
    output: Annotated[SimulateFormat, OUTPUT] = SimulateFormat.TEXT,
) -> None:
    """Place many pods in turn, and sum up."""
    from ...report import explanation, terminal
    from . import json, run, text
    from .repack import survey_for
    from .scenario import gather_for

    if node and not explained:
        raise fail("usage", "`--node` shows the arithmetic of one decision", help="name its pod with `--explain`")
    if output == SimulateFormat.CSV and (explained or scenario.without_each):
        message = "`-o csv` lists one run's placements, which leaves no room for `--explain` or `--without-each`"
        raise fail("usage", message, help="use `-o json`")
    options = replace(options, manifests=manifests, reads_templates=bool(workloads))
    inputs = gather_for(scenario, options, workloads or ())
    survey = survey_for(inputs, scenario, seeds, by)
    doing = "trying each loss" if scenario.without_each else "placing pods"
    progress = partial(text.with_progress, description=doing)
    if fail_if is not None:
        from .gate import judged, simulation_gate  # few runs have a gate

        gate = simulation_gate(fail_if, inputs.profiles.policies, scenario.repack)
    result, packing = run.run(inputs, scenario, survey, explained, node, progress)
    result = result if fail_if is None else judged(result, gate, inputs.seed)
    warnings = warned(inputs, result.warnings, output)
    is_failure = packing.unplaced.most > 0 if packing else result.is_failure
    source = explanation.context(result.now, inputs.is_sample, inputs.version)

    def table() -> str:
        from .csv import placements_csv

        terminal.show(text.caveat_lines(result, terminal.width(stderr=True)), stderr=True)
        return placements_csv(result)

    def page() -> str:
        from .pages import simulation_page

        return simulation_page(output, result, packing, inputs.snapshot, source, warnings, typed_command())

    finish(
        output,
        lambda: text.simulation_lines(result, source, terminal.width(), packing),
        lambda: json.document(result, packing, warnings, inputs.version),
        failed=is_failure or bool(result.failure) or (strict and fails_strict(inputs, result.warnings, result.notes)),
        csv=table,
        markdown=page,
        html=page,
    )
