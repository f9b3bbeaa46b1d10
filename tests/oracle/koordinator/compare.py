"""Puts each step of a recorded case to schedpolicy, and lists where the answers differ."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import schedpolicy
from schedpolicy.configs.common.policy_text import files_of
from schedpolicy.core.memory import deep_stack
from schedpolicy.core.quantities import thousandths
from schedpolicy.engine.blocks.filter import FilterBlocks
from schedpolicy.engine.blocks.score import ScoreBlocks
from schedpolicy.engine.results import Explanation, NodeResult
from schedpolicy.engine.scheduler.explainer import outcome_of
from schedpolicy.engine.scheduler.turns import in_turn
from schedpolicy.inputs.request import assemble, parse_now

from ..common import Obj, of_kind, pod_key, terminating

Check = tuple[str, object, object]  # what, our answer, koord-scheduler's
_REFUSAL = re.compile(
    r"quotaName(?:: |Topo: \[)([\w-]+).*?, \w+: (\S+), \w+: (\S+), pod's request: (\S+), \w+: \[(.*?)]"
)
_ALWAYS_ZERO = {"DynamicResources", "DeviceShare"}  # for these pods; we leave such scores out


@deep_stack()
def differences(case: Obj, folder: Path) -> list[str]:
    """A case that has the stock config is answered by `koord.stock`."""
    (config := folder / "config.yaml").write_text(json.dumps(case["config"]))
    policy = _stock() if case["is_stock"] else schedpolicy.load_policy(config)
    return [
        f"step {index}, {what}: got {got}, expected {wanted}"
        for index, checks in enumerate(_steps(case, folder, policy))
        for what, got, wanted in checks
        if got != wanted
    ]


@cache
def _stock():
    return schedpolicy.load_policy("koord.stock")


class _Recorder:
    """Takes down the verdicts and scores, without the remarks and fixes that would take most of the time."""

    def __init__(self, nominated: str | None) -> None:
        self._nominated = nominated

    def is_detailed(self, pod, failed) -> bool:
        return False

    def record(self, scheduler, decision) -> Explanation:
        result = Explanation(*outcome_of(scheduler.world, decision), scheduler.policy.name, list(decision.notes))
        result.nodes = [NodeResult(node.name, "feasible") for node in scheduler.world.nodes]
        for blocks in scheduler.blocks if decision.cause is None else ():
            if isinstance(blocks, FilterBlocks | ScoreBlocks):
                blocks.explain(decision, result, None)
        world, attempt = scheduler.world, decision.preemption
        if result.outcome == "preempt" and (row := world.node_rows.get(self._nominated)) in _tied(scheduler, attempt):
            victims = attempt.pods[(attempt.homes == row) & attempt.evicted]
            result.node, result.victims = self._nominated, [world.pods[each].key for each in victims]
        return result


def _tied(scheduler, attempt) -> list[int]:
    """The nodes on which the real scheduler might preempt. Coscheduling prices each by any one possible victim."""
    if "koord.preemption" not in files_of(scheduler.policy):
        return attempt.nodes[attempt.best].tolist()
    prices = {
        row: [scheduler.world.pods[pod].priority for pod in attempt.pods[attempt.homes == row]]
        for row in attempt.nodes.tolist()
    }
    return [row for row, own in prices.items() if min(own) <= min(map(max, prices.values()))]


def _steps(case: Obj, folder: Path, policy) -> Iterator[list[Check]]:
    """After each, its pods are put where the real scheduler put them."""
    pods = {pod_key(pod): pod for pod in of_kind(case["objects"], "Pod")}
    ungated = [pods[key] | {"spec": pods[key]["spec"] | {"schedulingGates": []}} for key in sorted(pods)]
    items = [*(each for each in case["objects"] if each["kind"] != "Pod"), *ungated]  # as the API server lists them
    (path := folder / "cluster.json").write_text(json.dumps({"kind": "List", "items": items}))
    keys = [key for step in case["steps"] for key in step["attempts"]]
    inputs = assemble(
        schedpolicy.load_snapshot(path), keys, policy, takes_pending=True, now=parse_now(case["now"]), seed=0
    )
    placer, ours = inputs.placer(), {pod.key: pod for pod in inputs.pods}
    world, leaving = placer.world, terminating(pods.values())
    for index, step in enumerate(case["steps"]):
        pods |= {pod_key(pod): pod for pod in step["changed"]}
        bound = {key for key in step["attempts"] if "nodeName" in pods[key]["spec"]}
        # Once a gang has bound, the scheduler leaves its other pods untried, which our answer names.
        asked = [
            ours[key]
            for key, attempt in step["attempts"].items()
            if key in bound or attempt["message"] or attempt["scores"] or not bound
        ]
        nominated = pods[asked[0].key]["status"].get("nominatedNodeName")
        decisions = list(in_turn(placer, asked, _Recorder(nominated)))
        evicted = sorted(terminating(pods.values()) - leaving)
        checks = _gang if case["name"].startswith("gang") and index == 0 else _decision
        yield list(checks(decisions, step["attempts"], pods, evicted, leaving))
        leaving = terminating(pods.values())
        world.roll_back()
        for key in keys:
            if node := pods[key]["spec"].get("nodeName"):
                world.placements.place(world.row_of(ours[key]), world.node_rows[node])


def _leaves_out(decision: Explanation, what: str) -> bool:
    return any(note.level == "not_evaluated" and what in note.text for note in decision.notes)


def _quota_figures(message: str) -> object:
    """The quota's name, and its limit, its use and the pod's request for each resource that is exceeded."""
    if not (found := _REFUSAL.search(message)):
        return None
    name, *lists, exceeded = found.groups()
    amounts = [dict(item.split(":") for item in each.split(",") if ":" in item) for each in lists]
    return name, {r: [thousandths(each.get(r, "0")) for each in amounts] for r in exceeded.split()}


def _decision(
    decisions: list[Explanation], attempts: Obj, pods: Obj, evicted: list[str], leaving: set[str]
) -> Iterator[Check]:
    (decision,), ((key, attempt),) = decisions, attempts.items()
    node, nominated = pods[key]["spec"].get("nodeName"), pods[key]["status"].get("nominatedNodeName")
    if "quotas, quotaName" in (message := attempt["message"] or ""):
        yield "outcome", decision.outcome, "unschedulable"
        yield "refusal", _quota_figures(decision.message or ""), _quota_figures(message)
        yield "says that it may evict", not evicted or _leaves_out(decision, "preemption"), True
        return
    yield "outcome", decision.outcome, "bind" if node else "preempt" if nominated else "unschedulable"
    nodes = {each.name: each for each in decision.nodes}
    reasons = {name: sorted(each.failures[0].reasons) for name, each in nodes.items() if each.failures}
    yield "reasons", reasons, {name: sorted(text.split(", ")) for name, text in attempt["reasons"].items()}
    for name, scores in attempt["scores"].items():
        yield f"scores on {name}", _scored(nodes[name].scores), _scored(scores)
    if totals := {name: sum(scores.values()) for name, scores in attempt["scores"].items()}:
        yield "the winner's total", totals.get(decision.node), totals[node]
    else:
        yield "node", decision.node, node or nominated
    yield "victims", sorted(set(decision.victims) - leaving), evicted
    if message:
        yield "message", (decision.message or "").partition(" preemption:")[0], message.partition(" preemption:")[0]


def _scored(scores: dict[str, int]) -> dict[str, int]:
    return {name: score for name, score in scores.items() if score or name not in _ALWAYS_ZERO}


def _gang(
    decisions: list[Explanation], attempts: Obj, pods: Obj, evicted: list[str], leaving: set[str]
) -> Iterator[Check]:
    """The scheduler takes a gang's pods in any order, and they are alike, so only their nodes are compared."""
    bound = Counter(pods[key]["spec"]["nodeName"] for key in attempts if "nodeName" in pods[key]["spec"])
    ours = Counter(each.node for each in decisions if each.outcome == "bind")
    totals = [sorted(sum(scores.values()) for scores in each["scores"].values()) for each in attempts.values()]
    has_tie = any(each[-1] == each[-2] for each in totals if len(each) > 1)
    is_told = any(_leaves_out(each, "preemption") for each in decisions)
    yield "says that it may evict", is_told or not evicted, True
    if not any(each.outcome == "preempt" for each in decisions):
        yield ("pods bound", ours.total(), bound.total()) if has_tie else ("nodes", ours, bound)
