"""An explanation on one screen: the answer, how sure it is, and what decided it."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace
from rich.text import Text

from ..cluster.versions import KubeVersion
from ..core.quantities import show_number
from ..core.times import show_time
from ..engine.results import Explanation, Lead, Note, PreemptionResult, Rejection, Sample, TierResult
from .fixes import fix_lines
from .node_names import NodeNames
from .terminal import Part, counted, fitted, heading, left_out, line, shortened, some, table, wrapped
from .workings import workings_lines

MOST_IN_FULL, MOST_IN_BRIEF, MOST_RANKED, MOST_REJECTIONS, MOST_NOTES = 2, 6, 4, 8, 3
BAR = 8
SAMPLED = "not every node was examined; a live scheduler's start is unknown"
_NOT_BOUND = {"pipeline": "pipelined", "hold": "held but not bound"}
_ORIGINS = {
    "server": "server",
    "kubelet": "newest kubelet",
    "default": "assumed",
    "set": "--set",
    "policy": "policy",
    "project": "project",
}
_NOTE_HEADINGS = {
    "not_evaluated": ("not evaluated: ", "yellow"),
    "simulation": ("simulation only: ", "magenta"),
    "warning": ("warning: ", "yellow"),
    "info": ("", ""),
}


def context(now: int, is_sample: bool, *versions: KubeVersion) -> str:
    """Where the facts came from, and the version of each side. The sample is no cluster's, and has none to name."""
    named = [each for each in dict.fromkeys(versions) if each.origin != "scheduler"]
    if is_sample and all(each.origin == "default" for each in named):
        named = []
    kubernetes = " → ".join(f"{each.number} ({_ORIGINS[each.origin]})" for each in named)
    taken = f"snapshot of {show_time(now)[:16].replace('T', ' ')}" if now else ""
    facts = kubernetes and f"Kubernetes {kubernetes}", "built-in sample cluster" if is_sample else taken
    return " · ".join(filter(None, facts))


def policy_fact(names: Sequence[str]) -> str:
    return f"policy {', '.join(names)}" if names else ""


def explanations_lines(
    decisions: Sequence[Explanation],
    source: str,
    width: int,
    is_filtered: bool,
    names: NodeNames,
    is_stuck: bool = False,
) -> Iterator[Text]:
    """The first decision and the first failure in full, and a line or so for the rest."""
    in_full = [decision for decision in decisions if decision.nodes is not None]
    if any(decision.node is None and not decision.undone_from for decision in in_full):
        in_full = [decision for decision in in_full if not decision.undone_from]  # they only share another's failure
    if is_stuck:  # then the question is why, and a pod that fits would push the answer off the screen
        in_full = [decision for decision in in_full if decision.node is None or decision.workings] or in_full
    shown = in_full[:1] + sorted(in_full[1:], key=lambda decision: decision.node is not None)[: MOST_IN_FULL - 1]
    if len(decisions) > 1:
        yield from fitted(_overview(decisions, width, names), width)
    for index, decision in enumerate(shown):
        if index or len(decisions) > 1:
            yield line()
        yield from explanation_lines(decision, source, width, names, is_filtered)


def _overview(decisions: Sequence[Explanation], width: int, names: NodeNames) -> Iterator[Text]:
    unplaced = [decision.pod for decision in decisions if decision.node is None]
    placed = f"{len(decisions) - len(unplaced):,} of {len(decisions):,} pods placed"
    yield line((placed, "bold red" if unplaced else "bold green"))
    yield from whereabouts((decision.node for decision in decisions), names)
    for outcome, words in _NOT_BOUND.items():
        if pods := [decision.pod for decision in decisions if decision.outcome == outcome]:
            yield line(f"  {words}: {some(pods)}")
    if unplaced:
        yield line(f"  unplaced: {some(unplaced)}")
    if victims := [victim for decision in decisions for victim in decision.victims]:
        yield line(f"  evicted: {some(victims)}")
    yield from note_lines(
        [note for each in decisions[1:] for note in each.notes if note not in decisions[0].notes and not note.node],
        width,
    )


def whereabouts(nodes: Iterable[str | None], names: NodeNames) -> Iterator[Text]:
    if counts := Counter(filter(None, nodes)):
        shares = [name if count == 1 else f"{name} ×{count}" for name, count in counts.most_common()]
        yield line("  on ", names.short(some(shares, MOST_IN_BRIEF)))


