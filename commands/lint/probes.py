"""What a rule does, found by running it on made-up nodes. Rules that are written alike are run once."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, wraps
from typing import Literal, TypeVar

import numpy as np

from ...cluster.model import Node, Pod, Snapshot
from ...core.frozen import EMPTY, Frozen
from ...dsl.policy import Policy, Rule
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.inputs import inputs_in
from ...dsl.terms.op import Op
from ...engine.blocks.common.checks import Filter
from ...engine.blocks.common.scorer import Broken, Scorer
from ...engine.columns.column import as_column
from ...engine.evaluator.program import Program
from ...engine.scheduler.node_cycle import CapacityRules
from ...engine.world.world import World

Direction = Literal["packs", "spreads"]
T = TypeVar("T")

BASIC = ("cpu", "memory")
LARGE_CLUSTER = 5000
MOST_REMEMBERED = 4096
_MOST_RESOURCES = 16
# Percent of one resource, while the others stay at 50. Unsorted, so that a score by name or position has no trend.
_FILLS = (50, 5, 90, 25, 75)
_ROOM = {"cpu": 100_000, "memory": 400 * 2**30}
_NOW = 1_800_000_000
_RESOURCE_NAME = re.compile(r"[\w.-]+/[\w.*-]+|hugepages-\w+|ephemeral-storage")


@dataclass(frozen=True)
class Sampling:
    found: int  # of LARGE_CLUSTER nodes
    rotates: bool


def _pod(name: str, requests: Mapping[str, int], node: str = "") -> Pod:
    return Pod("probe", name, qos="Burstable", node_name=node, requests=Frozen(requests))


SMALL_POD = _pod("small", {"cpu": 100, "memory": 128 * 2**20})


Probe = Callable[[Policy, Rule], T]


def _remembered(unknown: T) -> Callable[[Probe[T]], Probe[T]]:
    """Made-up nodes are in nobody's data, so a rule that reads an input gives `unknown`."""
    known: dict[Hashable, T] = {}

    def decorate(probe: Probe[T]) -> Probe[T]:
        @wraps(probe)
        def run(policy: Policy, rule: Rule) -> T:
            if policy.inputs and inputs_in(rule.all_terms()):
                return unknown
            if (key := _formulas(rule)) not in known:
                if len(known) >= MOST_REMEMBERED:
                    known.clear()
                known[key] = probe(policy, rule)
            return known[key]

        return run

    return decorate


def _formulas(rule: Rule) -> Hashable:
    terms = tuple((name, term.key) for name, term in rule.terms.items() if name != "weight")
    return terms, tuple(rule.words.items()), rule.loop and rule.loop[0].key, tuple(map(_formulas, rule.parts))


def _share(resource: str, percent: int) -> int:
    return _ROOM.get(resource, 100) * percent // 100


def _node(name: str, resources: tuple[str, ...]) -> Node:
    room = Frozen({resource: _share(resource, 100) for resource in resources} | {"pods": 110})
    return Node(name, capacity=room, allocatable=room)


def leanings(policy: Policy) -> list[tuple[Rule, dict[str, Direction]]]:
    """Each score that counts, with the resources on which it prefers fuller nodes, or emptier ones."""
    scores = [rule for rule in policy.of_kind("score") if simplifier_of(policy).simplify(rule.terms["weight"]).value]
    return [(rule, _directions(policy, rule)) for rule in scores]


@_remembered(dict[str, Direction]())
def _directions(policy: Policy, rule: Rule) -> dict[str, Direction]:
    resources = (*BASIC, *sorted(set(_named_resources(rule)))[:_MOST_RESOURCES])
    world = _filled_world(resources)
    scorer = Scorer([rule], Program(world, simplifier_of(policy)))
    directions: dict[str, Direction] = {}
    for index, (resource, pod) in enumerate(zip(resources, world.incoming_rows, strict=True)):
        rows = np.arange(len(_FILLS)) + index * len(_FILLS)
        try:
            totals = scorer.rank(world.variables(pod=pod, node=world.all_nodes, chance=0), rows).totals
        except Broken:
            continue  # it needs something that these nodes lack
        steps = np.diff(as_column(totals, scorer.scores[0].type, len(rows), world.tables).data[np.argsort(_FILLS)])
        if steps.any() and not (steps.min() < 0 < steps.max()):
            directions[resource] = "packs" if steps.max() > 0 else "spreads"
    return {} if any("chance" in term.free for term in rule.all_terms()) else directions


