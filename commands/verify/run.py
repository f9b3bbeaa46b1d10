"""Our answers against what a real scheduler did."""

import re
from collections import Counter
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from ...cluster.kinds.registry import FACTS
from ...cluster.model import Pod, Snapshot
from ...cluster.versions import DEFAULT_VERSION, KubeVersion
from ...core.diagnostics import Diagnostic
from ...dsl.policy import Policy
from ...dsl.terms.op import Op
from ...dsl.terms.types import Entity
from ...engine.blocks.common.checks import Filter
from ...engine.blocks.common.decision import Decision
from ...engine.columns.column import Array
from ...engine.scheduler.coscheduling import is_in_gang
from ...engine.scheduler.cycle import MOST_PLANS, Scheduler
from ...engine.scheduler.placer import Placer, Route
from ...engine.scheduler.turns import has_jobs
from ...inputs.profiles import default_profiles, known_schedulers
from ...inputs.request import (
    Options,
    cluster_warnings,
    forget_unless_read,
    named_profiles,
    parse_now,
    read_cluster,
    with_project,
)
from .staleness import ON_PREEMPTION, disagreement

AGREE, STALE, DIFFER, NOT_EVALUATED = VERDICTS = "agree", "stale", "differ", "not_evaluated"
_NODE_COUNT = re.compile(r"0/(\d{1,9}) nodes are available")


class Verdict(Struct, frozen=True):
    pod: str
    node: str | None  # None for a pending pod
    verdict: str
    reason: str | None = None
    message: str | None = None
    scheduler_message: str | None = None


class Verification(Struct, frozen=True):
    verdicts: list[Verdict]
    pending: Counter[str]
    bound: Counter[str]
    policies: list[str]
    compared_rules: list[str]  # on bound pods
    other_rules: list[str]
    scores: list[str]  # the rules that no bound pod can confirm
    nodes: list[str]
    now: int
    warnings: list[Diagnostic]
    version: KubeVersion = DEFAULT_VERSION


def _facts_read(one: Filter) -> set[tuple[str, str]]:
    reads = (term for term in one.passes.walk() if term.op == Op.FIELD)
    return {(owner.name, term.value) for term in reads if isinstance(owner := term.args[0].type, Entity)}


def _is_lasting(one: Filter, unsaved: frozenset[str]) -> bool:
    """Whether it reads only facts that stay as they were when a pod was bound, and no other node."""
    is_local = one.passes.free <= {"pod", "node"} and not any(
        term.op in (Op.DOMAIN, Op.ALLOCATE) for term in one.passes.walk()
    )
    return is_local and all(FACTS[key].changes == "never" and ".".join(key) not in unsaved for key in _facts_read(one))


class _Bindings:
    """Judges bound pods by one policy's lasting filters, once for each shape of pod."""

    def __init__(self, scheduler: Scheduler) -> None:
        unsaved = scheduler.world.snapshot.coverage.unsaved
        self.world, self.filters = scheduler.world, [one for one in scheduler.filters if _is_lasting(one, unsaved)]
        self._shape_key = self.world.pod_key(
            name for one in self.filters for owner, name in _facts_read(one) if owner == "Pod"
        )
        self._codes: dict[object, list[Array]] = {}

    def verdict(self, pod: Pod) -> Verdict:
        world, key = self.world, self._shape_key(pod)
        if pod.node_name not in world.node_rows:
            return _passed_over(pod, "its node is not in the snapshot")
        if not self.filters:
            return _passed_over(pod, "every filter of its policy reads facts that change")
        if key not in self._codes:
            if len(self._codes) >= MOST_PLANS:
                self._codes.clear()
            variables = world.variables(pod=pod, node=world.all_nodes, chance=0)
            self._codes[key] = [one.judge(variables) for one in self.filters]
        failures = [
            f"{one.name}: {finding.reason}"
            for one, codes in zip(self.filters, self._codes[key], strict=True)
            for finding in one.verdicts[codes[world.node_rows[pod.node_name]]]
        ]
        return Verdict(pod.key, pod.node_name, DIFFER if failures else AGREE, "; ".join(failures) or None)


