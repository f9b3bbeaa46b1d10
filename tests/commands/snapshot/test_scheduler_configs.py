"""Without `-p`, Volcano's and Koordinator's pods are judged by the config that the cluster shows."""

import json

import pytest

from support.command import document, run

SECRET = "hunter2"
PACKING = f"""
actions: enqueue, allocate
tiers:
- plugins:
  - name: predicates
    arguments: {{predicate.token: {SECRET}}}
  - name: binpack
    arguments: {{binpack.weight: 7}}
  - name: extender
    arguments: {{extender.urlPrefix: "https://{SECRET}.example"}}
metrics: {{type: elasticsearch, address: "https://{SECRET}:9200", elasticsearch.password: {SECRET}}}
"""
SPREADING = "{actions: 'enqueue, allocate', tiers: [{plugins: [{name: predicates}, {name: nodeorder}]}]}"
KOORDINATOR = f"""
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
clientConnection: {{kubeconfig: /etc/{SECRET}}}
profiles:
- schedulerName: packer
  pluginConfig:
  - name: NodeResourcesFit
    args: {{scoringStrategy: {{type: MostAllocated, resources: [{{name: cpu, weight: 2}}]}}}}
"""
EXTENDER = f"extenders: [{{urlPrefix: 'https://{SECRET}.example', filterVerb: filter}}]\n"


def pod(name, cpu, memory, namespace="default", **spec):
    containers = [{"name": "c", "resources": {"requests": {"cpu": cpu, "memory": memory}}}]
    return {
        "kind": "Pod",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"containers": containers} | spec,
    }


def config_map(text, name="volcano-scheduler-configmap", namespace="volcano-system", key="volcano-scheduler.conf"):
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {key: text, "other": SECRET}}


def scheduler(*args, image="volcanosh/vc-scheduler:v1.15.1", items=()):
    container = {"name": "s", "image": image, "args": args, "volumeMounts": [{"name": "v", "mountPath": "/conf"}]}
    volumes = [{"name": "v", "configMap": {"name": "mine", "items": items}}]
    return pod("my-scheduler-x", "0", "0", "batch", nodeName="b", containers=[container], volumes=volumes)


def cluster(*more, asks="volcano"):
    size = {"cpu": "8", "memory": "32Gi", "pods": "9"}
    nodes = [{"kind": "Node", "metadata": {"name": name}, "status": {"allocatable": size}} for name in "ab"]
    return [*nodes, pod("old", "3", "14Gi", nodeName="b"), pod("new", "2", "2Gi", schedulerName=asks), *more]


def written(path, items):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"kind": "List", "items": items}))
    return path


def answer(*options):
    found = document("explain", "default/new", *options)
    (decision,) = found["decisions"]
    return decision["node"], decision["policy"], "assumed" in decision, [each["rule"] for each in found["warnings"]]


MINE = config_map(SPREADING, "mine", "batch", "x.conf")
STOCK, PACKED, SPREAD = ("b", "volcano.stock", True, []), ("b", "volcano", False, []), ("a", "volcano", False, [])
DOUBTED = (*STOCK[:3], ["unread-config"])
KOORD_POD = scheduler("--config=/conf/y", image="koord-scheduler:v1.8.0", items=[{"key": "x.conf", "path": "y"}])
CASES = {
    "no config": (cluster(), STOCK),
    "known by its key": (cluster(config_map(PACKING)), PACKED),
    "the pod picks one": (cluster(config_map(PACKING), MINE, scheduler("--scheduler-conf", "/conf/x.conf")), SPREAD),
    "another name": (
        cluster(MINE, scheduler("--scheduler-conf=/conf/x.conf", "--scheduler-name=lava"), asks="lava"),
        SPREAD,
    ),
    "built in": (cluster(config_map(PACKING), scheduler("-v=3")), ("a", "volcano.default", False, [])),
    "sampling flags": (
        cluster(scheduler("--scheduler-conf=/conf/x.conf", "--minimum-feasible-nodes=1")),
        ("a", "volcano", True, []),
    ),
    "a flag that is not modelled": (
        cluster(MINE, scheduler("--scheduler-conf=/conf/x.conf", "--node-selector=a:b")),
        (*SPREAD[:3], ["unread-config"]),
    ),
    "not mounted": (cluster(MINE, scheduler("--scheduler-conf=/etc/x.conf")), DOUBTED),
    "two that agree": (cluster(config_map(SPREADING), config_map(SPREADING, namespace="old")), SPREAD),
    "two that differ": (cluster(config_map(SPREADING), config_map(PACKING, namespace="old")), DOUBTED),
    "broken": (cluster(config_map(f"actions: allocate, {SECRET}")), DOUBTED),
    "not a config": (cluster(config_map(SECRET)), DOUBTED),
    "koordinator": (
        cluster(KOORD_POD, config_map(KOORDINATOR, "mine", "batch", "x.conf"), asks="packer"),
        ("b", "packer", False, []),
    ),
}


