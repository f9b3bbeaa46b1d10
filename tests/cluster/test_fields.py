"""`field` reads any path of a pod or node from every source, and no more than that leaves the machine."""

import json
import pickle

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import schedpolicy
from schedpolicy.cluster.originals import Original, leaves_of
from schedpolicy.cluster.policies import load_shipped, load_source
from schedpolicy.commands.simulate.scenario import Scenario
from schedpolicy.commands.sweep.grid import Grid
from schedpolicy.commands.sweep.run import prepare
from schedpolicy.core.diagnostics import InputError, Source
from schedpolicy.dsl.linker import catalog
from schedpolicy.dsl.terms.fields import FieldRead, parse_path, path_text, read_of
from schedpolicy.dsl.terms.types import BOOL, INT, TEXT, Field, List, Map, record
from schedpolicy.engine.world.world import World
from schedpolicy.inputs.request import Options, gather
from support.command import document, run
from support.properties import examples


def node(name, deadlock, provider):
    conditions = [
        {"type": "Ready", "status": "True", "message": "free-text", "lastTransitionTime": "2026-01-01T00:00:00Z"},
        {"type": "KernelDeadlock", "status": deadlock},
    ]
    status = {"allocatable": {"cpu": "8", "memory": "8Gi", "pods": 9}, "conditions": conditions}
    metadata = {"name": name, "annotations": {"example.com/rack.id": "7", "list": "[1, 2]"}, "generation": 3}
    spec = {"providerID": provider, "unschedulable": False, "share": 0.25, "empty": None}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": spec, "status": status}


def spec(account):
    env = [{"name": "TOKEN", "value": "hunter2"}]
    first = {"name": "c", "image": "i", "env": env, "ports": [{"containerPort": 80}, {"containerPort": 81}]}
    return {"serviceAccountName": account, "containers": [first, {"name": "d", "image": "i"}]}


def pod(name, account, **more):
    body = {"metadata": {"name": name}, "spec": spec(account) | more, "status": {"podIP": "10.0.0.1"}}
    return {"apiVersion": "v1", "kind": "Pod", **body}


OWNED = pod("old", "payroll", nodeName="a")
OWNED["metadata"]["ownerReferences"] = [{"kind": "ReplicaSet", "name": "old", "controller": True}]
ITEMS = [node("a", "True", "metal://one"), node("b", "False", "aws://two"), OWNED, pod("waiting", "web")]
TEMPLATE = {"metadata": {"labels": {"app": "x"}}, "spec": spec("web")}
SOUND = """
let conditions = (field(node, "status.conditions") as list[{type: text, status: text}]) ?? []
filter Sound { require: not any(c.type == "KernelDeadlock" and c.status == "True" for c in conditions) }
"""
ON_AWS = 'filter Aws { require: starts_with((field(node, "spec.providerID") as text) ?? "", "aws") }'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    whole = {"apiVersion": "v1", "kind": "List", "items": ITEMS}
    (tmp_path / "c.json").write_text(json.dumps(whole))
    (tmp_path / "c.yaml").write_text(yaml.safe_dump(whole))
    return tmp_path


def written(name, content):
    with open(name, "w") as file:
        file.write(content if isinstance(content, str) else yaml.safe_dump(content))
    return name


def policy(text):
    return written("p.policy", f"extends kube.fit\n{text}")


def value(expression, *arguments):
    return document("eval", expression, *arguments)["results"][0]["value"]


