"""The facts of a cluster, after the API server's defaulting and request arithmetic.

Amounts are integers: millicores for cpu, whole units for the rest. Times are whole seconds since 1970.
The modules of `kinds/` declare the keys of each record, and what every field means to a policy.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

import msgspec

from ..core.diagnostics import Diagnostic
from ..core.frozen import EMPTY, Frozen, Record
from ..core.selectors import Selector
from .coverage import Coverage
from .data.bindings import Bindings
from .kept_keys import KeptKeys
from .originals import BLANK, FORGOTTEN, Original
from .table import NO_OBJECTS, Group, Key, Table
from .versions import KubeVersion

HOSTNAME = "kubernetes.io/hostname"
GROUP_ANNOTATION = "scheduling.k8s.io/group-name"  # names a pod's PodGroup

Amounts = Frozen[int]
Labels = Frozen[str]
Records = tuple[Record, ...]
Share = int | str  # a count of pods, or a percentage such as "25%"


class ClaimUse(NamedTuple):
    """One of a pod's volumes that names a claim."""

    namespace: str
    name: str
    ephemeral_of: str = ""  # the pod's name, if the claim lives and dies with it
    template: Record | None = None  # the claim that a controller is still to create


class Resizes(NamedTuple):
    """A pod's request by other rules for a resize. Each takes the largest of its sums."""

    in_spec: tuple["RequestParts", ...]
    with_pod_resizes: tuple["RequestParts", ...]
    by_totals: tuple["RequestParts", ...]


class DeviceUse(NamedTuple):
    """An entry of a pod's `resourceClaims`."""

    namespace: str
    name: str
    claim: str  # empty until it has been made from the template
    template: str


class RequestParts(NamedTuple):
    """What a pod's request is summed from, in exact thousandths."""

    containers: tuple[Amounts, ...]  # in the order in which they start
    only_start: tuple[bool, ...]  # which of them end before the next one starts
    pod_level: Amounts = EMPTY
    overhead: Amounts = EMPTY
    init_count: int = 0  # how many of the containers are init containers, sidecars included
    resizes: Resizes | None = None

    @property
    def takes_defaults(self) -> bool:
        """A container omits cpu or memory, or the pod has requests of its own."""
        return bool(self.pod_level) or not all("cpu" in each and "memory" in each for each in self.containers)


class Refusal(NamedTuple):
    """Why the API server would not create a pod."""

    rule: str  # such as "ResourceQuota", "LimitRange" or "Validation"
    text: str  # a whole sentence


class Traits(NamedTuple):
    """What a ResourceQuota asks about a pod, besides its amounts."""

    priority_class: str = ""
    has_deadline: bool = False
    crosses_namespaces: bool = False
    omitted: tuple[tuple[str, str], ...] = ()  # a key such as "limits.cpu", and the first container without it


class Waiting(NamedTuple):
    """What a kubelet says of a pod that has not started."""

    reason: str  # such as "ImagePullBackOff"; empty if it has said nothing
    container: str = ""
    is_init: bool = False
    image: str = ""


class Pod(msgspec.Struct, eq=False, gc=False):
    namespace: str
    name: str
    labels: Labels = EMPTY
    annotations: Labels = EMPTY
    owner_kind: str = ""
    owner_name: str = ""
    controlled: bool = False  # that owner is its controller
    static: bool = False
    scheduler_name: str = "default-scheduler"
    priority: int = 0
    declared_priority: int | None = None
    preemption_policy: str = "PreemptLowerPriority"
    qos: str = "BestEffort"
    phase: str = "Pending"
    terminating: bool = False
    preempted: bool = False
    ready: bool = False  # a Running pod that has no Ready condition counts as ready
    ready_at: int | None = None
    restarts: int = 0  # of the container that has had most
    deletion_cost: int = 0
    node_name: str = ""
    nominated_node: str = ""
    scheduler_reason: str | None = None  # of a PodScheduled condition that is false
    scheduler_message: str | None = None
    waiting: Waiting | None = None
    created_at: int | None = None
    scheduled_at: int | None = None
    started_at: int | None = None
    initialized_at: int | None = None
    requests: Amounts = EMPTY
    limits: Amounts = EMPTY
    request_parts: RequestParts | None = None  # only if padding, a sidecar or a resize can change its requests
    overhead: Amounts = EMPTY
    container_rows: bytes = b"[]"  # as JSON, which costs little where no policy reads `containers`
    usage: Amounts = EMPTY
    metric: Record | None = None
    images: tuple[str, ...] = ()
    volume_images: tuple[str, ...] = ()
    host_ports: Records = ()  # those of a sidecar have the key `sidecar` too
    host_network: bool = False
    host_users: bool = True
    restart_actions: tuple[str, ...] = ()
    has_bind_mount_options: bool = False
    tolerations: Records = ()
    node_selector: Selector = ()
    required_node_terms: Records | None = None
    preferred_node_terms: Records = ()
    spread_constraints: Records = ()
    affinity: Records = ()
    anti_affinity: Records = ()
    preferred_affinity: Records = ()
    preferred_anti_affinity: Records = ()
    claim_uses: tuple[ClaimUse, ...] = ()
    in_tree_disks: tuple[str, ...] = ()
    has_host_path: bool = False
    resource_claims: tuple[str, ...] = ()
    pod_group: str = ""
    device_uses: tuple[DeviceUse, ...] = ()
    gates: tuple[str, ...] = ()
    unevaluated: tuple[str, ...] = ()  # what it asks of a scheduler that no policy can see
    traits: Traits = Traits()
    refusal: Refusal | None = None  # whatever else runs
    remarks: tuple[str, ...] = ()  # on what admission added to it
    assigned: Labels = EMPTY  # what `assign` blocks recorded, if a run has bound it
    pinned_to: str = ""  # the `nodeName` of its manifest, by which it goes past every scheduler
    unread: str = ""  # why it was set aside, if it was
    uid: str = ""  # empty for a pod that no API server has created, or that comes from a saved snapshot
    is_saved: bool = False  # it comes from a saved snapshot
    unsaved: frozenset[str] = frozenset()  # the facts that this lacks
    at_paths: Record = EMPTY  # the facts that are declared by their `path`
    original: Original = BLANK

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}"


