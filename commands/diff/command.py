"""The arguments of `diff`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from ...console.exit import fails_strict, warned
from ...console.extras import require_plots, typed_command
from ...console.option_groups import input_options, manifest_options, takes
from ...console.options import Strict, Workloads, complete_policy, fail_if_option, finish, policy_option
from ..simulate.command import By, ReportFormat, ReportOutput, Seeds, scenario_options

if TYPE_CHECKING:
    from ...cluster.workloads.manifests import Manifests
    from ...inputs.request import Options
    from ..simulate.scenario import Scenario


@takes("manifests", manifest_options)
@takes("options", input_options, policy=policy_option("Default: the project's, else the base."))
@takes("scenario", scenario_options, without_each=None)
def diff(
    *,
    base: Annotated[
        str,
        typer.Option(
            metavar="POLICY",
            autocompletion=complete_policy,
            help="The policy before the change. -p and --set give the one after.",
        ),
    ],
    workloads: Workloads = None,
    options: "Options",
    manifests: "Manifests",
    scenario: "Scenario",
    seeds: Seeds = 1,
    by: By = None,
    fail_if: Annotated[str | None, fail_if_option("no_longer_fit > 0")] = None,
    strict: Strict = False,
    output: ReportOutput = ReportFormat.TEXT,
) -> None:
    """Compare two policies: which pods move, and by which rule."""
    from ...report import explanation, terminal
    from ..simulate.repack import survey_for
    from ..simulate.text import with_progress
    from . import json
    from .gate import DiffGate
    from .run import gather_both, run_diff
    from .text import all_notes, diff_lines

    if output == ReportFormat.HTML:
        require_plots()
    if fail_if is not None and "measures" not in fail_if:  # then a typo need not wait for the cluster to be read
        DiffGate(fail_if, scenario.repack, (), ())
    inputs, old = gather_both(replace(options, fallback=base, manifests=manifests), base, workloads or (), scenario)
    gate = None if fail_if is None else DiffGate(fail_if, scenario.repack, old.policies, inputs.profiles.policies)
    result = run_diff(inputs, old, scenario, survey_for(inputs, scenario, seeds, by), with_progress)
    faults = result.base.warnings + result.changed.warnings
    warnings, failed_on = warned(inputs, faults, output), gate.failure(result) if gate else None
    failed = failed_on is not None or (strict and fails_strict(inputs, faults, all_notes(result)))
    source, command = (
        explanation.context(result.changed.now, inputs.is_sample, old.version, inputs.version),
        typed_command(),
    )

    def page() -> str:
        from ...report.markdown import markdown
        from ...report.node_names import NodeNames
        from .tables import diff_report

        names = NodeNames([*result.changed.nodes, *(node.name for node in inputs.snapshot.nodes)])
        report = diff_report(result, source, failed_on, warnings, names)
        if output == ReportFormat.MARKDOWN:
            return markdown(report, command)
        from .html import diff_page  # it needs the `html` extra

        return diff_page(result, report, inputs.snapshot, names, command)

    finish(
        output,
        lambda: diff_lines(result, source, failed_on, terminal.width()),
        lambda: json.document(result, failed_on, warnings, old.version, inputs.version),
        failed,
        markdown=page,
        html=page,
    )
