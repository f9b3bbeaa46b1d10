"""A written pod to the facts about it, with what the API server's defaulting and admission would add.

A cluster has many pods and few shapes of pod. Each shape is converted once, with its encoded fields as the memo key,
and so is each costly part that shapes have in common. Affinity and spreading are remembered apart from the shape, since
each pod of a DaemonSet names its own node.
"""

from collections.abc import Hashable
from sys import intern
from typing import Any

import msgspec
from msgspec.structs import replace

from ...core.diagnostics import suggest
from ...core.frozen import EMPTY, Frozen
from .. import wire
from ..model import ClaimUse, Labels, Pod, PriorityClass, Records, RuntimeClass, Snapshot, Traits
from ..originals import original_of
from ..statuses import waiting_of
from ..store import DEFAULT_NAMESPACE, MOST_WARNINGS, FieldError, Found, KeyPath, one_of
from . import constraints
from .classes import PREEMPTION_POLICIES, PRIORITY_CLASSES, RUNTIME_CLASSES
from .devices.claims import uses_of
from .limit_range import LIMIT_RANGES, with_defaults
from .pod import DELETION_COST, MIRROR_ANNOTATION, container_rows, whole_number
from .pod_groups import group_named_by, placed_alone
from .registry import PATHS
from .requests import Demand, demand_of, is_sidecar, resize_is_infeasible
from .set_aside import SetAside
from .volumes.claims import planned_claim
from .volumes.storage import in_tree_disk

_QOS_CLASSES = ("Guaranteed", "Burstable", "BestEffort")
_BUILT_IN_CLASSES = {
    "system-cluster-critical": PriorityClass(2_000_000_000),
    "system-node-critical": PriorityClass(2_000_001_000),
}
_ALWAYS_TOLERATED = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
_NO_OWNER, _NO_AFFINITY, _NO_RUNTIME_CLASS = wire.Owner(), wire.Affinity(), RuntimeClass()
_NAMELESS = Pod("", "")
_OTHER_VOLUME = wire.Volume()  # most are of this sort, such as a service account's token
_key = msgspec.json.Encoder().encode

_Omitted = tuple[tuple[str, str], ...]  # each request or limit that is not set, with the first container that lacks it


