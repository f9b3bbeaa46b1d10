"""A simulation as tables, for Markdown and HTML."""

from collections.abc import Iterator, Mapping, Sequence

from ...core.diagnostics import Diagnostic
from ...core.quantities import show_amount
from ...report.document import Block, Cell, Listing, Report, Table, Words, caveats, figures, findings_blocks
from ...report.explanation import explanation_lines, policy_fact
from ...report.findings import Remark
from ...report.measures import measure_table
from ...report.node_names import NodeNames
from ...report.terminal import some
from .findings import figure_rows, findings_in, measure_rows, placed
from .layout import Packing
from .layout_text import packing_remarks, packing_rows
from .results import Simulation

MOST_PLACEMENTS, COLUMNS = 1000, 110


def simulation_report(
    simulation: Simulation, packing: Packing | None, source: str, warnings: Sequence[Diagnostic], names: NodeNames
) -> Report:
    first, *others = findings_in(simulation)
    blocks = list(findings_blocks(first))
    for each in others:
        blocks += [Words(each.answer, each.tone), *findings_blocks(each)]
    blocks.append(caveats(simulation.notes, any(each.sampled for each in simulation.placements), warnings))
    blocks += packing_blocks({"repacked": packing}) if packing else ()
    blocks.append(measure_table(measure_rows(simulation)))
    blocks = names.within([*blocks, *(_pods(simulation) if simulation.placements else ())])
    if explained := simulation.explanation:
        lines = explanation_lines(explained, "", COLUMNS, names)
        blocks.append(Listing(f"The decision for {explained.pod}", [each.plain for each in lines]))
    facts = [policy_fact(simulation.policies), source, names.fact]
    return Report(Words(first.answer, first.tone), facts, blocks, simulation.failure)


def packing_blocks(packings: Mapping[str, Packing]) -> Iterator[Block]:
    rows: list[list[Cell]] = [
        [name.strip() if name.startswith(" ") else Words(name), *map(Words, rest)]
        for name, *rest in packing_rows(list(packings.values()))
    ]
    yield Table("", ["", "as it is", *packings], rows, range(1, len(packings) + 2))
    yield [Remark(*each) for each in packing_remarks(packings)]


def _pods(simulation: Simulation) -> Iterator[Block]:
    summary, homes = simulation.summary, [each for each in simulation.placements if each.node]
    unplaced = ([f"{len(pods):,}", why, some(pods)] for why, pods in summary.unplaced_by_reason.items())
    yield Table(f"{summary.unplaced:,} unplaced", ["pods", "reason", "such as"], figures(unplaced), [0])
    shares = [
        [f"{name} requested", f"{each.requested / each.allocatable:.0%}", f"of {show_amount(name, each.allocatable)}"]
        for name, each in summary.allocation.items()
        if each.allocatable
    ]
    yield Table("The cluster afterwards", ["figure", "value", ""], figures([*figure_rows(simulation), *shares]), [1])
    rows: list[list[Cell]] = [
        [each.pod, each.node or "", Words(f"{each.outcome} {some(each.victims)}".rstrip())]
        for each in homes[:MOST_PLACEMENTS]
    ]
    yield Table(placed(summary), ["pod", "node", "outcome"], rows, omitted=len(homes) - len(rows), is_minor=True)
