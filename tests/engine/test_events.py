"""After any events, a world answers as one that is built afresh from the cluster that they leave."""

from copy import copy
from functools import cache
from itertools import pairwise
from random import Random
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from schedpolicy.cluster.kinds.registry import FACTS
from schedpolicy.cluster.kinds.volumes.claims import CLAIMS
from schedpolicy.cluster.model import ClaimUse
from schedpolicy.cluster.policies import load_source
from schedpolicy.commands.simulate.run import Tally
from schedpolicy.core.diagnostics import Source
from schedpolicy.core.frozen import Frozen
from schedpolicy.dsl.loader import check_expression
from schedpolicy.dsl.simplifiers import simplifier_of
from schedpolicy.dsl.terms.types import POD
from schedpolicy.engine.columns.column import value_at
from schedpolicy.engine.evaluator.memo import Memo
from schedpolicy.engine.evaluator.program import Program
from schedpolicy.engine.scheduler.placer import Placer
from schedpolicy.engine.scheduler.turns import in_turn
from schedpolicy.engine.world import facts, journal, rows
from schedpolicy.engine.world.events import PutNode, PutObject, PutPod, Tick
from schedpolicy.engine.world.world import World
from support.following import assert_values_follow, checked, definitions, values_in
from support.properties import examples, seeds
from support.random_events import Story
from support.random_expressions import LEAVES, random_expression
from support.random_storage import StorageStory

SEEDS = st.integers(0, 2**32)
BATCHES = st.lists(st.lists(st.sampled_from(Story.KINDS), min_size=1, max_size=4), min_size=6, max_size=10)
# So that rows run out and the journal forgets within a short story, and totals are kept in both ways.
SMALL_LIMITS = st.fixed_dictionaries(
    {"LEAST_SPARE": st.sampled_from((64, 64, 2)), "MOST_BATCHES": st.sampled_from((64, 64, 1))}
)
WATCHED = st.sampled_from((2048, 1))
SAMPLE = "override search { find: 2 }"
CASES = {
    "kube": ("extends kube.default", (), None),
    "sampled": (f"extends kube.default\n{SAMPLE}", (), 9),
    "from the last choice": (f"extends kube.default\n{SAMPLE}", ("start=last_selected",), 9),
    "koordinator": ("extends koord.load_aware", ("estimated_after_bound=5min", "prod_thresholds={cpu: 60%}"), 4),
    "storage": ("extends kube.default", (), 4),
    "gangs": ("extends volcano.default", (), 4),
}


@cache
def policy_of(text, params):
    return load_source(Source("test.policy", f"policy test\n{text}"), settings=params)


@pytest.fixture
def limit(monkeypatch):
    def set_limits(limits, watched):
        monkeypatch.setattr(rows, "LEAST_SPARE", limits["LEAST_SPARE"])
        monkeypatch.setattr(journal, "MOST_BATCHES", limits["MOST_BATCHES"])
        monkeypatch.setattr("schedpolicy.engine.evaluator.running_totals.MOST_WATCHED", watched)

    return set_limits


class Witness(Tally):
    """Keeps the scores and remarks too, since a stale value seldom changes the winner."""

    def __init__(self):
        super().__init__()
        self.seen = []

    def record(self, scheduler, decision):
        ranking = decision.ranking
        totals = ranking and [value_at(ranking.totals, place) for place in range(len(ranking.rows))]
        self.seen.append((decision.feasible.tolist(), decision.walk.kept.tolist(), totals, list(decision.notes)))
        return super().record(scheduler, decision)


def round_of(placer, pods):
    witness = Witness()
    return list(in_turn(placer, pods, witness)), witness.seen


def afresh(story, live, selected):
    """It searches on from where the live one stands."""
    fresh = Placer(story.snapshot(), story.incoming(), live.route, story.now)
    fresh._cursor, fresh._turn, fresh._selected = copy(live._cursor), live._turn, dict(selected)
    return fresh