class PodBuilder:
    """Builds pods against a snapshot's classes, and adds to its warnings."""

    def __init__(self, snapshot: Snapshot, aside: SetAside | None = None) -> None:
        """With `aside`, a value that is not known is no error."""
        self._aside = aside
        self._warnings = snapshot.warnings
        self._unknown: list[FieldError] = []
        self._priority_classes = {**_BUILT_IN_CLASSES, **PRIORITY_CLASSES.by_name(snapshot)}
        self._runtime_classes = RUNTIME_CLASSES.by_name(snapshot)
        self._has_ranges = bool(LIMIT_RANGES.of(snapshot))
        self._snapshot, self._paths = snapshot, PATHS["Pod"]
        defaults = [(found.value, name) for name, found in self._priority_classes.items() if found.global_default]
        self._default_class = min(defaults, default=(0, ""))[1]
        self._unknown_classes: set[tuple[str, str]] = set()
        self._shared: dict[Any, Any] = {}
        self._maps: dict[bytes, Labels] = {}
        self._shapes: dict[bytes, Pod] = {}
        self._node_terms: dict[bytes, tuple[Records | None, Records]] = {}
        self._terms: dict[tuple[str, bytes], tuple[tuple[Records, Records], bool]] = {}
        self._spreads: dict[bytes, Records] = {}
        self._demands: dict[bytes, tuple[Demand, _Omitted]] = {}
        self._tolerated: dict[tuple[tuple[wire.Toleration, ...], str], Records] = {}

    def build(self, written: wire.Pod, origin: Found[object], within: KeyPath = ()) -> Pod:
        """`within` is the path, in the object `origin`, of the template that the pod was written from."""
        try:
            pod = self._build(written)
        except FieldError as fault:
            if self._aside is None:
                raise origin.error(fault, within) from None
            pod = self._aside.pod(origin, written, fault, self._build)
        coverage = origin.dump.coverage
        if coverage.kept_keys:
            pod.is_saved, pod.unsaved = True, coverage.unsaved
        pod.original = original_of(origin.json, within, coverage.saved_fields)
        while self._unknown:
            self._warnings.append(origin.diagnostic(self._unknown.pop(), within))
        return pod

    def _build(self, written: wire.Pod) -> Pod:
        metadata, spec, status = written.metadata, written.spec, written.status
        namespace = intern(metadata.namespace or DEFAULT_NAMESPACE)
        owner = main_owner(metadata) if metadata.owner_references else _NO_OWNER
        created, started = metadata.creation_timestamp, status.start_time
        is_new = created is None and not spec.node_name
        if is_new and self._has_ranges and (ranges := LIMIT_RANGES.by_name(self._snapshot, namespace)):
            spec = with_defaults(spec, ranges.values())
            written = replace(written, spec=spec)
        scheduled = initialized = refusal = ready_at = None
        infeasible = preempted = False
        ready = status.phase == "Running"
        for condition in status.conditions:
            kind = condition.type
            if kind == "PodScheduled":
                scheduled = condition.last_transition_time if condition.status == "True" else None
                refusal = condition if condition.status == "False" else None
            elif kind == "Initialized":
                initialized = condition.last_transition_time if condition.status == "True" else None
            elif kind == "Ready":
                ready = condition.status == "True"
                ready_at = condition.last_transition_time if ready else None
            elif kind == "PodResizePending":
                infeasible = resize_is_infeasible(status)
            elif kind == "DisruptionTarget":
                preempted = condition.status == "True" and condition.reason == "PreemptionByScheduler"

        restarts, reported = 0, status.container_statuses
        for container in reported:
            if container.restart_count > restarts:
                restarts = container.restart_count
        if restarts:  # they make no other shape
            reported = tuple([replace(container, restart_count=0) for container in reported])

        own = status.resources and (status.resources, status.allocated_resources)
        statuses = spec.node_name and (reported, status.init_container_statuses, infeasible, own)
        common = replace(spec, node_name="", volumes=(), affinity=None, topology_spread_constraints=())
        key = _key((common, statuses, status.qos_class, created is None))
        if (shape := self._shapes.get(key)) is None:
            shape = self._shapes[key] = self._shape(written, statuses)

        pod = replace(
            shape,
            namespace=namespace,
            name=metadata.name,
            uid=metadata.uid,
            labels=self._map(metadata.labels),
            annotations=self._map(metadata.annotations) if metadata.annotations else EMPTY,
            owner_kind=intern(owner.kind),
            owner_name=intern(owner.name),
            controlled=owner.controller is not False and wire.is_on(owner.controller),
            static=MIRROR_ANNOTATION in metadata.annotations,
            phase=intern(status.phase or "Pending"),
            terminating=metadata.deletion_timestamp is not None,
            preempted=preempted and metadata.deletion_timestamp is not None,
            ready=ready,
            ready_at=int(ready_at.timestamp()) if ready_at else None,
            restarts=restarts,
            node_name=intern(spec.node_name),
            nominated_node=status.nominated_node_name,
            scheduler_reason=refusal.reason if refusal else None,
            scheduler_message=refusal.message if refusal else None,
            created_at=int(created.timestamp()) if created else None,
            scheduled_at=int(scheduled.timestamp()) if scheduled else None,
            started_at=int(started.timestamp()) if started else None,
            initialized_at=int(initialized.timestamp()) if initialized else None,
        )
        if spec.affinity:
            self._add_affinity(pod, spec.affinity)
        if spec.topology_spread_constraints:
            pod.spread_constraints = self._spread(spec.topology_spread_constraints, pod.labels)
        if status.phase == "Pending" and spec.node_name:
            pod.waiting = waiting_of(written)
        if DELETION_COST in metadata.annotations:
            pod.deletion_cost = whole_number(metadata.annotations[DELETION_COST]) or 0
        if spec.volumes:
            _add_volumes(pod, spec.volumes)
        if spec.resource_claims:
            pod.device_uses = self._share(uses_of(namespace, written))
        if self._paths.facts:
            pod.at_paths = self._share(self._paths.values(written))
        return pod

    def _shape(self, written: wire.Pod, statuses: object) -> Pod:
        """A nameless pod with the facts that follow from the spec, other than its affinity, spreading and volumes."""
        spec, status, share = written.spec, written.status, self._share
        runtime_class = self._runtime_class(written) if spec.runtime_class_name else _NO_RUNTIME_CLASS
        if written.metadata.creation_timestamp is None:  # a class may have changed since it admitted an older pod
            _check_agrees(spec, runtime_class)
        tolerations = self._tolerations(spec, runtime_class)
        priority_class = spec.priority_class_name or (self._default_class if spec.priority is None else "")
        priority, preemption_policy = self._priority(spec, priority_class)
        demand, omitted = self._demand(written, statuses, runtime_class)
        containers = spec.init_containers + spec.containers
        return replace(
            _NAMELESS,
            scheduler_name=intern(spec.scheduler_name or _NAMELESS.scheduler_name),
            tolerations=tolerations,
            node_selector=constraints.equal_to(runtime_class.node_selector | spec.node_selector),
            priority=priority or 0,
            declared_priority=priority,
            preemption_policy=preemption_policy,
            qos=one_of(status.qos_class or demand.qos, _QOS_CLASSES, ("status", "qosClass")),
            requests=demand.requests,
            limits=demand.limits,
            request_parts=demand.parts,
            overhead=demand.overhead,
            container_rows=container_rows(spec, demand),
            images=share(tuple([_tagged(container.image) for container in containers])),
            host_ports=share(_host_ports(spec)),
            host_network=wire.is_on(spec.host_network),
            host_users=wire.is_on(spec.host_users),
            restart_actions=tuple([rule.action for each in containers for rule in each.restart_policy_rules]),
            has_bind_mount_options=any(mount.bind_mount_options for each in containers for mount in each.volume_mounts),
            resource_claims=tuple([claim.name for claim in spec.resource_claims]),
            gates=tuple([gate.name for gate in spec.scheduling_gates]),
            pod_group=group_named_by(spec),
            unevaluated=_unevaluated(spec),
            traits=share(Traits(priority_class, spec.active_deadline_seconds is not None, False, omitted)),
        )

    def _demand(self, written: wire.Pod, statuses: object, runtime_class: RuntimeClass) -> tuple[Demand, _Omitted]:
        """Workloads differ in their images and labels far more often than in what they ask for."""
        spec, share = written.spec, self._share
        asked = [(each.name, each.resources, each.restart_policy) for each in spec.init_containers + spec.containers]
        key = _key((asked, len(spec.containers), spec.resources, spec.overhead, spec.runtime_class_name, statuses))
        if (found := self._demands.get(key)) is None:
            new = demand_of(spec, written.status, runtime_class.overhead)
            new = new._replace(requests=share(new.requests), limits=share(new.limits), parts=share(new.parts))
            found = self._demands[key] = new, _omitted(spec)
        return found

    def _tolerations(self, spec: wire.PodSpec, runtime_class: RuntimeClass) -> Records:
        key = spec.tolerations, spec.runtime_class_name
        if key not in self._tolerated:
            self._tolerated[key] = self._share(_tolerations(spec, runtime_class, self._snapshot.version.since("1.35")))
        return self._tolerated[key]

    def _share(self, value: Hashable) -> Any:
        return self._shared.setdefault(value, value)

    def _map(self, written: wire.TextMap) -> Labels:
        if (labels := self._maps.get(key := _key(written))) is None:
            labels = self._maps[key] = Frozen(written)
        return labels

    def _add_affinity(self, pod: Pod, affinity: wire.Affinity) -> None:
        if affinity.pod_affinity is not _NO_AFFINITY.pod_affinity:
            pod.affinity, pod.preferred_affinity = self._pod_terms(affinity.pod_affinity, pod, "podAffinity")
        if affinity.pod_anti_affinity is not _NO_AFFINITY.pod_anti_affinity:
            terms = self._pod_terms(affinity.pod_anti_affinity, pod, "podAntiAffinity")
            pod.anti_affinity, pod.preferred_anti_affinity = terms
        if affinity.node_affinity is not _NO_AFFINITY.node_affinity:
            if (found := self._node_terms.get(key := _key(affinity.node_affinity))) is None:
                found = constraints.node_terms(affinity.node_affinity, ("spec", "affinity", "nodeAffinity"))
                self._node_terms[key] = found
            pod.required_node_terms, pod.preferred_node_terms = found

    def _pod_terms(self, written: wire.PodAffinity, pod: Pod, name: str) -> tuple[Records, Records]:
        """The required terms and the preferred. The pod's traits say if one looks beyond its namespace."""
        if (found := self._terms.get(key := (pod.namespace, _relative_key(written, pod.labels)))) is None:
            terms = constraints.pod_terms(written, pod.namespace, pod.labels, ("spec", "affinity", name))
            found = self._terms[key] = terms, _crosses_namespaces(written)
        if found[1]:
            pod.traits = self._share(pod.traits._replace(crosses_namespaces=True))
        return found[0]

    def _spread(self, written: tuple[wire.SpreadConstraint, ...], labels: Labels) -> Records:
        if (found := self._spreads.get(key := _relative_key(written, labels))) is None:
            found = self._spreads[key] = tuple(
                constraints.spread_constraint(constraint, labels, ("spec", "topologySpreadConstraints", index))
                for index, constraint in enumerate(written)
            )
        return found

    def _priority(self, spec: wire.PodSpec, name: str) -> tuple[int | None, str]:
        priority, found = spec.priority, self._priority_classes.get(name)
        if priority is None and found:
            priority = found.value
        elif priority is None and name:
            self._warn_unknown("PriorityClass", name, "priorityClassName", "its pods get priority 0")
        if spec.preemption_policy:
            return priority, one_of(spec.preemption_policy, PREEMPTION_POLICIES, ("spec", "preemptionPolicy"))
        return priority, found.preemption_policy if found else PREEMPTION_POLICIES[0]

    def _runtime_class(self, written: wire.Pod) -> RuntimeClass:
        name = written.spec.runtime_class_name
        # A pod that the API server created carries its class's settings already.
        if name not in self._runtime_classes and written.metadata.creation_timestamp is None:
            self._warn_unknown("RuntimeClass", name, "runtimeClassName", "its overhead and node selector are left out")
        return self._runtime_classes.get(name, _NO_RUNTIME_CLASS)

    def _warn_unknown(self, kind: str, name: str, key: str, outcome: str) -> None:
        if (kind, name) not in self._unknown_classes and len(self._warnings) < MOST_WARNINGS:
            self._unknown_classes.add((kind, name))
            known = self._priority_classes if kind == "PriorityClass" else self._runtime_classes
            advice = suggest(name, known, most_listed=0) or f"add the output of `kubectl get {kind.lower()} -o json`"
            message = f"{kind} `{name}` is not in the snapshot, so {outcome}"
            self._unknown.append(FieldError(("spec", key), "unknown-name", message, advice))


