"""Keys are judged by Kubernetes' OpenAPI: every valid one passes, and a misspelt one anywhere is named."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from msgspec import inspect

from schedpolicy.cluster import wire
from schedpolicy.cluster.field_names import field_names
from schedpolicy.cluster.kinds import registry
from schedpolicy.cluster.sources.decoder import shape_of, shape_within
from schedpolicy.cluster.sources.unknown_keys import proofread, type_of
from support.command import ROOT, document, run

NODE = {"kind": "Node", "metadata": {"name": "a"}, "status": {"allocatable": {"cpu": 4, "memory": "8Gi", "pods": 9}}}
CONTAINER = {"name": "c", "image": "x", "resources": {"requests": {"cpu": "1", "memory": "1Gi"}}}


def pod(container=None, **spec):
    return {"kind": "Pod", "metadata": {"name": "p"}, "spec": {"containers": [CONTAINER | (container or {})], **spec}}


def job(**spec):
    return {"kind": "Job", "metadata": {"name": "j"}, "spec": {"template": {"spec": pod()["spec"]}, **spec}}


def volcano_job(task=None, **spec):
    tasks = [{"name": "t", "replicas": 1, "template": {"spec": pod()["spec"]}, **(task or {})}]
    return job() | {"apiVersion": "batch.volcano.sh/v1alpha1", "spec": {"tasks": tasks, **spec}}


def paths_read(shape, path=()):
    if isinstance(shape, inspect.VarTupleType):
        yield from paths_read(shape.item_type, path)
    for field in shape.fields if isinstance(shape, inspect.StructType) else ():
        yield (*path, field.encode_name)
        yield from paths_read(shape_within(shape, field.encode_name), (*path, field.encode_name))


@pytest.mark.parametrize("kind", registry.WORKLOADS, ids=type_of)
def test_every_field_that_is_read_is_a_valid_one(kind):
    for path in paths_read(shape_of(kind)):
        if path[0] != "schedpolicy" and path[-2:] not in (("jobTemplate", "apiVersion"), ("jobTemplate", "kind")):
            type = type_of(kind)
            for key in path:
                fields = field_names().types[type.removeprefix("[]")]
                assert key in fields, path
                type = fields[key]


def test_every_field_of_a_pod_is_read_or_has_no_bearing():
    """A newer table must not make a field about scheduling pass in silence."""
    no_bearing = """automountServiceAccountToken dnsConfig dnsPolicy enableServiceLinks
        ephemeralContainers evictionResponders hostAliases hostIPC hostPID hostname hostnameOverride imagePullSecrets
        os readinessGates restartPolicy securityContext serviceAccount serviceAccountName setHostnameAsFQDN
        shareProcessNamespace subdomain terminationGracePeriodSeconds"""
    unread = field_names().types["PodSpec"].keys() - set(wire.PodSpec.__struct_encode_fields__)
    assert unread == set(no_bearing.split())


@pytest.mark.parametrize(
    "manifest",
    [
        pod(volumes=[{"name": "v", "hostPath": {"path": "/", "type": "Directory"}}]),
        pod(volumes=[{"name": "v", "csi": {"driver": "d", "volumeAttributes": {"any": "thing"}}}]),
        pod({"lifecycle": {"stopSignal": "SIGUSR1"}}, hostUsers=False),
        pod() | {"metadata": {"name": "p", "managedFields": [{"fieldsV1": {"f:spec": {".": {}}}}]}},
        pod() | {"status": {"conditions": [{"type": "Ready", "lastProbeTime": None}], "podIPs": [{"ip": "10.0.0.1"}]}},
        job(podFailurePolicy={"rules": [{"action": "FailJob", "onExitCodes": {"operator": "In", "values": [42]}}]}),
        volcano_job({"topologyPolicy": "none"}, plugins={"ssh": []}, policies=[{"event": "PodEvicted"}]),
        volcano_job() | {"status": {"taskStatusCount": {"t": {"phase": {"Running": 1}}}}},
    ],
)
def test_valid_fields_pass(write, manifest):
    file = write(yaml.dump(manifest), "w.yaml")
    assert run("lint", file, "--strict").status == 0
    queue = {"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "Queue", "metadata": {"name": "default"}}
    assert run("explain", file, "-c", write([NODE, queue]), "--strict").status == 0


@pytest.mark.parametrize(
    ("manifest", "key", "advice"),
    [
        (pod(volumes=[{"name": "v", "hostPath": {"pth": "/"}}]), "pth", "`path`"),
        (
            pod(volumes=[{"name": "v", "persistentVolumeClaims": {}}]),
            "persistentVolumeClaims",
            "`persistentVolumeClaim`",
        ),
        (pod(volumes=[{"name": "v", "claimName": "c"}]), "claimName", "under `persistentVolumeClaim`"),
        (pod({"livenessProbe": {"httpGet": {"prot": 80}}}), "prot", "`port`"),
        (pod({"env": [{"name": "A", "valuefrom": {}}]}), "valuefrom", "`valueFrom`"),
        (pod({"env": {"A": "b", "C": "d"}}), "env", "`- `"),
        (pod({"nodeSelector": {}}), "nodeSelector", "further out"),
        (pod() | {"status": {"podIp": ""}}, "podIp", "`podIP`"),
        (job(backofLimit=1), "backofLimit", "`backoffLimit`"),
        (volcano_job({"policies": [{"evnt": ""}]}), "evnt", "`event`"),
    ],
)
def test_a_slip_anywhere_is_named(place, manifest, key, advice):
    (warning,) = place(manifest)[0].warnings
    assert warning.span.text == f'"{key}"'
    assert advice in warning.help


@pytest.mark.parametrize(
    ("manifest", "key"),
    [
        (pod(workloadRef={"name": "w", "podGroup": "g"}), "workloadRef"),
        (pod(schedulingGroup={"podGroupName": "g"}), "schedulingGroup"),
        (job(scheduling={"schedulingPolicy": {"gang": {"minCount": 2}}}), "scheduling"),
        (volcano_job({"topologyPolicy": "restricted"}), "topologyPolicy"),
    ],
)
@pytest.mark.parametrize("command", ["explain", "simulate"])
def test_a_valid_field_that_is_not_evaluated_is_named(write, command, manifest, key):
    file = write(manifest, "w.json")
    result = run(command, file, "-c", write(NODE), "--strict")
    assert result.status == 1
    assert "not evaluated" in result.out + result.err
    assert f"`{key}`" in result.out + result.err
    assert run("lint", file, "--strict").status == 0


def test_so_is_that_of_a_pod_in_a_saved_snapshot(write):
    assert run("snapshot", "saved.json", "-c", write([NODE, pod(workloadRef={"name": "w"})])).status == 0
    assert "`workloadRef`" in document("explain", "default/p", "-c", "saved.json")["decisions"][0]["not_evaluated"][0]


def test_a_dump_alone_does_not_load_the_table(cluster):
    field_names.cache_clear()
    cluster(pod())
    assert field_names.cache_info().currsize == 0
    assert not list(proofread(b"{}", wire.Pod))
    assert field_names.cache_info().currsize == 1


def test_the_generator_joins_versions(write):
    def version(field):
        named = [(kind.group, kind.name) for kind in registry.KINDS if kind.group in ("", "apps", "batch")]
        spec = {"properties": {"specs": {"items": {"$ref": "#/definitions/v1.Spec"}}}}
        roots = {
            f"v1.{name}": spec | {"x-kubernetes-group-version-kind": [{"group": group, "kind": name, "version": "v1"}]}
            for group, name in named
        }
        return {"definitions": roots | {"v1.Spec": {"properties": {field: {"description": "words"}}}}}

    versions = [{"schema": {"openAPIV3Schema": {"properties": {"metadata": {}}}}}]
    specs = [
        {"group": "batch.volcano.sh", "names": {"kind": kind}, "versions": versions} for kind in ("Job", "CronJob")
    ]
    crds = [f"--crd={write({'spec': spec})}" for spec in specs]
    files = write(version("old"), "1.1.json"), write(version("new"), "1.2.json")
    subprocess.run([sys.executable, ROOT / "maintenance/field_names.py", *crds, "--to", "t", *files], check=True)
    table = json.loads(Path("t").read_text())
    assert (table["versions"], table["kinds"].keys()) == (["1.1", "1.2"], field_names().kinds.keys())
    assert (table["types"]["Pod"], table["types"]["Spec"]) == ({"specs": "[]Spec"}, {"old": "", "new": ""})


@pytest.mark.parametrize(("namespace", "rules"), [("default", []), ("other", ["missing-requests"])])
def test_a_limit_range_beside_a_workload_gives_its_requests(write, namespace, rules):
    limits = [{"type": "Container", "default": {"cpu": 1}, "defaultRequest": {"memory": "1Gi"}}]
    beside = {"kind": "LimitRange", "metadata": {"name": "l", "namespace": namespace}, "spec": {"limits": limits}}
    file = write(yaml.dump_all([pod({"resources": {}}), beside]), "w.yaml")
    assert [found["rule"] for found in document("lint", file)["diagnostics"]] == rules


def test_a_chart_that_selects_linux_runs_on_the_sample_cluster(write):
    assert run("explain", write(pod(nodeSelector={"kubernetes.io/os": "linux"}))).status == 0
