"""`action` blocks: for one pod, the first node on which evicting makes room, and its victims there."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import compress
from typing import Any, cast

import numpy as np

from ...cluster.model import Pod
from ...dsl.policy import Rule
from ..columns.column import NO_ROWS, Array, Column, Value, take
from ..columns.order import sort_order
from ..world.world import Variables
from .common.decision import Preemption
from .common.turn import Gang, TurnBlocks
from .queue import QueueBlocks
from .vote import Ballot, Candidate, VoteBlocks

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

    def candidates(self, rule: Rule, key: str, pod: Pod, job: Gang, others: Sequence[Candidate]) -> list[Candidate]:
        bound = about(pod, job) | self.setup.get(VoteBlocks).columns(others)
        return list(compress(others, self.holds_for(rule.terms[key], len(others), **bound).tolist())) if others else []

    def attempt(
        self, rule: Rule, pod: Pod, job: Gang, candidates: list[Candidate], nodes: Array, scores: Scores
    ) -> tuple[Preemption, list[Candidate]]:
        """`nodes` are those whose rejection an eviction could lift. It leaves everything as it was."""
        world, votes, variables = self.world, self.setup.get(VoteBlocks), about(pod, job)
        result, on_node = Preemption(final=len(world.nodes) - len(nodes)), defaultdict[int, list[Candidate]](list)
        for each in candidates:
            on_node[world.placements.node_of.item(world.row_of(each.pod))].append(each)
        names = cast(Any, self.value(rule, "votes")) if "votes" in rule.terms else None
        ballot = None if names is None else Ballot(votes, votes.tiers(names, variables), candidates, variables)
        rank = self._ranking(rule, variables)
        counts = np.array([len(on_node.get(row, ())) for row in nodes.tolist()], np.int64)
        as_it_is = self._fits(
            rule, pod, job, take(world.all_nodes, nodes), Column(counts, bound=len(candidates)), len(nodes)
        )
        result.victimless = int(np.count_nonzero(counts == 0))
        hopeful = (as_it_is | (counts > 0)).nonzero()[0]
        for place in hopeful[self._order(rule, variables, nodes, scores, hopeful)].tolist():
            row, victims = nodes.item(place), list[Candidate]()
            if not as_it_is[place]:
                if ballot and not ballot.may_find(on_node[row]):
                    continue
                allowed = sorted(on_node[row], key=rank)
                allowed = ballot.victims(allowed) if ballot else allowed
                if not (victims := self._enough(rule, pod, job, row, allowed, len(on_node[row]))):
                    result.reasons[NOT_ENOUGH] += bool(allowed)
                    continue
            result.nodes, result.best = np.array([row]), np.zeros(1, np.intp)
            result.pods = np.array([world.row_of(each.pod) for each in victims], np.intp)
            result.homes, result.evicted = np.full(len(victims), row), np.ones(len(victims), bool)
            return result, victims
        result.reasons += ballot.vetoes if ballot else {}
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

    def _ranking(self, rule: Rule, variables: Variables) -> Callable[[Candidate], Any]:
        queue, keys = self.setup.get(QueueBlocks), rule.orders.get("victims_by", [])
        of_job = cache(lambda job: queue.rank(job, job.queue, evicting=True))
        return lambda each: (
            self.sort_key(keys, **variables, **each.variables()),
            _Last((*of_job(each.job), queue.pod_key(each.pod))),
        )

    def _enough(
        self, rule: Rule, pod: Pod, job: Gang, row: int, allowed: list[Candidate], count: int
    ) -> list[Candidate]:
        """The first few that make room, or none."""
        gone, fits = list[Candidate](), False
        for each in allowed:
            gone.append(each)
            each.tally(-1)
            with self.world.placements.trial(np.array([self.world.row_of(one.pod) for one in gone]), {}):
                if fits := self._fits(rule, pod, job, self.world.nodes[row], count, 1)[0]:
                    break
        for each in gone:
            each.tally(1)
        return gone if fits else []

    def _fits(self, rule: Rule, pod: Pod, job: Gang, node: Value, candidates: Value, size: int) -> Array:
        variables, term = about(pod, job), rule.terms["fits"]
        refused = "refused" in term.free and bool(self.setup.get(QueueBlocks).refusal("refuse_pod", **variables))
        return self.holds_for(term, size, **variables, node=node, candidates=candidates, refused=refused)


class _Last(tuple[Any, ...]):
    def __lt__(self, other: tuple[Any, ...]) -> bool:
        return super().__gt__(other)


def about(pod: Pod, job: Gang) -> Variables:
    assert job.queue
    return {"pod": pod, "job": job.record(), "queue": job.queue.record()}
