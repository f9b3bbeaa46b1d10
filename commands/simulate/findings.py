"""A simulation's answer and its rows, for every form of the report."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from ...report.findings import (
    BAD,
    DOUBTFUL,
    GOOD,
    HEDGE,
    MOST_ROWS,
    NOUNS,
    Findings,
    Remark,
    Row,
    findings_of,
    is_certain,
    lost_remark,
    row_of,
    state_of,
)
from ...report.measures import compared, shown
from ...report.terminal import counted, some
from .results import EachLoss, LossResult, Simulation, Summary

MOST_OF_A_LOSS = 3
NONE_PENDING = "no pod is pending: name a workload, or add --repack"


def placed(summary: Summary) -> str:
    return f"{summary.placed:,} of {counted(summary.placed + summary.unplaced, 'pod')} placed"


def figure_rows(simulation: Simulation) -> Iterator[tuple[str, str, str]]:
    summary, outcomes = simulation.summary, Counter(each.outcome for each in simulation.placements)
    yield "nodes used", f"{summary.nodes_used:,}", f"of {summary.nodes:,}"
    mean = summary.nodes_examined / max(outcomes.total(), 1)
    yield "nodes examined", f"{summary.nodes_examined:,}", f"{mean:,.0f} a pod"
    meanings = {"pipeline": "wait for pods to terminate", "hold": "hold room, unbound, for their gang"}
    yield from ((f"pods that {each}", f"{outcomes[each]:,}", meanings[each]) for each in meanings if outcomes[each])
    if summary.evicted:
        yield "pods evicted", f"{summary.evicted:,}", f"by {counted(outcomes['preempt'], 'preemption')}"


def measure_rows(simulation: Simulation) -> list[list[str]]:
    """Under their headings. Empty if the policy has no measure."""
    before, after = simulation.measures_before, simulation.measures
    if before:
        return [["measure", "as it is", "repacked", "change"], *compared(before, after)]
    return [["measure", "value"], *([name, shown(each)] for name, each in after.items())] if after else []


def findings_in(simulation: Simulation) -> list[Findings]:
    """The first has the answer. With `--without-each`, the manifests' own ending may follow, or lead if it fails."""
    summary, each = simulation.summary, simulation.without_each
    own = findings_of(simulation.ending, summary.unplaced > 0)
    if not own.answer and simulation.placements:
        own = replace(own, answer=placed(summary), tone=BAD if summary.unplaced else GOOD)
    if each is None:
        return [own if own.answer else replace(own, answer=NONE_PENDING)]
    losses = _of_losses(each)
    if not own.answer:
        return [replace(losses, remarks=losses.remarks + own.remarks)]
    return [own, losses] if own.tone == BAD else [losses, own]


def _of_losses(each: EachLoss) -> Findings:
    failed = [one for one in each.losses if one.ending.is_failure]
    doubtful = [one.value for one in each.losses if not (one.ending.is_failure or is_certain(one.ending))]
    lost = sorted({pod for one in each.losses for pod in one.ending.lost})
    remarks = [Remark("taken out in turn", f"the nodes of each value of {each.label}")]
    if failed and (survived := [one.value for one in each.losses if not one.ending.is_failure]):
        remarks.append(Remark(f"{len(survived):,} survived", some(survived), GOOD))
    if doubtful:
        remarks.append(Remark("not certain", f"another tie or race ends otherwise for {some(doubtful)}", DOUBTFUL))
    if lost:
        remarks.append(lost_remark(lost))
    if each.unlabelled:
        remarks.append(Remark("not tried", f"{counted(each.unlabelled, 'node')} without that label", DOUBTFUL))
    total = counted(len(each.losses), NOUNS[each.how])
    answer = f"{len(failed):,} of {total} would not be" if failed else f"{len(each.losses):,} of {total} would be"
    tone = BAD if failed else DOUBTFUL if doubtful or lost else GOOD
    most = MOST_OF_A_LOSS if len(failed) * MOST_OF_A_LOSS <= MOST_ROWS else 1
    rows = [row for one in failed for row in _rows_of(one, most)]
    is_sure = any(is_certain(one.ending) for one in failed) if failed else not doubtful
    answer += " survived" if is_sure else " survived (not certain)"
    return Findings(answer, tone, rows, remarks, ("without", "outcome", "detail"))


def _rows_of(loss: LossResult, most: int) -> list[Row]:
    disruption, stuck = loss.ending.disruption, [each for each in loss.ending.workloads if each.is_stuck]
    stuck.sort(key=lambda each: not each.certain)
    rows = []
    if disruption and disruption.blocked_by:
        detail = f"Not evicted: {some(disruption.unevicted)}." + f" {HEDGE}" * (not disruption.certain)
        rows.append(Row(loss.value, f"blocked by {some(disruption.blocked_by, 1)}", BAD, detail))
    shown, others = stuck[: most - len(rows)], [each.name for each in stuck[most - len(rows) :]]
    rows += [Row(loss.value, f"{each.name} {state_of(each)}", BAD, row_of(each).detail) for each in shown]
    if others:
        rows[-1] = replace(rows[-1], detail=f"{rows[-1].detail} Also stuck: {some(others)}.")
    return rows