@pytest.mark.parametrize("case", CASES)
@examples(3, shrinks=False)
@given(seed=SEEDS, batches=BATCHES, limits=SMALL_LIMITS, watched=WATCHED)
def test_decisions_equal_those_of_a_fresh_world(case, limit, seed, batches, limits, watched):
    limit(limits, watched)
    (text, params, nodes), rng, selected = CASES[case], Random(seed), {}
    policy, story = policy_of(text, params), (StorageStory if case == "storage" else Story)(rng, nodes, case == "gangs")
    live = Placer(story.snapshot(), story.incoming(), lambda pod: policy, story.now)
    if case == "storage":
        live.world.edit_tables_in_place()
        batches = [[*kinds, "store", "store"] for kinds in batches]
    for kinds in [(), *batches]:
        live.world.apply(*story.events([*kinds, "arrive"] if kinds else ()))
        live.world.roll_back()
        asked = story.incoming()[-4:]
        wanted = round_of(afresh(story, live, selected), asked) if asked else ([], [])
        placements, _ = found = round_of(live, asked) if asked else ([], [])
        assert found == wanted
        if (search := asked and live.scheduler(asked[0]).search) and search.selected is not None:
            selected[policy] = live.world.nodes[search.selected].name
        elif search:
            selected.clear()
        for each in placements:
            if each.outcome == "bind" and rng.random() < 0.7:
                live.world.apply(*story.bind(each.pod, each.node))


@examples(40, shrinks=False)
@given(seed=SEEDS, batches=BATCHES, limits=SMALL_LIMITS, watched=WATCHED)
def test_any_expression_has_the_value_that_a_fresh_world_gives(limit, seed, batches, limits, watched):
    limit(limits, watched)
    rng, kinds = Random(seed), [*LEAVES, *["int", "bool"] * 6]
    texts = [random_expression(rng, rng.choice(kinds), rng.choice((1, 2, 3))) for _ in range(12)]
    assert_values_follow(Story(rng), texts, batches)


def readings_of(entity, name):
    if entity == "Pod":
        through_reports = f"[m.pod.{name} for m in node.pod_metrics if m.pod is not missing]"
        return [f"pod.{name}", f"[p.{name} for p in node.pods]", through_reports]
    return [f"node.{name}", f"[n.{name} for n in cluster.nodes]"] if entity == "Node" else [f"cluster.{name}"]


@examples(6, shrinks=False)
@given(seed=SEEDS, batches=BATCHES, limits=SMALL_LIMITS)
def test_every_declared_fact_follows_events(limit, seed, batches, limits):
    limit(limits, 2048)
    texts = [text for key in FACTS if key != ("Node", "derived") for text in readings_of(*key)]
    texts += ["sum(p.bound_at - now for p in node.pods)", "first(cluster.nodes).usage", "pod.nominated_node.usage"]
    assert_values_follow(Story(Random(seed)), texts, batches)


@pytest.mark.parametrize("seed", seeds(8))
def test_what_reads_other_objects_follows_them(limit, monkeypatch, seed):
    rng = Random(seed)
    limit({"LEAST_SPARE": rng.choice((64, 64, 2)), "MOST_BATCHES": rng.choice((64, 64, 1))}, rng.choice((2048, 1)))
    monkeypatch.setattr(facts, "MOST_RECHECKED", rng.choice((256, 1)))
    texts = [text for key, fact in FACTS.items() if fact.kinds or fact.amended for text in readings_of(*key)]
    texts += [
        'sum(count(p.claims) + count(c for c in p.claims if c.bound and c.origin == "stored") for p in node.pods)',
        "count(node.attachments) + count(c for p in node.pods for c in p.claims)",
        "count(node.attachments) + node.pod_count",
        "count(p for p in node.pods if count(node.attachments) > count(p.claims))",
        "count(first(cluster.nodes).attachments) + count(c for p in node.pods for c in p.claims)",
        "count(node.attachments) + sum(n.pod_count for n in cluster.nodes)",
        "count(p for p in node.pods if matches(pod.sibling_selector, p.labels))",
        "count(p for p in node.pods if any(c.volume_name in [o.volume_name for o in pod.claims] for c in p.claims))",
    ]
    batches = [rng.choices(StorageStory.KINDS, k=rng.randint(1, 4)) for _ in range(25)]
    assert_values_follow(StorageStory(rng, 4), texts, batches, in_place=seed % 4 > 0)


