"""Cases for volumes, scheduling gates and LimitRanges. Nodes a and b are in zone z1, and c is in z2."""

from collections.abc import Iterator

from .common import CONFIG_HEADER, Obj, make
from .corners import _CLASSES, _bound, _node, _nominee, _pending
from .gen_placement import HOST, ZONE

_STORAGE, _DRIVER, _LONG_AGO = "storage.k8s.io/v1", "disk.example.com", "2025-01-01T00:00:00Z"
_BETA_ZONE = "failure-domain.beta.kubernetes.io/zone"
_ONE_POD = ["ReadWriteOncePod"]


def _class(name: str, provisioner: str = _DRIVER, mode: str = "WaitForFirstConsumer", **more: object) -> Obj:
    return make(_STORAGE, "StorageClass", name, provisioner=provisioner, volumeBindingMode=mode, **more)


def _claim(name: str, of: str = "", size: int = 1, phase: str = "Pending", meta: Obj | None = None, **spec) -> Obj:
    wanted = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": f"{size}Gi"}}}
    spec = wanted | {"storageClassName": of} | spec
    metadata = {"namespace": "default", **(meta or {})}
    return make("v1", "PersistentVolumeClaim", name, metadata, spec=spec, status={"phase": phase})


def _volume(name: str, of: str = "", size: int = 1, on: str = "", phase: str = "Available", labels=None, **spec) -> Obj:
    given = {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": f"{size}Gi"}, "storageClassName": of}
    given["csi"] = {"driver": _DRIVER, "volumeHandle": name}
    if on:
        term = {"matchExpressions": [{"key": HOST, "operator": "In", "values": list(on)}]}
        given["nodeAffinity"] = {"required": {"nodeSelectorTerms": [term]}}
    return make("v1", "PersistentVolume", name, {"labels": labels or {}}, spec=given | spec, status={"phase": phase})


def _pair(name: str, phase: str = "Bound", meta: Obj | None = None, modes=("ReadWriteOnce",), **volume) -> list[Obj]:
    """A bound claim and its volume."""
    meta = {"annotations": {"pv.kubernetes.io/bind-completed": "yes"}, **(meta or {})}
    claim = _claim(name, phase=phase, meta=meta, volumeName=f"pv-{name}", accessModes=list(modes))
    return [claim, _volume(f"pv-{name}", phase="Bound", claimRef={"namespace": "default", "name": name}, **volume)]


def _using(*claims: str, pod: Obj | None = None) -> Obj:
    pod = pod or _pending(1)
    pod["spec"]["volumes"] = [{"name": name, "persistentVolumeClaim": {"claimName": name}} for name in claims]
    return pod


def _limit(node: str, count: int) -> Obj:
    driver = {"name": _DRIVER, "nodeID": node, "allocatable": {"count": count}}
    return make(_STORAGE, "CSINode", node, spec={"drivers": [driver]})


def _claims() -> Iterator[tuple[str, Obj, list[Obj]]]:
    yield "gated", _pending(1, schedulingGates=[{"name": "example.com/quota"}]), []
    yield "claim-missing", _using("d"), []
    yield "claim-missing-before-lost", _using("d", "e"), _pair("d", "Lost")
    yield "claim-lost", _using("d"), _pair("d", "Lost")[:1]
    yield "claim-terminating", _using("d"), _pair("d", meta={"deletionTimestamp": _LONG_AGO})
    yield "claim-immediate", _using("d"), [_class("now", mode="Immediate"), _claim("d", "now")]
    yield "claim-of-unknown-class", _using("d"), [_claim("d", "gone")]
    yield "claim-half-bound", _using("d"), [_claim("d", "local", volumeName="v"), _volume("v", "local")]
    yield "volume-missing", _using("d"), _pair("d")[:1]
    scratch = _pending(1, volumes=[{"name": "t", "ephemeral": {"volumeClaimTemplate": {"spec": _claim("t")["spec"]}}}])
    scratch["metadata"]["creationTimestamp"] = _LONG_AGO
    yield "ephemeral-awaited", scratch, []
    yield "ephemeral-of-another", scratch, _pair("pending-t")


def _bound_volumes() -> Iterator[tuple[str, Obj, list[Obj]]]:
    yield "volume-affinity", _using("d"), _pair("d", on="bc")
    yield "volume-affinities-conflict", _using("d", "e"), [*_pair("d", on="a"), *_pair("e", on="b")]
    yield "volume-node-is-preempted", _using("d"), [*_pair("d", on="b"), _bound("b1", "b", 4)]
    by_name = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": ["a"]}]}
    yield "volume-match-fields", _using("d"), _pair("d", nodeAffinity={"required": {"nodeSelectorTerms": [by_name]}})
    yield "volume-zone", _using("d"), _pair("d", labels={ZONE: "z2"})
    yield "volume-beta-zones", _using("d"), _pair("d", labels={_BETA_ZONE: "z1__z3"})
    yield "volume-zone-is-empty", _using("d"), _pair("d", labels={ZONE: "z3"})
    bare = _node("bare") | {"metadata": {"name": "bare"}}
    yield "volume-zone-spares-bare-node", _using("d"), [*_pair("d", labels={ZONE: "z3"}), bare]
    single = _pair("d", modes=_ONE_POD)
    yield "one-pod-claim-is-free", _using("d"), single
    yield "one-pod-claim-is-used", _using("d"), [*single, _using("d", pod=_bound("b1", "b", 1, "high"))]
    users = [_bound("a1", "a", 1), _using("d", pod=_bound("b1", "b", 1)), _bound("b2", "b", 1)]
    yield "one-pod-claim-is-preempted", _using("d"), [*single, *users]
    yield "one-pod-claim-is-nominated", _using("d"), [*single, _using("d", pod=_nominee("n1", "a"))]


def _waiting_claims() -> Iterator[tuple[str, Obj, list[Obj]]]:
    local, zonal = _claim("d", "local", 2), _claim("d", "zonal")
    yield "waits-without-volumes", _using("d"), [local]
    yield "waits-for-size", _using("d"), [local, _volume("v", "local", 1, "a"), _volume("w", "local", 3, "b")]
    unfit = [
        _volume("u", "local", 2, "a", volumeMode="Block"),
        _volume("v", "local", 2, "b", accessModes=["ReadOnlyMany"]),
        _volume("w", "local", 2, "c", "Released"),
        _volume("x", "local", 2, claimRef={"namespace": "default", "name": "other"}),
    ]
    yield "waits-among-unfit-volumes", _using("d"), [local, *unfit]
    fast = [_volume("v", "local", 1, "a"), _volume("w", "local", 1, "c", labels={"speed": "fast"})]
    yield "waits-for-labels", _using("d"), [_claim("d", "local", selector={"matchLabels": {"speed": "fast"}}), *fast]
    reserved = _volume("v", "local", 2, "c", claimRef={"namespace": "default", "name": "d"})
    yield "waits-for-reserved-volume", _using("d"), [local, reserved, _volume("w", "local", 2, "a")]
    sizes = [("a", 3), ("b", 1), ("b", 2), ("c", 1), ("c", 1)]
    disks = [_volume(f"v{index}", "local", size, node) for index, (node, size) in enumerate(sizes)]
    yield "waits-for-two-volumes", _using("d", "e"), [local, _claim("e", "local"), *disks]
    yield "waits-and-is-bound-elsewhere", _using("d", "e"), [zonal, *_pair("e", on="a")]
    yield "provisions-in-topology", _using("d"), [zonal]
    yield "provisions-or-takes-volume", _using("d"), [zonal, _volume("v", "zonal", 1, "a")]
    selected = {"annotations": {"volume.kubernetes.io/selected-node": "b"}}
    yield "provisions-on-selected-node", _using("d"), [_claim("d", "anywhere", meta=selected)]
    yield "selected-node-is-outside-topology", _using("d"), [_claim("d", "zonal", meta=selected)]


def _attach_limits() -> Iterator[tuple[str, Obj, list[Obj]]]:
    limits = [_limit("a", 1), _limit("b", 2), _limit("c", 0), *_pair("d"), *_pair("e")]
    holder = _using("e", pod=_bound("a1", "a", 1, "high"))
    yield "attach-limit", _using("d"), [*limits, holder]
    yield "attach-limit-shares-volume", _using("e"), [*limits, holder]
    yield "attach-limit-counts-new-claims", _using("d", "e", "f"), [*limits, _claim("f", "anywhere")]
    yield "attach-limit-is-preempted", _using("d", "f"), [*limits, *_pair("f"), _using("e", pod=_bound("b1", "b", 1))]
    spec = {"attacher": _DRIVER, "nodeName": "a", "source": {"persistentVolumeName": "pv-e"}}
    yield "attach-limit-counts-attachments", _using("d"), [*limits, make(_STORAGE, "VolumeAttachment", "e", spec=spec)]


def _limit_ranges() -> Iterator[tuple[str, Obj, list[Obj]]]:
    for name, resources, limit in (
        ("default-request", {}, {"defaultRequest": {"cpu": "3"}, "default": {"cpu": "5", "memory": "1Gi"}}),
        ("max", {}, {"max": {"cpu": "5"}, "min": {"cpu": "1"}}),
        ("min", {}, {"min": {"cpu": "2"}}),
        ("own-limit", {"limits": {"cpu": "2"}}, {"defaultRequest": {"cpu": "1", "memory": "3Gi"}}),
    ):
        pod = _pending(1, containers=[{"name": "c", "image": "app:1", "resources": resources}])
        spec = {"limits": [{"type": "Container", **limit}]}
        yield f"limit-range-{name}", pod, [make("v1", "LimitRange", "range", {"namespace": "default"}, spec=spec)]


def storage_cases() -> Iterator[Obj]:
    in_z2 = [{"matchLabelExpressions": [{"key": ZONE, "values": ["z2"]}]}]
    classes = [_class("local", "kubernetes.io/no-provisioner"), _class("zonal", allowedTopologies=in_z2)]
    # The idle claim and volume show that the dump holds their kinds.
    common = [*_CLASSES, _node("a"), _node("b"), _node("c", "z2"), *classes, _class("anywhere"), *_pair("idle")]
    for name, pod, objects in (*_claims(), *_bound_volumes(), *_waiting_claims(), *_attach_limits(), *_limit_ranges()):
        yield {"name": name, "config": CONFIG_HEADER, "objects": common + objects, "pod": pod}
