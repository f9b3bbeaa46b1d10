"""Confirms a fix: places the workload's waiting pods again with the change made, by the user's own policy."""

from collections.abc import Collection

from msgspec.structs import replace

from ...cluster.edits import belongs_to_node
from ...cluster.model import Pod
from ...cluster.workloads.owners import workload_of
from ...core.diagnostics import InputError
from ...core.frozen import EMPTY
from ...core.selectors import matches
from ..blocks.common.decision import Decision
from ..results import Fix, Outcome
from ..scheduler.coscheduling import is_in_gang
from ..scheduler.cycle import Scheduler
from ..scheduler.pod_groups import is_in_group
from ..scheduler.turns import has_jobs, in_turn
from .patch import Patch
from .replicas import replicas_of
from .sandbox import Sandbox, Sandboxes

MOST_PLACED = 200  # for one fix, outside a gang


class Rerun:
    def __init__(
        self,
        sandboxes: Sandboxes,
        decision: Decision,
        row: int | None,
        uncreated: Collection[str],
        taken_out: Collection[str],
    ) -> None:
        """With `row`, that node has to take the pod."""
        self.sandboxes, self.placer, self.decision, self.row = sandboxes, sandboxes.real, decision, row
        self.taken_out, self.replicas = taken_out, replicas_of(self.placer, decision, uncreated)
        is_queued = self.placer.use_filters and not decision.pod.pinned_to
        self.has_gangs = is_queued and (
            has_jobs(self.placer.route(decision.pod))
            or is_in_group(self.placer, decision.pod)
            or is_in_gang(self.placer, decision.pod)
        )
        self.most_placed = len(self.replicas.waiting[: None if self.has_gangs else MOST_PLACED])
        self._with_nodes: list[tuple[Patch, Fix | None]] = []

    def confirmed(self, change: Patch, may_evict: bool = False) -> Fix | None:
        fix = self.tried(change, may_evict)
        if fix is None or not fix.places:
            return None
        return fix if self.decision.node is None else replace(fix, waiting=0, places=0)

    def tried(self, change: Patch, may_evict: bool = False) -> Fix | None:
        """None unless the pod finds a node. Its gang may still place none."""
        for known, fix in self._with_nodes:  # a search for their number comes back to some
            if known == change:
                return fix
        try:
            fix = self._run(self.sandboxes.having(change.copied), change, may_evict)
        except InputError:
            fix = None
        self._with_nodes += [(change, fix)] * bool(change.copied)
        return fix

    def _run(self, sandbox: Sandbox, change: Patch, may_evict: bool) -> Fix | None:
        pod, world = sandbox.begin(self.decision.pod, change), sandbox.world
        for each in self.replicas.placed if change.fields else ():
            sandbox.put(each, Patch(fields=change.fields))
        if (first := self._decide(sandbox, pod, 0, may_evict)) is None or first.node is None:
            return None
        asked = change.row if change.changes_node else self.row
        row = first.node if asked is None else world.node_rows[self.placer.world.nodes[asked].name]
        is_taken = row == first.node or (first.feasible[row] and row not in first.broken)
        if not is_taken or world.nodes[row].name in self.taken_out:
            return None
        if self.has_gangs:
            places, victims = self._in_gangs(sandbox, change), list[Pod]()
        else:
            places, victims = self._in_turn(sandbox, change, first, may_evict)
        if any(map(self._is_no_gain, victims)):
            return None
        return Fix(
            world.nodes[row].name,
            dict(change.requests),
            [dict(toleration) for toleration in change.tolerations],
            dict(change.labels),
            dict(change.params),
            or_less=change.or_less,
            edits=list(change.edits),
            uncordon=change.uncordon,
            add_nodes=change.new_nodes,
            waiting=len(self.replicas.waiting),
            places=places,
            or_more=places == self.most_placed < len(self.replicas.waiting),
            victims=[each.key for each in victims],
            objects=list(change.objects),
        )

    def _decide(self, sandbox: Sandbox, pod: Pod, turn: int, may_evict: bool) -> Decision | None:
        scheduler = sandbox.placer.scheduler(pod)
        if not (may_evict or scheduler.has_room(pod)):
            return None
        decision = scheduler.decide(pod, self.decision.chance + turn)
        return decision if decision.outcome == "bind" or (may_evict and decision.outcome == "preempt") else None

    def _in_turn(self, sandbox: Sandbox, change: Patch, first: Decision, may_evict: bool) -> tuple[int, list[Pod]]:
        places, victims = 0, list[Pod]()
        for turn, pod in enumerate(self.replicas.waiting[:MOST_PLACED]):
            if decision := self._decide(sandbox, sandbox.put(pod, change), turn, may_evict) if turn else first:
                victims += (
                    [sandbox.world.pods[row] for row in decision.preemption.victims] if decision.preemption else []
                )
                sandbox.placer.commit(decision)
                places += 1
            elif not pod.claim_uses:  # only their volumes tell replicas apart
                break
        return places, victims

    def _in_gangs(self, sandbox: Sandbox, change: Patch) -> int:
        """What a queue refuses depends on the jobs that came before, so then the whole run is repeated."""
        world, replicas, is_refused = sandbox.world, self.replicas, self.decision.cause is not None
        keys = {pod.key for pod in replicas.waiting}
        if is_refused:
            world.roll_back()
        elif replicas.lifted:
            world.take_back(*(world.pods[world.pod_rows[pod.key]] for pod in replicas.lifted))
        own = [sandbox.put(pod, change) for pod in replicas.waiting]
        own += [pod for pod in replicas.lifted if pod.key not in keys]
        pods = sorted(world.incoming_rows if is_refused else own, key=world.row_of)
        outcomes = in_turn(sandbox.placer, pods, _Outcomes(), as_given=True)
        return sum(each.pod in keys and each.outcome == "bind" for each in list(outcomes))

    def _is_no_gain(self, victim: Pod) -> bool:
        """A node's own pod comes straight back, and one of the same workload or spread would wait in its place."""
        objects, pod = self.placer.world.objects, self.decision.pod
        own, selectors = workload_of(objects, pod), (each["selector"] for each in pod.spread_constraints)
        is_fellow = victim.namespace == pod.namespace and any(one and matches(one, victim.labels) for one in selectors)
        return belongs_to_node(victim) or is_fellow or (own is not None and workload_of(objects, victim) == own)


class _Outcomes:
    def is_detailed(self, pod: Pod, failed: bool) -> bool:
        return False

    def record(self, scheduler: Scheduler, decision: Decision) -> Outcome:
        return Outcome(decision.pod.key, decision.outcome, None, None, (), None, [], [], None, EMPTY)
