"""Decides for each workload, and explains the decision."""

from collections.abc import Sequence

from ...cluster.model import Pod
from ...cluster.workload_model import Workload
from ...engine.blocks.common.decision import Decision
from ...engine.controllers.forecast import Forecaster
from ...engine.controllers.plane import Mirror
from ...engine.controllers.play import Change
from ...engine.fixes.finder import Fixer
from ...engine.results import Explanation
from ...engine.scheduler.cycle import Scheduler
from ...engine.scheduler.explainer import MOST_SEARCHES, in_brief, in_full
from ...inputs.request import Inputs
from ..lint.pods import findings_about
from ..simulate.scenario import Scenario, stage
from .results import Explanations


class Explainer:
    """A workload's first decision and its first failure are explained in full."""

    def __init__(self, mirror: Mirror, workloads: Sequence[Workload], node: str | None) -> None:
        self.mirror, self.node, self._searches, self._fixer = mirror, node, 0, Fixer()
        self._workload = {pod: workload for workload in workloads for pod in workload.pods}
        self._has_failed: dict[object, bool] = {}  # for each workload that has had a decision
        self._failed_in_full: set[Pod] = set()  # a later round may decide for them again

    def is_detailed(self, pod: Pod, failed: bool) -> bool:
        has_failed = self._has_failed.get(self._group_of(pod))
        return has_failed is None or (failed and not has_failed) or pod in self._failed_in_full

    def record(self, scheduler: Scheduler, decision: Decision) -> Explanation:
        pod, failed, row = decision.pod, decision.node is None, scheduler.world.row_named(self.node)
        is_detailed, group = self.is_detailed(pod, failed), self._group_of(pod)
        self._has_failed[group] = failed or (self._has_failed.get(group, False) and pod not in self._failed_in_full)
        self._failed_in_full |= {pod} if is_detailed and failed else set()
        explanation = in_full(scheduler, decision, row) if is_detailed else in_brief(scheduler, decision)
        assert self.mirror.placer and self.mirror.plane
        is_fixable = is_detailed and pod.key not in self.mirror.plane.uncreated
        if is_fixable and (failed or row is not None) and self._searches < MOST_SEARCHES:
            self._searches += 1
            explanation.fixes = self._fixer.fixes(self.mirror.placer, decision, row, self.mirror.plane.uncreated)
        return explanation

    def _group_of(self, pod: Pod) -> object:
        return id(self._workload[pod]) if pod in self._workload else (pod.namespace, pod.owner_name)


def run(
    inputs: Inputs, node: str | None = None, use_filters: bool = True, add_nodes: Sequence[str] = ()
) -> Explanations:
    staged = stage(inputs, Scenario(add_nodes=add_nodes), inputs.profiles.serves)
    result = explain(staged.inputs.forecaster(use_filters), staged.inputs.change(None, staged.has_more_nodes), node)
    result.notes[:0] = [*inputs.profiles.origins(with_assumed=False), *staged.notes]
    result.lint = findings_about([each for each in inputs.workloads if each.written.data], inputs.snapshot)
    if inputs.is_policy_assumed:
        note_assumptions(result.decisions, inputs.pods, inputs)
    return result


def explain(forecaster: Forecaster, change: Change, node: str | None = None) -> Explanations:
    """`node` asks for its arithmetic."""
    forecast = forecaster.first(change, Explainer(forecaster.mirror, change.workloads, node), as_given=True)
    decisions, world = [each for each in forecast.outcomes if isinstance(each, Explanation)], forecast.placer.world
    world.row_named(node)
    nodes = [each.name for each in world.nodes]
    forecaster.review(forecast)
    return Explanations(decisions, world.now, forecast.warnings, forecast.ending, forecast.notes, nodes)


def note_assumptions(decisions: Sequence[Explanation], pods: Sequence[Pod], inputs: Inputs) -> None:
    """For policies that nobody named. It matters where the answer may be taken for a real scheduler's."""
    schedulers = {pod.key: pod.scheduler_name for pod in pods if not pod.pinned_to}
    for decision in decisions:
        if running := inputs.profiles.running.get(name := schedulers.get(decision.pod, "")):
            decision.assumed = f"{name} {running.origin}" if running.is_assumed else None
        elif name and (inputs.snapshot.coverage.captured_at or decision.scheduler_message):
            decision.assumed = f"{name} is {decision.policy}, in its default configuration"
