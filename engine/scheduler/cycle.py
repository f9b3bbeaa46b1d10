"""One decision: filter, search, score, and failing that, preempt. Every policy runs through this."""

from copy import copy
from functools import cached_property, partial
from typing import Any

import numpy as np

from ...cluster.model import Pod
from ...dsl.policy import Policy
from ...dsl.simplifiers import simplifier_of
from ..blocks.assign import AssignBlocks
from ..blocks.assume import AssumeBlocks
from ..blocks.common.decision import Cursor, Decision, Walk
from ..blocks.common.failure import judge_failure, verdicts_of
from ..blocks.common.protocol import PlaceBlocks, Setup
from ..blocks.common.scorer import Broken
from ..blocks.filter import FilterBlocks
from ..blocks.note import NoteBlocks, StartNotes
from ..blocks.search import SearchBlocks
from ..blocks.tier import TierBlocks
from ..columns.column import NO_ROWS, Array
from ..coverage.coverer import Coverer
from ..evaluator.program import Program
from ..world.world import World
from .causes import Causes
from .failure_cache import Failed, FailureCache
from .unsaved_fields import UnsavedFields, may_read_unsaved

MOST_PLANS = 512

# When a stage runs: for every pod; while there are candidates, and again without those on which it fails; or if none
# is left. A failure is remembered, so those stages set only its message and its preemption.
# The last two run once a node is chosen, and if the decision is committed.
FINDING, RANKING, FAILING, CHOSEN, COMMITTING = range(5)
STAGES = {
    "filter": FINDING,
    "note": FINDING,
    "admit": FINDING,  # it may refuse the pod, which ends the decision
    "search": FINDING,
    "narrow": RANKING,  # it may cut `Decision.candidates`, but not to none
    "score": RANKING,
    "tiebreak": RANKING,
    "preempt": FAILING,
    "report": FAILING,
    "assign": CHOSEN,
    "reserve": COMMITTING,
}


