"""A simulation's summary."""

from collections.abc import Iterable, Iterator
from math import ceil
from time import monotonic
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from ...core.quantities import show_amount
from ...engine.results import Allocation
from ...report.explanation import explanation_lines, note_lines, policy_fact, sampled_line, whereabouts
from ...report.findings import findings_lines
from ...report.measures import measure_lines
from ...report.node_names import NodeNames, omission_line
from ...report.terminal import Part, failure_lines, fitted, heading, left_out, line, shortened, some, table, wrapped
from .findings import figure_rows, findings_in, measure_rows, placed
from .layout import Packing
from .layout_text import packing_lines
from .results import Simulation, Summary

MOST_REASONS, MOST_RESOURCES = 6, 6
QUIET_SECONDS = 1
_HEIGHTS = "·▁▂▃▄▅▆▇█"
T = TypeVar("T")


def with_progress(items: Iterator[T], total: int, description: str = "placing pods") -> Iterable[T]:
    """A bar on standard error, once a run proves long."""
    console, began = Console(stderr=True), monotonic()
    for done, item in enumerate(items if console.is_terminal else (), 1):
        yield item
        if monotonic() - began > QUIET_SECONDS:
            from rich.progress import Progress

            with Progress(console=console, transient=True) as bar:
                yield from bar.track(items, total=total, completed=done, description=description)
    yield from items


def simulation_lines(simulation: Simulation, source: str, width: int, packing: Packing | None = None) -> Iterator[Text]:
    return fitted(_sections(simulation, source, width, packing), width)


def caveat_lines(simulation: Simulation, width: int) -> Iterator[Text]:
    """What a table of placements cannot say."""
    yield from failure_lines(simulation.failure)
    yield from note_lines(simulation.notes, width)
    if any(each.sampled for each in simulation.placements):
        yield sampled_line()
    if simulation.ending.is_failure or simulation.ending.lost:
        yield from findings_lines(findings_in(simulation)[0], width)


def _sections(simulation: Simulation, source: str, width: int, packing: Packing | None) -> Iterator[Text]:
    summary, names = simulation.summary, NodeNames(simulation.nodes)
    first, *others = names.within(findings_in(simulation))
    homes = list(whereabouts((each.node for each in simulation.placements), names))
    is_by_pod = first.answer == placed(summary)
    yield from heading((first.answer, f"bold {first.tone}"), [policy_fact(simulation.policies), source], width)
    yield from omission_line(names)
    yield from failure_lines(simulation.failure)
    yield from homes if is_by_pod else ()
    yield from note_lines(names.within(simulation.notes), width)
    # A pod that is pinned or nominated to a node examines just that one, which is no sample.
    if any(each.sampled for each in simulation.placements):
        yield sampled_line()
    yield from findings_lines(first, width)
    for findings in others:
        yield from (line(), line((findings.answer, f"bold {findings.tone}")))
        yield from findings_lines(findings, width)
    if packing:
        yield from packing_lines({"repacked": names.within(packing)})
    if simulation.placements:
        if all(each.answer != placed(summary) for each in (first, *others)):
            yield from (line(), line("  ", (placed(summary), "bold")), *homes)
        yield from (line(), *_figures(simulation), line(), *_allocation(summary))
        yield from _unplaced(summary, width)
    yield from measure_lines(measure_rows(simulation))
    if simulation.explanation:
        yield line()
        yield from explanation_lines(simulation.explanation, "", width, names)


def _figures(simulation: Simulation) -> list[Text]:
    return table(([name, (value, "bold"), meaning] for name, value, meaning in figure_rows(simulation)), right=[1])


def _allocation(summary: Summary) -> list[Text]:
    rows: list[list[Part]] = [["", ("requested", "dim"), "", ("nodes by fullness, 0 to 100%", "dim")]]
    for name, each in list(summary.allocation.items())[:MOST_RESOURCES]:
        share = f"{each.requested / each.allocatable:.0%}" if each.allocatable else "-"
        rows.append([name, share, f"of {show_amount(name, each.allocatable)}", _histogram(each)])
    return table(rows, right=[1])


def _histogram(allocation: Allocation) -> Part:
    most = max(*allocation.histogram, 1)
    bars = "".join(_HEIGHTS[ceil(count / most * (len(_HEIGHTS) - 1))] * 2 for count in allocation.histogram)
    return line((bars, "cyan"), (f"  tallest {max(allocation.histogram):,}", "dim"))


def _unplaced(summary: Summary, width: int) -> Iterator[Text]:
    if summary.unplaced:
        yield line()
        yield line("  ", (f"{summary.unplaced:,} unplaced", "bold"))
    groups, under = list(summary.unplaced_by_reason.items()), line(" " * 10)
    for reason, pods in groups[:MOST_REASONS]:
        yield from wrapped(line(f"  {len(pods):>6,}  ", shortened(reason, 2 * width)), width, under)
        yield line(under, (some(pods), "cyan"))
    yield from left_out(len(groups), MOST_REASONS, "group", "    ")
    if groups:
        yield line()
        yield line((f"  More: --explain {groups[0][1][0]}", "dim"))
