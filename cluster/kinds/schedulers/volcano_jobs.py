"""Volcano's Job, and what its controller makes of one."""

from collections import Counter
from typing import Any

from msgspec.structs import replace

from ....core.frozen import Frozen
from ... import model, wire
from ...model import GROUP_ANNOTATION, Pod
from ...store import identity
from ...wire import Count, Object, Part, PodTemplate
from ..kind import Kind
from ..volcano import DEFAULT_QUEUE, WrittenGroup, unevaluated_parts

_ROLE = "volcano.sh/task-spec"


class Task(Part, frozen=True):
    name: str = ""
    replicas: Count = 0
    min_available: Count | None = None
    template: PodTemplate = PodTemplate()
    depends_on: Part | None = None
    topology_policy: str = ""
    partition_policy: dict[str, Any] | None = None


class JobSpec(Part, frozen=True):
    scheduler_name: str = ""
    min_available: Count = 0
    queue: str = ""
    priority_class_name: str = ""
    tasks: tuple[Task, ...] = ()
    volumes: tuple[Part, ...] = ()
    network_topology: dict[str, Any] | None = None


class Job(Object, frozen=True):
    spec: JobSpec = JobSpec()


def task_name(job: Job, index: int) -> str:
    return job.spec.tasks[index].name or f"default{index}"


def task_pods(job: Job, index: int) -> list[wire.Pod]:
    (namespace, name), role, template = identity(job), task_name(job, index), job.spec.tasks[index].template
    own = {"volcano.sh/job-name": name, "volcano.sh/queue-name": job.spec.queue or DEFAULT_QUEUE, _ROLE: role}
    labels = template.metadata.labels | own | {"volcano.sh/job-namespace": namespace}
    annotations = template.metadata.annotations | own | {GROUP_ANNOTATION: name}
    spec = replace(
        template.spec,
        scheduler_name=template.spec.scheduler_name or job.spec.scheduler_name or "volcano",
        priority_class_name=template.spec.priority_class_name or job.spec.priority_class_name,
    )
    owners = (wire.Owner("Job", name, controller=True),)
    names = [f"{name}-{role}-{replica}" for replica in range(job.spec.tasks[index].replicas)]
    return [
        wire.Pod(metadata=wire.Metadata(each, "", namespace, labels, annotations, owners), spec=spec) for each in names
    ]


def job_group(job: Job, pods_by_task: list[list[Pod]]) -> model.PodGroup:
    minimums = [task.replicas if task.min_available is None else task.min_available for task in job.spec.tasks]
    min_member = job.spec.min_available or sum(minimums)
    # The minimum's resources are those of each task's own minimum, if all fit in it, and then go by priority.
    firsts = minimums if min_member >= sum(minimums) else [0] * len(minimums)
    ranked = [
        (i >= first, -pod.priority, pod)
        for first, pods in zip(firsts, pods_by_task, strict=True)
        for i, pod in enumerate(pods)
    ]
    needed: Counter[str] = Counter()
    for *_, pod in sorted(ranked, key=lambda each: each[:2])[:min_member]:
        needed.update(pod.requests, pods=1)
    is_partitioned = any(task.partition_policy for task in job.spec.tasks)
    return WrittenGroup(
        *identity(job),
        queue=job.spec.queue or DEFAULT_QUEUE,
        min_member=min_member,
        role_minimums=Frozen((task_name(job, index), minimum) for index, minimum in enumerate(minimums)),
        min_resources=Frozen(needed),
        priority_class=job.spec.priority_class_name,
        unevaluated=unevaluated_parts(job.spec.network_topology is not None, is_partitioned),
    )


KINDS = (Kind[Job, None]("batch.volcano.sh", "v1alpha1", "jobs", Job, is_workload=True, is_listed=False),)
