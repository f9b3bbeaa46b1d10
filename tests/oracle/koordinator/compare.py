"""Puts each step of a recorded case to schedpolicy, and lists where the answers differ."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from unittest.mock import patch

import schedpolicy
from schedpolicy.cluster.workloads.manifests import Manifests
from schedpolicy.commands.explain.json import document
from schedpolicy.commands.explain.names import Scope
from schedpolicy.commands.explain.question import Question
from schedpolicy.core.memory import deep_stack
from schedpolicy.core.quantities import thousandths
from schedpolicy.engine.fixes.finder import Fixer
from schedpolicy.inputs.request import parse_now
from schedpolicy.report.json import as_text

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


def _steps(case: Obj, folder: Path, policy) -> Iterator[Iterator[Check]]:
    """Each starts from the cluster as the real scheduler left it."""
    pods = {pod_key(pod): pod for pod in of_kind(case["objects"], "Pod")}
    others = [each for each in case["objects"] if each["kind"] != "Pod"]
    now = parse_now(case["now"])
    for index, step in enumerate(case["steps"]):
        for key in step["attempts"]:
            pods[key] = pods[key] | {"spec": {k: v for k, v in pods[key]["spec"].items() if k != "schedulingGates"}}
        # The API server lists pods by key, and the scheduler learns of those that it binds later.
        listed = sorted(pods, key=lambda key: (key in _asked_before(case, index), key))
        items = [*others, *(pods[key] for key in listed)]
        (path := folder / f"cluster-{index}.json").write_text(json.dumps({"kind": "List", "items": items}))
        question = Question(schedpolicy.load_snapshot(path), [*step["attempts"]], Scope(), policy, Manifests(), now=now)
        with patch.object(Fixer, "fixes", return_value=[]):  # they take most of the time, and are not compared
            inputs, result = question.answer()
        answer = json.loads(as_text(document(result, [], inputs.version)))
        after = pods | {pod_key(pod): pod for pod in step["changed"]}
        evicted = sorted(terminating(after.values()) - terminating(pods.values()))
        checks = _gang if case["name"].startswith("gang") and index == 0 else _decision
        yield checks(answer["decisions"], step["attempts"], after, evicted, terminating(pods.values()))
        pods = after


def _asked_before(case: Obj, index: int) -> set[str]:
    return {key for step in case["steps"][:index] for key in step["attempts"]}


def _leaves_out(decision: Obj, what: str) -> bool:
    return any(what in text for text in decision["not_evaluated"])


def _quota_figures(message: str) -> object:
    """The quota's name, and its limit, its use and the pod's request for each resource that is exceeded."""
    if not (found := _REFUSAL.search(message)):
        return None
    name, *lists, exceeded = found.groups()
    amounts = [dict(item.split(":") for item in each.split(",") if ":" in item) for each in lists]
    return name, {r: [thousandths(each.get(r, "0")) for each in amounts] for r in exceeded.split()}


def _decision(decisions: list[Obj], attempts: Obj, pods: Obj, evicted: list[str], leaving: set[str]) -> Iterator[Check]:
    (decision,), ((key, attempt),) = decisions, attempts.items()
    node, nominated = pods[key]["spec"].get("nodeName"), pods[key]["status"].get("nominatedNodeName")
    if "quotas, quotaName" in (message := attempt["message"] or ""):
        yield "outcome", decision["outcome"], "unschedulable"
        yield "refusal", _quota_figures(decision["message"] or ""), _quota_figures(message)
        yield "says that it may evict", not evicted or _leaves_out(decision, "preemption"), True
        return
    yield "outcome", decision["outcome"], "bind" if node else "preempt" if nominated else "unschedulable"
    nodes = {each["name"]: each for each in decision["nodes"]}
    reasons = {name: sorted(each["failures"][0]["reasons"]) for name, each in nodes.items() if each["failures"]}
    yield "reasons", reasons, {name: sorted(text.split(", ")) for name, text in attempt["reasons"].items()}
    for name, scores in attempt["scores"].items():
        yield f"scores on {name}", _scored(nodes[name]["scores"] or {}), _scored(scores)
    if totals := {name: sum(scores.values()) for name, scores in attempt["scores"].items()}:
        yield "the winner's total", totals.get(decision["node"]), totals[node]
    else:
        yield "node", decision["node"], node or nominated
    yield "victims", sorted(set(decision["victims"]) - leaving), evicted
    if message:
        yield "message", (decision["message"] or "").partition(" preemption:")[0], message.partition(" preemption:")[0]


def _scored(scores: dict[str, int]) -> dict[str, int]:
    return {name: score for name, score in scores.items() if score or name not in _ALWAYS_ZERO}


def _gang(decisions: list[Obj], attempts: Obj, pods: Obj, evicted: list[str], leaving: set[str]) -> Iterator[Check]:
    """The scheduler takes a gang's pods in any order, and they are alike, so only their nodes are compared."""
    bound = Counter(pods[key]["spec"]["nodeName"] for key in attempts if "nodeName" in pods[key]["spec"])
    ours = Counter(each["node"] for each in decisions if each["outcome"] == "bind")
    totals = [sorted(sum(scores.values()) for scores in each["scores"].values()) for each in attempts.values()]
    has_tie = any(each[-1] == each[-2] for each in totals if len(each) > 1)
    is_told = any(_leaves_out(each, "preemption") for each in decisions)
    yield "says that it may evict", is_told or not evicted, True
    if not any(each["outcome"] == "preempt" for each in decisions):
        yield ("pods bound", ours.total(), bound.total()) if has_tie else ("nodes", ours, bound)
