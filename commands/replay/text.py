"""A replay, as text."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from ...core.quantities import show_number
from ...core.times import show_duration
from ...engine.results import Reading
from ...report.explanation import note_lines, policy_fact
from ...report.findings import BAD, GOOD
from ...report.measures import measure_lines, shown
from ...report.node_names import NodeNames, omission_line
from ...report.terminal import counted, failure_lines, fitted, heading, left_out, line, shortened, some, table
from .results import Replay

MOST_ROWS = 10


def replay_lines(replay: Replay, names: NodeNames, source: str, width: int) -> Iterator[Text]:
    return fitted(_sections(replay, names, source, width), width)


def headline(replay: Replay) -> tuple[str, str]:
    """With its tone."""
    summary = replay.summary
    text = (
        f"{summary.placed:,} of {counted(len(replay.pods), 'pod')} placed, {summary.evictions:,} evicted, "
        f"{summary.preemptions:,} preempted in {show_duration(summary.seconds)}"
    )
    return text, BAD if summary.unplaced or replay.evictions else GOOD


def figure_rows(replay: Replay) -> list[tuple[str, str]]:
    summary = replay.summary
    waits = f"mean {show_number(summary.mean_wait_seconds, 1)}s, longest {show_duration(summary.max_wait_seconds)}"
    return [
        ("waiting", waits),
        ("node-hours", show_number(summary.node_hours)),
        ("batch core-hours", show_number(summary.batch_core_hours)),
        ("hot node-hours", show_number(summary.hot_node_hours)),
    ]


def measure_rows(replay: Replay) -> list[list[str]]:
    rows = []
    for name, last in replay.measures.items():
        known = [each for each in replay.series.measures[name] if each is not None]
        ends = (Reading(pick(known, default=None), last.unit, last.failed) for pick in (min, max))
        rows.append([name, *map(shown, (replay.mean_measures[name], *ends, last))])
    return [["measure", "mean", "least", "most", "at the end"], *rows] if rows else []


def eviction_rows(replay: Replay) -> list[tuple[str, ...]]:
    evicted: dict[tuple[str, ...], list[str]] = {}
    for each in replay.evictions:
        cause = f"{each.rule} evicts" if each.rule else f"{each.preemptor} preempts"
        evicted.setdefault((show_duration(each.at), each.node, cause), []).append(each.pod)
    return [(*event, some(pods, 4)) for event, pods in evicted.items()]


def unplaced_rows(replay: Replay) -> list[tuple[str, str]]:
    unplaced: dict[str, list[str]] = {}
    for stay in replay.pods:
        if stay.node is None:
            unplaced.setdefault(stay.message or "it left before its turn", []).append(stay.pod)
    return [(some(pods), why) for why, pods in unplaced.items()]


def _sections(replay: Replay, names: NodeNames, source: str, width: int) -> Iterator[Text]:
    answer, tone = headline(replay)
    yield from heading((answer, f"bold {tone}"), [policy_fact(replay.policies), source], width)
    yield from omission_line(names) if replay.evictions or replay.notes else ()
    yield from failure_lines(replay.failure)
    yield from note_lines(names.within(replay.notes), width)
    yield line()
    yield from table(figure_rows(replay))
    yield from measure_lines(measure_rows(replay))
    yield from _listed(names.within(eviction_rows(replay)))
    yield from _listed([(f"never placed: {pods}: {shortened(why, 3 * width)}",) for pods, why in unplaced_rows(replay)])


def _listed(rows: Sequence[Sequence[str]]) -> Iterator[Text]:
    if rows:
        yield line()
        yield from table(rows[:MOST_ROWS])
    yield from left_out(len(rows), MOST_ROWS)