def test_a_claim_reaches_only_the_pods_that_use_it():
    story, terms = StorageStory(Random(0), 4), checked(["count(c for p in node.pods for c in p.claims if c.bound)"])
    world = World(story.snapshot(), story.incoming(), story.now)
    world.apply(*story.arrive())
    program = Program(world, simplifier_of(definitions()))
    values_in(world, program, terms, None)
    use, version = next(use for pod in world.pods for use in pod.claim_uses), world.journal.version
    world.apply(PutObject(CLAIMS.name, use[:2], next(iter(CLAIMS.of(world.objects).values()))))
    users = [row for row, pod in enumerate(world.pods) if use in pod.claim_uses]
    assert world.journal.pods_changed(version, frozenset({"Pod.claims"})).tolist() == users
    assert len(users) < len(story.pods)


def test_a_pod_without_a_row_follows_objects_too():
    story = StorageStory(Random(0), 4)
    world, key = World(story.snapshot(), (), story.now), next(iter(CLAIMS.of(story.objects)))
    world.apply(Tick(story.now + 1))
    claims_of, pod = world.fact(POD, "claims").of_one, replace(world.pods[0], claim_uses=(ClaimUse(*key),))
    assert claims_of(pod)[0]["origin"] == "stored"
    world.apply(PutObject(CLAIMS.name, key, None))
    assert claims_of(pod)[0]["origin"] == "absent"


def test_a_node_that_comes_leaves_no_terms_behind():
    policy, story, sizes = policy_of("extends kube.default", ()), Story(Random(0), 4), set()
    live, [pod, *_] = Placer(story.snapshot(), story.incoming(), lambda pod: policy), story.incoming()
    for _ in range(3):
        live.decide(pod)
        sizes.add(simplifier_of(policy).size)
        live.world.apply(*story.add_node())
    assert len(sizes) == 1


def test_a_rehearsal_changes_no_decision():
    policy, story = policy_of(*CASES["from the last choice"][:2]), Story(Random(1), 9)
    story.events(["arrive"] * 12)
    plain, rehearsed = (Placer(story.snapshot(), story.incoming(), lambda pod: policy, story.now) for _ in range(2))
    for pod, other in pairwise(story.incoming()):
        rehearsed.scheduler(other).rehearse(other)
        assert round_of(rehearsed, [pod]) == round_of(plain, [pod])


@pytest.mark.parametrize(
    ("event", "recomputed"),
    [
        (lambda world: PutNode(replace(world.nodes[0], usage=Frozen(cpu=1))), {"node.usage.cpu"}),
        (lambda world: PutNode(replace(world.nodes[0], annotations=Frozen(a="b"))), set()),
        (lambda world: PutNode(replace(world.nodes[0])), set()),
        (lambda world: Tick(world.now + 1), {"node.measured_at < now"}),
        (lambda world: PutPod(replace(world.pods[0], name="another", node_name=""), incoming=True), set()),
    ],
)
def test_only_what_read_a_change_is_computed_again(event, recomputed):
    texts = ["node.usage.cpu", "node.measured_at < now", "count(node.taints)", "sum(p.priority for p in node.pods)"]
    story, terms = Story(Random(0), 4), [check_expression(definitions(), Source("it", text)) for text in texts]
    world = World(story.snapshot(), story.incoming(), story.now)
    world.apply(*story.arrive())
    program = Program(world, simplifier_of(definitions()))
    values_in(world, program, terms, None)
    world.apply(event(world))
    with patch.object(Memo, "add", autospec=True, side_effect=Memo.add) as add:
        values_in(world, program, terms, None)
    written = {program.simplifier.simplify(term): text for term, text in zip(terms, texts, strict=True)}
    assert {written.get(call.args[0].term) for call in add.call_args_list} == recomputed


def test_a_remembered_failure_ends_with_its_cause():
    policy = policy_of('filter Ready { require: false, reason: node.annotations.why ?? "none" }', ())
    story = Story(Random(0), 1)
    live, [pod, *_] = Placer(story.snapshot(), story.incoming(), lambda pod: policy), story.incoming()
    for why in ("first", "second"):
        live.world.apply(PutNode(replace(live.world.nodes[0], annotations=Frozen(why=why))))
        assert live.decide(pod).reasons == {why: 1}
