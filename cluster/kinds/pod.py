"""The facts that a pod states about itself."""

import re
from functools import lru_cache

import msgspec

from ...core.frozen import Frozen
from ...core.quantities import amount
from ...dsl.terms.types import BOOL, INT, LABELS, NODE, RESOURCES, TEXT, TIME, Field, List, Text, record
from .. import wire
from ..facts import Fact
from ..model import Records
from ..statuses import WAITING_REASONS
from .kind import Json, Kind
from .requests import Demand

MIRROR_ANNOTATION = "kubernetes.io/config.mirror"
DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,10}")
_CONDITIONS = ("PodScheduled", "Initialized", "Ready", "PodResizePending", "DisruptionTarget")


def whole_number(annotation: str) -> int | None:
    """Controllers pass over an annotation that is not one."""
    return int(annotation) if annotation and _WHOLE_NUMBER.fullmatch(annotation) else None


def container_rows(spec: wire.PodSpec, demand: Demand) -> bytes:
    inits = len(spec.init_containers)
    pairs = enumerate(zip(spec.init_containers + spec.containers, demand.containers, strict=True))
    rows = [(c.name, c.image, own.requests, own.limits, place < inits, own.only_starts) for place, (c, own) in pairs]
    return msgspec.json.encode(rows)


@lru_cache(maxsize=4096)
def _containers(rows: bytes) -> Records:
    found = []
    for name, image, *sides, is_init, only_starts in msgspec.json.decode(rows):
        requests, limits = (Frozen((key, amount(key, value)) for key, value in side.items()) for side in sides)
        roles = {"init": is_init, "sidecar": is_init and not only_starts}
        found.append(Frozen(name=name, image=image, requests=requests, limits=limits, **roles))
    return tuple(found)


def _trim(pod: wire.Pod, saved: Json) -> None:
    for key in ("containerStatuses", "initContainerStatuses"):
        for container in saved.get("status", {}).get(key, ()):
            if pod.status.phase != "Pending" or not container.get("state"):
                container.pop("state", None)
    for key in ("containers", "initContainers"):
        for container in saved.get("spec", {}).get(key, ()):
            if not any(container.get("volumeMounts", ())):
                container.pop("volumeMounts", None)
    if pod.status.conditions:
        conditions = [each for each in saved["status"]["conditions"] if each.get("type") in _CONDITIONS]
        saved["status"]["conditions"] = conditions
        for condition in conditions:
            if condition["type"] != "PodScheduled":
                condition.pop("message", None)


_WORDS = {
    "type": _CONDITIONS,
    "status": ("True", "False", "Unknown"),
    "reason": (
        *("Unschedulable", "SchedulingGated", "SchedulerError", "Schedulable", "Unresolvable"),
        *("PreemptionByScheduler", "Infeasible", "Deferred"),
        *WAITING_REASONS,
    ),
    "phase": ("Pending", "Running", "Succeeded", "Failed", "Unknown"),
    "protocol": ("TCP", "UDP", "SCTP"),
    "restartPolicy": ("Always", "OnFailure", "Never"),
    "action": ("Restart", "RestartAllContainers"),
    "nodeAffinityPolicy": ("Honor", "Ignore"),
    "nodeTaintsPolicy": ("Honor", "Ignore"),
    "whenUnsatisfiable": ("DoNotSchedule", "ScheduleAnyway"),
    "qosClass": ("Guaranteed", "Burstable", "BestEffort"),
}
# `pod_builder` converts them, against the classes and LimitRanges of a snapshot.
KINDS = (
    Kind[wire.Pod, None](
        "",
        "v1",
        "pods",
        wire.Pod,
        is_required=True,
        is_workload=True,
        in_bundle=("pods",),
        in_simulator="pods",
        annotations=(MIRROR_ANNOTATION,),
        numbers=(DELETION_COST,),
        trim=_trim,
        words=_WORDS,
    ),
)

HOST_PORT = record(
    "HostPort",
    port=Field(INT, "the port on the node"),
    protocol=Field(TEXT, "`TCP` if unset"),
    ip=Field(TEXT, "`0.0.0.0` if unset"),
)
CONTAINER = record(
    "Container",
    name=Field(TEXT, "its name"),
    image=Field(TEXT, "its image, as written"),
    requests=Field(RESOURCES, "its requests in the spec, with its limit for each one that it omits"),
    limits=Field(RESOURCES, 'its limits; `"cpu" in limits` tells whether one is set, even to 0'),
    init=Field(BOOL, "it is one of the `initContainers`"),
    sidecar=Field(BOOL, "it is an init container that keeps running"),
)
RECORDS = (HOST_PORT, CONTAINER)

