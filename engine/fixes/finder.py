"""What would place a pod. Guesses come from what the failing rules read, and a rerun confirms each."""

from collections.abc import Collection
from itertools import islice
from typing import TYPE_CHECKING

from ..blocks.common.decision import Decision
from ..results import Fix
from ..scheduler.placer import Placer

if TYPE_CHECKING:
    from .sandbox import Sandboxes
    from .search import Search

MOST_FIXES = 5


class Fixer:
    """One serves a whole run. Ask it before the decision is committed; it changes nothing in the placer's world."""

    def __init__(self, taken_out: Collection[str] = ()) -> None:
        """No fix counts on the nodes that are being taken out."""
        self.taken_out = taken_out
        self._sandboxes: Sandboxes | None = None

    def fixes(self, placer: Placer, decision: Decision, row: int | None, uncreated: Collection[str] = ()) -> list[Fix]:
        """`row` is a node that was asked about. `uncreated` has the keys of pods that do not count as waiting."""
        if "node" not in decision.variables or (row is not None and row == decision.node and not decision.preemption):
            return []
        if row is not None and decision.feasible[row]:
            return list(islice(self._search(placer, decision, row, uncreated).reweighings(row), MOST_FIXES))
        if not placer.use_filters or (row is None and decision.feasible.any() and not decision.is_by_queue):
            return []
        return list(islice(self._search(placer, decision, row, uncreated).run(is_brief=False), MOST_FIXES))

    def likeliest(self, placer: Placer, decision: Decision, uncreated: Collection[str] = ()) -> Fix | None:
        """The first of `fixes`, except that one new node is enough if it places a pod."""
        if not decision.is_by_queue and (decision.cause or decision.node is not None or decision.feasible.any()):
            return None
        return next(self._search(placer, decision, None, uncreated).run(is_brief=True), None)

    def _search(self, placer: Placer, decision: Decision, row: int | None, uncreated: Collection[str]) -> "Search":
        from .rerun import Rerun  # most runs place every pod, and start more quickly without these
        from .sandbox import Sandboxes
        from .search import Search

        if self._sandboxes is None or not self._sandboxes.follow(placer):
            self._sandboxes = Sandboxes(placer)
        return Search(Rerun(self._sandboxes, decision, row, uncreated, self.taken_out))
