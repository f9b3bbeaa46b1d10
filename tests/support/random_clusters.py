"""Small, crowded clusters and pods to place on them, drawn from few values so that they often collide."""

import json
from random import Random

from schedpolicy.cluster.model import Budget, Node, Pod, RequestParts, Snapshot
from schedpolicy.cluster.originals import Original
from schedpolicy.core.frozen import Frozen

NOW = 1_800_000_000
HOST, ZONE, GPU = "kubernetes.io/hostname", "topology.kubernetes.io/zone", "example.com/gpu"
APPS, NAMESPACES, IMAGES = ("web", "db", "cache"), ("default", "default", "other"), ("web:1", "db:1", "cache:1")
EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
ANNOTATIONS = {
    "note": ("7", "-3", "2.5", "true", " a,b ", "[1, 2]", '{"a": 4, "b": "web"}', "500m", "9223372036854775807"),
    "schedpolicy/strategy": ("most_allocated", "best_fit", "worst_fit", "least_allocatable", "none"),
}
CLASSES = ("koord-prod", "koord-prod", "koord-mid", "koord-batch", "koord-free")
MIB = 2**20


def random_cluster(rng, incoming=3, nodes=None, extreme=False):
    """A snapshot, and pods to place on it. With `extreme`, some amounts are near the limit of 64 bits."""
    names = [f"n{index:03d}" for index in range(nodes or rng.choice((1, 2, 4, 6, 9)))]
    rng.shuffle(names)
    snapshot = Snapshot([_node(rng, name, extreme) for name in names], observed_at=NOW)
    for node in snapshot.nodes:
        for index in range(rng.choice((0, 1, 2, 3, 5))):
            pod = _pod(rng, f"{node.name}-{index}", 0.06, extreme)
            pod.node_name, pod.phase, pod.usage = node.name, "Running", _usage(rng, extreme)
            pod.started_at = pod.scheduled_at = rng.choice((None, NOW - 10, NOW - 500, NOW - 9000))
            pod.terminating = rng.random() < 0.08
            pod.preempted = pod.terminating and rng.random() < 0.5
            snapshot.pods.append(pod)
    waiting = [_pod(rng, f"waiting-{index}", 0.15, extreme) for index in range(rng.choice((0, 0, 1, 3)))]
    arriving = [_pod(rng, f"new-{index}", 0.18, extreme) for index in range(incoming)]
    for pod in [*waiting, *(pod for pod in arriving if rng.random() < 0.1)]:
        pod.nominated_node = rng.choice(names)
    for pod in arriving:
        pod.priority += rng.choice((0, 50, 500))
    snapshot.pods += waiting
    rng.shuffle(snapshot.pods)
    services = {("default", str(n)): _selector(rng, "app", APPS) for n in range(rng.randrange(2))}
    budgets = [
        Budget(rng.choice(NAMESPACES), f"budget-{index}", _selector(rng, "app", APPS), rng.randrange(3))
        for index in range(rng.randrange(4))
    ]
    snapshot = snapshot.with_objects("Service", services)
    snapshot = snapshot.with_objects("PodDisruptionBudget", {(each.namespace, each.name): each for each in budgets})
    return snapshot, arriving


def add_reports(rng, snapshot, incoming):
    """Koordinator's classes and NodeMetrics, some of them stale, empty or absent."""
    for pod in [*snapshot.pods, *incoming]:
        pod.labels = Frozen(pod.labels | _pick(rng, 0.6, {"koordinator.sh/priority-class": CLASSES}))
        if pod.node_name and rng.random() < 0.7:
            pod.metric = Frozen(name=pod.name, priority=rng.choice(CLASSES), qos="", usage=pod.usage)
    for node in snapshot.nodes:
        window = Frozen(type="p95", duration=rng.choice((300, 600)), usage=_usage(rng, False))
        report = Frozen(
            updated_at=rng.choice((NOW, NOW, NOW, NOW - 60, NOW - 180, None)),
            interval=rng.choice((None, 600)),
            usage=node.usage if rng.random() < 0.9 else None,
            system_usage=_usage(rng, False),
            windows=(window,) * rng.randrange(2),
            prod_reclaimable=Frozen(),
        )
        node.report = report if rng.random() < 0.85 else None


def _some(rng, chance, make):
    return tuple(make() for _ in range(rng.choice((1, 1, 2)))) if rng.random() < chance else ()


def _pick(rng, chance, choices):
    return Frozen({key: rng.choice(values) for key, values in choices.items() if rng.random() < chance})


def _usage(rng, extreme):
    return _pick(rng, 0.75, {"cpu": (0, 130, 1700), "memory": (0, 900 * MIB, 2**63 - 1 if extreme else 7)})


def _selector(rng, key, values):
    operator = rng.choice(("In", "In", "In", "NotIn", "Exists", "DoesNotExist"))
    listed = tuple(rng.sample(values, rng.choice((1, 2)))) if operator.endswith("In") else ()
    return (Frozen(key=key, operator=operator, values=listed),)


