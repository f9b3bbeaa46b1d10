import re
from pathlib import Path

import pytest
import yaml

from schedpolicy.cluster.policies import load_source
from schedpolicy.configs.exporter import obstacles
from schedpolicy.core.diagnostics import Source
from support.command import ROOT, run

EXPORTS, REFUSALS = (yaml.safe_load(Path(__file__).with_name(f).read_text()) for f in ("exports.yaml", "refusals.yaml"))
HEAD = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
SLO = "kind: ConfigMap\nmetadata: {name: slo-controller-config}\ndata: "
TWO_PROFILES = f"""{HEAD}profiles:
- schedulerName: a
- schedulerName: b
  plugins: {{score: {{enabled: [{{name: TaintToleration, weight: 0}}]}}}}
"""


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("two.yaml").write_text(TWO_PROFILES)


@pytest.mark.parametrize("case", EXPORTS.values(), ids=EXPORTS)
def test_exports(case):
    Path("p.policy").write_text(case["policy"])
    Path("old.yaml").write_text(case.get("merge", ""))
    result = run("export", "p.policy", "--to", case["to"], *["--merge", "old.yaml"] * ("merge" in case))
    assert result.status == 0, result.err
    if "config" in case:
        config = yaml.safe_load(result.out)
        assert {key: config[key] for key in config.keys() - {"apiVersion", "kind"}} == case["config"]
    assert [line for line in case.get("lines", ()) if line not in result.out] == []
    assert [word for word in case.get("absent", ()) if word in result.out] == []
    assert [word for word in case.get("warns", ()) if word not in result.err] == []
    assert bool(result.err) == ("warns" in case)
    again = run("export", "p.policy", "--to", case["to"], "--merge", "-", stdin=result.out)
    assert again.out == ("" if case["to"] == "eks" else result.out), again.err


@pytest.mark.parametrize(
    ("target", "text"),
    [pytest.param(to, text, id=f"{to}: {name}") for to, cases in REFUSALS.items() for name, text in cases.items()],
)
def test_refusals(target, text):
    wanted = {n: line.partition("#! ")[2] for n, line in enumerate(text.splitlines(), 1) if "#! " in line}
    found = obstacles(load_source(Source("p.policy", text)), target)
    said = {d.span.place: f"{d.message}; {d.help}" for d in found}
    assert list(said) == [f"p.policy:{line}" for line in wanted], said
    assert all(words in said[f"p.policy:{line}"] for line, words in wanted.items()), said
    assert {d.code for d in found} == {"not-exportable"}


def test_a_copy_of_a_shipped_file_is_judged_by_what_it_does():
    shipped = (ROOT / "rules/kube/ports.policy").read_text()
    Path("p.policy").write_text('extends "./ports.policy", kube.fit, kube.queue, kube.search\n')
    Path("ports.policy").write_text(shipped)
    assert run("export", "p.policy", "--to", "kube").status == 0
    Path("ports.policy").write_text(edited := re.sub(r'reason: "', 'reason: "sorry: ', shipped))
    result = run("export", "p.policy", "--to", "kube")
    line = edited[: edited.index("sorry")].count("\n") + 1
    assert (result.status, result.out) == (1, "")
    assert f"ports.policy:{line}:" in result.err


def test_import_prints_one_profile_and_warns_apart():
    result = run("import", "two.yaml", "--profile", "b")
    assert result.out == (
        'policy b\nextends kube.default\n\nparam scheduler_name: text = "b"\n\n'
        "override score TaintToleration { weight: 1 }\n"
    )
    assert "ineffective-weight" in result.err


@pytest.mark.parametrize(
    "changes",
    [
        "",
        '\nset strategy = "most_allocated"\nset cpu_reclaim = 70%\n',
        "\ndrop filter LoadAwareScheduling\ndrop score LoadAwareScheduling\ndrop note HotNodePasses\n",
    ],
)
def test_koordinators_two_documents_import_as_one_policy(changes):
    policy = f"policy koord-scheduler\nextends koord.colocation\n{changes}"
    config = run("export", "-", "--to", "koordinator", stdin=policy).out
    # The importer also allows for how the scheduler reads nodes and pods.
    imported = run("import", "-", stdin=config).out.replace(", koord.room", "").replace("drop note Untransformed\n", "")
    assert imported.strip() == policy.strip()
    assert run("import", "-", "--profile", "slo-controller-config", stdin=config).out.startswith("policy slo-")


