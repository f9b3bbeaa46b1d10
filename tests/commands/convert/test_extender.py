import re
import shlex
from pathlib import Path

import pytest
import yaml

from support.command import EXAMPLES, document, run

CASES = yaml.safe_load(Path(__file__).with_name("extender.yaml").read_text())
HEAD = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"
IMAGES = ("--image", "schedpolicy:1", "--scheduler-image", "kube-scheduler")
POLICY_FLAGS = ("--policy", "--set", "--input")


def cases(name):
    return pytest.mark.parametrize("case", CASES[name].values(), ids=CASES[name])


@pytest.fixture(autouse=True)
def in_a_new_project(tmp_path, monkeypatch):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")


def exported(case):
    for name, text in case.get("files", {}).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        if text.startswith("-> "):
            Path(name).symlink_to(text[3:])
        else:
            Path(name).write_bytes(text.replace("HERE", str(Path.cwd())).encode())
    return run("export", "--to", "extender", *IMAGES, *shlex.split(case.get("args", "p.policy")))


def objects_of(result):
    assert result.status == 0, result.err
    return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(result.out)}


def pod_of(objects):
    return next(each for (kind, _), each in objects.items() if kind == "Deployment")["spec"]["template"]


def granted(objects):
    """What the roles that are printed give to anyone."""
    bound = [each["roleRef"] for each in objects.values() if each.get("subjects")]
    roles = [objects[key] for ref in bound if (key := (ref["kind"], ref["name"])) in objects]
    return {
        " ".join([verb, f"{group}/{resource}", *rule.get("resourceNames", ())])
        + (f" in {role['metadata']['namespace']}" if role["kind"] == "Role" else "")
        for role in roles
        for rule in role["rules"]
        for verb in rule["verbs"]
        for group in rule["apiGroups"]
        for resource in rule["resources"]
    }


def mounted(objects, root):
    """Lays the volumes out as the kubelet does. Gives our container's working folder and arguments."""
    pod = pod_of(objects)["spec"]
    container, volumes = pod["containers"][0], {each["name"]: each["configMap"] for each in pod["volumes"]}
    for mount in container["volumeMounts"]:
        folder, volume = root / mount["mountPath"][1:], volumes[mount["name"]]
        data = objects["ConfigMap", volume["name"]]["data"]
        assert all(re.fullmatch(r"(?!\.\.)[-._a-zA-Z0-9]+", key) for key in data)
        (stamped := folder / "..2027_01_01").mkdir(parents=True)
        (folder / "..data").symlink_to(stamped.name)
        for item in volume.get("items") or [{"key": key, "path": key} for key in data]:
            (stamped / item["path"]).parent.mkdir(parents=True, exist_ok=True)
            (stamped / item["path"]).write_bytes(data[item["key"]].encode())
        for top in stamped.iterdir():
            (folder / top.name).symlink_to(f"..data/{top.name}")
    expanded = (re.sub(r"\$(\$)|\$\(\w+\)", r"\1", each) for each in container["args"])
    return root / container["workingDir"][1:], [each.replace("=/etc/", f"={root}/etc/") for each in expanded]


def answer(*arguments):
    text = run("explain", EXAMPLES / "pod.yaml", *arguments)
    assert text.status in (0, 1), text.err
    return text.out


@cases("exports")
def test_exports(case, tmp_path, monkeypatch):
    objects = objects_of(result := exported(case))
    assert [each for each in case.get("has", ()) if each not in result.out] == []
    assert [each for each in case.get("lacks", ()) if each in result.out] == []
    assert [each for each in case.get("warns", ()) if each not in result.err] == []
    assert bool(result.err) == ("warns" in case), result.err
    assert set(case.get("grants", ())) <= granted(objects)
    assert not granted(objects) & set(case.get("withholds", ()))
    items = pod_of(objects)["spec"]["volumes"][0]["configMap"].get("items", ())
    assert "mounted" not in case or sorted(each["path"] for each in items) == case["mounted"]
    if case.get("is_run", True):
        policy, *words = shlex.split(case.get("args", "p.policy"))
        given = [f"{flag}={value}" for flag, value in zip(words[::2], words[1::2], strict=True) if flag in POLICY_FLAGS]
        at_home = answer("-p", policy, *given)
        folder, arguments = mounted(objects, tmp_path / "pod")
        monkeypatch.chdir(folder)
        assert answer(*(each for each in arguments if each.startswith(POLICY_FLAGS))) == at_home


@cases("errors")
def test_errors(case):
    result = exported(case)
    assert (result.status, result.out) == (case.get("status", 2), "")
    assert case["says"] in result.err
    assert "hides" not in case or case["hides"] not in result.err


