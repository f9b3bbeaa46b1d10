"""What-if changes to a cluster: pods lifted to be placed again, nodes taken away, nodes added."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from msgspec.structs import replace as replace_fields

from ...cluster import edits
from ...cluster.edits import belongs_to_node, home_of
from ...cluster.kinds.relations import has_local_volume
from ...cluster.model import Pod, Snapshot
from ...cluster.workload_model import Workload
from ...core.diagnostics import Source, Span, fail
from ...dsl.policy import Policy
from ...engine.controllers.disruption import Loss
from ...engine.results import Note
from ...inputs.profiles import default_profiles
from ...inputs.request import Inputs, Options, gather
from .node_selector import select_nodes

MOST_COPIES = 10_000
_COPIES = re.compile(r"(.*[^=\s])\s*=\s*(\d{1,9})\s*", re.ASCII | re.DOTALL)
_BEST_CASE = "a best case: every movable pod is placed afresh, which no scheduler does to a running cluster"


@dataclass(frozen=True)
class Scenario:
    repack: bool = False
    without_nodes: Sequence[str] = ()  # selectors
    add_nodes: Sequence[str] = ()  # SELECTOR=COUNT
    how: str = "drain"  # what happens to the nodes that are taken out; a repack removes them
    without_each: str | None = None  # a label

    @property
    def takes_pending(self) -> bool:
        """Whether the pending pods are what a run with no workload is about."""
        return self.repack or not (self.without_nodes or self.without_each)


@dataclass(frozen=True)
class Staged:
    """A scenario's cluster, and what is left to do: to place `lifted`, in some order, and then the workloads."""

    inputs: Inputs
    lifted: list[Pod]
    notes: list[Note]
    loss: Loss | None = None
    has_more_nodes: bool = False
    rivals: Sequence[Policy] = ()  # those that this run is compared with, whose measures are taken too

    def arriving(self, seed: int) -> Inputs:
        inputs = replace(self.inputs, seed=seed)
        if not self.lifted:
            return inputs
        times = (pod.created_at for pod in inputs.pods if pod.created_at is not None)
        first = min(times, default=inputs.now or inputs.snapshot.observed_at or 0)
        snapshot, pods = edits.requeued(inputs.snapshot, self.lifted, seed, first)
        return replace(inputs, snapshot=snapshot, workloads=[Workload("Pod", "", "lifted", pods), *inputs.workloads])


def for_scenario(options: Options, scenario: Scenario) -> Options:
    """A repack places every pod afresh, so there is nothing left for a manifest to roll over."""
    added = sum(int(found[2]) for found in map(_COPIES.fullmatch, scenario.add_nodes) if found)
    manifests = replace(options.manifests, added_nodes=added if added <= MOST_COPIES else 0)  # `stage` refuses more
    if scenario.repack:
        manifests = replace(manifests, apply=False, is_repacked=True)
    return replace(options, manifests=manifests)


def gather_for(scenario: Scenario, options: Options, arguments: Sequence[str]) -> Inputs:
    """Where nobody named a policy, the pods that the scenario lifts have a say in which are loaded."""
    inputs = gather(for_scenario(options, scenario), arguments, scenario.takes_pending)
    if not (inputs.is_policy_assumed and (scenario.repack or not scenario.takes_pending)):
        return inputs
    running = (pod for pod in inputs.snapshot.pods if not belongs_to_node(pod))
    profiles = default_profiles([*inputs.pods, *running], options.settings, inputs.snapshot)
    return replace(inputs, profiles=profiles, warnings=list(dict.fromkeys(inputs.warnings + profiles.warnings)))


