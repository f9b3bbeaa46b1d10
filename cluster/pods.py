"""A written pod to the facts about it, with what the API server's defaulting and admission would add.

A cluster has many pods and few shapes of pod. Each group of fields is converted once per distinct value, with the
encoded fields as the memo key, so pods that are alike share their parts.
"""

from collections.abc import Hashable
from sys import intern
from typing import Any, NamedTuple

import msgspec

from ..core.diagnostics import suggest
from ..core.frozen import EMPTY, Frozen
from . import api, terms
from .found import Fault, Found, KeyPath, one_of
from .model import Amounts, Labels, Pod, PriorityClass, Records, RuntimeClass, Selector, Snapshot
from .reading import DEFAULT_NAMESPACE
from .resources import demand_of, is_sidecar, resize_is_infeasible

PREEMPTION_POLICIES = ("PreemptLowerPriority", "Never")
_QOS_CLASSES = ("Guaranteed", "Burstable", "BestEffort")
_BUILT_IN_CLASSES = {
    "system-cluster-critical": PriorityClass(2_000_000_000),
    "system-node-critical": PriorityClass(2_000_001_000),
}
_ALWAYS_TOLERATED = ("node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable")
_MIRROR_ANNOTATION = "kubernetes.io/config.mirror"
_NO_OWNER, _NO_AFFINITY, _NO_RUNTIME_CLASS = api.Owner(), api.Affinity(), RuntimeClass()
_key = msgspec.json.Encoder().encode


