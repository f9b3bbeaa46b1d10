"""ResourceSlices, which list the devices that drivers offer, and the DeviceTaintRules that taint them."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ....core.frozen import EMPTY, Frozen, Record
from ....dsl.terms.types import BOOL, INT, LABELS, TEXT, Field, List, Map, record
from ... import wire
from ...facts import DeviceList, Fact
from ...model import Pod, Records, Snapshot
from ...store import KeyPath, given
from ...table import Table
from ...wire import Count, Flag, Int64, NodeSelector, Object, Part, Quantity, Taint
from ..constraints import required_terms
from ..kind import Kind
from ..requests import exact

GROUP = "resource.k8s.io"
DeviceId = tuple[str, str, str]  # a driver, a pool and a name
CounterId = tuple[str, str]  # a set of its pool, and a name


class Attribute(Part, frozen=True):
    int: Int64 | None = None
    bool: Flag | None = None
    string: str | None = None
    version: str | None = None


class ValidRange(Part, frozen=True):
    min: Quantity = None
    max: Quantity = None
    step: Quantity = None


class RequestPolicy(Part, frozen=True):
    default: Quantity = None
    valid_values: tuple[Quantity, ...] = ()
    valid_range: ValidRange = ValidRange()


class Amount(Part, frozen=True):
    value: Quantity = None
    request_policy: RequestPolicy | None = None


class CounterSet(Part, frozen=True):
    name: str = ""
    counter_set: str = ""  # its name, where a device draws on it
    counters: dict[str, Amount] = EMPTY


class Reach(Part, frozen=True):
    node_name: str = ""
    node_selector: NodeSelector | None = None
    all_nodes: Flag = False


class BasicDevice(Reach, frozen=True):
    attributes: dict[str, Attribute] = EMPTY
    capacity: dict[str, Amount | str] = EMPTY  # up to 1.31 it is the quantity itself
    taints: tuple[Taint, ...] = ()
    consumes_counters: tuple[CounterSet, ...] = ()
    allow_multiple_allocations: Flag = False
    binds_to_node: Flag = False
    binding_conditions: tuple[str, ...] = ()


class WrittenDevice(BasicDevice, frozen=True):
    name: str = ""
    basic: BasicDevice | None = None  # v1beta1


class SlicePool(Part, frozen=True):
    name: str = ""
    generation: Int64 = 0
    resource_slice_count: Count = 1


class SliceSpec(Reach, frozen=True):
    driver: str = ""
    pool: SlicePool = SlicePool()
    per_device_node_selection: Flag = False
    devices: tuple[WrittenDevice, ...] = ()
    shared_counters: tuple[CounterSet, ...] = ()


class ResourceSlice(Object, frozen=True):
    spec: SliceSpec = SliceSpec()


class DeviceSelector(Part, frozen=True):
    driver: str = ""
    pool: str = ""
    device: str = ""


class TaintRuleSpec(Part, frozen=True):
    device_selector: DeviceSelector | None = None
    taint: Taint = Taint()


class DeviceTaintRule(Object, frozen=True):
    spec: TaintRuleSpec = TaintRuleSpec()


class Capacity(Struct, frozen=True):
    """In thousandths, with the policy by which a request for a share of it is rounded."""

    value: int
    default: int | None = None
    values: tuple[int, ...] = ()
    min: int | None = None
    max: int | None = None
    step: int | None = None


class Device(Struct, frozen=True, gc=False):
    id: DeviceId
    attributes: Mapping[str, Attribute]
    capacity: Mapping[str, Capacity]
    node_name: str
    node_terms: Records | None  # with neither, every node reaches it
    taints: Records = ()
    consumes: tuple[tuple[CounterId, int], ...] = ()
    is_shared: bool = False
    binds_to_node: bool = False
    waits: bool = False  # it has binding conditions

    def attribute(self, name: str) -> Attribute | None:
        return self.attributes.get(name) or self.attributes.get(name.removeprefix(f"{self.id[0]}/"))

    def capacity_named(self, name: str) -> Capacity | None:
        return self.capacity.get(name) or self.capacity.get(name.removeprefix(f"{self.id[0]}/"))


class Slice(Struct, frozen=True):
    name: str
    driver: str
    pool: SlicePool
    node_name: str
    node_terms: Records | None
    is_per_device: bool
    devices: tuple[Device, ...]
    counters: tuple[tuple[CounterId, int], ...]


def _capacity(written: Amount | str, name: str, path: KeyPath) -> Capacity:
    def read(quantity: Quantity) -> int:
        return exact({name: quantity}, path)[name]

    if isinstance(written, str):
        return Capacity(read(written))
    if (policy := written.request_policy) is None:
        return Capacity(read(written.value))
    given = (policy.default, policy.valid_range.min, policy.valid_range.max, policy.valid_range.step)
    default, least, most, step = (None if each is None else read(each) for each in given)
    return Capacity(read(written.value), default, tuple(map(read, policy.valid_values)), least, most, step)


def _counters(sets: tuple[CounterSet, ...], path: KeyPath) -> tuple[tuple[CounterId, int], ...]:
    return tuple(
        ((one.counter_set or one.name, name), _capacity(amount, name, (*path, index, "counters")).value)
        for index, one in enumerate(sets)
        for name, amount in one.counters.items()
    )


def _taints(taints: tuple[Taint, ...]) -> Records:
    """Any other effect only informs."""
    barring = (each for each in taints if each.effect in ("NoSchedule", "NoExecute"))
    return tuple([Frozen(key=each.key, value=each.value, effect=each.effect) for each in barring])


def _slice(written: ResourceSlice) -> Slice:
    spec, devices = written.spec, []
    driver, pool = given(spec.driver, ("spec", "driver")), given(spec.pool.name, ("spec", "pool", "name"))
    terms, is_per_device = required_terms(spec.node_selector, ("spec",)), wire.is_on(spec.per_device_node_selection)
    for index, entry in enumerate(spec.devices):
        at: KeyPath = ("spec", "devices", index)
        one, at = (entry.basic, (*at, "basic")) if entry.basic else (entry, at)
        devices.append(
            Device(
                (driver, pool, entry.name),
                one.attributes,
                {name: _capacity(amount, name, (*at, "capacity")) for name, amount in one.capacity.items()},
                one.node_name if is_per_device else spec.node_name,
                required_terms(one.node_selector, at) if is_per_device else terms,
                _taints(one.taints) if one.taints else (),
                _counters(one.consumes_counters, (*at, "consumesCounters")) if one.consumes_counters else (),
                wire.is_on(one.allow_multiple_allocations),
                wire.is_on(one.binds_to_node),
                bool(one.binding_conditions),
            )
        )
    counters = _counters(spec.shared_counters, ("spec", "sharedCounters"))
    return Slice(written.metadata.name, driver, spec.pool, spec.node_name, terms, is_per_device, (*devices,), counters)


def _taint_rule(written: DeviceTaintRule) -> tuple[DeviceId, Records]:
    """An empty part of the id stands for any. A rule without a selector taints nothing."""
    if (selector := written.spec.device_selector) is None:
        return ("", "", ""), ()
    return (selector.driver, selector.pool, selector.device), _taints((written.spec.taint,))


def _has_claims(_: Snapshot, pods: Sequence[Pod], fact: str) -> bool:
    return fact == "Pod.device_claims" and any(pod.device_uses for pod in pods)


# A selector is a program that names drivers, attributes and values, and would no longer match them once renamed.
SHARED: dict[str, Any] = {"can_be_renamed": False, "needed_by": _has_claims}
SLICES = Kind(
    GROUP, "v1", "resourceslices", ResourceSlice, _slice, namespaced=False, dumped_with="DeviceClass", **SHARED
)
TAINT_RULES = Kind(GROUP, "v1", "devicetaintrules", DeviceTaintRule, _taint_rule, namespaced=False, **SHARED)
KINDS = (SLICES, TAINT_RULES)


def slice_on(node_name: str, like: Slice) -> Slice:
    """For a copy of its node, in a pool of that copy's own."""
    pool = replace(like.pool, name=f"{node_name}/{like.pool.name}")
    devices = (replace(one, id=(like.driver, pool.name, one.id[2]), node_name=node_name) for one in like.devices)
    return replace(like, node_name=node_name, pool=pool, devices=tuple(devices))