def explanation_lines(
    decision: Explanation, source: str, width: int, names: NodeNames, is_filtered: bool = True
) -> Iterator[Text]:
    """Values stay whole where they are quoted from a calculation, or offered as a fix."""
    short = names.within(replace(decision, nodes=None, ranked=decision.ranked[:MOST_RANKED], workings=None))
    short.nodes, short.workings = decision.nodes, decision.workings
    short.fixes = decision.fixes and [replace(each, node=names.short(each.node)) for each in decision.fixes]
    return fitted(_sections(short, source, width, is_filtered, names), width)


def _sections(decision: Explanation, source: str, width: int, is_filtered: bool, names: NodeNames) -> Iterator[Text]:
    yield from _headline(decision, source, width, is_filtered)
    if decision.own_cause and decision.own_cause.text and not decision.cause:
        yield line("  ", (shortened(decision.own_cause.text, 600), "bold"))
    yield from _certainty(decision, width)
    yield from _beside_the_scheduler(decision)
    if decision.workings:
        lead = decision.lead if decision.node else None
        if lead and decision.workings.node.total is not None and (decision.tied == 1 or lead.margin):
            yield line("  ", _lead(lead))
        yield line()
        yield from list(workings_lines(decision.workings, width, is_filtered))[:-1]
        yield from fix_lines(decision.fixes or (), names_nodes=False)
        if preemption := list(_preemption_on(decision, names.short(decision.workings.node.name))):
            yield line()
            yield from preemption
        return
    fixes = fix_lines(decision.fixes or (), names_nodes=True)
    for section in (_ranking(decision, width), _preemption(decision), _rejections(decision, width), fixes):
        if lines := list(section):
            yield line()
            yield from lines
    likeliest = sorted(decision.rejections, key=lambda each: (not _is_at_root(each, decision), not each.is_nearest))
    if more := decision.node or next((each.example for each in likeliest), None):
        yield line()
        yield line((f"  More: --node {shlex.quote(names.full(more))}", "dim"))


def _headline(decision: Explanation, source: str, width: int, is_filtered: bool) -> Iterator[Text]:
    statuses = Counter(node.status for node in decision.nodes or ())
    answer: list[Part] = [
        (decision.pod, "bold"),
        " → ",
        (decision.node or "unschedulable", "bold green" if decision.node else "bold red"),
    ]
    if decision.outcome == "preempt":
        answer.append(f", evicting {some(decision.victims)}")
    if decision.outcome in _NOT_BOUND:
        answer.append(f", {_NOT_BOUND[decision.outcome]}")
    examined = statuses.total() - statuses["unexamined"]
    nodes = f"{examined:,} examined nodes" if statuses["unexamined"] else counted(examined, "node")
    fit = f"{statuses['feasible']:,} of {nodes} fit" if is_filtered else f"{nodes}, not filtered"
    return heading(line(*answer), [fit, f"policy {decision.policy}", source], width)


def _certainty(decision: Explanation, width: int) -> Iterator[Text]:
    if decision.assumed:
        yield line("  ", ("assumed: ", "yellow"), f"{decision.assumed} (-p gives the real one)")
    if decision.cause:
        yield line("  ", (decision.cause, "bold yellow"))
    if decision.assigned:
        yield line("  assigned: " + ", ".join(f"{name} = {text}" for name, text in decision.assigned.items()))
    if decision.undone_from:
        yield line(f"  it had room on {decision.undone_from}, and gave that back when its job was undone")
    if decision.current_node:
        yield line(f"  it is on {decision.current_node} now; this is where it would go if it were pending")
    if decision.tied > 1 and decision.node:
        yield line(
            "  ", (f"best of {decision.tied:,} tied", "yellow"), f": first by name here, {decision.real_tiebreak}"
        )
    if decision.sample and decision.node:
        yield from _sample(decision.sample, len(decision.nodes or ()))
    if decision.tiers and decision.node:
        yield from _tiers(decision.tiers)
    if decision.waits_for:
        yield line(f"  waits for terminating pods: {some(decision.waits_for)}")
    yield from note_lines(decision.notes, width)


def _beside_the_scheduler(decision: Explanation) -> Iterator[Text]:
    if theirs := decision.scheduler_message:
        ours = decision.message or f"it fits on {decision.node}"
        yield line("  its scheduler said: ", shortened(theirs, 600))
        yield line("  schedpolicy says:   ", ("the same", "green") if ours == theirs else shortened(ours, 600))


