"""The `sweep` command."""

from collections.abc import Iterable
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..core.diagnostics import fail
from .doubts import leaves_doubt, warned
from .extras import require_dask, require_plots, typed_command
from .options import Clusters, KubeContext, Live, Now, PolicyName, Profile, Seed, Settings, Strict, finish
from .scenario_options import AddNodes, Repack, Seeds, WithoutNodes

if TYPE_CHECKING:
    from ..tools.sweep.processes import Answers
    from ..tools.sweep.running import Runner

MOST_JOBS = 256


class SweepFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    HTML = "html"


def sweep(
    workloads: Annotated[
        list[str] | None, typer.Argument(help="Manifests. Default: the cluster's pending pods.")
    ] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="NAME=A,B", help="A param, and the values to try. Repeatable.")
    ] = None,
    seeds: Seeds = 1,
    replay: Annotated[
        list[str] | None, typer.Option(metavar="TIMELINE", help="Run `replay` on this, not `simulate`. Repeatable.")
    ] = None,
    cluster: Clusters = None,
    live: Live = False,
    context: KubeContext = None,
    policy: PolicyName = None,
    settings: Settings = None,
    profile: Profile = None,
    repack: Repack = False,
    without_nodes: WithoutNodes = None,
    add_nodes: AddNodes = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MOST_JOBS, help="Local processes. Default: one a core.")
    ] = None,
    dask: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")] = None,
    now: Now = None,
    seed: Seed = 0,
    strict: Strict = False,
    output: Annotated[SweepFormat, typer.Option("--output", "-o", help="The form of the result.")] = SweepFormat.TEXT,
) -> None:
    """Run simulate or replay over a grid of params and seeds."""
    from ..report import sweeping, terminal
    from ..tools.inputs import Options
    from ..tools.scenarios import Scenario
    from ..tools.sweep.grid import read_grid
    from ..tools.sweep.running import Sweep, prepare, run_sweep

    if replay and (workloads or repack or without_nodes or add_nodes or now):
        message = "`--replay` goes with no workloads, `--repack`, `--without-nodes`, `--add-nodes` or `--now`"
        raise fail("usage", message, help="the timeline says what happens, and when")
    runner = _runner(jobs, dask)
    if output == SweepFormat.HTML:
        require_plots()
    grid = read_grid(vary or (), settings or (), seed, seeds)
    options = Options(cluster or (), policy, settings or (), profile, now, seed, live=live, context=context)
    scenario = Scenario(repack, tuple(without_nodes or ()), tuple(add_nodes or ()))
    inputs, job = prepare(options, workloads or (), scenario, replay or (), grid)
    runs = run_sweep(job, grid, runner, _with_progress)
    result = Sweep(runs, [each.name for each in inputs.profiles.policies], bool(replay))
    warnings, source = warned(inputs, result.warnings, output), "built-in sample cluster" * inputs.is_sample
    failed = bool(result.failed) or (strict and leaves_doubt(inputs, result.warnings, result.notes))
    if output == SweepFormat.HTML:
        from ..report.html import sweep_page

        print(sweep_page(result, typed_command(), warnings))
    elif output == SweepFormat.CSV:
        terminal.show(sweeping.caveat_lines(result, terminal.width(stderr=True)), stderr=True)
        print(sweeping.sweep_csv(result), end="")
    else:
        text = partial(sweeping.sweep_lines, result, source, terminal.width())
        finish(output, text, partial(sweeping.sweep_document, result, warnings), failed)
    raise typer.Exit(int(failed))


def _runner(jobs: int | None, address: str | None) -> "Runner":
    from ..tools.sweep.processes import run_locally

    if address is None:
        return partial(run_locally, jobs=jobs)
    if jobs is not None:
        raise fail("usage", "`--jobs` counts local processes, and `--dask` uses none", help="give one of the two")
    if not address.strip():
        raise fail("usage", "`--dask` is empty", help="give the address that `dask scheduler` prints")
    require_dask()
    from ..tools.sweep.on_dask import run_on_dask

    return partial(run_on_dask, address=address)


def _with_progress(answers: "Answers", total: int) -> Iterable[tuple[int, Any]]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    return track(answers, "runs", total, console=console, transient=True) if console.is_terminal else answers
