"""The objects that make pods from a template."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from ...core.frozen import EMPTY
from ...core.selectors import Selector
from .. import statuses, workload_model
from ..model import Pod, Share, Snapshot
from ..store import FieldError, KeyPath, identity, one_of
from ..wire import (
    ClaimTemplate,
    Count,
    Flag,
    Int64,
    IntOrPercent,
    LabelSelector,
    Metadata,
    Object,
    Part,
    PodTemplate,
    Summary,
    TextMap,
    is_on,
    seconds,
)
from ..workload_model import Standing, Strategy, Unparsed
from . import constraints
from .kind import Json, Kind
from .pod import whole_number

TEMPLATE_HASH, REVISION_HASH = "pod-template-hash", "controller-revision-hash"
SHARE = re.compile(r"[0-9]{1,10}%?")
_REVISION, _MAX_REPLICAS, _DESIRED_REPLICAS = (
    f"deployment.kubernetes.io/{name}" for name in ("revision", "max-replicas", "desired-replicas")
)
_GENERATION = "deprecated.daemonset.template.generation"
_NOT_SAVED, _AT_REST = Summary(), Standing(0)


class Summarized(Object, frozen=True):
    schedpolicy: Summary | None = None  # only in a saved snapshot


class RollingUpdate(Part, frozen=True):
    max_surge: IntOrPercent | None = None
    max_unavailable: IntOrPercent | None = None


class UpdateStrategy(Part, frozen=True):
    type: str = ""
    rolling_update: RollingUpdate = RollingUpdate()


class Partitioned(Part, frozen=True):
    partition: Count = 0


class StatefulStrategy(Part, frozen=True):
    type: str = ""
    rolling_update: Partitioned = Partitioned()


class TemplateSpec(Part, frozen=True):
    selector: LabelSelector | None = None
    template: PodTemplate = PodTemplate()


class Templated(Part, frozen=True):
    spec: TemplateSpec = TemplateSpec()


class DaemonSetSpec(TemplateSpec, frozen=True):
    update_strategy: UpdateStrategy = UpdateStrategy()


class DaemonSet(Summarized, frozen=True):
    spec: DaemonSetSpec = DaemonSetSpec()
    status: statuses.DaemonSetStatus = statuses.DaemonSetStatus()


class ReplicasSpec(TemplateSpec, frozen=True):
    replicas: Count | None = None


class DeploymentSpec(ReplicasSpec, frozen=True):
    strategy: UpdateStrategy = UpdateStrategy()
    paused: Flag | None = None


class Deployment(Summarized, frozen=True):
    spec: DeploymentSpec = DeploymentSpec()
    status: statuses.ReplicasStatus = statuses.ReplicasStatus()


class ReplicaSet(Summarized, frozen=True):
    spec: ReplicasSpec = ReplicasSpec()
    status: statuses.ReplicaSetStatus = statuses.ReplicaSetStatus()


class _PodOutline(Part, frozen=True):
    containers: tuple[Part, ...] = ()
    node_name: str = ""


class _Outline(Part, frozen=True):
    spec: _PodOutline = _PodOutline()


class _OutlinedSpec(ReplicasSpec, frozen=True):
    template: _Outline = _Outline()  # type: ignore[assignment]


# A cluster keeps many old ReplicaSets, and their templates are read only when a manifest is compared with them.
_OUTLINED: Any = msgspec.defstruct(
    "ReplicaSet", [("spec", _OutlinedSpec, _OutlinedSpec())], bases=(ReplicaSet,), frozen=True
)


class Ordinals(Part, frozen=True):
    start: Count = 0


class StatefulSetSpec(ReplicasSpec, frozen=True):
    ordinals: Ordinals | None = None
    volume_claim_templates: tuple[ClaimTemplate, ...] = ()
    update_strategy: StatefulStrategy = StatefulStrategy()
    pod_management_policy: str = ""


class StatefulSetStatus(statuses.ReplicasStatus, frozen=True):
    current_revision: str = ""
    update_revision: str = ""


class StatefulSet(Summarized, frozen=True):
    spec: StatefulSetSpec = StatefulSetSpec()
    status: StatefulSetStatus = StatefulSetStatus()


class ReplicationControllerSpec(Part, frozen=True):
    selector: TextMap = EMPTY
    template: PodTemplate = PodTemplate()
    replicas: Count | None = None


class ReplicationController(Summarized, frozen=True):
    spec: ReplicationControllerSpec = ReplicationControllerSpec()
    status: statuses.ReplicaSetStatus = statuses.ReplicaSetStatus()


class ControllerRevision(Summarized, frozen=True):
    revision: Int64 = 0


class JobSpec(TemplateSpec, frozen=True):
    parallelism: Count = 1
    completions: Count | None = None
    completion_mode: str = ""
    manual_selector: Flag = False
    scheduling: Part | None = None
    suspend: Flag = False


class Job(Object, frozen=True):
    spec: JobSpec = JobSpec()
    status: statuses.JobStatus = statuses.JobStatus()


class JobTemplate(Part, frozen=True):
    metadata: Metadata = Metadata()
    spec: JobSpec = JobSpec()


class CronJobSpec(Part, frozen=True):
    job_template: JobTemplate = JobTemplate()
    suspend: Flag = False


class CronJob(Object, frozen=True):
    spec: CronJobSpec = CronJobSpec()


Replicated = Deployment | ReplicaSet | StatefulSet | ReplicationController
Lasting = Replicated | DaemonSet  # those that keep their pods running, and that a manifest can change
Controller = Lasting | Job | CronJob


def share(written: IntOrPercent, path: KeyPath) -> Share:
    if not SHARE.fullmatch(str(written)):
        message = f"`{path[-1]}` must be a count or a percentage, not `{str(written)[:60]}`"
        raise FieldError(path, "wrong-type", message, "write it as `1` or `25%`")
    return written if str(written).endswith("%") else int(written)


def _strategy(written: UpdateStrategy, key: str, other_type: str, surge: Share, unavailable: Share) -> Strategy:
    path, rolling = ("spec", key), written.rolling_update
    if one_of(written.type or "RollingUpdate", ("RollingUpdate", other_type), (*path, "type")) == other_type:
        return Strategy(other_type)
    if rolling.max_surge is not None:
        surge = share(rolling.max_surge, (*path, "rollingUpdate", "maxSurge"))
    if rolling.max_unavailable is not None:
        unavailable = share(rolling.max_unavailable, (*path, "rollingUpdate", "maxUnavailable"))
    return Strategy("RollingUpdate", surge, unavailable)


def _stateful_strategy(spec: StatefulSetSpec) -> Strategy:
    written, order = spec.update_strategy, spec.pod_management_policy or "OrderedReady"
    return replace(
        _strategy(UpdateStrategy(written.type), "updateStrategy", "OnDelete", 0, 1),
        partition=written.rolling_update.partition,
        parallel=one_of(order, ("OrderedReady", "Parallel"), ("spec", "podManagementPolicy")) == "Parallel",
        first_ordinal=spec.ordinals.start if spec.ordinals else 0,
    )


def _selector(body: Lasting) -> Selector:
    if isinstance(body, ReplicationController):
        return constraints.equal_to(body.spec.selector or body.spec.template.metadata.labels)
    return constraints.label_selector(body.spec.selector, ("spec", "selector")) or ()


def _replicas(body: Lasting) -> int | None:
    """An older snapshot saved neither the count nor the template."""
    if isinstance(body, DaemonSet):
        return None
    return 1 if body.spec.replicas is None and body.spec.template.spec.containers else body.spec.replicas


def _described(body: Summarized | Job) -> workload_model.Controller:
    found = workload_model.Controller(type(body).__name__, *identity(body))
    found.created_at = seconds(body.metadata.creation_timestamp)
    found.summary = (not isinstance(body, Job) and body.schedpolicy) or _NOT_SAVED
    for owner in body.metadata.owner_references:
        if is_on(owner.controller):
            found.owner_kind, found.owner = owner.kind, owner.name
    return found


def converted(body: Lasting) -> workload_model.Controller:
    found, notes = _described(body), body.metadata.annotations
    found.selector, found.replicas = _selector(body), _replicas(body)
    found.pinned_to = body.spec.template.spec.node_name
    if found.replicas == 0 or body.metadata.deletion_timestamp:
        found.standing = _AT_REST
    elif isinstance(body, DaemonSet):
        found.standing = Standing(body.status.desired_number_scheduled, body.status.current_number_scheduled)
    else:
        found.standing = statuses.replicas_standing(found.replicas, body.status)
    if isinstance(body, ReplicaSet):
        found.revision = body.metadata.labels.get(TEMPLATE_HASH, "")
        if notes:
            found.generation = whole_number(notes.get(_REVISION, ""))
            found.max_replicas = whole_number(notes.get(_MAX_REPLICAS, ""))
            found.desired_replicas = whole_number(notes.get(_DESIRED_REPLICAS, ""))
    elif isinstance(body, Deployment):
        found.strategy = _strategy(body.spec.strategy, "strategy", "Recreate", "25%", "25%")
        found.generation, found.is_paused = whole_number(notes.get(_REVISION, "")), is_on(body.spec.paused or False)
    elif isinstance(body, StatefulSet):
        found.strategy = _stateful_strategy(body.spec)
        found.revision, found.current_revision = body.status.update_revision, body.status.current_revision
    elif isinstance(body, DaemonSet):
        found.strategy = _strategy(body.spec.update_strategy, "updateStrategy", "OnDelete", 0, 1)
        found.generation = whole_number(notes.get(_GENERATION, ""))
    return found


def _job(body: Job) -> workload_model.Controller:
    """Without `completions`, the first pod that succeeds ends the making of pods."""
    found, spec, status = _described(body), body.spec, body.status
    has_ended = any(each.type in statuses.JOB_ENDINGS and each.status == "True" for each in status.conditions)
    if has_ended or status.completion_time or is_on(spec.suspend) or body.metadata.deletion_timestamp:
        left = 0
    elif spec.completions is None:
        left = 0 if status.succeeded else spec.parallelism
    else:
        left = max(spec.completions - status.succeeded, 0)
    found.standing = Standing(min(left, spec.parallelism), status.active, None, status.failed)
    return found


def _trim_job(_: Job, saved: Json) -> None:
    for key in ("template", "selector"):
        saved.get("spec", {}).pop(key, None)


def _revision(body: ControllerRevision) -> workload_model.Controller:
    """A StatefulSet's pods are labelled with its name, and a DaemonSet's with its hash."""
    found = _described(body)
    found.revision, found.generation = body.metadata.labels.get(REVISION_HASH, body.metadata.name), body.revision
    return found


def _with_json(controller: workload_model.Controller, json: bytes) -> workload_model.Controller:
    if controller.summary is _NOT_SAVED:
        controller.summary = Unparsed(json)
    return controller


def _trim(controller: Lasting, saved: Json) -> None:
    """The template goes but for its node, and with it what the selector and the count default by."""
    spec = saved.setdefault("spec", {})
    for key in ("template", "volumeClaimTemplates"):
        spec.pop(key, None)
    if node_name := controller.spec.template.spec.node_name:
        spec["template"] = {"spec": {"nodeName": node_name}}
    if isinstance(controller, ReplicationController):
        spec["selector"] = controller.spec.selector or controller.spec.template.metadata.labels
    if (replicas := _replicas(controller)) is not None:
        spec["replicas"] = replicas
    if isinstance(controller.status, statuses.ReplicaSetStatus) and controller.status.conditions:
        statuses.trim_conditions(controller.status, saved["status"])


def _is_needed(kind: str, snapshot: Snapshot, pods: Sequence[Pod], _: str) -> bool:
    owned = (pod for pod in pods if pod.controlled and pod.owner_kind == kind and not pod.spread_constraints)
    return any((pod.namespace, pod.owner_name) not in snapshot.table(kind) for pod in owned)


_WORDS = {
    "type": ("RollingUpdate", "Recreate", "OnDelete", statuses.REPLICA_FAILURE, *statuses.JOB_ENDINGS),
    "podManagementPolicy": ("OrderedReady", "Parallel"),
    "status": ("True", "False"),
    "reason": (*statuses.REFUSERS, statuses.OTHER_REFUSAL),
}


def _lasting(group: str, plural: str, struct: type[Lasting], *numbers: str) -> Kind[Any, workload_model.Controller]:
    return Kind(
        group,
        "v1",
        plural,
        struct,
        converted,
        is_workload=True,
        in_bundle=(plural,) if group else (),
        in_dump=_OUTLINED if struct is ReplicaSet else None,
        with_json=_with_json,
        numbers=numbers,
        trim=_trim,
        words=_WORDS,
        needed_by=partial(_is_needed, struct.__name__),
    )


KINDS = (
    DEPLOYMENTS := _lasting("apps", "deployments", Deployment, _REVISION),
    REPLICA_SETS := _lasting("apps", "replicasets", ReplicaSet, _REVISION, _MAX_REPLICAS, _DESIRED_REPLICAS),
    STATEFUL_SETS := _lasting("apps", "statefulsets", StatefulSet),
    REPLICATION_CONTROLLERS := _lasting("", "replicationcontrollers", ReplicationController),
    _lasting("apps", "daemonsets", DaemonSet, _GENERATION),
    REVISIONS := Kind("apps", "v1", "controllerrevisions", ControllerRevision, _revision, with_json=_with_json),
    Kind(
        "batch",
        "v1",
        "jobs",
        Job,
        _job,
        is_workload=True,
        in_bundle=("jobs",),
        with_json=_with_json,
        trim=_trim_job,
        words=_WORDS,
    ),
    Kind[CronJob, None]("batch", "v1", "cronjobs", CronJob, is_workload=True, is_listed=False),
)
# Default spreading counts their pods by their selectors.
OWNERS = {kind.name: kind for kind in (REPLICA_SETS, STATEFUL_SETS, REPLICATION_CONTROLLERS)}
