"""What the declarations promise: `reads` is complete, tables stay apart, and stored snapshots open whole."""

import json
import pickle
from pathlib import Path

import pytest
import yaml

from schedpolicy.cluster.facts import Fact
from schedpolicy.cluster.kinds.registry import FACTS, LISTED
from schedpolicy.cluster.loader import load_snapshot
from schedpolicy.cluster.model import Node, Pod
from schedpolicy.core.frozen import Frozen
from schedpolicy.dsl.terms.term import BoundName
from schedpolicy.dsl.terms.types import INT
from schedpolicy.engine.world.world import World
from support.command import document, run

DUMP = Path(__file__).with_name("every-kind.yaml")
# The same cluster, saved before a stamp listed its facts. It is never rewritten: files like it must open for good.
STORED = Path(__file__).with_name("every-kind-unlisted.json")
PADDING = Frozen(cpu=100, memory=2**20)
VALUED = [
    fact.bound(BoundName.of(fact.name, PADDING)) if fact.param else fact for fact in FACTS.values() if not fact.placed
]


class Spy:
    """Notes each attribute of a pod or node that is read."""

    def __init__(self, real, seen):
        self.real, self.seen = real, seen

    def __getattr__(self, name):
        self.seen.add(f"{type(self.real).__name__}.{name}")
        return getattr(self.real, name)


class SpyObjects(Spy):
    def table(self, kind, only=None):
        self.seen.add(kind)
        return self.real.table(kind)

    def __getattr__(self, name):
        self.seen.add("coverage" if name in ("coverage", "set_aside_kinds") else f"objects.{name}")
        return getattr(self.real, name)


class SpyView:
    def __init__(self, world, seen):
        self.world, self.seen, self.objects = world, seen, SpyObjects(world.objects, seen)

    def noted(self, value, *reads):
        self.seen.update(reads)
        return Spy(value, self.seen) if isinstance(value, Node | Pod) else value

    @property
    def now(self):
        return self.noted(self.world.now, "now")

    @property
    def nodes(self):
        return self.noted([self.noted(node) for node in self.world.nodes], "Node")

    def node_named(self, name):
        return self.noted(self.world.node_named(name), "Node")

    def position(self, node):
        return self.noted(self.world.position(node.real), "Node")

    def is_incoming(self, pod):
        return self.noted(self.world.is_incoming(pod.real), "incoming")

    def assigned_to(self, pod):
        return self.noted(self.world.assigned_to(pod.real), "assigned")

    def pod_measured_by(self, entry):
        return self.noted(self.world.pod_measured_by(entry), "Pod", "Pod.metric", "incoming")

    def distinct(self, attribute, part):
        return self.noted(self.world.distinct(attribute, part), "Pod", f"Pod.{attribute}")


def owners(snapshot, fact):
    return {"Pod": snapshot.pods, "Node": snapshot.nodes, "Cluster": [None]}[fact.entity]


def reads_of(fact):
    snapshot, seen = load_snapshot([DUMP, DUMP.with_name("claimant.yaml")]), set()
    for view in (SpyView(World(snapshot, incoming), seen) for incoming in ((), snapshot.pods)):
        for owner in owners(snapshot, fact):
            fact.value(view, view.noted(owner))
    return seen


@pytest.mark.parametrize("fact", VALUED, ids=repr)
def test_a_fact_lists_just_what_it_reads(fact):
    """If it lists more than was seen, the dump needs an object that leads it there."""
    assert reads_of(fact) == set(fact.reads)


def test_each_sort_of_read_is_seen():
    def value(view, pod):
        return pod.priority, view.now, view.nodes[0].taints, LISTED["Queue"].of(view.objects), view.objects.pods

    seen = {"Pod.priority", "now", "Node", "Node.taints", "Queue", "objects.pods"}
    assert reads_of(Fact("Pod", "careless", INT, "", value=value)) == seen


def test_a_fact_is_given_by_real_kinds():
    assert {kind for fact in FACTS.values() for kind in fact.given_by} <= LISTED.keys()


def candidates(snapshot):
    (claim,) = FACTS["Pod", "claims"].value(World(snapshot, ()), snapshot.pods[1])
    return [volume["name"] for volume in claim["candidates"]]


def test_putting_and_deleting_leave_the_old_snapshot_as_it_was():
    before = load_snapshot([DUMP])
    assert candidates(before) == ["disk-2"]
    spare = before.table("PersistentVolume")["", "disk-2"]
    more = before.with_objects("PersistentVolume", {("", "disk-3"): type(spare)(spare, name="disk-3")})
    fewer = more.with_objects("PersistentVolume", {("", "disk-2"): None, ("", "absent"): None})
    assert list(map(candidates, (before, more, fewer))) == [["disk-2"], ["disk-2", "disk-3"], ["disk-3"]]
    assert candidates(pickle.loads(pickle.dumps(fewer))) == ["disk-3"]


