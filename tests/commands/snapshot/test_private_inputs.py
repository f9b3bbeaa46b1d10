"""An input in a snapshot gives away no secret, and changes no answer in silence."""

import json
from pathlib import Path

import pytest

from support.command import document, run

SPEC = {"containers": [{"name": "c", "image": "i", "args": ["hush"], "env": [{"name": "PIN", "value": "864213"}]}]}
STATUS = {"allocatable": {"cpu": 8, "pods": 9}}
OBJECTS = [
    *({"kind": "Node", "metadata": {"name": f"host-{n}", "labels": {"rack": n}}, "status": STATUS} for n in "ab"),
    {"kind": "Pod", "metadata": {"name": "waiting"}, "spec": SPEC},
    {"kind": "Rollout", "metadata": {"name": "r"}, "spec": {"replicas": 2, "template": {"spec": SPEC}}},
    {"kind": "Route", "metadata": {"name": "r"}, "spec": {"tls": {"key": "hush"}}},
    {"kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"db": "{password: hush, most: 3}", "keys": "hush: 1"}},
]
ENV = "{containers: list[{env: list[{value: int}]}]}"
ROWS = [{"node": "host-a", "rack": "a", "model": "hush-80", "account": "864213", "value": 7}]
DECLARED = """input rows: list[{node: text, rack: text, model: text, account: text, value: int}]?
input caps: map[int]?
let all_rows = rows ?? []
score Any { value: count(all_rows) + (caps[node.name] ?? 0) + (node.labels["rack"] as int ?? 0) }
"""
SWEEP = "sweep --seeds 2 --jobs 1"
BOUND = ("--input", "rows=rows.json", "--input", "caps=caps.json")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in {"c": OBJECTS, "rows": ROWS, "caps": {"host-a": 1, "hush": 2}}.items():
        Path(f"{name}.json").write_text(json.dumps(data))


def policy(text):
    Path("p.policy").write_text(text)
    return "-p", "p.policy"


def codes(answer):
    return [each["rule"] for each in answer["warnings"]]


def leaks(file="s.json"):
    return any(secret in Path(file).read_text() for secret in ("hush", "864213"))


def reading(declared):
    return policy(f"input x: {declared}\nfilter F {{ require: x is not missing }}")


@pytest.mark.parametrize(
    "declared",
    [
        f'list[{{spec: {ENV}}}]? {{ kind: "Pod" }}',
        'list[{Spec: {CONTAINERS: list[{Args: list[text]}]}}]? { kind: "Pod" }',
        'list[{spec: map[list[{args: list[text]}]]}]? { kind: "Pod" }',
        f'list[{{spec: {{template: {{spec: {ENV}}}}}}}]? {{ kind: "Rollout" }}',
        'list[{spec: {tls: {key: text}}}]? { kind: "Route" }',
        'list[{data: map[text]}]? { kind: "ConfigMap" }',
        '{password: text}? { config_map: "default/c", key: "db" }',
        'map[int]? { config_map: "default/c", key: "keys" }',
    ],
)
def test_what_can_hold_secrets_is_saved_only_if_asked(declared):
    given = reading(declared)
    saved = document("snapshot", "s.json", "-c", "c.json", *given)
    assert (saved["inputs"], "secret-field" in codes(saved), leaks()) == ([], True, False)
    for command in ("simulate", SWEEP):
        assert "left out the input `x`" in run(*command.split(), "-c", "s.json", *given).err
    saved = document("snapshot", "s.json", "-c", "c.json", *given, "--with-secrets")
    assert (saved["inputs"], "secret-field" in codes(saved), leaks()) == (["x"], True, True)
    assert document("simulate", "-c", "s.json", *given)["summary"]["placed"] == 1
    again = document("snapshot", "t.json", "-c", "s.json")
    assert (again["inputs"], "not-saved" in codes(again), leaks("t.json")) == ([], True, False)


@pytest.mark.parametrize(
    "declared",
    [
        'list[{spec: {containers: list[{image: text, env: list[{name: text}]}]}}]? { kind: "Pod" }',
        'list[{metadata: {name: text, labels: map[text]?}, spec: {replicas: int}}]? { kind: "Rollout" }',
        '{most: int}? { config_map: "default/c", key: "db" }',
    ],
)
def test_the_rest_is_saved(declared):
    saved = document("snapshot", "s.json", "-c", "c.json", *reading(declared))
    assert (saved["inputs"], "secret-field" in codes(saved), leaks()) == (["x"], False, False)


def test_the_settings_can_bind_it_to_objects():
    Path("schedpolicy.yaml").write_text("inputs: {x: {kind: Pod}}")
    saved = document("snapshot", "s.json", "-c", "c.json", *reading(f"list[{{spec: {ENV}}}]?"))
    assert (saved["inputs"], leaks()) == ([], False)


def anonymized():
    saved = document("snapshot", "s.json", "-c", "c.json", *policy(DECLARED), *BOUND, "--anonymize")
    assert (saved["inputs"], leaks()) == (["caps", "rows"], False)


def outcome(*arguments, command="simulate"):
    answer = document(*command.split(), *arguments)
    summary = answer["runs"][0]["summary"] if command == SWEEP else answer["summary"]
    return summary["placed"], [text for text in answer["not_evaluated"] if "--anonymize" in text]


@pytest.mark.parametrize(
    ("condition", "is_same"),
    [
        ("any(r.node == node.name and r.value == 7 for r in all_rows)", True),
        ('any((node.labels["rack"] ?? "") == r.rack for r in all_rows)', True),
        ("node.name in [r.node for r in all_rows]", True),
        ("(caps[node.name] ?? 0) == 1", True),
        ("(max_by(all_rows, [r.value for r in all_rows]).value ?? 0) == 7", True),
        ('any(starts_with(r.model, "hu") for r in all_rows)', False),
        ('any(count(split(m, "-")) == 2 for m in [r.model for r in all_rows])', False),
        ("any((r.account as int ?? 0) > 0 for r in all_rows)", False),
        ('any(r.model == "hush-80" for r in all_rows)', False),
        ('any(r.model in ["hush-80", "other"] for r in all_rows)', False),
        ('any(r.node == "host-" + (node.labels["rack"] ?? "") for r in all_rows)', False),
        ('any((node.labels["rack"] ?? "?") in r.model for r in all_rows) or count(all_rows) > 0', False),
        ("any(r.model > r.node for r in all_rows)", False),
        ('(caps["hush"] ?? 0) == 2', False),
        ("(caps.hush ?? 0) == 2", False),
    ],
)
def test_an_answer_is_the_same_or_names_the_renamed_text(condition, is_same):
    """The policy is written after the snapshot was taken."""
    anonymized()
    given = policy(f"{DECLARED}filter F {{ require: {condition} }}")
    assert outcome("-c", "c.json", *given, *BOUND) == (1, [])
    for command in ("simulate", SWEEP):
        placed, named = outcome("-c", "s.json", *given, command=command)
        assert (placed, named) == (1, []) if is_same else "the real text of the input" in named[0]


def test_a_choice_that_the_cluster_has_renamed_is_not_kept():
    given = policy('input rows: list[{node: "host-a" | "host-b"}]?\nscore S { value: count(rows ?? []) }')
    assert document("snapshot", "s.json", "-c", "c.json", *given, *BOUND[:2], "--anonymize")["inputs"] == []
    assert "left out the input `rows`" in run("simulate", "-c", "s.json", *given).err


@pytest.mark.parametrize(
    ("change", "is_saved"),
    [
        ({"metadata": {"name": "n", "labels": {"unread": "spot"}}}, True),
        ({"spec": {"taints": [{"key": "unread", "value": "spot", "effect": "PreferNoSchedule"}]}}, True),
        ({"metadata": {"name": "spot"}}, False),
        ({"metadata": {"name": "n", "labels": {"topology.kubernetes.io/zone": "spot"}}}, False),
        ({"spec": {"taints": [{"key": "spot", "effect": "PreferNoSchedule"}]}}, False),
        ({"kind": "Namespace", "metadata": {"name": "spot"}}, False),
    ],
)
def test_a_choice_that_one_label_keeps_must_not_be_renamed_where_a_policy_can_look(change, is_saved):
    node = {"kind": "Node", "metadata": {"name": "n"}, "status": STATUS}
    Path("c.json").write_text(
        json.dumps([node | {"metadata": {"name": "m", "labels": {"pool": "spot"}}}, node | change])
    )
    Path("rows.json").write_text('["spot"]')
    given = policy('input rows: list["spot" | "fixed"]\nfilter F { require: (node.labels["pool"] ?? "") in rows }')
    saved = document("snapshot", "s.json", "-c", "c.json", *given, *BOUND[:2], "--anonymize")
    assert saved["inputs"] == ["rows"] * is_saved


def test_eval_and_measures_name_it_and_so_does_a_copy():
    anonymized()
    given = policy(f'{DECLARED}let n = count(r for r in all_rows if ends_with(r.model, "0"))\nmeasure m {{ value: n }}')
    assert document("snapshot", "t.json", "-c", "s.json")["inputs"] == ["caps", "rows"]
    for command in (["eval", "n"], ["simulate"]):
        assert "not-saved" in codes(document(*command, "-c", "t.json", *given))


def test_the_real_data_beside_an_anonymized_snapshot_is_named():
    anonymized()
    given = (*policy(DECLARED), "--input", "caps=caps.json")
    named = ["whether the input `caps` names what `--anonymize` has renamed"]
    assert outcome("-c", "s.json", *given)[1] == outcome("-c", "s.json", *given, command=SWEEP)[1] == named
    assert run("snapshot", "t.json", "-c", "s.json", *given).status == 0
    assert outcome("-c", "t.json", *given[:2])[1] == named


@pytest.mark.parametrize(("inputs", "is_named"), [("", False), ("inputs: {caps: {20s: caps.json}}", True)])
def test_and_so_is_data_that_a_timeline_binds_later(inputs, is_named):
    anonymized()
    Path("day.yaml").write_text(f"pods: {{early: {{at: 10s}}, late: {{at: 30s}}}}\n{inputs}")
    answer = document("replay", "day.yaml", "-c", "s.json", *policy(DECLARED))
    assert ("not-saved" in codes(answer)) == is_named
