"""Replays a recorded cycle, and lists what differs. What Volcano leaves to chance is taken from the recording."""

import json
from collections import defaultdict
from pathlib import Path
from random import Random
from unittest.mock import patch

from schedpolicy.cluster.loader import load_snapshot
from schedpolicy.cluster.policies import load_source
from schedpolicy.configs.importer import translate
from schedpolicy.core.diagnostics import Source
from schedpolicy.engine.blocks.vote import VoteBlocks
from schedpolicy.engine.columns.column import value_at
from schedpolicy.engine.results import Outcome
from schedpolicy.engine.scheduler.evictions import Evictions
from schedpolicy.engine.scheduler.explainer import outcome_of
from schedpolicy.engine.scheduler.gang_cycle import GangCycle
from schedpolicy.engine.scheduler.placer import Placer

from ..common import Obj, of_kind, pod_key

MOST_SHUFFLES = 200
_CLOSE = 1e-6
_KEY = 'pod.namespace + "/" + pod.name'


def _policy_text(case: Obj, in_recorded_order: bool) -> str:
    """Pods that are alike in all else go by their UIDs, and an action tries equal nodes in no fixed order."""
    text = translate(Source("volcano.json", json.dumps(case["config"]))).profiles[0].text
    uids = {pod_key(pod): pod["metadata"]["uid"] for pod in of_kind(case["objects"], "Pod")}
    text += f"let uids = {json.dumps(uids)}\n"
    text += f"override queue allocate {{ order_by: [task_index, pod.created_at, uids[{_KEY}]] }}\n"
    for action, first in (("preempt", "desc(score), "), ("reclaim", "")):
        if action in case["config"]["actions"]:
            taken = [
                "",
                *(f"{each['pod']} {each['node']}" for each in case["expected"]["choices"] if each["action"] == action),
            ]
            text += f"let {action}_took = {json.dumps(taken)}\n"
            place = f'first(i for i in indices({action}_took) if {action}_took[i] == {_KEY} + " " + node.name)'
            text += (
                f"override action {action} {{ nodes_by: [{first.replace('score', 'round(score * 1e6)')}{place}] }}\n"
            )
    if in_recorded_order:
        turns = {"": 0} | {each["pod"]: -place for place, each in enumerate(reversed(case["expected"]["choices"]))}
        text += f"let turns = {json.dumps(turns)}\n"
        text += f"override queue task_topology {{ order_by: [turns[{_KEY}]] }}\n"
    return text


class _Follower:
    """Checks each ranking against the real one, and settles a tie as that was settled."""

    def __init__(self, case: Obj) -> None:
        self.differences: list[str] = []
        self._choices = defaultdict(list)
        for each in case["expected"]["choices"]:
            self._choices[each["pod"]] += [each] * (each["action"] in ("allocate", "backfill"))

    def is_detailed(self, pod, failed):
        return False

    def record(self, scheduler, decision):
        if (ranking := decision.ranking) and (theirs := self._choices[decision.pod.key]):
            nodes, real = scheduler.world.nodes, theirs.pop(0)
            totals = {nodes[row].name: value_at(ranking.totals, i) for i, row in enumerate(ranking.rows.tolist())}
            scores = real["scores"] or {real["node"]: totals.get(real["node"])}  # a lone node is not scored
            if scores.keys() != totals.keys() or any(abs(scores[name] - totals[name]) > _CLOSE for name in scores):
                self.differences.append(
                    f"{decision.pod.key} scores {totals}, and really {real['scores'] or real['node']}"
                )
            else:
                decision.node = scheduler.world.node_rows[real["node"]]
        elif ranking:
            self.differences.append(f"{decision.pod.key} finds a node, and really does not")
        return Outcome(*outcome_of(scheduler.world, decision))


def _placer(case: Obj, snapshot, in_recorded_order: bool = False) -> Placer:
    policy = load_source(Source("recorded.policy", _policy_text(case, in_recorded_order)))
    return Placer(snapshot, [pod for pod in snapshot.pods if not pod.node_name], lambda _: policy)


def _replayed(case: Obj, placer: Placer) -> list[str]:
    placer.world.roll_back()
    pods, follower, wanted = list(placer.world.incoming_rows), _Follower(case), case["expected"]
    if not pods:
        return []
    cycle = GangCycle(placer, pods, follower)
    pending = {job for job in cycle.jobs.all if job.phase == "Pending" and job.refusal}
    outcomes, world = list(cycle.run()), placer.world
    homes = {
        pod.key: (world.placements.node_of[row], world.placements.flags["pipelined"][row])
        for pod, row in world.incoming_rows.items()
    }
    found = {
        "not_admitted": sorted(f"{job.group.namespace}/{job.group.name}" for job in pending),
        "bound": {each.pod: each.node for each in outcomes if each.outcome == "bind"},
        "held": {
            key: [world.nodes[row].name, "pipelined" if waits else "allocated"]
            for key, (row, waits) in homes.items()
            if row >= 0
        },
        "evicted": sorted(world.pods[row].key for row in world.evicted),
    }
    if sorted(each.pod for each in outcomes) != sorted(homes):
        follower.differences.append("not every pod has one outcome")
    return follower.differences + [
        f"{key}: {ours}, and really {wanted[key]}" for key, ours in found.items() if ours != wanted[key]
    ]


def differences(case: Obj, folder: Path) -> tuple[list[str], str]:
    """And what had to be taken from the recording, beyond ties, to get there."""
    (file := folder / "case.json").write_text(json.dumps({"kind": "List", "items": case["objects"]}))
    snapshot = load_snapshot([file])
    if not (found := _replayed(case, placer := _placer(case, snapshot))):
        return [], ""
    # Its heap of tasks is not put in order again as buckets shrink.
    if "topology" in case["features"] and not _replayed(case, placer := _placer(case, snapshot, True)):
        return [], "the order of tasks"
    allowed, second_pass, rng = VoteBlocks.allowed, Evictions._second_pass, Random(0)

    def shuffled(self, rule, roster, candidates, variables):
        """All votes but capacity's meet a node's pods in the order of a Go map."""
        if rule.name != "capacity":
            candidates = sorted(candidates, key=lambda each: Random(f"{salt}{variables['pod'].key}{each}").random())
        return allowed(self, rule, roster, candidates, variables)

    def in_any_order(self, rule, jobs):
        return second_pass(self, rule, rng.sample(jobs, len(jobs)))

    with patch.object(VoteBlocks, "allowed", shuffled), patch.object(Evictions, "_second_pass", in_any_order):
        for _ in range(MOST_SHUFFLES if {"preempt", "reclaim"} & set(case["features"]) else 0):
            salt = rng.random()
            if not _replayed(case, placer):
                return [], "the order of candidates"
    return found, ""
