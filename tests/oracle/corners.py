"""Cases written for one rule each, where random ones seldom reach. Nodes have 4 CPUs."""

from collections.abc import Iterator

from .common import CONFIG_HEADER, Obj, make
from .gen_placement import HOST, REQUIRED, ZONE
from .generate import park

_CLASSES = [
    make("scheduling.k8s.io/v1", "PriorityClass", name, value=value, preemptionPolicy=policy)
    for name, value, policy in [
        ("low", 1, "PreemptLowerPriority"),
        ("mid", 5, "PreemptLowerPriority"),
        ("high", 10, "PreemptLowerPriority"),
        ("waiting-low", 1, "Never"),
        ("waiting-high", 10, "Never"),
    ]
]
_WEB = {"matchLabels": {"app": "web"}}
_PREEMPTED = {"type": "DisruptionTarget", "status": "True", "reason": "PreemptionByScheduler"}


def _node(name: str, zone: str = "z1", cpu: int = 4, **spec: object) -> Obj:
    room = {"cpu": str(cpu), "memory": "8Gi", "pods": "110"}
    return make("v1", "Node", name, {"labels": {HOST: name, ZONE: zone}}, spec=spec, status={"allocatable": room})


def _pod(name: str, cpu: int, priority: str, app: str, **spec: object) -> Obj:
    container = {"name": "c", "image": "app:1", "resources": {"requests": {"cpu": str(cpu)}}}
    metadata = {"namespace": "default", "labels": {"app": app} if app else {}}
    return make("v1", "Pod", name, metadata, spec={"containers": [container], "priorityClassName": priority, **spec})


def _pending(cpu: int, nominated: str = "", **spec: object) -> Obj:
    return _pod("pending", cpu, "high", "web", **spec) | (
        {"status": {"nominatedNodeName": nominated}} if nominated else {}
    )


def _bound(name: str, node: str, cpu: int, priority: str = "low", app: str = "db", day: int | None = 1) -> Obj:
    started = {"startTime": f"2025-01-{day:02d}T00:00:00Z"} if day else {}
    return _pod(name, cpu, priority, app, nodeName=node) | {"status": {"phase": "Running", **started}}


def _leaving(pod: Obj, *conditions: Obj) -> Obj:
    pod["metadata"]["deletionTimestamp"] = "2025-02-01T00:00:00Z"
    pod["status"]["conditions"] = list(conditions)
    return pod


def _nominee(name: str, node: str, cpu: int = 1, priority: str = "high", app: str = "web", **spec: object) -> Obj:
    return park(_pod(name, cpu, f"waiting-{priority}", app, **spec), node)


def _budget(selector: Obj | None, allowed: int = 0, **status: object) -> Obj:
    spec = {"minAvailable": 1} | ({} if selector is None else {"selector": selector})
    status = {"disruptionsAllowed": allowed, "observedGeneration": 1, **status}
    return make("policy/v1", "PodDisruptionBudget", "budget", {"namespace": "default"}, spec=spec, status=status)


def _spread(selector: Obj = _WEB) -> Obj:
    constraint = {"maxSkew": 1, "topologyKey": ZONE, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}
    return {"topologySpreadConstraints": [constraint]}


def _to_web(kind: str) -> Obj:
    return {"affinity": {kind: {REQUIRED: [{"topologyKey": ZONE, "labelSelector": _WEB}]}}}