@pytest.mark.parametrize(("items", "expected"), CASES.values(), ids=CASES)
def test_a_dump_and_its_snapshots_answer_alike(tmp_path, items, expected):
    dump, saved = written(tmp_path / "dump.json", items), tmp_path / "saved.json"
    assert answer("-c", dump) == expected
    assert run("snapshot", saved, "-c", dump).status == 0
    assert answer("-c", saved) == expected and SECRET not in saved.read_text()
    assert run("snapshot", saved, "-c", dump, "--anonymize").status == 0
    assert document("simulate", "-c", saved)["policies"] == [expected[1]]
    assert not any(word in saved.read_text() for word in (SECRET, "mine", '"batch', "x.conf"))


def test_a_config_that_cannot_be_renamed_is_left_out(tmp_path):
    items = cluster(KOORD_POD, config_map(KOORDINATOR + EXTENDER, "mine", "batch", "x.conf"), asks="packer")
    dump, saved = written(tmp_path / "dump.json", items), tmp_path / "saved.json"
    run("snapshot", saved, "-c", dump)
    assert SECRET not in saved.read_text() and "the extender at" in run("simulate", "-c", saved).out
    run("snapshot", saved, "-c", dump, "--anonymize")
    assert json.loads(saved.read_text())["schedpolicy"]["schedulers"][0]["unread"] == "not saved"


def test_simulate_says_where_the_config_came_from(tmp_path):
    assert "Assumed: volcano is volcano.stock" in run("simulate", "-c", written(tmp_path / "a.json", cluster())).out
    dump = written(tmp_path / "b.json", cluster(config_map(PACKING)))
    assert "ConfigMap volcano-system/volcano-scheduler-configmap" in run("simulate", "-c", dump).out


def test_a_support_bundle(tmp_path):
    items, folder = cluster(), tmp_path / "cluster-resources"
    written(folder / "nodes.json", items[:2])
    written(folder / "pods" / "default.json", items[2:])
    written(folder / "configmaps" / "volcano-system.json", [config_map(SPREADING) | {"kind": ""}])
    (folder / "configmaps" / "shop.json").write_text("{***HIDDEN***")
    assert answer("-c", tmp_path)[:3] == SPREAD[:3]


@pytest.mark.parametrize(
    ("file", "said", "expected"),
    [("out", json.dumps(MINE), SPREAD), ("out", "", DOUBTED), ("err", "Error from server (Forbidden): no", DOUBTED)],
)
def test_live_gets_that_config_map_alone(kubectl, file, said, expected):
    items = cluster(scheduler("--scheduler-conf=/conf/x.conf"))
    written(kubectl / "nodes.out", items[:2])
    written(kubectl / "pods.out", items[2:])
    (kubectl / "nodes.metrics.k8s.io.out").unlink()
    (kubectl / f"configmap.{file}").write_text(said)
    assert answer("--live") == expected
    calls = [call for call in (kubectl / "calls").read_text().splitlines() if "configmap" in call]
    assert calls == ["get configmap mine -n batch --ignore-not-found -o json"]
    (kubectl / "calls").unlink()
    run("simulate", "--live", "-p", "volcano.default")
    assert "configmap" not in (kubectl / "calls").read_text()
