"""A replay and its plots, as one HTML page."""

from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ...core.diagnostics import Diagnostic
from ...report import plots
from ...report.document import Block, Report, Table, Words, caveats, figures
from ...report.explanation import policy_fact
from ...report.html import page, section
from ...report.measures import measure_table, plotted
from ...report.node_names import NodeNames
from .text import eviction_rows, figure_rows, headline, measure_rows, unplaced_rows

if TYPE_CHECKING:
    from .results import Replay

MOST_PANELS = 12


def replay_page(replay: "Replay", names: NodeNames, command: str, warnings: Sequence[Diagnostic] = ()) -> str:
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
    drawn = (plotted(name, each.unit, series.measures[name]) for name, each in replay.measures.items())
    own = {title: curves(value=numbers) for title, numbers in islice(drawn, MOST_PANELS)}
    caption = "A gap is a time for which the measure has no value."
    measured = [section("Measures over time", caption, plots.time_plot(own, unit))] if own else []
    blocks: list[Block] = [
        caveats(replay.notes, False, warnings),
        Table("", ["figure", "value"], figures(figure_rows(replay))),
        measure_table(measure_rows(replay)),
        Table("Evictions", ["at", "node", "cause", "pods"], eviction_rows(replay)),
        Table("Never placed", ["pods", "reason"], [[pods, Words(why)] for pods, why in unplaced_rows(replay)]),
    ]
    facts = [policy_fact(replay.policies), names.fact]
    report = Report(Words(*headline(replay)), facts, names.within(blocks), replay.failure)
    return page("Replay", command, report, [*measured, plot])
