"""How a change ends: one play that is reported in full, and others that tell how sure that is and what would help."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from msgspec import Struct
from msgspec.structs import replace as replace_fields

from ...cluster.coverage import NOT_SAVED
from ...cluster.kinds.relations import BUDGETS
from ...cluster.model import Pod
from ...cluster.workload_model import Strategy, Workload
from ...core.diagnostics import Diagnostic
from ..results import Note, Outcome
from ..scheduler.placer import Placer, Recorder
from .census import Census
from .plane import Mirror, NewPlacer, Pace
from .play import Change, Play
from .replacements import restarted
from .results import Ending, PendingBefore, WorkloadResult
from .scheduling import Progress, quietly
from .skew import skews

MOST_RERUNS = 9
RERUN_DECISIONS = 3000  # in all the reruns of one play
MOST_ADVISED = 10
_RESTART = "restarted"
_NO_BUDGETS = Note("info", "the dump has no PodDisruptionBudget, so none holds the drain back")
_OLD_SNAPSHOT = Note(
    "not_evaluated",
    "which pods are Ready, a budget beyond its status, and `podManagementPolicy`: this snapshot did not save them",
)
_UNEXPLORED = Note("info", "this change is too large to be played again, so other ties and timings were not tried")


class Forecast(Struct):
    play: Play
    ending: Ending
    notes: list[Note]
    warnings: list[Diagnostic]
    policies: list[str]

    @property
    def placer(self) -> Placer:
        assert self.play.plane.mirror.placer
        return self.play.plane.mirror.placer

    @property
    def outcomes(self) -> list[Outcome]:
        """The recorder's last for each pod, in the order of their first turns."""
        return list(self.play.scheduling.outcomes.values())

    @property
    def pods(self) -> list[Pod]:
        return [pod for key in self.play.scheduling.outcomes if (pod := self.play.plane.pod(key))]

    @property
    def taken_out(self) -> set[str]:
        return self.play.scheduling.taken_out


