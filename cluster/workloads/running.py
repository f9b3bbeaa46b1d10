"""The workloads that run, as their objects tell it, or else their ReplicaSets, or else their pods."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct

from .. import wire
from ..markers import DEFAULT_SCHEDULER, GKE_SCHEDULER
from ..model import Pod, Snapshot
from ..workload_model import Controller
from .owners import controller_of, revision_of, revisions_of, workload_of
from .summaries import summary_of


class Running(Struct, frozen=True):
    controller: Controller  # with the revision and the count that could be inferred
    summary: wire.Summary
    pods: Sequence[Pod]  # the newest is last
    revisions: Sequence[Controller]
    is_stated: bool  # the snapshot has its own object, with its settings
    knows_count: bool


def pods_by_workload(snapshot: Snapshot, namespace: str) -> defaultdict[tuple[str, str], list[Pod]]:
    """By kind and name. A ReplicaSet's pods are also under its Deployment."""
    found = defaultdict(list)
    for pod in snapshot.pods:
        if pod.namespace == namespace and (top := workload_of(snapshot, pod)):
            for key in {(top[0], top[2]), (pod.owner_kind, pod.owner_name)}:
                found[key].append(pod)
    return found


def running(snapshot: Snapshot, wanted: Controller, pods: Sequence[Pod]) -> Running | None:
    key = wanted.kind, wanted.namespace, wanted.name
    stated, revisions = controller_of(snapshot, *key), revisions_of(snapshot, *key)
    pods = sorted((pod for pod in pods if not pod.terminating), key=lambda pod: pod.created_at or 0)
    if not (stated or pods or (revisions and wanted.kind not in snapshot.coverage.listed)):
        return None
    controller = stated or Controller(*key, wanted.selector, strategy=wanted.strategy)
    summary = summary_of(controller)
    revision = controller.revision
    if summary.digests and revisions:  # a paused Deployment has no ReplicaSet for its template yet
        known = [(one.revision, summary_of(one)) for one in revisions]
        same = [name for name, other in known if is_same_template(other, summary)]
        revision = same[-1] if same else "" if controller.is_paused and known[-1][1].digests else revision
    elif revisions:
        summary, revision = summary_of(revisions[-1]), revision or revisions[-1].revision
    if not (revision or (controller.is_paused and revisions)) and pods:
        revision = revision_of(pods[-1])
    replicas = _stated_count(controller, revisions)
    knows_count = replicas is not None or wanted.kind == "DaemonSet"
    current = controller.current_revision or (revision_of(pods[0]) if pods and wanted.kind == "StatefulSet" else "")
    controller = replace(
        controller, revision=revision, current_revision=current, replicas=replicas if knows_count else len(pods)
    )
    return Running(controller, summary, pods, revisions, bool(stated) and bool(summary.digests), knows_count)


def is_same_template(one: wire.Summary, other: wire.Summary) -> bool:
    return (one.digests[:1], one.restarted) == (other.digests[:1], other.restarted)


def _stated_count(controller: Controller, revisions: Sequence[Controller]) -> int | None:
    if controller.replicas is not None or controller.kind != "Deployment" or not revisions:
        return controller.replicas
    if revisions[-1].desired_replicas is not None:
        return revisions[-1].desired_replicas
    sizes = [one.replicas for one in revisions if one.replicas != 0]
    return None if sizes[1:] else sizes[0] if sizes else 0


def looks_alike(new: Pod, old: Pod) -> bool:
    """Whether they may have one template. Admission may have added to the old one, and a snapshot drops annotations."""
    same = ["spread_constraints", "affinity", "anti_affinity", "preferred_affinity", "preferred_anti_affinity"]
    same += ["preferred_node_terms", *(["required_node_terms"] * (old.owner_kind != "DaemonSet"))]
    among = ("images", "tolerations", "node_selector", "host_ports")
    has_sidecar = len(old.images) > len(new.images)
    amounts = [
        (amount, getattr(old, side).get(resource, 0))
        for side in ("requests", "limits")
        for resource, amount in getattr(new, side).items()
    ]
    return (
        all(getattr(new, name) == getattr(old, name) for name in same)
        and old.scheduler_name in (new.scheduler_name, new.scheduler_name == DEFAULT_SCHEDULER and GKE_SCHEDULER)
        and all(set(getattr(new, name)) <= set(getattr(old, name)) for name in among)
        and all(own <= held if has_sidecar else own == held for own, held in amounts)
        and new.labels.items() <= old.labels.items()
        and all(old.annotations.get(key, text) == text for key, text in new.annotations.items())
    )
