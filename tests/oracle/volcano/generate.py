"""Builds a cluster with queues, running jobs and waiting ones from a seed."""

from copy import deepcopy
from random import Random

from .. import gen_placement
from ..common import Obj, make
from ..gen_placement import APPS, HOST, NAMESPACES, NODE_LABELS, RACK, ZONE
from ..gen_resources import GPU
from .configs import config

PRIORITIES = {"low": 10, "normal": 100, "high": 1000}
CLASSES = [
    *(make("scheduling.k8s.io/v1", "PriorityClass", name, value=value) for name, value in PRIORITIES.items()),
    make("scheduling.k8s.io/v1", "PriorityClass", "never", value=1000, preemptionPolicy="Never"),
]
_API = "scheduling.volcano.sh/v1beta1"
_FEATURES = {
    **dict.fromkeys(["gpus", "queues", "terminating", "minimums"], 0.55),
    **dict.fromkeys(["preempt", "reclaim", "capacity", "arguments", "limits"], 0.35),
    **dict.fromkeys(["switches", "guarantees", "roles", "finished", "protected", "topology"], 0.25),
    **dict.fromkeys(["gates", "requestless", "taints", "spread", "affinity", "ports", "closed", "nominated"], 0.13),
}
_TREE = {"east": "root", "west": "root", "a": "east", "b": "east", "c": "west", "default": "root"}
_UNITS = {"cpu": "{}m", "memory": "{}Mi", GPU: "{}", "pods": "{}"}
_ROLES = ["ps", "worker", "chief"]


def _quantities(amounts: dict[str, int]) -> Obj:
    return {name: _UNITS[name].format(amount) for name, amount in amounts.items()}


