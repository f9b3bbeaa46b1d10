"""The answers to the scheduler. `/filter` gives only the policy's winner, and counts the pod there from then on."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import numpy as np
from msgspec import Raw, Struct

from ...cluster.markers import DEFAULT_SCHEDULER
from ...cluster.model import Pod
from ...core.diagnostics import InputError
from ...engine.scheduler.offers import first_objections, survives_evictions, would_take
from ...engine.scheduler.placer import Placer
from ...inputs.followed import annotations_written
from .api_server import ApiError
from .changes import PODS, Change, Converter, Head
from .ledger import Ledger
from .mirror import Mirror
from .protocol import BadRequest, FilterArgs, FilterResult, PreemptArgs, PreemptResult, Victims, by_name, decoded
from .telemetry import Telemetry
from .waker import Patch, Waker

# The scheduler counts nodes by these texts, so none holds a name or a figure.
UNKNOWN_NODE = "node(s) were not yet known to schedpolicy"
UNREADABLE_NODE = "node(s) had an object that schedpolicy cannot read"
NOT_PENDING = "schedpolicy has seen the pod bound or deleted"


class Unanswerable(Exception):
    """The scheduler is to try again later."""


class _Verdict(Struct):
    node: str = ""
    reasons: dict[str, str] = {}  # for every offered node, if none is taken
    annotations: dict[str, str | None] = {}  # None removes what an earlier attempt or the pod's author wrote


class Extender:
    def __init__(
        self,
        mirror: Mirror,
        converter: Converter,
        schedulers: Collection[str],
        trouble: Callable[[], str | None],
        patch: Patch,
        telemetry: Telemetry,
    ) -> None:
        """`trouble` tells why the mirror may be behind."""
        self.converter, self.schedulers = converter, schedulers
        self._mirror, self._trouble, self._patch, self._telemetry = mirror, trouble, patch, telemetry
        self.ledger = Ledger(mirror, lambda cause: telemetry.releases.labels(cause).inc())
        self.waker = Waker(mirror, patch, telemetry)
        mirror.holds_back = self.ledger.see
        telemetry.assumed.set_function(self.ledger.__len__)

    def filter(self, body: bytes) -> FilterResult:
        args = decoded(body, FilterArgs)
        names = by_name(args.node_names)
        if not (asked := self._own(args.pod, "filter")):
            return FilterResult(names)
        try:
            with self._mirror.lock:
                pod = self._take_in(asked)
                verdict = self._decide(pod, names) if pod else _Verdict(reasons=dict.fromkeys(names, NOT_PENDING))
            if pod and verdict.annotations:
                self._annotate(pod, verdict.annotations)
        except (Unanswerable, InputError) as error:
            return FilterResult(error=self._failed("filter", asked, error))
        self._report(asked.name, verdict)
        return FilterResult([verdict.node] if verdict.node else [], verdict.reasons)

    def preempt(self, body: bytes) -> PreemptResult:
        """Raises Unanswerable, since this answer has no place for an error."""
        args = decoded(body, PreemptArgs)
        victims = by_name(args.node_name_to_meta_victims)
        if not (asked := self._own(args.pod, "preempt")):
            return PreemptResult(victims)
        try:
            with self._mirror.lock:
                pod = self._take_in(asked)
                kept = self._would_accept(victims, pod) if pod else []
                if pod:
                    # The scheduler can miss its victims' end, if that comes during a second attempt to preempt.
                    test = partial(self._has_room, kept) if kept else partial(self._would_accept, victims)
                    self.waker.add(pod, test, is_preempting=True)
        except (Unanswerable, InputError) as error:
            raise Unanswerable(self._failed("preempt", asked, error)) from None
        self._telemetry.answers.labels("preempt", "kept" if kept else "refused").inc()
        message = f"{asked.name} may preempt on {len(kept):,} of {len(victims):,} nodes"
        self._telemetry.log("info", "preempt", message, pod=asked.name, kept=len(kept), offered=len(victims))
        return PreemptResult({name: victims[name] for name in kept})

    def _own(self, json: Raw, verb: str) -> Change | None:
        """None for the pod of another profile."""
        head = decoded(json, Head, "the request's pod")
        if not (head.metadata.name and head.metadata.namespace and head.metadata.uid and head.spec):
            raise BadRequest("the request's pod lacks a name, a namespace, a UID or a spec")
        if (scheduler := str(head.spec.scheduler_name or DEFAULT_SCHEDULER)) in self.schedulers:
            with self._mirror.lock:
                return self.converter.change(PODS, bytes(json), head)
        self._telemetry.answers.labels(verb, "passed").inc()
        message = f"pods of the scheduler `{scheduler}` pass without the policy, since `--scheduler` does not name it"
        self._telemetry.log_once("info", "passed", message, scheduler=scheduler)
        return None

    def _take_in(self, asked: Change) -> Pod | None:
        if trouble := self._trouble():
            raise Unanswerable(f"it is not in step with the cluster ({trouble})")
        if problem := asked.problem or (asked.value and asked.value.unread):
            raise Unanswerable(f"it cannot read the pod: {problem}")
        return self.ledger.take_in(asked)

    def _decide(self, pod: Pod, names: list[str]) -> _Verdict:
        with self._mirror.deciding(pod, self.ledger):
            if not (placer := self._mirror.placer()):
                return self._refusal(pod, names, {})
            decision = placer.decide(pod, self._offered(placer, names))
            for note in decision.notes:
                if note.level == "not_evaluated":
                    self._telemetry.log_once("warning", "not-evaluated", f"not evaluated: {note.text}", pod=pod.key)
            if decision.node is None:
                return self._refusal(pod, names, first_objections(placer.scheduler(pod), decision))
            placer.commit(decision)
            self.ledger.add(pod)
        self.waker.forget(pod.key)
        values = {key: decision.assigned.get(rule) for rule, key in annotations_written(placer.route(pod)).items()}
        changed = {key: value for key, value in values.items() if value is not None or key in pod.annotations}
        return _Verdict(placer.world.nodes[decision.node].name, annotations=changed)

    def _refusal(self, pod: Pod, names: list[str], objections: Mapping[str, str]) -> _Verdict:
        self.waker.add(pod, partial(self._has_room, self.waker.shared(names)))
        known = {**objections, **dict.fromkeys(self._mirror.unreadable.values(), UNREADABLE_NODE)}
        return _Verdict(reasons={name: known.get(name, UNKNOWN_NODE) for name in names})

    def _report(self, key: str, verdict: _Verdict) -> None:
        self._telemetry.answers.labels("filter", "placed" if verdict.node else "refused").inc()
        if verdict.node:
            self._telemetry.log("info", "placed", f"{key} goes to {verdict.node}", pod=key, node=verdict.node)
        else:
            counts = dict(sorted(Counter(verdict.reasons.values()).items()))
            summary = ", ".join(f"{count} {text}" for text, count in counts.items()) or "no node was offered"
            self._telemetry.log("info", "refused", f"{key} is refused: {summary}", pod=key, reasons=counts)

    def _offered(self, placer: Placer, names: Sequence[str]) -> np.ndarray:
        mask: np.ndarray = placer.world.mask_of(names) & ~placer.world.mask_of(self._mirror.unreadable.values())
        return mask

    def _has_room(self, names: Sequence[str], pod: Pod) -> bool:
        placer = self._mirror.placer()
        return bool(placer and would_take(placer.scheduler(pod), pod, self._offered(placer, names)))

    def _would_accept(self, victims: Mapping[str, Victims], pod: Pod) -> list[str]:
        """The nodes that pass the filters once their victims have gone."""
        if not (placer := self._mirror.placer()):
            return []
        world, rows = placer.world, self._offered(placer, list(victims)).nonzero()[0]
        uids = {each.uid for own in victims.values() for each in own.pods or ()}
        lifted = [row for row in world.placements.pods_on(rows)[0].tolist() if world.pods[row].uid in uids]
        passed = survives_evictions(placer.scheduler(pod), pod, rows, np.array(lifted, np.intp))
        return [world.nodes[row].name for row in passed.tolist()]

    def _annotate(self, pod: Pod, annotations: Mapping[str, str | None]) -> None:
        """Before the answer, so that the pod is never bound without them."""
        try:
            self._patch(pod, {"metadata": {"annotations": annotations}}, "")
        except ApiError as error:
            with self._mirror.lock:
                self.ledger.release(pod.key, "failed")
            raise Unanswerable(f"it cannot annotate the pod: {error}") from None

    def _failed(self, verb: str, asked: Change, error: Exception) -> str:
        self._telemetry.answers.labels(verb, "error").inc()
        self._telemetry.log("error", "unanswered", f"no answer for {asked.name}: {error}", pod=asked.name)
        return f"schedpolicy has no answer: {error}"