READS = [
    ('field(node, "spec.providerID") as text', "metal://one"),
    ('field(node, ".metadata.generation") as int', 3),
    ('field(node, "metadata.generation") as text', "3"),
    ('field(node, "spec.share") as float', 0.25),
    ('field(node, "spec.unschedulable") as bool', False),
    ('field(node, "spec.empty") as text', None),
    ('field(node, "spec.providerID") as int', None),
    ('field(node, "spec.providerID.deeper") as text', None),
    ("""field(node, 'metadata.annotations["example.com/rack.id"]') as int""", 7),
    ('field(node, "metadata.annotations.list") as list[int]', [1, 2]),
    ('field(node, "status.allocatable") as resources', {"cpu": 8000, "memory": 2**33, "pods": 9}),
    ('field(node, "status.conditions[1].type") as text', "KernelDeadlock"),
    ('field(node, "status.conditions[2].type") as text', None),
    ('field(node, "status.conditions[0].lastTransitionTime") as time', 1767225600),
    ('field(node, "status.conditions[*].message") as list[text]', ["free-text"]),
    ('field(node, "status.conditions") as list[{message: text?}]', [{"message": "free-text"}, {}]),
    ('field(node, "status.conditions") as list[{message: text}]', None),
    ('field(node, "status.images[*].names") as list[text]', None),
    ('[field(p, "spec.containers[*].ports[*].containerPort") as list[int] for p in node.pods]', [[80, 81]]),
    ('[field(p, "status.podIP") as text for p in node.pods]', ["10.0.0.1"]),
]


@pytest.mark.parametrize(("expression", "expected"), READS)
def test_json_yaml_and_a_snapshot_give_one_value(expression, expected):
    assert run("snapshot", "s.json", "-c", "c.json", "-p", written("p.policy", f"let x = {expression}")).status == 0
    assert [value(expression, "-c", file) for file in ("c.json", "c.yaml", "s.json")] == [expected] * 3


@pytest.mark.parametrize("text", ["a.b", 'a["b.c/d"][0].e[*]', "a/b.c-d", """a['say "x"']"""])
def test_a_path_is_written_as_it_is_read(text):
    assert path_text(parse_path(text)) == text


