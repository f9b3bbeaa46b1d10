"""For each seed, a colocation config and a few nodes with their pods and reports."""

import json
from datetime import UTC, datetime
from random import Random

from ..common import Obj, make

PRIORITIES = {"prod": 9500, "mid": 7000, "batch": 5999, "free": 3000, "other": 8500}
_NODE = "node.koordinator.sh/"
_CLASSES = ("koord-prod", "koord-prod", "koord-mid", "koord-batch", "koord-free", "")
_CALCULATIONS = ("usage", "maxUsageRequest", "request")
_SETTINGS: dict[str, tuple[object, ...]] = {
    "cpuReclaimThresholdPercent": (0, 29, 57, 70, 71, 100, 130),
    "memoryReclaimThresholdPercent": (33, 58, 65, 93, 100, 150),
    "cpuCalculatePolicy": _CALCULATIONS,
    "memoryCalculatePolicy": _CALCULATIONS,
    "batchCPUThresholdPercent": (0, 7, 29, 55, 120),
    "batchMemoryThresholdPercent": (14, 28, 57, 100),
    "degradeTimeMinutes": (2, 5, 30),
    "midCPUThresholdPercent": (0, 7, 29, 100),
    "midMemoryThresholdPercent": (3, 14, 58),
    "midUnallocatedPercent": (7, 29, 57, 100),
    "midReclaimMode": ("static", "static", "dynamic"),
    "midStaticCPUReservedPercent": (7, 29, 110),
    "midStaticMemoryReservedPercent": (14, 57),
}
_SELECTORS = (
    *({"matchLabels": {"pool": pool}} for pool in "ab"),
    {"matchExpressions": [{"key": "pool", "operator": "NotIn", "values": ["a"]}]},
    {},
    None,
)
_RESERVATIONS = (
    {"resources": {"cpu": "2", "memory": "6Gi"}},
    {"resources": {"cpu": "1500m"}, "applyPolicy": "Default"},
    {"resources": {"cpu": "6", "memory": "3G"}, "reservedCPUs": "0-1,3"},
    {"reservedCPUs": "0-3,2-5", "applyPolicy": "ReservedCPUsOnly"},
    {"resources": {"memory": "9Gi"}, "reservedCPUs": "0-x"},
    {"resources": {"memory": "9Gi"}, "reservedCPUs": "5-2"},
    {"resources": {"cpu": 3}},
    {"resources": {"cpu": "many"}},
)


def generate(seed: int, now: int) -> Obj:
    random = Random(seed)
    config = _strategy(random, 0.3) | _maybe(random, 0.97, enable=random.random() < 0.97)
    config["nodeConfigs"] = [
        {"name": f"n{index}", "nodeSelector": random.choice(_SELECTORS)} | _override(random)
        for index in range(random.choice((0, 1, 2, 3)))
    ]
    ratio = {"ratioModel": {"fast": {"baseRatio": random.choice((1.0, 1.15, 1.33, 2.5))}}}
    data = {"colocation-config": json.dumps(config), "cpu-normalization-config": json.dumps(ratio)}
    config_map = make("v1", "ConfigMap", "slo-controller-config", {"namespace": "koordinator-system"}, data=data)
    objects = [each for index in range(4) for each in _node(random, f"n{index}", now)]
    return {"name": f"batch-{seed}", "now": _time(now), "config": config_map, "objects": objects}


def _maybe(random: Random, chance: float, **fields: object) -> Obj:
    return fields if random.random() < chance else {}