def run(options: Options) -> Verification:
    options = with_project(options)
    now, load = parse_now(options.now), named_profiles(options)
    snapshot, _ = read_cluster(options)
    named = load(snapshot.coverage.version)
    forget_unless_read(snapshot, options, named)
    schedulers = () if named else known_schedulers(snapshot)
    known = [pod for pod in snapshot.pods if pod.scheduler_name in schedulers]
    profiles = named or default_profiles(known, options.settings, snapshot)
    result = verify(snapshot, profiles.route, profiles.serves if named else set(known).__contains__, now)
    warnings = [*profiles.warnings, *profiles.version.warnings(), *cluster_warnings(snapshot), *result.warnings]
    warnings += snapshot.inputs.warnings(profiles.policies)
    return replace(result, warnings=warnings, version=profiles.version)


def verify(snapshot: Snapshot, route: Route, serves: Callable[[Pod], bool], now: int | None = None) -> Verification:
    """Each pending pod is judged alone, against the cluster as it stands."""
    pods = [pod for pod in snapshot.pods if not pod.static and (pod.node_name or not pod.terminating)]
    placer = Placer(snapshot, [pod for pod in pods if not pod.node_name], route, now)
    judges: dict[Policy, _Bindings] = {}
    bindings: dict[Policy, _Bindings] = {}  # those that have met a bound pod

    def verdict(pod: Pod) -> Verdict:
        if not serves(pod):
            return _passed_over(pod, f"no policy stands for the scheduler {pod.scheduler_name}")
        if pod.unread:
            return _passed_over(pod, f"it was set aside: {pod.unread}")
        if (policy := route(pod)) not in judges:
            judges[policy] = _Bindings(placer.scheduler(pod))
        if not pod.node_name:
            return _pending(pod, placer, judges[policy].filters)
        return bindings.setdefault(policy, judges[policy]).verdict(pod)

    verdicts = list(map(verdict, pods))
    compared = {one.name for each in bindings.values() for one in each.filters}
    every = {one.name for policy in bindings for one in placer.schedulers[policy].filters}
    return Verification(
        verdicts,
        Counter(each.verdict for each in verdicts if each.node is None),
        Counter(each.verdict for each in verdicts if each.node is not None),
        sorted({policy.name for policy in placer.schedulers}),
        sorted(compared),
        sorted(every - compared),
        sorted({rule.name for policy in bindings for rule in policy.of_kind("score")}),
        [node.name for node in snapshot.nodes],
        placer.world.now,
        placer.warnings(),
    )


def _passed_over(pod: Pod, reason: str) -> Verdict:
    return Verdict(pod.key, pod.node_name or None, NOT_EVALUATED, reason, None, pod.scheduler_message or None)


def _pending(pod: Pod, placer: Placer, lasting: list[Filter]) -> Verdict:
    if not (theirs := pod.scheduler_message):
        return _passed_over(pod, "its scheduler has left no message")
    if has_jobs(placer.route(pod)) or is_in_gang(placer, pod):
        return _passed_over(pod, "its scheduler's messages are about whole jobs")
    decision, size = placer.decide(pod), len(placer.world.nodes)
    gaps = [note.text for note in decision.notes if note.level == "not_evaluated"]
    if decision.message == theirs.strip():
        verdict, reason = AGREE, None
    elif gaps:
        verdict, reason = NOT_EVALUATED, f"not checked: {'; '.join(gaps)}"
    elif decision.cause:
        verdict, reason = NOT_EVALUATED, "its quota refuses it, and such messages are not compared"
    elif not (counted := _NODE_COUNT.match(theirs)):
        verdict, reason = NOT_EVALUATED, "its scheduler's message is no verdict on the nodes"
    elif int(counted[1]) != size:
        verdict, reason = NOT_EVALUATED, f"the message is about {counted[1]} nodes, and there are {size} now"
    elif decision.message is None and decision.node is not None:
        verdict, reason = DIFFER, f"it fits on {placer.world.nodes[decision.node].name}"
    elif decision.node is not None:
        verdict, reason = DIFFER, f"it could preempt on {placer.world.nodes[decision.node].name}"
    else:
        reason = disagreement(placer.scheduler(pod), decision, theirs, lasting)
        verdict, reason = (DIFFER, reason) if reason else (STALE, "the messages differ only in what changes with time")
        if reason == ON_PREEMPTION and _has_own_rejection(placer.scheduler(pod), decision):
            verdict, reason = NOT_EVALUATED, "its reasons agree, but `serve` never preempts for a filter of your own"
    return Verdict(pod.key, None, verdict, reason, decision.message, theirs)


def _has_own_rejection(scheduler: Scheduler, decision: Decision) -> bool:
    judged = zip(scheduler.filters, scheduler.verdicts(decision), strict=True)
    return any(codes.any() and not one.rule.block.module.shipped for one, codes in judged)
