"""Builds a whole case from a seed. The same seed always gives the same case."""

from datetime import UTC, datetime, timedelta
from random import Random

from . import gen_config, gen_placement, gen_resources
from .common import Obj, make
from .gen_placement import APPS, HOST, NAMESPACES, NODE_LABELS, RACK, ZONE

_SHAPES = ["no-requests", "limits-only", "init", "sidecar", "overhead", "pod-level", "odd"]
_AFFINITIES = ["affinity-required", "anti-required", "affinity-preferred"]
_FEATURES = [
    *_SHAPES,
    *_AFFINITIES,
    *[
        "extended",
        "disk",
        "hugepages",
        "huge",
        "pod-count",
        "resized",
        "most",
        "ratio",
        "resource-weights",
        "balanced-resources",
    ],
    *["taints", "cordoned", "ports", "images", "node-selector", "node-required", "node-preferred", "match-fields"],
    *["spread-hard", "spread-soft", "default-spread", "symmetric", "lifecycle", "plugin-weights", "disabled"],
]
_OFTEN = [
    *["taints", "spread-hard", "spread-soft", "default-spread", "symmetric", "affinity-preferred"],
    *["node-preferred", "images", "most", "ratio", "plugin-weights"],
]
# A feature is more telling when these come along.
_COMPANIONS = {
    "extended": ["resource-weights", "balanced-resources"],
    "disk": ["resource-weights", "balanced-resources"],
    "hugepages": ["resource-weights"],
    "spread-hard": ["taints", "node-required", "lifecycle"],
    "spread-soft": ["taints", "node-required", "lifecycle"],
    "ports": ["sidecar"],
    "images": ["init"],
}
_PRIORITIES = {"scavenger": -10, "low": 10, "normal": 100, "high": 1000, "urgent": 100000}
_EPOCH = datetime(2025, 1, 1, tzinfo=UTC)