def _node(rng, name, extreme):
    memory = (4096 * MIB, 8000 * MIB, *((2**53 + 1, 2**62, 2**63 - 1) if extreme else ()))
    room = _pick(rng, 0.97, {"cpu": (2000, 4000, 7900), "memory": memory, "pods": (4, 110, 110, 110)})
    room = Frozen(room | _pick(rng, 0.4, {GPU: (0, 1, 4)}))
    usage = _usage(rng, extreme)
    return Node(
        name,
        labels=Frozen({HOST: name} | _pick(rng, 0.85, {ZONE: ("a", "b", "c"), "rank": ("1", "5", "x")})),
        annotations=_pick(rng, 0.7, ANNOTATIONS),
        unschedulable=rng.random() < 0.05,
        taints=_some(rng, 0.25, lambda: Frozen(key=rng.choice(APPS), value="", effect=rng.choice(EFFECTS))),
        capacity=room,
        allocatable=room,
        images=_pick(rng, 0.4, dict.fromkeys(IMAGES, (30 * MIB, 700 * MIB))),
        usage=usage,
        measured_at=NOW - rng.choice((0, 60, 600)) if usage else None,
        original=_original(name, room),
    )


def _original(*seed):
    """It draws nothing from the cluster's own generator, so that a seed gives the same cluster without it."""
    rng = Random(repr(seed))
    racks = [rng.choice(({"size": 1}, {"size": "2"}, {"size": 7}, {"size": "x"}, {})) for _ in range(rng.randrange(4))]
    return Original(json.dumps({"spec": {"racks": racks}} if rng.random() < 0.8 else {}).encode())


def _pod(rng, name, fussiness, extreme):
    namespace = rng.choice(NAMESPACES)

    def some(make):
        return _some(rng, fussiness, make)

    def node_term(weight=0):
        above = (Frozen(key="rank", operator=rng.choice(("Gt", "Lt")), values=("3",)),)
        return Frozen(labels=rng.choice((_selector(rng, ZONE, "abc"), above)), fields=(), weight=weight)

    def pod_term(weight=0):
        spaces = rng.choice((None, None, None, (), _selector(rng, "kubernetes.io/metadata.name", NAMESPACES)))
        return Frozen(
            key=rng.choice((HOST, ZONE)),
            selector=_selector(rng, "app", APPS) if rng.random() < 0.95 else None,
            namespaces=(namespace,) if spaces is None else (),
            namespace_selector=spaces,
            weight=weight,
        )

    def constraint():
        return Frozen(
            key=rng.choice((HOST, ZONE)),
            max_skew=rng.choice((1, 1, 2)),
            hard=rng.random() < 0.6,
            selector=_selector(rng, "app", APPS),
            min_domains=rng.choice((None, None, 3)),
            node_affinity_policy=rng.choice((None, "Ignore")),
            node_taints_policy=rng.choice((None, "Honor")),
        )

    memory = (256 * MIB, 1000 * MIB, 2048 * MIB, *((2**53 + 1, 2**59) if extreme else ()))
    requests = Frozen(_pick(rng, 0.85, {"cpu": (250, 700, 1500), "memory": memory}) | _pick(rng, 0.1, {GPU: (1, 2)}))
    thousandths = Frozen((name, value if name == "cpu" else value * 1000) for name, value in requests.items())
    return Pod(
        namespace,
        name,
        labels=_pick(rng, 0.9, {"app": APPS}),
        annotations=_pick(rng, 0.7, ANNOTATIONS),
        priority=rng.choice((-5, 0, 0, 10, 100)),
        preemption_policy="Never" if rng.random() < 0.05 else "PreemptLowerPriority",
        requests=requests,
        request_parts=RequestParts((thousandths,), (False,)),
        original=_original(name, requests),
        images=(rng.choice(IMAGES),),
        host_ports=_some(rng, 0.2, lambda: _pick(rng, 1, _PORTS)),
        tolerations=_some(rng, 0.4, lambda: _pick(rng, 1, _TOLERATIONS)),
        node_selector=(Frozen(key=ZONE, operator="In", values=("a",)),) if rng.random() < fussiness / 3 else (),
        required_node_terms=some(node_term) or None,
        preferred_node_terms=some(lambda: node_term(rng.randint(1, 100))),
        spread_constraints=_some(rng, 2 * fussiness, constraint),
        affinity=_some(rng, fussiness / 2, pod_term),
        anti_affinity=some(pod_term),
        preferred_affinity=some(lambda: pod_term(rng.randint(1, 100))),
        preferred_anti_affinity=some(lambda: pod_term(rng.randint(1, 100))),
    )


_PORTS = {"port": (80, 443), "protocol": ("TCP", "TCP", "UDP"), "ip": ("0.0.0.0", "10.0.0.1", "10.0.0.2")}
_TOLERATIONS = {"key": (*APPS, ""), "operator": ("Exists",), "value": ("",), "effect": ("", "", *EFFECTS)}
