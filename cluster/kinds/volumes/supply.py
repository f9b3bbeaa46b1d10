"""The storage that a node can get: PersistentVolumes that nobody holds, and what CSI drivers can still provision."""

from collections.abc import Iterable, Sequence
from typing import Any

from ....core.frozen import Frozen, Record
from ....core.selectors import Selector, SelectorIndex
from ....dsl.environment import SELECTOR
from ....dsl.terms.types import BYTES, TEXT, Field, List, maybe, record
from ...facts import Fact
from ...model import Node, Pod, Records, Snapshot
from ...table import Key, Table
from ...wire import LabelSelector, Object, Quantity
from .. import constraints
from ..kind import Kind
from ..requests import amounts, exact
from .claims import resolved
from .storage import VOLUME, VOLUMES


class CSIStorageCapacity(Object, frozen=True):
    storage_class_name: str = ""
    node_topology: LabelSelector | None = None
    capacity: Quantity = None
    maximum_volume_size: Quantity = None


def _capacity(written: CSIStorageCapacity) -> Record:
    stated = {"capacity": written.capacity, "maximumVolumeSize": written.maximum_volume_size}
    sizes = amounts(exact({key: size for key, size in stated.items() if size is not None}, ()), (), keep_zeros=True)
    return Frozen[Any](
        name="/".join(CAPACITIES.key(written)),
        class_name=written.storage_class_name,
        topology=constraints.label_selector(written.node_topology, ("nodeTopology",)),
        size=sizes.get("capacity"),
        largest_volume=sizes.get("maximumVolumeSize"),
    )


def _may_provision(snapshot: Snapshot, pods: Sequence[Pod], _: str) -> bool:
    claims = (resolved(snapshot, use) for pod in pods for use in pod.claim_uses)
    return any(not one["volume_name"] and (one["storage_class"] or {}).get("tracks_capacity") for one in claims)


CAPACITIES: Kind[CSIStorageCapacity, Record] = Kind(
    "storage.k8s.io", "v1", "csistoragecapacities", CSIStorageCapacity, _capacity, needed_by=_may_provision
)
KINDS = (CAPACITIES,)


class _Reach:
    """Things with their selectors of nodes, any one of which must match."""

    def __init__(self, things: Iterable[tuple[Record, Selector | None]]) -> None:
        pairs = sorted(things, key=lambda pair: pair[0]["name"])
        self._things, self._index = [thing for thing, _ in pairs], SelectorIndex().add(own for _, own in pairs)
        self._known: dict[tuple[int, ...], Records] = {}  # nodes of one zone share a list

    def of(self, node: Node) -> Records:
        places = tuple(sorted(self._index.matching(node.labels)))
        if places not in self._known:
            self._known[places] = tuple(dict.fromkeys(self._things[place] for place in places))
        return self._known[places]


def _is_claimed(_: Key, volume: Record) -> bool:
    return bool(volume["claim"])


def _reach(volumes: Table[Record]) -> _Reach:
    return _Reach((one, selector) for one in volumes.values() for selector in _selectors(one))


def _selectors(volume: Record) -> list[Selector]:
    """Only a node's labels are matched, and an empty term matches nothing."""
    terms = volume["node_terms"]
    return [()] if terms is None else [term["labels"] for term in terms if term["labels"] or term["fields"]]


def _provisionable(capacities: Table[Record]) -> _Reach:
    return _Reach((one, one["topology"]) for one in capacities.values())


def capacities_of(snapshot: Snapshot, node: Node) -> Records:
    return CAPACITIES.of(snapshot).derived(_provisionable).of(node)


CAPACITY = record(
    "StorageCapacity",
    name=Field(TEXT, "its `namespace/name`"),
    class_name=Field(TEXT, "`storageClassName`"),
    topology=maybe(SELECTOR, "`nodeTopology`"),
    size=maybe(BYTES, "`capacity`"),
    largest_volume=maybe(BYTES, "`maximumVolumeSize`"),
)
RECORDS = (CAPACITY,)
FACTS = (
    Fact(
        "Node",
        "unclaimed_volumes",
        List(VOLUME),
        "the PersistentVolumes without a `claimRef` whose node affinity its labels match, by name",
        value=lambda view, node: VOLUMES.grouped(view.objects, _is_claimed, False).derived(_reach).of(node),
        reads=("Node.labels", "PersistentVolume"),
    ),
    Fact(
        "Node",
        "storage_capacities",
        List(CAPACITY),
        "the CSIStorageCapacities whose `nodeTopology` its labels match, by name",
        value=lambda view, node: capacities_of(view.objects, node),
        reads=("Node.labels", "CSIStorageCapacity"),
    ),
)
