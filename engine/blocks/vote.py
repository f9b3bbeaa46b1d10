"""`vote` blocks: which of a node's candidates an action may evict."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...dsl.policy import Rule
from ..columns.column import Array
from ..world.world import Variables
from .common.roster import Roster
from .common.turn import TurnBlocks


class VoteBlocks(TurnBlocks):
    always_runs = True

    def tiers(self, names: Sequence[Sequence[str]], variables: Variables) -> list[list[Rule]]:
        """A name that no block has does not vote."""
        voting = {r.name: r for r in self.rules if "when" not in r.terms or self.value(r, "when", **variables)}
        return list(filter(None, ([voting[name] for name in tier if name in voting] for tier in names)))

    def allowed(self, rule: Rule, roster: Roster, candidates: Sequence[int], variables: Variables) -> list[int]:
        allowed = []
        for place in candidates:
            if self.value(rule, "allows", **variables, **roster.variables(place)):
                allowed.append(place)
                roster.count([place], -1)
        roster.count(allowed, 1)
        return allowed


class Ballot:
    """The votes on the victims of one pod."""

    def __init__(self, blocks: VoteBlocks, tiers: list[list[Rule]], roster: Roster, variables: Variables) -> None:
        self._blocks, self._tiers, self._roster, self._variables = blocks, tiers, roster, variables
        self.vetoes: Counter[str] = Counter()  # by vote: on how many nodes it has left no victim

    def open_nodes(self, candidates: Array, homes: Array) -> Array:
        """A mask of all nodes. One is closed if in every tier some vote allows none of its pods, even at first."""
        size, bound = len(self._blocks.world.nodes), self._variables | self._roster.columns(candidates)
        has_any, is_open, vetoed = np.bincount(homes, minlength=size) > 0, np.zeros(size, bool), dict[str, Array]()
        for tier in self._tiers:
            left = has_any
            for rule in tier:
                allows = self._blocks.holds_for(rule.terms["allows"], len(candidates), **bound)
                vetoed[rule.name] = left & (np.bincount(homes[allows], minlength=size) == 0)
                left = left & ~vetoed[rule.name]
            is_open |= left
        self.vetoes.update({name: int(np.count_nonzero(mask & ~is_open)) for name, mask in vetoed.items()})
        return is_open

    def victims(self, candidates: list[int]) -> list[int]:
        """Those of the first tier that leaves any. As in Volcano, votes with none in common start over at the next."""
        for tier in self._tiers:
            victims: list[int] = []
            for rule in tier:
                if not (allowed := set(self._blocks.allowed(rule, self._roster, candidates, self._variables))):
                    victims = []
                    break
                victims = [each for each in victims or candidates if each in allowed]
            if victims:
                return victims
        return []
