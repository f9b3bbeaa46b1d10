"""Random gangs and trees of ElasticQuotas."""

import copy
import json
from random import Random

from ..common import Obj, make
from .configs import some

GANG, QUOTA = "gang.scheduling.koordinator.sh/", "quota.scheduling.koordinator.sh/"
_API = "scheduling.sigs.k8s.io/v1alpha1"
_MATCH_POLICIES = ("only-waiting", "waiting-and-running", "once-satisfied")


def gang(rng: Random, template: Obj, residents: list[Obj]) -> tuple[list[Obj], list[Obj]]:
    """The PodGroups and the pending pods of one gang group. Some of the residents may join it."""
    namespace = template["metadata"]["namespace"]
    gangs = [(namespace, "a"), (rng.choice([namespace, "shop"]), "b")][: rng.choice([1, 1, 2])]
    listed = [f"{space}/{name}" for space, name in gangs] + [f"{namespace}/absent"] * (rng.random() < 0.05)
    settings = some(
        rng,
        0.4,
        **{GANG + "mode": rng.choice(["Strict", "NonStrict"]), GANG + "match-policy": rng.choice(_MATCH_POLICIES)},
    )
    settings |= {GANG + "groups": json.dumps(listed)} if len(listed) > 1 else {}
    groups, members = (
        [make(_API, "PodGroup", "idle", spec={"minMember": 1})],
        [],
    )  # so the dump shows that it has the kind
    for space, name in gangs:
        size = rng.randint(1, 6)
        least = max(1, size + rng.choice([0, 0, 0, 0, -1, -2, 1]))
        marks: Obj = {"labels": {}, "annotations": {}}
        if (style := rng.choice(["object", "annotations", "labels"])) == "object":
            marks["labels"] = {"pod-group.scheduling.sigs.k8s.io": name}
            metadata = {"namespace": space, "annotations": settings}
            groups += [make(_API, "PodGroup", name, metadata, spec={"minMember": least})] * (rng.random() < 0.93)
        else:
            prefix = GANG if style == "annotations" else "pod-group.scheduling.sigs.k8s.io/"
            marks[style] = {prefix + "name": name} | some(rng, 0.96, **{prefix + "min-available": str(least)})
            marks["annotations"] |= settings
        pending = [copy.deepcopy(template) for _ in range(size)]
        for index, pod in enumerate(pending):
            pod["metadata"] |= {"namespace": space, "name": f"{name}-{index}"}
        near = [pod for pod in residents if pod["metadata"]["namespace"] == space]
        running = near[name == "b" :: 2][: rng.choice([0, 0, 1, 2])]
        for pod in pending + running:
            for key, own in marks.items():
                pod["metadata"][key] |= own
        members += pending
    return groups, members


def quotas(rng: Random, nodes: list[Obj], may_overpromise: bool) -> list[Obj]:
    """As the webhook requires, children have their parent's resources, and their mins add up to no more than its."""
    rooms = [node["status"]["allocatable"] for node in nodes]
    total = {
        "cpu": sum(int(room["cpu"]) for room in rooms) * 1000,
        "memory": sum(int(room["memory"][:-2]) for room in rooms) * 1024,
        "example.com/gpu": sum(int(room["example.com/gpu"]) for room in rooms),
    }
    kept = {"cpu": total["cpu"]} | some(rng, 0.6, **total)
    promised = rng.choice([0.3, 0.8, 1, 1.5]) if may_overpromise else 0.2
    names = rng.sample(["shop", "lab", "ads", "ops", "ml", "web", "etl", "db", "ci", "qa", "dev", "bi"], 12)
    found: list[Obj] = []

    def branch(parent: str, mins: dict[str, float], depth: int) -> None:
        count = rng.randint(2, 3) if depth == 0 else rng.randint(1, 2)
        for name in [names.pop() for _ in range(min(count, len(names)))]:
            least = {key: int(value / count * rng.choice([0, 0.5, 1, 1])) for key, value in mins.items()}
            most = {key: least[key] + int(kept[key] * rng.choice([0, 0.1, 0.3, 1])) for key in kept}
            is_parent = depth < 2 and len(names) > 4 and rng.random() < 0.3
            labels = {QUOTA + "parent": parent} if parent else {}
            labels |= {QUOTA + "is-parent": str(is_parent).lower()}
            labels |= some(rng, 0.3, **{QUOTA + "allow-lent-resource": "false"})
            weights = json.dumps(_quantities({key: rng.randint(1, 9) for key in kept}))
            annotations = some(rng, 0.4, **{QUOTA + "shared-weight": weights})
            if name == "ops" and not is_parent:
                annotations[QUOTA + "namespaces"] = '["default"]'
            namespace = name if name in ("shop", "lab") and not is_parent else "default"
            metadata = {"namespace": namespace, "labels": labels, "annotations": annotations}
            spec = {"min": _quantities(least), "max": _quantities(most)}
            found.append(make(_API, "ElasticQuota", name, metadata, spec=spec))
            if is_parent:
                branch(name, dict(least), depth + 1)

    branch("", {key: value * promised for key, value in kept.items()}, 0)
    return found


def join_quota(rng: Random, pods: list[Obj], tree: list[Obj]) -> None:
    leaves = [each["metadata"]["name"] for each in tree if each["metadata"]["labels"][QUOTA + "is-parent"] == "false"]
    labels = some(rng, 0.8, **{QUOTA + "name": rng.choice(leaves * 6 + ["absent", "koordinator-system-quota"])})
    labels |= some(rng, 0.2, **{QUOTA + "preemptible": "false"})
    for pod in pods:
        pod["metadata"]["labels"] |= labels


def _quantities(amounts: dict[str, int]) -> Obj:
    return {key: f"{value}{ {'cpu': 'm', 'memory': 'Mi'}.get(key, '') }" for key, value in amounts.items()}
