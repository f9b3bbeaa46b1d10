"""DeviceClasses, ResourceClaims and their templates, as they are stored."""

from dataclasses import replace as changed
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ....core.frozen import EMPTY, Frozen, Record
from ... import wire
from ...model import DeviceUse, Pod, Records, Snapshot
from ...store import FieldError, KeyPath, given, one_of
from ...table import Key
from ...wire import Count, Flag, NodeSelector, Object, Part, Quantities, Toleration
from .. import constraints
from ..kind import Kind
from ..requests import exact
from .slices import GROUP, SHARED, DeviceId

User = tuple[str, int | None, str]  # a pod's key, the time of its creation, and its node


class Cel(Part, frozen=True):
    expression: str = ""


class CelSelector(Part, frozen=True):
    cel: Cel = Cel()


class ClassSpec(Part, frozen=True):
    selectors: tuple[CelSelector, ...] = ()
    extended_resource_name: str = ""


class DeviceClass(Object, frozen=True):
    spec: ClassSpec = ClassSpec()


class CapacityRequests(Part, frozen=True):
    requests: Quantities = EMPTY


class Exactly(Part, frozen=True):
    name: str = ""
    device_class_name: str = ""
    selectors: tuple[CelSelector, ...] = ()
    allocation_mode: str = ""
    count: Count = 0
    admin_access: Flag = False
    tolerations: tuple[Toleration, ...] = ()
    capacity: CapacityRequests = CapacityRequests()


class Request(Exactly, frozen=True):
    """In v1beta1 the fields of `exactly` stand in the request itself."""

    exactly: Exactly | None = None
    first_available: tuple[Exactly, ...] = ()


class Constraint(Part, frozen=True):
    requests: tuple[str, ...] = ()
    match_attribute: str = ""
    distinct_attribute: str = ""


class Devices(Part, frozen=True):
    requests: tuple[Request, ...] = ()
    constraints: tuple[Constraint, ...] = ()


class DeviceClaimSpec(Part, frozen=True):
    devices: Devices = Devices()


class Result(Part, frozen=True):
    driver: str = ""
    pool: str = ""
    device: str = ""
    admin_access: Flag = False
    consumed_capacity: Quantities = EMPTY


class Results(Part, frozen=True):
    results: tuple[Result, ...] = ()


class AllocationResult(Part, frozen=True):
    devices: Results = Results()
    node_selector: NodeSelector | None = None


class Consumer(Part, frozen=True):
    resource: str = ""
    name: str = ""


class DeviceClaimStatus(Part, frozen=True):
    allocation: AllocationResult | None = None
    reserved_for: tuple[Consumer, ...] = ()


class ResourceClaim(Object, frozen=True):
    spec: DeviceClaimSpec = DeviceClaimSpec()
    status: DeviceClaimStatus = DeviceClaimStatus()


class TemplateSpec(Part, frozen=True):
    spec: DeviceClaimSpec = DeviceClaimSpec()


class ResourceClaimTemplate(Object, frozen=True):
    spec: TemplateSpec = TemplateSpec()


class Class(Struct, frozen=True):
    selectors: tuple[str, ...]
    resource: str
    created_at: int


class Grant(Struct, frozen=True):
    """The devices that a claim takes, each with the capacities that it uses of a shared one, and where they are."""

    devices: tuple[tuple[DeviceId, Frozen[int]], ...]
    node_terms: Records | None


class Claim(Struct, frozen=True):
    requests: Records = ()  # every alternative of each
    constraints: Records = ()
    terminating: bool = False
    grant: Grant | None = None
    reserved_for: tuple[str, ...] = ()
    users: frozenset[User] = frozenset()  # the grant ends once all of these have gone; with none, it lasts


def _selectors(selectors: tuple[CelSelector, ...], path: KeyPath) -> tuple[str, ...]:
    return tuple(given(one.cel.expression, (*path, "selectors", n, "cel")) for n, one in enumerate(selectors))


def request(name: str, one: Exactly, path: KeyPath, position: int | None = None) -> Record:
    mode = one_of(one.allocation_mode or "ExactCount", ("ExactCount", "All"), (*path, "allocationMode"))
    return Frozen[Any](
        name=name,
        position=position,
        class_name=given(one.device_class_name, (*path, "deviceClassName")),
        selectors=_selectors(one.selectors, path),
        count=None if mode == "All" else one.count or 1,
        admin_access=wire.is_on(one.admin_access),
        tolerations=constraints.tolerations(one.tolerations, (*path, "tolerations")),
        capacity=Frozen(exact(one.capacity.requests, (*path, "capacity", "requests"))),
    )


