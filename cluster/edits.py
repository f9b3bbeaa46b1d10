"""Snapshots that might be: with pods taken off their nodes, and with more nodes. What is given is left as it is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace as changed
from itertools import count, cycle, islice
from random import Random

from msgspec.structs import replace

from ..core.frozen import Frozen
from .kinds.constraints import requirement
from .kinds.devices.slices import SLICES, slice_on
from .kinds.volcano import POD_GROUPS
from .kinds.volumes.attachments import CSI_NODES
from .kinds.volumes.local import LocalStorage
from .markers import CORDON, UNREACHABLE, ZONE
from .model import GROUP_ANNOTATION, HOSTNAME, Amounts, Node, Pod, Snapshot

TAINTS_NOT_COPIED = (CORDON, UNREACHABLE)


def belongs_to_node(pod: Pod) -> bool:
    return pod.static or pod.owner_kind == "DaemonSet"


def home_of(pod: Pod) -> str:
    """Its node, or for a DaemonSet's pending pod, the node that it was made for."""
    if pod.node_name or pod.owner_kind != "DaemonSet":
        return pod.node_name
    pins = (pin for term in pod.required_node_terms or () for pin in term["fields"] if pin["operator"] == "In")
    return next((str(pin["values"][0]) for pin in pins), "")


def by_node(pods: Iterable[Pod]) -> defaultdict[str, list[Pod]]:
    found = defaultdict(list)
    for pod in pods:
        found[pod.node_name].append(pod)
    return found


def relieved(node: Node, pods: Sequence[Pod]) -> Node:
    """With the measured usage of these pods taken out of its own."""
    if not pods:
        return node

    def less(usage: Amounts) -> Amounts:
        return usage and Frozen({r: max(0, n - sum(pod.usage.get(r, 0) for pod in pods)) for r, n in usage.items()})

    gone, report = {(pod.namespace, pod.name) for pod in pods}, node.report
    if report:
        windows = tuple(Frozen(window, usage=less(window["usage"])) for window in report["windows"])
        report = Frozen(report, usage=less(report["usage"]), windows=windows)
    entries = tuple(entry for entry in node.pod_metrics if (entry["namespace"], entry["name"]) not in gone)
    return replace(node, usage=less(node.usage), report=report, pod_metrics=entries)


def requeued(snapshot: Snapshot, pods: Sequence[Pod], seed: int, before: int) -> tuple[Snapshot, list[Pod]]:
    """The pods as if never placed, in a seeded order that ends at the time `before`.

    Queues sort by age, so the pods and their PodGroups get creation times that agree with the order.
    """
    order = sorted(pods, key=lambda pod: (pod.namespace, pod.name))
    Random(seed).shuffle(order)
    arrivals = [unbound(pod, time) for time, pod in enumerate(order, before - len(order))]
    groups = dict(POD_GROUPS.of(snapshot))
    for pod in reversed(arrivals) if groups else ():
        if (key := (pod.namespace, pod.annotations.get(GROUP_ANNOTATION, ""))) in groups:
            groups[key] = replace(groups[key], created_at=pod.created_at)
    return snapshot.with_objects(POD_GROUPS.name, groups), arrivals


def unbound(pod: Pod, created_at: int) -> Pod:
    return replace(
        pod,
        node_name="",
        nominated_node="",
        phase="Pending",
        waiting=None,
        created_at=created_at,
        scheduled_at=None,
        started_at=None,
        initialized_at=None,
        metric=None,
        original=pod.original.renewed(),
    )


def taken_out(node: Node, how: str) -> Node | None:
    """As a drain or an outage leaves it, with the taints that the node lifecycle controller adds."""
    if how == "remove":
        return None
    marks = [(CORDON, "NoSchedule")] if how == "drain" else [(UNREACHABLE, "NoSchedule"), (UNREACHABLE, "NoExecute")]
    taints = dict.fromkeys((*node.taints, *(Frozen(key=key, value="", effect=effect) for key, effect in marks)))
    return replace(node, unschedulable=node.unschedulable or how == "drain", taints=tuple(taints))


def originals(nodes: Sequence[Node], amount: int) -> list[str]:
    """The node that each new one copies: one from each zone in turn, since a pool grows evenly over its zones."""
    by_zone = {node.labels.get(ZONE): node.name for node in sorted(nodes, key=lambda node: node.name, reverse=True)}
    return list(islice(cycle(sorted(by_zone.values())), amount))


def copy_names(original: str, amount: int, taken: set[str]) -> list[str]:
    names = (f"{original}-copy-{number}" for number in count(1))
    return list(islice((name for name in names if name not in taken), amount))


def with_copies(snapshot: Snapshot, original: Node, names: Sequence[str]) -> Snapshot:
    """Each is uncordoned, has devices and storage like the original's, and runs its DaemonSet pods alone."""
    present = [pod for pod in snapshot.pods if pod.node_name == original.name]
    daemons = [pod for pod in present if pod.owner_kind == "DaemonSet" and not pod.terminating]
    taints = tuple(taint for taint in original.taints if taint["key"] not in TAINTS_NOT_COPIED)
    blank = relieved(original, [pod for pod in present if pod not in daemons])
    blank = replace(blank, unschedulable=False, taints=taints, pod_metrics=(), uid="")
    storage = LocalStorage(snapshot, original)
    keys = [HOSTNAME, *storage.keys]
    nodes = [replace(blank, name=name, labels=Frozen(blank.labels | dict.fromkeys(keys, name))) for name in names]
    own = [one for one in SLICES.of(snapshot).values() if one.node_name == original.name]
    slices = {("", f"{name}/{one.name}"): slice_on(name, one) for name in names for one in own}
    limits = dict.fromkeys((("", name) for name in names), CSI_NODES.get(snapshot, original.name))
    return changed(
        storage.copied_to(names).with_objects(CSI_NODES.name, limits).with_objects(SLICES.name, slices),
        nodes=[*snapshot.nodes, *nodes],
        pods=[*snapshot.pods, *daemon_copies(daemons, original.name, names)],
    )


def daemon_copies(pods: Iterable[Pod], original: str, names: Sequence[str]) -> Iterator[Pod]:
    """For each new node, its own copy of those of these pods that a DaemonSet has on the original."""
    for pod in pods:
        for name in names if pod.owner_kind == "DaemonSet" and home_of(pod) == original else ():
            pin = Frozen(labels=(), fields=(requirement("metadata.name", "In", name),))
            terms = tuple(Frozen(term | pin) for term in (pod.required_node_terms or ())[:1]) or None
            node_name = pod.node_name and name
            yield replace(
                pod, name=f"{pod.name}-{name}", node_name=node_name, required_node_terms=terms, metric=None, uid=""
            )
