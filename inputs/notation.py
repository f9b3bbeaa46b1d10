"""The compact notation of a case, written out as Kubernetes objects.

An object is drafted with `Cursor`s for the values that the file gives, so that a fault in it points back at them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..cluster.model import GROUP_ANNOTATION, HOSTNAME
from ..cluster.sources.reader import take_object
from ..cluster.store import Objects
from ..cluster.workloads.table import WorkloadTable
from ..core.diagnostics import Span, fail
from ..core.documents.cursor import Cursor, KeyPath
from ..core.times import show_time
from ..dsl.terms.literals import number_literal

Draft = dict[str, Any]
Drafts = Iterator[tuple[Cursor, Draft]]

_POD_SLOTS = "110"
_POD_AGE = 3600
_CLASS_LABEL = "koordinator.sh/priority-class"


def cluster_drafts(case: Cursor, now: int) -> Drafts:
    for node in case["nodes"].parts():
        count = int(node.raw.get("count", 0))
        names = [f"{node.name}-{i:0{len(str(count - 1))}}" for i in range(count)] if count else [node.name]
        for name in names:
            yield from _node(node, name, now)
    yield from ((each, _object("Queue", each.name, spec=each)) for each in case["queues"].parts())
    yield from ((each, _pod_group(each)) for each in case["gangs"].parts())


def incoming_drafts(case: Cursor) -> Drafts:
    for pod in [*filter(None, [case.get("pod")]), *case["pods"].parts()]:
        yield pod, _pod(pod, pod.name)


def objects_of(origin: Cursor, draft: Draft | Cursor, table: WorkloadTable | None = None) -> Objects:
    """With `table`, the object may be of a kind that it expands."""
    places: dict[KeyPath, Cursor] = {}

    def filled(part: Any, path: KeyPath) -> Any:
        if isinstance(part, Cursor):
            places[path] = part
            if not isinstance(part.raw, dict | list):
                return None if part.raw is None else part.as_text  # as in a dump, the field gives the type
            part = _entries(part) if part.is_map else list(part.parts())
        if isinstance(part, dict):
            return {key: filled(inner, (*path, key)) for key, inner in part.items() if inner is not None}
        return [filled(inner, (*path, i)) for i, inner in enumerate(part)] if isinstance(part, list) else part

    def locate(path: KeyPath, at_key: bool) -> Span:
        place = next((places[path[:end]] for end in range(len(path), -1, -1) if path[:end] in places), None)
        return origin.key_span if place is None else place.key_span if at_key else place.span

    return take_object(filled(draft, ()), locate, table.expands if table else None)


def _entries(place: Cursor | None) -> Draft:
    return {part.name: part for part in place.parts()} if place else {}


def _object(kind: str, name: str, **fields: Any) -> Draft:
    return {"kind": kind, "metadata": {"name": name}, **fields}


def _pod_group(gang: Cursor) -> Draft:
    spec = _entries(gang)
    annotations, phase = spec.pop("annotations", None), spec.pop("phase", None)
    draft = _object("PodGroup", gang.name, spec=spec, status={"phase": phase})
    draft["metadata"]["annotations"] = annotations
    return draft


def _node(node: Cursor, name: str, now: int) -> Drafts:
    allocatable = {"pods": _POD_SLOTS, **_entries(node.get("allocatable"))}
    draft = _object(
        "Node",
        name,
        spec={"unschedulable": node.get("unschedulable"), "taints": [_taint(each) for each in node["taints"].parts()]},
        status={"allocatable": allocatable, "capacity": allocatable | _entries(node.get("capacity"))},
    )
    labels = {HOSTNAME: name, **_entries(node.get("labels"))}
    draft["metadata"] |= {"labels": labels, "annotations": node.get("annotations")}
    yield node, draft
    for requests in filter(None, map(node.get, ("running", "terminating"))):
        filler = _object("Pod", f"{name}-{requests.name}", spec={"containers": [_container(requests, None)]})
        yield requests, _bound(filler, name, now - _POD_AGE, now if requests.name == "terminating" else None)
    for pod in node["pods"].parts():
        deleted_at = now if pod.raw.get("terminating") else None
        yield pod, _bound(_pod(pod, pod.name), name, now - _age(pod, _POD_AGE), deleted_at)
        if usage := pod.get("usage"):
            yield usage, _object("PodMetrics", pod.name, timestamp=show_time(now), containers=[{"usage": usage}])
    if usage := node.get("usage"):
        yield usage, _object("NodeMetrics", name, timestamp=show_time(now), usage=usage)
    if report := node.get("report"):
        yield report, _object("NodeMetric", name, status=_report(node, report, now))


def _taint(taint: Cursor) -> Draft:
    key, *value, effect = re.split("[=:]", taint.raw)
    return {"key": key, "value": "".join(value), "effect": replace(taint, raw=effect)}


def _report(node: Cursor, report: Cursor, now: int) -> Draft:
    entries = [
        {
            "name": pod.name,
            "priority": _entries(pod.get("labels")).get(_CLASS_LABEL, "koord-prod"),
            "podUsage": {"resources": pod["usage"]},
        }
        for pod in node["pods"].parts()
        if "usage" in pod
    ]
    whole = {"nodeUsage": {"resources": report.get("usage")}, "systemUsage": {"resources": report.get("system")}}
    return {"updateTime": show_time(now - _age(report, 0)), "nodeMetric": whole, "podsMetric": entries}


def _age(holder: Cursor, default: int) -> int:
    return int(number_literal(age.raw, age.span).value) if (age := holder.get("age")) else default


def _container(requests: Cursor | None, limits: Cursor | None) -> Draft:
    return {"name": "main", "image": "main", "resources": {"requests": requests, "limits": limits}}


def _pod(pod: Cursor, name: str) -> Draft:
    spec = {"containers": [_container(pod.get("requests"), pod.get("limits"))], "priority": pod.get("priority")}
    given = _entries(pod.get("spec"))
    for field, keys in (("containers", ("requests", "limits")), ("priority", ("priority",))):
        if field in given and (key := next((key for key in keys if key in pod), None)):
            raise fail("conflict", f"`spec` has `{field}`, which replaces `{key}`", pod[key].key_span, "keep one")
    draft = _object("Pod", name, spec=spec | given)
    annotations = {GROUP_ANNOTATION: pod.get("gang"), **_entries(pod.get("annotations"))}
    draft["metadata"] |= {"labels": pod.get("labels"), "annotations": annotations}
    return draft


def _bound(pod: Draft, node: str, bound_at: int, deleted_at: int | None) -> Draft:
    since = show_time(bound_at)
    pod["metadata"] |= {"creationTimestamp": since, "deletionTimestamp": deleted_at and show_time(deleted_at)}
    pod["spec"]["nodeName"] = node
    conditions = [{"type": t, "status": "True", "lastTransitionTime": since} for t in ("PodScheduled", "Initialized")]
    return pod | {"status": {"phase": "Running", "startTime": since, "conditions": conditions}}
