"""Places many pods, and sums up the result."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import fields, replace

from ...cluster.edits import belongs_to_node
from ...cluster.model import Pod
from ...core.diagnostics import fail, some_quoted, suggest
from ...engine.blocks.common.decision import Decision
from ...engine.columns.column import Array
from ...engine.controllers.disruption import Loss
from ...engine.controllers.forecast import Forecast, Forecaster
from ...engine.controllers.plane import Mirror
from ...engine.controllers.results import WorkloadResult
from ...engine.controllers.scheduling import Progress, quietly
from ...engine.fixes.finder import Fixer
from ...engine.results import Allocation, Explanation, Note, Outcome, RootCause
from ...engine.scheduler.cycle import Scheduler
from ...engine.scheduler.explainer import in_full, outcome_of
from ...engine.scheduler.measurer import Measurer
from ...engine.scheduler.podless_groups import REFUSED
from ...engine.world.placements import NOWHERE
from ...engine.world.world import World
from ...inputs.podless import podless_in
from ...inputs.request import Inputs
from ...report.terminal import some
from . import repack
from .each_loss import without_each
from .layout import Packing, layout_after
from .repack import Survey, packing_of
from .results import Occupancy, Placement, Simulation, Summary
from .scenario import Scenario, Staged, stage

BINS = 10


class Tally:
    """Takes down each placement, the policies' remarks, and one pod's explanation."""

    def __init__(self, subject: str | None = None, node: str | None = None) -> None:
        """`subject` is the key of the pod to explain, and `node` asks for its arithmetic there."""
        self.subject, self.node = subject, node
        self.explained: tuple[Explanation, Placement] | None = None
        self.notes: dict[Note, None] = {}
        self._mirror: Mirror | None = None
        self._fixer = Fixer()

    def follow(self, forecaster: Forecaster, loss: Loss | None) -> None:
        """The play that it is about to hear of, on which fixes are tried."""
        self._mirror, self._fixer = forecaster.mirror, Fixer(loss.nodes if loss else ())

    def is_detailed(self, pod: Pod, failed: bool) -> bool:
        return self.subject is not None and pod.key == self.subject

    def record(self, scheduler: Scheduler, decision: Decision) -> Placement:
        placement = Placement(*outcome_of(scheduler.world, decision), decision.walk.examined, decision.is_sampled)
        if placement.pod == self.subject:
            self.explained = self._explain(scheduler, decision), placement
        if "node" in decision.variables:
            self.notes |= dict.fromkeys(scheduler.notes.news(decision.variables))
        if notes := [*decision.notes, *scheduler.start_notes.news(decision)]:
            self.notes |= dict.fromkeys(notes)
        return placement

    def _explain(self, scheduler: Scheduler, decision: Decision) -> Explanation:
        row, mirror = scheduler.world.row_named(self.node), self._mirror
        explanation = in_full(scheduler, decision, row)
        is_asked = decision.node is None or row is not None
        if is_asked and mirror and mirror.placer and mirror.plane and decision.pod.key not in mirror.plane.uncreated:
            explanation.fixes = self._fixer.fixes(mirror.placer, decision, row, mirror.plane.uncreated)
        return explanation

    def explanation(self) -> Explanation | None:
        """With the outcome as the pod's gang left it."""
        if self.explained is None:
            return None
        explanation, placement = self.explained
        return replace(explanation, **{each.name: getattr(placement, each.name) for each in fields(Outcome)})


def run(
    inputs: Inputs,
    scenario: Scenario,
    survey: Survey | None,
    explained: str | None = None,
    node: str | None = None,
    progress: Progress = quietly,
) -> tuple[Simulation, Packing | None]:
    staged = stage(inputs, scenario, inputs.profiles.serves)
    tally = Tally(_key_of(explained, staged), node)
    first, outcome = in_order(staged, survey, inputs.seed, tally, progress, scenario)
    if explained is not None and first.explanation is None:
        raise fail("unknown-name", f"`{explained}` is not among the pods that this change places", help=_some_of(first))
    if staged.inputs.takes_pending and not scenario.repack:
        first = with_podless(first, staged.inputs)
    if scenario.repack and first.measures:
        before = Measurer(World(inputs.snapshot, (), first.now), inputs.profiles.policies)
        first = replace(first, measures_before=before.read())
    later = [each for _, each in later_orders(staged, survey, progress)]
    first = replace(first, later_orders=[(each.summary, each.measures) for each in later])
    return first, packing_of(survey, [outcome, *later])


def with_podless(result: Simulation, inputs: Inputs) -> Simulation:
    """A job that is refused admission has no pending pod to show for it."""
    podless = podless_in(inputs.snapshot, inputs.profiles, (), inputs.now)
    stuck = [
        WorkloadResult(f"{space}/{name}", kind, "none", "stuck", one.size, 0, 0, root_cause=RootCause(*one.cause))
        for one in podless.found
        for kind, space, name in one.owners[-1:]
        if one.cause.rule == REFUSED
    ]
    notes = list(podless.notes)
    if others := [f"{one.owners[-1][1]}/{one.owners[-1][2]}" for one in podless.found if one.cause.rule != REFUSED]:
        notes.append(
            Note("info", f"Nothing keeps out {some(others)}, whose pods are not created yet and were not placed.")
        )
    return replace(
        result,
        ending=replace(result.ending, workloads=[*result.ending.workloads, *stuck]),
        summary=replace(result.summary, stuck=result.summary.stuck + len(stuck)),
        notes=list(dict.fromkeys(result.notes + notes)),
    )


