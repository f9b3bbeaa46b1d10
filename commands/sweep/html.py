"""A sweep and its plots, as one HTML page."""

from collections.abc import Iterator, Sequence

from ...core.diagnostics import Diagnostic
from ...report import plots
from ...report.document import Block, Cell, Report, Table, Words, caveats
from ...report.findings import BAD
from ...report.html import page, section
from ...report.measures import plotted
from .results import Sweep
from .text import FAILED, changing_columns, constants, facts, failures, figures, headline, run_rows, title

MOST_ROWS, MOST_PANELS = 40, 5
# The trade-off is between the first two that change, of the policy's measures and then of these.
_BY_INTEREST = ("evictions", "batch_core_hours", "nodes_used", "node_hours", "unplaced", "mean_wait_seconds", "evicted")


def sweep_page(sweep: Sweep, command: str, warnings: Sequence[Diagnostic] = ()) -> str:
    (headings, *runs), params = run_rows(sweep), len(sweep.runs[0].axes)
    rows: list[list[Cell]] = [
        [*run[:params], *(Words(each, BAD * (each == FAILED)) for each in run[params:])] for run in runs
    ]
    blocks: list[Block] = [
        caveats(sweep.notes, any(run.sampled for run in sweep.runs), warnings),
        Table("", headings, rows, range(params, len(headings))),
        constants(sweep),
        Table("Failed runs", ["runs", "reason"], [[which, Words(why)] for which, why in failures(sweep)]),
    ]
    return page(
        "Sweep", command, Report(Words(*headline(sweep)), facts(sweep), blocks, sweep.failure), _sweep_plots(sweep)
    )


def _sweep_plots(sweep: Sweep) -> Iterator[str]:
    runs, changing = [run for run in sweep.runs if run.summary], changing_columns(sweep)
    own = [name for name in changing if "." in name]
    names = [name for name in dict.fromkeys([*own, *_BY_INTEREST, *changing]) if name in changing]
    labels, rows = [run.label for run in runs], list(map(figures, runs))
    drawn: dict[str, list[float]] = {}
    for name in names:
        heading, values = plotted(title(name), rows[0][name].unit, [row[name].value for row in rows])
        drawn[name if heading in drawn else heading] = values
    columns = list(drawn.items())
    caption = "A dot for each run that finished" + ", and has a value" * bool(own) + "."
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