class Forecaster:
    def __init__(self, census: Census, new_placer: NewPlacer, seed: int) -> None:
        self.mirror, self.seed = Mirror(census, new_placer), seed

    def first(
        self,
        change: Change,
        recorder: Recorder[Outcome] | None = None,
        as_given: bool = False,
        progress: Progress = quietly,
    ) -> Forecast:
        """Pods start and stop at once, and ties go to the first by name. The world is left as the change leaves it."""
        play = Play(self.mirror.begin(Pace()), change, recorder, as_given, progress)
        notes = [Note("not_evaluated", what) for each in change.workloads for what in each.unevaluated]
        ending = play.run()
        placer = self.mirror.placer
        warnings, policies = (placer.warnings(), [each.name for each in placer.policies]) if placer else ([], [])
        coverage = self.mirror.census.snapshot.coverage
        if change.loss and change.loss.how == "drain":
            warnings += [coverage.unread_warning(BUDGETS.name)] if BUDGETS.name in coverage.unread else []
            notes += [] if BUDGETS.name in {*coverage.listed, *coverage.unread} else [_NO_BUDGETS]
        notes += [_OLD_SNAPSHOT] if change.loss and coverage.unread.get("Deployment") == NOT_SAVED else []
        return Forecast(play, ending, list(dict.fromkeys(notes)), warnings, policies)

    def review(self, forecast: Forecast) -> None:
        """Adds to its ending. The world is used again, so read what you need of it first."""
        play, ending = forecast.play, forecast.ending
        given = {(each.kind, f"{each.namespace}/{each.name}"): each for each in play.change.workloads if each.spec}
        rows = [(row, given[row.kind, row.name]) for row in ending.workloads if (row.kind, row.name) in given]
        rows = [(row, each) for row, each in rows if not (play.change.as_new or each.is_open_ended)]
        self._look_back(play, ending.pending_before, [(row, workload) for row, workload in rows if not row.is_stuck])
        self.weigh(forecast)
        for row, workload in [(row, workload) for row, workload in rows if row.is_stuck][:MOST_ADVISED]:
            row.completes_with = next(
                (text for text, other in _alternatives(workload, row) if self._completes(play.change, workload, other)),
                None,
            )

    def weigh(self, forecast: Forecast) -> None:
        """Marks what ends otherwise under other ties and timings."""
        play, ending = forecast.play, forecast.ending
        if not (ending.workloads or ending.disruption) or not _may_differ(play):
            return
        count = min(MOST_RERUNS, RERUN_DECISIONS // max(play.scheduling.decisions, 1))
        forecast.notes += [] if count else [_UNEXPLORED]
        rows = {(row.kind, row.name): row for row in ending.workloads}
        for other in self._reruns(play.change, count):
            for row in other.workloads:
                if own := rows.get((row.kind, row.name)):
                    own.certain &= _gist(own) == _gist(row)
                elif row.is_stuck:  # it loses no pod in the first play
                    remark = "In another order it loses pods that find no room."
                    whole = replace_fields(
                        row, status="completes", running=row.desired, updated=row.desired, replaced=0
                    )
                    rows[row.kind, row.name] = replace_fields(whole, certain=False, root_cause=None, remarks=[remark])
            for key in rows.keys() - {(row.kind, row.name) for row in other.workloads}:
                rows[key].certain &= not rows[key].is_stuck
            if ending.disruption and other.disruption:
                ending.disruption.certain &= (ending.disruption.blocked_by, ending.lost) == (
                    other.disruption.blocked_by,
                    other.lost,
                )
        ending.workloads = list(rows.values())

    def _reruns(self, change: Change, count: int) -> Iterator[Ending]:
        for index in range(count):
            pace = Pace(index % 3 == 1, index % 3 != 2, index % 2 == 1, Random(f"{self.seed} {index}"))
            yield Play(self.mirror.begin(pace), change).run()

    def _completes(self, change: Change, workload: Workload, other: Workload) -> bool:
        """Under every timing that is tried."""
        changed = replace(change, workloads=[other if each is workload else each for each in change.workloads])
        play, name = Play(self.mirror.begin(Pace()), changed), f"{workload.namespace}/{workload.name}"

        def is_good(ending: Ending) -> bool:
            own = (row for row in ending.workloads if (row.kind, row.name) == (workload.kind, name))
            return not any(row.is_stuck for row in own)

        if not is_good(play.run()):
            return False
        count = min(3, RERUN_DECISIONS // max(play.scheduling.decisions, 1)) if _may_differ(play) else 0
        return all(map(is_good, self._reruns(changed, count)))

    def _look_back(
        self, play: Play, rivals: PendingBefore | None, finished: list[tuple[WorkloadResult, Workload]]
    ) -> None:
        """On the cluster that the change leaves."""
        spread = [(row, each.pods[0]) for row, each in finished if each.change != "create" and each.pods]
        if not spread:
            return
        after = Census(play.plane.snapshot(), rivals)
        for row, model in spread:
            if row.change != "none":
                row.skewed = list(skews(after.snapshot, after.in_namespace[model.namespace], model))
        mirror = Mirror(after, self.mirror.new_placer)
        for row, workload in finished:
            if (
                row.change == "none"
                and workload.spec
                and workload.pods
                and workload.kind in ("Deployment", "StatefulSet", "DaemonSet")
            ):
                spec = replace(workload.spec, revision=_RESTART, is_paused=False)
                again = replace(
                    workload, spec=spec, change="update", pods=[restarted(pod, _RESTART) for pod in workload.pods]
                )
                own = Play(mirror.begin(Pace()), Change([again], serves=play.change.serves)).run().workloads[0]
                row.restart = own.root_cause if own.is_stuck else None


def _may_differ(play: Play) -> bool:
    """Not if every pod had more nodes to choose from than there were pods, or if nothing was left to chance."""
    scheduling = play.scheduling
    is_refused = any(owner.refused for owner in play.owners.values())
    is_tight = scheduling.least_room < scheduling.own_decisions or (is_refused and len(play.owners) > 1)
    return is_tight and (scheduling.had_tie or play.plane.has_deleted or len(play.owners) > 1)


def _gist(row: WorkloadResult) -> tuple[str, int, int]:
    return row.status, row.running, row.updated if row.is_given else 0


def _alternatives(workload: Workload, row: WorkloadResult) -> Iterator[tuple[str, Workload]]:
    """The gentlest first."""
    assert workload.spec
    spec, own = workload.spec, workload.spec.strategy

    def with_strategy(strategy: Strategy, count: int | None = None) -> Workload:
        return replace(workload, spec=replace(spec, strategy=strategy), pods=workload.pods[:count])

    if own.type == "RollingUpdate" and workload.kind != "StatefulSet" and row.running > row.updated:
        for unavailable in (1, "50%"):
            if (gentle := replace(own, max_surge=0, max_unavailable=unavailable)) != own:
                yield f"maxSurge: 0, maxUnavailable: {unavailable}", with_strategy(gentle)
        if workload.kind == "Deployment":
            yield "strategy type: Recreate", with_strategy(replace(own, type="Recreate"))
    for count in dict.fromkeys((row.running, row.updated)) if workload.kind != "DaemonSet" else ():
        if 0 < count < row.desired:
            yield f"replicas: {count}", with_strategy(own, count)
