"""Manifests to the pods that their controllers would create."""

import uuid
from collections import defaultdict
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from ...core.selectors import matches
from .. import wire
from ..admission.creator import PodCreator
from ..kinds import controllers, volcano
from ..kinds.pod_builder import PodBuilder
from ..kinds.schedulers import volcano_jobs
from ..kinds.volumes.claims import planned_claim
from ..model import Pod, Refusal, Snapshot
from ..store import MOST_WARNINGS, FieldError, Found, KeyPath, identity
from ..table import Key
from ..workload_model import Controller, Workload, Written
from . import daemon_set
from .applying import Planner, controllers_of
from .manifests import AS_WRITTEN, Manifests
from .owners import GENERATION_LABEL
from .pod_groups import give_groups, group_name, submitted

MOST_REPLICAS = 500_000  # of all workloads together
_TEMPLATE: KeyPath = ("spec", "template")
_SUSPENDED = "whether {} is resumed: it is suspended, and makes no pods until then"


class _Replica(NamedTuple):
    """How one pod differs from its template."""

    labels: wire.TextMap
    spec: wire.PodSpec
    name: str = ""  # empty where the real name would be random


class Expander:
    """Adds its warnings to the snapshot."""

    def __init__(self, snapshot: Snapshot, reserved: set[tuple[str, str]], manifests: Manifests = AS_WRITTEN) -> None:
        self._manifests, self._planner = manifests, Planner(snapshot, manifests)
        self._snapshot = snapshot
        self.made: defaultdict[str, dict[Key, object]] = defaultdict(dict)  # the controllers and PodGroups, by kind
        self._builder = PodCreator(snapshot)
        self._taken = reserved  # the namespace and name of each pod that an invented name must avoid
        self._replicas_left = MOST_REPLICAS

    def workload(self, found: Found[Any]) -> Workload:
        try:
            workload = self._expanded(found)
        except FieldError as fault:
            raise found.error(fault) from None
        workload.written = Written(found.dump.name, found.dump.data)
        self.made[volcano.POD_GROUPS.name] |= give_groups(workload.pods, _inherited(found.body), self._snapshot)
        return workload

    def _expanded(self, found: Found[Any]) -> Workload:
        body = found.body
        if isinstance(body, controllers.Lasting):
            return self._lasting(body, found)
        if isinstance(body, volcano_jobs.Job | volcano_jobs.CronJob):
            return self._volcano_job(body, found)
        if isinstance(body, wire.Pod):
            self._check_containers(body.spec, found, ())
        pods = [self._builder.build(body, found)] if isinstance(body, wire.Pod) else self._job(body, found)
        self._builder.finish(pods)
        return Workload(type(body).__name__, *identity(body), pods)

    def _lasting(self, body: controllers.Lasting, found: Found[Any]) -> Workload:
        self._check_containers(body.spec.template.spec, found, _TEMPLATE)
        plan = self._planner.plan(found)
        spec, template = plan.spec, plan.template
        if not matches(spec.selector, template.metadata.labels):
            message = "the selector does not match the template's labels"
            raise FieldError(("spec", "selector"), "conflict", message, "make the two agree", at_key=True)
        owner, *_ = made = controllers_of(plan, self._snapshot)
        for controller in made:
            self.made[controller.kind][controller.namespace, controller.name] = controller
        self._spend(spec.replicas or 0, ("spec", "replicas"))
        if isinstance(body, controllers.DaemonSet):
            replicas = self._daemons(template, spec.revision, found)
        elif isinstance(body, controllers.StatefulSet):
            replicas = _stateful_replicas(replace(body.spec, template=template), spec)
        else:
            labels = {controllers.TEMPLATE_HASH: spec.revision} if spec.revision else {}
            replicas = [_Replica(labels, template.spec)] * (spec.replicas or 0)
        pods = self._pods(body, wire.Owner(owner.kind, owner.name, True), template, replicas, found, ())
        if isinstance(body, controllers.StatefulSet):
            _plan_claims(body.spec, pods)
        if not pods and plan.change == "create":
            self._warn_of_no_pods(body, found, ())
        self._builder.finish(pods)
        is_open_ended = spec.replicas is not None and self._manifests.replicas == "max"
        said = (*plan.remarks,), (*plan.unevaluated,)
        return Workload(spec.kind, *identity(body), pods, spec, plan.change, *said, is_open_ended)

    def _job(self, body: controllers.Job | controllers.CronJob, found: Found[object]) -> list[Pod]:
        namespace, name = identity(body)
        within: KeyPath = ()
        is_suspended = isinstance(body, controllers.CronJob) and wire.is_on(body.spec.suspend)
        if isinstance(body, controllers.CronJob):
            body, within = (
                controllers.Job(metadata=body.metadata, spec=body.spec.job_template.spec),
                ("spec", "jobTemplate"),
            )
        template = body.spec.template
        self._check_containers(template.spec, found, within + _TEMPLATE)
        digest = sha256(msgspec.json.encode((namespace, name, template), order="sorted")).digest()
        parallelism, completions = body.spec.parallelism, body.spec.completions
        wanted = parallelism if completions is None else min(parallelism, completions)
        self._spend(wanted, (*within, "spec", "parallelism"))
        replicas = _job_replicas(body.spec, name, str(uuid.UUID(bytes=digest[:16])), wanted)
        pods = self._pods(body, wire.Owner("Job", name, True), template, replicas, found, within)
        if body.spec.scheduling:
            _mark(pods, "the Job's `scheduling`: each pod was placed alone")
        if is_suspended or wire.is_on(body.spec.suspend):
            _mark(pods, _SUSPENDED.format(name))
        if not pods:
            self._warn_of_no_pods(body, found, within)
        return pods

    def _pods(
        self,
        body: wire.Object,
        owner: wire.Owner,
        template: wire.PodTemplate,
        replicas: list[_Replica],
        found: Found[object],
        within: KeyPath,
    ) -> list[Pod]:
        namespace, name = identity(body)
        pods, names = [], self._free_names(namespace, name)
        for replica in replicas:
            labels, annotations = template.metadata.labels | replica.labels, template.metadata.annotations
            metadata = wire.Metadata(replica.name or next(names), "", namespace, labels, annotations, (owner,))
            self._taken.add((namespace, metadata.name))
            pods.append(self._builder.build(wire.Pod(metadata=metadata, spec=replica.spec), found, within + _TEMPLATE))
        return pods

    def _volcano_job(self, body: volcano_jobs.Job | volcano_jobs.CronJob, found: Found[object]) -> Workload:
        job, is_cron = volcano_jobs.defaulted(body), isinstance(body, volcano_jobs.CronJob)
        within: KeyPath = ("spec", "jobTemplate") if is_cron else ()
        for index, task in enumerate(job.spec.tasks):
            self._spend(task.replicas, (*within, "spec", "tasks", index, "replicas"))
        name, pods = group_name(job, self._snapshot, is_cron), []
        for index, task in enumerate(job.spec.tasks):
            path = (*within, "spec", "tasks", index, "template")
            self._check_containers(task.template.spec, found, path)
            pods += (own := [self._builder.build(pod, found, path) for pod in volcano_jobs.task_pods(job, task, name)])
            if task.topology_policy not in ("", "none"):
                _mark(own, "a task's `topologyPolicy`, which is about NUMA nodes")
        self.made[volcano.POD_GROUPS.name][identity(job)[0], name] = submitted(job, name, pods, self._snapshot)
        uses, fault = volcano_jobs.claim_uses(job, within), next(volcano_jobs.faults(job, self._snapshot), None)
        for pod in pods:
            pod.claim_uses += uses
            pod.refusal = Refusal("Validation", f"Volcano refuses the Job: {fault}.") if fault else pod.refusal
        if isinstance(body, volcano_jobs.CronJob) and wire.is_on(body.spec.suspend):
            _mark(pods, _SUSPENDED.format(job.metadata.name))
        if not pods:
            message, path = f"`{job.metadata.name}` has no pods to place", (*within, "spec", "tasks")
            self._warn(found, FieldError(path, "no-replicas", message, "give a task `replicas`", at_key=True))
        self._builder.finish(pods)
        dependencies = () if fault else volcano_jobs.dependencies(job)
        return Workload(type(body).__name__, *identity(body), pods, dependencies=dependencies)

    def _daemons(self, template: wire.PodTemplate, revision: str, found: Found[object]) -> list[_Replica]:
        spec = daemon_set.with_daemon_tolerations(template.spec)
        # The controller looks at the template before admission applies a RuntimeClass.
        written = wire.Pod(spec=replace(spec, runtime_class_name=""))
        model = PodBuilder(self._snapshot).build(written, found, _TEMPLATE)
        labels = {controllers.REVISION_HASH: revision, GENERATION_LABEL: "1"}
        nodes = [node for node in self._snapshot.nodes if daemon_set.runs_on(model, node)]
        self._spend(len(nodes), ("kind",))
        return [_Replica(labels, daemon_set.pinned(spec, node.name)) for node in nodes]

    def _free_names(self, namespace: str, prefix: str) -> Iterator[str]:
        names = (f"{prefix}-{index}" for index in count())
        return (name for name in names if (namespace, name) not in self._taken)

    def _spend(self, replicas: int, path: KeyPath) -> None:
        self._replicas_left -= replicas
        if self._replicas_left < 0:
            message = f"the workloads have more than the limit of {MOST_REPLICAS:,} replicas"
            raise FieldError(path, "limit", message, "ask for fewer")

    def _check_containers(self, spec: wire.PodSpec, found: Found[object], within: KeyPath) -> None:
        if not spec.containers:
            advice = "list them under `containers`, in the pod's `spec`"
            self._warn(
                found, FieldError((*within, "spec"), "missing-field", "this pod has no containers", advice, True)
            )

    def _warn_of_no_pods(self, body: controllers.Controller, found: Found[object], within: KeyPath) -> None:
        if isinstance(body, controllers.DaemonSet):
            key, advice = "template", "no node's labels and taints admit it: check its selector and tolerations"
        else:
            key = (
                "replicas"
                if not isinstance(body, controllers.Job)
                else "completions"
                if body.spec.parallelism
                else "parallelism"
            )
            advice = f"set `{key}` to 1 or more"
        message = f"`{body.metadata.name}` has no pods to place"
        self._warn(found, FieldError((*within, "spec", key), "no-replicas", message, advice, at_key=True))

    def _warn(self, found: Found[object], fault: FieldError) -> None:
        if len(self._snapshot.warnings) < MOST_WARNINGS:
            self._snapshot.warnings.append(found.diagnostic(fault))