def _tiers(tiers: TierResult) -> Iterator[Text]:
    sizes = [
        f"{name} ({counted(size, 'node')}{', scored' * (name == tiers.scored)})" for name, size in tiers.sizes.items()
    ]
    yield line(f"  tiers: {', then '.join(sizes)}")
    if tiers.better_nodes:
        yield line(f"  would score higher, but lost by tier: {some(tiers.better_nodes)}")


def _sample(sample: Sample, size: int) -> Iterator[Text]:
    sampled = (f"sampled {sample.examined:,} of {size:,} nodes", "yellow")
    yield line("  ", sampled, f" from position {sample.start}; a live scheduler's start is unknown")
    if sample.better_nodes:
        yield line(f"  better but unscored: {some(sample.better_nodes)} (--set sample=100% scores all)")


def sampled_line(where: str = "") -> Text:
    return line("  ", ("sampled", "yellow"), f"{where}: {SAMPLED}")


def note_lines(notes: Sequence[Note], width: int) -> Iterator[Text]:
    for level, opening in _NOTE_HEADINGS.items():
        nodes_by_text: dict[str, list[str]] = {}
        for note in dict.fromkeys(note for note in notes if note.level == level):
            nodes_by_text.setdefault(note.text, []).extend([note.node] if note.node else [])
        for text, nodes in list(nodes_by_text.items())[:MOST_NOTES]:
            yield line("  ", opening, shortened(f"{some(nodes)}: {text}" if nodes else text, 3 * width))
        if len(nodes_by_text) > MOST_NOTES:
            yield line("  ", opening, f"{len(nodes_by_text) - MOST_NOTES:,} more, which -o json lists")


def _ranking(decision: Explanation, width: int) -> Iterator[Text]:
    """Only the rules on which the top nodes differ get a column, as many as fit."""
    top = decision.ranked[:MOST_RANKED]
    if not top or decision.node is None:
        return
    scores = {rule: [node.scores.get(rule) for node in top] for rule in decision.weights}
    spread = {rule: max(v or 0 for v in values) - min(v or 0 for v in values) for rule, values in scores.items()}
    titles = {rule: rule if weight == 1 else f"{rule} ×{weight}" for rule, weight in decision.weights.items()}
    deciding = decision.lead.by_rule if decision.lead else {}
    room, columns = width - max(len(node.name) for node in top) - 12, list[str]()
    for rule in sorted(
        (rule for rule in scores if spread[rule]), key=lambda rule: (rule not in deciding, -spread[rule])
    ):
        room -= max(len(titles[rule]), BAR + 5) + 2
        columns += [rule] if room >= 0 or not columns else []
    rows: list[list[Part]] = [["", ("total", "dim"), *((titles[rule], "dim") for rule in columns)]]
    for place, node in enumerate(top):
        cells = [_score_cell(scores[rule], place, decision.weights[rule]) for rule in columns]
        rows.append([(node.name, "" if place else "bold"), show_number(node.total or 0), *cells])
    yield from table(rows, right=[1])
    if hidden := [rule for rule in scores if spread[rule] and rule not in columns]:
        yield line((f"  no room for: {', '.join(hidden)}", "dim"))
    if alike := [f"{rule} {show_number(v[0])}" for rule, v in scores.items() if not spread[rule] and v[0] is not None]:
        yield line(
            (shortened(f"  {'the same on each' if len(top) > 1 else 'from'}: {', '.join(alike)}", 2 * width), "dim")
        )
    if decision.tied == 1:
        alone = (
            f"node in tier {decision.tiers.scored}" if decision.tiers and len(decision.tiers.sizes) > 1 else "candidate"
        )
        yield line("  ", _lead(decision.lead) if decision.lead else f"{top[0].name} is the only {alone}.")


def _score_cell(values: Sequence[float | None], place: int, weight: int) -> Part:
    shown = ["-" if value is None else show_number(value, 2) for value in values]
    full = max(100 * weight, *(abs(value or 0) for value in values), 1)
    return line(
        shown[place].rjust(max(map(len, shown))), " ", ("█" * round(BAR * max(values[place] or 0, 0) / full), "cyan")
    )


def _lead(lead: Lead) -> str:
    if not lead.margin:
        return f"{lead.winner} ties with {lead.loser}, and comes first by {lead.tiebreak or 'name'}."
    opening = f"{lead.winner} leads {lead.loser} by {show_number(lead.margin)}"
    if len(lead.by_rule) == 1:
        return f"{opening}, all of it from {next(iter(lead.by_rule))}."
    return (
        f"{opening}: "
        + ", ".join(f"{'+' * (gap > 0)}{show_number(gap)} {rule}" for rule, gap in lead.by_rule.items())
        + "."
    )


