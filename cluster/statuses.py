"""What controllers and kubelets report about pods that have not come up."""

import re
from typing import Any

from . import wire
from .model import Waiting
from .wire import Condition, Count, Part, Time
from .workload_model import Hindrance, Standing

REPLICA_FAILURE, OTHER_REFUSAL = "ReplicaFailure", "FailedCreate"
JOB_ENDINGS = ("Complete", "Failed", "SuccessCriteriaMet", "FailureTarget")
INITIALIZING = "PodInitializing"
WAITING_REASONS = (
    *("ContainerCreating", INITIALIZING, "CrashLoopBackOff", "ContainerStatusUnknown"),
    *("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName", "ImageInspectError"),
    *("RegistryUnavailable", "SignatureValidationFailed"),
    *("CreateContainerConfigError", "CreateContainerError", "RunContainerError"),
    *("PreCreateHookError", "PreStartHookError", "PostStartHookError"),
)
# By the API server's wording. A webhook's own text may say anything, so it is looked for first.
REFUSERS = {
    "AdmissionWebhook": r"admission webhook|failed calling webhook",
    "ValidatingAdmissionPolicy": r"ValidatingAdmissionPolicy",
    "PodSecurity": r"violates PodSecurity",
    "ResourceQuota": r"(exceeded|failed|unknown for|insufficient) quota",
    "LimitRange": r"per (Container|Pod) is",
    "ServiceAccount": r"error looking up service account",
    "PriorityClass": r"no PriorityClass with name",
    "RuntimeClass": r"RuntimeClass",
    "PodNodeSelector": r"node label selector",
    "Validation": r" is invalid: ",
}


class ReplicasStatus(Part, frozen=True):
    replicas: Count | None = None


class ReplicaSetStatus(ReplicasStatus, frozen=True):
    conditions: tuple[Condition, ...] = ()


class DaemonSetStatus(Part, frozen=True):
    desired_number_scheduled: Count | None = None
    current_number_scheduled: Count | None = None


class JobCondition(Part, frozen=True):
    type: str = ""
    status: str = ""


class JobStatus(Part, frozen=True):
    active: Count | None = None
    succeeded: Count = 0
    failed: Count = 0
    completion_time: Time | None = None
    conditions: tuple[JobCondition, ...] = ()


def replicas_standing(replicas: int | None, status: ReplicasStatus) -> Standing:
    for each in status.conditions if isinstance(status, ReplicaSetStatus) else ():
        if (each.type, each.status) == (REPLICA_FAILURE, "True"):
            failure = Hindrance(_refuser(each), each.message, wire.seconds(each.last_transition_time))
            return Standing(replicas, status.replicas, failure)
    return Standing(replicas, status.replicas)


def trim_conditions(status: ReplicaSetStatus, saved: dict[str, Any]) -> None:
    """Of a failure's message, which is free text, only the word for what refused is kept."""
    saved["conditions"] = [
        {key: value for key, value in written.items() if key != "message"} | {"reason": _refuser(each)}
        for each, written in zip(status.conditions, saved["conditions"], strict=True)
        if each.type == REPLICA_FAILURE
    ]


def _refuser(condition: Condition) -> str:
    if condition.reason in REFUSERS:  # in a saved snapshot
        return condition.reason
    return next((name for name, words in REFUSERS.items() if re.search(words, condition.message)), OTHER_REFUSAL)


def waiting_of(pod: wire.Pod) -> Waiting:
    """The container that holds up a Pending pod. Those behind an init container only say that the pod initializes."""
    inits, mains = pod.status.init_container_statuses, pod.status.container_statuses
    waiting = [(each, each.state.waiting.reason) for each in inits + mains if each.state and each.state.waiting]
    if not waiting:
        return Waiting("")
    telling = (pair for pair in waiting if pair[1] not in (INITIALIZING, "ContainerCreating"))
    status, reason = next(telling, waiting[0])
    if reason == INITIALIZING:
        begun = [each for each in inits if not (each.state and each.state.waiting)]
        if not begun:
            return Waiting(reason)
        status = begun[-1]
    images = (each.image for each in pod.spec.init_containers + pod.spec.containers if each.name == status.name)
    return Waiting(reason, status.name, status in inits, next(images, ""))
