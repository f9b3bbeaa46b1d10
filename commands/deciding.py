"""Commands that run a policy against a cluster."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.diagnostics import Diagnostic, Source, fail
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
    warn,
)

if TYPE_CHECKING:
    from ..engine.results import Note
    from ..tools.inputs import Inputs

_SAMPLE = Diagnostic(
    "sample-cluster", "this is the built-in sample cluster", help="give your own with `-c`", severity="warning"
)


def explain(
    pod: Annotated[
        str, typer.Argument(help="A workload manifest, - for standard input, or namespace/name in the cluster.")
    ],
    cluster: Clusters = None,
    live: Live = False,
    context: KubeContext = None,
    policy: PolicyName = None,
    settings: Settings = None,
    profile: Profile = None,
    node: NodeName = None,
    no_filter: Annotated[bool, typer.Option("--no-filter", help="Score every node as if it were feasible.")] = False,
    now: Now = None,
    seed: Seed = 0,
    strict: Strict = False,
    output: Output = Format.TEXT,
) -> None:
    """Say where a pod goes, and why."""
    from ..engine import explaining
    from ..report import documents, explanation, terminal
    from ..tools.inputs import Options, gather

    options = Options(cluster or (), policy, settings or (), profile, now, seed, live=live, context=context)
    inputs = gather(options, [pod])
    result = explaining.explain(inputs.placer(use_filters=not no_filter), inputs.workloads, node)
    if inputs.is_policy_assumed:
        explaining.note_assumptions(result.decisions, inputs.pods, inputs.snapshot)
    warnings, decisions = _warned(inputs, result.warnings, output), result.decisions
    is_doubtful = _has_doubts(inputs, result.warnings, [note for each in decisions for note in each.notes])
    finish(
        output,
        lambda: explanation.explanations_lines(
            decisions, explanation.context(result.now, inputs.is_sample), terminal.width()
        ),
        lambda: documents.explanations_document(decisions, warnings),
        failed=any(each.outcome == "unschedulable" for each in decisions) or (strict and is_doubtful),
    )


def simulate(
    workloads: Annotated[
        list[str] | None, typer.Argument(help="Manifests. Default: the cluster's pending pods.")
    ] = None,
    cluster: Clusters = None,
    live: Live = False,
    context: KubeContext = None,
    policy: PolicyName = None,
    settings: Settings = None,
    profile: Profile = None,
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
    from ..engine import simulating
    from ..report import documents, explanation, simulation, terminal
    from ..tools.inputs import Options, gather

    if node and not explained:
        raise fail("usage", "`--node` shows the arithmetic of one decision", help="name its pod with `--explain`")
    options = Options(cluster or (), policy, settings or (), profile, now, seed, live=live, context=context)
    inputs = gather(options, workloads or (), takes_pending=True)
    result = simulating.simulate(inputs.placer(), inputs.pods, explained, node, simulation.with_progress)
    warnings = _warned(inputs, result.warnings, output)
    finish(
        output,
        lambda: simulation.simulation_lines(
            result, explanation.context(result.now, inputs.is_sample), terminal.width()
        ),
        lambda: documents.simulation_document(result, warnings),
        failed=result.summary.unplaced > 0 or (strict and _has_doubts(inputs, result.warnings, result.notes)),
    )


def capacity(
    cluster: Clusters = None,
    live: Live = False,
    context: KubeContext = None,
    policy: Annotated[
        str | None,
        typer.Option(
            "--policy",
            "-p",
            metavar="POLICY",
            help="A policy, or Koordinator's slo-controller-config. Default: the project's, else koord.colocation.",
            autocompletion=complete_policy,
        ),
    ] = None,
    settings: Settings = None,
    profile: Profile = None,
    node: NodeName = None,
    now: Now = None,
    strict: Strict = False,
    output: Output = Format.TEXT,
) -> None:
    """Show what each node can lend, and the evictions that follow."""
    from ..engine.capacity import capacities
    from ..report import capacity, documents, explanation, terminal
    from ..tools.inputs import Options, gather

    options = Options(
        cluster or (), policy, settings or (), profile, now, fallback="koord.colocation", live=live, context=context
    )
    inputs = gather(options, ())
    result = capacities(inputs.profiles.policies, inputs.snapshot, inputs.now, node)
    warnings = _warned(inputs, result.warnings, output)
    finish(
        output,
        lambda: capacity.capacity_lines(result, explanation.context(result.now, inputs.is_sample), terminal.width()),
        lambda: documents.capacity_document(result, warnings),
        failed=strict and _has_doubts(inputs, result.warnings, result.notes),
    )


def evaluate(
    expression: Annotated[
        str, typer.Argument(help="It may use the policy's definitions. One that reads `node` runs on each.")
    ],
    pod: Annotated[
        str | None, typer.Option(metavar="POD", help="What `pod` stands for: a manifest or namespace/name.")
    ] = None,
    cluster: Clusters = None,
    live: Live = False,
    context: KubeContext = None,
    policy: PolicyName = None,
    settings: Settings = None,
    profile: Profile = None,
    node: NodeName = None,
    now: Now = None,
    seed: Seed = 0,
    output: Output = Format.TEXT,
) -> None:
    """Try an expression."""
    from ..engine import evaluating
    from ..report import documents, listings, terminal
    from ..tools.inputs import Options, cluster_warnings, gather

    options = Options(cluster or (), policy, settings or (), profile, now, seed, live=live, context=context)
    inputs = gather(options, [pod] if pod else [])
    subject = next(iter(inputs.pods), None)
    chosen = inputs.profiles.route(subject) if subject else inputs.profiles.policies[0]
    term = chosen.expression(Source("expression", expression))
    result = evaluating.evaluate(chosen, term, inputs.snapshot, subject, node, inputs.now, seed)
    warn(cluster_warnings(inputs.snapshot) + [_SAMPLE] * (inputs.is_sample and bool(term.free - {"pod"})))
    finish(
        output,
        lambda: listings.evaluation_lines(result, terminal.width()),
        lambda: documents.evaluation_document(result),
        failed=any(each.failed for each in result.results),
    )


def _warned(inputs: "Inputs", more: list[Diagnostic], output: str) -> list[Diagnostic]:
    """Prints the warnings, and returns them. Text names the sample cluster in its first line instead."""
    warnings = inputs.warnings + more + [_SAMPLE] * (inputs.is_sample and output != Format.TEXT)
    warn(warnings)
    return warnings


def _has_doubts(inputs: "Inputs", warnings: list[Diagnostic], notes: Sequence["Note"]) -> bool:
    from ..tools.inputs import has_doubts

    return has_doubts(inputs.warnings + warnings) or any(note.is_doubt for note in notes)
