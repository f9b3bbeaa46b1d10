"""The scheduler's part in a play: rounds over the pods that are pending."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

import numpy as np

from ...cluster.model import Pod
from ..blocks.common.decision import Decision
from ..blocks.common.scorer import best_places
from ..results import Outcome, RootCause
from ..scheduler.cycle import Scheduler
from ..scheduler.explainer import outcome_of
from ..scheduler.placer import Placer, Recorder
from ..scheduler.turns import in_turn
from .plane import Plane

Progress = Callable[[Iterator[Any], int], Iterable[Any]]


def quietly(items: Iterator[Any], total: int) -> Iterable[Any]:
    return items


class Scheduling:
    """A failure that a later round may mend is kept from the recorder, which sees only each pod's last word."""

    def __init__(self, plane: Plane, recorder: Recorder[Outcome] | None, as_given: bool, progress: Progress) -> None:
        self.plane, self.recorder, self.as_given, self.progress = plane, recorder, as_given, progress
        self.outcomes: dict[str, Outcome] = {}  # the recorder's, by pod
        self.causes: dict[Hashable, RootCause] = {}  # by the owner of a pod that is left pending
        self.apart: dict[str, None] = {}  # the pods that were pending before
        self.unfit = set(plane.census.unfit)
        self.taken_out: set[str] = set()
        self.victims: list[tuple[str, str]] = []  # each with its preemptor
        self.decisions, self.had_tie = 0, False
        self.own_decisions, self.least_room = 0, np.inf  # without the pods that are apart
        self.tried_at = -1  # the plane's version at which the pending pods last had nothing to hope for
        self.is_told = True  # the recorder has heard of every failure
        self.wants_causes = True
        self._tells_failures = self._stops = False

    def run(self, tells_failures: bool, stops: bool = False) -> bool:
        """One round. True if a pod was placed. With `stops`, it ends at the first pod that finds no free room."""
        plane, self._tells_failures, self._stops = self.plane, tells_failures, stops
        placer, self.causes = plane.placer(), {}
        pods = self._worth_a_turn(placer)
        has_failed = lacks_node = has_hope = placed = False
        for outcome in self.progress(in_turn(placer, pods, self, self.as_given), len(pods)):
            is_placed = outcome.node is not None and outcome.outcome != "hold"
            if stops and outcome.outcome != "bind":
                break
            if self.recorder and outcome.pod not in self.apart and (is_placed or tells_failures):
                self.outcomes[outcome.pod] = outcome
            if not is_placed and outcome.pod in self.apart:
                self.unfit.add(outcome.pod)
            elif is_placed and outcome.node:
                plane.bind(outcome.pod, outcome.node, placer.world.assumptions.of(outcome.pod), outcome.assigned)
                self.victims += [(victim, outcome.pod) for victim in outcome.victims]
            has_failed, placed = has_failed or not is_placed, placed or is_placed
            # A later pod may be the partner that an earlier one lacked, but gives no queue or gang more room.
            lacks_node = lacks_node or not (is_placed or outcome.cause)
            has_hope = has_hope or (is_placed and lacks_node)
        self.tried_at, self.is_told = -1 if has_hope else plane.version, tells_failures or not has_failed
        return placed

    def _worth_a_turn(self, placer: Placer) -> list[Pod]:
        """A pod that was pending before, and has failed here too, waits until there is room for one of its kind."""
        has_room: dict[Hashable, bool] = {}
        pods = []
        for key, pod in self.plane.pending.items():
            if key in self.unfit and (kind := (pod.namespace, pod.owner_name or pod.name)) not in has_room:
                has_room[kind] = placer.scheduler(pod).has_room(pod)
            if key not in self.unfit or has_room[pod.namespace, pod.owner_name or pod.name]:
                pods.append(pod)
        return pods

    def refuse(self, uncreated: list[tuple[Pod, RootCause]]) -> None:
        """Tells the recorder of pods that the plane shows, but that were never created."""
        placer = self.plane.mirror.placer
        for pod, cause in uncreated if self.recorder and placer else ():
            assert self.recorder and placer
            decision = placer.refuse(pod, cause.text, cause.text, self.recorder.is_detailed(pod, failed=True))
            decision.cause_rule = cause.rule
            self.outcomes[pod.key] = self.recorder.record(placer.scheduler(pod), decision)

    def is_detailed(self, pod: Pod, failed: bool) -> bool:
        return bool(self._hears(pod, failed) and self.recorder and self.recorder.is_detailed(pod, failed))

    def record(self, scheduler: Scheduler, decision: Decision) -> Outcome:
        pod = decision.pod
        failed = decision.node is None or (self._stops and decision.outcome != "bind")
        if self.wants_causes:
            chosen = decision.node
            self._weigh(decision)
            if decision.node != chosen:
                scheduler.assign(decision)
            is_asked = failed and (self._tells_failures or self._stops) and pod.key not in self.apart
            if is_asked and (owner := (pod.namespace, pod.owner_name)) not in self.causes:
                self.causes[owner] = scheduler.causes.of(decision, self.taken_out)
        if self.recorder and self._hears(pod, failed):
            return self.recorder.record(scheduler, decision)
        return Outcome(*outcome_of(scheduler.world, decision))

    def _hears(self, pod: Pod, failed: bool) -> bool:
        return pod.key not in self.apart and (self._tells_failures or not failed)

    def _weigh(self, decision: Decision) -> None:
        """Notes how near the decision came to failing, and lets chance settle a tie, as the real scheduler does."""
        self.decisions += 1
        if decision.pod.key not in self.apart:
            self.own_decisions += 1
            self.least_room = min(self.least_room, int(np.count_nonzero(decision.feasible)))
        chance, ranking, attempt = self.plane.pace.chance, decision.ranking, decision.preemption
        if ranking and (chance or not self.had_tie):
            tied = best_places(ranking) if ranking.tied is None else ranking.tied
            self.had_tie |= len(tied) > 1
            if chance:
                ranking.winner = int(chance.choice(tied.tolist()))
                decision.node = int(ranking.rows[ranking.winner])
        elif attempt and len(attempt.best) > 1:
            self.had_tie = True
            if chance:
                attempt.best = np.roll(attempt.best, chance.randrange(len(attempt.best)))
                decision.node = attempt.node
