"""A diff as tables, for Markdown and HTML."""

from collections.abc import Iterator, Sequence

from ...core.diagnostics import Diagnostic
from ...report.document import Block, Cell, Report, Table, Words, caveats, figures, findings_blocks
from ...report.measures import measure_table
from ...report.node_names import NodeNames
from ..simulate.tables import packing_blocks
from .endings import ending_changes
from .run import Diff
from .text import (
    all_notes,
    cause_rows,
    change_rows,
    headline,
    is_sampled,
    measure_rows,
    packings,
    policy_names,
    same_node_rows,
    summary_rows,
    tone_of,
)

MOST_CHANGES = 1000


def diff_report(
    diff: Diff, source: str, failed_on: str | None, warnings: Sequence[Diagnostic], names: NodeNames
) -> Report:
    blocks = names.within(list(_blocks(diff, warnings)))
    return Report(Words(headline(diff), tone_of(diff)), [policy_names(diff), source, names.fact], blocks, failed_on)


def _blocks(diff: Diff, warnings: Sequence[Diagnostic]) -> Iterator[Block]:
    yield from findings_blocks(ending_changes(diff.base.ending, diff.changed.ending))
    yield caveats(all_notes(diff), is_sampled(diff), warnings)
    yield measure_table(measure_rows(diff))
    if diff.base.placements or diff.changed.placements:
        yield Table("", ["", "base", "new", "change"], figures(summary_rows(diff)), [1, 2, 3])
    if sides := packings(diff):
        yield from packing_blocks(sides)
    causes: list[list[Cell]] = [[Words(count), cause] for count, cause in cause_rows(diff)]
    yield Table("", ["pods", "changed by"], causes, [0])
    changes, headings = change_rows(diff, MOST_CHANGES), ["pod", "base", "new", "changed by", "detail"]
    yield Table("Pods that change", headings, changes, omitted=len(diff.changes) - len(changes))
    yield Table("Pods that keep their node", ["pod", "stays on", "base", "new"], same_node_rows(diff))
