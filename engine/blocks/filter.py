"""`filter` blocks: which nodes are feasible."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from msgspec import Struct, field

from ...dsl.policy import Rule
from ...dsl.terms.display import show
from ...dsl.terms.op import Op
from ...dsl.terms.term import Fault, Term
from ...dsl.terms.types import Number
from ..columns.column import MISSING, NO_ROWS, Array, Column, Value, distinct, holds, value_at
from ..columns.values import expect
from ..coverage.coverer import Coverer
from ..coverage.walker import Rows
from ..evaluator.program import Watch, required
from ..explanation.inspector import Inspector
from ..explanation.near_misses import ORDERINGS, nearest_miss
from ..explanation.tracer import Tracer, place_of
from ..results import Explanation, Failure, Rejection, Step, Working
from ..world.world import Variables
from .common.checks import Filter, Finding
from .common.decision import Decision
from .common.failure import verdicts_of
from .common.protocol import PlaceBlocks, Setup

_STAGES = ("enqueue", "pod", "narrow", "node", "abort")


class _Plan(Struct):
    """What holds for all pods of one shape, whatever is placed, and the filters that are left to run."""

    feasible: Array
    eligible: Array | None = None
    live: list[tuple[Filter, Watch | None]] = field(default_factory=list)


class FilterBlocks(PlaceBlocks):
    stage, always_runs, has_plan, is_followed = "filter", True, True, False

    def __init__(self, rules: list[Rule], setup: Setup) -> None:
        super().__init__(rules, setup)
        self._everywhere = np.ones(len(self.world.nodes), bool)

    def as_filters(self) -> list[Rule]:
        return self.rules

    def compile(self, rules: list[Rule]) -> list[Filter]:
        """Its own rules and those of other kinds, in the order in which they judge."""
        filters = [Filter(rule, self.program, self._no_reason) for rule in rules]
        return sorted(filters, key=lambda one: _STAGES.index(one.stage))

    def terms(self) -> Iterator[Term]:
        return (term for one in self.setup.filters for term in one.rule.all_terms())

    def run(self, decision: Decision) -> None:
        variables = decision.variables
        plan = decision.plan.get(self) or decision.plan.setdefault(self, self._plan(variables))
        feasible, eligible = plan.feasible, plan.eligible
        for one, watch in plan.live:
            passes = watch.current() if watch else self.program.evaluate(one.passes, variables, len(feasible))
            if passes is not True:
                before, feasible = feasible, self._narrowed(feasible, one, passes)
                if one.stage == "abort":
                    feasible = feasible & np.array_equal(before, feasible)
                elif one.stage != "node":
                    eligible = self._narrowed(self._everywhere if eligible is None else eligible, one, passes)
        decision.feasible = feasible if decision.offered is None else feasible & decision.offered
        decision.eligible = eligible

    def explain(self, decision: Decision, explanation: Explanation, row: int | None) -> None:
        filters, nodes = self.setup.filters, explanation.nodes or []
        verdicts = verdicts_of(self.program, filters, decision)
        for one, codes in zip(filters, verdicts, strict=True):
            by_code = [Failure(one.name, tuple(dict.fromkeys(f.reason for f in found))) for found in one.verdicts]
            for failed in np.flatnonzero(codes).tolist():
                nodes[failed].reject(by_code[codes[failed]])
        explanation.rejections += _rejections(filters, decision, verdicts)
        if explanation.workings and row is not None:
            explanation.workings.workings.extend(self._workings(decision, verdicts, row))

    def cover(self, decision: Decision, coverer: Coverer) -> None:
        visited = self.world.all_nodes.data if decision.walk.visited is None else decision.walk.visited
        for rule in self.rules:
            _cover(rule, coverer.on(decision.variables, visited), coverer)

    def _plan(self, variables: Variables) -> _Plan:
        plan = _Plan(self._everywhere)
        for one in self.setup.filters:
            passes = self.program.settled(one.passes, variables)
            if passes is None or (one.stage == "abort" and passes is not True):
                plan.live.append((one, self.program.watch(one.passes, variables)))
            elif passes is not True:
                plan.feasible = self._narrowed(plan.feasible, one, passes)
                plan.eligible = plan.eligible if one.stage == "node" else plan.feasible
        return plan

    def _narrowed(self, nodes: Array, one: Filter, passes: Value) -> Array:
        if type(passes) is not Column or passes.flaw is not None:
            self._warn_of_faults(one.rule, passes)
        return holds(passes, len(nodes)) if nodes is self._everywhere else nodes & holds(passes, len(nodes))

    def _warn_of_faults(self, rule: Rule, passes: object) -> None:
        if isinstance(passes, Fault):
            self.setup.warn(rule, passes, 0)
        elif isinstance(passes, Column) and passes.flaw is not None:
            for code, row in zip(*np.unique(passes.flaw, return_index=True), strict=True):
                if code > MISSING:
                    self.setup.warn(rule, expect(passes.at(row), Fault), row)

    def _no_reason(self, name: str) -> str:
        term = self.setup.policy.wording.terms["no_reason"]
        return str(required(self.program, term, self.world.variables(subject=name)))

    def _workings(self, decision: Decision, verdicts: list[Array], row: int) -> list[Working]:
        """A node must pass both with and without the pods nominated to it. The state in which it fails is shown."""
        pairs, nominees = list(zip(self.setup.filters, verdicts, strict=True)), decision.nominees.items()

        def worked() -> list[Working]:
            return [_working(one, one.verdicts[codes[row]], decision, row) for one, codes in pairs]

        with self.world.placements.trial(NO_ROWS, {pod: node for pod, node in nominees if node == row}):
            if decision.feasible[row] or any(one.failing(decision.variables)[row] for one, _ in pairs):
                return worked()
        return worked()


def _rejections(filters: list[Filter], decision: Decision, verdicts: list[Array]) -> Iterator[Rejection]:
    size, visited = len(decision.feasible), decision.walk.visited
    examined = np.ones(size, bool) if visited is None else np.isin(np.arange(size), visited)
    failure_counts = np.zeros(size, int)
    for one, codes in zip(filters, verdicts, strict=True):
        failure_counts += np.array([len(found) for found in one.verdicts])[codes]
    for one, codes in zip(filters, verdicts, strict=True):
        by_reason: dict[str, list[tuple[Finding, Array]]] = defaultdict(list)
        for code in distinct(codes[examined]).tolist():
            for finding in one.verdicts[code]:
                by_reason[finding.reason].append((finding, np.flatnonzero(examined & (codes == code))))
        for reason, found in by_reason.items():
            # The nearest miss is among the nodes with the least else wrong.
            fewest = min(failure_counts[rows].min() for _, rows in found)
            finding = next(finding for finding, rows in found if failure_counts[rows].min() == fewest)
            rows = distinct(np.concatenate([rows for each, rows in found if each == finding]))
            count = len(distinct(np.concatenate([rows for _, rows in found])))
            yield rejection_of(one, finding, reason, count, rows[failure_counts[rows] == fewest], decision)


def rejection_of(one: Filter, finding: Finding, reason: str, count: int, rows: Array, decision: Decision) -> Rejection:
    check, item, nodes = finding.check, finding.item, one.program.world.nodes
    if held := set(decision.nominees.values()):
        rows = np.array(sorted(rows.tolist(), key=held.__contains__))
        if rows[0] in held and not one.failing(decision.variables)[rows[0]]:
            return Rejection(one.name, reason, count, nodes[rows[0]].name, "held for a nominated pod", is_nearest=False)
        rows = rows[one.failing(decision.variables)[rows] | (np.arange(len(rows)) == 0)]
    variables = one.bind(check, item, decision.variables, rows)
    miss = None if finding.fault else nearest_miss(one.program, check.terms["require"], variables, len(rows))
    row, term = rows[miss.place if miss else 0], one.setting(check, "detail")
    own = term and value_at(one.evaluate(term, check, item, decision.variables, np.array([row])), 0)
    detail = own if isinstance(own, str) and own else miss.detail if miss else None
    return Rejection(one.name, reason, count, nodes[row].name, detail, is_nearest=miss is not None)


def _working(one: Filter, findings: tuple[Finding, ...], decision: Decision, row: int) -> Working:
    rows, tracer = np.array([row]), Tracer()
    if findings:
        tried = [(finding.check, finding.item) for finding in findings]
    else:  # of a passing filter, only what measures something is worth a reader's time
        checks = [check for check in one.checks if _measures(check) or not one.rule.block.module.shipped]
        tried = [(check, item) for check in checks for item, _ in one.items(check, decision.variables, rows)]
    steps = []
    for check, item in tried:
        at = Inspector(one.program, one.bind(check, item, decision.variables, rows))
        guards = [block.terms["when"] for block in dict.fromkeys((one.rule, check)) if "when" in block.terms]
        deciding = next((guard for guard in guards if at.value(guard) is not True), check.terms["require"])
        if deciding is check.terms["require"] or not one.rule.block.module.shipped or findings:
            step = tracer.step(deciding, at)
            step.text = f"when: {step.text}" if deciding in guards else step.text
            step.text = f"{item}: {step.text}" if isinstance(item, str) else step.text
            if not findings and one.rule.block.module.shipped and not any(part.formula for part in step.steps):
                step.steps = []
            elif check.loop and not isinstance(item, str):
                variable = check.loop[1]
                step.steps.insert(0, Step(variable.value.partition("#")[0], show(item, variable.type)))
            if step.value == "missing":
                step.remark = f'so if_missing: "{one.rule.words.get("if_missing")}" decides'
            steps.append(step)
    result = ", ".join(dict.fromkeys(finding.reason for finding in findings)) or "passes"
    place = place_of(tried[0][0] if findings else one.rule, "require")
    return Working("filter", one.name, place, result, steps, failed=bool(findings))


def _measures(check: Rule) -> bool:
    parts = check.terms["require"].walk()
    reads_amounts = any(part.op in (Op.AMOUNT, Op.LOOKUP) and isinstance(part.type, Number) for part in parts)
    return reads_amounts and any(part.op in ORDERINGS for part in check.terms["require"].walk())


def _cover(rule: Rule, rows: Rows, coverer: Coverer) -> None:
    rows = coverer.guarded(rule, rows)
    for check in [rule] * ("require" in rule.terms) + rule.parts:
        tried = rows
        if check.loop:
            coverer.walk(check.loop[0], rows)
            tried = coverer.items(check.loop[0], check.loop[1].value, rows)
        tried = tried if check is rule else coverer.guarded(check, tried)
        failed = tried.where(coverer.test(check, "require", tried)[1])
        for key in ("reason", "final", "detail"):
            if term := check.terms.get(key) or rule.terms.get(key):
                coverer.walk(term, failed)
        if rule.words.get("report") != "all":
            left, rejected = (expect(each.variables["node"], Column).data for each in (rows, failed))
            rows = rows.where(~np.isin(left, rejected))