def _inherited(body: wire.Object) -> wire.TextMap:
    """The annotations of its pods' owner, if Volcano looks at that kind. A Deployment's go to its ReplicaSets."""
    if isinstance(body, controllers.CronJob):
        return body.spec.job_template.metadata.annotations
    is_read = isinstance(body, controllers.Controller) and not isinstance(body, controllers.ReplicationController)
    return body.metadata.annotations if is_read else {}


def _mark(pods: list[Pod], unevaluated: str) -> None:
    for pod in pods:
        pod.unevaluated += (unevaluated,)


def _job_replicas(spec: controllers.JobSpec, name: str, uid: str, wanted: int) -> list[_Replica]:
    labels = {} if wire.is_on(spec.manual_selector) else {"job-name": name, "controller-uid": uid}
    labels |= {f"batch.kubernetes.io/{key}": value for key, value in labels.items()}
    labels = {key: value for key, value in labels.items() if key not in spec.template.metadata.labels}
    if spec.completion_mode != "Indexed":
        return [_Replica(labels, spec.template.spec)] * wanted
    key = "batch.kubernetes.io/job-completion-index"
    return [_Replica(labels | {key: str(index)}, spec.template.spec) for index in range(wanted)]


def _plan_claims(spec: controllers.StatefulSetSpec, pods: list[Pod]) -> None:
    """A replica's own claims come first among its volumes."""
    templates = [
        planned_claim(one, ("spec", "volumeClaimTemplates", index))
        for index, one in enumerate(spec.volume_claim_templates)
    ]
    for pod in pods:
        own = (use._replace(template=template) for use, template in zip(pod.claim_uses, templates, strict=False))
        pod.claim_uses = (*own, *pod.claim_uses[len(templates) :])


def _stateful_replicas(spec: controllers.StatefulSetSpec, planned: Controller) -> list[_Replica]:
    claims = [claim.metadata.name for claim in spec.volume_claim_templates]
    others = tuple(volume for volume in spec.template.spec.volumes if volume.name not in claims)
    replicas, first = [], planned.strategy.first_ordinal
    for ordinal in range(first, first + (planned.replicas or 0)):
        pod_name = f"{planned.name}-{ordinal}"
        labels = {
            controllers.REVISION_HASH: planned.revision,
            "statefulset.kubernetes.io/pod-name": pod_name,
            "apps.kubernetes.io/pod-index": str(ordinal),
        }
        own = tuple(
            wire.Volume(name=claim, persistent_volume_claim=wire.ClaimSource(f"{claim}-{pod_name}")) for claim in claims
        )
        replicas.append(_Replica(labels, replace(spec.template.spec, volumes=own + others), pod_name))
    return replicas
