"""PersistentVolumeClaims, and the volumes and classes that the claims of a pod lead to."""

from typing import Any

from ....core.frozen import Frozen, Record
from ....dsl.environment import SELECTOR
from ....dsl.terms.types import (
    BOOL,
    BYTES,
    TEXT,
    Field,
    List,
    Text,
    maybe,
    record,
)
from ... import model, wire
from ...facts import Fact
from ...model import ClaimUse, Records, Snapshot
from ...store import KeyPath
from ...table import Key, Table
from ...wire import ClaimSpec, Object
from .. import constraints
from ..kind import Kind
from .storage import (
    CLASS_ANNOTATION,
    CLASSES,
    DRIVERS,
    PHASES,
    STORED,
    VOLUME,
    VOLUMES,
    Status,
    access,
    has_claims,
    storage_size,
)

_BOUND_ANNOTATION = "pv.kubernetes.io/bind-completed"
_NODE_ANNOTATION = "volume.kubernetes.io/selected-node"


class PersistentVolumeClaim(Object, frozen=True):
    spec: ClaimSpec = ClaimSpec()
    status: Status = Status()


def _stored_claim(written: PersistentVolumeClaim) -> Record:
    stored = written.metadata.creation_timestamp is not None or bool(written.status.phase)
    return _claim(written.metadata, written.spec, "stored" if stored else "manifest", written.status.phase)


def planned_claim(template: wire.ClaimTemplate, path: KeyPath) -> Record:
    return _claim(template.metadata, template.spec, "template", path=path)


def _claim(metadata: wire.Metadata, spec: wire.ClaimSpec, origin: str, phase: str = "", path: KeyPath = ()) -> Record:
    owners = (owner.name for owner in metadata.owner_references if owner.kind == "Pod" and wire.is_on(owner.controller))
    completed = _BOUND_ANNOTATION in metadata.annotations or phase == "Bound"
    return Frozen[Any](
        origin=origin,
        owner=next(owners, ""),
        terminating=metadata.deletion_timestamp is not None,
        phase=phase or "Pending",
        bound=bool(spec.volume_name) and completed,
        volume_name=spec.volume_name,
        class_name=metadata.annotations.get(CLASS_ANNOTATION, spec.storage_class_name),
        selected_node=metadata.annotations.get(_NODE_ANNOTATION),
        selector=constraints.label_selector(spec.selector, (*path, "spec", "selector")),
        size=storage_size(spec.resources.requests, (*path, "spec", "resources", "requests")),
        **access(spec),
    )


_ABSENT = _claim(wire.Metadata(), wire.ClaimSpec(storage_class_name=""), "absent")
CLAIMS = Kind(
    "",
    "v1",
    "persistentvolumeclaims",
    PersistentVolumeClaim,
    _stored_claim,
    in_bundle=("pvcs",),
    in_simulator="pvcs",
    applied=lambda old, new: new if new["origin"] == "stored" else old,  # its manifest does not unbind it
    annotations=(CLASS_ANNOTATION, _BOUND_ANNOTATION, _NODE_ANNOTATION),
    words=PHASES,
    needed_by=has_claims,
)
KINDS = (CLAIMS,)


def _default_class(classes: Table[model.StorageClass]) -> str:
    """The newest of those that are marked, then the first by name; empty with none."""
    marked = [(-(one.created_at or 0), name) for (_, name), one in classes.items() if one.is_default]
    return min(marked)[1] if marked else ""


def _reserved_for(_: Key, volume: Record) -> tuple[str, str]:
    return volume["class_name"], volume["claim"]


def _listed(volumes: Table[Record]) -> Records:
    return tuple(volumes.values())


def resolved(snapshot: Snapshot, use: ClaimUse) -> Record:
    """A pod's claim, with its volume and class. A template counts only where the claim does not exist yet."""
    found = CLAIMS.get(snapshot, use.name, use.namespace) or use.template or _ABSENT
    class_name = found["class_name"]
    if class_name is None:
        class_name = "" if found["origin"] == "stored" else CLASSES.of(snapshot).derived(_default_class)
    candidates: Records = ()
    if not found["volume_name"] and found is not _ABSENT:
        for claim in (f"{use.namespace}/{use.name}", ""):
            candidates += VOLUMES.grouped(snapshot, _reserved_for, (class_name, claim)).derived(_listed)
    return Frozen[Any](
        found,
        name=use.name,
        namespace=use.namespace,
        ephemeral_of=use.ephemeral_of,
        class_name=class_name,
        storage_class=_class_record(snapshot, class_name),
        volume=VOLUMES.get(snapshot, found["volume_name"]),
        candidates=candidates,
    )


def _class_record(snapshot: Snapshot, name: str) -> Record | None:
    if (found := CLASSES.get(snapshot, name)) is None:
        return None
    tracked = (driver := DRIVERS.get(snapshot, found.provisioner)) is not None and wire.is_on(driver.storage_capacity)
    return Frozen[Any](
        provisioner=found.provisioner, waits=found.waits, topologies=found.topologies, tracks_capacity=tracked
    )


STORAGE_CLASS = record(
    "StorageClass",
    provisioner=Field(TEXT, "`provisioner`"),
    waits=Field(BOOL, "`volumeBindingMode` is `WaitForFirstConsumer`"),
    topologies=Field(List(SELECTOR), "`allowedTopologies`"),
    tracks_capacity=Field(BOOL, "`storageCapacity` of the provisioner's CSIDriver"),
)
CLAIM = record(
    "Claim",
    **STORED,
    namespace=Field(TEXT, "its namespace"),
    origin=Field(
        Text(("stored", "manifest", "template", "absent")),
        "it is in the cluster, is still to be applied, is still to be created by a controller, or was not found",
    ),
    ephemeral_of=Field(TEXT, "the name of the pod, if it has the claim as an ephemeral volume; else empty"),
    owner=Field(TEXT, "the name of the pod that controls it; empty with none"),
    phase=Field(TEXT, "`status.phase`, else `Pending`"),
    size=Field(BYTES, "the storage that it requests"),
    selector=maybe(SELECTOR, "`spec.selector`"),
    bound=Field(BOOL, "its binding to `volume_name` is complete"),
    volume_name=Field(TEXT, "`spec.volumeName`; empty if unset"),
    volume=maybe(VOLUME, "the PersistentVolume of that name"),
    class_name=Field(TEXT, "the name of its StorageClass, or of the default one if it is not stored yet"),
    storage_class=maybe(STORAGE_CLASS, "the class of that name"),
    selected_node=maybe(TEXT, "the node for which its volume is being provisioned"),
    candidates=Field(
        List(VOLUME), "without a `volume_name`: the volumes of its class whose `claim` names it, then those with none"
    ),
)
RECORDS = (CLAIM, STORAGE_CLASS)

FACTS = (
    Fact(
        "Pod",
        "volume_claims",
        List(TEXT),
        "the names of its PersistentVolumeClaims, ephemeral ones included",
        value=lambda _, pod: tuple([use.name for use in pod.claim_uses]),
        reads=("Pod.claim_uses",),
    ),
    Fact(
        "Pod",
        "claims",
        List(CLAIM),
        "those claims, with their volumes and classes",
        value=lambda view, pod: tuple([resolved(view.objects, use) for use in pod.claim_uses]),
        reads=("Pod.claim_uses", "PersistentVolumeClaim", "PersistentVolume", "StorageClass", "CSIDriver"),
    ),
    Fact("Pod", "in_tree_disks", List(TEXT), "its inline disks of in-tree plugins, such as `data: iscsi`"),
)
