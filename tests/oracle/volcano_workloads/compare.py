"""What schedpolicy makes of a recorded workload, against what the real controllers made."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from schedpolicy.cluster.kinds.schedulers.volcano_groups import plain_group
from schedpolicy.cluster.kinds.volcano import POD_GROUPS
from schedpolicy.cluster.loader import load_snapshot, load_workloads
from schedpolicy.cluster.model import GROUP_ANNOTATION, Pod, PodGroup, Snapshot
from schedpolicy.cluster.workload_model import Workload
from schedpolicy.cluster.workloads.manifests import Manifests
from schedpolicy.core.frozen import EMPTY
from schedpolicy.engine.controllers.census import Census
from schedpolicy.engine.controllers.plane import Mirror, Pace
from schedpolicy.engine.controllers.volcano_job import VolcanoJob

from ..common import Obj
from .generate import VOLCANO


def differences(case: Obj, folder: Path) -> Iterator[str]:
    expected, manifest = case["expected"], _written(folder / "manifest.json", [case["manifest"]])
    ours, (workload,) = load_workloads([manifest], load_snapshot([_written(folder / "before.json", case["objects"])]))
    made = [each for key in ("owners", "groups", "pods") for each in expected[key]]
    real = load_snapshot([_written(folder / "after.json", case["objects"] + made)])
    is_cron = case["manifest"]["kind"] == "CronJob"
    if (is_refused := bool(workload.pods[0].refusal)) or not real.pods:
        if is_refused != (not real.pods):
            yield f"refusal: {workload.pods[0].refusal} against {expected['refusal']}"
        return
    pairs = {
        "groups": [Counter(map(_group, _groups(*each))) for each in ((ours, workload.pods), (real, real.pods))],
        "pods": [Counter(map(_pod, pods)) for pods in (workload.pods, real.pods)],
    }
    if case["manifest"]["apiVersion"] == VOLCANO:
        job = real.pods[0].owner_name
        pairs["waves"] = [
            _waves(ours, workload),
            [[name.replace(job, "w", 1) for name in w] for w in expected["waves"]],
        ]
    if not is_cron:
        again, (applied,) = load_workloads([manifest], real, Manifests(apply=True))
        pairs["groups, applied again"] = [
            {(each.name, _group(each), each.phase) for each in _groups(*both)}
            for both in ((again, applied.pods), (real, real.pods))
        ]
    yield from (f"{what}: {one} against {other}" for what, (one, other) in pairs.items() if one != other)


def _written(path: Path, objects: list[Obj]) -> str:
    path.write_text(json.dumps({"kind": "List", "items": objects}))
    return str(path)


def _groups(snapshot: Snapshot, pods: list[Pod]) -> list[PodGroup]:
    """A bare pod gets its group only when it has its turn."""
    bare = [pod for pod in pods if pod.scheduler_name == "volcano" and GROUP_ANNOTATION not in pod.annotations]
    return [*POD_GROUPS.of(snapshot).values(), *(plain_group(pod, {}) for pod in bare)]


def _group(group: PodGroup) -> tuple[object, ...]:
    needed = sorted((name, amount) for name, amount in (group.min_resources or {}).items() if amount)
    return group.queue, group.min_member, group.priority_class, *needed, *sorted(group.role_minimums.items())


def _pod(pod: Pod) -> tuple[object, ...]:
    """Without what is random, or has the name of a CronJob's run."""
    labels = [(key, value) for key, value in pod.labels.items() if key.startswith("volcano") and "job-name" not in key]
    marks = [pod.annotations.get(f"volcano.sh/{key}") for key in ("task-spec", "queue-name", "preemptable")]
    claims = sorted("made" if "-pvc-" in use.name else use.name for use in pod.claim_uses)
    return pod.scheduler_name, pod.priority, *sorted(pod.requests.items()), *sorted(labels), *marks, *claims


def _waves(snapshot: Snapshot, workload: Workload) -> list[list[str]]:
    plane = Mirror(Census(snapshot), None).begin(Pace())
    job, waves = VolcanoJob(plane, (workload.kind, workload.namespace, workload.name), workload), []
    while job.sync():
        waves.append(sorted(pod.name for pod in plane.pending.values()))
        for key in list(plane.pending):
            plane.bind(key, "a", {}, EMPTY)
        plane.start_pods()
    return waves
