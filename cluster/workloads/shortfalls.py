"""The pods that a cluster's controllers want and have not created, and why."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ...core.diagnostics import InputError
from .. import wire
from ..admission.creator import PodCreator
from ..admission.quotas import Quotas
from ..coverage import NOT_INSTALLED
from ..edits import home_of
from ..kinds import controllers
from ..kinds.classes import PRIORITY_CLASSES
from ..kinds.pod import whole_number
from ..kinds.quota import QUOTAS
from ..model import Pod, Refusal, Snapshot
from ..sources.decoder import decode_as
from ..statuses import OTHER_REFUSAL
from ..store import Dump, FieldError, Found
from ..workload_model import Controller, Hindrance, Unparsed
from .owners import WorkloadKey, lineage, revision_of, revisions_of

KINDS = ("Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job")
MOST_NAMED = 100
_MODELLED = ("ResourceQuota", "LimitRange", "Validation", "PodNodeSelector", "PriorityClass")
_PREAMBLE = re.compile(r'^pods "[^"]*" is forbidden: ')


class Shortfall(NamedTuple):
    owners: Sequence[WorkloadKey]  # the controller, and then those above it
    size: int
    cause: Refusal
    labels: dict[str, str]  # that the pods would have, as far as they are known
    since: int | None = None
    names: Sequence[str] = ()  # where they are not random


class Shortfalls:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._quotas = snapshot, Quotas(snapshot)
        self._owned: defaultdict[WorkloadKey, list[Pod]] = defaultdict(list)
        for pod in snapshot.pods:
            self._owned[pod.owner_kind, pod.namespace, pod.owner_name].append(pod)
        self._unseen: list[str] = []  # the controllers whose pods exist, and are not in the snapshot
        self.found = list(self._all())

    def unevaluated(self) -> Iterator[str]:
        coverage, owning = self._snapshot.coverage, {kind for (kind, *_), pods in self._owned.items() if pods}
        causes = defaultdict(list)
        for kind in KINDS:
            if (why := coverage.unread.get(kind, NOT_INSTALLED)) != NOT_INSTALLED:
                causes[why].append(f"{kind}s")
            elif any(one.standing.wanted is None for one in self._snapshot.table(kind).values()):
                causes["their counts are not in the snapshot"].append(f"{kind}s")
            elif kind in owning and kind not in coverage.listed:
                causes["they are not in the dump"].append(f"{kind}s")
        for why, kinds in causes.items():
            yield f"whether {', '.join(kinds)} lack pods that were never created ({why})"
        if self._unseen:
            more = f" and {len(self._unseen) - 1:,} more" * (len(self._unseen) > 1)
            yield f"pods of {self._unseen[0]}{more}, which their controllers count and the snapshot lacks"

    def _all(self) -> Iterator[Shortfall]:
        with_pods = {namespace for _, namespace, _ in self._owned}
        for kind in KINDS:
            for one in self._snapshot.table(kind).values():
                if one.standing.wanted and (one.namespace in with_pods or not self._snapshot.coverage.partial):
                    yield from self._of(one)

    def _of(self, one: Controller) -> Iterator[Shortfall]:
        wanted, counted, pods = one.standing.wanted or 0, one.standing.counted, self._pods(one)
        active = [pod for pod in pods if not pod.terminating]
        if one.kind == "Deployment":  # what its ReplicaSets lack is told of them
            sets = revisions_of(self._snapshot, one.kind, one.namespace, one.name)
            wanted = 0 if one.is_paused else wanted
            had = max(sum(each.standing.wanted or 0 for each in sets), len(active))
        elif one.kind == "DaemonSet":
            had = min(len(set(map(home_of, active))), wanted if counted is None else counted)
        elif one.kind == "StatefulSet":
            first, suffixes = one.strategy.first_ordinal, (whole_number(pod.name.rpartition("-")[2]) for pod in active)
            had = sum(ordinal is None or first <= ordinal < first + wanted for ordinal in suffixes)
        else:
            had = len(active)
        if had >= wanted:
            return
        if (counted or 0) > len(pods) and not one.standing.failure:
            self._unseen.append(f"{one.namespace}/{one.name}")
        elif one.kind == "StatefulSet":
            yield from self._ordinals(one, wanted, pods)
        else:
            yield self._shortfall(one, wanted - had, pods)

    def _pods(self, one: Controller) -> list[Pod]:
        if one.kind != "Deployment":
            return self._owned[one.kind, one.namespace, one.name]
        return [pod for key in self._sets_of[one.kind, one.namespace, one.name] for pod in self._owned[key]]

    @cached_property
    def _sets_of(self) -> defaultdict[WorkloadKey, list[WorkloadKey]]:
        found = defaultdict(list)
        for key, pods in self._owned.items():
            if pods:
                found[lineage(self._snapshot, key, revision_of(pods[0]))[-1]].append(key)
        return found

    def _ordinals(self, one: Controller, wanted: int, pods: list[Pod]) -> Iterator[Shortfall]:
        """While it is ordered, it goes no further than the first pod that is not Ready."""
        by_name, first = {pod.name: pod for pod in pods}, one.strategy.first_ordinal
        names = [f"{one.name}-{ordinal}" for ordinal in range(first, first + min(wanted, len(pods) + MOST_NAMED))]
        active = {name for name in names if name in by_name and not by_name[name].terminating}
        absent, lacking = [name for name in names if name not in active], wanted - len(active)
        awaited = next(name for name in names if name not in active or not by_name[name].ready)
        due = absent if one.strategy.parallel else [awaited] * (awaited not in active)
        count = lacking if one.strategy.parallel else len(due)
        for name in (leaving := [name for name in due if name in by_name]):
            yield self._shortfall(one, 1, pods, self._behind(one, [by_name[name]]), [name])
        if count > len(leaving):
            others = [pod for pod in pods if not pod.terminating]
            yield self._shortfall(one, count - len(leaving), others, names=[n for n in due if n not in by_name])
        if later := absent[len(due) :]:
            text = f"The StatefulSet creates {later[0]} only once {awaited} is Ready."
            yield self._shortfall(one, lacking - count, pods, Refusal(one.kind, text), later)

    def _shortfall(
        self, one: Controller, count: int, pods: list[Pod], cause: Refusal | None = None, names: Sequence[str] = ()
    ) -> Shortfall:
        models, failure = list(self._models(one, pods)), one.standing.failure
        if cause is None:
            refusal = next(filter(None, map(self._refusal, models)), None)
            cause = _told(one, refusal, failure) or self._held(one, pods)
        selected = {each["key"]: each["values"][0] for each in one.selector if each["operator"] == "In"}
        owners = lineage(self._snapshot, (one.kind, one.namespace, one.name), one.revision)
        if pods and one.kind == "ReplicaSet":
            owners = lineage(self._snapshot, owners[0], revision_of(pods[0]))
        labels = dict(models[0].labels) if models else selected
        return Shortfall(owners, count, cause, labels, failure and failure.since, names)

    def _models(self, one: Controller, pods: list[Pod]) -> Iterator[Pod]:
        """Its template, and a pod that was made from it, which also has what webhooks add."""
        if isinstance(one.summary, Unparsed) and (pod := self._from_template(one, one.summary.json)):
            yield pod
        newest = sorted(pods, key=lambda pod: -(pod.created_at or 0))
        yield from islice((pod for pod in newest if not pod.terminating and one.revision in ("", revision_of(pod))), 1)

    def _from_template(self, one: Controller, json: bytes) -> Pod | None:
        try:
            template = decode_as(json, controllers.Templated).spec.template
            metadata = wire.Metadata("", "", one.namespace, template.metadata.labels, template.metadata.annotations)
            origin: Found[object] = Found(None, Dump("", json), (0, 0), json)
            pod = self._creator.build(wire.Pod(metadata=metadata, spec=template.spec), origin, ("spec", "template"))
        except (FieldError, InputError):  # a value that is not known leaves the cause unknown
            return None
        return pod if template.spec.containers else None

    @cached_property
    def _creator(self) -> PodCreator:
        return PodCreator(replace(self._snapshot, warnings=[]))

    def _refusal(self, pod: Pod) -> Refusal | None:
        is_classless = pod.traits.priority_class and pod.declared_priority is None
        if is_classless and PRIORITY_CLASSES.name in self._snapshot.coverage.listed:
            return Refusal("PriorityClass", f"There is no PriorityClass {pod.traits.priority_class}.")
        if (refusal := self._quotas.admit(pod)) is None:
            self._quotas.release(pod)
        return refusal

    def _held(self, one: Controller, pods: list[Pod]) -> Refusal:
        """Where nothing is known to refuse the pods."""
        leaving = [pod for pod in pods if pod.terminating]
        if leaving and (one.kind in ("DaemonSet", "Job") or one.strategy.type == "Recreate"):
            return self._behind(one, leaving)
        for name, quota in QUOTAS.by_name(self._snapshot, one.namespace).items():
            if one.kind == "Deployment" and "count/replicasets.apps" in quota.full:
                return Refusal("ResourceQuota", f"The quota {name} allows no more ReplicaSets.")
        events = f"`kubectl describe {one.kind.lower()}/{one.name} -n {one.namespace}` shows its events"
        if failed := one.standing.failed_pods:
            pods_have = "1 pod has" if failed == 1 else f"{failed:,} pods have"
            return Refusal(one.kind, f"{pods_have} failed, so the Job may be waiting to retry; {events}.")
        return Refusal("Unknown", f"The reason is not in the objects that were read; {events}.")

    def _behind(self, one: Controller, leaving: list[Pod]) -> Refusal:
        pod = leaving[0]
        where = f" on {pod.node_name}" * bool(pod.node_name)
        state = node_trouble(self._snapshot, pod.node_name) if pod.node_name else None
        text = f"The {one.kind} waits for {pod.name} to finish terminating{where}{f', which {state}' * bool(state)}."
        return Refusal(one.kind, text)


def node_trouble(snapshot: Snapshot, name: str) -> str | None:
    """Why its kubelet may not act, as the rest of a sentence."""
    if (node := next((node for node in snapshot.nodes if node.name == name), None)) is None:
        return "is not in the snapshot"
    keys = {taint["key"] for taint in node.taints}
    states = {"node.kubernetes.io/unreachable": "is unreachable", "node.kubernetes.io/not-ready": "is not Ready"}
    return next((state for key, state in states.items() if key in keys), None)


def _told(one: Controller, ours: Refusal | None, theirs: Hindrance | None) -> Refusal | None:
    """A controller keeps its first failure's message, so what was worked out here is the newer of the two."""
    if theirs is None or (ours and theirs.rule in (*_MODELLED, OTHER_REFUSAL)):
        return ours
    if theirs.message:
        text = f"The API server told its {one.kind}: {_PREAMBLE.sub('', theirs.message).strip().removesuffix('.')}."
    else:
        refuser = "The API server" if theirs.rule == OTHER_REFUSAL else f"The API server's {theirs.rule} check"
        text = f"{refuser} refused its {one.kind}. The snapshot does not hold the message."
    return Refusal(theirs.rule, f"{text} {ours.text}" if ours else text)
