"""A Koordinator cluster of one node, `n`, from a few words.

    node:   100 cores and 100Gi. May give cpu, memory, allocatable, labels and annotations.
    report: its NodeMetric, or null for none. May give age, interval, usage (null for no `nodeMetric`), system,
            windows ({5m: {p95: usage}}), apps, dangling and reclaimable.
    latest: the node's usage from metrics.k8s.io, and `latest_age`.
    pods:   by name. Each may give class, qos, requests, limits, init, uses, entry (its entry's priority), phase,
            priority, owner, labels, annotations, and bound and initialized, in seconds ago.

A lone amount is cpu. An annotation that is not text is written as JSON.
"""

import json
from datetime import UTC, datetime, timedelta

NOW = datetime(2026, 5, 1, 12, tzinfo=UTC)
_NAMES = {"batch-cpu", "batch-memory", "mid-cpu", "mid-memory"}


def ago(seconds):
    return (NOW - timedelta(seconds=seconds)).strftime("%Y-%m-%dT%H:%M:%SZ")


def full_name(resource):
    return f"kubernetes.io/{resource}" if resource in _NAMES else resource


def _amounts(given):
    return {full_name(r): str(amount) for r, amount in (given if isinstance(given, dict) else {"cpu": given}).items()}


def _usage(given):
    return {"resources": _amounts(given if isinstance(given, dict) else {"cpu": given, "memory": 0})}


def _texts(given):
    return {key: value if isinstance(value, str) else json.dumps(value) for key, value in given.items()}


def _metadata(name, brief):
    return {"name": name, **{key: _texts(brief.get(key, {})) for key in ("labels", "annotations")}}


def pod(name, brief, node=None):
    metadata = _metadata(name, brief) | {"namespace": "default"}
    metadata["labels"]["koordinator.sh/priority-class"] = f"koord-{brief.get('class', 'prod')}"
    if "priority" in brief and "class" not in brief:
        del metadata["labels"]["koordinator.sh/priority-class"]
    metadata["labels"] |= _texts(brief.get("labels", {}))
    if "qos" in brief:
        metadata["labels"]["koordinator.sh/qosClass"] = brief["qos"]
    if "owner" in brief:
        metadata["ownerReferences"] = [{"kind": brief["owner"], "name": "owner", "controller": True}]
    resources = {key: _amounts(brief[key]) for key in ("requests", "limits") if key in brief}
    spec = {"containers": [{"name": "main", "resources": resources}], "priority": brief.get("priority", 0)}
    if "init" in brief:
        spec["initContainers"] = [{"name": "init", "resources": {"requests": _amounts(brief["init"])}}]
    found = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
    if node:
        spec["nodeName"] = node
        times = {"PodScheduled": brief.get("bound", 3600), "Initialized": brief.get("initialized")}
        conditions = [
            {"type": kind, "status": "True", "lastTransitionTime": ago(age)}
            for kind, age in times.items()
            if age is not None
        ]
        found["status"] = {"phase": brief.get("phase", "Running"), "conditions": conditions}
    return found


def _entries(briefs, key):
    return [
        {
            "namespace": "default",
            "name": name,
            "priority": f"koord-{brief.get('entry', brief.get('class', 'prod'))}",
            key: _usage(brief["uses"]),
        }
        for name, brief in briefs.items()
        if "uses" in brief
    ]


def _report(name, report, pods):
    status = {
        "updateTime": ago(report.get("age", 0)),
        "podsMetric": _entries(pods | report.get("dangling", {}), "podUsage"),
        "hostApplicationMetric": _entries(report.get("apps", {}), "usage"),
        "prodReclaimableMetric": {"resource": _usage(report.get("reclaimable", {}))},
    }
    if report.get("usage", 0) is not None:
        status["nodeMetric"] = {
            "nodeUsage": _usage(report.get("usage", 0)),
            "systemUsage": _usage(report.get("system", 0)),
            "aggregatedNodeUsages": [
                {"duration": duration, "usage": {kind: _usage(usage) for kind, usage in kinds.items()}}
                for duration, kinds in report.get("windows", {}).items()
            ],
        }
    return {
        "apiVersion": "slo.koordinator.sh/v1alpha1",
        "kind": "NodeMetric",
        "metadata": {"name": name},
        "spec": {"metricCollectPolicy": {"reportIntervalSeconds": report.get("interval")}},
        "status": status,
    }


def objects(case, name="n"):
    node, pods, report = case.get("node", {}), case.get("pods", {}), case.get("report", {})
    capacity = _amounts({"cpu": node.get("cpu", 100), "memory": node.get("memory", "100Gi"), "pods": 110})
    status = {"capacity": capacity, "allocatable": capacity | _amounts(node.get("allocatable", {}))}
    yield {"apiVersion": "v1", "kind": "Node", "metadata": _metadata(name, node), "status": status}
    yield from (pod(pod_name, brief, name) for pod_name, brief in pods.items())
    if report is not None:
        yield _report(name, report, pods)
    if "latest" in case:
        yield {
            "apiVersion": "metrics.k8s.io/v1beta1",
            "kind": "NodeMetrics",
            "metadata": {"name": name},
            "timestamp": ago(case.get("latest_age", 0)),
            "usage": _amounts(case["latest"]),
        }


def write(path, items):
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": list(items)}))
    return path


def scheduler_config(args):
    profile = {
        "schedulerName": "koord-scheduler",
        "plugins": {"multiPoint": {"enabled": [{"name": "LoadAwareScheduling"}]}},
        "pluginConfig": [{"name": "LoadAwareScheduling", "args": args}],
    }
    head = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}
    return json.dumps(head | {"profiles": [profile]})


def slo_config(sections):
    """`sections` may give colocation, resource-threshold and host-application."""
    data = _texts({f"{name}-config": section for name, section in sections.items()})
    metadata = {"name": "slo-controller-config"}
    return json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data})
