"""Nodes, and what they are together."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from ...core.frozen import EMPTY, Frozen, Record
from ...dsl.terms.types import (
    BOOL,
    BYTES,
    INT,
    LABELS,
    NODE,
    RESOURCES,
    TEXT,
    Field,
    List,
    Map,
    record,
)
from .. import model, wire
from ..facts import Fact, View
from ..model import Amounts
from ..wire import (
    Flag,
    Object,
    Part,
    Quantities,
    Taint,
    Time,
)
from . import constraints
from .kind import Json, Kind
from .requests import amounts, exact

# `--anonymize` keeps these names.
_FEATURES = ("RestartAllContainersOnContainerExits", "UserNamespacesHostNetworkSupport", "VolumeBindMountOptions")
_MOST_AMENDED = 200  # images; for each, the nodes may have to be searched


class NodeSpec(Part, frozen=True):
    unschedulable: Flag = False
    taints: tuple[Taint, ...] = ()


class Image(Part, frozen=True):
    names: tuple[str, ...] = ()
    size_bytes: wire.Int64 = 0


class NodeCondition(Part, frozen=True):
    last_heartbeat_time: Time | None = None
    last_transition_time: Time | None = None


class Address(Part, frozen=True):
    address: str = ""


class NodeInfo(Part, frozen=True):
    kubelet_version: str = ""
    container_runtime_version: Any = ""


class NodeStatus(Part, frozen=True):
    capacity: Quantities = EMPTY
    allocatable: Quantities | None = None
    images: tuple[Image, ...] = ()
    conditions: tuple[NodeCondition, ...] = ()
    addresses: tuple[Address, ...] = ()
    node_info: NodeInfo = NodeInfo()
    declared_features: tuple[str, ...] = ()


class Node(Object, frozen=True):
    spec: NodeSpec = NodeSpec()
    status: NodeStatus = NodeStatus()


def _node(node: Node) -> model.Node:
    def room(quantities: wire.Quantities, key: str) -> Amounts:
        return amounts(exact(quantities, ("status", key)), ("status", key), keep_zeros=True)

    capacity, allocatable = room(node.status.capacity, "capacity"), node.status.allocatable
    return model.Node(
        name=node.metadata.name,
        uid=node.metadata.uid,
        labels=Frozen(node.metadata.labels),
        annotations=Frozen(node.metadata.annotations),
        unschedulable=wire.is_on(node.spec.unschedulable),
        taints=constraints.taints(node.spec.taints, ("spec", "taints")),
        capacity=capacity,
        allocatable=capacity if allocatable is None else room(allocatable, "allocatable"),
        images=Frozen({name: image.size_bytes for image in node.status.images for name in image.names}),
        declared_features=node.status.declared_features,
        addresses=tuple(each.address for each in node.status.addresses),
    )


def _with_known_taints(node: Node) -> tuple[Node, str]:
    taints = (t if t.effect in constraints.EFFECTS else replace(t, effect="NoSchedule") for t in node.spec.taints)
    return replace(node, spec=replace(node.spec, taints=tuple(taints))), "the taint counts as `NoSchedule`"


def _trim(_: Node, saved: Json) -> None:
    saved.get("status", {}).pop("nodeInfo", None)  # the stamp has the numbers of the newest kubelet


NODES = Kind(
    "",
    "v1",
    "nodes",
    Node,
    _node,
    namespaced=False,
    is_required=True,
    in_bundle=("nodes",),
    in_simulator="nodes",
    trim=_trim,
    words={"declaredFeatures": _FEATURES},
    repair=_with_known_taints,
)
KINDS = (NODES,)


def _images(view: View, _: object) -> Record:
    sizes: dict[str, int] = {}
    holders: Counter[str] = Counter()
    for node in reversed(view.nodes):
        sizes |= node.images
        holders.update(node.images.keys())
    return Frozen((name, Frozen(size=size, holders=holders[name])) for name, size in sizes.items())


def _amended_images(view: View, images: Record, replaced: Sequence[tuple[model.Node, model.Node]]) -> Record | None:
    gained = [pair for old, new in replaced for pair in new.images.items() - old.images.items()]
    lost = Counter(name for old, new in replaced for name, _ in old.images.items() - new.images.items())
    if len(gained) + len(lost) > _MOST_AMENDED:
        return None
    amended = Frozen(images)
    for name in lost.keys() | dict(gained):
        sizes, before = [size for own, size in gained if own == name], amended.pop(name, None)
        if holders := (before["holders"] if before else 0) + len(sizes) - lost[name]:
            known = {*sizes, before["size"]} if before else set(sizes)
            is_plain = len(known) == 1 and name not in lost
            size = known.pop() if is_plain else next(node.images[name] for node in view.nodes if name in node.images)
            amended[name] = Frozen(size=size, holders=holders)
    return amended


IMAGE = record(
    "Image",
    size=Field(BYTES, "as reported by the first node, in name order, that holds it"),
    holders=Field(INT, "how many nodes hold it"),
)
RECORDS = (IMAGE,)

FACTS = (
    Fact("Node", "name", TEXT, "the node's name", changes="never"),
    Fact(
        "Node",
        "position",
        INT,
        "its place in the snapshot as given, from 0",
        value=lambda view, node: view.position(node),
        reads=("Node",),
    ),
    Fact("Node", "labels", LABELS, "its labels", changes="never"),
    Fact("Node", "annotations", LABELS, "its annotations"),
    Fact(
        "Node",
        "fields",
        LABELS,
        "what `matchFields` selects on: `metadata.name`",
        value=lambda _, node: Frozen({"metadata.name": node.name}),
        reads=("Node.name",),
        changes="never",
    ),
    Fact("Node", "unschedulable", BOOL, "it is cordoned"),
    Fact("Node", "capacity", RESOURCES, "`status.capacity`"),
    Fact("Node", "allocatable", RESOURCES, "`status.allocatable`"),
    Fact("Node", "images", Map(BYTES), "the size of each image that it holds, by name"),
    Fact("Node", "declared_features", List(TEXT), "`status.declaredFeatures`"),
    Fact("Cluster", "size", INT, "the number of nodes", value=lambda view, _: len(view.nodes), reads=("Node",)),
    Fact(
        "Cluster",
        "nodes",
        List(NODE),
        "every node, in name order",
        value=lambda view, _: tuple(view.nodes),
        reads=("Node",),
    ),
    Fact(
        "Cluster",
        "images",
        Map(IMAGE),
        "every image that a node holds, by name",
        value=_images,
        reads=("Node", "Node.images"),
        amended=_amended_images,
    ),
)