@cases("merges")
def test_merges(case):
    arguments = ("export", "kube.default", "--to", "extender", "--merge", "-", *case.get("args", "").split())
    result = run(*arguments, stdin=HEAD + case["config"])
    config = yaml.safe_load(result.out)
    *others, ours = config["extenders"]
    assert {key: config[key] for key in case["holds"]} == case["holds"]
    assert others == case.get("others", [])
    assert (ours["nodeCacheCapable"], ours["ignorable"], "bindVerb" in ours) == (True, "ignorable" in case, False)
    assert "# mine" in result.out
    assert f"serve -p kube.default --scheduler {case['serves']}" in " ".join(result.err.split())
    assert run(*arguments, stdin=result.out).out == result.out


@pytest.mark.parametrize(
    ("config", "more", "words"),
    [
        ("kind: Pod", (), "holds no config of kube-scheduler"),
        (HEAD + "profiles: [{schedulerName: a}, {schedulerName: b}]", (), "pick one of `a`, `b`"),
        ("plugins: {enabled: [Coscheduling]}", (), "has no place for `extenders`"),
        (HEAD, ("--profile", "a"), "has no profile `a`"),
    ],
)
def test_what_cannot_be_merged(config, more, words):
    result = run("export", "kube.default", "--to", "extender", "--merge", "-", *more, stdin=config)
    assert (result.status, words in result.err) == (2, True)


def test_a_config_inside_another_file_is_merged():
    patch = "cluster:\n  scheduler:\n    config:\n      profiles: [{schedulerName: a}]\n"
    merged = yaml.safe_load(run("export", "kube.default", "--to", "extender", "--merge", "-", stdin=patch).out)
    assert list(merged["cluster"]["scheduler"]["config"]) == ["profiles", "extenders"]


@pytest.mark.parametrize("more", ["", "--shadow"])
def test_serve_takes_the_arguments(more, tmp_path, monkeypatch):
    folder, arguments = mounted(objects_of(exported({"args": f"{EXAMPLES}/serverless.policy {more}"})), tmp_path)
    monkeypatch.chdir(folder)
    assert "cannot log in" in run("serve", *arguments, "--kubeconfig", tmp_path / "absent").err


def test_applying_the_shadow_takes_away_every_right_to_write():
    enforcing, shadow = (objects_of(exported({"args": f"gpu.best_fit {more}"})) for more in ("", "--shadow"))
    assert enforcing.keys() ^ shadow.keys() == {("ConfigMap", "schedpolicy-scheduler")}
    assert [name for (_, name), each in shadow.items() if each.get("subjects")] == ["schedpolicy"]
    assert {each.split()[0] for each in granted(shadow)} == {"list", "watch"}
    assert [each["name"] for each in pod_of(shadow)["spec"]["containers"]] == ["schedpolicy"]


def test_an_edit_replaces_the_pod_only_if_the_scheduler_has_to_restart():
    first, edited, dropping = (
        pod_of(objects_of(exported({"files": {"p.policy": f"extends kube.default\n{line}"}})))
        for line in ("", "filter Few { require: node.pod_count < 5 }", "drop preempt")
    )
    assert first == edited != dropping


@pytest.mark.parametrize(("size", "status", "words"), [(300_000, 0, "--server-side"), (2**20, 2, "holds at most")])
def test_the_size_of_a_config_map(size, status, words):
    files = {"p.csv": "instance_type,price\n" + f"{'a' * 997},1\n" * (size // 1000 + 1)}
    result = exported({"args": "cost.cheapest --input prices=p.csv", "files": files})
    assert (result.status, words in result.err) == (status, True)


def test_a_policy_from_standard_input():
    Path("base.policy").write_text("extends kube.default")
    objects = objects_of(run("export", "-", "--to", "extender", *IMAGES, stdin='extends "./base.policy"'))
    assert list(objects["ConfigMap", "schedpolicy-policy"]["data"]) == ["served.policy", "base.policy"]


def test_it_can_be_the_projects_target():
    Path("schedpolicy.yaml").write_text("target: extender\n")
    Path("p.policy").write_text("extends kube.default\nfilter Few { require: node.pod_count < 5 }\n")
    assert ("Deployment", "schedpolicy") in objects_of(run("export", "p.policy", *IMAGES))
    assert "not-exportable" not in str(document("lint", "p.policy"))
    Path("p.policy").write_text("extends kube.default, kube.gang\n")
    assert "an extender cannot run" in str(document("lint", "p.policy"))
