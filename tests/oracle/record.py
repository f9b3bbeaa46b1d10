"""Records one case: load it, run a fresh scheduler, read off the decision."""

from collections import Counter

from .api import Api
from .cluster import Cluster
from .common import Obj, OracleError, of_kind, pod_key, terminating, wait_for
from .loader import loaded, put
from .reasons import find_reasons, histogram, probe_profiles
from .scheduler import TRACING, start_scheduler
from .tags import derive_tags
from .trace import Attempt, Trace


def _condition(pod: Obj, kind: str) -> Obj:
    return next((c for c in pod["status"].get("conditions", []) if c["type"] == kind), {})


def _preemption(api: Api, pod: Obj, message: str, objects: list[Obj]) -> tuple[str | None, list[str]]:
    def reported() -> Obj | None:
        current = api.get(pod)
        return current if _condition(current, "PodScheduled") else None

    current = wait_for("the PodScheduled condition", reported)
    if _condition(current, "PodScheduled").get("message") != message:
        raise OracleError("the pod's condition and the log disagree")
    nominated = current["status"].get("nominatedNodeName")
    if not nominated or "preemption: " in message:  # a refusal leaves an earlier nomination standing
        return None, []
    pods = api.call("GET", "/api/v1/pods")["items"]
    evicted = [p for p in pods if _condition(p, "DisruptionTarget").get("reason") == "PreemptionByScheduler"]
    return nominated, sorted(set(map(pod_key, evicted)) - terminating(objects))


def _cross_check(attempt: Attempt, feasible: list[str], reasons: dict[str, list[str]] | None) -> None:
    if len(feasible) != attempt.feasible_count:
        raise OracleError("the scored nodes do not add up to the logged feasible count")
    if any(sum(attempt.scores.get(node, {}).values()) != total for node, total in attempt.totals.items()):
        raise OracleError("plugin scores do not add up to the total")
    if attempt.totals and attempt.totals[attempt.chosen or ""] != max(attempt.totals.values()):
        raise OracleError("the chosen node does not have the best total")
    if attempt.failure and reasons:
        reported = histogram(attempt.failure)
        if all(reported.values()) and reported != Counter(r for found in reasons.values() for r in found):
            raise OracleError(f"per-node reasons {reasons} do not add up to: {attempt.failure}")


def record(cluster: Cluster, case: Obj) -> Obj:
    api, pod, config = cluster.api, case["pod"], case["config"]
    count = len(of_kind(case["objects"], "Node"))
    if not count or (count > 100 and config.get("percentageOfNodesToScore") != 100):
        raise OracleError("a case needs at least one node, and percentageOfNodesToScore: 100 above 100 nodes")
    with loaded(cluster, case["objects"]) as objects:
        nodes = {node["metadata"]["name"]: node for node in of_kind(objects, "Node")}
        profiles = config.get("profiles") or [{"schedulerName": "default-scheduler"}]
        # A probe is created without a status, so it cannot stand in for a nominated pod.
        probes = probe_profiles(profiles[0], list(nodes)) if "status" not in pod else []
        # The pod goes in first: the scheduler fills its caches before it takes any pod.
        admitted = put(api, pod)
        with start_scheduler(cluster, {**config, "profiles": profiles + probes}, TRACING) as scheduler:
            trace = Trace(scheduler)
            attempt = trace.outcome(pod_key(pod))
            feasible = sorted(attempt.totals) or ([attempt.chosen] if attempt.chosen else [])
            nominated, victims = _preemption(api, pod, attempt.failure, objects) if attempt.failure else (None, [])
            rejected = [node for name, node in nodes.items() if name not in feasible]
            reasons: dict[str, list[str]] | None = None if rejected else {}
            if rejected and probes and not nominated:
                api.delete(pod)
                if attempt.chosen:
                    wait_for("the scheduler to forget the pod", lambda: trace.peek(pod_key(pod)).deleted)
                reasons = find_reasons(api, trace, admitted, pod, rejected)
    _cross_check(attempt, feasible, reasons)
    recorded = {
        "name": case["name"],
        "tags": [],
        "config": config,
        "objects": objects,
        "pod": pod,
        "admitted": admitted,
        "expected": {
            "feasible": feasible,
            "reasons": reasons,
            "scores": {node: attempt.scores.get(node, {}) for node in feasible} if attempt.totals else None,
            "totals": dict(sorted(attempt.totals.items())),
            "chosen": attempt.chosen,
            "message": attempt.failure,
            "nominated": nominated,
            "victims": victims,
        },
    }
    recorded["tags"] = derive_tags(recorded)
    return recorded