class Scheduler:
    """A policy, ready to decide for the pods of one world. Deciding changes nothing but the search's cursor."""

    def __init__(
        self, policy: Policy, world: World, cursor: Cursor, use_filters: bool = True, is_successor: bool = False
    ) -> None:
        """Each makes terms of its own. The policy's simplifier would keep those of every successor for good."""
        simplifier = simplifier_of(policy).branch() if is_successor else simplifier_of(policy)
        self.policy, self.world, self.program = policy, world, Program(world, simplifier)
        may_lack = may_read_unsaved(policy, world.snapshot)
        self.unsaved = UnsavedFields(world.snapshot, list(world.incoming_rows)) if may_lack else None
        evaluable = self.unsaved.without_them(policy) if self.unsaved else policy
        setup = Setup(evaluable, self.program, cursor, use_filters).load("place")
        placing = [each for each in setup.blocks if isinstance(each, PlaceBlocks)]
        self.blocks = sorted(placing, key=lambda each: list(STAGES).index(each.stage))
        self._finding, self._ranking, self._failing = (
            [each.run for each in self.blocks if STAGES[each.stage] == when] for when in (FINDING, RANKING, FAILING)
        )
        rejecting = [rule for each in self.blocks for rule in each.as_filters()]
        self.filters = setup.filters = setup.get(FilterBlocks).compile(rejecting)
        self.notes, self.search, self.tiers = (
            setup.get(NoteBlocks).notes,
            setup.find(SearchBlocks),
            setup.find(TierBlocks),
        )
        self.assumes, self.faults, self._setup = setup.find(AssumeBlocks), setup.faults, setup
        self._assigns = setup.find(AssignBlocks)
        planned = [term for each in self.blocks if each.has_plan for term in each.terms()]
        self._shape_key = self.program.shape_key(planned)
        self._plans: dict[object, dict[object, Any]] = {}
        self.program.clear_when_outdated(self._plans.clear, planned)

    def decide(self, pod: Pod, chance: int, offered: Array | None = None) -> Decision:
        """`chance` feeds `random`. Whoever offers a mask of nodes also sees to a failure, so nothing is preempted."""
        variables = self.world.variables(pod=pod, node=self.world.all_nodes, chance=chance)
        decision = Decision(pod, variables, NO_ROWS, {}, Walk(NO_ROWS, 0), self._plan(pod), offered)
        for run in self._finding:
            run(decision)
            if decision.cause is not None:
                return decision
        if not self.search:
            decision.walk = Walk(decision.feasible.nonzero()[0], len(decision.feasible))
        self._rank(decision)
        if decision.node is None and offered is None:
            self._fail(decision)
        elif decision.node is not None and self.search:
            self.search.selected = decision.node
        self.assign(decision)
        return decision

    def rehearse(self, pod: Pod) -> None:
        """Brings up to date what a decision for such a pod reads, and leaves no other trace."""
        cursor, faults = copy(self._setup.cursor), dict(self.faults)
        selected = self.search.selected if self.search else None
        try:
            self.decide(pod, 0, np.ones(len(self.world.nodes), bool))
        finally:
            self._setup.cursor.move_to(cursor)
            if self.search:
                self.search.selected = selected
            if self.faults != faults:
                self.faults.clear()
                self.faults |= faults
                self._plans.clear()  # a plan warns only as it is made

    def rank_all(self, decision: Decision) -> None:
        """Chooses again among all the feasible nodes, of which the search kept only some."""
        decision.walk, decision.took_nominated = Walk(decision.feasible.nonzero()[0], len(decision.feasible)), False
        decision.node = None
        self._rank(decision)
        self.assign(decision)

    def assign(self, decision: Decision) -> None:
        """Whoever gives a decision another node calls this again."""
        if self._assigns and decision.node is not None:
            self._assigns.run(decision)

    def has_room(self, pod: Pod, offered: Array | None = None) -> bool:
        """Whether some node passes the filters. It is much quicker than working out why none does."""
        variables = self.world.variables(pod=pod, node=self.world.all_nodes, chance=0)
        self._setup.get(FilterBlocks).run(
            decision := Decision(pod, variables, NO_ROWS, {}, Walk(NO_ROWS, 0), self._plan(pod), offered)
        )
        return bool(decision.feasible.any())

    def cover(self, decision: Decision, coverer: Coverer) -> None:
        """Of a decision that is taken, before anything changes."""
        if decision.cause is not None:  # its job or queue refused it, so no node had a say
            self.notes.cover_general(decision.variables, coverer)
            return
        for blocks in self.blocks:
            blocks.cover(decision, coverer)

    def verdicts(self, decision: Decision) -> list[Array]:
        return verdicts_of(self.program, self.filters, decision)

    @cached_property
    def causes(self) -> Causes:
        return Causes(self.policy, self.program, self.filters)

    @cached_property
    def start_notes(self) -> StartNotes:
        return StartNotes(self.policy, self.program)

    def _plan(self, pod: Pod) -> dict[object, Any]:
        key = self._shape_key(pod)
        if (plan := self._plans.get(key)) is None:
            if len(self._plans) >= MOST_PLANS:
                self._plans.clear()
            plan = self._plans[key] = {}
        return plan

    def _rank(self, decision: Decision) -> None:
        rows = decision.walk.kept
        while len(rows) and decision.node is None:
            decision.candidates = rows
            try:
                for run in self._ranking:
                    run(decision)
            except Broken as broken:
                decision.ranking, decision.broken = None, decision.broken | broken.faults
                rows = np.setdiff1d(rows, list(broken.faults))
                for row, (rule, fault) in broken.faults.items():
                    self._setup.warn(rule, fault, row)
            if ranking := decision.ranking:
                decision.outcome = decision.tier.words["outcome"] if decision.tier else "bind"
                decision.node = int(ranking.rows[ranking.winner])

    def _fail(self, decision: Decision) -> None:
        work = partial(self._failure, decision)
        failed = work() if decision.broken else self._failures.once(decision.pod, decision.nominees, work)
        decision.reasons, decision.message, decision.preemption = failed
        if decision.preemption and decision.preemption.node is not None:
            decision.outcome, decision.node = "preempt", decision.preemption.node

    def _failure(self, decision: Decision) -> Failed:
        if judge_failure(self.program, self.filters, decision):
            for run in self._failing:
                run(decision)
        return Failed(decision.reasons, decision.message, decision.preemption)

    @cached_property
    def _failures(self) -> FailureCache:
        """The search has a say in a failure only through the nominees, which are part of the key."""
        deciding = (
            each for each in self.blocks if STAGES[each.stage] in (FINDING, FAILING) and each is not self.search
        )
        return FailureCache(self.program, [term for each in deciding for term in each.terms()])
