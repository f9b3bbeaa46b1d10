"""`vote` blocks: which of a node's candidates an action may evict."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from ...cluster.model import Pod
from ...dsl.environment import JOB, QUEUE
from ...dsl.policy import Rule
from ...dsl.terms.types import POD
from ..columns.column import Value, column_of
from ..world.world import Variables
from .common.turn import Gang, TurnBlocks


class Candidate(NamedTuple):
    pod: Pod
    job: Gang
    role: str

    def tally(self, sign: int) -> None:
        self.job.count(self.pod, self.role, "placed", sign)

    def variables(self) -> Variables:
        assert self.job.queue
        return {"victim": self.pod, "victim_job": self.job.record(), "victim_queue": self.job.queue.record()}


class VoteBlocks(TurnBlocks):
    always_runs = True

    def tiers(self, names: Sequence[Sequence[str]], variables: Variables) -> list[list[Rule]]:
        """A name that no block has does not vote."""
        voting = {r.name: r for r in self.rules if "when" not in r.terms or self.value(r, "when", **variables)}
        return [[voting[name] for name in tier if name in voting] for tier in names]

    def columns(self, candidates: Sequence[Candidate]) -> dict[str, Value]:
        """The variables of them all."""
        world, jobs = self.world, [each.job for each in candidates]
        records = {owner: owner.record() for job in set(jobs) for owner in (job, job.queue) if owner}
        return {
            "victim": column_of([each.pod for each in candidates], POD, world.tables),
            "victim_job": column_of([records[job] for job in jobs], JOB, world.tables),
            "victim_queue": column_of([records[job.queue] for job in jobs if job.queue], QUEUE, world.tables),
        }

    def allowed(self, rule: Rule, candidates: Sequence[Candidate], variables: Variables) -> list[Candidate]:
        allowed = []
        for each in candidates:
            if self.value(rule, "allows", **variables, **each.variables()):
                allowed.append(each)
                each.tally(-1)
        for each in allowed:
            each.tally(1)
        return allowed


class Ballot:
    """The votes on the victims of one pod, node by node."""

    def __init__(
        self, blocks: VoteBlocks, tiers: list[list[Rule]], candidates: list[Candidate], variables: Variables
    ) -> None:
        self._blocks, self._tiers, self._candidates, self._variables = blocks, tiers, candidates, variables
        self.vetoes: Counter[str] = Counter()  # by vote: on how many nodes it has left no victim

    def may_find(self, candidates: Sequence[Candidate]) -> bool:
        """False if every tier has a vote that is sure to allow none. That is much quicker to tell."""
        vetoes = [
            next((rule for rule in tier if self._first_choices[rule].isdisjoint(candidates)), None)
            for tier in self._tiers
            if tier
        ]
        if all(vetoes):
            self.vetoes.update(rule.name for rule in vetoes if rule)
        return not all(vetoes)

    def victims(self, candidates: list[Candidate]) -> list[Candidate]:
        """Those of the first tier that leaves any. As in Volcano, votes with none in common start over at the next."""
        vetoes = []
        for tier in self._tiers:
            victims: list[Candidate] = []
            for rule in tier:
                if not (allowed := set(self._blocks.allowed(rule, candidates, self._variables))):
                    victims = []
                    vetoes.append(rule.name)
                    break
                victims = [each for each in victims or candidates if each in allowed]
            if victims:
                return victims
        self.vetoes.update(vetoes)
        return []

    @cached_property
    def _first_choices(self) -> dict[Rule, set[Candidate]]:
        """Those that each vote would allow before any other."""
        blocks, every = self._blocks, self._candidates
        bound = self._variables | blocks.columns(every)
        return {
            rule: set(compress(every, blocks.holds_for(rule.terms["allows"], len(every), **bound).tolist()))
            for tier in self._tiers
            for rule in tier
        }