@pytest.mark.parametrize(
    "manifest",
    [
        pod("new", "web"),
        {"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"selector": {"matchLabels": {"app": "x"}}}},
        {"apiVersion": "batch/v1", "kind": "CronJob", "spec": {"jobTemplate": {"spec": {"template": TEMPLATE}}}},
        {"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "spec": {"tasks": [{"replicas": 1}]}},
        {"apiVersion": "argoproj.io/v1alpha1", "kind": "Rollout", "spec": {"selector": {"matchLabels": {"app": "x"}}}},
    ],
    ids=lambda manifest: manifest["kind"],
)
def test_a_pod_has_the_fields_of_its_template_and_its_own_name(manifest):
    manifest = json.loads(json.dumps(manifest)) | {"metadata": {"name": "new"}}
    if holder := manifest["spec"] if "selector" in manifest["spec"] else manifest["spec"].get("tasks", [{}])[0]:
        holder["template"] = TEMPLATE
    both = '[field(pod, "spec.serviceAccountName") as text, text((field(pod, "metadata.name") as text) == pod.name)]'
    assert value(both, "-c", "c.json", "--pod", written("m.yaml", manifest)) == ["web", "true"]


@pytest.mark.parametrize(
    ("text", "arguments", "nodes"),
    [
        (SOUND, [], ["b"]),
        (
            ON_AWS + 'filter New { require: (field(node, "metadata.name") as text) != "b", if_missing: "fail" }',
            ["--add-nodes", "b=1"],
            ["b-copy-1"],
        ),
        ('filter Fresh { require: (field(pod, "status.podIP") as text) is missing }', ["--repack"], None),
    ],
)
def test_copies_have_the_fields_of_their_originals(text, arguments, nodes):
    placed = document("simulate", "-c", "c.json", "-p", policy(text), *arguments)["placements"]
    if nodes:
        assert [each["node"] for each in placed] == nodes
    else:
        assert next(each["node"] for each in placed if each["pod"] == "default/old")


@pytest.mark.parametrize("most_kept", [0, 2**20])
def test_a_snapshot_of_the_api_is_loaded_before_its_policy(monkeypatch, most_kept):
    monkeypatch.setattr("schedpolicy.api.loading.MOST_JSON_KEPT", most_kept)
    snapshot = schedpolicy.load_snapshot("c.yaml")
    schedpolicy.simulate([], snapshot)
    assert schedpolicy.simulate([], snapshot, schedpolicy.load_policy(policy(SOUND)))["placements"][0]["node"] == "b"
    assert b"hunter2" not in pickle.dumps(snapshot)


def test_a_large_dump_is_read_again_only_if_it_is_unchanged(monkeypatch):
    monkeypatch.setattr("schedpolicy.api.loading.MOST_JSON_KEPT", 0)
    snapshot = schedpolicy.load_snapshot("c.yaml")
    written("c.yaml", ITEMS[0])
    assert schedpolicy.simulate([], snapshot)["placements"][0]["node"]
    with pytest.raises(InputError, match="has changed or gone"):
        schedpolicy.simulate([], snapshot, policy(SOUND))


def test_a_timeline_has_fields():
    text = 'filter Web { require: (field(pod, "spec.serviceAccountName") as text) == "web", if_missing: "fail" }'
    pods = {name: {"at": "0s", "spec": {"serviceAccountName": name}} for name in ("web", "other")}
    timeline = written("t.yaml", {"until": "1min", "pods": pods})
    summary = document("replay", timeline, "-c", "c.json", "-p", policy(SOUND + text))["summary"]
    assert (summary["placed"], summary["unplaced"]) == (2, 1)


def test_a_test_case_has_fields():
    text = 'filter Web { require: (field(pod, "spec.serviceAccountName") as text) == "web", if_missing: "fail" }'
    case = {"name": "n", "cluster": ITEMS[:2], "pod": {"spec": {"serviceAccountName": "web"}}, "expect": {"node": "b"}}
    assert run("test", written("p.test.yaml", {"policy": policy(SOUND + text), "cases": [case]})).status == 0


def test_a_run_without_field_lets_the_dump_go():
    for text, is_kept in ((None, False), ("", False), (SOUND, True)):
        snapshot = gather(Options(["c.json"], None if text is None else policy(text)), []).snapshot
        assert (b"hunter2" in bytes(snapshot.pods[0].original.json)) is is_kept


def test_pods_that_differ_in_other_fields_share_a_shape():
    snapshot = schedpolicy.load_snapshot("c.json")

    def shapes(path):
        loaded = load_source(Source("p", f'let x = field(pod, "{path}") as text'))
        key = World(snapshot, ()).pod_key(term.value for term in loaded.own_terms if read_of(term))
        return len(set(map(key, snapshot.pods)))

    assert (shapes("spec.containers[0].name"), shapes("spec.serviceAccountName")) == (1, 2)


def test_a_snapshot_saves_only_the_keys_that_are_read(folder):
    saved = document("snapshot", "s.json", "-c", "c.json", "-p", policy(SOUND))
    assert saved["fields"] == ["Node.status.conditions[*].status", "Node.status.conditions[*].type"]
    assert not any(text in (folder / "s.json").read_text() for text in ("free-text", "hunter2", "metal"))
    answer = document("simulate", "-c", "s.json", "-p", "p.policy")
    assert (answer["placements"][0]["node"], answer["warnings"], answer["not_evaluated"]) == ("b", [], [])
    assert value('field(node, "status.conditions[1].type") as text', "-c", "s.json") == "KernelDeadlock"


@pytest.mark.parametrize("command", ["explain default/waiting", "simulate", "sweep --seeds 2 --jobs 1"])
def test_a_path_that_was_not_saved_is_not_read_as_absent(command):
    assert run("snapshot", "s.json", "-c", "c.json", "-p", policy(SOUND)).status == 0
    result = run(*command.split(), "-c", "s.json", "-p", policy(ON_AWS), "-o", "json")
    answer = json.loads(result.out)
    noted = answer["decisions"][0]["not_evaluated"] if "explain" in command else answer["not_evaluated"]
    assert noted == ["what reads `Node.spec.providerID`, which the snapshot did not save"]
    assert (result.status, [each["rule"] for each in answer["warnings"]]) == (0, ["not-saved"])


def test_what_was_not_saved_cannot_be_evaluated_or_saved_again():
    assert run("snapshot", "s.json", "-c", "c.json", "-p", policy(SOUND)).status == 0
    result = run("eval", '(field(node, "status.conditions[*].reason") as list[text]) ?? []', "-c", "s.json")
    assert "error" in result.out and "did not save" in result.out
    again = document("snapshot", "t.json", "-c", "s.json", "-p", policy(SOUND + ON_AWS))
    assert (len(again["fields"]), [each["rule"] for each in again["warnings"]]) == (2, ["not-saved"])


def test_a_manifest_has_its_fields_beside_a_snapshot_without_any():
    assert run("snapshot", "s.json", "-c", "c.json").status == 0
    text = 'filter No { require: (field(pod, "spec.serviceAccountName") as text) != "web", if_missing: "pass" }'
    answer = document("simulate", written("m.yaml", pod("new", "web")), "-c", "s.json", "-p", policy(text))
    assert (answer["summary"]["unplaced"], answer["not_evaluated"]) == (1, [])


def test_anonymizing_renames_text_and_says_so(folder):
    reads = ['"metadata.generation") as int', '"metadata.annotations") as map[text]', '"spec.providerID") as int']
    lets = "".join(f"\nlet x{n} = field(node, {read}" for n, read in enumerate(reads))
    saved = document("snapshot", "s.json", "-c", "c.json", "-p", policy(SOUND + lets), "--anonymize", "--with-secrets")
    assert "renamed-field" in [each["rule"] for each in saved["warnings"]]
    assert not any(text in (folder / "s.json").read_text() for text in ("KernelDeadlock", "metal", "rack.id"))
    assert value('field(node, "metadata.generation") as int', "-c", "s.json") == 3
    noted = document("simulate", "-c", "s.json", "-p", "p.policy")["not_evaluated"]
    assert noted == ["the real text of `Node.status.conditions`, which `--anonymize` has renamed"]


@pytest.mark.parametrize(
    ("read", "is_secret"),
    [
        ('"spec.containers[*].env") as list[list[{name: text, value: text?}]]', True),
        ('"spec.containers[0].args") as list[text]', True),
        ('"metadata.annotations") as map[text]', True),
        ('"spec.containers[*].env[*].name") as list[text]', False),
        ('"spec.containers") as list[{name: text}]', False),
    ],
)
def test_what_can_hold_secrets_is_saved_only_if_asked(read, is_secret):
    command = ("snapshot", "s.json", "-c", "c.json", "-p", written("p.policy", f"let x = field(pod, {read}"))
    for more in ((), ("--with-secrets",)):
        saved = document(*command, *more)
        assert [each["rule"] for each in saved["warnings"]] == ["secret-field"] * is_secret
        assert bool(saved["fields"]) == (bool(more) or not is_secret)


def test_any_policy_of_a_comparison_may_call_field():
    compared = document("diff", "-c", "c.json", "--base", policy(ON_AWS.replace('"aws"', '"metal"')), "-p", "kube.fit")
    assert (compared["not_evaluated"], len(compared["changes"])) == ([], 1)
    swept = document(
        "sweep", "-c", "c.json", "-p", "kube.fit", "-p", policy(ON_AWS.replace('"aws"', '"x"')), "--jobs", "1"
    )
    assert [each["summary"]["unplaced"] for each in swept["runs"]] == [0, 1]


def test_a_sweep_sends_only_the_paths_of_its_grid():
    text = """param path: text = "spec.share"
    filter Aws { require: starts_with((field(node, path) as text) ?? "", "aws") }"""
    answer = document(
        "sweep", "-c", "c.json", "-p", policy(text), "--vary", "path=spec.share,spec.providerID", "--jobs", "1"
    )
    assert [each["summary"]["unplaced"] for each in answer["runs"]] == [1, 0]
    sent = pickle.dumps(prepare(Options(["c.json"], policy(ON_AWS)), [], Scenario(), [], Grid({}, [0]), False, {})[1])
    assert [text in sent for text in (b"aws://two", b"hunter2", b"KernelDeadlock")] == [True, False, False]


@pytest.mark.parametrize(
    ("read", "said"),
    [
        ('pod, "spec.serviceAcountName") as text', "did you mean `serviceAccountName`?"),
        ('pod, "spec.containers.image") as text', "`spec.containers` is a list"),
        ('pod, "spec.containers") as list[{imag: text}]', "did you mean `image`?"),
        ('pod, "spec.securityContext") as text', "is a map, not a single value"),
        ('pod, "spec[0]") as text', "`spec` is not a list"),
        ('node, "staus.conditions") as text', "did you mean `status`?"),
        ('pod, "spec.containers[*].resources.limits.cpu") as list[cpu]', None),
        ('node, "status.anything") as text', None),
    ],
)
def test_a_path_that_is_always_missing_is_warned_of(read, said):
    found = [f"{each.message} {each.help}" for each in load_source(Source("p", f"let x = field({read}")).warnings]
    assert [said in text for text in found] == [True] * bool(said)


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ('field(pod, "spec.os")', "needs a type"),
        ("field(pod, pod.name) as text", "must be a constant"),
        ('field(cluster, "a") as text', "reads a pod or a node"),
        ('field(pod, "spec..os") as text', "cannot be read from `..os` on"),
        ('field(pod, "") as text', "is empty"),
        ('field(pod, "spec.containers[*].name") as text', "gives a list"),
        ('field(pod, "spec") as list[Pod]', "cannot be read as"),
    ],
)
def test_mistakes(expression, said):
    with pytest.raises(InputError, match=said):
        load_source(Source("p", f"let x = {expression}"))