class Node(msgspec.Struct, eq=False, gc=False):
    name: str
    labels: Labels = EMPTY
    annotations: Labels = EMPTY
    unschedulable: bool = False
    taints: Records = ()
    capacity: Amounts = EMPTY
    allocatable: Amounts = EMPTY
    images: Amounts = EMPTY
    declared_features: tuple[str, ...] = ()
    addresses: tuple[str, ...] = ()  # by which series of usage name it
    usage: Amounts = EMPTY
    measured_at: int | None = None
    report: Record | None = None
    pod_metrics: Records = ()
    host_applications: Records = ()
    uid: str = ""
    at_paths: Record = EMPTY
    original: Original = BLANK


@dataclass(frozen=True)
class Budget:
    """A PodDisruptionBudget."""

    namespace: str
    name: str
    selector: Selector | None
    disruptions_allowed: int = 0
    disrupted_pods: frozenset[str] = frozenset()  # by name
    min_available: Share | None = None  # both are None where a saved snapshot lacks them
    max_unavailable: Share | None = None
    always_allows_unhealthy: bool = False


class PriorityClass(msgspec.Struct, frozen=True):
    value: int
    preemption_policy: str = "PreemptLowerPriority"
    global_default: bool = False


class RuntimeClass(msgspec.Struct, frozen=True):
    overhead: Amounts = EMPTY  # in thousandths, since a pod's request is rounded only once it is summed
    node_selector: Labels = EMPTY
    tolerations: Records = ()


class StorageClass(msgspec.Struct, frozen=True):
    provisioner: str
    waits: bool
    topologies: tuple[Selector, ...]
    is_default: bool
    created_at: int | None


class PodGroup(msgspec.Struct, frozen=True):
    namespace: str
    name: str
    queue: str
    min_member: int
    role_minimums: Frozen[int] = EMPTY
    min_resources: Amounts | None = None
    priority_class: str = ""
    phase: str = ""
    created_at: int | None = None
    annotations: Labels = EMPTY


class Queue(msgspec.Struct, frozen=True):
    name: str
    weight: int = 1
    priority: int = 0
    capability: Amounts = EMPTY
    guarantee: Amounts = EMPTY
    state: str = "Open"
    created_at: int | None = None
    parent: str = ""
    declared_deserved: Amounts = EMPTY
    reclaimable: bool = True


@dataclass
class Snapshot:
    nodes: list[Node] = field(default_factory=list)  # in the order given
    pods: list[Pod] = field(default_factory=list)  # bound and pending; finished pods are left out
    tables: Mapping[str, Table[Any]] = field(default_factory=dict)  # the other objects, by the name of their kind
    finished: list[Pod] = field(default_factory=list)  # those that have ended, and still count for their PodGroup
    set_aside_kinds: frozenset[str] = frozenset()  # of which the dump has an object that is not here
    coverage: Coverage = field(default_factory=Coverage)
    observed_at: int | None = None  # the newest observation
    warnings: list[Diagnostic] = field(default_factory=list)
    asked_version: KubeVersion | None = None  # that of a run that asks about another than the cluster's
    assumed: Frozen[str] = EMPTY  # what `assume` blocks noted for the pods that a run has bound since
    inputs: Bindings = field(default_factory=Bindings)

    @property
    def version(self) -> KubeVersion:
        """That of the API server that admits new pods."""
        return self.asked_version or self.coverage.version

    def __repr__(self) -> str:
        return f"<Snapshot: {len(self.nodes)} nodes, {len(self.pods)} pods>"

    def nodes_and_pods(self) -> Iterable[Pod | Node]:
        return chain(self.nodes, self.pods, self.finished)

    def kept_keys(self) -> KeptKeys | None:
        kept = self.coverage.kept_keys
        return kept and kept.or_those_in(each.annotations for each in self.nodes_and_pods())

    def forget_originals(self) -> None:
        """Lets the dumps go, for a run in which nothing calls `field`. It changes the pods and nodes themselves."""
        for owner in self.nodes_and_pods():
            owner.original = FORGOTTEN

    def table(self, kind: str, only: Group | None = None) -> Table[Any]:
        """`only` promises that no other objects of it are read, which spares a fact the changes to those."""
        return self.tables.get(kind, NO_OBJECTS)

    def with_objects(self, kind: str, values: Mapping[Key, Any]) -> "Snapshot":
        """Another snapshot, in which these are put, or deleted where None. It shares all but that kind's table."""
        if not values:
            return replace(self)
        table = Table(self.table(kind))
        for key, value in values.items():
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        return replace(self, tables={**self.tables, kind: table})
