"""Volcano's Job and CronJob, and what its webhook and its controller make of a Job."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from msgspec.structs import replace

from ....core.frozen import Frozen
from ... import wire
from ...coverage import VOLCANO
from ...model import GROUP_ANNOTATION, Amounts, ClaimUse, Snapshot
from ...store import KeyPath, identity
from ...wire import Count, Flag, Metadata, Object, Part, PodTemplate
from ...workload_model import Dependency
from ..classes import PRIORITY_CLASSES
from ..kind import Kind
from ..requests import demand_of
from ..volcano import DEFAULT_QUEUE, QUEUES, WrittenGroup, unevaluated_parts
from ..volumes.claims import planned_claim
from .volcano_groups import minimum_of

_ROOT = "root"
_ROLE = "volcano.sh/task-spec"
# A Job's pods get these from it.
_INHERITED_LABELS = ("volcano.sh/preemptable", "volcano.sh/cooldown-time")
_INHERITED_ANNOTATIONS = (*_INHERITED_LABELS, "volcano.sh/revocable-zone")


class DependsOn(Part, frozen=True):
    name: tuple[str, ...] = ()
    iteration: str = ""


class PartitionPolicy(Part, frozen=True):
    partition_size: Count = 0
    min_partitions: Count = 0


class Task(Part, frozen=True):
    name: str = ""
    replicas: Count = 0
    min_available: Count | None = None
    template: PodTemplate = PodTemplate()
    depends_on: DependsOn = DependsOn()
    topology_policy: str = ""
    partition_policy: PartitionPolicy | None = None

    @property
    def minimum(self) -> int:
        if self.min_available is not None:
            return self.min_available
        parts = self.partition_policy
        return parts.min_partitions * parts.partition_size if parts and parts.min_partitions else self.replicas


class JobVolume(Part, frozen=True):
    volume_claim_name: str = ""
    volume_claim: wire.ClaimSpec | None = None


class JobSpec(Part, frozen=True):
    scheduler_name: str = ""
    min_available: Count = 0
    queue: str = ""
    priority_class_name: str = ""
    tasks: tuple[Task, ...] = ()
    volumes: tuple[JobVolume, ...] = ()
    network_topology: dict[str, Any] | None = None


class Job(Object, frozen=True):
    spec: JobSpec = JobSpec()


class JobTemplate(Part, frozen=True):
    metadata: Metadata = Metadata()
    spec: JobSpec = JobSpec()


class CronJobSpec(Part, frozen=True):
    job_template: JobTemplate = JobTemplate()
    suspend: Flag = False


class CronJob(Object, frozen=True):
    spec: CronJobSpec = CronJobSpec()


def defaulted(body: Job | CronJob) -> Job:
    """As the webhook leaves it. A CronJob stands for the next Job that it makes."""
    if isinstance(body, CronJob):
        template = body.spec.job_template
        namespace, name = identity(body)
        body = Job(metadata=replace(template.metadata, namespace=namespace, name=name), spec=template.spec)
    spec = body.spec
    tasks = tuple(replace(task, name=task.name or f"default{index}") for index, task in enumerate(spec.tasks))
    least = spec.min_available or sum(task.minimum for task in tasks)
    return replace(body, spec=replace(spec, tasks=tasks, min_available=least, queue=spec.queue or DEFAULT_QUEUE))


def faults(job: Job, snapshot: Snapshot) -> Iterator[str]:
    """Why the webhook would refuse it. What its queue has against it, the scheduler says as well."""
    tasks = job.spec.tasks
    for task in tasks:
        if task.minimum > task.replicas:
            yield f"the task {task.name} has a minAvailable of {task.minimum}, and only {task.replicas} replicas"
        for name in sorted(set(task.depends_on.name) - {each.name for each in tasks}):
            yield f"the task {task.name} depends on {name}, which is no task"
    if job.spec.min_available > (replicas := sum(task.replicas for task in tasks)):
        yield f"its minAvailable is {job.spec.min_available}, and its tasks have only {replicas} replicas"
    if any(bool(volume.volume_claim_name) == (volume.volume_claim is not None) for volume in job.spec.volumes):
        yield "each of its volumes needs either volumeClaimName or volumeClaim"
    queue = job.spec.queue
    if queue == _ROOT or any(each.parent == queue for each in QUEUES.of(snapshot).values()):
        yield f"the queue {queue} has other queues under it, so it takes no jobs"
    try:
        TopologicalSorter({task.name: task.depends_on.name for task in tasks}).prepare()
    except CycleError:
        yield "its tasks depend on each other in a circle"


def pod_names(job: Job, task: Task) -> list[str]:
    return [f"{job.metadata.name}-{task.name}-{replica}" for replica in range(task.replicas)]


def task_pods(job: Job, task: Task, group: str) -> Iterator[wire.Pod]:
    (namespace, name), template, given = identity(job), task.template, job.metadata
    own = {"volcano.sh/job-name": name, "volcano.sh/queue-name": job.spec.queue, _ROLE: task.name}
    labels = template.metadata.labels | own | {"volcano.sh/job-namespace": namespace}
    labels |= {key: given.labels[key] for key in _INHERITED_LABELS if key in given.labels}
    annotations = template.metadata.annotations | own | {GROUP_ANNOTATION: group}
    annotations |= {key: given.annotations[key] for key in _INHERITED_ANNOTATIONS if key in given.annotations}
    spec = replace(
        template.spec,
        scheduler_name=template.spec.scheduler_name or job.spec.scheduler_name or VOLCANO,
        priority_class_name=template.spec.priority_class_name or job.spec.priority_class_name,
    )
    owners, size = (wire.Owner("Job", name, controller=True),), task.partition_policy
    for index, each in enumerate(pod_names(job, task)):
        places = {"volcano.sh/task-index": str(index)}
        if size:
            places["volcano.sh/partition-id"] = str(index // size.partition_size if size.partition_size else 0)
        yield wire.Pod(metadata=Metadata(each, "", namespace, labels | places, annotations, owners), spec=spec)


def claim_uses(job: Job, within: KeyPath) -> tuple[ClaimUse, ...]:
    """All its pods share each claim. The real name of one that the controller makes is random."""
    (namespace, name), uses = identity(job), {}
    for index, volume in enumerate(job.spec.volumes):
        claim, spec = volume.volume_claim_name or f"{name}-pvc-{index}", volume.volume_claim
        path = (*within, "spec", "volumes", index, "volumeClaim")
        template = planned_claim(wire.ClaimTemplate(spec=spec), path) if spec else None
        uses[claim] = ClaimUse(namespace, claim, template=template)
    return tuple(uses.values())


def dependencies(job: Job) -> tuple[Dependency, ...]:
    by_name, found = {task.name: task for task in job.spec.tasks}, []
    for task in job.spec.tasks:
        others = [by_name[name] for name in task.depends_on.name if name in by_name]
        if awaited := tuple((other.name, other.minimum, tuple(pod_names(job, other))) for other in others):
            found.append(
                Dependency(task.name, tuple(pod_names(job, task)), awaited, task.depends_on.iteration == "any")
            )
    return tuple(found)


def job_group(job: Job, name: str, snapshot: Snapshot) -> WrittenGroup:
    spec = job.spec
    return WrittenGroup(
        identity(job)[0],
        name,
        queue=spec.queue,
        min_member=spec.min_available,
        role_minimums=Frozen((task.name, task.minimum) for task in spec.tasks),
        min_resources=minimum_of(_least_pods(job, snapshot)),
        priority_class=spec.priority_class_name,
        unevaluated=unevaluated_parts(spec.network_topology is not None, any(t.partition_policy for t in spec.tasks)),
        annotations=Frozen(job.metadata.annotations),
        owner=("Job", job.metadata.name),
        is_planned=True,
    )


def _least_pods(job: Job, snapshot: Snapshot) -> Iterator[tuple[Amounts, int]]:
    """Each task's own minimum, if the Job's covers them all, and then the rest. Both go by the tasks' own classes."""
    classes, left = PRIORITY_CLASSES.by_name(snapshot), job.spec.min_available

    def rank(task: Task) -> int:
        return -found.value if (found := classes.get(task.template.spec.priority_class_name)) else 0

    tasks = sorted(job.spec.tasks, key=rank)
    firsts = [task.minimum for task in tasks] if left >= sum(task.minimum for task in tasks) else [0] * len(tasks)
    left -= sum(firsts)
    for task, first in zip(tasks, firsts, strict=True):
        more = max(min(left, task.replicas - first), 0)
        left -= more
        yield _as_written(task.template.spec), first + more


def _as_written(spec: wire.PodSpec) -> Amounts:
    """The controller reads the template, in which no limit has become a request yet."""

    def bare(containers: tuple[wire.Container, ...]) -> tuple[wire.Container, ...]:
        return tuple(replace(each, resources=wire.Resources(each.resources.requests)) for each in containers)

    own = spec.resources and wire.Resources(spec.resources.requests)
    spec = replace(spec, containers=bare(spec.containers), init_containers=bare(spec.init_containers), resources=own)
    return demand_of(spec, wire.PodStatus(), {}).requests


KINDS = (
    Kind[Job, None]("batch.volcano.sh", "v1alpha1", "jobs", Job, is_workload=True, is_listed=False),
    Kind[CronJob, None]("batch.volcano.sh", "v1alpha1", "cronjobs", CronJob, is_workload=True, is_listed=False),
)
