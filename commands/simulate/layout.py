"""What a layout of pods needs and risks: nodes in use, nodes that run hot, and replicas that share a node."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from msgspec import Struct
from msgspec.structs import replace as replace_fields

from ...cluster.data.bindings import Bindings
from ...cluster.edits import belongs_to_node, by_node, relieved
from ...cluster.model import Node, Pod, Snapshot
from ...core.frozen import Frozen
from ...dsl.policy import Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...engine.blocks.note import Notes
from ...engine.evaluator.program import Program
from ...engine.world.placements import NOWHERE
from ...engine.world.world import World

RISKS = "whatif.risks"


class Layout(Struct, frozen=True):
    nodes_used: int
    by_label: dict[str, int]  # nodes without the label are under the empty text
    hot_nodes: dict[str, str]  # with the policy's remark
    maybe_hot_nodes: list[str]  # not hot by what is measured, but some of their load is not
    unmeasured_nodes: list[str]  # in use, and judged by their measured pods alone
    unmeasured_pods: list[str]  # in no node's usage
    stacked_replicas: int  # those that share a node with another of their workload
    single_node_workloads: list[str]  # with several replicas, all on one node


class Range(Struct, frozen=True):
    least: int
    most: int


class Packing(Struct, frozen=True):
    """`after` is for the first arrival order, and the ranges are over all of them."""

    label: str | None
    seeds: int
    before: Layout
    after: Layout
    nodes_used: Range
    by_label: dict[str, Range]
    unplaced: Range


def packing(before: Layout, afters: Sequence[Layout], unplaced: Sequence[int], label: str | None) -> Packing:
    values = sorted({value for layout in (before, *afters) for value in layout.by_label})
    by_label = {value: _range([layout.by_label.get(value, 0) for layout in afters]) for value in values}
    used = _range([layout.nodes_used for layout in afters])
    return Packing(label, len(afters), before, afters[0], used, by_label, _range(unplaced))


def _range(counts: Sequence[int]) -> Range:
    return Range(min(counts), max(counts))


def layout_before(snapshot: Snapshot, label: str | None, risks: Policy, now: int) -> Layout:
    homes = by_node(snapshot.pods)
    return _layout([(node, homes[node.name], []) for node in snapshot.nodes], label, risks, now, snapshot.inputs)


def layout_after(world: World, label: str | None, risks: Policy) -> Layout:
    """Each pod's measured usage goes where the pod went."""
    stayed: list[list[Pod]] = [[] for _ in world.nodes]
    came: list[list[Pod]] = [[] for _ in world.nodes]
    evicted = []
    for pod, row in zip(world.pods, world.placements.node_of.tolist(), strict=True):
        if row != NOWHERE:
            (came if pod in world.incoming_rows else stayed)[row].append(pod)
        elif pod not in world.incoming_rows:
            evicted.append(pod)
    left = by_node(evicted)
    nodes = [relieved(node, left[node.name]) for node in world.nodes]
    return _layout(list(zip(nodes, stayed, came, strict=True)), label, risks, world.now, world.objects.inputs)


def _layout(
    nodes: list[tuple[Node, list[Pod], list[Pod]]], label: str | None, risks: Policy, now: int, inputs: Bindings
) -> Layout:
    """Each node comes with the pods that its measurement covers, and those that it does not."""
    used = [(node, old, new) for node, old, new in nodes if not all(map(belongs_to_node, old + new))]
    uncovered = [(node, new if node.usage else old + new) for node, old, new in used]
    replicas = _replicas((node.name, pod) for node, old, new in used for pod in old + new)
    hot, watched = _hot([_burdened(node, pods) for node, pods in uncovered], risks, now, inputs), _watched(risks)
    unmeasured = (node.name for node, _, new in used if not _is_measured(node, new, watched))
    return Layout(
        nodes_used=len(used),
        by_label=dict(sorted(Counter(node.labels.get(label, "") for node, _, _ in used).items())) if label else {},
        hot_nodes=hot,
        maybe_hot_nodes=sorted(name for name in unmeasured if name not in hot),
        unmeasured_nodes=sorted(node.name for node, _ in uncovered if not node.usage),
        unmeasured_pods=sorted(pod.key for _, pods in uncovered for pod in pods if not pod.usage),
        stacked_replicas=sum(count for homes in replicas.values() for count in homes.values() if count > 1),
        single_node_workloads=sorted(name for name, homes in replicas.items() if len(homes) == 1 < homes.total()),
    )


def hot_notes(policy: Policy) -> list[Rule]:
    """The shipped note, as the policy has changed it. One of an author's that shares its name is another."""
    return [rule for rule in policy.of_kind("note") if rule.block.module.shipped and rule.block.module.name == RISKS]


def _watched(risks: Policy) -> list[str]:
    """The resources that have a threshold."""
    definition = hot_notes(risks)[0].block.module.own["runs_hot_above"]
    return [resource for param in risks.params.values() if param.definition is definition for resource in param.value]


def _is_measured(node: Node, new: list[Pod], resources: list[str]) -> bool:
    """Any node runs more than its pods, so theirs is no measurement of it."""
    measured: list[Node | Pod] = [node, *new]
    offered = (resource for resource in resources if node.allocatable.get(resource))
    return all(resource in each.usage for resource in offered for each in measured)


def _burdened(node: Node, pods: list[Pod]) -> Node:
    usage = Counter(node.usage)
    for pod in pods:
        usage.update(pod.usage)
    return replace_fields(node, usage=Frozen(usage))


def _hot(nodes: list[Node], risks: Policy, now: int, inputs: Bindings) -> dict[str, str]:
    if not nodes:
        return {}
    world = World(Snapshot(nodes, inputs=inputs), (), now)
    notes = Notes(replace(risks, rules=hot_notes(risks)), "placement", Program(world, simplifier_of(risks)))
    variables = world.variables(node=world.all_nodes)
    return {note.node or "": note.text for note in notes.on_nodes(variables, world.all_nodes.data)}


def _replicas(placed: Iterable[tuple[str, Pod]]) -> dict[str, Counter[str]]:
    """How many pods each controller has on each node. A Job's pods do not stand in for each other."""
    found: dict[str, Counter[str]] = {}
    for node, pod in placed:
        if pod.controlled and pod.owner_kind != "Job" and not (pod.terminating or belongs_to_node(pod)):
            name = f"{pod.owner_kind} {pod.namespace}/{pod.owner_name}"
            (found.get(name) or found.setdefault(name, Counter()))[node] += 1
    return found