def _time(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _strategy(random: Random, chance: float) -> Obj:
    return {key: random.choice(values) for key, values in _SETTINGS.items() if random.random() < chance}


def _override(random: Random) -> Obj:
    return _strategy(random, 0.2) | _maybe(random, 0.2, enable=random.random() < 0.6)


def _amounts(random: Random, most_cpu: int, most_memory: int) -> Obj:
    cpu = _maybe(random, 0.95, cpu=f"{random.randint(0, most_cpu)}m")
    return cpu | _maybe(random, 0.95, memory=random.choice((f"{random.randint(0, most_memory)}Mi", "1G", "123456789")))


def _node(random: Random, name: str, now: int) -> list[Obj]:
    cores, memory = random.choice((8, 16, 32, 100)), random.choice((33554432, 65787012, 263921664))
    capacity = {"cpu": str(cores), "memory": f"{memory}Ki", "pods": "110"}
    kept = _maybe(random, 0.6, cpu=f"{cores * 1000 - random.choice((70, 1200))}m", memory=f"{memory - 2200000}Ki")
    labels = {"pool": random.choice("abc")}
    for key in ("cpu-reclaim", "memory-reclaim", "mid-static-cpu-reserved", "mid-static-memory-reserved"):
        if random.random() < 0.12:
            labels[f"{_NODE}{key}-ratio"] = random.choice(("0.29", "0.57", "0.8", "1", "1.2", "0", "5e-1", "half", ""))
    odd = ("{", "null", '{"cpuReclaimThresholdPercent": "70"}', '{"cpuReclaimThresholdPercent": 70.5}')
    odd += ('{"cpuReclaimThresholdPercent": -10}', '{"midUnallocatedPercent": 150}', '{"cpuCalculatePolicy": "odd"}')
    odd += ('{"CPUReclaimThresholdPercent": 75}', '{"unknown": 1, "memoryReclaimThresholdPercent": 80}')
    lent = [
        {"name": "yarn", "priority": random.choice(_CLASSES[2:4]), "resources": {f"kubernetes.io/batch-{key}": amount}}
        for key, amount in (("cpu", "2500"), ("memory", "3Gi"), ("cpu", "1k"))
    ]
    notes = {
        "colocation-strategy": random.choice(odd) if random.random() < 0.3 else json.dumps(_override(random)),
        "reservation": json.dumps(random.choice(_RESERVATIONS)),
        "thirdPartyAllocations": json.dumps({"allocations": lent}) if random.random() < 0.9 else "[",
    }
    annotations = {"owner": "test"} | {_NODE + key: text for key, text in notes.items() if random.random() < 0.25}
    pods = [_pod(random, f"{name}-p{index}", name) for index in range(random.randint(0, 6))]
    others = [_report(random, name, pods, now, cores)] if random.random() < 0.96 else []
    if random.random() < 0.2:
        labels[f"{_NODE}cpu-normalization-enabled"] = "true"
        model = {"annotations": {f"{_NODE}cpu-basic-info": '{"cpuModel": "fast"}'}}
        others.append(
            make(
                "topology.node.k8s.io/v1alpha1",
                "NodeResourceTopology",
                name,
                model,
                topologyPolicies=["None"],
                zones=[],
            )
        )
    status = {"capacity": capacity, "allocatable": capacity | kept}
    return [make("v1", "Node", name, {"labels": labels, "annotations": annotations}, status=status), *pods, *others]


def _pod(random: Random, name: str, node: str) -> Obj:
    def container(name: str) -> Obj:
        requests = _amounts(random, 1500, 3000) if random.random() < 0.85 else {}
        resources = {"requests": requests} | _maybe(random, 0.3, limits=requests)
        return {"name": name, "image": "app:1", "resources": resources}

    spec = {"nodeName": node, "containers": [container(f"c{index}") for index in range(random.choice((1, 1, 2)))]}
    spec |= _maybe(random, 0.2, initContainers=[container("init") | _maybe(random, 0.5, restartPolicy="Always")])
    spec |= _maybe(random, 0.4, priorityClassName=random.choice(list(PRIORITIES)))
    spec |= _maybe(random, 0.08, resources={"requests": {"cpu": "5"}}) | _maybe(random, 0.1, runtimeClassName="heavy")
    labels = {"koordinator.sh/qosClass": random.choice(("LSE", "LSE", "LSR", "LS", "BE", "SYSTEM", "odd"))}
    labels |= {"koordinator.sh/priority-class": random.choice(_CLASSES)}
    metadata = {"namespace": "default", "labels": {key: text for key, text in labels.items() if random.random() < 0.35}}
    metadata |= _maybe(random, 0.1, deletionTimestamp="2026-01-01T00:00:00Z")
    phase = random.choice(["Running"] * 8 + ["Pending", "Pending", "Succeeded", "Failed", "Unknown"])
    return make("v1", "Pod", name, metadata, spec=spec, status={"phase": phase})


def _report(random: Random, node: str, pods: list[Obj], now: int, cores: int) -> Obj:
    def used(cpu: int, memory: int) -> Obj:
        return {"resources": _amounts(random, cpu, memory)}

    names = [pod["metadata"]["name"] for pod in pods if random.random() < 0.75]
    names += [f"gone-{index}" for index in range(random.choice((0, 0, 1, 2)))]
    names += ["n0-p0"] * (node != "n0" and random.random() < 0.15)  # it has moved to another node
    entries = [
        {"namespace": "default", "name": name, "priority": random.choice(_CLASSES)}
        | _maybe(random, 0.93, podUsage=used(1500, 3000))
        for name in names
    ]
    applications = [
        {"name": f"app{index}", "priority": random.choice(_CLASSES), "usage": used(800, 2000)}
        for index in range(random.choice((0, 0, 1, 3)))
    ]
    whole = {"nodeUsage": used(cores * 1050, 34000)} | _maybe(random, 0.95, systemUsage=used(2000, 4000))
    age = random.choice([10] * 14 + [200, 200, 600, 840, 960, 9000])
    status = {"podsMetric": entries, "hostApplicationMetric": applications} | _maybe(random, 0.98, nodeMetric=whole)
    status |= _maybe(random, 0.97, updateTime=_time(now - age))
    status |= _maybe(random, 0.7, prodReclaimableMetric={"resource": used(cores * 500, 16000)})
    return make("slo.koordinator.sh/v1alpha1", "NodeMetric", node, spec={}, status=status)
