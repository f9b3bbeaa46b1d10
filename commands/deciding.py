"""Commands that run a policy against a cluster."""

from typing import Annotated

import typer

from ..core.diagnostics import Source
from .doubts import SAMPLE_WARNING, leaves_doubt, warned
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
    warnings, decisions = warned(inputs, result.warnings, output), result.decisions
    is_doubtful = leaves_doubt(inputs, result.warnings, [note for each in decisions for note in each.notes])
    finish(
        output,
        lambda: explanation.explanations_lines(
            decisions, explanation.context(result.now, inputs.is_sample), terminal.width()
        ),
        lambda: documents.explanations_document(decisions, warnings),
        failed=any(each.outcome == "unschedulable" for each in decisions) or (strict and is_doubtful),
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
    warnings = warned(inputs, result.warnings, output)
    finish(
        output,
        lambda: capacity.capacity_lines(result, explanation.context(result.now, inputs.is_sample), terminal.width()),
        lambda: documents.capacity_document(result, warnings),
        failed=strict and leaves_doubt(inputs, result.warnings, result.notes),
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
    warn(cluster_warnings(inputs.snapshot) + [SAMPLE_WARNING] * (inputs.is_sample and bool(term.free - {"pod"})))
    finish(
        output,
        lambda: listings.evaluation_lines(result, terminal.width()),
        lambda: documents.evaluation_document(result),
        failed=any(each.failed for each in result.results),
    )
