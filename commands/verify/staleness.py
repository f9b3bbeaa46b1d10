"""Whether the passing of time can explain how a scheduler's message differs from ours.

A message dates from the last attempt. Pods, taints and cordons that came since then reject further nodes without
a new attempt, and so move the counts. They cannot make a reason that no node gives today, nor move what labels and
sizes settle.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from ...dsl.terms.op import Op
from ...dsl.terms.term import Term
from ...dsl.terms.types import NODE
from ...engine.blocks.common.checks import Filter, Finding
from ...engine.blocks.common.decision import Decision
from ...engine.scheduler.cycle import Scheduler

_MESSAGE = re.compile(r"0/\d+ nodes are available: (\d.*?)\.(?: (.*?)(?:, )?)??(?:preemption: (.*))?", re.DOTALL)
_COUNTED = re.compile(r"(\d{1,9}) (.+?)(?:, (?=\d+ )|\Z)", re.DOTALL)
_UNHELPED, _NEVER = "Preemption is not helpful for scheduling", "preemptionPolicy"
_FOUND = "found a potential placement"  # before 1.37 the message says nothing of it
ON_PREEMPTION = "they differ on where preemption could help"
_SIZE_AND_LABELS = {"name", "labels", "capacity", "allocatable"}


class _Message(NamedTuple):
    reasons: Counter[str]
    remarks: str
    preemption: str | None


def disagreement(scheduler: Scheduler, decision: Decision, theirs: str, lasting: list[Filter]) -> str | None:
    """What time cannot explain, or None. `lasting` are the filters that read only facts that stay as they are."""
    own, other = _parsed(decision.message or ""), _parsed(theirs)
    if own is None or other is None:
        return "the messages differ"
    return _in_reasons(scheduler, decision, other.reasons, lasting) or _in_the_rest(decision, own, other)


def _parsed(message: str) -> _Message | None:
    if not (found := _MESSAGE.fullmatch(message.strip())):
        return None
    reasons = Counter({reason: int(count) for count, reason in _COUNTED.findall(found[1])})
    return _Message(reasons, found[2] or "", found[3])


def _in_reasons(scheduler: Scheduler, decision: Decision, theirs: Counter[str], lasting: list[Filter]) -> str | None:
    """A node counts under the first filter that rejects it, so one that changes can take nodes from those after it."""
    unsettled, taken, given = np.ones(len(scheduler.world.nodes), bool), 0, set[str]()
    for one, codes in zip(scheduler.filters, scheduler.verdicts(decision), strict=True):
        today, settled = Counter[str](), Counter[str]()
        is_settled = np.zeros(len(one.verdicts), bool)
        for code in (np.bincount(codes)[1:].nonzero()[0] + 1).tolist():
            findings, nodes = one.verdicts[code], unsettled & (codes == code)
            lasts = {each.reason for each in findings if one in lasting or _is_for_good(one, each)}
            today.update(dict.fromkeys((each.reason for each in findings), int(nodes.sum())))
            settled.update(dict.fromkeys(lasts, int(nodes.sum())))
            is_settled[code] = bool(lasts)
        for reason, count in today.items():
            if theirs[reason] < settled[reason] - taken or (one in lasting and theirs[reason] > count):
                return f"labels or sizes give `{reason}` to {settled[reason]:,} of the nodes, not {theirs[reason]:,}"
        given |= {reason for reason, count in today.items() if count}
        taken += 0 if one in lasting else sum(max(theirs[reason] - settled[reason], 0) for reason in today)
        unsettled &= ~is_settled[codes]
    unknown = [reason for reason in theirs if reason not in given]
    return f"no node is rejected for `{unknown[0]}` today" if unknown else None


def _is_for_good(one: Filter, finding: Finding) -> bool:
    """As when a request is more than the whole node has."""
    final = one.setting(finding.check, "final")
    read = _node_facts(final) if final and finding.final else set()
    return bool(read) and read <= _SIZE_AND_LABELS


def _node_facts(term: Term) -> set[str]:
    return {part.value for part in term.walk() if part.op == Op.FIELD and part.args[0].type == NODE}


def _in_the_rest(decision: Decision, own: _Message, other: _Message) -> str | None:
    """Victims come and go. Whether the pod may preempt does not, nor which rejections an eviction could lift."""
    if decision.pod.nominated_node and (other.preemption or _FOUND).startswith(_FOUND):  # that attempt found victims
        return None
    if own.remarks != other.remarks or (own.preemption is None) != (other.preemption is None):
        return "the messages are worded differently"
    ours, theirs = own.preemption or "", other.preemption or ""
    if (_NEVER in ours) != (_NEVER in theirs):
        return "they differ on whether the pod may preempt"
    attempts = [each.reasons[_UNHELPED] for each in map(_parsed, (ours, theirs)) if each]
    is_apart = own.reasons == other.reasons and len(set(attempts)) > 1
    return ON_PREEMPTION if is_apart else None
