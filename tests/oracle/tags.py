"""Tags a recorded case from what happened in it, not from what the generator intended.

`filter-*`: some node was rejected for that reason. `score-*`: that plugin told nodes apart.
The rest name an input, and are given only if the step that reads the input ran.
"""

import json
import re
from collections.abc import Iterator

from .common import Obj, of_kind
from .gen_placement import PREFERRED, REQUIRED

_REASONS = {
    "Insufficient cpu": "cpu",
    "Insufficient memory": "memory",
    "Insufficient ephemeral-storage": "ephemeral-storage",
    "Insufficient hugepages": "hugepages",
    "Insufficient example.com/": "extended-resource",
    "Too many pods": "pod-count",
    "were unschedulable": "cordoned",
    "untolerated taint": "taint",
    "Pod's node affinity/selector": "node-affinity",
    "scheduler-enforced": "added-affinity",
    "didn't satisfy plugin(s)": "prefilter-node-names",
    "terms conflict": "prefilter-conflict",
    "free ports": "ports",
    "topology spread constraints": "spread",
    "missing required label": "spread-missing-label",
    "match pod affinity rules": "pod-affinity",
    "match pod anti-affinity rules": "pod-anti-affinity",
    "existing pods anti-affinity": "existing-anti-affinity",
}
_SCORERS = {
    "NodeResourcesFit": "fit",
    "NodeResourcesBalancedAllocation": "balanced",
    "TaintToleration": "taint",
    "NodeAffinity": "node-affinity",
    "PodTopologySpread": "spread",
    "InterPodAffinity": "pod-affinity",
    "ImageLocality": "image",
}
RULE_TAGS = {f"filter-{tag}" for tag in _REASONS.values()} | {f"score-{tag}" for tag in _SCORERS.values()}
_PLAIN_QUANTITY = re.compile(r"\d+(m|[MGT]i?)?")


def _containers(pod: Obj) -> list[Obj]:
    return [*pod["spec"]["containers"], *pod["spec"].get("initContainers", [])]


def _outcome(expected: Obj) -> Iterator[str]:
    yield {0: "unschedulable", 1: "single-feasible"}.get(len(expected["feasible"]), "scored")
    if expected["totals"] and list(expected["totals"].values()).count(max(expected["totals"].values())) > 1:
        yield "tie"
    said = json.dumps([expected["reasons"], expected["message"]])
    yield from (f"filter-{tag}" for text, tag in _REASONS.items() if text in said)
    for plugin, tag in _SCORERS.items():
        if len({scores.get(plugin) for scores in (expected["scores"] or {}).values()}) > 1:
            yield f"score-{tag}"


def _resources(case: Obj, live: list[Obj]) -> dict[str, object]:
    pod, spec = case["pod"], case["pod"]["spec"]
    sides = [c.get("resources", {}) for c in _containers(pod)]
    written = [q for side in sides for amounts in side.values() for q in amounts.values()]
    inits = [c for p in (pod, *live) for c in p["spec"].get("initContainers", [])]
    memory = [n["status"]["allocatable"].get("memory", "") for n in of_kind(case["objects"], "Node")]
    return {
        "no-requests": not any(sides),
        "limits-only": any(
            {"cpu", "memory"} & (s.get("limits", {}).keys() - s.get("requests", {}).keys()) for s in sides
        ),
        "init-containers": any("restartPolicy" not in c for c in inits),
        "sidecars": any("restartPolicy" in c for c in inits),
        "overhead": "overhead" in case["admitted"]["spec"],
        "pod-level-resources": "resources" in spec or any("resources" in p["spec"] for p in live),
        "odd-quantities": any(not _PLAIN_QUANTITY.fullmatch(str(q)) for q in written),
        "huge-memory": any(amount.endswith(("Ti", "Pi")) for amount in memory),
        "resized-pods": any("containerStatuses" in p["status"] for p in live),
    }


def _placement(case: Obj, live: list[Obj], seen: set[str]) -> dict[str, object]:
    spec = case["pod"]["spec"]
    affinity = spec.get("affinity", {})
    node_affinity = json.dumps(affinity.get("nodeAffinity", {}))
    pod_terms = [affinity.get(kind, {}) for kind in ("podAffinity", "podAntiAffinity")]
    spread_acts = seen & {"filter-spread", "score-spread"}
    pod_affinity_acts = seen & {"filter-pod-affinity", "filter-pod-anti-affinity", "score-pod-affinity"}
    spread = json.dumps(spec.get("topologySpreadConstraints", [])) if spread_acts else ""
    return {
        "node-selector": "nodeSelector" in spec and "filter-node-affinity" in seen,
        "node-affinity-required": REQUIRED in node_affinity,
        "match-fields": "matchFields" in node_affinity,
        **{
            f"operator-{op}": f'"{op}"' in node_affinity for op in ("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
        },
        "host-network": spec.get("hostNetwork") and "filter-ports" in seen,
        "spread-min-domains": "minDomains" in spread and "filter-spread" in seen,
        "spread-match-label-keys": "matchLabelKeys" in spread,
        "spread-inclusion-policy": "Policy" in spread,
        "spread-defaults": spread_acts and "topologySpreadConstraints" not in spec,
        "pod-affinity-preferred": "score-pod-affinity" in seen and any(PREFERRED in t for t in pod_terms),
        "pod-affinity-symmetric": "filter-existing-anti-affinity" in seen
        or ("score-pod-affinity" in seen and any("affinity" in p["spec"] for p in live)),
        "namespace-selector": pod_affinity_acts and "namespaceSelector" in json.dumps(pod_terms),
        "pod-affinity-label-keys": pod_affinity_acts and "atchLabelKeys" in json.dumps(pod_terms),
    }


def _configuration(profile: Obj, seen: set[str]) -> dict[str, object]:
    args = {entry["name"]: entry["args"] for entry in profile.get("pluginConfig", [])}
    strategy = args.get("NodeResourcesFit", {}).get("scoringStrategy", {})
    points = profile.get("plugins", {}).values()
    return {
        "default-config": not args and not points,
        strategy.get("type", "LeastAllocated"): "score-fit" in seen,
        "resource-weights": "score-fit" in seen and "resources" in strategy,
        "balanced-resources": "score-balanced" in seen and "NodeResourcesBalancedAllocation" in args,
        "plugin-weights": "scored" in seen and any("enabled" in point for point in points),
        "disabled-plugins": "scored" in seen and any("disabled" in point for point in points),
    }


def derive_tags(case: Obj) -> list[str]:
    expected, pods = case["expected"], of_kind(case["objects"], "Pod")
    live = [p for p in pods if p["status"]["phase"] not in ("Succeeded", "Failed")]
    seen = set(_outcome(expected))
    candidates = {
        **_resources(case, live),
        **_placement(case, live, seen),
        **_configuration((case["config"].get("profiles") or [{}])[0], seen),
        "own-nomination": "status" in case["pod"],
        "finished-pods": len(live) < len(pods),
        "terminating-pods": any("deletionTimestamp" in p["metadata"] for p in live),
        "nominated-pods": any("nominatedNodeName" in p["status"] for p in live),
        "preemption": expected["nominated"],
        "preemption-pdb": expected["nominated"] and of_kind(case["objects"], "PodDisruptionBudget"),
        "preemption-fails": expected["message"]
        and not expected["nominated"]
        and case["admitted"]["spec"]["priority"] > 0,
    }
    return sorted(seen | {tag for tag, applies in candidates.items() if applies})
