"""A diff for the terminal, and the tables that its other forms share."""

from collections.abc import Iterator
from heapq import nsmallest

from rich.text import Text

from ...engine.results import Note
from ...report.explanation import note_lines, sampled_line
from ...report.findings import BAD, findings_lines
from ...report.measures import compared, measure_lines
from ...report.node_names import NodeNames, omission_line
from ...report.terminal import Part, counted, failure_lines, fitted, heading, left_out, line, some, table
from ..simulate.findings import NONE_PENDING
from ..simulate.layout import Packing
from ..simulate.layout_text import packing_lines
from ..simulate.results import Placement
from .endings import ending_changes
from .run import Diff

MOST_CHANGES = 10
_FIGURES = ("placed", "unplaced", "evicted", "nodes_used", "nodes_examined")


def headline(diff: Diff) -> str:
    return "; ".join(filter(None, (ending_changes(diff.base.ending, diff.changed.ending).answer, _pods_changed(diff))))


def tone_of(diff: Diff) -> str:
    return BAD if diff.counts.no_longer_fit else ending_changes(diff.base.ending, diff.changed.ending).tone


def _pods_changed(diff: Diff) -> str:
    counts, ending = diff.counts, diff.changed.ending
    if not (total := len({each.pod for side in (diff.base, diff.changed) for each in side.placements})):
        return "neither policy has a pod to place" if ending.workloads or ending.disruption else NONE_PENDING
    parts = {"moved": counts.moved, "no longer fit": counts.no_longer_fit, "newly fit": counts.newly_fit}
    told = ", ".join(f"{count:,} {what}" for what, count in parts.items() if count)
    text = f"{counts.changed:,} of {counted(total, 'pod')} changed"
    if same := same_node(diff):
        return f"{text} node{f' ({told})' * bool(told)}, and {len(same):,} changed outcome"
    return text + f": {told}" * bool(told)


def same_node(diff: Diff) -> list[tuple[Placement, Placement]]:
    """Both placements of each pod that gets one node in two ways, such as by binding and by waiting."""
    base = {each.pod: each for each in diff.base.placements}
    pairs = ((old, new) for new in diff.changed.placements if (old := base.get(new.pod)) and new.node)
    pairs = ((old, new) for old, new in pairs if old.node == new.node)
    return [(old, new) for old, new in pairs if old.outcome != new.outcome or set(old.victims) != set(new.victims)]


def same_node_rows(diff: Diff) -> list[list[str]]:
    def outcome(placement: Placement) -> str:
        return f"{placement.outcome} {some(placement.victims, 1)}".rstrip()

    return [[new.pod, new.node or "", outcome(old), outcome(new)] for old, new in same_node(diff)]


def policy_names(diff: Diff) -> str:
    return " → ".join(", ".join(side.policies) for side in (diff.base, diff.changed) if side.policies)


def is_sampled(diff: Diff) -> bool:
    return any(each.sampled for side in (diff.base, diff.changed) for each in side.placements)


def all_notes(diff: Diff) -> list[Note]:
    return list(dict.fromkeys(diff.base.notes + diff.changed.notes))


def packings(diff: Diff) -> dict[str, Packing]:
    return {"base": diff.base_packing, "new": diff.packing} if diff.base_packing and diff.packing else {}


def summary_rows(diff: Diff) -> Iterator[list[str]]:
    for name in _FIGURES:
        old, new = getattr(diff.base.summary, name), getattr(diff.changed.summary, name)
        yield [name.replace("_", " "), f"{old:,}", f"{new:,}", f"{new - old:+,}" if new != old else ""]


def measure_rows(diff: Diff) -> list[list[str]]:
    rows = compared(diff.base.measures, diff.changed.measures)
    return [["measure", "base", "new", "change"], *rows] if rows else []


def cause_rows(diff: Diff) -> list[list[str]]:
    return [[f"{count:,}", _cause(kind, rule)] for kind, rule, count in diff.by_cause]


def change_rows(diff: Diff, most: int) -> list[list[str]]:
    """Pods that no longer fit come first, and what merely follows comes last."""
    shown = nsmallest(most, diff.changes, key=lambda each: (each.node is not None, each.cause.kind == "earlier"))
    return [
        [c.pod, c.base or "unplaced", c.node or "unplaced", _cause(c.cause.kind, c.cause.rule), c.cause.detail]
        for c in shown
    ]


def _cause(kind: str, rule: str | None) -> str:
    return "earlier changes" if kind == "earlier" else f"{kind} {rule or ''}".rstrip()


def diff_lines(diff: Diff, source: str, failed_on: str | None, width: int) -> Iterator[Text]:
    return fitted(_sections(diff, source, failed_on, width), width)


def _sections(diff: Diff, source: str, failed_on: str | None, width: int) -> Iterator[Text]:
    names = NodeNames(diff.changed.nodes)
    yield from heading((headline(diff), f"bold {tone_of(diff)}"), [policy_names(diff), source], width)
    yield from omission_line(names)
    yield from failure_lines(failed_on)
    yield from note_lines(names.within(all_notes(diff)), width)
    if is_sampled(diff):
        yield sampled_line()
    yield from findings_lines(names.within(ending_changes(diff.base.ending, diff.changed.ending)), width)
    yield from measure_lines(measure_rows(diff))
    if not (diff.base.placements or diff.changed.placements):
        return
    yield line()
    headings: list[Part] = ["", ("base", "dim"), ("new", "dim")]
    yield from table([headings, *summary_rows(diff)], right=[1, 2, 3])
    if sides := packings(diff):
        yield from packing_lines(names.within(sides))
    if diff.changes:
        yield line()
        headings = [("pods", "dim"), ("changed by", "dim")]
        yield from table([headings, *cause_rows(diff)], right=[0])
        yield line()
        yield from _changes(names.within(change_rows(diff, MOST_CHANGES)), width)
        yield from left_out(len(diff.changes), MOST_CHANGES)
    if same := names.within(same_node_rows(diff)):
        yield line()
        yield from table([[(title, "dim") for title in ("", "stays on", "base", "new")], *same[:MOST_CHANGES]])
        yield from left_out(len(same), MOST_CHANGES)


def _changes(rows: list[list[str]], width: int) -> Iterator[Text]:
    """If one detail has no room beside its change, all go below theirs."""
    changes = table([(pod, "cyan"), f"{old} → {new}", cause] for pod, old, new, cause, _ in rows)
    beside = table(([change, (row[-1], "dim")] for change, row in zip(changes, rows, strict=True)), "")
    if all(text.cell_len <= width for text in beside):
        yield from beside
        return
    for change, row in zip(changes, rows, strict=True):
        yield from (change, line("    ", (row[-1], "dim")))
