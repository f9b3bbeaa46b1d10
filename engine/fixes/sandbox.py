"""Second worlds, in which a change can be made while the real one is in the middle of a turn."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...cluster.edits import copy_names, with_copies
from ...cluster.model import Pod
from ...core.frozen import EMPTY
from ...dsl.policy import Policy
from ..blocks.common.decision import Cursor
from ..scheduler.placer import Placer
from ..world.events import Event, PutNode, PutPod
from ..world.placements import NOWHERE
from ..world.rows import VACANT
from .patch import Patch

MOST_KEPT, MOST_PODS_KEPT = 24, 400_000


class Sandboxes:
    """One for each set of new nodes, since a node that comes has every term compiled again."""

    def __init__(self, real: Placer) -> None:
        self.real, self._snapshot, self._placements = real, real.world.snapshot, real.world.placements
        self._kept: dict[tuple[str, ...], Sandbox] = {}

    def follow(self, real: Placer) -> bool:
        """They keep up with placements, but not with events."""
        return real is self.real and real.world.snapshot is self._snapshot and real.world.placements is self._placements

    def having(self, copied: tuple[str, ...]) -> "Sandbox":
        found = self._kept.pop(copied) if copied in self._kept else Sandbox(self.real, copied)
        self._kept[copied] = found  # the one that was used last goes last
        if len(self._kept) > min(max(MOST_PODS_KEPT // len(self.real.world.pods), 2), MOST_KEPT):
            del self._kept[next(iter(self._kept))]
        return found


class Sandbox:
    def __init__(self, real: Placer, copied: Sequence[str]) -> None:
        """It has one more node for each name in `copied`, as `--add-nodes` makes them."""
        self.real, snapshot = real, real.world.snapshot
        for name, count in Counter(copied).items():
            names = copy_names(name, count, {node.name for node in snapshot.nodes})
            snapshot = with_copies(snapshot, real.world.nodes[real.world.node_rows[name]], names)
        incoming = list(real.world.incoming_rows)
        self.placer = Placer(snapshot, incoming, self._route, real.world.now, real.seed, real.use_filters)
        self.world = world = self.placer.world
        self._rows = np.array([NOWHERE if pod is VACANT else world.row_of(pod) for pod in real.world.pods])
        self._nodes = np.array([*(world.node_rows[node.name] for node in real.world.nodes), NOWHERE])
        self._homes = world.placements.node_of.copy()  # the new nodes' own pods keep theirs
        self._policies: dict[Policy, Policy] = {}
        self._undoing: list[Event] = []

    def begin(self, pod: Pod, change: Patch) -> Pod:
        """From the real world as it stands, with the change made to the node, the policy and this pod."""
        world, real = self.world, self.real.world
        world.apply(*reversed(self._undoing))
        self._undoing, self._policies = [], {self.real.route(pod): change.policy} if change.policy else {}
        changed = self.put(pod, change)
        self._undoing += [put._replace(value=real.objects.table(put.kind).get(put.key)) for put in change.puts]
        world.apply(*change.puts)
        if change.changes_node and change.row is not None:
            self._undoing.append(PutNode(real.nodes[change.row]))
            world.apply(PutNode(change.of_node(real.nodes[change.row])))
        self._follow_placements()
        for scheduler in self.placer.schedulers.values():  # no answer may depend on the fix that was tried before
            if scheduler.search:
                scheduler.search.cursor.move_to(Cursor())
                scheduler.search.selected = None
        return changed

    def put(self, pod: Pod, change: Patch) -> Pod:
        self._undoing.append(PutPod(pod, self.real.world.is_incoming(pod)))
        self.world.apply(PutPod(changed := change.of_pod(pod), incoming=True))
        return changed

    def _route(self, pod: Pod) -> Policy:
        policy = self.real.route(pod)
        return self._policies.get(policy, policy)

    def _follow_placements(self) -> None:
        world, real, rows, is_used = self.world, self.real.world, self._rows, self._rows != NOWHERE
        placements, homes, is_pipelined = world.placements, self._homes, np.zeros(len(self._homes), bool)
        homes[rows[is_used]] = self._nodes[real.placements.node_of[is_used]]
        is_pipelined[rows[is_used]] = real.placements.flags["pipelined"][is_used]
        moved = np.flatnonzero(homes != placements.node_of[: len(homes)])
        if len(lifted := moved[placements.node_of[moved] != NOWHERE]):
            placements.lift(lifted)
        for row in moved[homes[moved] != NOWHERE].tolist():
            placements.place(row, int(homes[row]), bool(is_pipelined[row]))
        world.assumptions.follow(real.assumptions)
        world.assign(dict.fromkeys(world.assigned, EMPTY) | real.assigned)
        world.evicted, world.disruptions = {int(rows[row]) for row in real.evicted}, real.disruptions.copy()
        world.nominations = {int(rows[pod]): int(self._nodes[node]) for pod, node in real.nominations.items()}
