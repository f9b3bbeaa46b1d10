"""Volcano's PodGroups and Queues."""

from ...core.frozen import EMPTY, Frozen
from ...dsl.terms.types import (
    RESOURCES,
    List,
)
from .. import model, wire
from ..facts import Fact
from ..model import GROUP_ANNOTATION, Amounts
from ..store import KeyPath, identity
from ..wire import Count, Int32, Object, Part, Quantities
from .kind import Kind
from .requests import amounts, exact

DEFAULT_QUEUE = "default"
QUEUE_ANNOTATION = "scheduling.volcano.sh/queue-name"


class PodGroupSpec(Part, frozen=True):
    min_member: Count = 0
    min_task_member: dict[str, Count] = EMPTY
    min_resources: Quantities | None = None
    queue: str = ""
    priority_class_name: str = ""
    network_topology: Part | None = None  # of these two, only their presence is read
    sub_group_policy: tuple[Part, ...] = ()


class PodGroupStatus(Part, frozen=True):
    phase: str = ""


class PodGroup(Object, frozen=True):
    spec: PodGroupSpec = PodGroupSpec()
    status: PodGroupStatus = PodGroupStatus()


class Guarantee(Part, frozen=True):
    resource: Quantities = EMPTY


class QueueSpec(Part, frozen=True):
    weight: Count = 1
    priority: Int32 = 0
    capability: Quantities = EMPTY
    guarantee: Guarantee = Guarantee()
    parent: str = ""
    deserved: Quantities = EMPTY
    reclaimable: bool = True


class QueueStatus(Part, frozen=True):
    state: str = ""


class Queue(Object, frozen=True):
    spec: QueueSpec = QueueSpec()
    status: QueueStatus = QueueStatus()


class WrittenGroup(model.PodGroup, frozen=True):
    """A group that comes from a PodGroup or a Job, which may ask for more than is modelled."""

    unevaluated: tuple[str, ...] = ()
    owner: tuple[str, str] | None = None  # its controller's kind and name
    is_planned: bool = False  # a controller would make it


def unevaluated_parts(has_topology: bool, has_sub_groups: bool) -> tuple[str, ...]:
    return ("networkTopology",) * has_topology + ("sub-groups",) * has_sub_groups


def _amounts(quantities: wire.Quantities, *path: str) -> Amounts:
    """Volcano's controller also writes quota names here, such as `requests.cpu`, which its scheduler ignores."""
    at: KeyPath = ("spec", *path)
    read = {
        name: value for name, value in quantities.items() if not name.startswith(("requests.", "limits.", "count/"))
    }
    return amounts(exact(read, at), at, keep_zeros=True)


def _pod_group(written: PodGroup) -> model.PodGroup:
    spec = written.spec
    return WrittenGroup(
        *identity(written),
        owner=next(((one.kind, one.name) for one in written.metadata.owner_references if one.controller), None),
        queue=spec.queue or DEFAULT_QUEUE,
        min_member=spec.min_member,
        role_minimums=Frozen(spec.min_task_member),
        min_resources=None if spec.min_resources is None else _amounts(spec.min_resources, "minResources"),
        priority_class=spec.priority_class_name,
        phase=written.status.phase,
        unevaluated=unevaluated_parts(spec.network_topology is not None, bool(spec.sub_group_policy)),
        created_at=wire.seconds(written.metadata.creation_timestamp),
        annotations=Frozen(written.metadata.annotations),
    )


def _queue(written: Queue) -> model.Queue:
    return model.Queue(
        name=written.metadata.name,
        weight=written.spec.weight or 1,
        priority=written.spec.priority,
        capability=_amounts(written.spec.capability, "capability"),
        guarantee=_amounts(written.spec.guarantee.resource, "guarantee", "resource"),
        state=written.status.state or "Open",
        created_at=wire.seconds(written.metadata.creation_timestamp),
        parent=written.spec.parent,
        declared_deserved=_amounts(written.spec.deserved, "deserved"),
        reclaimable=written.spec.reclaimable,
    )


POD_GROUPS = Kind(
    "scheduling.volcano.sh",
    "v1beta1",
    "podgroups",
    PodGroup,
    _pod_group,
    annotations=(GROUP_ANNOTATION, QUEUE_ANNOTATION),
    words={"phase": ("Pending", "Inqueue", "Running", "Completed", "Succeeded", "Failed", "Unknown")},
    variables=("job", "queue"),
)
QUEUES = Kind(
    "scheduling.volcano.sh",
    "v1beta1",
    "queues",
    Queue,
    _queue,
    namespaced=False,
    words={"state": ("Open", "Closed", "Closing", "Unknown")},
    variables=("job", "queue"),
)
KINDS = (POD_GROUPS, QUEUES)

FACTS = (
    Fact(
        "Cluster",
        "queue_guarantees",
        List(RESOURCES),
        "the guarantee of each Volcano Queue",
        value=lambda view, _: tuple(queue.guarantee for queue in QUEUES.of(view.objects).values()),
        reads=("Queue",),
    ),
)
