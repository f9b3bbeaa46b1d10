"""Runs a scenario, and for a repack, measures its layout over several arrival orders."""

from collections.abc import Callable
from dataclasses import dataclass

from ..cluster.model import Pod, Snapshot
from ..core.diagnostics import fail, suggest
from ..dsl.loading import load_shipped
from ..dsl.policy import Policy
from ..engine.packing import HOT_NOTE, Layout, Packing, layout_after, layout_before, packing
from ..engine.placing import Placer
from ..engine.results import Simulation
from ..engine.simulating import Progress, quietly, simulate
from .inputs import Inputs
from .scenarios import Scenario, Staged, stage

RISKS = "whatif.risks"
POOL_LABELS = (
    "karpenter.sh/nodepool",
    "eks.amazonaws.com/nodegroup",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "node.kubernetes.io/instance-type",
)


@dataclass(frozen=True)
class Survey:
    """How a repack is measured, and the cluster's layout before it."""

    seeds: int
    label: str | None
    risks: Policy
    before: Layout


def survey_for(inputs: Inputs, scenario: Scenario, seeds: int, label: str | None) -> Survey | None:
    if not scenario.repack:
        if seeds > 1 or label is not None:
            raise fail("usage", "`--seeds` and `--by` measure a repack", help="add `--repack`")
        return None
    own = (p for p in inputs.profiles.policies if any(rule.name == HOT_NOTE for rule in p.of_kind("note")))
    risks, label = next(own, None) or load_shipped(RISKS), _label(inputs.snapshot, label)
    now = inputs.now or inputs.snapshot.observed_at or 0
    return Survey(seeds, label, risks, layout_before(inputs.snapshot, label, risks, now))


def _label(snapshot: Snapshot, asked: str | None) -> str | None:
    keys = {key for node in snapshot.nodes for key in node.labels}
    if asked is not None and asked not in keys:
        raise fail("unknown-name", f"no node has the label `{asked}`", help=suggest(asked, sorted(keys)))
    return asked or next((key for key in POOL_LABELS if key in keys), None)


def study(
    inputs: Inputs,
    scenario: Scenario,
    survey: Survey | None,
    explained: str | None = None,
    node: str | None = None,
    progress: Progress = quietly,
) -> tuple[Simulation, Packing | None]:
    staged = stage(inputs, scenario, inputs.profiles.serves)
    return surveyed(staged, survey, lambda placer, pods: simulate(placer, pods, explained, node, progress), progress)


def surveyed(
    staged: Staged, survey: Survey | None, run_first: Callable[[Placer, list[Pod]], Simulation], progress: Progress
) -> tuple[Simulation, Packing | None]:
    """The first arrival order is the one that is reported in full."""
    seed = staged.inputs.seed
    inputs = staged.arriving(seed)
    placer = inputs.placer()
    first = staged.noted(run_first(placer, inputs.pods))
    if survey is None:
        return first, None
    layouts, unplaced = [layout_after(placer.world, survey.label, survey.risks)], [first.summary.unplaced]
    for inputs in map(staged.arriving, range(seed + 1, seed + survey.seeds)):
        placer = inputs.placer()
        unplaced.append(simulate(placer, inputs.pods, progress=progress).summary.unplaced)
        layouts.append(layout_after(placer.world, survey.label, survey.risks))
    return first, packing(survey.before, layouts, unplaced, survey.label)
