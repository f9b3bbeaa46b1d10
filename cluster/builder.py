"""Typed objects to a snapshot."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from ..core.diagnostics import Diagnostic, some_quoted
from ..core.memory import collector_paused
from . import versions, wire
from .coverage import Coverage, partial_warning
from .data.saved import restored
from .kinds.devices.claims import with_claim_users
from .kinds.kind import Kind
from .kinds.node import NODES
from .kinds.plausibility import Readings
from .kinds.pod_builder import PodBuilder
from .kinds.quota import with_unseen_use
from .kinds.registry import BY_STRUCT, KINDS, PATHS
from .kinds.set_aside import SetAside
from .kinds.volcano import POD_GROUPS
from .model import GROUP_ANNOTATION, Node, Snapshot
from .originals import original_of
from .store import DEFAULT_NAMESPACE, ByKind, FieldError, Found, Objects
from .table import Key

_Times = list[datetime | None]

_FINISHED = ("Succeeded", "Failed")


def _may_be_in_a_job(pod: wire.Pod, namespaces_with_groups: set[str]) -> bool:
    """A policy says what names a pod's PodGroup, and need not go by the annotation."""
    namespace = pod.metadata.namespace or DEFAULT_NAMESPACE
    return namespace in namespaces_with_groups or GROUP_ANNOTATION in pod.metadata.annotations


class _Converter:
    """Looks at each object's body once, since a dump's is decoded whenever it is asked for."""

    def __init__(self, aside: SetAside | None = None, with_templates: bool = True) -> None:
        """With `aside`, a value that is not known is no error."""
        self._aside, self._with_templates = aside, with_templates
        self.creations: _Times = []

    def converted(self, kind: Kind[Any, Any], group: list[Found[Any]]) -> Iterator[tuple[Key, Any]]:
        if kind.convert is None:
            return
        convert = node_of if kind is NODES and PATHS["Node"].facts else kind.convert
        with_json = kind.with_json if self._with_templates else None
        for found in group:
            body = found.body
            self.creations.append(body.metadata.creation_timestamp)
            try:
                value = convert(body)
            except FieldError as fault:
                if self._aside is None:
                    raise found.error(fault) from None
                value = self._aside.other(found, fault, convert)
            if value is None:
                continue
            if kind is NODES:
                value.original = original_of(found.json, (), found.dump.coverage.saved_fields)
            yield kind.key(body), with_json(value, bytes(found.json)) if with_json else value


def build_snapshot(objects: Objects, with_templates: bool = True) -> Snapshot:
    """The controllers' templates may be half of what a snapshot holds, and not every run reads them."""
    with collector_paused():
        by_kind, converter = objects.by_kind(), _Converter(aside := SetAside(), with_templates)
        snapshot = _joined(Snapshot(warnings=list(objects.warnings)), by_kind, converter)
        kubelets = (found.body.status.node_info.kubelet_version for found in by_kind[NODES.struct])
        snapshot.coverage.add(objects.coverage)
        snapshot.inputs = restored(objects.coverage.inputs or {}, objects.coverage.renamed_inputs or ())
        snapshot.coverage.add(Coverage(kubelet_version=versions.newest(kubelets)))
        builder, moments = PodBuilder(snapshot, aside), []
        with_groups = {namespace for namespace, _ in POD_GROUPS.of(snapshot)}
        for found in by_kind.get(wire.Pod, ()):
            pod = found.body
            moments.append(_last_change(pod))
            if pod.status.phase not in _FINISHED:
                snapshot.pods.append(builder.build(pod, found))
            elif _may_be_in_a_job(pod, with_groups):
                snapshot.finished.append(builder.build(pod, found))
        snapshot.set_aside_kinds = frozenset(aside.kinds)
        snapshot.warnings += aside.warnings()
        add_usage(snapshot, by_kind)
        snapshot.coverage.add_present({kind.__name__ for kind in by_kind})
        newest = _newest(_metric_times(by_kind)) or _newest(moments + converter.creations + _other_times(by_kind))
        snapshot.observed_at = objects.coverage.captured_at or wire.seconds(newest)
    _warn_of_missing_nodes(snapshot)
    if snapshot.coverage.partial:
        snapshot.warnings.append(partial_warning(snapshot.coverage.partial))
    return with_unseen_use(with_claim_users(snapshot))


def add_usage(snapshot: Snapshot, by_kind: ByKind) -> None:
    """Replaces the nodes and pods that were measured, since another snapshot may hold the old ones."""
    readings = Readings(snapshot.nodes)
    for kind in KINDS:
        if kind.measure and kind.struct in by_kind:
            kind.measure(snapshot, by_kind[kind.struct], readings)
    snapshot.warnings += readings.warnings()


def joined(base: Snapshot, objects: Objects) -> Snapshot:
    """A new snapshot that also has these objects, other than their pods and metrics."""
    return _joined(replace(base, warnings=base.warnings + objects.warnings), objects.by_kind(), _Converter())


def _joined(base: Snapshot, by_kind: ByKind, converter: _Converter) -> Snapshot:
    snapshot = replace(base, nodes=list(base.nodes), pods=list(base.pods))
    for struct, group in by_kind.items():
        kind = BY_STRUCT[struct]
        values = dict(converter.converted(kind, group))
        if kind is NODES:
            snapshot.nodes = list(({("", node.name): node for node in base.nodes} | values).values())
        else:
            if old := kind.of(base):
                values = {key: kind.applied(old[key], new) if key in old else new for key, new in values.items()}
            snapshot = snapshot.with_objects(kind.name, values)
    return snapshot


def node_of(written: Any) -> Node:
    assert NODES.convert
    node = NODES.convert(written)
    node.at_paths = PATHS["Node"].values(written)
    return node


def _newest(moments: _Times) -> datetime | None:
    return max(filter(None, moments), default=None)


def _metric_times(by_kind: ByKind) -> _Times:
    return [
        kind.measured_at(found.body) for kind in KINDS if kind.measured_at for found in by_kind.get(kind.struct, ())
    ]


def _last_change(pod: wire.Pod) -> datetime | None:
    """Written out, since `_newest` of a list for every pod is slow."""
    last, started = pod.metadata.creation_timestamp, pod.status.start_time
    if started and (last is None or started > last):
        last = started
    for condition in pod.status.conditions:
        if (changed := condition.last_transition_time) and (last is None or changed > last):
            last = changed
    return last


def _other_times(by_kind: ByKind) -> _Times:
    conditions = [condition for found in by_kind[NODES.struct] for condition in found.body.status.conditions]
    unconverted = [kind for kind in by_kind if kind is not wire.Pod and not BY_STRUCT[kind].convert]
    return [
        *[found.body.metadata.creation_timestamp for kind in unconverted for found in by_kind[kind]],
        *[condition.last_transition_time for condition in conditions],
        *[condition.last_heartbeat_time for condition in conditions],
    ]


def _warn_of_missing_nodes(snapshot: Snapshot) -> None:
    counts = Counter([pod.node_name for pod in snapshot.pods])
    if missing := sorted(counts.keys() - {node.name for node in snapshot.nodes} - {""}):
        pods = sum(counts[name] for name in missing)
        subject = "1 pod is bound to a node" if pods == 1 else f"{pods} pods are bound to nodes"
        message = f"{subject} that the snapshot lacks: {some_quoted(missing)}"
        advice = "dump nodes and pods together: `kubectl get nodes,pods -A -o json`"
        snapshot.warnings.append(Diagnostic("missing-node", message, help=advice, severity="warning"))
