"""Runs the cases of test files."""

import gc
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from ...cluster.model import Pod
from ...core.diagnostics import Diagnostic, InputError, Label, fail
from ...core.documents.cursor import Cursor
from ...core.frozen import EMPTY
from ...core.memory import collector_paused
from ...dsl.policy import Policy
from ...engine.blocks.common.decision import Decision
from ...engine.blocks.common.protocol import coverer_for
from ...engine.coverage.ledger import Ledger
from ...engine.results import Explanation
from ...engine.scheduler.cautions import OVERFILLED
from ...engine.scheduler.cycle import Scheduler
from ...engine.scheduler.explainer import in_brief, in_full
from ...engine.scheduler.measurer import Measurer
from ...engine.scheduler.node_cycle import CapacityRules
from ...engine.scheduler.placer import Placer
from ...engine.scheduler.turns import in_turn
from ...engine.world.world import World
from ..capacity.run import capacities
from .cases import Case, Loader, find_files, read_cases
from .expectations import CAPACITY_KEYS, capacity_mismatches, decision_mismatches, expected_of_pods, refuse_empty
from .results import CaseResult, Coverage, Mismatch, Run
from .values import measure_mismatches, value_mismatches


@collector_paused()
def run_tests(paths: Sequence[str], least_coverage: float | None = None) -> Run:
    """Coverage is measured if `least_coverage` is given. Raises InputError with the mistakes of every file."""
    loader, ledger = Loader(), None if least_coverage is None else Ledger()
    results, warnings, mistakes = list[CaseResult](), list[Diagnostic](), list[Diagnostic]()
    for file in find_files(paths):
        try:
            policy, places = read_cases(file)
        except InputError as error:
            mistakes += error.diagnostics
            continue
        for place in places:
            try:
                results.append(_run(loader.case(policy, place), ledger, warnings))
            except InputError as error:
                mistakes += [_naming(place, found) for found in error.diagnostics]
            gc.collect(0)  # a case's world and programs are cycles, and a full collection would walk all that is shared
    if mistakes:
        raise InputError(*_distinct(mistakes))
    coverage = Coverage(ledger.total, ledger.missed, least_coverage or 0) if ledger else None
    return Run(results, coverage, _distinct(warnings))


def _naming(case: Cursor, found: Diagnostic) -> Diagnostic:
    """A fault in another file may show only with this case's `set`, or its pods."""
    span = case["set"].key_span if "set" in case else case["name"].span
    if found.span is None:
        return replace(found, span=case["name"].span)
    if found.span.source is span.source:
        return found
    return replace(found, labels=(*found.labels, Label(span, f"met in the case `{case['name'].raw}`")))


def _distinct(found: list[Diagnostic]) -> list[Diagnostic]:
    """Each case of a file meets the same faults in its policy."""
    return list(
        {(each.span and (each.span.source.name, each.span.start), each.message): each for each in found}.values()
    )


def _run(case: Case, ledger: Ledger | None, warnings: list[Diagnostic]) -> CaseResult:
    expect, name = case.place["expect"], case.place["name"]
    refuse_empty(expect)
    result, expected = CaseResult(name.raw, name.span, []), expected_of_pods(case)
    warnings += [*case.profiles.warnings, *case.profiles.mismatches(case.pods), *case.snapshot.warnings]
    warnings += case.snapshot.inputs.warnings(case.profiles.policies)
    if values := expect.get("values"):
        pod = case.pods[0] if len(case.pods) == 1 else None
        policy, world = (
            case.profiles.route(pod) if pod else case.profiles.policies[0],
            World(case.snapshot, case.pods, case.now),
        )
        result.mismatches += value_mismatches(values, policy, world, pod, ledger)
    if expected or "measures" in expect:
        _run_placing(case, expected, result, ledger, warnings)
    if asked := next(filter(None, map(expect.get, CAPACITY_KEYS)), None):
        if not (publisher := case.profiles.publisher):
            message = "the policy has no `capacity` or `evict` block"
            raise fail("unknown-name", message, asked.key_span, f"remove `{asked.name}`")
        _run_capacity(case, publisher, result, ledger, warnings)
    return result


