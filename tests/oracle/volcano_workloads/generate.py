"""One random workload for each seed, in a namespace of its own."""

from random import Random

from ..common import Obj, make

QUEUES = {"default": "root", "team": "root", "division": "root", "unit": "division"}  # each with its parent
PRIORITIES = {"low": -5, "usual": 10, "high": 100}
MIN_MEMBER = "scheduling.volcano.sh/group-min-member"
VOLCANO = "batch.volcano.sh/v1alpha1"
_CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
_KINDS = ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController", "Job", "CronJob", "Pod")


def shared_objects() -> list[Obj]:
    size = {"cpu": "999", "memory": "9Ti", "pods": "999"}
    return [
        *(make("v1", "Node", name, status={"allocatable": size}) for name in "ab"),
        *(
            make("scheduling.k8s.io/v1", "PriorityClass", name, value=value, globalDefault=name == "usual")
            for name, value in PRIORITIES.items()
        ),
        make("node.k8s.io/v1", "RuntimeClass", "heavy", handler="heavy", overhead={"podFixed": {"cpu": "250m"}}),
        *(
            make("scheduling.volcano.sh/v1beta1", "Queue", name, spec={"weight": 1} | ({"parent": p} if p else {}))
            for name, p in ({"root": ""} | QUEUES).items()
        ),
    ]


def generate(seed: int) -> Obj:
    random, namespace = Random(seed), f"case-{seed}"
    objects = [make("v1", "PersistentVolumeClaim", "data", {"namespace": namespace}, spec=_CLAIM)]
    if random.random() < 0.2:
        limits = [{"type": "Container", "defaultRequest": {"cpu": "50m", "memory": "32Mi"}}]
        objects.append(make("v1", "LimitRange", "defaults", {"namespace": namespace}, spec={"limits": limits}))
    manifest = _volcano_job(random) if random.random() < 0.6 else _plain(random, random.choice(_KINDS))
    manifest["metadata"]["namespace"] = namespace
    return {"name": namespace, "objects": objects, "manifest": manifest}


def _maybe(random: Random, chance: float, **fields: object) -> Obj:
    return fields if random.random() < chance else {}


def _container(random: Random, name: str) -> Obj:
    requests: Obj = {}
    limits: Obj = {}
    for resource, amounts in (
        ("cpu", ("100m", "1", "1500m")),
        ("memory", ("64Mi", "1G")),
        ("ephemeral-storage", ("1Gi",)),
    ):
        amount = random.choice(amounts)
        for side in random.choice(([], [requests], [requests], [requests], [limits], [requests, limits])):
            side[resource] = amount
    for resource, amount in (("nvidia.com/gpu", "2"), ("kubernetes.io/batch-cpu", "500"), ("hugepages-2Mi", "4Mi")):
        if random.random() < 0.15 and "cpu" in requests:
            for side in random.choice(([limits], [requests, limits])):
                side[resource] = amount
    return {"name": name, "image": "app:1", "resources": {"requests": requests, "limits": limits}}


def _template(random: Random, **spec: object) -> Obj:
    init = _container(random, "init") | _maybe(random, 0.5, restartPolicy="Always")
    spec |= {"containers": [_container(random, f"c{index}") for index in range(random.choice((1, 1, 2)))]}
    spec |= _maybe(random, 0.25, initContainers=[init]) | _maybe(random, 0.15, runtimeClassName="heavy")
    spec |= _maybe(random, 0.4, priorityClassName=random.choice(list(PRIORITIES)))
    queue = {"scheduling.volcano.sh/queue-name": random.choice(("team", "unit"))}
    return {"metadata": {"labels": {"app": "w"}} | _maybe(random, 0.3, annotations=queue), "spec": spec}