@pytest.mark.parametrize(("before", "line"), [("", 1), ("Here is my config:\n\n", 3)])
@pytest.mark.parametrize("command", ["import", "lint", "eval 1 -p"])
def test_a_markdown_fence_is_named(command, before, line):
    Path("pasted.yaml").write_text(f"{before}```yaml\n{TWO_PROFILES}```\n")
    result = run(*command.split(), "pasted.yaml")
    assert f"this is a Markdown code fence\n --> pasted.yaml:{line}:1" in result.out + result.err


@pytest.mark.parametrize(
    ("policy", "target", "config"),
    [
        ("kube.default", "kube", HEAD + "profiles: [BLANK]"),
        ("kube.default", "kube", HEAD + "profiles: [{plugins: {score: {enabled: [BLANK]}}, pluginConfig: [BLANK]}]"),
        ("volcano.default", "volcano", "actions: allocate\ntiers: [BLANK]"),
        ("koord.colocation", "koordinator", SLO + "{colocation-config: '{\"nodeConfigs\": [BLANK]}'}"),
    ],
)
def test_a_blank_item_is_merged_as_none(policy, target, config):
    blank, none = (
        run("export", policy, "--to", target, "--merge", "-", stdin=config.replace("BLANK", item))
        for item in ("null", "")
    )
    assert (blank.status, none.status) == (0, 0)
    assert run("import", "-", stdin=blank.out).out == run("import", "-", stdin=none.out).out != ""


@pytest.mark.parametrize(
    ("target", "config", "words"),
    [
        ("volcano", "actions: allocate\ntiers: [{plugins: [{name: predicates, arguments: x}]}]", "must be a map"),
        ("koordinator", SLO + "x", "`data` must be a map"),
        ("koordinator", SLO + "{colocation-config: 'nodeConfigs: [{name: []}]'}", "`name` must be text"),
        ("koordinator", SLO + "{host-application-config: 'applications: [yarn]'}", "must be a map"),
        ("koordinator", SLO + "{host-application-config: 'applications: [{cgroupPath: a}]'}", "must be a map"),
    ],
)
def test_a_misshapen_file_is_not_merged(target, config, words):
    result = run("export", "koord.colocation", "--to", target, "--merge", "-", stdin=config)
    assert (result.status, words in result.err) == (2, True)


def test_a_profile_with_a_blank_name_gets_one_beside_another():
    arguments = ("export", "kube.default", "--to", "kube", "--profile", "second", "--merge", "-")
    merged = yaml.safe_load(run(*arguments, stdin=HEAD + "profiles:\n- schedulerName:").out)
    assert [each["schedulerName"] for each in merged["profiles"]] == ["default-scheduler", "second"]


def test_the_target_defaults_to_the_projects_and_set_applies():
    Path("schedpolicy.yaml").write_text("target: eks\n")
    assert '"type": "MostAllocated"' in run("export", "kube.default", "--set", "strategy=most_allocated").out


def test_a_profile_can_be_added_to_a_config():
    result = run("export", "kube.default", "--to", "kube", "--merge", "two.yaml", "--profile", "c")
    assert [profile["schedulerName"] for profile in yaml.safe_load(result.out)["profiles"]] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("import two.yaml", "pick one of `a`, `b`"),
        ("import two.yaml --profile c", "no profile `c`"),
        ("import -", "holds no scheduler config"),
        ("export kube.default", "--to"),
        ("export two.yaml --to kube", "pick one of `a`, `b`"),
        ("export kube.default --to kube --merge two.yaml", "pick one of `a`, `b`"),
        ("export kube.default --to eks --merge two.yaml", "nothing to merge"),
        ("export volcano.default --to volcano --merge two.yaml", "holds no config of Volcano"),
        ("export - --to kube --merge -", "only once"),
    ],
)
def test_unusable_input(arguments, words):
    result = run(*arguments.split(), stdin="kind: Pod\n")
    assert (result.status, result.out) == (2, "")
    assert words in result.err


def test_a_note_in_other_words_still_stands_for_its_plugin(tmp_path):
    head = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
    (config := tmp_path / "c.yaml").write_text(head + "profiles: [{plugins: {score: {enabled: [{name: Dynamic}]}}}]\n")
    note = 'note Dynamic { text: "the plugin Dynamic (not a known plugin)", level: "not_evaluated" }'
    (policy := tmp_path / "p.policy").write_text(f"policy default-scheduler\nextends kube.default\n{note}\n")
    result = run("export", policy, "--to", "kube", "--merge", config)
    assert (result.status, result.out) == (0, config.read_text())
