"""A pod of a manifest, as the API server's admission leaves it."""

from functools import cached_property

import msgspec
from msgspec.structs import replace

from ...core.frozen import Record
from .. import markers, wire
from ..kinds import constraints
from ..kinds.limit_range import LIMIT_RANGES, with_defaults
from ..kinds.openshift import scheduler_of
from ..kinds.pod_builder import PodBuilder
from ..kinds.quota import QUOTAS
from ..kinds.relations import NAMESPACES, NamespaceFacts
from ..kinds.requests import is_extended
from ..kinds.volumes.claims import CLAIMS
from ..kinds.volumes.storage import CLASSES
from ..model import Pod, Refusal, Snapshot
from ..store import FieldError, Found, KeyPath, identity
from ..table import Key
from . import resources, unseen

_key = msgspec.json.Encoder().encode
_NO_NAMESPACE = NamespaceFacts()
POD_LEVEL_SINCE = "1.34"
POD_LEVEL_DROPPED = f"before Kubernetes {POD_LEVEL_SINCE} the API server drops a pod's own `resources`"
_COMPARISONS_GATE = "whether the API server takes `Gt` and `Lt` tolerations: their feature gate is off by default"


class _Verdict(msgspec.Struct, gc=False):
    """What admission does to all pods of one shape."""

    selector: dict[str, str] = {}
    tolerations: tuple[wire.Toleration, ...] = ()
    refusal: Refusal | None = None
    remarks: tuple[str, ...] = ()
    unevaluated: tuple[str, ...] = ()
    doubtful_taints: list[Record] = []  # it may be given tolerations for these
    may_be_injected: bool = False


