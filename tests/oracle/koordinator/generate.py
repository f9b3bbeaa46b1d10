"""Random clusters for koord-scheduler. A case has steps, and each step a pod, or all the pods of a gang group."""

import json
from datetime import UTC, datetime
from random import Random

from ..common import Obj, make
from .configs import SCHEDULER, STATISTICS, aggregated_filter, config, some, thresholds, varied_config
from .tenants import gang, join_quota, quotas

TOPICS = ("load", "quota", "load", "gang", "crowded")
NAMESPACES = ("default", "shop", "lab")
PRIORITIES = {"koord-prod": 9000, "koord-mid": 7000, "koord-batch": 5000, "koord-free": 3000, "low": 10, "high": 20000}
_GI = 2**30
# None is near the age at which a report expires, since the scheduler reads the real clock.
_REPORT_AGES = (5, 20, 45, 45, 130, 200, 400)


def generate(seed: int, now: int) -> Obj:
    rng, topic = Random(seed), TOPICS[seed % len(TOPICS)]
    maker = _Maker(rng, now, topic)
    nodes = [maker.node(f"n{index}") for index in range(rng.randint(2, 5))]
    homes = {node["metadata"]["name"]: maker.residents(node) for node in nodes}
    residents = [pod for pods in homes.values() for pod in pods]
    steps = [[maker.pod(f"new-{index}")] for index in range(1 if topic == "gang" else rng.randint(2, 5))]
    others: list[Obj] = []
    if topic == "gang":
        others, members = gang(rng, maker.pod("member"), residents)
        steps.insert(0, members)
    if topic == "quota" or (topic == "gang" and rng.random() < 0.3):
        others += (tree := quotas(rng, nodes, may_overpromise=topic == "quota"))
        for pods in [*([pod] for pod in residents), *steps]:
            join_quota(rng, pods, tree)
    reports = [maker.report(node, homes[node["metadata"]["name"]]) for node in nodes if rng.random() < 0.92]
    is_stock = rng.random() < 0.4
    return {
        "name": f"{topic}-{seed}",
        "now": maker.time(0),
        "is_stock": is_stock,
        "config": config() if is_stock else varied_config(rng),
        "objects": [*nodes, *reports, *others, *residents],
        "steps": steps,
    }


