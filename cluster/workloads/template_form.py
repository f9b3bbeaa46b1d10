"""A pod template in a form that is the same as written and as the API server stores it.

Scalars become text, since those of YAML arrive so. Whatever is at its default is left out.
"""

from contextlib import suppress
from typing import Any

from ...core.quantities import thousandths
from ..field_names import field_names
from ..kinds.kind import Json
from ..wire import is_on

_FILE_MODE = {"defaultMode": "420"}
# By the API's name for a type. A `{}` is a part that is stored even if it was not written.
_DEFAULTS: dict[str, Json] = {
    "PodTemplateSpec": {"metadata": {}, "spec": {}},
    "PodSpec": {
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": "30",
    },
    "Container": {
        "resources": {},
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    },
    "ContainerPort": {"protocol": "TCP", "hostPort": "0"},
    "Probe": {
        "timeoutSeconds": "1",
        "periodSeconds": "10",
        "successThreshold": "1",
        "failureThreshold": "3",
    },
    "HTTPGetAction": {"path": "/", "scheme": "HTTP"},
    "ObjectFieldSelector": {"apiVersion": "v1"},
    "ResourceFieldSelector": {"divisor": "0m"},
    "Volume": {"emptyDir": {}},
    "ConfigMapVolumeSource": _FILE_MODE,
    "SecretVolumeSource": _FILE_MODE,
    "DownwardAPIVolumeSource": _FILE_MODE,
    "ProjectedVolumeSource": _FILE_MODE,
    "ServiceAccountTokenProjection": {"expirationSeconds": "3600"},
    "FileKeySelector": {"optional": "false"},
    "PersistentVolumeClaimTemplate": {"metadata": {}},
    "PersistentVolumeClaimSpec": {"volumeMode": "Filesystem", "resources": {}},
    "AWSElasticBlockStoreVolumeSource": {"partition": "0"},
    "GCEPersistentDiskVolumeSource": {"partition": "0"},
    "AzureDiskVolumeSource": {"cachingMode": "ReadWrite", "kind": "Shared", "fsType": "ext4"},
    "ISCSIVolumeSource": {"iscsiInterface": "default"},
    "RBDVolumeSource": {"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"},
    "ScaleIOVolumeSource": {"storageMode": "ThinProvisioned", "fsType": "xfs"},
}
_OFF_IF_UNSET = {
    *("hostNetwork", "hostPID", "hostIPC", "stdin", "stdinOnce", "tty"),
    *("readOnly", "chapAuthDiscovery", "chapAuthSession", "sslEnabled"),
}
_BOOLEANS = _OFF_IF_UNSET | {
    *("automountServiceAccountToken", "enableServiceLinks", "hostUsers", "setHostnameAsFQDN", "shareProcessNamespace"),
    *("allowPrivilegeEscalation", "privileged", "readOnlyRootFilesystem", "runAsNonRoot", "hostProcess", "optional"),
}
_QUANTITIES = {"requests", "limits", "overhead", "sizeLimit", "divisor"}
_NUMBERS = {"defaultMode", "mode", "runAsUser", "runAsGroup", "fsGroup", "supplementalGroups"}
_PULL_POLICIES = {"Container": ("image", "imagePullPolicy"), "ImageVolumeSource": ("reference", "pullPolicy")}


def normalized(written: Any, type: str = "PodTemplateSpec") -> Json:
    return _part(written, type) if isinstance(written, dict) else {}


def _part(written: Json, type: str) -> Json:
    """A key that is no field is left out, as the API server would never store it."""
    fields, defaults, part = field_names().types[type], _DEFAULTS.get(type, {}), {}
    for key, value in written.items():
        if value is not None and key in fields:
            value = _value(value, key, fields[key].removeprefix("[]"))
            is_unset = value in ("", []) or (value == {} and not fields[key]) or (type, value) == ("Probe", "0")
            if not (is_unset or value == defaults.get(key, "false" if key in _OFF_IF_UNSET else None)):
                part[key] = value
    if type == "PodSpec" and (account := part.pop("serviceAccount", None)):
        part.setdefault("serviceAccountName", account)
    if type in _PULL_POLICIES:
        image, policy = _PULL_POLICIES[type]
        if part.get(policy) == _pull_policy(str(part.get(image, ""))):
            del part[policy]
    return part


def _value(written: Any, key: str, type: str) -> Any:
    if isinstance(written, list):
        return [_value(item, key, type) for item in written]
    if isinstance(written, dict):
        return _part(written, type) if type else {name: _value(one, key, "") for name, one in written.items()}
    text = "" if written is None else str(written)
    if key in _BOOLEANS or isinstance(written, bool):
        return "true" if is_on(text) else "false"
    with suppress(ValueError):
        if key in _QUANTITIES:
            return f"{thousandths(text or '0')}m"
        if key in _NUMBERS:  # kubectl reads YAML 1.1, in which 0644 is octal
            return str(int(text, 8) if text[:1] == "0" and text.isdigit() else int(text, 0))
    return text


def _pull_policy(image: str) -> str:
    name, _, digest = image.partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    return "Always" if tag == "latest" or not (tag or digest) else "IfNotPresent"
