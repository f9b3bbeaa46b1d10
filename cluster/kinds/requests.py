"""A pod's requests, limits and class of service, as the API server and the scheduler add them up.

All sums are on exact thousandths, which become millicores and whole units only at the end.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...core.frozen import EMPTY, Frozen
from ...core.quantities import INT64_MAX, TooLarge, amount, thousandths
from .. import wire
from ..model import Amounts, RequestParts, Resizes
from ..store import FieldError, KeyPath

Exact = dict[str, int]  # thousandths by resource
_BASIC = ("cpu", "memory")


class Demand(NamedTuple):
    requests: Amounts
    limits: Amounts
    parts: RequestParts | None  # None if no rule can change its requests
    qos: str
    containers: list["Container"]
    overhead: Amounts


class Container(NamedTuple):
    requests: Exact
    limits: Exact
    counted: Exact  # `requests`, or during a resize what the node has to hold
    only_starts: bool


def exact(quantities: wire.Quantities, path: KeyPath, signed: bool = False) -> Exact:
    found = {}
    for resource, written in quantities.items():
        try:
            found[resource] = value = thousandths(str(written) if written not in (None, "") else "0")
        except TooLarge as error:
            raise FieldError((*path, resource), "out-of-range", str(error), "check its suffix") from None
        except ValueError as error:
            raise FieldError((*path, resource), "bad-quantity", str(error), _quantity_advice(str(written))) from None
        if value < 0 and not signed:
            raise FieldError((*path, resource), "out-of-range", f"`{resource}` cannot be negative", "use 0 or more")
    return found


def amounts(values: Exact, path: KeyPath, keep_zeros: bool = False) -> Amounts:
    found = Frozen({resource: amount(resource, value) for resource, value in values.items() if value or keep_zeros})
    if found and max(found.values()) > INT64_MAX:
        resource = max(found, key=found.__getitem__)
        raise FieldError((*path, resource), "out-of-range", f"`{resource}` does not fit in 64 bits", "check its suffix")
    return found


def total(parts: Iterable[Mapping[str, int]]) -> Exact:
    found: Exact = {}
    for part in parts:
        for resource, value in part.items():
            found[resource] = found.get(resource, 0) + value
    return found


def is_native(resource: str) -> bool:
    return "/" not in resource or "kubernetes.io/" in resource


def is_extended(resource: str) -> bool:
    return not is_native(resource) and not resource.startswith("requests.")


def is_sidecar(init_container: wire.Container) -> bool:
    return init_container.restart_policy == "Always"


def demand_of(spec: wire.PodSpec, status: wire.PodStatus, class_overhead: Mapping[str, int]) -> Demand:
    containers = containers_of(spec, status)
    pod_requests, pod_limits = pod_level(spec.resources, containers) if spec.resources else ({}, {})
    overhead = exact(spec.overhead, ("spec", "overhead")) if spec.overhead else class_overhead
    only_start, counted = [each.only_starts for each in containers], [each.counted for each in containers]
    requests = peak(only_start, counted) | pod_requests
    parts, init_count, is_resizing = None, len(spec.init_containers), _may_be_resizing(spec, status)
    is_complete = not pod_requests and all("cpu" in each and "memory" in each for each in counted)
    if is_resizing or not (is_complete and all(only_start[:init_count])):
        summands = tuple(map(Frozen, counted)), tuple(only_start), Frozen(pod_requests), Frozen(overhead)
        parts = RequestParts(*summands, init_count)
        if is_resizing and (resizes := _resizes(spec, status, containers, parts)):
            parts = parts._replace(resizes=resizes)
    limits = peak(only_start, [container.limits for container in containers]) | pod_limits
    limits |= {resource: limits[resource] + value for resource, value in overhead.items() if limits.get(resource)}
    sides = [(pod_requests, pod_limits)] if pod_requests or pod_limits else [(c.requests, c.limits) for c in containers]
    requests = total([requests, overhead]) if overhead else requests
    totals = amounts(requests, ("spec",)), amounts(limits, ("spec",))
    return Demand(*totals, parts, _qos(sides), containers, amounts(dict(overhead), ("spec",)) if overhead else EMPTY)


def _may_be_resizing(spec: wire.PodSpec, status: wire.PodStatus) -> bool:
    """A quick way to see that most statuses only repeat the spec."""
    if not spec.node_name:
        return False
    asked = {each.name: each.resources.requests for each in spec.containers + spec.init_containers}
    for each in status.container_statuses + status.init_container_statuses:
        requests = asked.get(each.name)
        if (each.resources and each.resources.requests != requests) or each.allocated_resources not in (requests, {}):
            return True
    return status.resources is not None or resize_is_infeasible(status)


def _resizes(
    spec: wire.PodSpec, status: wire.PodStatus, containers: list[Container], usual: RequestParts
) -> Resizes | None:
    """None if the status agrees with the spec."""
    is_infeasible, reported = resize_is_infeasible(status), _reported(status, ("status",))
    in_spec, resized = usual._replace(containers=tuple(Frozen(each.requests) for each in containers)), usual
    if usual.pod_level and status.resources is not None:
        own = _set_by_pods(largest([{} if is_infeasible else usual.pod_level, *reported]))
        resized = usual._replace(pod_level=Frozen(own))
    if all(reported):
        totals = [resized._replace(containers=(Frozen(each),), only_start=(False,), init_count=0) for each in reported]
    else:
        held = _held(spec, status, [{} if is_infeasible else each.requests for each in containers])
        totals = [resized._replace(containers=tuple(map(Frozen, each))) for each in zip(*held, strict=True)]
    totals += [] if is_infeasible else [resized._replace(containers=in_spec.containers)]
    if in_spec == resized == usual and all(summed(each, {}, {}) == summed(usual, {}, {}) for each in totals):
        return None
    return Resizes((in_spec,), (resized,), tuple(totals))


def _reported(status: wire.PodStatus | wire.ContainerStatus, path: KeyPath) -> tuple[Exact, Exact]:
    """What the kubelet has allocated, and what it has put into effect."""
    actual = exact(status.resources.requests, (*path, "resources", "requests")) if status.resources else {}
    return exact(status.allocated_resources, (*path, "allocatedResources")), actual


def _held(spec: wire.PodSpec, status: wire.PodStatus, fallbacks: list[Exact]) -> Iterator[tuple[Exact, Exact]]:
    """`_reported` for each container, in the order in which they start."""
    lists = {"initContainerStatuses": status.init_container_statuses, "containerStatuses": status.container_statuses}
    by_name = {each.name: _reported(each, ("status", key, i)) for key in lists for i, each in enumerate(lists[key])}
    for container, fallback in zip(spec.init_containers + spec.containers, fallbacks, strict=True):
        allocated, actual = by_name.get(container.name, ({}, {}))
        yield allocated or fallback, actual or allocated or fallback


def summed(parts: RequestParts, padding: Exact, own: Exact) -> Exact:
    return total([peak(parts.only_start, [padding | each for each in parts.containers]) | own, parts.overhead])


def without_sidecars(parts: RequestParts) -> RequestParts:
    """Sidecars then count only while the init containers start, and not beside the containers."""
    running, starts, count = dict[str, int](), [], parts.init_count
    for only_starts, container in zip(parts.only_start[:count], parts.containers, strict=False):
        starts.append(Frozen(total([running, container])))
        running = running if only_starts else starts[-1]
    only_start = (*[True] * count, *parts.only_start[count:])
    return parts._replace(containers=(*starts, *parts.containers[count:]), only_start=only_start)


def containers_of(spec: wire.PodSpec, status: wire.PodStatus) -> list[Container]:
    """In the order in which they start."""
    found = []
    for key, containers, status_key, statuses in (
        ("initContainers", spec.init_containers, "initContainerStatuses", status.init_container_statuses),
        ("containers", spec.containers, "containerStatuses", status.container_statuses),
    ):
        for index, container in enumerate(containers):
            limits = exact(container.resources.limits, ("spec", key, index, "resources", "limits"))
            requests = limits | exact(container.resources.requests, ("spec", key, index, "resources", "requests"))
            only_starts = key == "initContainers" and not is_sidecar(container)
            counted = requests
            for place, reported in enumerate(statuses if spec.node_name and not only_starts else ()):
                if reported.name == container.name and reported.resources is not None:
                    allocated, actual = _reported(reported, ("status", status_key, place))
                    counted = largest([{} if resize_is_infeasible(status) else requests, actual, allocated])
            found.append(Container(requests, limits, counted, only_starts))
    return found


def resize_is_infeasible(status: wire.PodStatus) -> bool:
    return any(c.type == "PodResizePending" and c.reason == "Infeasible" for c in status.conditions)


def peak(only_start: Sequence[bool], values: list[Exact]) -> Exact:
    """The most that is needed at once: an init container runs beside the sidecars that started before it."""
    if len(values) == 1:
        return values[0]
    running: Exact = {}
    starts = []
    for only_starts, value in zip(only_start, values, strict=True):
        if only_starts:
            starts.append(total([running, value]))
        else:
            running = total([running, value])
    return largest([running, *starts])


def largest(parts: list[Exact]) -> Exact:
    return {resource: max(other.get(resource, 0) for other in parts) for part in parts for resource in part}


def pod_level(resources: wire.Resources, containers: list[Container]) -> tuple[Exact, Exact]:
    requests = exact(resources.requests, ("spec", "resources", "requests"))
    limits = exact(resources.limits, ("spec", "resources", "limits"))
    if limits:
        most = peak([each.only_starts for each in containers], [each.requests for each in containers])
        requests = limits | {resource: most[resource] for resource in _BASIC if resource in most} | requests
    return _set_by_pods(requests), _set_by_pods(limits)


def _set_by_pods(values: Exact) -> Exact:
    return {name: value for name, value in values.items() if is_set_by_pods(name)}


def is_set_by_pods(resource: str) -> bool:
    return resource in _BASIC or resource.startswith("hugepages-")


def _qos(sides: list[tuple[Exact, Exact]]) -> str:
    pairs = [(requests.get(name, 0), limits.get(name, 0)) for requests, limits in sides for name in _BASIC]
    if not any(map(any, pairs)):
        return "BestEffort"
    return "Guaranteed" if all(request == limit != 0 for request, limit in pairs) else "Burstable"


def _quantity_advice(written: str) -> str:
    if size := re.fullmatch(r"([\d.]+) ?([KMGTPE])(i?B?)", written, re.IGNORECASE):
        number, letter = size[1], size[2].upper()
        return f"write `{number}{letter}i` (powers of 1024) or `{number}{letter.replace('K', 'k')}` (powers of 1000)"
    if "{{" in written or "$" in written:
        return "if this is a template, render it first"
    return "write a number with an optional suffix, such as `500m`, `2` or `1Gi`"
