"""The volumes that are attached to a node, and how many it can take."""

from ....core.frozen import EMPTY, Frozen
from ....dsl.terms.types import (
    INT,
    TEXT,
    Field,
    List,
    Map,
    record,
)
from ...facts import Fact
from ...model import Records, Snapshot
from ...table import Key
from ...wire import (
    Count,
    Object,
    Part,
    is_on,
)
from ..kind import Kind
from .claims import CLAIMS
from .storage import CLASSES, DRIVERS, VOLUMES, has_claims
from .supply import CAPACITIES


class DriverLimit(Part, frozen=True):
    count: Count | None = None


class NodeDriver(Part, frozen=True):
    name: str = ""
    allocatable: DriverLimit = DriverLimit()


class CSINodeSpec(Part, frozen=True):
    drivers: tuple[NodeDriver, ...] = ()


class CSINode(Object, frozen=True):
    spec: CSINodeSpec = CSINodeSpec()


class AttachmentSource(Part, frozen=True):
    persistent_volume_name: str = ""


class AttachmentSpec(Part, frozen=True):
    attacher: str = ""
    node_name: str = ""
    source: AttachmentSource = AttachmentSource()


class VolumeAttachment(Object, frozen=True):
    spec: AttachmentSpec = AttachmentSpec()


def _drivers(written: CSINode) -> Frozen[int | None]:
    return Frozen((one.name, one.allocatable.count) for one in written.spec.drivers)


def _attach_limits(snapshot: Snapshot, node_name: str) -> Frozen[int]:
    drivers = CSI_NODES.get(snapshot, node_name)
    return Frozen((name, count) for name, count in drivers.items() if count is not None) if drivers else EMPTY


def _required_drivers(snapshot: Snapshot) -> tuple[str, ...]:
    drivers = DRIVERS.by_name(snapshot).items()
    return tuple(sorted(name for name, spec in drivers if is_on(spec.prevent_pod_scheduling_if_missing)))


def _attachment(written: VolumeAttachment) -> tuple[str, str, str]:
    return written.spec.node_name, written.spec.attacher, written.spec.source.persistent_volume_name


CSI_NODES = Kind("storage.k8s.io", "v1", "csinodes", CSINode, _drivers, namespaced=False, needed_by=has_claims)
ATTACHMENTS = Kind(
    "storage.k8s.io", "v1", "volumeattachments", VolumeAttachment, _attachment, namespaced=False, needed_by=has_claims
)
KINDS = (CSI_NODES, ATTACHMENTS)
_STORAGE_KINDS = [kind.name for kind in (CLAIMS, VOLUMES, CLASSES, CSI_NODES, DRIVERS, ATTACHMENTS, CAPACITIES)]


def _node_of(_: Key, attachment: tuple[str, str, str]) -> str:
    return attachment[0]


def _attachments(snapshot: Snapshot, node_name: str) -> Records:
    attached = ATTACHMENTS.grouped(snapshot, _node_of, node_name).values()
    volumes = ((driver, VOLUMES.get(snapshot, name)) for _, driver, name in attached)
    return tuple(Frozen(driver=driver, handle=one["handle"]) for driver, one in volumes if one and one["handle"])


def unknown_kinds(snapshot: Snapshot) -> Frozen[str]:
    """The storage kinds of which the snapshot may lack objects, each with the cause."""
    coverage = snapshot.coverage
    causes = dict.fromkeys(snapshot.set_aside_kinds, "one was set aside")
    return Frozen(
        (name, causes.get(name) or coverage.unread.get(name, "not in the snapshot"))
        for name in _STORAGE_KINDS
        if name in causes or name not in coverage.listed
    )


ATTACHMENT = record(
    "Attachment",
    driver=Field(TEXT, "`spec.attacher`"),
    handle=Field(TEXT, "what that driver calls the volume"),
)

RECORDS = (ATTACHMENT,)

FACTS = (
    Fact(
        "Node",
        "attach_limits",
        Map(INT),
        "how many volumes each CSI driver can attach, from its CSINode",
        value=lambda view, node: _attach_limits(view.objects, node.name),
        reads=("Node.name", "CSINode"),
    ),
    Fact(
        "Node",
        "drivers",
        List(TEXT),
        "the CSI drivers that its CSINode lists",
        value=lambda view, node: tuple(CSI_NODES.get(view.objects, node.name) or ()),
        reads=("Node.name", "CSINode"),
    ),
    Fact(
        "Cluster",
        "required_drivers",
        List(TEXT),
        "the CSIDrivers that set `preventPodSchedulingIfMissing`",
        value=lambda view, _: _required_drivers(view.objects),
        reads=("CSIDriver",),
    ),
    Fact(
        "Node",
        "attachments",
        List(ATTACHMENT),
        "its VolumeAttachments of CSI volumes",
        value=lambda view, node: _attachments(view.objects, node.name),
        reads=("Node.name", "VolumeAttachment", "PersistentVolume"),
    ),
    Fact(
        "Cluster",
        "unknown_kinds",
        Map(TEXT),
        "each storage kind that the snapshot is not known to hold, with the cause",
        value=lambda view, _: unknown_kinds(view.objects),
        reads=("coverage",),
    ),
)
