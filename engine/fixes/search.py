"""The order in which changes are tried, which is the order in which a colleague would name them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

from ..blocks.common.protocol import Setup
from ..results import Fix
from ..scheduler.gang_cycle import admitted_jobs
from .constraints import other_counts, preferences
from .labels import relabellings
from .names import corrections, looser_selectors, vocabulary_of
from .params import settings, weights
from .patch import Patch
from .pools import Pools
from .priorities import higher_priorities
from .probe import Probe
from .queues import queue_changes
from .requests import nearest, smaller_requests
from .rerun import Rerun
from .taints import is_reserved, tolerations, uncordonings

MOST_MISTAKES = 2  # that one fix mends, and then makes room too
MOST_PODS_TO_BISECT = 30_000  # in the cluster, since each count of new nodes takes a world of its own


class Search:
    def __init__(self, rerun: Rerun) -> None:
        self.rerun, self.world = rerun, rerun.placer.world
        self.known = vocabulary_of(tuple(self.world.nodes))
        nodes = np.ones(len(self.world.nodes), bool) if rerun.row is None else self.world.all_nodes.data == rerun.row
        nodes[[self.world.node_rows[name] for name in rerun.taken_out if name in self.world.node_rows]] = False
        self.probe = Probe(rerun.placer.scheduler(rerun.decision.pod), rerun.decision, nodes)

    def reweighings(self, row: int) -> Iterator[Fix]:
        decision = self.rerun.decision
        if decision.ranking and decision.node is not None and row in decision.ranking.rows:
            for rule, weight, policy in weights(self.probe, decision.ranking, row):
                if not self.rerun.has_gangs or self.rerun.confirmed(Patch(policy=policy)):
                    yield Fix(self.world.nodes[row].name, weights={rule: weight})

    def run(self, is_brief: bool) -> Iterator[Fix]:
        """What lets the pod run as it was meant to; what gives up some of that; and last, that with less room."""
        found, near = list[Fix](), list[Patch]()
        if self.rerun.decision.is_by_queue:
            yield from self._for_queue()
            if self.rerun.decision.feasible.any():
                return
        for fix in self._as_meant(self.probe, Patch(), is_brief, MOST_MISTAKES):
            found.append(fix)
            yield fix
        for changes in self._otherwise():
            for change in changes:
                if other := self.rerun.confirmed(change):
                    yield from [self._without_spare_labels(change, other)] * (other not in found)
                    found.append(other)
                    break
                near += [change] * (change.row is not None)
        for change in () if found else near:
            there = self.probe.after(change, self.world.all_nodes.data == change.row)
            if last := list(self._first(change, smaller_requests(there))):
                yield from last
                return

    def _for_queue(self) -> Iterator[Fix]:
        pod, sandbox = self.rerun.decision.pod, self.rerun.sandboxes.having(())
        sandbox.begin(pod, Patch())
        sandbox.world.roll_back()
        scheduler = sandbox.placer.scheduler(pod)
        pods = [each for each in sandbox.world.incoming_rows if each.scheduler_name == pod.scheduler_name]
        jobs = admitted_jobs(Setup(scheduler.policy, scheduler.program, seed=sandbox.placer.seed).load("queue"), pods)
        for changes in queue_changes(jobs, jobs.of_pod[pod]):
            yield from self._first(Patch(), changes)

    def _as_meant(self, probe: Probe, base: Patch, is_brief: bool, mistakes: int) -> Iterator[Fix]:
        """Mistakes in the pod come first, and then ways to find it room."""
        not_enough = []
        for change, is_evident in self._mistakes(probe) if mistakes else ():
            if fix := self.rerun.confirmed(base + change, may_evict=True):
                yield fix
            else:
                not_enough.append((change, is_evident))
        for change, is_evident in not_enough:
            if (mended := probe.after(change)).suitable.any() or is_evident:
                yield from islice(self._as_meant(mended, base + change, is_brief, mistakes - 1), 1)
        yield from self._first(base, (change for change in other_counts(probe) if probe.binding(change).any()))
        yield from () if probe.suitable.any() else self._first(base, uncordonings(probe))
        yield from self._more_nodes(probe, base, is_brief) if self.rerun.row is None else ()
        yield from self._each(base, smaller_requests(probe))
        yield from self._first(base, higher_priorities(probe), may_evict=True)
        yield from self._each(base, settings(probe))

    def _mistakes(self, probe: Probe) -> Iterator[tuple[Patch, bool]]:
        """A name that is nearly right is evidently wrong. A toleration may be lacking if no node suits the pod."""
        yield from ((change, True) for change in corrections(probe, self.known))
        for change in () if probe.suitable.any() else tolerations(probe):
            if not is_reserved(probe, change):
                yield change, False

    def _otherwise(self) -> Iterator[Iterable[Patch]]:
        """Of each kind, the first that works is enough."""
        probe = self.probe
        yield preferences(probe)
        opening = list(tolerations(probe))
        yield (change for change in opening if not is_reserved(probe, change))
        yield uncordonings(probe)
        yield relabellings(probe, self.known)
        yield (change for change in looser_selectors(probe, self.known) if probe.binding(change).any())
        yield (change for change in opening if is_reserved(probe, change))

    def _more_nodes(self, probe: Probe, base: Patch, is_brief: bool) -> Iterator[Fix]:
        everywhere = probe if probe.nodes.all() else probe.after(Patch(), np.ones(len(probe.nodes), bool))
        pools = Pools(everywhere, self.rerun.replicas.rivals)
        model = next((each for each in pools.models() if self.rerun.tried(base + pools.grown(each, 1))), None)
        if model is None:
            return

        @cache
        def places(count: int) -> int:
            fix = self.rerun.tried(base + pools.grown(model, count))
            return 0 if fix is None else fix.waiting if fix.or_more else fix.places

        count = 1 if is_brief and places(1) else -(-self.rerun.most_placed // max(places(1), 1))
        most = places(count)
        if most <= places(1):
            count = 1
        elif len(self.world.pods) <= MOST_PODS_TO_BISECT:
            count = nearest(lambda fewer: places(fewer) >= most, 1, [count - 1] * (count > 2)) or count
        yield from self._each(base, [pools.grown(model, count)])

    def _without_spare_labels(self, change: Patch, fix: Fix) -> Fix:
        for spare in list(change.labels):
            fewer = replace(change, labels={key: value for key, value in change.labels.items() if key != spare})
            if fewer.labels and (other := self.rerun.confirmed(fewer)) and other.places >= fix.places:
                change, fix = fewer, other
        return fix

    def _each(self, base: Patch, changes: Iterable[Patch], may_evict: bool = False) -> Iterator[Fix]:
        return filter(None, (self.rerun.confirmed(base + change, may_evict) for change in changes))

    def _first(self, base: Patch, changes: Iterable[Patch], may_evict: bool = False) -> Iterator[Fix]:
        return islice(self._each(base, changes, may_evict), 1)
