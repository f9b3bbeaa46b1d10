"""What `kubectl apply` of a manifest would change: its template, its count, or nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct, field

from .. import wire
from ..coverage import NOT_INSTALLED
from ..kinds import controllers
from ..kinds.autoscalers import AUTOSCALERS, autoscaler_of
from ..kinds.constraints import equal_to
from ..kinds.pod_builder import PodBuilder
from ..model import Node, Pod, Snapshot
from ..store import Found, identity
from ..workload_model import Controller
from .manifests import Manifests
from .owners import revision_of
from .refusals import check_may_change, check_strategy
from .running import Running, is_same_template, looks_alike, pods_by_workload, running
from .summaries import SETTINGS, manifest_summary, summary_of, with_added

_STRATEGY = {"maxSurge": "max_surge", "maxUnavailable": "max_unavailable", "partition": "partition"}


class Plan(Struct):
    """A workload, but for its pods."""

    spec: Controller
    template: wire.PodTemplate
    running: Running | None = None
    change: str = "create"
    remarks: list[str] = field(default_factory=list)
    unevaluated: list[str] = field(default_factory=list)


class Planner:
    def __init__(self, snapshot: Snapshot, manifests: Manifests) -> None:
        self._snapshot, self._manifests = snapshot, manifests
        self._pods_in = cache(partial(pods_by_workload, snapshot))

    @cached_property
    def _builder(self) -> PodBuilder:
        return PodBuilder(replace(self._snapshot, warnings=[]))  # the pods themselves give the warnings

    def plan(self, found: Found[controllers.Lasting]) -> Plan:
        body = found.body
        spec = replace(controllers.converted(body), revision=_new_revision(body), current_revision="")
        plan = Plan(spec, body.spec.template)
        if self._manifests.apply:
            plan.running = running(self._snapshot, spec, self._pods_in(spec.namespace)[spec.kind, spec.name])
        is_update, kept = False, set[str]()
        if now := plan.running:
            own = manifest_summary(bytes(found.json))
            kept = set(SETTINGS) - {*(own.applied or ()), *(now.summary.applied or ())}
            if "restartedAt" in kept:
                own = msgspec.structs.replace(own, restarted=now.summary.restarted)
            _keep_settings(plan, now, kept)
            check_may_change(now, plan.spec, own)
            is_update = self._match_template(plan, now, own, found)
        if self._manifests.apply:
            check_strategy(plan.spec)
        if not isinstance(body, controllers.DaemonSet):
            plan.spec = replace(plan.spec, replicas=self._count(plan, body.spec.replicas, "replicas" in kept, found))
        if now:
            sizes = {(one.replicas, one.strategy.first_ordinal) for one in (plan.spec, now.controller)}
            plan.change = "update" if is_update else "scale" if len(sizes) > 1 else "none"
        return plan

    def _match_template(self, plan: Plan, now: Running, own: wire.Summary, found: Found[object]) -> bool:
        """Gives the plan the revision that has its template, if there is one. True if that is not the current one."""
        current, kind = now.controller.revision, plan.spec.kind
        if added := now.summary.added:
            plan.template = with_added(plan.template, added)
        revision: str | None
        if not now.summary.digests:
            question = "changes to its template that its pods do not show, such as in `env`"
            revision = self._revision_by_pods(plan, now.pods, found, f"{question}: {self._lack(kind, now)}")
        elif own.digests[0] in now.summary.digests and own.restarted == now.summary.restarted:
            revision = current
        else:
            known = {one.revision: summary for one in now.revisions if (summary := summary_of(one)).digests}
            earlier = () if now.summary.digests[1:] else reversed(known)  # they would lack what others have added
            revision = next((name for name in earlier if is_same_template(known[name], own)), None)
            if revision is None:
                others = [pod for pod in now.pods if revision_of(pod) not in (current, *known)]
                lack = self._lack("ReplicaSet" if kind == "Deployment" else controllers.REVISIONS.name)
                revision = self._revision_by_pods(plan, others, found, f"whether it is truly a rollback: {lack}")
        # Pods that have no such label are of the revision "".
        if revision or (revision is not None and now.pods and not now.controller.is_paused):
            plan.spec = replace(plan.spec, revision=revision)
        return revision != current

    def _revision_by_pods(self, plan: Plan, pods: Sequence[Pod], found: Found[object], doubt: str) -> str | None:
        """A pod shows only what scheduling reads, so it can prove a change and never rule one out."""
        for pod in {revision_of(pod): pod for pod in reversed(pods)}.values():
            if looks_alike(self._sample(plan, found, pod.labels), pod):
                plan.unevaluated.append(doubt)
                return revision_of(pod)
        return None

    def _count(self, plan: Plan, written: int | None, is_kept: bool, found: Found[object]) -> int:
        spec, now, asked = plan.spec, plan.running, self._manifests.replicas
        if asked is not None:
            return self.most(plan, found) + 1 if asked == "max" else asked
        count = 1 if written is None else written
        scaler = autoscaler_of(self._snapshot, spec) if self._manifests.apply else None
        before = now and now.controller.replicas
        if now and is_kept:
            count = before or 0
            plan.remarks.append(f"{_replicas(count)}, as {'its autoscaler has it' if scaler else 'it has'} now")
            if not now.is_stated:
                question = "whether leaving out `replicas` resets it to 1" if now.knows_count else "its true count"
                plan.unevaluated.append(f"{question}: {self._lack(spec.kind, now)}")
        elif now and count != before:
            if written is None:
                plan.remarks.append(f"leaving out `replicas` resets it from {before} to 1, as it was applied before")
            if scaler and count:
                plan.remarks.append(f"its autoscaler, which has it at {before}, will change the count again")
            elif count and self._snapshot.coverage.unread.get(AUTOSCALERS.name, NOT_INSTALLED) != NOT_INSTALLED:
                plan.unevaluated.append(f"whether an autoscaler owns its count: {self._lack(AUTOSCALERS.name)}")
        elif scaler and count and not scaler.least <= count <= scaler.most:
            plan.remarks.append(f"its autoscaler will bring it to between {scaler.least} and {_replicas(scaler.most)}")
        return count

    def most(self, plan: Plan, found: Found[object]) -> int:
        """No more can fit, even if it preempts all that it may."""
        pod, own = self._sample(plan, found, {}), set(plan.running.pods if plan.running else ())
        wanted = {**pod.requests, "pods": 1}
        used: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for other in () if self._manifests.is_repacked else self._snapshot.pods:
            if other.priority >= pod.priority and not other.terminating and other not in own:
                used[other.node_name].update({**other.requests, "pods": 1})

        def room_on(node: Node, taken: Counter[str]) -> int:
            return max(0, min((node.allocatable.get(name, 0) - taken[name]) // n for name, n in wanted.items()))

        room = sum(room_on(node, used[node.name]) for node in self._snapshot.nodes)
        if added := self._manifests.added_nodes:
            room += added * max(room_on(node, Counter()) for node in self._snapshot.nodes)
        return max(room, len(own))

    def _sample(self, plan: Plan, found: Found[object], labels: wire.TextMap) -> Pod:
        written = plan.template.metadata
        metadata = wire.Metadata("", "", plan.spec.namespace, labels | written.labels, written.annotations)
        return self._builder.build(wire.Pod(metadata=metadata, spec=plan.template.spec), found, ("spec", "template"))

    def _lack(self, kind: str, now: Running | None = None) -> str:
        if why := self._snapshot.coverage.unread.get(kind):
            return f"{kind}s were not read ({why})"
        if now and (now.controller.namespace, now.controller.name) in self._snapshot.table(kind):
            return f"the snapshot has its {kind} without the template"
        return f"the snapshot lacks its {kind}"


def controllers_of(plan: Plan, snapshot: Snapshot) -> list[Controller]:
    """Those that the snapshot is to hold. The first owns the new pods. One that runs is given as it is before."""
    spec, now = plan.spec, plan.running
    top = now.controller if now else spec
    if plan.change != "update" and not top.is_paused:
        top = replace(top, revision=spec.revision)
    if spec.kind != "Deployment":
        return [top]
    pods = [pod for pod in now.pods if revision_of(pod) == spec.revision] if now else []
    known = [one for one in now.revisions if one.revision == spec.revision] if now else []
    replica_set = next(iter(known), None) or Controller(
        "ReplicaSet",
        spec.namespace,
        pods[0].owner_name if pods else f"{spec.name}-{spec.revision}",
        spec.selector + equal_to({controllers.TEMPLATE_HASH: spec.revision} if spec.revision else {}),
        len(pods) if now else spec.replicas,
        revision=spec.revision,
        owner=spec.name,
        owner_kind=spec.kind,
    )
    is_copy = not now and (spec.namespace, spec.name) in snapshot.table(spec.kind)
    return [replica_set] if is_copy else [replica_set, top]


def _new_revision(body: controllers.Lasting) -> str:
    """Empty for the kinds that give their pods no such label."""
    if isinstance(body, controllers.ReplicaSet | controllers.ReplicationController):
        return ""
    digest = sha256(msgspec.json.encode((*identity(body), body.spec.template), order="sorted")).hexdigest()[:10]
    return f"{body.metadata.name}-{digest}" if isinstance(body, controllers.StatefulSet) else digest


def _keep_settings(plan: Plan, now: Running, kept: set[str]) -> None:
    """Those that neither this manifest nor the last one has stay as they are."""
    spec, before = plan.spec, now.controller
    changes: dict[str, Any] = {}
    if now.is_stated:
        if "type" in kept and before.strategy.type != spec.strategy.type:
            changes = {name: getattr(before.strategy, name) for name in ("type", *_STRATEGY.values())}
        elif before.strategy.type == spec.strategy.type:
            changes = {name: getattr(before.strategy, name) for key, name in _STRATEGY.items() if key in kept}
        if replace(spec.strategy, **changes) != spec.strategy:
            plan.remarks.append("it keeps the strategy that it has now")
        for key, name in (("ordinals", "first_ordinal"), ("podManagementPolicy", "parallel")):
            changes |= {name: getattr(before.strategy, name)} if key in kept else {}
    plan.spec = replace(
        spec,
        strategy=replace(spec.strategy, **changes),
        is_paused=before.is_paused if "paused" in kept else spec.is_paused,
        current_revision=before.current_revision,
        created_at=before.created_at,
    )


def _replicas(count: int) -> str:
    return f"{count} replica{'s' * (count != 1)}"