def test_uids_are_read_and_not_saved(tmp_path):
    snapshot = load_snapshot([DUMP])
    assert (snapshot.nodes[0].uid, snapshot.pods[0].uid, snapshot.pods[1].uid) == ("node-a", "pod-db-0", "")
    assert run("snapshot", saved := tmp_path / "saved.json", "-c", DUMP).status == 0
    assert '"uid"' not in saved.read_text()


def plain(value):
    if isinstance(value, Node | Pod):
        return value.name
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    return list(map(plain, value)) if isinstance(value, tuple) else value


def test_a_stored_snapshot_opens_whole():
    dumped, stored = load_snapshot([DUMP]), load_snapshot([STORED])
    assert "facts" not in json.loads(STORED.read_text())["schedpolicy"]
    assert stored.tables == {kind: dumped.tables[kind] for kind in stored.tables} and len(stored.tables) == 17
    for fact in VALUED:
        is_of_newer_kind = (
            {"DeviceClass", "ResourceSlice", "CSIStorageCapacity"} & stored.coverage.unread.keys() & {*fact.reads}
        )
        if (
            f"{fact.entity}.{fact.name}" not in (*stored.coverage.unsaved, "Cluster.unknown_kinds")
            and not is_of_newer_kind
        ):
            was, now = (
                [plain(fact.value(World(each, ()), owner)) for owner in owners(each, fact)] for each in (dumped, stored)
            )
            assert was == now, fact


@pytest.mark.parametrize("policy", ["kube.default", "koord.load_aware", "volcano.default"])
def test_a_stored_snapshot_gives_the_same_answer(policy, tmp_path):
    """Once it has the storage capacity, which it says that it lacks."""
    assert "CSIStorageCapacity: not saved" in run("explain", "shop/web-1", "-c", STORED, "-p", policy).out
    capacities = [item for item in yaml.safe_load(DUMP.read_text())["items"] if item["kind"] == "CSIStorageCapacity"]
    (more := tmp_path / "more.yaml").write_text(yaml.safe_dump_all(capacities))
    dumped, stored = (
        document("explain", "shop/web-1", "-c", file, "-c", more, "-p", policy) for file in (DUMP, STORED)
    )
    for answer in (dumped, stored):
        answer["decisions"][0].pop("assumed", None)
    assert (stored["decisions"], stored["warnings"]) == (dumped["decisions"], dumped["warnings"])


def lacking(tmp_path, owner, name):
    """A snapshot as a version without that fact would have stamped it."""
    saved = tmp_path / "saved.json"
    assert run("snapshot", saved, "-c", DUMP).status == 0
    content = json.loads(saved.read_text())
    content["schedpolicy"]["facts"][owner].remove(name)
    saved.write_text(json.dumps(content))
    return saved


@pytest.mark.parametrize(
    ("owner", "name", "expression", "is_lost"),
    [
        ("Node", "taints", "count(node.taints)", True),
        ("Node", "taints", "node.name", False),
        ("Node", "fields", "count(node.fields)", False),  # it is worked out from the name
        ("Node", "attach_limits", "count(node.attach_limits)", True),  # it may read a dropped field of CSINode
        ("Taint", "value", "[taint.value for taint in node.taints]", True),
        ("Taint", "value", "[taint.key for taint in node.taints]", False),
        ("Pod", "images", "sum(count(p.images) for p in node.pods)", True),
    ],
)
def test_a_fact_that_was_not_saved_is_not_evaluated(tmp_path, owner, name, expression, is_lost):
    warnings = document("eval", expression, "-c", lacking(tmp_path, owner, name))["warnings"]
    message = f"not evaluated: what reads `{owner}.{name}`, which the snapshot did not save"
    assert [each["message"] for each in warnings] == [message] * is_lost


def test_verify_does_not_judge_a_binding_by_what_was_not_saved(tmp_path):
    assert "NodeAffinity" in document("verify", "-c", DUMP)["compared_rules"]
    assert "NodeAffinity" in document("verify", "-c", lacking(tmp_path, "Pod", "node_selector"))["other_rules"]


@pytest.mark.parametrize(
    "command",
    ["explain shop/web-1", "simulate", "sweep --seeds 2 --jobs 1", "diff --base kube.default -p kube.default"],
)
def test_an_answer_names_what_was_not_saved(tmp_path, command):
    answer = document(*command.split(), "-c", lacking(tmp_path, "Node", "taints"))
    noted = answer["decisions"][0]["not_evaluated"] if "explain" in command else answer["not_evaluated"]
    assert "what reads `Node.taints`, which the snapshot did not save" in noted
    assert [each["rule"] for each in answer["warnings"]] == ["not-saved"]
