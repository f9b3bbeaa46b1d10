"""`action` blocks: for one pod, the first node on which evicting makes room, and its victims there."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from typing import Any, cast

import numpy as np

from ...cluster.model import Pod
from ...dsl.policy import Rule
from ..columns.column import NO_ROWS, Array, Column, Value, take
from ..columns.order import sort_order
from ..world.world import Variables
from .common.decision import Preemption
from .common.roster import Roster
from .common.turn import Gang, TurnBlocks
from .queue import QueueBlocks
from .vote import Ballot, VoteBlocks

Scores = Callable[[Array], Value]  # of these nodes
NOT_ENOUGH = ""  # the reason of a node whose victims do not make room


class ActionBlocks(TurnBlocks):
    def wants(self, rule: Rule, job: Gang) -> bool:
        assert job.queue
        return bool(self.value(rule, "wants", job=job.record(), queue=job.queue.record()))

    def refusal(self, rule: Rule, pod: Pod, job: Gang, objections: tuple[str, ...]) -> Value:
        if "refuse_pod" not in rule.terms:
            return None
        return self.value(rule, "refuse_pod", **about(pod, job), objections=objections)

    def candidates(self, rule: Rule, key: str, pod: Pod, job: Gang, roster: Roster) -> Array:
        if not len(places := roster.present(job, own=key == "may_evict_own")):
            return places
        found: Array = places[self.holds_for(rule.terms[key], len(places), **about(pod, job), **roster.columns(places))]
        return found

    def attempt(
        self, rule: Rule, pod: Pod, job: Gang, roster: Roster, candidates: Array, nodes: Array, scores: Scores
    ) -> tuple[Preemption, list[int]]:
        """`nodes` are those whose rejection an eviction could lift. It leaves everything as it was."""
        world, variables = self.world, about(pod, job)
        self._refused: dict[tuple[Value, ...], bool] = {}
        candidates = candidates[np.isin(world.placements.node_of[roster.rows[candidates]], nodes)]
        homes = world.placements.node_of[roster.rows[candidates]]
        counts = np.bincount(homes, minlength=len(world.nodes))[nodes]
        result = Preemption(final=len(world.nodes) - len(nodes), victimless=int(np.count_nonzero(counts == 0)))
        at_once = take(world.all_nodes, nodes), Column(counts, bound=len(candidates)), len(nodes)
        as_it_is, is_open, ballot = self._fits(rule, pod, job, *at_once), counts > 0, None
        if "votes" in rule.terms and len(candidates):
            votes = self.setup.get(VoteBlocks)
            ballot = Ballot(votes, votes.tiers(cast(Any, self.value(rule, "votes")), variables), roster, variables)
            is_open = ballot.open_nodes(candidates, homes)[nodes]
            result.reasons += ballot.vetoes
        with world.placements.trial(roster.rows[candidates], {}) if is_open.any() else nullcontext():
            at_best = is_open & self._fits(rule, pod, job, *at_once, refused=False)
            despite_queue = self._fits(rule, pod, job, *at_once, refused=True)
        result.reasons[NOT_ENOUGH] = int(np.count_nonzero(is_open & ~at_best))
        hopeful = (as_it_is | at_best).nonzero()[0]
        for place in hopeful[self._order(rule, variables, nodes, scores, hopeful)].tolist():
            row, victims = nodes.item(place), list[int]()
            if not as_it_is[place]:
                own = candidates[homes == row].tolist()
                is_hopeless = not despite_queue[place] and self._is_hopeless(rule, pod, job, roster, own)
                allowed = [] if is_hopeless else self._in_order(rule, roster, variables, own)
                allowed = ballot.victims(allowed) if ballot else allowed
                if not (victims := self._enough(rule, pod, job, roster, allowed, row, counts.item(place))):
                    result.reasons[NOT_ENOUGH] += 1
                    continue
            result.nodes, result.best, result.pods = np.array([row]), np.zeros(1, np.intp), roster.rows[victims]
            result.homes, result.evicted = np.full(len(victims), row), np.ones(len(victims), bool)
            return result, victims
        return result, []

    def _order(self, rule: Rule, variables: Variables, nodes: Array, scores: Scores, places: Array) -> Array:
        """Of those places in `nodes`. All are scored, since a score may depend on the others."""
        if not len(places):
            return NO_ROWS
        keys = rule.orders.get("nodes_by", [])
        bound = self.variables | variables | {"node": take(self.world.all_nodes, nodes[places])}
        if any("score" in key.term.free for key in keys):
            bound["score"] = take(scores(nodes), places)
        return sort_order(keys, [self.program.evaluate(key.term, bound, len(places)) for key in keys], len(places))

    def _in_order(self, rule: Rule, roster: Roster, variables: Variables, places: list[int]) -> list[int]:
        queue, keys = self.setup.get(QueueBlocks), rule.orders.get("victims_by", [])
        of_job = cache(lambda job: queue.rank(job, job.queue, evicting=True))

        def rank(place: int) -> tuple[Any, ...]:
            turn = _Last((*of_job(roster.job(place)), queue.pod_key(roster.pods[place])))
            return self.sort_key(keys, **variables, **roster.variables(place)) if keys else (), turn

        return sorted(places, key=rank) if len(places) > 1 else places

    def _enough(
        self, rule: Rule, pod: Pod, job: Gang, roster: Roster, allowed: list[int], row: int, count: int
    ) -> list[int]:
        """The first few that make room, or none. As in a heap, the next is chosen just before this one goes."""
        gone, fits = list[int](), False
        while allowed and not fits:
            gone.append(allowed[0])
            allowed = self._in_order(rule, roster, about(pod, job), allowed[1:]) if len(gone) > 1 else allowed[1:]
            roster.count(gone[-1:], -1)
            with self.world.placements.trial(roster.rows[gone], {}):
                fits = self._fits(rule, pod, job, self.world.nodes[row], count, 1)[0]
        roster.count(gone, 1)
        return gone if fits else []

    def _fits(
        self, rule: Rule, pod: Pod, job: Gang, node: Value, candidates: Value, size: int, refused: bool | None = None
    ) -> Array:
        refused = self._is_refused(rule, pod, job) if refused is None else refused
        return self.holds_for(
            rule.terms["fits"], size, **about(pod, job), node=node, candidates=candidates, refused=refused
        )

    def _is_refused(self, rule: Rule, pod: Pod, job: Gang) -> bool:
        """Many nodes' victims leave the queue alike."""
        if "refused" not in rule.terms["fits"].free:
            return False
        if (key := tuple((variables := about(pod, job)).values())) not in self._refused:
            self._refused[key] = self.setup.get(QueueBlocks).refuses(**variables)
        return self._refused[key]

    def _is_hopeless(self, rule: Rule, pod: Pod, job: Gang, roster: Roster, candidates: list[int]) -> bool:
        """Its queue would refuse it even without all of these."""
        roster.count(candidates, -1)
        is_refused = self._is_refused(rule, pod, job)
        roster.count(candidates, 1)
        return is_refused


class _Last(tuple[Any, ...]):
    def __lt__(self, other: tuple[Any, ...]) -> bool:
        return super().__gt__(other)


def about(pod: Pod, job: Gang) -> Variables:
    assert job.queue
    return {"pod": pod, "job": job.record(), "queue": job.queue.record()}
