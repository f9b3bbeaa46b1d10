"""What `kubectl apply` would make of a template, told by digests, so that its env values need not be kept.

kubectl takes away only what the last applied manifest had. What others have added since then stays.
"""

from functools import reduce
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from .. import wire
from ..kinds.controllers import TEMPLATE_HASH
from ..kinds.kind import Json
from ..workload_model import Controller
from .template_form import normalized

RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"
# What a manifest may leave out, and where each is written under `spec`.
SETTINGS = {
    "replicas": ("replicas",),
    "paused": ("paused",),
    "ordinals": ("ordinals",),
    "podManagementPolicy": ("podManagementPolicy",),
    "type": ("strategy", "type"),
    **{name: ("strategy", "rollingUpdate", name) for name in ("maxSurge", "maxUnavailable", "partition")},
    "restartedAt": ("template", "metadata", "annotations", RESTARTED_AT),
}
_CONTAINERS = ("containers", "initContainers")
# The lists that are merged item by item. Any other is replaced whole.
_MERGE_KEYS = {
    **dict.fromkeys((*_CONTAINERS, "env", "volumes", "imagePullSecrets", "resourceClaims", "schedulingGates"), "name"),
    "ports": "containerPort",
    "volumeMounts": "mountPath",
    "volumeDevices": "devicePath",
    "hostAliases": "ip",
    "topologySpreadConstraints": "topologyKey",
}
_decode = msgspec.json.Decoder(float_hook=str).decode


def summary_of(controller: Controller) -> wire.Summary:
    """Of one that runs. It has no digests if its template is not known."""
    if isinstance(controller.summary, wire.Summary):
        return controller.summary
    whole = _parsed(controller.summary.json)
    template = _at(whole, "data", "spec", "template") or _at(whole, "spec", "template")
    if not _at(template, "spec", "containers"):
        return wire.Summary()
    last = _parsed(_at(whole, "metadata", "annotations", wire.LAST_APPLIED))
    summary = _summary(template, whole)
    if not (applied := _at(last, "spec", "template")):
        return summary
    digests = tuple(dict.fromkeys(summary.digests + _summary(_within(template, applied, ""), {}).digests))
    added = _added(template, applied) if digests[1:] else None
    return replace(summary, digests=digests, applied=_settings(last), added=added)


def manifest_summary(json: bytes) -> wire.Summary:
    """As it would be if it were created."""
    whole = _parsed(json)
    return replace(_summary(_at(whole, "spec", "template"), whole), applied=_settings(whole))


def with_added(template: wire.PodTemplate, added: wire.PodTemplate) -> wire.PodTemplate:
    written, more = (_decode(msgspec.json.encode(one)) for one in (template, added))
    return msgspec.convert(_merged(written, more, ""), type(template), strict=False)


def _parsed(json: Any) -> Any:
    try:
        return _decode(json)
    except (msgspec.DecodeError, TypeError, UnicodeError, RecursionError):
        return None


def _at(value: Any, *path: str) -> Any:
    return reduce(lambda part, key: part.get(key) if isinstance(part, dict) else None, path, value)


def _settings(manifest: Json) -> tuple[str, ...]:
    spec = manifest["spec"] if _at(manifest, "spec") else {}
    spec = spec | ({"strategy": spec["updateStrategy"]} if "updateStrategy" in spec else {})
    return tuple(name for name, path in SETTINGS.items() if _states(spec, path))


def _states(part: Any, path: tuple[str, ...]) -> bool:
    """A null states all that is below it, since it tells kubectl to delete that."""
    return not path or part is None or (isinstance(part, dict) and path[0] in part and _states(part[path[0]], path[1:]))


def _summary(template: Any, whole: Json) -> wire.Summary:
    form, restarted = _without_marks(template)
    written = _at(whole, "spec", "volumeClaimTemplates")
    claims = [
        (_at(claim, "metadata", "name"), normalized(_at(claim, "spec"), "PersistentVolumeClaimSpec"))
        for claim in (written if isinstance(written, list) else ())
    ]
    return wire.Summary((_digest(form),), restarted and _digest(restarted), _digest(claims) if claims else "")


def _without_marks(template: Any) -> tuple[Json, str]:
    form = normalized(template)
    labels, annotations = (dict(_at(form, "metadata", key) or {}) for key in ("labels", "annotations"))
    labels.pop(TEMPLATE_HASH, None)
    restarted = annotations.pop(RESTARTED_AT, "")
    return form | {"metadata": form.get("metadata", {}) | {"labels": labels, "annotations": annotations}}, restarted


def _digest(value: Any) -> str:
    return sha256(msgspec.json.encode(value, order="sorted")).hexdigest()[:24]


def _by_merge_key(items: Any, field: str) -> dict[str, Any] | None:
    if field not in _MERGE_KEYS or not isinstance(items, list):
        return None
    return {str(_at(item, _MERGE_KEYS[field])): item for item in items}


def _within(live: Any, applied: Any, field: str) -> Any:
    """Less what others have added."""
    if isinstance(live, dict) and isinstance(applied, dict):
        return {key: _within(value, applied[key], key) for key, value in live.items() if key in applied}
    if (known := _by_merge_key(applied, field)) is not None and isinstance(live, list):
        keyed = [(str(_at(item, _MERGE_KEYS[field])), item) for item in live]
        if len(known) < len(applied):  # one port may be listed for two protocols
            return [item for key, item in keyed if key in known]
        return [_within(item, known[key], "") for key, item in keyed if key in known]
    return live


def _added(live: Json, applied: Json) -> wire.PodTemplate | None:
    """As far as scheduling reads it."""
    try:
        return msgspec.convert(_beyond(_without_marks(live)[0], applied, "") or {}, wire.PodTemplate, strict=False)
    except msgspec.ValidationError:
        return None


def _beyond(live: Any, applied: Any, field: str) -> Any:
    """None where nothing was added. A container that was only added to keeps its name, and has no image."""
    if isinstance(live, dict) and isinstance(applied, dict):
        parts = {key: _beyond(value, applied[key], key) if key in applied else value for key, value in live.items()}
        return {key: value for key, value in parts.items() if value is not None} or None
    if (known := _by_merge_key(applied, field)) is None:
        return None
    items = []
    for key, item in (_by_merge_key(live, field) or {}).items():
        if key not in known:
            items.append(item)
        elif field in _CONTAINERS and (more := _beyond(item, known[key], "")):
            items.append(more | {"name": key})
    return items or None


def _merged(written: Any, added: Any, field: str) -> Any:
    if isinstance(added, dict):
        own = written or {}
        return own | {key: _merged(own.get(key), value, key) for key, value in added.items()}
    if (more := _by_merge_key(added, field)) is None:
        return added if written is None else written
    items = [_merged(item, more.pop(str(item.get(_MERGE_KEYS[field])), {}), "") for item in written or ()]
    return items + [item for item in more.values() if field not in _CONTAINERS or "image" in item]