def _preemption(decision: Explanation) -> Iterator[Text]:
    attempt = decision.preemption
    if attempt is None or decision.node is None:
        return
    yield line(f"  Preemption would work on {counted(attempt.candidate_count, 'node')}. {_why_this_node(attempt)}")
    yield from table([[each.node, f"evicts {some(each.victims)}"] for each in attempt.candidates], "    ")
    if attempt.candidate_count > 100:
        yield line(("  A real scheduler tries only some of so many nodes, from a random start.", "yellow"))
    yield line(f"  On {decision.node}, pods were reprieved in this order while the new one still fitted:")
    pods = [pod for pod in attempt.pods if pod.evicted][:MOST_IN_BRIEF]
    pods += [pod for pod in attempt.pods if not pod.evicted][: max(MOST_IN_BRIEF - len(pods), 1)]
    rows: list[list[Part]] = [["", "", *((key, "dim") for key in attempt.victim_keys)]]
    for pod in (pod for pod in attempt.pods if pod in pods):
        fate = ("evicted" + ", breaking a budget" * pod.breaks_budget, "red") if pod.evicted else "stays"
        rows.append([pod.pod, fate, *pod.keys])
    yield from table(rows, "    ")
    if len(attempt.pods) > len(pods):
        yield line(f"    and {len(attempt.pods) - len(pods):,} more")


def _preemption_on(decision: Explanation, node: str) -> Iterator[Text]:
    if node == decision.node:
        yield from _preemption(decision)
    elif decision.preemption:
        for each in decision.preemption.candidates:
            if each.node == node:
                yield line(f"  Evicting {some(each.victims)} would make room, but {decision.node} comes first.")


def _why_this_node(attempt: PreemptionResult) -> str:
    if len(attempt.candidates) < 2:
        return ""
    best, runner_up = attempt.candidates[:2]
    for key, own, other in zip(attempt.node_keys, best.keys, runner_up.keys, strict=True):
        if own != other:
            return f"{best.node} comes first by `{key}`: {own} against {other}."
    return f"{best.node} is the first by name of {attempt.tied} that tie."


def _rejections(decision: Explanation, width: int) -> Iterator[Text]:
    rejected = sum(node.status == "rejected" for node in decision.nodes or ())
    ordered = sorted(decision.rejections, key=lambda each: (not _is_at_root(each, decision), -each.count))
    if rejected:
        overlap = ", some for several reasons" * (sum(each.count for each in ordered) > rejected)
        yield line("  ", (f"{rejected:,} rejected", "bold"), overlap)
    shown = ordered[:MOST_REJECTIONS]
    rows: list[list[Part]] = [
        [f"{each.count:,}", (each.rule, "bold"), each.reason.removeprefix("node(s) "), (_example(each), "cyan")]
        for each in shown
    ]
    yield from _rejection_table(rows, width) if rows else ()
    yield from left_out(len(ordered), MOST_REJECTIONS, "reason", "    ")
    is_shown = decision.scheduler_message or (decision.message or "") in (decision.cause or "")
    if decision.message and decision.node is None and not is_shown:
        yield line()
        yield line(("  " + shortened(decision.message, 600), "dim"))


def _is_at_root(rejection: Rejection, decision: Explanation) -> bool:
    return decision.own_cause is not None and decision.own_cause.rule == rejection.rule


def _rejection_table(rows: list[list[Part]], width: int) -> list[Text]:
    """The examples wrap within their column. If that is too narrow, the columns are given up."""
    lines = table(rows, "    ", right=[0])
    under = line(" " * (lines[0].cell_len - line(rows[0][-1]).cell_len))
    lines = [part for text in lines for part in wrapped(text, width, under)]
    if len(lines) <= 2 * len(rows) and all(text.cell_len <= width for text in lines):
        return lines
    joined = ([n, line(rule, "  ", reason, "  ", example)] for n, rule, reason, example in rows)
    under = line(" " * (line(rows[0][0]).cell_len + 8))
    return [part for text in table(joined, "    ", right=[0]) for part in wrapped(text, width, under)]


def _example(rejection: Rejection) -> str:
    opening = "" if rejection.count == 1 else "nearest: " if rejection.is_nearest else "such as "
    return opening + rejection.example + (f", {shortened(rejection.detail, 80)}" if rejection.detail else "")