def _plain(random: Random, kind: str) -> Obj:
    is_job = kind.endswith("Job")
    scheduler = "volcano" if random.random() < 0.93 else "default-scheduler"
    template = _template(random, schedulerName=scheduler, restartPolicy="Never" if is_job else "Always")

    def marks(chance: float) -> Obj:
        size = random.choice(("2", "3", "5", "0", "-1", "+2", "two", " 2", "2.0"))
        return _maybe(random, chance, annotations={MIN_MEMBER: size, "scheduling.volcano.sh/queue-name": "team"})

    if kind == "Pod":
        return make("v1", kind, "w", template["metadata"] | marks(0.3), spec=template["spec"])
    template["metadata"] |= marks(0.1)
    count, spec = random.randint(1, 4), {"template": template}
    if is_job:
        spec |= {"parallelism": count}
        if kind == "CronJob":
            spec = _every_minute({"metadata": marks(0.7), "spec": spec})
        return make("batch/v1", kind, "w", marks(0.7), spec=spec)
    spec |= {} if kind == "DaemonSet" else {"replicas": count}
    spec |= {"podManagementPolicy": "Parallel"} if kind == "StatefulSet" else {}
    if kind == "ReplicationController":
        return make("v1", kind, "w", marks(0.7), spec=spec)
    return make("apps/v1", kind, "w", marks(0.7), spec=spec | {"selector": {"matchLabels": {"app": "w"}}})


def _every_minute(template: Obj) -> Obj:
    return {"schedule": "* * * * *", "concurrencyPolicy": "Forbid", "jobTemplate": template}


def _volcano_job(random: Random) -> Obj:
    tasks: list[Obj] = []
    for index in range(random.randint(1, 4)):
        replicas = random.randint(1, 4)
        task = {"name": f"t{index}", "replicas": replicas, "template": _template(random, restartPolicy="Never")}
        task |= _maybe(random, 0.4, minAvailable=random.randint(0, replicas + (random.random() < 0.1)))
        if replicas % 2 == 0:
            parts = {"totalPartitions": replicas // 2, "partitionSize": 2} | _maybe(random, 0.5, minPartitions=1)
            task |= {} if "minAvailable" in task else _maybe(random, 0.15, partitionPolicy=parts)
        tasks.append(task)
    names = [task["name"] for task in tasks]
    for index, task in enumerate(tasks):
        others = [*names, "absent"] if random.random() < 0.04 else names[:index]
        if others and random.random() < 0.45:
            awaited = random.sample(others, random.randint(1, min(len(others), 2)))
            task["dependsOn"] = {"name": awaited} | _maybe(random, 0.6, iteration=random.choice(("any", "all")))
    if "dependsOn" not in tasks[-1] and random.random() < 0.2 and not any("dependsOn" in task for task in tasks):
        del tasks[-1]["name"]
    total = sum(task["replicas"] for task in tasks)
    sources = [{"volumeClaimName": "data"}, {"volumeClaim": _CLAIM}] * 8 + [{}]
    volumes = [{"mountPath": f"/v{index}"} | random.choice(sources) for index in range(random.randint(1, 3))]
    spec = {"tasks": tasks} | _maybe(random, 0.55, minAvailable=random.randint(1, total + (random.random() < 0.2)))
    spec |= _maybe(random, 0.5, schedulerName="volcano") | _maybe(random, 0.3, volumes=volumes)
    spec |= _maybe(random, 0.5, queue=random.choice(["team", "unit"] * 6 + ["division", "root"]))
    spec |= _maybe(random, 0.4, priorityClassName=random.choice(list(PRIORITIES)))
    spec |= _maybe(random, 0.15, plugins={random.choice(("ssh", "svc", "env")): []})
    marks = _maybe(random, 0.2, annotations={"volcano.sh/preemptable": "false"})
    marks |= _maybe(random, 0.2, labels={"volcano.sh/preemptable": "true"})
    if random.random() < 0.15:
        return make(VOLCANO, "CronJob", "w", spec=_every_minute({"metadata": marks, "spec": spec}))
    return make(VOLCANO, "Job", "w", marks, spec=spec)