def later_orders(
    staged: Staged, survey: Survey | None, progress: Progress
) -> Iterator[tuple[Simulation, repack.Outcome]]:
    for step in range(1, survey.seeds if survey else 1):
        yield in_order(staged, survey, staged.inputs.seed + step, Tally(), progress)


def in_order(
    staged: Staged, survey: Survey | None, seed: int, tally: Tally, progress: Progress, review: Scenario | None = None
) -> tuple[Simulation, repack.Outcome]:
    """With `review`, the change is played again, to tell how sure its ending is and what would mend it."""
    inputs = staged.arriving(seed)
    forecaster = inputs.forecaster()
    tally.follow(forecaster, staged.loss)
    lets_pending_in = staged.has_more_nodes or bool(review and review.without_each)
    forecast = forecaster.first(inputs.change(staged.loss, lets_pending_in), tally, progress=progress)
    result = simulation_of(forecast, tally)
    measurer = Measurer(forecast.placer.world, inputs.profiles.policies, staged.rivals)
    result = replace(result, measures=measurer.read())
    forecast.warnings += [each for each in measurer.warnings() if each not in forecast.warnings]
    layout = layout_after(forecast.placer.world, survey.label, survey.risks) if survey else None
    if review and review.without_each:
        each = without_each(inputs, forecast, review.without_each, review.how, tally, tally.follow, progress)
        result = replace(result, without_each=each, notes=list(tally.notes))
    if review and not survey:
        forecaster.review(forecast)
    notes = [*inputs.profiles.origins(with_assumed=True), *staged.notes, *forecast.notes, *result.notes]
    return replace(result, notes=notes + measurer.notes()), repack.Outcome(result.summary, layout, result.measures)


def simulation_of(forecast: Forecast, tally: Tally) -> Simulation:
    placer, placements = forecast.placer, [each for each in forecast.outcomes if isinstance(each, Placement)]
    summary = summarise(forecast, placements)
    policies, explanation = forecast.policies, tally.explanation()
    notes, now = list(tally.notes), placer.world.now
    nodes, world = list(forecast.play.plane.census.nodes), placer.world
    occupancy = Occupancy(list(world.nodes), list(world.pods), world.placements.node_of.copy())
    return Simulation(
        placements, summary, policies, notes, explanation, now, forecast.warnings, forecast.ending, nodes, occupancy
    )


def _key_of(name: str | None, staged: Staged) -> str | None:
    """A replacement has the name of the pod that it replaces."""
    if name is None:
        return None
    keys = dict.fromkeys(pod.key for pod in (*staged.lifted, *staged.inputs.pods))
    found = [key for key in keys if name in (key, key.partition("/")[2])]
    found = found or [pod.key for pod in staged.inputs.snapshot.pods if name in (pod.key, pod.name)]
    if len(found) != 1:
        advice = suggest(name, found or list(keys)[:5000])
        raise fail("unknown-name", f"{len(found) or 'none'} of the pods being placed are called `{name}`", help=advice)
    return found[0]


def _some_of(result: Simulation) -> str:
    return f"it places {some_quoted([each.pod for each in result.placements]) or 'none'}"


def summarise(forecast: Forecast, placements: Sequence[Placement]) -> Summary:
    """Nodes that are drained or down count as gone."""
    world, pods, taken_out, ending = forecast.placer.world, forecast.pods, forecast.taken_out, forecast.ending
    unplaced = [each for each in placements if each.node is None]
    by_reason: dict[str, list[str]] = {}
    for each in unplaced:
        by_reason.setdefault(", ".join(each.reasons), []).append(each.pod)
    is_workload = np.array([not belongs_to_node(pod) for pod in world.pods], bool)
    is_in = np.array([node.name not in taken_out for node in world.nodes], bool)
    resources = dict.fromkeys(["cpu", "memory", *Counter(name for pod in pods for name in pod.requests)])
    return Summary(
        placed=len(placements) - len(unplaced),
        unplaced=len(unplaced),
        evicted=sum(len(each.victims) for each in placements),
        nodes=int(is_in.sum()),
        nodes_used=int(is_in[list(set(world.placements.node_of[is_workload].tolist()) - {NOWHERE})].sum()),
        nodes_examined=sum(each.examined for each in placements),
        stuck=sum(each.is_stuck for each in ending.workloads),
        unevicted=len(ending.disruption.unevicted) if ending.disruption else 0,
        unplaced_by_reason=dict(sorted(by_reason.items(), key=lambda pair: -len(pair[1]))),
        allocation={name: _allocation(world, name, is_in) for name in resources},
    )


def _allocation(world: World, resource: str, is_in: Array) -> Allocation:
    room = world.allocatable(resource).data[is_in]
    requested = world.placements.totals("requested", resource).data[is_in]
    shares = requested[room > 0] / room[room > 0]
    histogram = np.bincount(np.minimum(shares * BINS, BINS - 1).astype(int), minlength=BINS)
    return Allocation(sum(requested.tolist()), sum(room.tolist()), histogram.tolist())
