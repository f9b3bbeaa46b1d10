"""Measures a repack's layout in each arrival order."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...cluster.markers import POOL_LABELS
from ...cluster.model import Snapshot
from ...cluster.policies import load_shipped
from ...core.diagnostics import fail, suggest
from ...dsl.policy import Policy
from ...engine.results import Readings
from ...inputs.request import Inputs
from .layout import RISKS, Layout, Packing, hot_notes, layout_before, packing
from .results import Summary
from .scenario import Scenario


@dataclass(frozen=True)
class Survey:
    """How a repack is measured, and the cluster's layout before it."""

    seeds: int
    label: str | None
    risks: Policy
    before: Layout


@dataclass(frozen=True)
class Outcome:
    """The figures of one arrival order. Only a repack has a layout."""

    summary: Summary
    layout: Layout | None
    measures: Readings


def survey_for(inputs: Inputs, scenario: Scenario, seeds: int, label: str | None) -> Survey | None:
    if not scenario.repack:
        if seeds > 1 or label is not None:
            raise fail("usage", "`--seeds` and `--by` measure a repack", help="add `--repack`")
        return None
    own = filter(hot_notes, inputs.profiles.policies)
    risks, label = next(own, None) or load_shipped(RISKS), _label(inputs.snapshot, label)
    now = inputs.now or inputs.snapshot.observed_at or 0
    return Survey(seeds, label, risks, layout_before(inputs.snapshot, label, risks, now))


def _label(snapshot: Snapshot, asked: str | None) -> str | None:
    keys = {key for node in snapshot.nodes for key in node.labels}
    if asked is not None and asked not in keys:
        raise fail("unknown-name", f"no node has the label `{asked}`", help=suggest(asked, sorted(keys)))
    return asked or next((key for key in POOL_LABELS if key in keys), None)


def packing_of(survey: Survey | None, outcomes: Sequence[Outcome]) -> Packing | None:
    layouts, unplaced = [each.layout for each in outcomes if each.layout], [each.summary.unplaced for each in outcomes]
    return packing(survey.before, layouts, unplaced, survey.label) if survey else None