class _Maker:
    def __init__(self, rng: Random, now: int, topic: str) -> None:
        self.rng, self.now, self.topic = rng, now, topic

    def time(self, age: int) -> str:
        return datetime.fromtimestamp(self.now - age, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def node(self, name: str) -> Obj:
        rng = self.rng
        cores, size = rng.choice([8, 12, 16, 24]), rng.choice([16, 24, 32, 64])
        room = {"cpu": str(cores), "memory": f"{size}Gi", "pods": "110", "example.com/gpu": str(rng.randint(1, 4))}
        for prefix in ("kubernetes.io/mid-", rng.choice(["kubernetes.io/batch-"] * 4 + ["koordinator.sh/batch-"])):
            if rng.random() < 0.85:
                room |= {f"{prefix}cpu": str(cores * 500), f"{prefix}memory": f"{size // 2}Gi"}
        reserved = some(rng, 0.6, cpu=rng.choice(["1500m", "4", "30"]), memory="3Gi")
        reserved |= some(rng, 0.3, **{name: "1000" for name in room if name.endswith("-cpu")})
        annotations = {
            "scheduling.koordinator.sh/usage-thresholds": some(
                rng,
                0.5,
                usageThresholds=thresholds(rng),
                prodUsageThresholds=thresholds(rng),
                aggregatedUsage=aggregated_filter(rng),
            ),
            "node.koordinator.sh/raw-allocatable": {"cpu": str(cores // 2)},
            "node.koordinator.sh/reservation": {"resources": reserved}
            | some(
                rng,
                0.3,
                reservedCPUs=rng.choice(["0-2", "1,3-4,4", "x"]),
                applyPolicy=rng.choice(["Default", "ReservedCPUsOnly"]),
            ),
        }
        written = {key: json.dumps(value)[: rng.choice([None] * 9 + [-1])] for key, value in annotations.items()}
        metadata = {"annotations": some(rng, 0.2, **written)}
        return make("v1", "Node", name, metadata, status={"capacity": room, "allocatable": room})

    def pod(self, name: str) -> Obj:
        rng, is_plain = self.rng, self.topic != "load" and self.rng.random() < 0.7
        kind = rng.choice(["", "", "low", "high"] if is_plain else ["", "", *PRIORITIES])
        labels = some(rng, 0.08, **{"koordinator.sh/priority-class": rng.choice([*PRIORITIES])})
        labels |= some(rng, 0.1, **{"koordinator.sh/qosClass": rng.choice(["LS", "BE"])})
        if self.topic == "crowded":
            labels |= some(rng, 0.1, **{"scheduling.koordinator.sh/disable-preemptible": "true"})
            labels |= some(rng, 0.1, **{"quota.scheduling.koordinator.sh/preemptible": "false"})
        estimates = {
            "scheduling.koordinator.sh/load-estimated-scaling-factors": json.dumps({"cpu": rng.randint(10, 150)}),
            "scheduling.koordinator.sh/load-estimated-seconds-after-pod-scheduled": rng.choice(["0", "700", "-1"]),
            "scheduling.koordinator.sh/load-estimated-seconds-after-initialized": rng.choice(["0", "400"]),
        }
        metadata = {"namespace": rng.choice(NAMESPACES), "labels": labels, "annotations": some(rng, 0.15, **estimates)}
        if rng.random() < 0.07:
            owner = {"apiVersion": "apps/v1", "kind": "DaemonSet", "name": "agent", "uid": "1", "controller": True}
            metadata["ownerReferences"] = [owner]
        prefix = {"koord-batch": "kubernetes.io/batch-", "koord-mid": "kubernetes.io/mid-"}.get(kind, "")
        if kind == "koord-batch":
            prefix = rng.choice([prefix, prefix, "koordinator.sh/batch-", ""])
        spec: Obj = {"schedulerName": SCHEDULER, "containers": [self._container("app", prefix)]}
        if rng.random() < 0.15:
            spec["initContainers"] = [self._container("init", prefix) | some(rng, 0.5, restartPolicy="Always")]
        if kind:
            spec |= {"priorityClassName": kind, "priority": PRIORITIES[kind]}
        return make("v1", "Pod", name, metadata, spec=spec)

    def _container(self, name: str, prefix: str) -> Obj:
        rng = self.rng
        cpu = rng.choice([100, 500, 1000, 1500, 2000, 3000]) * (2 if self.topic in ("crowded", "gang") else 1)
        asked = some(rng, 0.9, cpu=cpu, memory=rng.choice([1, 2, 3, 6]) * _GI // 2)
        if prefix:
            requests = limits = {prefix + key: str(value) for key, value in asked.items()}
        else:
            requests, limits = _usage(asked), _usage(some(rng, 0.3, **{k: v * 2 for k, v in asked.items()}))
        gpus = some(rng, 0.3 * (self.topic == "quota"), **{"example.com/gpu": "1"})
        return {"name": name, "image": "app:1", "resources": {"requests": requests | gpus, "limits": limits | gpus}}

    def residents(self, node: Obj) -> list[Obj]:
        rng, name = self.rng, node["metadata"]["name"]
        count = rng.randint(3, 7) if self.topic == "crowded" else rng.randint(0, 4)
        pods = [self.pod(f"{name}-{index}") for index in range(count)]
        for pod in pods:
            age = rng.choice([2, 30, 65, 80, 105, 190, 300, 500, 800, 5000]) + rng.choice([0, 0, 1, 7])
            times = {"PodScheduled": age} | some(rng, 0.7, Initialized=age // 2)
            conditions = [{"type": k, "status": "True", "lastTransitionTime": self.time(t)} for k, t in times.items()]
            pod["spec"] |= {"nodeName": name} | some(rng, 0.2, schedulerName="default-scheduler")
            pod["status"] = {
                "phase": rng.choice(["Running"] * 12 + ["Pending", "Succeeded"]),
                "conditions": conditions,
                "startTime": self.time(6000 + rng.randrange(10**6)),
            }
            pod["metadata"] |= some(rng, 0.1, deletionTimestamp=self.time(0))
        return pods

    def report(self, node: Obj, pods: list[Obj]) -> Obj:
        rng, room = self.rng, node["status"]["allocatable"]

        def share(most: float) -> Obj:
            whole = {"cpu": int(room["cpu"]) * 1000, "memory": int(room["memory"][:-2]) * _GI}
            return {"resources": _usage({key: int(value * rng.uniform(0, most)) for key, value in whole.items()})}

        heat = 0.7 if self.topic == "load" else 0.25
        windows = [
            {"duration": duration, "usage": {kind: share(heat) for kind in STATISTICS if rng.random() < 0.7}}
            for duration in ("5m0s", "10m0s", "30m0s")
            if rng.random() < 0.6
        ]
        entries = [
            {key: pod["metadata"][key] for key in ("namespace", "name")}
            | {"priority": rng.choice(["koord-prod"] * 4 + ["koord-batch"])}
            | {"podUsage": share(0.2) if rng.random() < 0.9 else {}}
            for pod in [*pods, self.pod("gone")]
            if rng.random() < 0.75
        ]
        whole = {"nodeUsage": share(heat), "systemUsage": share(0.1), "aggregatedNodeUsages": windows}
        status = some(rng, 0.95, updateTime=self.time(rng.choice(_REPORT_AGES)), nodeMetric=whole, podsMetric=entries)
        spec = some(rng, 0.5, metricCollectPolicy={"reportIntervalSeconds": rng.choice([20, 60, 120])})
        return make("slo.koordinator.sh/v1alpha1", "NodeMetric", node["metadata"]["name"], spec=spec, status=status)


def _usage(amounts: dict[str, int]) -> Obj:
    return {name: f"{value}m" if name == "cpu" else str(value) for name, value in amounts.items()}