def _spec(spec: DeviceClaimSpec, path: KeyPath) -> Claim:
    requests: list[Record] = []
    for index, one in enumerate(spec.devices.requests):
        at = (*path, "devices", "requests", index)
        name = given(one.name, (*at, "name"))
        if not (one.exactly or one.first_available or one.device_class_name):
            advice = "add `exactly` with a `deviceClassName`, or `firstAvailable`"
            raise FieldError(at, "missing-field", f"the request `{name}` names no class of device", advice)
        requests += [
            request(f"{name}/{each.name}", each, (*at, "firstAvailable", n), n)
            for n, each in enumerate(one.first_available)
        ] or [request(name, one.exactly or one, (*at, "exactly") if one.exactly else at)]
    bonds = (
        Frozen[Any](requests=one.requests, attribute=attribute, distinct=not one.match_attribute)
        for one in spec.devices.constraints
        if (attribute := one.match_attribute or one.distinct_attribute)
    )
    return Claim(tuple(requests), tuple(bonds))


def _claim(written: ResourceClaim) -> Claim:
    grant, at = None, ("status", "allocation")
    if allocation := written.status.allocation:
        taking = (one for one in allocation.devices.results if not wire.is_on(one.admin_access))
        devices = tuple(
            ((one.driver, one.pool, one.device), Frozen(exact(one.consumed_capacity, at))) for one in taking
        )
        grant = Grant(devices, constraints.required_terms(allocation.node_selector, at))
    return replace(
        _spec(written.spec, ("spec",)),
        terminating=written.metadata.deletion_timestamp is not None,
        grant=grant,
        reserved_for=tuple(one.name if one.resource == "pods" else "" for one in written.status.reserved_for),
    )


def _template(written: ResourceClaimTemplate) -> Claim:
    return _spec(written.spec.spec, ("spec", "spec"))


def _class(written: DeviceClass) -> Class:
    created_at = wire.seconds(written.metadata.creation_timestamp) or 0
    return Class(_selectors(written.spec.selectors, ("spec",)), written.spec.extended_resource_name, created_at)


CLASSES = Kind(GROUP, "v1", "deviceclasses", DeviceClass, _class, namespaced=False, **SHARED)
TEMPLATES = Kind(GROUP, "v1", "resourceclaimtemplates", ResourceClaimTemplate, _template, **SHARED)
CLAIMS = Kind(
    GROUP,
    "v1",
    "resourceclaims",
    ResourceClaim,
    _claim,
    applied=lambda old, new: old if old.grant and not new.grant else new,  # its manifest does not free its devices
    **SHARED,
)
KINDS = (CLASSES, CLAIMS, TEMPLATES)


def uses_of(namespace: str, pod: wire.Pod) -> tuple[DeviceUse, ...]:
    """An entry of the status that names no claim says that none is needed."""
    made = {each.name: each.resource_claim_name for each in pod.status.resource_claim_statuses}
    return tuple(
        DeviceUse(namespace, one.name, made.get(one.name, one.resource_claim_name), one.resource_claim_template_name)
        for one in pod.spec.resource_claims
        if made.get(one.name) != ""
    )


def with_claim_users(snapshot: Snapshot) -> Snapshot:
    """Ties each allocated claim to the bound pods that use it, unless something else has reserved it too."""
    if not (CLASSES.of(snapshot) or CLAIMS.of(snapshot)):
        return snapshot
    bound = {(pod.namespace, pod.name): pod for pod in snapshot.pods if pod.node_name}
    named: dict[Key, list[Pod]] = {}
    for pod in bound.values():
        for use in pod.device_uses:
            named.setdefault((pod.namespace, use.claim), []).append(pod)
    if named and CLAIMS.name not in snapshot.coverage.listed:  # so nobody can tell which devices are taken
        unread = {CLAIMS.name: "not in the dump"} | snapshot.coverage.unread
        snapshot = changed(snapshot, coverage=changed(snapshot.coverage, unread=unread))
    tied = {}
    for key, claim in CLAIMS.of(snapshot).items():
        pods = [*named.get(key, ()), *(bound.get((key[0], name)) for name in claim.reserved_for)]
        if claim.grant and all(pods):
            tied[key] = replace(claim, users=frozenset(user_of(pod, pod.node_name) for pod in pods if pod))
    return snapshot.with_objects(CLAIMS.name, tied)


def user_of(pod: Pod, node_name: str) -> User:
    return pod.key, pod.created_at, node_name