def features_used(slices: Table[Slice]) -> tuple[str, ...]:
    devices = [device for one in slices.values() for device in one.devices]
    used = {
        "taints": any(device.taints for device in devices),
        "shares": any(device.is_shared for device in devices),
        "partitions": any(one.counters or one.is_per_device for one in slices.values()),
        "binding_conditions": any(device.waits for device in devices),
    }
    return tuple([name for name, is_used in used.items() if is_used])


def device_record(device: Device, holders: tuple[str, ...]) -> Record:
    def text(one: Attribute) -> str:
        number = one.int if one.bool is None else str(wire.is_on(one.bool)).lower()
        return one.string or one.version or ("" if number is None else str(number))

    return Frozen[Any](
        zip(("driver", "pool", "name"), device.id, strict=True),
        attributes=Frozen({name: text(one) for name, one in device.attributes.items()}),
        capacity=Frozen({name: one.value // 1000 for name, one in device.capacity.items()}),
        free=not holders,
        holders=holders,
    )


DEVICE = record(
    "Device",
    driver=Field(TEXT, "its driver"),
    pool=Field(TEXT, "the name of its pool"),
    name=Field(TEXT, "its name in that pool"),
    attributes=Field(LABELS, "its attributes as text, by their names in the slice"),
    capacity=Field(Map(INT), "its capacities, in whole units such as bytes"),
    free=Field(BOOL, "no claim holds it, or a share of it"),
    holders=Field(List(TEXT), "the pods that hold it, as `namespace/name`; a claim that no pod uses stands for itself"),
)
RECORDS = (DEVICE,)
FACTS = (
    Fact(
        "Node",
        "devices",
        List(DEVICE),
        "the devices that ResourceSlices offer to it; preemption's trials free none",
        placed=DeviceList(),
        reads=("placement", "ResourceSlice", "ResourceClaim"),
    ),
)