def main_owner(metadata: wire.Metadata) -> wire.Owner:
    """The controller, else the first owner."""
    for owner in metadata.owner_references:
        if wire.is_on(owner.controller):
            return owner
    return metadata.owner_references[0] if metadata.owner_references else _NO_OWNER


def _check_agrees(spec: wire.PodSpec, runtime_class: RuntimeClass) -> None:
    for key, value in runtime_class.node_selector.items():
        if spec.node_selector.get(key, value) != value:
            message = f"RuntimeClass `{spec.runtime_class_name}` needs `{key}` to be `{value}`"
            raise FieldError(("spec", "nodeSelector", key), "conflict", message, "remove this line")


def _unevaluated(spec: wire.PodSpec) -> tuple[str, ...]:
    groups = (("workloadRef", spec.workload_ref), ("schedulingGroup", spec.scheduling_group))
    return tuple([placed_alone(key) for key, group in groups if group])


def _omitted(spec: wire.PodSpec) -> _Omitted:
    omitted: dict[str, str] = {}
    has_own = spec.resources and (spec.resources.requests or spec.resources.limits)
    for container in () if has_own else spec.containers + spec.init_containers:
        for resource in ("cpu", "memory"):
            if resource not in container.resources.limits:
                if resource not in container.resources.requests:
                    omitted.setdefault(f"requests.{resource}", container.name)
                omitted.setdefault(f"limits.{resource}", container.name)
    return tuple(omitted.items())