def _run_placing(
    case: Case,
    expected: list[tuple[str, Cursor]],
    result: CaseResult,
    ledger: Ledger | None,
    warnings: list[Diagnostic],
) -> None:
    values = {pod: wanted for pod, wanted in expected if wanted.name == "values"}
    placing = _Placing(case, {pod for pod, _ in expected}, ledger, values=values)
    decisions, policies = placing.decisions(), {pod.key: case.profiles.route(pod) for pod in case.pods}
    found: list[Mismatch] = []
    for pod, wanted in expected:
        if wanted.name != "values":
            found += decision_mismatches(case, wanted, decisions[pod], policies[pod])
    # A case may try one filter alone, so an overfilled node is meant if the case expects it.
    warnings += [each for each in placing.placer.warnings() if found or each.code != OVERFILLED]
    if first := next(iter(found), None):
        result.explanations.append(decisions[first.pod or ""])
        if first.node:
            result.explanations.append(_Placing(case, [first.pod], None, first.node).decisions()[first.pod or ""])
    result.mismatches += [*found, *(each for pod in values for each in placing.mismatches[pod])]
    if measures := case.place["expect"].get("measures"):
        measurer = Measurer(placing.placer.world, case.profiles.policies)
        if ledger:
            for blocks in measurer.blocks:
                coverer_for(blocks.setup.policy, blocks.program, ledger)
        result.mismatches += measure_mismatches(measures, measurer.read(), case.profiles.policies[0])
        warnings += measurer.warnings()


def _run_capacity(
    case: Case, policy: Policy, result: CaseResult, ledger: Ledger | None, warnings: list[Diagnostic]
) -> None:
    found = capacities([policy], case.snapshot, case.now, None)
    warnings += found.warnings
    mismatches = list(capacity_mismatches(case, found, policy))
    if mismatches and not result.mismatches:
        result.explanations.append(capacities([policy], case.snapshot, case.now, mismatches[0].node))
    result.mismatches += mismatches
    if ledger:
        capacity_rules = CapacityRules(policy, World(case.snapshot, (), case.now))
        coverer = coverer_for(policy, capacity_rules.program, ledger)
        capacity_rules.cover(capacity_rules.survey(), coverer)


class _Placing:
    """Places a case's pods as `simulate` does. Those that are `detailed` are explained, with `node`'s arithmetic."""

    def __init__(
        self,
        case: Case,
        detailed: Collection[str | None],
        ledger: Ledger | None,
        node: str | None = None,
        values: Mapping[str, Cursor] = EMPTY,
    ) -> None:
        """`values` are what the case expects at the turns of some pods."""
        self._values, self._ledger, self.mismatches = values, ledger, dict[str, list[Mismatch]]()
        self.placer = Placer(case.snapshot, case.pods, case.profiles.route, case.now)
        self._pods, self._detailed, self._row = case.pods, detailed, self.placer.world.row_named(node)
        schedulers = dict.fromkeys(map(self.placer.scheduler, case.pods))
        self._coverers = {each: coverer_for(each.policy, each.program, ledger) for each in schedulers} if ledger else {}

    def decisions(self) -> dict[str, Explanation]:
        return {each.pod: each for each in in_turn(self.placer, self._pods, self)} if self._pods else {}

    def is_detailed(self, pod: Pod, failed: bool) -> bool:
        return pod.key in self._detailed

    def record(self, scheduler: Scheduler, decision: Decision) -> Explanation:
        if coverer := self._coverers.get(scheduler):
            scheduler.cover(decision, coverer)
        if wanted := self._values.get(decision.pod.key):
            found = value_mismatches(wanted, scheduler.policy, scheduler.world, decision.pod, self._ledger)
            self.mismatches[decision.pod.key] = list(found)
        if decision.pod.key in self._detailed:
            return in_full(scheduler, decision, self._row)
        return in_brief(scheduler, decision)
