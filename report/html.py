"""`-o html`: the text report and its plots, in one file."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..core.diagnostics import Diagnostic
from . import plots
from .diff import diff_lines
from .page import COLUMNS, page, section
from .replay import replay_lines
from .simulation import MOST_RESOURCES
from .sweeping import changing_measures, figures, label, sweep_lines, title

if TYPE_CHECKING:
    from ..engine.replay_results import Replay
    from ..tools.diffing import Diff
    from ..tools.sweep.running import Sweep

MOST_ROWS, MOST_PANELS = 40, 5
# The trade-off is between the first two of these that change.
_BY_INTEREST = ("evictions", "batch_core_hours", "nodes_used", "node_hours", "unplaced", "mean_wait_seconds", "evicted")


def diff_page(diff: "Diff", command: str, warnings: Sequence[Diagnostic] = (), failed_on: str | None = None) -> str:
    before, after = diff.base.summary.allocation, diff.changed.summary.allocation
    names = [name for name in before if name in after][:MOST_RESOURCES]
    caption = "How many nodes are how full, under each policy. Packing moves nodes to both ends."
    plot = section("Allocation across nodes", caption, plots.allocation_plot(before, after, names))
    return page("Policy diff", command, diff_lines(diff, "", failed_on, COLUMNS), warnings, [plot])


def replay_page(replay: "Replay", command: str, warnings: Sequence[Diagnostic] = ()) -> str:
    series, end = replay.series, replay.summary.seconds
    unit, size = ("hours", 3600) if end > 3 * 3600 else ("minutes", 60) if end > 600 else ("seconds", 1)
    times = [second / size for second in [*series.seconds, end]]

    def curves(**by_name: Sequence[float]) -> dict[str, plots.Curve]:
        return {name: (times, [*values, values[-1] if values else 0]) for name, values in by_name.items()}

    panels = {
        "batch capacity, in cores": curves(
            published=series.batch_cores_published, requested=series.batch_cores_requested
        ),
        "evictions so far": curves(evictions=series.evictions),
        "pods": curves(running=series.running, waiting=series.waiting),
        "nodes": curves(used=series.nodes_used),
    }
    if not any(series.batch_cores_published + series.batch_cores_requested):
        del panels["batch capacity, in cores"]
    plot = section("Capacity and evictions over time", "Summed over all nodes.", plots.time_plot(panels, unit))
    return page("Replay", command, replay_lines(replay, "", COLUMNS), warnings, [plot])


def sweep_page(sweep: "Sweep", command: str, warnings: Sequence[Diagnostic] = ()) -> str:
    return page("Sweep", command, sweep_lines(sweep, "", COLUMNS), warnings, _sweep_plots(sweep))


def _sweep_plots(sweep: "Sweep") -> Iterator[str]:
    runs, changing = [run for run in sweep.runs if run.summary], changing_measures(sweep)
    names = [name for name in dict.fromkeys([*_BY_INTEREST, *changing]) if name in changing]
    labels = list(map(label, runs))
    columns = [(title(name), [figures(run)[name] for run in runs]) for name in names]
    caption = "A dot for each run that finished."
    if not columns:
        yield section("Nothing to plot", "No figure differs between the runs that finished.")
    if len(columns) > 1:
        yield section("The trade-off", caption, plots.trade_off_plot(labels, dict(columns[:2])))
    if columns and len(set(labels)) <= MOST_ROWS:
        yield section("Figure by figure", caption, plots.rows_plot(labels, dict(columns[:MOST_PANELS])))
    elif len(columns) == 1:
        numbers: list[float] = [number for number, run in enumerate(sweep.runs, 1) if run.summary]
        in_order = dict([("row of the table", numbers), *columns])
        yield section("Run by run", caption, plots.trade_off_plot(labels, in_order))