@_remembered((0.0, 0.0))
def extremes(policy: Policy, rule: Rule) -> tuple[float, float]:
    """The least and the most that a score gives, before its weight, on nodes from idle to busy."""
    values: list[float] = []
    for world in (_filled_world(BASIC), _busy_world()):
        scorer = Scorer([rule], Program(world, simplifier_of(policy)))
        variables = world.variables(pod=world.pods[-1], node=world.all_nodes, chance=0)
        with suppress(Broken):
            totals = scorer.rank(variables, world.all_nodes.data).totals
            points = as_column(totals, scorer.scores[0].type, len(world.nodes), world.tables).data
            values += [float(each) / scorer.scores[0].weight for each in (points.min(), points.max())]
    return min(values, default=0), max(values, default=0)


def _named_resources(rule: Rule) -> Iterator[str]:
    """A name that is only a label's adds a resource to which the score is blind, and does no harm."""
    for term in (term for whole in rule.all_terms() for term in whole.walk() if term.op == Op.CONST):
        words = term.value if isinstance(term.value, Mapping | tuple) else [term.value]
        yield from (word for word in words if isinstance(word, str) and _RESOURCE_NAME.fullmatch(word))


@lru_cache(maxsize=64)
def _filled_world(resources: tuple[str, ...]) -> World:
    """For each resource: nodes that differ only in how much of it is requested, and a pod that asks for it."""
    snapshot = Snapshot(observed_at=_NOW)
    for varied in resources:
        for fill in _FILLS:
            name = f"n{len(snapshot.nodes):03}"
            snapshot.nodes.append(_node(name, resources))
            snapshot.pods.append(_pod(name, {r: _share(r, fill if r == varied else 50) for r in resources}, name))
    return World(snapshot, [_pod(asked, {r: _share(r, 1) for r in (*BASIC, asked)}) for asked in resources])


@_remembered(Sampling(LARGE_CLUSTER, False))
def sampling(policy: Policy, search: Rule) -> Sampling:
    world = _large_world()
    program, starts = Program(world, simplifier_of(policy)), set()
    for turn in range(3):
        previous = Frozen(start=turn * 7, examined=turn * 500, stopped=bool(turn), nominated=False, selected=0)
        variables = world.variables(pod=SMALL_POD, chance=turn, previous=previous)
        starts.add(program.evaluate(search.terms["start"], variables))
    found = program.evaluate(search.terms["find"], variables) if "find" in search.terms else None
    return Sampling(min(found, LARGE_CLUSTER) if isinstance(found, int) else LARGE_CLUSTER, len(starts) > 1)


@cache
def _large_world() -> World:
    return World(Snapshot([Node(f"n{index}") for index in range(LARGE_CLUSTER)]), [SMALL_POD])


@_remembered(dict[str, int]())
def admission_limits(policy: Policy, rule: Rule) -> dict[str, int]:
    """By resource, the highest usage in percent at which the filter passes a node, if usage decides that."""
    if not any(t.op == Op.FIELD and t.value in ("usage", "report") for whole in rule.all_terms() for t in whole.walk()):
        return {}
    world = _busy_world()
    variables = world.variables(pod=SMALL_POD, node=world.all_nodes, chance=0)
    failing = Filter(rule, Program(world, simplifier_of(policy))).failing(variables)
    return {resource: level - 1 for resource, level in _onsets(failing.tolist()).items()}


@_remembered(dict[str, int]())
def eviction_limits(policy: Policy, rule: Rule) -> dict[str, int]:
    """By resource, the lowest usage in percent at which the rule fires, if usage decides that."""
    world = _busy_world()
    firing = {each.node for each in CapacityRules(replace(policy, rules=[rule]), world).firings()}
    return _onsets([row in firing for row in range(len(world.nodes))])


def _onsets(by_node: list[bool]) -> dict[str, int]:
    runs = {resource: by_node[index * 101 : (index + 1) * 101] for index, resource in enumerate(BASIC)}
    return {resource: run.index(True) for resource, run in runs.items() if run[-1] and not run[0]}


@cache
def _busy_world() -> World:
    """For cpu and then memory: a node at each whole percent of usage, all of it by one best-effort pod."""
    snapshot = Snapshot(observed_at=_NOW)
    for varied in BASIC:
        for level in range(101):
            name = f"n{len(snapshot.nodes):03}"
            node, pod = _node(name, BASIC), _pod(name, {}, name)
            node.usage = pod.usage = used = Frozen({r: _share(r, level if r == varied else 0) for r in BASIC})
            pod.qos, pod.labels, pod.scheduled_at = "BestEffort", Frozen({"koordinator.sh/qosClass": "BE"}), 0
            pod.metric = Frozen(namespace=pod.namespace, name=name, priority="koord-batch", qos="BE", usage=used)
            node.measured_at, node.pod_metrics = _NOW, (pod.metric,)
            node.report = Frozen(
                updated_at=_NOW, interval=60, usage=used, system_usage=EMPTY, windows=(), prod_reclaimable=EMPTY
            )
            snapshot.nodes.append(node)
            snapshot.pods.append(pod)
    return World(snapshot, [SMALL_POD])
