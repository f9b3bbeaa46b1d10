"""The Deployment, and the ConfigMaps that it mounts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ....configs.common.intent import Data, given
from ....configs.extender.scheduler_config import PORT
from .names import Names, digest

FILES_AT, CONFIG_AT, CONFIG_KEY = "/etc/schedpolicy", "/etc/kube-scheduler", "config.yaml"
CONFIG_FILE = f"{CONFIG_AT}/{CONFIG_KEY}"
_USER, _SCHEDULER_PORT, _LONGEST_KEY = 65532, 10259, 200
_HARDENED = {"allowPrivilegeEscalation": False, "readOnlyRootFilesystem": True, "capabilities": {"drop": ["ALL"]}}
# The kubelet cannot reach the pod's loopback. Unlike urllib, this heeds no proxy that the pod is given.
_PROBE = (
    "import http.client, sys; "
    f"c = http.client.HTTPConnection('127.0.0.1', {PORT}); c.request('GET', sys.argv[1]); r = c.getresponse(); "
    "sys.exit(r.status != 200 and r.read().decode())"
)


@dataclass(frozen=True)
class Scheduler:
    image: str
    config: str


def deployed(
    names: Names, image: str, arguments: Sequence[str], files: Mapping[str, str], scheduler: Scheduler | None
) -> list[Data]:
    """`files` are texts by their paths. Volumes are mounted whole, since a `subPath` never sees an edit."""
    keys = _keys(files)
    maps = {"policy": {keys[path]: text for path, text in files.items()}}
    items = {"policy": [{"key": key, "path": path} for path, key in keys.items()]}
    mounts = [{"name": "policy", "mountPath": FILES_AT, "readOnly": True}]
    containers = []
    if scheduler:
        maps["scheduler"] = {CONFIG_KEY: scheduler.config}
        mounts.append({"name": "scheduler", "mountPath": CONFIG_AT, "readOnly": True})
        containers.append(_kube_scheduler(scheduler.image, mounts[1:]))
    pod = {
        "serviceAccountName": names.base,
        # Some clusters allow this class nowhere else.
        "priorityClassName": "system-cluster-critical" if names.namespace == "kube-system" and scheduler else None,
        "nodeSelector": {"kubernetes.io/os": "linux"},
        "enableServiceLinks": False,
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": _USER,
            "runAsGroup": _USER,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "containers": [_serve(image, arguments, mounts), *containers],
        "volumes": [
            {"name": name, "configMap": given({"name": f"{names.base}-{name}", "items": items.get(name) or None})}
            for name in maps
        ],
    }
    # kube-scheduler reads its config once, so a change to it has to replace the pod.
    annotations = scheduler and {"checksum/scheduler-config": digest(scheduler.config)}
    template = {"metadata": given({"labels": names.labels, "annotations": annotations}), "spec": given(pod)}
    spec = {"selector": {"matchLabels": names.labels}, "template": template}
    return [
        *(names.head("v1", "ConfigMap", f"{names.base}-{n}", names.namespace) | {"data": maps[n]} for n in maps),
        names.head("apps/v1", "Deployment", names.base, names.namespace) | {"spec": spec},
    ]


def _keys(files: Mapping[str, str]) -> dict[str, str]:
    """A key cannot hold a folder. It is the file's name, where that is free."""
    keys: dict[str, str] = {}
    for path in files:
        key = re.sub(r"[^\w.-]|^\.", "_", path.rpartition("/")[2][-_LONGEST_KEY:], flags=re.ASCII)
        keys[path] = f"{digest(path)[:8]}-{key}" if key in keys.values() else key
    return keys


def _serve(image: str, arguments: Sequence[str], mounts: list[Data]) -> Data:
    def probe(path: str, failures: int) -> Data:
        command = ["python", "-I", "-S", "-c", _PROBE, path]
        return {"exec": {"command": command}, "periodSeconds": 10, "timeoutSeconds": 10, "failureThreshold": failures}

    return {
        "name": "schedpolicy",
        "image": image,
        "command": ["schedpolicy", "serve"],
        "args": [each.replace("$", "$$") for each in arguments],  # or Kubernetes would expand `$(NAME)`
        "workingDir": FILES_AT,
        "resources": {"requests": {"cpu": "500m", "memory": "512Mi"}},
        "securityContext": _HARDENED,
        "startupProbe": probe("/livez", 30),
        "livenessProbe": probe("/livez", 6),
        "readinessProbe": probe("/readyz", 3),
        "volumeMounts": mounts,
    }


def _kube_scheduler(image: str, mounts: list[Data]) -> Data:
    def probe(path: str, failures: int) -> Data:
        request = {"path": path, "port": _SCHEDULER_PORT, "scheme": "HTTPS"}
        return {"httpGet": request, "periodSeconds": 10, "timeoutSeconds": 15, "failureThreshold": failures}

    return {
        "name": "kube-scheduler",
        "image": image,
        "command": ["kube-scheduler"],
        "args": [f"--config={CONFIG_FILE}"],
        "resources": {"requests": {"cpu": "100m", "memory": "256Mi"}},
        "securityContext": _HARDENED,
        "livenessProbe": probe("/healthz", 8),
        "readinessProbe": probe("/healthz", 3),
        "volumeMounts": mounts,
    }