FACTS = (
    Fact("Pod", "name", TEXT, "the pod's name", changes="never"),
    Fact("Pod", "namespace", TEXT, "its namespace", changes="never"),
    Fact("Pod", "labels", LABELS, "its labels", changes="never"),
    Fact("Pod", "annotations", LABELS, "its annotations"),
    Fact("Pod", "owner_kind", TEXT, "the kind of its controller, else of its first owner, else empty", changes="never"),
    Fact("Pod", "static", BOOL, "it mirrors a static pod"),
    Fact("Pod", "scheduler_name", TEXT, "`spec.schedulerName`", changes="never"),
    Fact(
        "Pod",
        "priority",
        INT,
        "`spec.priority`, else that of its PriorityClass or the default class, else 0",
        given_by=("PriorityClass",),
        changes="never",
    ),
    Fact(
        "Pod",
        "declared_priority",
        INT,
        "the same, but missing where nothing gives a priority",
        optional=True,
        given_by=("PriorityClass",),
        changes="never",
    ),
    Fact("Pod", "preemption_policy", Text(("PreemptLowerPriority", "Never")), "from the pod or its PriorityClass"),
    Fact(
        "Pod",
        "qos",
        Text(("Guaranteed", "Burstable", "BestEffort")),
        "`status.qosClass`, else computed",
        given_by=("LimitRange",),
        changes="never",
    ),
    Fact("Pod", "phase", TEXT, "`status.phase`, else `Pending`"),
    Fact(
        "Pod",
        "waiting_reason",
        TEXT,
        "why a `Pending` pod that has a node has not started, such as `ImagePullBackOff`",
        optional=True,
        value=lambda _, pod: (pod.waiting and pod.waiting.reason) or None,
        reads=("Pod.waiting",),
    ),
    Fact("Pod", "terminating", BOOL, "it is being deleted, and still holds its room"),
    Fact(
        "Pod",
        "incoming",
        BOOL,
        "it is one of the pods that this run places",
        value=lambda view, pod: view.is_incoming(pod),
        reads=("incoming",),
    ),
    Fact("Pod", "preempted", BOOL, "it is terminating because a scheduler preempted it"),
    Fact(
        "Pod",
        "nominated_node",
        NODE,
        "`status.nominatedNodeName`",
        optional=True,
        value=lambda view, pod: view.node_named(pod.nominated_node),
        reads=("Pod.nominated_node", "Node"),
    ),
    Fact("Pod", "pinned_to", TEXT, "the `nodeName` in the manifest of a pod that is not created yet, else empty"),
    Fact("Pod", "created_at", TIME, "`creationTimestamp`", optional=True),
    Fact(
        "Pod",
        "bound_at",
        TIME,
        "when `PodScheduled` became true, else `now`",
        value=lambda view, pod: view.now if pod.scheduled_at is None else pod.scheduled_at,
        reads=("Pod.scheduled_at", "now"),
    ),
    Fact("Pod", "started_at", TIME, "`status.startTime`", optional=True),
    Fact("Pod", "initialized_at", TIME, "when `Initialized` became true", optional=True),
    Fact(
        "Pod",
        "requests",
        RESOURCES,
        "its total request: containers, sidecars, the init peak and overhead; zeros left out",
        given_by=("LimitRange",),
    ),
    Fact("Pod", "limits", RESOURCES, "its total limit, summed the same way", given_by=("LimitRange",)),
    Fact("Pod", "overhead", RESOURCES, "`spec.overhead`, else that of its RuntimeClass"),
    Fact(
        "Pod",
        "containers",
        List(CONTAINER),
        "its init containers, and then the others",
        value=lambda _, pod: _containers(pod.container_rows),
        reads=("Pod.container_rows",),
        given_by=("LimitRange",),
    ),
    Fact(
        "Pod", "images", List(TEXT), "the image of each init container and container, with `:latest` added if untagged"
    ),
    Fact("Pod", "host_ports", List(HOST_PORT), "of its containers and sidecars", changes="never"),
    Fact(
        "Pod",
        "container_host_ports",
        List(HOST_PORT),
        "those of its containers alone",
        value=lambda _, pod: tuple([port for port in pod.host_ports if "sidecar" not in port]),
        reads=("Pod.host_ports",),
        changes="never",
    ),
    Fact("Pod", "volume_images", List(TEXT), "the same as `images`, of its `image` volumes"),
    Fact("Pod", "host_network", BOOL, "`spec.hostNetwork`"),
    Fact("Pod", "host_users", BOOL, "`spec.hostUsers`; true if unset"),
    Fact("Pod", "restart_actions", List(TEXT), "the actions in the `restartPolicyRules` of all its containers"),
    Fact("Pod", "has_bind_mount_options", BOOL, "one of its volume mounts has `bindMountOptions`"),
    Fact("Pod", "resource_claims", List(TEXT), "the names of its dynamic resource claims"),
    Fact("Pod", "gates", List(TEXT), "the names of its scheduling gates"),
)