def test_an_own_function_named_field_wins():
    assert value('field("1", "2") as int', "-p", written("p.policy", "let field(a, b) = a + b")) == 12


def test_no_shipped_policy_calls_field():
    """`Policy.field_reads` would not find it."""
    rules = (rule for name in catalog.shipped() for rule in load_shipped(name).rules)
    assert not any(read_of(part) for rule in rules for term in rule.all_terms() for part in term.walk())


def test_containers_and_overhead():
    inits = [{"name": "i", "image": "a"}, {"name": "s", "image": "b:1", "restartPolicy": "Always"}]
    containers = [{"name": "c", "image": "c", "resources": {"limits": {"cpu": "0", "memory": "1Ki"}}}]
    manifest = written("m.yaml", pod("new", "", initContainers=inits, containers=containers, overhead={"cpu": "5m"}))
    found = value("pod.containers", "--pod", manifest)
    assert [(c["name"], c["image"], c["init"], c["sidecar"]) for c in found] == [
        ("i", "a", True, False),
        ("s", "b:1", True, True),
        ("c", "c", False, False),
    ]
    assert found[2]["requests"] == found[2]["limits"] == {"cpu": 0, "memory": 1024}
    assert value("pod.overhead", "--pod", manifest) == {"cpu": 5}


KEYS = st.sampled_from(["a", "b", "c.d"])
JSON = st.recursive(
    st.sampled_from([None, True, 3, "4", "x", "[1]"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner),
    max_leaves=12,
)
TYPES = st.recursive(
    st.sampled_from([TEXT, INT, BOOL]),
    lambda inner: (
        st.builds(List, inner)
        | st.builds(Map, inner)
        | st.builds(lambda a, b: record("", a=Field(a, optional=True), b=Field(b)), inner, inner)
    ),
    max_leaves=3,
)


@examples(300)
@given(JSON, st.lists(st.tuples(st.lists(KEYS | st.sampled_from([0, 1, None]), max_size=2), TYPES), min_size=1))
def test_cutting_an_object_down_changes_no_value_that_is_read(content, wanted):
    whole = Original(json.dumps({"spec": content, "other": "hunter2"}).encode())
    reads = [FieldRead("Pod", ("spec", *path), List(type) if None in path else type, None) for path, type in wanted]
    cut = whole.cut_to("Pod", leaves_of(reads))
    assert list(map(cut.value, reads)) == list(map(whole.value, reads))
    assert b"hunter2" not in cut.json
