"""Commands that ask what would happen: to many pods, on a changed cluster, under another policy."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer

from ..core.diagnostics import fail
from .doubts import leaves_doubt, warned
from .extras import require_plots, typed_command
from .options import (
    Clusters,
    Format,
    KubeContext,
    Live,
    NodeName,
    Now,
    Output,
    PolicyName,
    Profile,
    Seed,
    Settings,
    Strict,
    complete_policy,
    finish,
)
from .scenario_options import AddNodes, By, Repack, Seeds, WithoutNodes

Workloads = Annotated[list[str] | None, typer.Argument(help="Manifests. Default: the cluster's pending pods.")]


class DiffFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def simulate(
    workloads: Workloads = None,
    cluster: Clusters = None,
    live: Live = False,
    context: KubeContext = None,
    policy: PolicyName = None,
    settings: Settings = None,
    profile: Profile = None,
    repack: Repack = False,
    seeds: Seeds = 1,
    by: By = None,
    without_nodes: WithoutNodes = None,
    add_nodes: AddNodes = None,
    explained: Annotated[
        str | None, typer.Option("--explain", metavar="POD", help="Explain this pod as it stood at its turn.")
    ] = None,
    node: NodeName = None,
    now: Now = None,
    seed: Seed = 0,
    strict: Strict = False,
    output: Output = Format.TEXT,
) -> None:
    """Place many pods in turn, and sum up."""
    from ..report import documents, explanation, simulation, terminal
    from ..tools.inputs import Options
    from ..tools.repacking import study, survey_for
    from ..tools.scenarios import Scenario, gather_for

    if node and not explained:
        raise fail("usage", "`--node` shows the arithmetic of one decision", help="name its pod with `--explain`")
    options = Options(cluster or (), policy, settings or (), profile, now, seed, live=live, context=context)
    scenario = Scenario(repack, without_nodes or (), add_nodes or ())
    inputs = gather_for(scenario, options, workloads or ())
    survey = survey_for(inputs, scenario, seeds, by)
    result, packing = study(inputs, scenario, survey, explained, node, simulation.with_progress)
    warnings = warned(inputs, result.warnings, output)
    unplaced = packing.unplaced.most if packing else result.summary.unplaced
    finish(
        output,
        lambda: simulation.simulation_lines(
            result, explanation.context(result.now, inputs.is_sample), terminal.width(), packing
        ),
        lambda: documents.simulation_document(result, warnings) | ({"repack": asdict(packing)} if packing else {}),
        failed=unplaced > 0 or (strict and leaves_doubt(inputs, result.warnings, result.notes)),
    )


def diff(
    base: Annotated[
        str,
        typer.Option(
            metavar="POLICY", autocompletion=complete_policy, help="The policy to compare with. --set leaves it alone."
        ),
    ],
    workloads: Workloads = None,
    cluster: Clusters = None,
    live: Live = False,
    context: KubeContext = None,
    policy: PolicyName = None,
    settings: Settings = None,
    profile: Profile = None,
    repack: Repack = False,
    seeds: Seeds = 1,
    by: By = None,
    without_nodes: WithoutNodes = None,
    add_nodes: AddNodes = None,
    fail_if: Annotated[
        str | None, typer.Option(metavar="EXPRESSION", help="Exit with 1 if this holds, such as 'no_longer_fit > 0'.")
    ] = None,
    now: Now = None,
    seed: Seed = 0,
    strict: Strict = False,
    output: Annotated[DiffFormat, typer.Option("--output", "-o", help="The form of the result.")] = DiffFormat.TEXT,
) -> None:
    """Compare two policies: which pods move, and by which rule."""
    from ..report import explanation, simulation, terminal
    from ..report.diff import all_notes, diff_document, diff_lines
    from ..report.diff_markdown import diff_markdown
    from ..tools.diffing import gather_both, run_diff
    from ..tools.gating import Gate
    from ..tools.inputs import Options
    from ..tools.repacking import survey_for
    from ..tools.scenarios import Scenario

    if output == DiffFormat.HTML:
        require_plots()
    gate = None if fail_if is None else Gate(fail_if, repack)
    options = Options(cluster or (), policy, settings or (), profile, now, seed, base, live=live, context=context)
    scenario = Scenario(repack, without_nodes or (), add_nodes or ())
    inputs, old = gather_both(options, base, workloads or ())
    result = run_diff(inputs, old, scenario, survey_for(inputs, scenario, seeds, by), simulation.with_progress)
    faults = result.base.warnings + result.changed.warnings
    warnings, failed_on = warned(inputs, faults, output), fail_if if gate and gate.fails(result) else None
    failed = failed_on is not None or (strict and leaves_doubt(inputs, faults, all_notes(result)))
    source, command = explanation.context(result.changed.now, inputs.is_sample), typed_command()
    if output == DiffFormat.MARKDOWN:
        print(diff_markdown(result, source, failed_on, warnings, command))
    elif output == DiffFormat.HTML:
        from ..report.html import diff_page

        print(diff_page(result, command, warnings, failed_on))
    else:
        finish(
            output,
            lambda: diff_lines(result, source, failed_on, terminal.width()),
            lambda: diff_document(result, failed_on, warnings),
            failed,
        )
    raise typer.Exit(int(failed))