class PodCreator:
    """Builds the pods that are still to be created. One that was exported from a cluster is built as it stands."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._builder = snapshot, PodBuilder(snapshot)
        self._unread = tuple(unseen.unread_kinds(snapshot))
        self._has_quotas = bool(QUOTAS.of(snapshot) or LIMIT_RANGES.of(snapshot))
        self._has_default_selector = bool((scheduler := scheduler_of(snapshot)) and scheduler.default_node_selector)
        self._verdicts: dict[bytes, _Verdict] = {}

    def build(self, written: wire.Pod, origin: Found[object], within: KeyPath = ()) -> Pod:
        """`within` is the path, in the object `origin`, of the template that the pod was written from."""
        metadata, spec = written.metadata, written.spec
        if metadata.creation_timestamp is not None:
            return self._builder.build(written, origin, within)
        if is_dropped := spec.resources is not None and not self._snapshot.version.since(POD_LEVEL_SINCE):
            written = replace(written, spec=(spec := replace(spec, resources=None)))
        key = _key((metadata.namespace, spec.containers, spec.init_containers, spec.resources, spec.node_selector))
        if (verdict := self._verdicts.get(key)) is None:
            try:
                verdict = self._verdicts[key] = self._verdict(spec, identity(written)[0])
            except FieldError as fault:
                raise origin.error(fault, within) from None
        pinned_to = spec.node_name if spec.node_name and (within or identity(written) not in self._bound) else ""
        if pinned_to or verdict.selector or verdict.tolerations:
            spec = replace(
                spec,
                node_name="" if pinned_to else spec.node_name,
                node_selector=verdict.selector | spec.node_selector,
                tolerations=spec.tolerations + verdict.tolerations,
            )
            written = replace(written, spec=spec)
        pod = self._builder.build(written, origin, within)
        pod.pinned_to, pod.refusal, pod.remarks = pinned_to, verdict.refusal, verdict.remarks
        pod.unevaluated += verdict.unevaluated
        if is_dropped:
            pod.remarks += (POD_LEVEL_DROPPED,)
        if spec.tolerations and any(each.operator in constraints.COMPARISONS for each in spec.tolerations):
            pod.unevaluated += (_COMPARISONS_GATE,)
        if verdict.may_be_injected or not markers.INJECTION_KEYS.isdisjoint((*metadata.labels, *metadata.annotations)):
            pod.unevaluated += tuple(unseen.sidecars(written, self._namespace(pod.namespace)))
        for taint in verdict.doubtful_taints:
            if not (pinned_to or any(constraints.tolerates(each, taint) for each in pod.tolerations)):
                what = f"ExtendedResourceToleration: if the API server runs it, the pod tolerates {taint['key']}"
                pod.unevaluated += (what,) * (what not in pod.unevaluated)
        return pod

    def finish(self, pods: list[Pod]) -> None:
        """Once the pods of a workload have all their claims."""
        if self._has_quotas:
            for pod in pods:
                pod.unevaluated += tuple(unseen.other_quotas(pod, self._snapshot) if pod.created_at is None else ())

    def _namespace(self, name: str) -> NamespaceFacts:
        return NAMESPACES.get(self._snapshot, name) or _NO_NAMESPACE

    def _verdict(self, spec: wire.PodSpec, name: str) -> _Verdict:
        namespace, ranges = self._namespace(name), LIMIT_RANGES.by_name(self._snapshot, name)
        verdict = _Verdict(unevaluated=self._unread)
        verdict.may_be_injected = not markers.INJECTION_KEYS.isdisjoint((*namespace.labels, *namespace.annotations))
        if self._has_default_selector and not any(key in namespace.annotations for key in markers.NODE_SELECTORS):
            verdict.unevaluated += ("the defaultNodeSelector of OpenShift's Scheduler, which new pods may be given",)
        if namespace.annotations:
            _add_selector(verdict, spec, name, namespace)
            _add_tolerations(verdict, name, namespace)
        if not ranges and resources.is_plain(spec):
            return verdict
        if fault := next(resources.faults(spec, ranges), None):
            text = fault.message.replace("`", "")
            verdict.refusal = verdict.refusal or Refusal(fault.code, f"{text[0].upper()}{text[1:]}.")
        else:
            self._tolerate_resources(verdict, with_defaults(spec, ranges.values()))
        return verdict

    def _tolerate_resources(self, verdict: _Verdict, spec: wire.PodSpec) -> None:
        asked = (each.resources.limits for each in spec.containers + spec.init_containers)
        if not (names := sorted({name for limits in asked for name in limits if is_extended(name)})):
            return
        taints = [taint for taint in self._barring_taints if taint["key"] in names]
        if not self._is_tolerating:
            verdict.doubtful_taints = taints
            return
        verdict.tolerations += tuple(wire.Toleration(name, "", "NoSchedule", "Exists") for name in names)
        for key in dict.fromkeys(taint["key"] for taint in taints):
            verdict.remarks += (f"GKE and AKS let a pod that requests {key} tolerate the taint of that name",)

    @cached_property
    def _bound(self) -> set[Key]:
        return {(pod.namespace, pod.name) for pod in self._snapshot.pods if pod.node_name}

    @cached_property
    def _is_tolerating(self) -> bool:
        return any(key in node.labels for node in self._snapshot.nodes for key in markers.TOLERATING_PLATFORMS)

    @cached_property
    def _barring_taints(self) -> list[Record]:
        taints = (taint for node in self._snapshot.nodes for taint in node.taints if taint["effect"] == "NoSchedule")
        return list(dict.fromkeys(taints))


def as_named(pod: Pod, snapshot: Snapshot) -> Pod:
    """A pod of the snapshot. If it has a node while its claim still waits for a scheduler, it was pinned there."""
    for use in pod.claim_uses if pod.node_name and pod.phase == "Pending" else ():
        claim = CLAIMS.get(snapshot, use.name, use.namespace)
        found = CLASSES.get(snapshot, claim["class_name"] or "") if claim else None
        if claim and found and found.waits and not (claim["volume_name"] or claim["selected_node"]):
            return replace(pod, pinned_to=pod.node_name)
    return pod


def _add_selector(verdict: _Verdict, spec: wire.PodSpec, name: str, namespace: NamespaceFacts) -> None:
    if not (key := next((key for key in markers.NODE_SELECTORS if key in namespace.annotations), None)):
        return
    if (selector := markers.selector_in(namespace.annotations[key])) is None:
        verdict.refusal = _unreadable("PodNodeSelector", name, key)
        return
    verdict.selector = selector
    for label, value in selector.items():
        if (own := spec.node_selector.get(label)) is None:
            verdict.remarks += (f"the namespace {name} adds the node selector {label}={value}",)
        elif own != value:
            text = f"The namespace {name} selects nodes with {label}={value}, and the pod selects {label}={own}."
            verdict.refusal = Refusal("PodNodeSelector", text)


def _add_tolerations(verdict: _Verdict, name: str, namespace: NamespaceFacts) -> None:
    if markers.tolerations_in(namespace.annotations.get(markers.ALLOWED_TOLERATIONS, "")) != ():
        verdict.unevaluated += (f"which tolerations the namespace {name} allows",)
    added = markers.tolerations_in(namespace.annotations.get(markers.DEFAULT_TOLERATIONS, ""))
    if added is None or not all(map(constraints.is_known, added)):
        verdict.refusal = verdict.refusal or _unreadable("PodTolerationRestriction", name, markers.DEFAULT_TOLERATIONS)
    elif added:
        verdict.tolerations = added
        keys = ", ".join(dict.fromkeys(each.key or "every taint" for each in added))
        verdict.remarks += (f"the namespace {name} adds tolerations for {keys}",)


def _unreadable(rule: str, namespace: str, key: str) -> Refusal:
    return Refusal(rule, f"The namespace {namespace} admits no pod, because its annotation {key} is malformed.")