class PodBuilder:
    """Builds pods against a snapshot's classes, and adds to its warnings."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._warnings = snapshot.warnings
        self._doubts: list[Fault] = []
        self._priority_classes = _BUILT_IN_CLASSES | snapshot.priority_classes
        self._runtime_classes = snapshot.runtime_classes
        defaults = [found for found in self._priority_classes.values() if found.global_default]
        self._default_class = min(defaults, key=lambda found: found.value, default=None)
        self._unknown_classes: set[tuple[str, str]] = set()
        self._shared: dict[Any, Any] = {}
        self._maps: dict[tuple[tuple[str, str], ...], Labels] = {}
        self._loads: dict[bytes, _Load] = {}
        self._rules: dict[bytes, _Rules] = {}

    def build(self, written: api.Pod, origin: Found[object], within: KeyPath = ()) -> Pod:
        """`within` is the path, in the object `origin`, of the template that the pod was written from."""
        try:
            pod = self._build(written)
        except Fault as fault:
            raise origin.error(fault, within) from None
        while self._doubts:
            self._warnings.append(origin.diagnostic(self._doubts.pop(), within))
        return pod

    def _build(self, written: api.Pod) -> Pod:
        metadata, spec, status = written.metadata, written.spec, written.status
        namespace = intern(metadata.namespace or DEFAULT_NAMESPACE)
        owner = main_owner(metadata) if metadata.owner_references else _NO_OWNER
        runtime_class = self._runtime_class(written) if spec.runtime_class_name else _NO_RUNTIME_CLASS
        priority, preemption_policy = self._priority(spec)

        scheduled = initialized = None
        resizing = False
        for condition in status.conditions:
            kind = condition.type
            if kind == "PodScheduled":
                scheduled = condition.last_transition_time if condition.status == "True" else None
            elif kind == "Initialized":
                initialized = condition.last_transition_time if condition.status == "True" else None
            elif kind == "PodResizePending":
                resizing = resize_is_infeasible(status)

        statuses = spec.node_name and (status.container_statuses, status.init_container_statuses, resizing)
        containers = (spec.containers, spec.init_containers, spec.resources, spec.overhead, spec.host_network)
        key = _key((containers, statuses, spec.runtime_class_name))
        if (load := self._loads.get(key)) is None:
            load = self._loads[key] = self._load(spec, status, runtime_class)

        relative = spec.affinity or spec.topology_spread_constraints
        rules_key = (spec.affinity, spec.topology_spread_constraints, namespace, metadata.labels) if relative else None
        key = _key((spec.tolerations, spec.node_selector, spec.runtime_class_name, rules_key))
        if (rules := self._rules.get(key)) is None:
            rules = self._rules[key] = self._placement_rules(spec, namespace, metadata.labels, runtime_class)

        created, started = metadata.creation_timestamp, status.start_time
        return Pod(
            namespace=namespace,
            name=metadata.name,
            labels=self._map(metadata.labels),
            annotations=self._map(metadata.annotations) if metadata.annotations else EMPTY,
            owner_kind=intern(owner.kind),
            owner_name=intern(owner.name),
            controlled=owner.controller is not False and api.is_on(owner.controller),
            static=_MIRROR_ANNOTATION in metadata.annotations,
            scheduler_name=intern(spec.scheduler_name or "default-scheduler"),
            priority=priority or 0,
            declared_priority=priority,
            preemption_policy=preemption_policy,
            qos=intern(one_of(status.qos_class or load.qos, _QOS_CLASSES, ("status", "qosClass"))),
            phase=intern(status.phase or "Pending"),
            terminating=metadata.deletion_timestamp is not None,
            node_name=intern(spec.node_name),
            nominated_node=status.nominated_node_name,
            created_at=int(created.timestamp()) if created else None,
            scheduled_at=int(scheduled.timestamp()) if scheduled else None,
            started_at=int(started.timestamp()) if started else None,
            initialized_at=int(initialized.timestamp()) if initialized else None,
            requests=load.requests,
            limits=load.limits,
            padded_requests=load.padded_requests,
            padded_container_requests=load.padded_container_requests,
            images=load.images,
            host_ports=load.host_ports,
            tolerations=rules.tolerations,
            node_selector=rules.node_selector,
            required_node_terms=rules.required_node_terms,
            preferred_node_terms=rules.preferred_node_terms,
            spread_constraints=rules.spread_constraints,
            affinity=rules.affinity,
            anti_affinity=rules.anti_affinity,
            preferred_affinity=rules.preferred_affinity,
            preferred_anti_affinity=rules.preferred_anti_affinity,
            volume_claims=_volume_claims(metadata.name, spec.volumes) if spec.volumes else (),
            resource_claims=tuple(claim.name for claim in spec.resource_claims) if spec.resource_claims else (),
            gates=tuple(gate.name for gate in spec.scheduling_gates) if spec.scheduling_gates else (),
        )

    def _share(self, value: Hashable) -> Any:
        return self._shared.setdefault(value, value)

    def _map(self, written: api.TextMap) -> Labels:
        key = tuple(written.items())
        if (labels := self._maps.get(key)) is None:
            labels = self._maps[key] = self._share(Frozen(written))
        return labels

    def _load(self, spec: api.PodSpec, status: api.PodStatus, runtime_class: RuntimeClass) -> "_Load":
        images = tuple([_tagged(container.image) for container in spec.init_containers + spec.containers])
        return _Load(*map(self._share, (*demand_of(spec, status, runtime_class.overhead), images, _host_ports(spec))))

    def _placement_rules(
        self, spec: api.PodSpec, namespace: str, labels: api.TextMap, runtime_class: RuntimeClass
    ) -> "_Rules":
        for key, value in runtime_class.node_selector.items():
            if spec.node_selector.get(key, value) != value:
                message = f"RuntimeClass `{spec.runtime_class_name}` needs `{key}` to be `{value}`"
                raise Fault(("spec", "nodeSelector", key), "conflict", message, "remove this line")
        affinity, at = spec.affinity or _NO_AFFINITY, ("spec", "affinity")
        together = terms.pod_terms(affinity.pod_affinity, namespace, labels, (*at, "podAffinity"))
        apart = terms.pod_terms(affinity.pod_anti_affinity, namespace, labels, (*at, "podAntiAffinity"))
        spread = tuple(
            terms.spread_constraint(constraint, labels, ("spec", "topologySpreadConstraints", index))
            for index, constraint in enumerate(spec.topology_spread_constraints)
        )
        parts = (
            _tolerations(spec, runtime_class),
            terms.equal_to(runtime_class.node_selector | spec.node_selector),
            *terms.node_terms(affinity.node_affinity, (*at, "nodeAffinity")),
            spread,
            *together,
            *apart,
        )
        return _Rules(*map(self._share, parts))

    def _priority(self, spec: api.PodSpec) -> tuple[int | None, str]:
        name, priority = spec.priority_class_name, spec.priority
        found = self._priority_classes.get(name) if name else self._default_class if priority is None else None
        if priority is None and found:
            priority = found.value
        elif priority is None and name:
            self._warn_unknown("PriorityClass", name, "priorityClassName", "its pods get priority 0")
        if spec.preemption_policy:
            return priority, intern(one_of(spec.preemption_policy, PREEMPTION_POLICIES, ("spec", "preemptionPolicy")))
        return priority, found.preemption_policy if found else PREEMPTION_POLICIES[0]

    def _runtime_class(self, written: api.Pod) -> RuntimeClass:
        name = written.spec.runtime_class_name
        # A pod that the API server created carries its class's settings already.
        if name not in self._runtime_classes and written.metadata.creation_timestamp is None:
            self._warn_unknown("RuntimeClass", name, "runtimeClassName", "its overhead and node selector are left out")
        return self._runtime_classes.get(name, _NO_RUNTIME_CLASS)

    def _warn_unknown(self, kind: str, name: str, key: str, outcome: str) -> None:
        if (kind, name) not in self._unknown_classes:
            self._unknown_classes.add((kind, name))
            known = self._priority_classes if kind == "PriorityClass" else self._runtime_classes
            mend = suggest(name, known, most_listed=0) or f"add the output of `kubectl get {kind.lower()} -o json`"
            message = f"{kind} `{name}` is not in the snapshot, so {outcome}"
            self._doubts.append(Fault(("spec", key), "unknown-name", message, mend))


class _Load(NamedTuple):
    requests: Amounts
    limits: Amounts
    padded_requests: Amounts
    padded_container_requests: Amounts
    qos: str
    images: tuple[str, ...]
    host_ports: Records


class _Rules(NamedTuple):
    tolerations: Records
    node_selector: Selector
    required_node_terms: Records | None
    preferred_node_terms: Records
    spread_constraints: Records
    affinity: Records
    preferred_affinity: Records
    anti_affinity: Records
    preferred_anti_affinity: Records


def main_owner(metadata: api.Metadata) -> api.Owner:
    """The controller, else the first owner."""
    for owner in metadata.owner_references:
        if api.is_on(owner.controller):
            return owner
    return metadata.owner_references[0] if metadata.owner_references else _NO_OWNER


def _tolerations(spec: api.PodSpec, runtime_class: RuntimeClass) -> Records:
    own = terms.tolerations(spec.tolerations, ("spec", "tolerations"))
    covered = {toleration["key"] for toleration in own if toleration["effect"] in ("", "NoExecute")}
    added = [
        Frozen(key=key, operator="Exists", value="", effect="NoExecute")
        for key in _ALWAYS_TOLERATED
        if not covered & {key, ""}
    ]
    return tuple(dict.fromkeys((*own, *added, *runtime_class.tolerations)))


def _tagged(image: str) -> str:
    return image if ":" in image.rpartition("/")[2] else f"{image}:latest"


def _host_ports(spec: api.PodSpec) -> Records:
    found = []
    for key, containers in (("initContainers", spec.init_containers), ("containers", spec.containers)):
        for index, container in enumerate(containers):
            for place, port in enumerate(container.ports if key == "containers" or is_sidecar(container) else ()):
                if number := port.host_port or (api.is_on(spec.host_network) and port.container_port):
                    path = ("spec", key, index, "ports", place, "protocol")
                    protocol = one_of(port.protocol or "TCP", ("TCP", "UDP", "SCTP"), path)
                    found.append(Frozen[Any](port=number, protocol=protocol, ip=port.host_ip or "0.0.0.0"))
    return tuple(found)


def _volume_claims(pod_name: str, volumes: tuple[api.Volume, ...]) -> tuple[str, ...]:
    claims = []
    for volume in volumes:
        if volume.persistent_volume_claim is not None:
            claims.append(volume.persistent_volume_claim.claim_name)
        elif volume.ephemeral is not None:
            claims.append(f"{pod_name}-{volume.name}")
    return tuple(claims)
