"""What a pod asks of devices: its claims with their classes, and the extended resources that a class serves."""

from collections.abc import Iterator
from typing import Any

from ....core.frozen import Frozen, Record
from ....dsl.terms.types import BOOL, INT, RESOURCES, TEXT, Field, List, Map, Text, maybe, record
from ...coverage import NOT_INSTALLED
from ...facts import Fact
from ...model import Amounts, DeviceUse, Pod, Records, Snapshot
from ...table import Table
from ..constraints import TOLERATION
from .claims import CLAIMS, CLASSES, TEMPLATES, Claim, Class, Exactly, request
from .selectors import obstacle_to
from .slices import SLICES, TAINT_RULES, features_used

_CLASS_PREFIX = "deviceclass.resource.kubernetes.io/"
_NO_CLAIM = Claim()


def _lacking(snapshot: Snapshot) -> Iterator[str]:
    """A plain dump is taken to hold all these kinds if it has the classes."""
    coverage = snapshot.coverage
    for kind in (CLASSES, SLICES, CLAIMS, TEMPLATES, TAINT_RULES):
        why = "one was set aside" if kind.name in snapshot.set_aside_kinds else coverage.unread.get(kind.name)
        if kind is CLASSES and kind.name not in coverage.listed:
            why = why or "not in the snapshot"
        if why and (kind, why) != (TAINT_RULES, NOT_INSTALLED):
            yield f"for lack of {kind.name}: {why}"


def _resolved(snapshot: Snapshot, name: str, claim: Claim, **fields: str) -> Record:
    requests = []
    for one in claim.requests:
        found = CLASSES.get(snapshot, one["class_name"])
        requests.append(Frozen[Any](one, class_selectors=found and found.selectors))
    selectors = (text for one in requests for text in (*(one["class_selectors"] or ()), *one["selectors"]))
    return Frozen[Any](
        {"name": name, "claim_name": "", "template_name": "", "origin": "extended"} | fields,
        terminating=claim.terminating,
        allocated=claim.grant is not None,
        reserved=bool(claim.reserved_for),
        requests=tuple(requests),
        constraints=claim.constraints,
        unchecked=next(_lacking(snapshot), "") or next(filter(None, map(obstacle_to, selectors)), ""),
    )


def claims_of(snapshot: Snapshot, uses: tuple[DeviceUse, ...]) -> Records:
    """A template stands for the claim that is still to be made from it."""
    found = []
    for use in uses:
        stored = CLAIMS.get(snapshot, use.claim, use.namespace)
        planned = None if stored else TEMPLATES.get(snapshot, use.template, use.namespace)
        origin = "stored" if stored else "template" if planned else "absent"
        names = {"claim_name": use.claim, "template_name": use.template}
        found.append(_resolved(snapshot, use.name, stored or planned or _NO_CLAIM, origin=origin, **names))
    return tuple(found)


def _classes_by_resource(classes: Table[Class]) -> Frozen[str]:
    """Of several with one resource, the newest wins, and then the first by name."""
    ranked = sorted(((-one.created_at, name, one.resource) for (_, name), one in classes.items()), reverse=True)
    return Frozen(
        {resource: name for _, name, own in ranked for resource in (own, _CLASS_PREFIX + name) if "/" in resource}
    )


def _extended_requests(pod: Pod) -> tuple[tuple[str, int], ...]:
    return tuple([pair for pair in pod.requests.items() if "/" in pair[0]])


def extended_claims_of(snapshot: Snapshot, requests: Amounts) -> Records:
    served = CLASSES.of(snapshot).derived(_classes_by_resource)
    asked = (request(r, Exactly(device_class_name=served[r], count=n), ()) for r, n in requests.items() if r in served)
    return tuple([_resolved(snapshot, one["name"], Claim((one,))) for one in asked])


DEVICE_REQUEST = record(
    "DeviceRequest",
    name=Field(TEXT, "its name; `request/alternative` for an alternative of `firstAvailable`"),
    position=maybe(INT, "an alternative's place among those of its request, from 0"),
    class_name=Field(TEXT, "`deviceClassName`"),
    class_selectors=maybe(List(TEXT), "the selectors of that class; missing if there is no such class"),
    selectors=Field(List(TEXT), "its own selectors"),
    count=maybe(INT, "how many devices it needs; missing for `All`"),
    admin_access=Field(BOOL, "`adminAccess`"),
    tolerations=Field(List(TOLERATION), "the taints of devices that it tolerates"),
    capacity=Field(Map(INT), "`capacity.requests`, in thousandths"),
)
DEVICE_CONSTRAINT = record(
    "DeviceConstraint",
    requests=Field(List(TEXT), "the requests that it binds; empty for all"),
    attribute=Field(TEXT, "`matchAttribute` or `distinctAttribute`"),
    distinct=Field(BOOL, "it is the second of those"),
)
DEVICE_CLAIM = record(
    "DeviceClaim",
    name=Field(TEXT, "its name in `spec.resourceClaims`, or that of the extended resource"),
    claim_name=Field(TEXT, "the name of the ResourceClaim; empty if it is not made yet"),
    template_name=Field(TEXT, "the name of its template; empty with none"),
    origin=Field(
        Text(("stored", "template", "extended", "absent")),
        "it exists, is still to be made from a template or by the scheduler, or was not found",
    ),
    terminating=Field(BOOL, "it is being deleted"),
    allocated=Field(BOOL, "it has devices in the snapshot"),
    reserved=Field(BOOL, "it has users in the snapshot"),
    requests=Field(List(DEVICE_REQUEST), "its requests, with each alternative as one"),
    constraints=Field(List(DEVICE_CONSTRAINT), "its constraints"),
    unchecked=Field(TEXT, "why it cannot be evaluated, so that `allocate` passes it over; else empty"),
)
RECORDS = (DEVICE_CLAIM, DEVICE_REQUEST, DEVICE_CONSTRAINT)

FACTS = (
    Fact(
        "Pod",
        "device_claims",
        List(DEVICE_CLAIM),
        "its dynamic resource claims, with their classes",
        value=lambda view, pod: claims_of(view.objects, pod.device_uses),
        reads=("Pod.device_uses", "ResourceClaim", "ResourceClaimTemplate", "DeviceClass", "coverage"),
    ),
    Fact(
        "Pod",
        "extended_claims",
        List(DEVICE_CLAIM),
        "a claim for each of its `requests` that a DeviceClass serves",
        value=lambda view, pod: extended_claims_of(view.objects, pod.requests),
        reads=("Pod.requests", "DeviceClass", "coverage"),
        key=_extended_requests,
    ),
    Fact(
        "Pod",
        "extended_requests",
        RESOURCES,
        "those of its `requests` whose names have a domain",
        value=lambda _, pod: Frozen(_extended_requests(pod)),
        reads=("Pod.requests",),
        key=_extended_requests,
    ),
    Fact(
        "Cluster",
        "device_resources",
        Map(TEXT),
        "the DeviceClass that serves each extended resource; missing if the classes were not read",
        optional=True,
        value=lambda view, _: (
            CLASSES.of(view.objects).derived(_classes_by_resource)
            if CLASSES.name in view.objects.coverage.listed
            else None
        ),
        reads=("DeviceClass", "coverage"),
    ),
    Fact(
        "Cluster",
        "device_features",
        List(TEXT),
        "the features of `allocate` that some ResourceSlice uses",
        value=lambda view, _: SLICES.of(view.objects).derived(features_used),
        reads=("ResourceSlice",),
    ),
)