class _Builder:
    def __init__(self, seed: int) -> None:
        self.rng = rng = Random(seed)
        self.features = {name for name, odds in _FEATURES.items() if rng.random() < odds}
        self.features -= {"preempt", "reclaim"} if self.chance("topology", 0.8) else set()
        self.features |= {"queues"} if self.features & {"reclaim", "capacity"} else set()
        self.features |= {"hierarchy"} if self.chance("capacity", 0.6) else set()
        self.features |= {"roles"} if self.features & {"topology", "spread"} else set()
        self.free = {f"node-{index}": self._room() for index in range(rng.randint(2, 6))}
        self.total = {name: sum(room.get(name, 0) for room in self.free.values()) for name in _UNITS}
        self.leaves = ["default", *(rng.sample("abc", rng.randint(1, 3)) if "queues" in self.features else ())]
        self.objects = [*map(self._node, self.free), *self._queues()]

    def chance(self, feature: str, odds: float) -> bool:
        return feature in self.features and self.rng.random() < odds

    def _room(self) -> dict[str, int]:
        rng = self.rng
        room = {"cpu": rng.choice([4000, 6000, 7910, 8000]), "memory": rng.choice([8192, 16384, 30000])}
        return (
            room
            | {"pods": rng.choice([110] * 7 + [4])}
            | ({GPU: rng.choice([2, 4, 8])} if self.chance("gpus", 0.7) else {})
        )

    def _node(self, name: str) -> Obj:
        rng, room = self.rng, _quantities(self.free[name])
        labels = {HOST: name, ZONE: rng.choice(["one", "two"]), RACK: f"r{rng.randint(1, 3)}"}
        labels |= {key: rng.choice(values) for key, values in NODE_LABELS.items()}
        spec = (
            {"taints": gen_placement.taints(rng), "unschedulable": rng.random() < 0.15}
            if "taints" in self.features
            else {}
        )
        return make("v1", "Node", name, {"labels": labels}, spec=spec, status={"capacity": room, "allocatable": room})

    def _part(self, low: float, high: float, odds: float) -> Obj:
        names = [name for name in ("cpu", "memory", GPU) if self.total[name] and self.rng.random() < odds]
        return _quantities({name: round(self.total[name] * self.rng.uniform(low, high)) for name in names})

    def _queues(self) -> list[Obj]:
        rng, made = self.rng, []
        for name in ["root", *(_TREE if "hierarchy" in self.features else self.leaves)]:
            spec: Obj = {"weight": rng.randint(1, 4), "reclaimable": rng.random() < 0.9}
            if name != "root":
                spec |= {"parent": _TREE[name]} if "hierarchy" in self.features and name != "default" else {}
                spec |= {"priority": rng.randint(0, 2)} if rng.random() < 0.15 else {}
                spec |= {"capability": self._part(0.2, 0.9, 0.7)} if self.chance("limits", 0.6) else {}
                spec |= (
                    {"guarantee": {"resource": self._part(0.05, 0.35, 0.6)}} if self.chance("guarantees", 0.5) else {}
                )
                spec |= {"deserved": self._part(0.1, 0.6, 0.8)} if self.chance("capacity", 0.85) else {}
            elif self.chance("hierarchy", 0.2):
                spec["capability"] = self._part(0.7, 1.2, 0.9)
            state = "Closed" if name in self.leaves and self.chance("closed", 0.3) else "Open"
            made.append(make(_API, "Queue", name, spec=spec, status={"state": state}))
        return made

    def _requests(self) -> dict[str, int]:
        rng = self.rng
        if self.chance("requestless", 0.3):
            return {}
        found = {
            "cpu": rng.choice([250, 500, 1000, 1000, 1500, 2000, 3000]),
            "memory": rng.choice([512, 1024, 2048, 5000]),
        }
        found = {name: amount for name, amount in found.items() if rng.random() < 0.93}
        return found | ({GPU: rng.choice([1, 1, 2])} if self.chance("gpus", 0.45) else {})

    def _template(self, requests: dict[str, int], app: str, is_waiting: bool) -> Obj:
        rng, wanted = self.rng, _quantities(requests)
        resources = {"requests": wanted, "limits": {name: wanted[name] for name in wanted.keys() & {GPU}}}
        spec: Obj = {
            "schedulerName": "volcano",
            "containers": [{"name": "main", "image": "app", "resources": resources}],
        }
        if self.chance("ports", 0.3):
            gen_placement.add_host_port(rng, spec)
        if is_waiting and self.chance("taints", 0.6):
            spec["tolerations"] = gen_placement.tolerations(rng)
        if is_waiting and self.chance("spread", 0.7):
            spec["topologySpreadConstraints"] = gen_placement.spread_constraints(
                rng, {rng.choice(["spread-hard"] * 3 + ["spread-soft"])}, app
            )
        if self.chance("affinity", 0.5):
            kinds = {
                rng.choice(
                    ["affinity-required", "anti-required", "affinity-preferred", "node-preferred", "node-required"]
                )
            }
            spec["affinity"] = gen_placement.pod_affinities(rng, kinds) | {
                "nodeAffinity": gen_placement.node_affinity(rng, kinds, list(self.free))
            }
        if is_waiting and self.chance("protected", 0.15):
            spec |= {"priorityClassName": "never"}
        return spec

    def _home(self, requests: dict[str, int]) -> str | None:
        wanted = requests | {"pods": 1}
        homes = [name for name, room in self.free.items() if all(room.get(r, 0) >= wanted[r] for r in wanted)]
        if homes:
            room = self.free[home := self.rng.choice(homes)]
            room.update({name: room[name] - amount for name, amount in wanted.items()})
        return home if homes else None

    def job(self, name: str, running: float) -> None:
        """`running` is the odds that one of its pods has a node."""
        rng, app = self.rng, self.rng.choice(APPS)
        namespace = "kube-system" if running and self.chance("protected", 0.15) else rng.choice(NAMESPACES[:2])
        roles = rng.sample(_ROLES, rng.randint(2, 3)) if self.chance("roles", 0.8) else [rng.choice(["", "worker"])]
        priority = rng.choice(["", "low", "low", "normal"] if running else ["", "normal", "high", "high"])
        pods, sizes, requests = [], {}, []
        common = self._requests()  # Volcano sizes a bucket of unlike pods in no fixed order
        for role in roles:
            wanted, sizes[role] = (
                common if "topology" in self.features else self._requests(),
                rng.randint(1, 5 if len(roles) == 1 else 3),
            )
            spec = self._template(wanted, app, running < 1)
            if chosen := rng.choice(list(PRIORITIES)) if rng.random() < 0.2 else priority:
                spec.setdefault("priorityClassName", chosen)
            for index in range(sizes[role]):
                annotations = {"scheduling.k8s.io/group-name": name} | ({"volcano.sh/task-spec": role} if role else {})
                metadata = {"namespace": namespace, "labels": {"app": app, "rev": "1"}, "annotations": annotations}
                pod = make("v1", "Pod", f"{name}-{role or 'pod'}-{index}", metadata, spec=deepcopy(spec))
                self._set_state(pod, self._home(wanted) if rng.random() < running else None)
                if running < 1 or "nodeName" in pod["spec"]:
                    pods.append(pod)
                    requests.append(wanted)
        if pods:
            group = self._group(name, namespace, sizes, requests, running)
            group["spec"] |= {"priorityClassName": priority} if priority else {}
            self.objects += [group, *pods] if running or rng.random() < 0.9 else [group]

    def _set_state(self, pod: Obj, node: str | None) -> None:
        if node is None:
            pod["spec"] |= {"schedulingGates": [{"name": "example.com/wait"}]} if self.chance("gates", 0.3) else {}
            if self.chance("nominated", 0.3):
                pod["status"] = {"nominatedNodeName": self.rng.choice(list(self.free))}
            return
        pod["spec"]["nodeName"], pod["status"] = node, {"phase": "Running"}
        if self.chance("finished", 0.25):
            pod["status"]["phase"] = self.rng.choice(["Succeeded", "Succeeded", "Failed", "Pending"])
        elif self.chance("terminating", 0.25):
            pod["metadata"]["deletionTimestamp"] = "2025-01-01T00:00:00Z"
        elif self.chance("protected", 0.3):
            pod["metadata"][self.rng.choice(["labels", "annotations"])]["volcano.sh/preemptable"] = "false"

    def _group(self, name: str, namespace: str, sizes: dict[str, int], requests: list[Obj], running: float) -> Obj:
        rng, size = self.rng, len(requests)
        least = rng.choice(
            [1, 1, rng.randint(1, size), size]
            if running
            else [size, size, rng.randint(1, size), size + (rng.random() < 0.1)]
        )
        spec: Obj = {"minMember": least, "queue": rng.choice(self.leaves)}
        if len(sizes) > 1 and rng.random() < 0.6:
            spec["minTaskMember"] = {role: rng.randint(0, count) for role, count in sizes.items()}
        if self.chance("minimums", 0.85):
            names = {name for each in requests[:least] for name in each}
            spec["minResources"] = _quantities(
                {"pods": least} | {r: sum(each.get(r, 0) for each in requests[:least]) for r in sorted(names)}
            )
        phase = (
            "Running"
            if running == 1
            else rng.choice(["Running", "Inqueue"] if running else ["Pending"] * 3 + ["Inqueue"])
        )
        metadata: Obj = {"namespace": namespace}
        if len(sizes) > 1 and self.chance("topology", 0.9):
            metadata["annotations"] = self._topology(list(sizes))
        return make(_API, "PodGroup", name, metadata, spec=spec, status={"phase": phase})

    def _topology(self, roles: list[str]) -> Obj:
        rng = self.rng

        def groups() -> str:
            return ";".join(",".join(rng.sample(roles, rng.randint(1, 2))) for _ in range(rng.choice([1, 1, 2])))

        values = {"affinity": groups(), "anti-affinity": groups(), "task-order": ",".join(rng.sample(roles, 2))}
        values["affinity"] += ",ghost" * (rng.random() < 0.05)
        return {f"volcano.sh/task-topology-{key}": value for key, value in values.items() if rng.random() < 0.65}


def generate(seed: int) -> Obj:
    builder = _Builder(seed)
    rng, is_crowded = builder.rng, builder.features & {"preempt", "reclaim"}
    for index in range(len(builder.free) * 2 if is_crowded else rng.randint(0, len(builder.free) + 1)):
        builder.job(f"old{index}", 1 if rng.random() < 0.85 else 0.6)
    for index in range(rng.randint(1, 4)):
        builder.job(f"new{index}", 0)
    features = sorted(builder.features)
    return {
        "name": f"cycle-{seed}",
        "features": features,
        "config": config(rng, builder.features),
        "objects": builder.objects,
    }
