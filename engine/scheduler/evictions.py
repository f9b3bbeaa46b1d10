"""Runs one `action` block: queue by queue, each job that wants room evicts for it, or is undone."""

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple

from msgspec.structs import replace

from ...cluster.model import Pod
from ...core.frozen import Frozen
from ...dsl.policy import CAUSE_KEYS, Rule
from ..blocks.action import ActionBlocks, about
from ..blocks.common.decision import Decision, Preemption
from ..blocks.common.roster import Roster
from ..blocks.common.turn import Gang, QueueState, add_requests
from ..columns.values import expect_text
from ..results import Note
from .inquiry import Inquiry
from .ledger import Ledger
from .placer import R


class _Step(NamedTuple):
    """A pod, with the room that it has been given."""

    pod: Pod
    attempt: Preemption
    victims: list[int]  # places in the roster
    obstacle: str | None  # what keeps it off the node all the same
    waits: bool  # for terminating pods


class Evictions(Generic[R]):
    def __init__(self, ledger: Ledger[R], blocks: ActionBlocks) -> None:
        self.ledger, self.blocks, self.placer, self.world = ledger, blocks, ledger.placer, ledger.placer.world
        self._roster = Roster(self.world, ledger.jobs.all, ledger.jobs.role)
        self._taken: dict[Pod, Decision] = {}
        deciding = [rule for rule in blocks.setup.policy.rules if rule.kind in ("action", "vote", "filter", "queue")]
        terms = (term for rule in deciding for term in rule.all_terms(without=("order_by", "role", *CAUSE_KEYS)))
        self._likeness = blocks.program.pod_key(terms)

    def run(self, rule: Rule, jobs: Sequence[Gang]) -> Iterator[R]:
        lines: dict[QueueState, list[Gang]] = {}
        for job in sorted((job for job in jobs if self.blocks.wants(rule, job)), key=self.ledger.queue.job_key):
            assert job.queue
            lines.setdefault(job.queue, []).append(job)
        for queue in sorted(lines, key=self.ledger.queue.queue_key):
            for job in lines[queue]:
                yield from self._turn(rule, job)
            if "may_evict_own" in rule.terms:
                yield from self._second_pass(rule, lines[queue])

    def release(self, pod: Pod) -> None:
        """Takes back the room that a pod was given without any victim, so that it can have its turn."""
        if (decision := self._taken.get(pod)) and not (decision.preemption and len(decision.preemption.victims)):
            self.ledger.undo(self._taken.pop(pod))

    def _claimants(self, job: Gang) -> list[Pod]:
        return [pod for pod in self.ledger.pending(job) if not pod.gates]

    def _turn(self, rule: Rule, job: Gang) -> Iterator[R]:
        steps, hopeless = list[_Step](), dict[object, Pod]()
        for turn, pod in enumerate(pods := self._claimants(job), 1):
            if not self.blocks.wants(rule, job):
                break
            if (likeness := self._likeness(pod)) in hopeless:
                self.ledger.share_remarks(hopeless[likeness], [pod])
                continue
            if step := self._find(rule, "may_evict", pod, job):
                steps.append(step)
                self._take(step, self._decision(step))
                hopeless.clear()
            elif self._may_hold(job, pods[turn:]):
                hopeless[likeness] = pod
            else:
                self.ledger.share_remarks(pod, pods)
                break
        holds = self.ledger.keeps_room(job)
        for step in reversed(steps):
            self._give_back(step)
        if holds:  # again, now that it is known what the pods are to be told
            yield from self._commit(rule, job, steps, is_whole=True)

    def _second_pass(self, rule: Rule, jobs: list[Gang]) -> Iterator[R]:
        for job in jobs:
            yield from self._within_job(rule, job)

    def _may_hold(self, job: Gang, pods: list[Pod]) -> bool:
        """If all these found room."""

        def count(sign: int) -> None:
            for pod in pods:
                job.count(pod, self.ledger.jobs.role[pod], "pending", -sign)
                job.count(pod, self.ledger.jobs.role[pod], "pipelined", sign)

        count(1)
        holds = self.ledger.keeps_room(job)
        count(-1)
        return holds

    def _within_job(self, rule: Rule, job: Gang) -> Iterator[R]:
        steps = []
        for pod in self._claimants(job):
            if not (step := self._find(rule, "may_evict_own", pod, job)):
                break
            steps.append(step)
            self._take(step, self._decision(step))
        is_whole = self.ledger.keeps_room(job)
        for step in reversed(steps):
            self._give_back(step)
        yield from self._commit(rule, job, steps, is_whole)

    def _find(self, rule: Rule, key: str, pod: Pod, job: Gang) -> _Step | None:
        world, victims = self.world, list[int]()
        inquiry = Inquiry(self.placer.scheduler(pod), pod, self.placer.seed)
        nominated, asking = world.node_rows.get(pod.nominated_node), pod
        if nominated is not None and nominated not in inquiry.resolvable():  # waiting for that node is then no use
            asking = replace(pod, nominated_node="")
        objections = () if nominated is None else inquiry.objections(nominated)
        if refusal := expect_text(self.blocks.refusal(rule, asking, job, objections)):
            attempt = Preemption(refusal)
        else:
            candidates, nodes = self.blocks.candidates(rule, key, pod, job, self._roster), inquiry.resolvable()
            attempt, victims = self.blocks.attempt(rule, pod, job, self._roster, candidates, nodes, inquiry.scores)
        if attempt.node is None:
            if key == "may_evict":
                self.ledger.remark(pod, self._remark(rule, pod, job, attempt))
            return None
        self._roster.count(victims, -1)
        refusal = self.ledger.queue.refusal("refuse_pod", **about(pod, job))
        self._roster.count(victims, 1)
        obstacle = refusal or inquiry.obstacle(attempt.node, attempt.victims)
        return _Step(pod, attempt, victims, obstacle, inquiry.waits_on(attempt.node))

    def _commit(self, rule: Rule, job: Gang, steps: list[_Step], is_whole: bool) -> Iterator[R]:
        """Room that leads to no binding is held all the same, but the pod is told what keeps it waiting."""
        ledger, words = self.ledger, self.ledger.jobs.blocks
        is_freed = bool(self.world.placements.cycle["evicted"]) or any(each.victims or each.waits for each in steps)
        for step in steps:
            pod, is_sound = step.pod, is_whole and not step.obstacle
            if ledger.is_last(pod) and not (step.victims or ledger.has_failed(pod)):
                pass  # its own turn is still to come
            elif is_sound and is_freed:
                decision = self._decision(step, ledger.is_detailed(pod, failed=False))
                decision.notes = [*decision.notes, *self._remark(rule, pod, job, step.attempt)]
                yield from ledger.report(decision)
            elif step.victims or not ledger.has_failed(pod):
                cause = step.obstacle or (ledger.unready(job) if not is_whole else None)
                refused = ledger.refused(pod, cause or words.text("not_bound", pod=pod, subject=rule.name))
                if step.victims:
                    vain = words.text(
                        "in_vain", pod=pod, subject=", ".join(self._roster.pods[each].key for each in step.victims)
                    )
                    refused.notes = [*refused.notes, Note("warning", vain)]
                yield from ledger.report(refused)
            self._take(step, self._decision(step))

    def _remark(self, rule: Rule, pod: Pod, job: Gang, attempt: Preemption) -> list[Note]:
        if "remark" not in rule.terms or pod not in self.ledger.asked:
            return []
        text = expect_text(
            self.blocks.value(rule, "remark", **about(pod, job), attempt=attempt.record(self.world.nodes))
        )
        return [Note("info", text)] if text else []

    def _decision(self, step: _Step, with_nodes: bool = False) -> Decision:
        decision = self.placer.refuse(step.pod, "", "", with_nodes)
        decision.cause = decision.message = decision.reasons = decision.ranking = None
        decision.outcome, decision.node = "preempt" if step.victims else "pipeline", step.attempt.node
        decision.preemption, decision.is_pipelined = step.attempt if step.victims else None, True
        self.placer.scheduler(step.pod).assign(decision)
        return decision

    def _take(self, step: _Step, decision: Decision) -> None:
        self._taken[step.pod] = decision
        self.ledger.commit(decision)
        self._count(step, 1)

    def _give_back(self, step: _Step) -> None:
        self.ledger.undo(self._taken.pop(step.pod))
        self._count(step, -1)

    def _count(self, step: _Step, sign: int) -> None:
        """The victims are off their node at once, and `cluster.cycle.evicted` has the room that they still hold."""
        if not step.victims or step.attempt.node is None:
            return
        placements, name = self.world.placements, self.world.nodes[step.attempt.node].name
        evicted = dict(placements.cycle["evicted"])
        totals = dict(evicted.pop(name, ()))
        self._roster.count(step.victims, -sign)
        for each in step.victims:
            add_requests(totals, self._roster.pods[each], sign)
        placements.set_in_cycle("evicted", Frozen(evicted, **{name: Frozen(totals)} if totals["pods"] else {}))
