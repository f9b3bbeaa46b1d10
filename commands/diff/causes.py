"""Finds the rule behind each change, by asking the base policy too, in the changed run's state at that pod's turn."""

from collections.abc import Iterator, Sequence
from copy import copy

from msgspec import Struct

from ...core.frozen import EMPTY
from ...dsl.policy import Policy
from ...engine.blocks.common.decision import Cursor, Decision
from ...engine.columns.column import value_at
from ...engine.columns.values import expect_number
from ...engine.results import Number
from ...engine.scheduler.cycle import Scheduler
from ...engine.scheduler.placer import Route
from ..simulate.results import Placement
from ..simulate.run import Tally


class Cause(Struct, frozen=True):
    kind: str  # filter, score, tiebreak, tier, sample, preempt, queue or earlier
    rule: str | None
    detail: str


class Move(Struct, frozen=True):
    pod: str
    base: str | None
    node: str | None
    cause: Cause


_NEVER_CREATED = "its controller never creates it"


def _never_created(pod: str) -> Placement:
    return Placement(pod, "unschedulable", None, None, (), _NEVER_CREATED, [], [], None, EMPTY, 0, False)


class Blamer(Tally):
    def __init__(self, base: Sequence[Placement], route: Route) -> None:
        super().__init__()
        self._base = {each.pod: (turn, each) for turn, each in enumerate(base)}
        self._route, self._shadows = route, dict[Policy, Scheduler]()
        self._causes: dict[str, Cause] = {}
        self._turn, self._has_diverged, self._is_reordered = 0, False, False
        # Where the search stood before this turn, and the base policy's copy of that.
        self._cursor, self._shadow_cursor = Cursor(), Cursor()
        self._selected: int | None = None

    def record(self, scheduler: Scheduler, decision: Decision) -> Placement:
        placement = super().record(scheduler, decision)
        turn, old = self._base.get(placement.pod) or (self._turn, _never_created(placement.pod))
        self._is_reordered |= turn != self._turn and not self._has_diverged
        if old.node != placement.node:
            if placement.node or not decision.cause:
                self._causes[placement.pod] = self._cause(scheduler, decision, old)
            self._has_diverged = True
        self._turn += 1
        if scheduler.search:
            self._cursor, self._selected = copy(scheduler.search.cursor), scheduler.search.selected
        return placement

    def changes(self, placements: Sequence[Placement]) -> Iterator[Move]:
        """After the run, since a gang may undo what was recorded."""
        ours = {each.pod: each for each in placements}
        for new in (*placements, *(_never_created(pod) for pod in self._base if pod not in ours)):
            _, old = self._base.get(new.pod) or (0, _never_created(new.pod))
            if old.node == new.node:
                continue
            if _NEVER_CREATED in (old.cause, new.cause):
                cause = Cause("earlier", None, "after earlier changes, only one policy comes to create this pod")
            elif new.node is None and new.cause and (new.undone_from or new.pod not in self._causes):
                cause = Cause("queue", None, new.cause)
            elif old.node is None and old.cause and (old.undone_from or not old.examined):
                cause = Cause("queue", None, f"under the base policy: {old.cause}")
            else:
                cause = self._causes[new.pod]
            yield Move(new.pod, old.node, new.node, cause)

    def _cause(self, scheduler: Scheduler, decision: Decision, old: Placement) -> Cause:
        policy, world = self._route(decision.pod), scheduler.world
        if policy not in self._shadows:
            self._shadows[policy] = Scheduler(policy, world, self._shadow_cursor)
        shadow = self._shadows[policy]
        self._shadow_cursor.move_to(self._cursor)
        if shadow.search:
            shadow.search.selected = self._selected
        theirs = shadow.decide(decision.pod, decision.chance)
        if theirs.node != decision.node:
            return _difference(scheduler, decision, shadow, theirs)
        if self._is_reordered:
            return Cause("queue", None, "pods take their turns in another order")
        if not self._has_diverged:
            return Cause("sample", None, "the search starts at another node")
        if old.node and not decision.feasible[row := world.node_rows[old.node]]:
            rule, reason = _rejection(scheduler, decision, row)
            return Cause("earlier", rule, f"after earlier changes, {old.node} is rejected: {reason}")
        return Cause("earlier", None, "after earlier changes, the base policy would do the same")


def _difference(scheduler: Scheduler, ours: Decision, shadow: Scheduler, theirs: Decision) -> Cause:
    """Why two policies part ways in one state. Each side's choice is looked for on the other side."""
    nodes = scheduler.world.nodes
    sides = [(scheduler, ours, theirs.node, "now"), (shadow, theirs, ours.node, "under the base policy")]
    rivals = [(judge, decision, row, when) for judge, decision, row, when in sides if row is not None]
    for judge, decision, row, when in rivals:
        is_by_preemption = (theirs if decision is ours else ours).outcome == "preempt"
        if (not decision.feasible[row] or row in decision.broken) and not is_by_preemption:
            rule, reason = _rejection(judge, decision, row)
            return Cause("filter", rule, f"{nodes[row].name} is rejected {when}: {reason}")
    if ours.node is None or theirs.node is None or not (ours.ranking and theirs.ranking):
        return Cause("preempt", None, f"{_preemption(scheduler, ours)} now; before, {_preemption(shadow, theirs)}")
    for _, decision, row, when in rivals:
        if row not in decision.walk.kept:
            return Cause("sample", None, f"{nodes[row].name} is not examined {when}")
        if decision.tier and decision.ranking and row not in decision.ranking.rows:
            return Cause("tier", decision.tier.name, f"{nodes[row].name} is in a later tier {when}")
    new, old = (_leads(decision, ours.node, theirs.node) for decision in (ours, theirs))
    pair = f"{nodes[ours.node].name} against {nodes[theirs.node].name}"
    shifts = {rule: new.get(rule, 0) - old.get(rule, 0) for rule in new | old}
    if shifts and shifts[rule := max(shifts, key=shifts.__getitem__)] > 0:
        return Cause("score", rule, f"{pair}: {new.get(rule, 0):+g}, was {old.get(rule, 0):+g}")
    key = ours.ranking.tiebreak or theirs.ranking.tiebreak
    return Cause("tiebreak", key[0].name if key else None, f"{pair}: equal totals")


def _preemption(scheduler: Scheduler, decision: Decision) -> str:
    if decision.node is None:
        return "no preemption helps" if scheduler.policy.single("preempt") else "preemption is off"
    return (
        f"it {'preempts' if decision.outcome == 'preempt' else 'fits'} on {scheduler.world.nodes[decision.node].name}"
    )


def _rejection(scheduler: Scheduler, decision: Decision, row: int) -> tuple[str, str]:
    """The first rule that rejects the node, and its reason."""
    if row in decision.broken:
        return decision.broken[row][0].name, str(decision.broken[row][1])
    variables = decision.variables
    if decision.nominees:
        judged = zip(scheduler.filters, scheduler.verdicts(decision), strict=True)
        one, codes = next((one, codes) for one, codes in judged if codes[row])
    else:
        one = next(one for one in scheduler.filters if one.failing(variables)[row])
        codes = one.judge(variables)
    return one.name, one.verdicts[codes[row]][0].reason


def _leads(decision: Decision, row: int, other: int) -> dict[str, Number]:
    """By how much each score puts one node ahead of another."""
    scored = decision.ranking.everywhere if decision.ranking else ()
    pairs = {s.score.name: [expect_number(value_at(s.weighted, at) or 0) for at in (row, other)] for s in scored}
    return {name: own - others for name, (own, others) in pairs.items()}
