"""The arguments of `sweep`."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ...console.exit import fails_strict, warned
from ...console.extras import require_dask, require_plots, typed_command
from ...console.option_groups import input_options, manifest_options, takes
from ...console.options import (
    OUTPUT,
    FailIf,
    Strict,
    WithSecrets,
    Workloads,
    finish,
    policy_option,
    refuse_empty,
    seeds_option,
)
from ...core.diagnostics import fail
from ..simulate.command import scenario_options

if TYPE_CHECKING:
    from ...cluster.workloads.manifests import Manifests
    from ...inputs.request import Options
    from ..simulate.scenario import Scenario
    from .processes import Answers
    from .run import Runner

MOST_JOBS = 256


class SweepFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    HTML = "html"


@takes("manifests", manifest_options)
@takes("options", input_options, policy=None)
@takes("scenario", scenario_options, without_each=None)
def sweep(
    *,
    workloads: Workloads = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="NAME=A,B", help="A param, and the values to try. Repeatable.")
    ] = None,
    seeds: Annotated[int, seeds_option("Run each combination with this many seeds")] = 1,
    replay: Annotated[
        list[str] | None, typer.Option(metavar="TIMELINE", help="Run `replay` on this, not `simulate`. Repeatable.")
    ] = None,
    policy: Annotated[
        list[str] | None,
        policy_option("Repeat it to compare several. Default: the project's, else the pod's scheduler's."),
    ] = None,
    options: "Options",
    manifests: "Manifests",
    scenario: "Scenario",
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_JOBS, help="Local processes. Default: up to one a core.")
    ] = None,
    dask: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")] = None,
    with_secrets: WithSecrets = False,
    fail_if: FailIf = None,
    strict: Strict = False,
    output: Annotated[SweepFormat, OUTPUT] = SweepFormat.TEXT,
) -> None:
    """Run simulate or replay over a grid of policies, params and seeds."""
    from ...report import explanation, terminal
    from . import json, run, text
    from .grid import read_grid

    refuse_empty("--policy", *policy or ())
    runner = runner_for(jobs, dask)
    if output == SweepFormat.HTML:
        require_plots()
    grid = read_grid(vary or (), options.settings, options.seed, seeds, policy or ())
    options, is_remote = replace(options, manifests=manifests, policy=policy[0] if policy else None), dask is not None
    with _unwinding_on_sigterm():
        inputs, result = run.run(
            options,
            workloads or (),
            scenario,
            replay or (),
            grid,
            runner,
            _with_progress,
            is_remote,
            fail_if,
            with_secrets=with_secrets,
        )
    warnings = warned(inputs, result.warnings, output)
    source = explanation.context(0, inputs.is_sample, *result.versions)
    failed = bool(result.failed or result.failure) or (strict and fails_strict(inputs, result.warnings, result.notes))
    if output == SweepFormat.CSV:
        terminal.show(text.caveat_lines(result, terminal.width(stderr=True)), stderr=True)

    def page() -> str:
        from .html import sweep_page  # it needs the `html` extra

        return sweep_page(result, typed_command(), warnings)

    finish(
        output,
        lambda: text.sweep_lines(result, source, terminal.width()),
        lambda: json.document(result, warnings, inputs.version),
        failed,
        csv=lambda: text.sweep_csv(result),
        html=page,
    )


def runner_for(jobs: int | None, address: str | None) -> "Runner":
    from .processes import run_locally

    if address is None:
        return partial(run_locally, jobs=jobs)
    if jobs is not None:
        raise fail("usage", "`--jobs` counts local processes, and `--dask` uses none", help="give one of the two")
    refuse_empty("--dask", address)
    require_dask()
    from .dask_runner import run_on_dask

    return partial(run_on_dask, address=address)


@contextmanager
def _unwinding_on_sigterm() -> Iterator[None]:
    """So that local workers are ended, and a Dask cluster lets go of the job."""
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _with_progress(answers: "Answers", total: int) -> Iterable[tuple[int, Any]]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(answers, "runs", total, console=console, transient=True) if console.is_terminal else answers