def _named(*terms: str) -> Obj:
    """Each term is its node names, which all must match."""
    fields = [[{"key": "metadata.name", "operator": "In", "values": [name]} for name in term.split()] for term in terms]
    return {"affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [{"matchFields": f} for f in fields]}}}}


def _other_nominees() -> Iterator[tuple[str, Obj, list[Obj]]]:
    nodes = [_node("a"), _node("b"), _node("c", "z2"), _node("d", "z2")]
    several = [_nominee("n1", "a", 2), _nominee("n2", "a", 2), _nominee("n3", "b", 4, "low"), _nominee("n4", "c", 2)]
    yield "nominees-hold-room", _pending(2), nodes + several
    yield "nominees-spread", _pending(1, **_spread()), [*nodes, _nominee("n1", "a"), _nominee("n2", "c")]
    hostile = _nominee("n1", "a", app="db", **_to_web("podAntiAffinity"))
    yield "nominees-alone-do-not-repel", _pending(1), [*nodes, hostile]
    resident = _pod("c1", 1, "low", "db", nodeName="c", **_to_web("podAntiAffinity"))
    yield "nominees-repel", _pending(1), [*nodes, hostile, resident]
    yield (
        "nominees-repel-during-preemption",
        _pending(1),
        [nodes[2], hostile | {"status": {"nominatedNodeName": "c"}}, resident],
    )
    yield "nominees-are-avoided", _pending(1, **_to_web("podAntiAffinity")), [*nodes, _nominee("n1", "c")]
    lonely = _pod("pending", 1, "high", "db", **_to_web("podAffinity"))
    yield "nominees-do-not-attract", lonely, [*nodes, _nominee("n1", "a")]
    full = [_bound("a1", "a", 1), _bound("a2", "a", 2, day=2), _bound("b1", "b", 4, "mid")]
    yield "nominees-add-victims", _pending(2), [*nodes[:2], *full, _nominee("n1", "a", 2)]


def _own_nominations() -> Iterator[tuple[str, Obj, list[Obj]]]:
    a, b, other = _node("a"), _node("b"), _bound("b1", "b", 4, "mid")
    yield "own-node-fits", _pending(1, "a"), [a, b, _bound("a1", "a", 3)]
    yield "own-node-is-full", _pending(1, "a"), [a, b, _node("c"), _bound("a1", "a", 4)]
    yield "own-node-is-gone", _pending(1, "gone"), [a, b]
    victim = _leaving(_bound("a1", "a", 4), _PREEMPTED)
    yield "own-victim-is-leaving", _pending(3, "a"), [a, b, victim, other]
    yield "own-victim-on-cordoned-node", _pending(3, "a"), [_node("a", unschedulable=True), b, victim, other]
    yield "own-victim-on-small-node", _pending(3, "a"), [_node("a", cpu=2), b, victim, other]
    yield "own-victim-on-unnamed-node", _pending(3, "a", **_named("b")), [a, b, victim, other]
    yield "own-node-has-a-deleted-pod", _pending(3, "a"), [a, b, _leaving(_bound("a1", "a", 4)), other]
    yield "own-node-is-not-named", _pending(5, "a", **_named("b")), [a, b, _node("c")]


def _victims() -> Iterator[tuple[str, Obj, list[Obj]]]:
    nodes, dearer = [_node("a"), _node("b", "z2")], _bound("b1", "b", 4, "mid", app="")
    cheap = [*nodes, dearer, _bound("a1", "a", 4, app="web")]
    yield "budget-protects", _pending(2), [*cheap, _budget(_WEB)]
    yield "budget-with-empty-selector", _pending(2), [*cheap, _budget({})]
    yield "budget-without-selector", _pending(2), [*cheap, _budget(None)]
    yield "budget-already-disrupted", _pending(2), [*cheap, _budget(_WEB, disruptedPods={"a1": "2025-02-01T00:00:00Z"})]
    not_db = {"matchExpressions": [{"key": "app", "operator": "NotIn", "values": ["db"]}]}
    yield "budget-skips-unlabelled-pods", _pending(2), [*cheap, _budget(not_db)]
    unstarted = [_bound("a1", "a", 2, day=None), _bound("a2", "a", 2)]
    yield "victim-not-started", _pending(2), [*nodes, dearer, *unstarted]
    tied = [obj for name in "abcdef" for obj in (_node(name), _bound(f"{name}1", name, 4))]
    yield "victims-tie", _pending(2), tied
    webs = [_bound("a1", "a", 1, app="web"), _bound("a2", "a", 1, app="web", day=2)]
    yield "victims-even-the-spread", _pending(1, **_spread()), [*nodes, *webs, _bound("b1", "b", 4, "high")]
    leaving = [_leaving(_bound("a1", "a", 1, app="web")), _bound("a2", "a", 1, "high", "web")]
    yield "victim-leaving-under-spread", _pending(1, **_spread()), [*nodes, *leaving, _bound("b1", "b", 4, "high")]
    yield "nominees-under-empty-spread", _pending(1, **_spread({})), [*nodes, _nominee("n1", "a")]


def _node_names() -> Iterator[tuple[str, Obj, list[Obj]]]:
    nodes = [_node("a"), _node("b", unschedulable=True), _node("c"), _node("d")]
    yield "named-node-is-full", _pending(2, **_named("a")), [*nodes, _bound("a1", "a", 4, "high")]
    yield "named-nodes-fail-differently", _pending(5, **_named("a", "b")), nodes
    yield "named-node-is-preempted", _pending(2, **_named("a")), [*nodes, _bound("a1", "a", 4)]
    yield "named-node-is-gone", _pending(1, **_named("gone")), nodes
    yield "named-nodes-are-partly-gone", _pending(5, **_named("a", "gone")), nodes
    yield "named-nodes-conflict", _pending(1, **_named("a c")), nodes


def corner_cases() -> Iterator[Obj]:
    for name, pod, objects in (*_other_nominees(), *_own_nominations(), *_victims(), *_node_names()):
        yield {"name": name, "config": CONFIG_HEADER, "objects": _CLASSES + objects, "pod": pod}
