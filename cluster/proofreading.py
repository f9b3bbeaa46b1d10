"""Slips in a hand-written workload that decoding would pass over: unknown keys, and repeated keys in JSON."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec import inspect

from ..core.diagnostics import suggest
from . import api, kinds, kinds_volcano
from .decoding import shape_of, shape_within
from .found import Fault, KeyPath

_ROLLOUT = "minReadySeconds revisionHistoryLimit"
# The valid keys that scheduling does not read. A part that is not listed has none.
_UNREAD: dict[type, str] = {
    **dict.fromkeys(kinds.WORKLOADS, "status"),
    api.Metadata: "uid resourceVersion generation selfLink finalizers managedFields deletionGracePeriodSeconds",
    api.Owner: "apiVersion uid blockOwnerDeletion",
    api.PodSpec: """activeDeadlineSeconds automountServiceAccountToken dnsConfig dnsPolicy enableServiceLinks
        ephemeralContainers hostAliases hostIPC hostPID hostUsers hostname hostnameOverride imagePullSecrets os
        readinessGates restartPolicy securityContext serviceAccount serviceAccountName setHostnameAsFQDN
        shareProcessNamespace subdomain terminationGracePeriodSeconds""",
    api.Container: """args command env envFrom imagePullPolicy lifecycle livenessProbe readinessProbe resizePolicy
        restartPolicyRules securityContext startupProbe stdin stdinOnce terminationMessagePath
        terminationMessagePolicy tty volumeDevices volumeMounts workingDir""",
    api.Resources: "claims",
    api.Port: "name",
    api.Toleration: "tolerationSeconds",
    api.Named: "resourceClaimName resourceClaimTemplateName",
    kinds.TemplateSpec: f"{_ROLLOUT} updateStrategy",
    kinds.ReplicasSpec: f"{_ROLLOUT} paused progressDeadlineSeconds strategy",
    kinds.StatefulSetSpec: f"""{_ROLLOUT} persistentVolumeClaimRetentionPolicy podManagementPolicy serviceName
        updateStrategy""",
    kinds.ReplicationControllerSpec: "minReadySeconds",
    kinds.JobSpec: """activeDeadlineSeconds backoffLimit backoffLimitPerIndex managedBy maxFailedIndexes
        podFailurePolicy podReplacementPolicy successPolicy suspend ttlSecondsAfterFinished""",
    kinds.CronJobSpec: """concurrencyPolicy failedJobsHistoryLimit schedule startingDeadlineSeconds
        successfulJobsHistoryLimit suspend timeZone""",
    kinds_volcano.JobSpec: "maxRetry minSuccess plugins policies runningEstimate ttlSecondsAfterFinished volumes",
    kinds_volcano.Task: "dependsOn maxRetry policies topologyPolicy",
}
_UNCHECKED = (api.PodStatus, api.Volume, api.Object)  # most of their keys are unread


class _Pairs(list[tuple[str, Any]]):
    """A JSON object that still has its repeated keys."""


def proofread(text: bytes, kind: type[api.Object]) -> Iterator[Fault]:
    return _slips(json.loads(text, object_pairs_hook=_Pairs, parse_int=str), shape_of(kind), ())


def _slips(value: Any, shape: inspect.Type | None, path: KeyPath) -> Iterator[Fault]:
    if not isinstance(value, list) or shape is None:
        return
    if not isinstance(value, _Pairs):
        for index, item in enumerate(value):
            yield from _slips(item, shape_within(shape, index), (*path, index))
        return
    seen = set()
    for key, inner in value:
        if key in seen:
            yield Fault((*path, key), "duplicate-key", f"`{key}` is given twice", "remove one, or join the two", True)
        seen.add(key)
        if inner_shape := shape_within(shape, key):
            yield from _slips(inner, inner_shape, (*path, key))
        elif isinstance(shape, inspect.StructType) and shape.cls not in _UNCHECKED:
            unread = _UNREAD.get(shape.cls, "").split()
            if key not in unread:
                mend = _mend(key, shape, unread)
                yield Fault((*path, key), "unknown-name", f"`{key}` is not a field here, and is ignored", mend, True)


def _mend(key: str, shape: inspect.StructType, unread: list[str]) -> str:
    names = [field.encode_name for field in shape.fields]
    for name in names:
        inner = shape_within(shape, name)
        if isinstance(inner, inspect.StructType) and shape_within(inner, key):
            return f"it belongs under `{name}`"
    return suggest(key, [*names, *unread], most_listed=6) or "check its spelling and indentation"