def stage(inputs: Inputs, scenario: Scenario, serves: Callable[[Pod], bool]) -> Staged:
    """`serves` says whose pods a repack may lift. `inputs` is left as it is."""
    nodes = inputs.snapshot.nodes
    lost = {name for text in scenario.without_nodes for name in select_nodes(nodes, Source("--without-nodes", text))}
    inputs = _grown(inputs, scenario.add_nodes)
    snapshot, added = inputs.snapshot, len(inputs.snapshot.nodes) - len(nodes)
    if not scenario.repack:
        loss = Loss(scenario.how, sorted(lost)) if lost else None
        _check_some_are_left(snapshot, lost if scenario.how == "remove" else set())
        moved = [pod for pod in snapshot.pods if pod.node_name in lost and pod.controlled] if lost else []
        remarks = _remarks(snapshot, [pod for pod in moved if not belongs_to_node(pod)], Counter())
        return Staged(inputs, [], _counted({"nodes added": added}) + remarks, loss, added > 0)
    notes = [Note("info", _BEST_CASE), *_counted({"nodes taken away": len(lost), "nodes added": added})]
    _check_some_are_left(snapshot, lost)
    fates = {pod: _fate(pod, snapshot, lost, serves) for pod in snapshot.pods}
    leaving = edits.by_node(pod for pod, fate in fates.items() if fate in ("lifted", "gone"))
    renewed = {pod: _unnominated(pod) for pod in (*snapshot.pods, *inputs.pods)}
    snapshot = replace(
        snapshot,
        nodes=[edits.relieved(node, leaving[node.name]) for node in snapshot.nodes if node.name not in lost],
        pods=[renewed[pod] for pod, fate in fates.items() if fate not in ("lifted", "gone")],
    )
    workloads = [
        replace(each, pods=[renewed[pod] for pod in each.pods if not (belongs_to_node(pod) and home_of(pod) in lost)])
        for each in inputs.workloads
    ]
    lifted = [pod for pod, fate in fates.items() if fate == "lifted"]
    notes += _remarks(snapshot, lifted, Counter(fates.values()))
    return Staged(replace(inputs, snapshot=snapshot, workloads=workloads), lifted, notes)


def _check_some_are_left(snapshot: Snapshot, removed: set[str]) -> None:
    if len(removed) == len(snapshot.nodes):
        raise fail("no-nodes", "`--without-nodes` leaves no node", help="narrow the selector, or use `--add-nodes` too")


def _fate(pod: Pod, snapshot: Snapshot, lost: set[str], serves: Callable[[Pod], bool]) -> str:
    if home_of(pod) in lost:
        return "gone" if belongs_to_node(pod) or pod.terminating else "lifted"
    if not pod.node_name or belongs_to_node(pod):
        return "stays"
    if pod.terminating:
        return "gone"
    return "local" if has_local_volume(snapshot, pod) else "lifted" if serves(pod) else "foreign"


def _unnominated(pod: Pod) -> Pod:
    """The room that a preemption made means nothing once the node is emptied or gone."""
    return replace_fields(pod, nominated_node="") if pod.nominated_node else pod


def _remarks(snapshot: Snapshot, lifted: list[Pod], fates: Counter[str]) -> list[Note]:
    counts = {
        "pods that stay with their local volume": fates["local"],
        "pods that stay because they ask for another scheduler": fates["foreign"],
        "moved pods that leave a local volume behind": sum(has_local_volume(snapshot, pod) for pod in lifted),
        "rescheduled pods that belong to a Job, and would start over": sum(pod.owner_kind == "Job" for pod in lifted),
        "rescheduled pods that no controller would create again": sum(not pod.controlled for pod in lifted),
    }
    return _counted(counts)


def _counted(counts: dict[str, int]) -> list[Note]:
    text = "; ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
    return [Note("info", text)] if text else []


def _grown(inputs: Inputs, requests: Sequence[str]) -> Inputs:
    snapshot, workloads = inputs.snapshot, inputs.workloads
    originals = {node.name: node for node in snapshot.nodes}
    for text in requests:
        span = Span(Source("--add-nodes", text), 0, len(text))
        if not (found := _COPIES.fullmatch(text)):
            advice = "name a node to copy, as in `node-a=3`, or select some by label, as in `pool=general=3`"
            raise fail("syntax", "`--add-nodes` takes `NAME=COUNT` or `SELECTOR=COUNT`", span, advice)
        selected, count = select_nodes(list(originals.values()), Source("--add-nodes", found[1])), int(found[2])
        if len(snapshot.nodes) - len(originals) + count > MOST_COPIES:
            raise fail("too-large", f"at most {MOST_COPIES:,} nodes can be added", span, "ask for fewer")
        for name, share in Counter(edits.originals([originals[name] for name in selected], count)).items():
            names = edits.copy_names(name, share, {node.name for node in snapshot.nodes})
            snapshot = edits.with_copies(snapshot, originals[name], names)
            workloads = [replace(w, pods=[*w.pods, *edits.daemon_copies(w.pods, name, names)]) for w in workloads]
    return replace(inputs, snapshot=snapshot, workloads=workloads)
