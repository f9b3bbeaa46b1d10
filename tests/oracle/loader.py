"""Puts a case's objects into the cluster, and takes them out again."""

import copy
import time
from collections.abc import Iterator
from contextlib import contextmanager

from .api import Api, ApiError, object_path
from .cluster import Cluster
from .common import Obj

_FIRST = {"Namespace": 0, "PriorityClass": 1, "RuntimeClass": 2, "Node": 3, "Pod": 9}
_SERVER_OWNED = ("uid", "resourceVersion", "creationTimestamp", "generation", "managedFields")
_BUILT_IN_NAMESPACES = {"default", "kube-system", "kube-public", "kube-node-lease"}


def _create(api: Api, obj: Obj) -> Obj:
    """Admission reads classes from a cache that lags a little, so a refusal is retried briefly."""
    for _ in range(20):
        try:
            return api.create(obj)
        except ApiError as error:
            if error.status != 403:
                raise
            time.sleep(0.05)
    return api.create(obj)


def _is_built_in(obj: Obj) -> bool:
    return obj["kind"] == "Namespace" and obj["metadata"]["name"] in _BUILT_IN_NAMESPACES


def _unmerge_label_keys(value: object, labels: Obj) -> None:
    """A stored pod has its label keys folded into the selectors, a form the API refuses on create."""
    if isinstance(value, list):
        for item in value:
            _unmerge_label_keys(item, labels)
    elif isinstance(value, dict):
        expressions = (value.get("labelSelector") or {}).get("matchExpressions", [])
        for field, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")):
            for key in value.get(field, []):
                if (merged := {"key": key, "operator": operator, "values": [labels.get(key)]}) in expressions:
                    expressions.remove(merged)
        _unmerge_label_keys(list(value.values()), labels)


def put(api: Api, obj: Obj) -> Obj:
    """Create one object with its status and terminating state; return it as stored."""
    if _is_built_in(obj):
        return api.get(obj)
    obj = copy.deepcopy(obj)
    for field in (*_SERVER_OWNED, "deletionGracePeriodSeconds"):
        obj["metadata"].pop(field, None)
    terminating = obj["metadata"].pop("deletionTimestamp", None)
    if obj["kind"] == "Node":
        obj.get("status", {}).pop("addresses", None)  # leave nothing for the apiserver to dial
    if obj["kind"] == "Pod":
        _unmerge_label_keys(obj["spec"], obj["metadata"].get("labels", {}))
    stored = _create(api, obj)
    if obj["kind"] in ("Pod", "PodDisruptionBudget", "PersistentVolume", "PersistentVolumeClaim") and obj.get("status"):
        stored = api.call("PATCH", object_path(obj) + "/status", {"status": obj["status"]})
    if terminating and obj["kind"] in ("Pod", "PersistentVolumeClaim"):
        stored = api.delete(obj, grace_seconds=3600)  # no kubelet exists to finish the deletion
    return stored


def _in_order(objects: list[Obj]) -> list[Obj]:
    return sorted(objects, key=lambda obj: _FIRST.get(obj["kind"], 5))


def put_all(api: Api, objects: list[Obj]) -> None:
    for obj in _in_order(objects):
        put(api, obj)


@contextmanager
def loaded(cluster: Cluster, objects: list[Obj]) -> Iterator[list[Obj]]:
    """Yield the objects as the API returns them; leave the cluster empty afterwards."""
    stored: list[Obj] = []
    try:
        for obj in _in_order(objects):
            stored.append(put(cluster.api, obj))
        yield stored
    finally:
        for prefix in ("pods/", "minions/", "events/", "persistentvolumes/", "persistentvolumeclaims/"):
            cluster.erase(prefix)
        for obj in reversed(stored):
            if obj["kind"] == "Namespace":
                if not _is_built_in(obj):
                    cluster.erase(f"namespaces/{obj['metadata']['name']}")
            elif obj["kind"] not in ("Pod", "Node", "PersistentVolume", "PersistentVolumeClaim"):
                cluster.api.call("DELETE", object_path(obj) + "?propagationPolicy=Background")