def _relative_key(rules: object, labels: Labels) -> bytes:
    """A pod's own labels count only through `matchLabelKeys` and `mismatchLabelKeys`."""
    key = _key(rules)
    return key + _key(labels) if b"matchLabelKeys" in key else key


def _crosses_namespaces(written: wire.PodAffinity) -> bool:
    terms = (*written.required, *[each.pod_affinity_term for each in written.preferred])
    return any(term.namespaces or term.namespace_selector is not None for term in terms)


def _tolerations(spec: wire.PodSpec, runtime_class: RuntimeClass, may_compare: bool) -> Records:
    own = constraints.tolerations(spec.tolerations, ("spec", "tolerations"), may_compare)
    covered = {toleration["key"] for toleration in own if toleration["effect"] in ("", "NoExecute")}
    added = [
        Frozen(key=key, operator="Exists", value="", effect="NoExecute")
        for key in _ALWAYS_TOLERATED
        if not covered & {key, ""}
    ]
    return tuple(dict.fromkeys((*own, *added, *runtime_class.tolerations)))


def _tagged(image: str) -> str:
    return image if ":" in image.rpartition("/")[2] else f"{image}:latest"


def _host_ports(spec: wire.PodSpec) -> Records:
    found = []
    for key, containers in (("initContainers", spec.init_containers), ("containers", spec.containers)):
        for index, container in enumerate(containers):
            for place, port in enumerate(container.ports if key == "containers" or is_sidecar(container) else ()):
                if number := port.host_port or (wire.is_on(spec.host_network) and port.container_port):
                    path = ("spec", key, index, "ports", place, "protocol")
                    protocol = one_of(port.protocol or "TCP", ("TCP", "UDP", "SCTP"), path)
                    mark = {} if key == "containers" else {"sidecar": True}
                    found.append(Frozen[Any](mark, port=number, protocol=protocol, ip=port.host_ip or "0.0.0.0"))
    return tuple(found)


def _add_volumes(pod: Pod, volumes: tuple[wire.Volume, ...]) -> None:
    for index, volume in enumerate(volumes):
        if volume.persistent_volume_claim is not None:
            pod.claim_uses += (ClaimUse(pod.namespace, volume.persistent_volume_claim.claim_name),)
        elif volume.ephemeral is not None:
            # A pod that exists has its claim already, or is waiting for it.
            path = ("spec", "volumes", index, "ephemeral", "volumeClaimTemplate")
            template = planned_claim(volume.ephemeral.volume_claim_template, path) if pod.created_at is None else None
            pod.claim_uses += (ClaimUse(pod.namespace, f"{pod.name}-{volume.name}", pod.name, template),)
        elif volume.host_path is not None:
            pod.has_host_path = True
        elif volume.image is not None:
            pod.volume_images += (_tagged(volume.image.reference),)
        elif replace(volume, name="") != _OTHER_VOLUME and (disk := in_tree_disk(volume)):
            pod.in_tree_disks += (f"{volume.name}: {disk}",)
