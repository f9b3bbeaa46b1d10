"""Judges each real binding against the cluster without that pod, and reports where the policy differs."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any

from msgspec import Struct

from ...cluster.kinds.node import NODES
from ...cluster.model import Pod
from ...cluster.policies import load_shipped
from ...core.diagnostics import InputError
from ...core.quantities import show_number
from ...dsl.policy import Policy
from ...engine.results import Explanation
from ...engine.scheduler.offers import compared
from .changes import PODS, Change
from .mirror import Mirror
from .telemetry import Telemetry

HOLD_SECONDS = 1.0  # bindings land out of order, so each waits for those that were decided before it
AGREED, REFUSED, SCORED_LOWER, NOT_JUDGED = VERDICTS = "agreed", "refused", "scored_lower", "not_judged"


class _Held(Struct):
    binding: Change  # with the pod as it now is
    since: float


class Shadow:
    """Use it under the mirror's lock. `schedulers` has each one's own config, by its name."""

    def __init__(
        self, mirror: Mirror, schedulers: Mapping[str, Policy], trouble: Callable[[], str | None], telemetry: Telemetry
    ) -> None:
        self.schedulers, self.counts = schedulers, Counter[str]()
        self._mirror, self._trouble, self._telemetry = mirror, trouble, telemetry
        self._queue = load_shipped("kube.queue")  # all profiles share one
        self._held: dict[str, _Held] = {}
        mirror.holds_back = self._see
        for verdict in VERDICTS:
            telemetry.bindings.labels(verdict)

    def judge(self, older_than: float = 0) -> None:
        """The bindings that have waited so long, and all that are before them in the queue."""
        deadline = self._mirror.clock() - older_than
        if not self._held or next(iter(self._held.values())).since > deadline:
            return
        pods = [self._mirror.pods[key] for key in self._held]
        if placer := self._mirror.placer():
            pods = placer.sorted(sorted(pods, key=placer.world.row_of), self._queue)
        while self._held[pods[-1].key].since > deadline:
            pods.pop()
        for pod in pods:
            binding = self._held.pop(pod.key).binding
            self._judge(pod, binding.node_name)
            self._mirror.apply(binding)

    def _see(self, change: Change) -> bool:
        """What frees room or changes a node must not overtake the bindings that came before it."""
        if change.kind is not PODS:
            if change.kind is NODES and self._mirror.differs(change):
                self.judge()
            return False
        old, new = self._mirror.pods.get(change.name), change.value
        if old is None:
            return False
        if new is None or new.uid != old.uid:
            self.judge()
        elif held := self._held.get(old.key):
            held.binding = change
            return True
        elif new.node_name and not old.node_name and new.scheduler_name in self.schedulers:
            if not (trouble := "it was missed, and found by a new list" if change.is_listed else self._trouble()):
                self._held[old.key] = _Held(change, self._mirror.clock())
                return True
            self._report(NOT_JUDGED, old, new.node_name, f"was not judged: {trouble}")
        return False

    def _judge(self, pod: Pod, node: str) -> None:
        mirror = self._mirror
        if pod.unread or node not in mirror.nodes or node in mirror.unreadable.values():
            return self._report(NOT_JUDGED, pod, node, "was not judged: the pod or its node could not be read")
        try:
            with mirror.deciding(pod):
                placer = mirror.placer()
                assert placer
                if not (found := compared(placer, pod, placer.world.node_rows[node])):
                    return self._report(AGREED, pod, node, "")
                search = placer.scheduler_of(self.schedulers[pod.scheduler_name]).search
                return self._differ(pod, node, found, is_sampled=bool(search and search.may_stop_early(pod)))
        except InputError as error:
            return self._report(NOT_JUDGED, pod, node, f"was not judged: {error}")

    def _differ(self, pod: Pod, node: str, found: Explanation, is_sampled: bool) -> None:
        assert found.workings
        instead, result = f"would choose {found.node}" if found.node else "would leave it pending", found.workings.node
        more: dict[str, Any] = {"instead": found.node}
        if unevaluated := [note.text for note in found.notes if note.level == "not_evaluated"]:
            more["not_evaluated"] = unevaluated
        caveat = "".join(f"; not evaluated: {text}" for text in unevaluated)
        if result.failures:
            reasons = {failure.rule: list(failure.reasons) for failure in result.failures}
            why = "; ".join(f"{rule}: {', '.join(texts)}" for rule, texts in reasons.items())
            said = f"is refused there ({why}), and the policy {instead}{caveat}"
            return self._report(REFUSED, pod, node, said, list(reasons), reasons=reasons, **more)
        if (lead := found.lead) is None or lead.loser != node:
            why, rules = f"is in the tier {result.tier}", [str(result.tier)]
        elif lead.tiebreak:
            why, rules = f"loses the tiebreak {lead.tiebreak}", [lead.tiebreak.partition(",")[0]]
        else:
            gaps = ", ".join(f"{rule} {show_number(-gap)}" for rule, gap in lead.by_rule.items())
            why, rules = f"scores {show_number(lead.margin)} less ({gaps})", [next(iter(lead.by_rule))]
            more |= {"margin": lead.margin, "by_rule": lead.by_rule}
        if is_sampled:
            caveat += ", which the scheduler's sample may have left out"
        said = f"{why} there, and the policy {instead}{caveat}"
        return self._report(SCORED_LOWER, pod, node, said, rules, may_be_sampled=is_sampled, **more)

    def _report(self, verdict: str, pod: Pod, node: str, said: str, rules: Collection[str] = (), **more: Any) -> None:
        self.counts[verdict] += 1
        self._telemetry.bindings.labels(verdict).inc()
        for rule in rules:
            self._telemetry.differences.labels(verdict, rule).inc()
        if verdict != AGREED:
            message = f"{pod.key} went to {node}, but {said}"
            self._telemetry.log("info", "binding", message, verdict=verdict, pod=pod.key, node=node, **more)