class _Builder:
    def __init__(self, seed: int) -> None:
        self.rng = rng = Random(seed)
        self.mode = rng.choices(["ordinary", "hopeless", "preemption"], [81, 6, 13])[0]
        picked = rng.sample(_FEATURES, rng.choice([1, 2, 3, 4, 5, 7])) + rng.sample(_OFTEN, rng.randint(0, 2))
        picked += [extra for name in picked for extra in _COMPANIONS.get(name, []) if rng.random() < 0.4]
        self.features = set(picked) | ({"added-affinity"} if rng.random() < 0.02 else set())
        if self.mode == "preemption":
            self.features -= {"no-requests", "pod-level", "huge", "match-fields", "affinity-required", "resized"}
        size = rng.choice([rng.randint(4, 8), rng.randint(4, 12), rng.randint(8, 16), rng.randint(4, 40)])
        self.names = [f"node-{i:02d}" for i in range(min(size, 9) if self.mode == "preemption" else size)]
        self.zones = [f"zone-{letter}" for letter in "abcd"[: rng.randint(2, 4)]]
        self.image_sizes = gen_resources.image_sizes(rng)
        self.image_jitter = 50 * gen_resources.MIB if rng.random() < 0.2 else 0
        self.class_odds = rng.choice([[2, 4, 3, 1, 1], [2, 4, 3, 1, 1], [0, 9, 0, 0, 1], [1, 5, 0, 0, 0]])
        self.start_minutes = rng.sample(range(100000), 400)  # distinct, so preemption never has to break a tie

    def chance(self, feature: str, probability: float) -> bool:
        return feature in self.features and self.rng.random() < probability

    def node(self, name: str) -> Obj:
        rng = self.rng
        labels = {HOST: name} | {k: rng.choice(values) for k, values in NODE_LABELS.items() if rng.random() < 0.8}
        if rng.random() < 0.93:
            labels[ZONE] = rng.choice(self.zones)
        if rng.random() < 0.88:
            labels[RACK] = f"r{rng.randint(1, 6)}"
        spec: Obj = {"taints": gen_placement.taints(rng)} if "taints" in self.features else {}
        if self.chance("cordoned", 0.25):
            spec["unschedulable"] = True
            if rng.random() < 0.5:
                spec.setdefault("taints", []).append(
                    {"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}
                )
        room = gen_resources.allocatable(rng, self.features)
        if self.mode == "preemption":
            room["cpu"] = rng.choice(["2", "3", "3920m", "4"])
        status: Obj = {"capacity": room, "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}
        if "images" in self.features:
            status["images"] = [
                {"names": gen_resources.IMAGES[image], "sizeBytes": size + rng.randint(0, self.image_jitter)}
                for image, size in self.image_sizes.items()
                if rng.random() < 0.5
            ]
        return make("v1", "Node", name, {"labels": labels}, spec=spec, status=status)

    def pod(self, name: str, features: set[str]) -> Obj:
        rng = self.rng
        labels = {"app": rng.choice(APPS), "rev": rng.choice("112")} | ({"tier": "front"} if rng.random() < 0.5 else {})
        metadata = {"namespace": rng.choices(NAMESPACES, [8, 2, 1])[0], "labels": labels}
        spec = gen_resources.pod_spec(rng, features)
        if "ports" in features:
            gen_placement.add_host_port(rng, spec)
        if affinity := gen_placement.pod_affinities(rng, features):
            spec["affinity"] = affinity
        return make("v1", "Pod", name, metadata, spec=spec)

    def bound_pod(self, index: int, node: str) -> Obj:
        rng = self.rng
        features = {f for f in [*_SHAPES, "extended", "disk", "hugepages", "huge", "ports"] if self.chance(f, 0.4)}
        features |= {f for f in _AFFINITIES if self.chance("symmetric", 0.3 if f == "affinity-preferred" else 0.15)}
        pod = self.pod(f"bound-{index:03d}", features | ({"no-requests"} if rng.random() < 0.08 else set()))
        pod["spec"]["nodeName"] = node
        first = pod["spec"]["containers"][0]
        started = _EPOCH + timedelta(minutes=self.start_minutes[index])
        status: Obj = {"phase": "Running", "startTime": started.strftime("%Y-%m-%dT%H:%M:%SZ")}
        if self.mode == "preemption":
            first["resources"] = {"requests": {"cpu": f"{rng.randint(5, 12) * 100}m", "memory": "256Mi"}}
            if rng.random() < 0.9:
                pod["spec"]["priorityClassName"] = rng.choices(list(_PRIORITIES), self.class_odds)[0]
        if self.chance("lifecycle", 0.2):
            status["phase"] = rng.choice(["Succeeded", "Succeeded", "Failed"])
        elif self.chance("lifecycle", 0.25) and self.mode != "preemption":
            pod["metadata"]["deletionTimestamp"] = status["startTime"]
        elif self.chance("resized", 0.5) and not features & {"pod-level", "huge"}:
            actual = {"cpu": f"{rng.randint(1, 20) * 100}m", "memory": f"{rng.randint(1, 20) * 128}Mi"}
            state = {"name": first["name"], "image": first["image"], "imageID": "", "ready": True, "restartCount": 0}
            status["containerStatuses"] = [{**state, "allocatedResources": actual, "resources": {"requests": actual}}]
            if rng.random() < 0.3:
                reason = rng.choice(["Infeasible", "Deferred"])
                status["conditions"] = [{"type": "PodResizePending", "status": "True", "reason": reason}]
        if self.mode == "preemption" or self.features & {"lifecycle", "resized"} or rng.random() < 0.2:
            pod["status"] = status
        return pod

    def pending_pod(self) -> Obj:
        rng, features = self.rng, self.features
        pod = self.pod("pending", features)
        spec = pod["spec"]
        if "taints" in features:
            spec["tolerations"] = gen_placement.tolerations(rng)
        if self.chance("cordoned", 0.25):
            spec.setdefault("tolerations", []).append({"key": "node.kubernetes.io/unschedulable", "operator": "Exists"})
        if "node-selector" in features:
            spec["nodeSelector"] = {k: rng.choice(NODE_LABELS[k]) for k in rng.choice([["pool"], ["pool"], ["disk"]])}
        if affinity := gen_placement.node_affinity(rng, features, self.names):
            spec.setdefault("affinity", {})["nodeAffinity"] = affinity
        app, takes_defaults = pod["metadata"]["labels"]["app"], self.chance("default-spread", 0.8)
        if not takes_defaults and (constraints := gen_placement.spread_constraints(rng, features, app)):
            spec["topologySpreadConstraints"] = constraints
        if self.mode == "hopeless":
            spec.pop("resources", None)
            options = [{"cpu": "31500m", "memory": "60Gi"}, {"cpu": "40"}, {"cpu": "7", "ephemeral-storage": "190Gi"}]
            spec["containers"][0]["resources"] = {"requests": rng.choice(options)}
        if self.mode == "preemption":
            spec["containers"][0]["resources"] = {"requests": {"cpu": f"{rng.randint(12, 28) * 100}m"}}
            spec["priorityClassName"] = rng.choices(["normal", "high", "urgent", "polite"], [4, 8, 4, 1])[0]
        return pod

    def owners(self, pod: Obj) -> list[Obj]:
        """Objects whose selectors switch on the default spread constraints."""
        rng, metadata = self.rng, pod["metadata"]
        labels, where = metadata["labels"], {"namespace": metadata["namespace"]}
        kinds = rng.choice([["Service"], ["ReplicaSet"], ["Service", "ReplicaSet"], ["StatefulSet"]])
        found = []
        for kind in kinds:
            if kind == "Service":
                for i, app in enumerate([labels["app"], rng.choice(APPS)]):
                    selector = {"app": app} | ({"tier": "front"} if i else {})
                    found.append(make("v1", kind, f"svc-{i}", where, spec={"clusterIP": "None", "selector": selector}))
                continue
            match = {key: labels[key] for key in rng.choice([["app"], ["app", "rev"]])}
            template = {"metadata": {"labels": match}, "spec": {"containers": [{"name": "c", "image": "cache:7"}]}}
            spec = {"selector": {"matchLabels": match}, "template": template}
            found.append(make("apps/v1", kind, "owner", where, spec=spec))
            if rng.random() < 0.8:
                uid = "00000000-0000-0000-0000-000000000001"
                reference = {"apiVersion": "apps/v1", "kind": kind, "name": "owner", "uid": uid, "controller": True}
                metadata["ownerReferences"] = [reference]
        return found

    def priorities_and_budgets(self) -> list[Obj]:
        group = "scheduling.k8s.io/v1"
        found = [make(group, "PriorityClass", name, value=value) for name, value in _PRIORITIES.items()]
        found.append(make(group, "PriorityClass", "polite", value=5000, preemptionPolicy="Never"))
        for app in self.rng.sample(APPS, self.rng.choice([0, 0, 1, 2, 3])):
            spec = {"minAvailable": 1, "selector": {"matchLabels": {"app": app}}}
            status = {"disruptionsAllowed": self.rng.choice([0, 0, 1, 2]), "observedGeneration": 1}
            where = {"namespace": "default"}
            found.append(make("policy/v1", "PodDisruptionBudget", app, where, spec=spec, status=status))
        return found

    def objects(self, pending: Obj) -> list[Obj]:
        rng = self.rng
        envs = {"default": {}, "team-a": {"env": "prod"}, "team-b": {"env": rng.choice(["prod", "dev"])}}
        found = [make("v1", "Namespace", name, {"labels": labels}) for name, labels in envs.items()]
        if "overhead" in self.features:
            for name, cost in {"sandbox": {"cpu": "250m", "memory": "120Mi"}, "microvm": {"memory": "350M"}}.items():
                found.append(make("node.k8s.io/v1", "RuntimeClass", name, handler=name, overhead={"podFixed": cost}))
        if "default-spread" in self.features:
            found += self.owners(pending)
        nodes = [self.node(name) for name in self.names]
        if self.mode == "preemption":
            found += self.priorities_and_budgets()
            cores = {n["metadata"]["name"]: int(n["status"]["allocatable"]["cpu"][0]) for n in nodes}
            homes = [name for name, count in cores.items() for _ in range(count + rng.randint(0, 1))]
        else:
            homes = rng.choices(self.names, k=min(50, int(len(self.names) * rng.uniform(0.8, 3))))
        return found + nodes + [self.bound_pod(i, node) for i, node in enumerate(homes)]


def generate(seed: int) -> Obj:
    builder = _Builder(seed)
    pod = builder.pending_pod()
    config = gen_config.config(builder.rng, builder.features)
    return {"name": f"seed-{seed}", "config": config, "objects": builder.objects(pod), "pod": pod}


def park(pod: Obj, node: str) -> Obj:
    """Nominates a pod for good: it fits nowhere and may not preempt, so the scheduler leaves its nomination alone."""
    pod["spec"]["nodeSelector"] = {"parked": "true"}
    pod["status"] = {"phase": "Pending", "nominatedNodeName": node}
    return pod


def generate_nominated(seed: int) -> Obj:
    """A case in which other pods, and often the pending one, are nominated to nodes."""
    builder = _Builder(seed)
    rng = builder.rng
    builder.features |= {name for name in ("spread-hard", "anti-required", "ports") if rng.random() < 0.4}
    pod = builder.pending_pod()
    objects = builder.objects(pod)
    for name, value in {"below": -1, "level": 0, "above": 200000}.items():
        objects.append(make("scheduling.k8s.io/v1", "PriorityClass", name, value=value, preemptionPolicy="Never"))
    for index in range(rng.randint(2, 8)):
        nominee = builder.pod(f"nominee-{index}", {name for name in ("anti-required", "ports") if rng.random() < 0.4})
        nominee["spec"]["priorityClassName"] = rng.choice(["below", "level", "above", "above"])
        objects.append(park(nominee, rng.choice(builder.names)))
    if rng.random() < 0.4:
        pod["status"] = {"nominatedNodeName": rng.choice(builder.names)}
    config = gen_config.config(rng, builder.features)
    return {"name": f"seed-{seed}-nominated", "config": config, "objects": objects, "pod": pod}
