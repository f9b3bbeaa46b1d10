"""What a sweep hands to its workers. Each place that scheduling does not read holds the same planted word."""

import pickle
from pathlib import Path

import pytest

from schedpolicy.commands.sweep.processes import run_locally
from support.command import document, run

SECRET = "---\n{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {password: hunter2}}\n"
NOTES = "kubectl.kubernetes.io/last-applied-configuration: hunter2, other: hunter2"
CONTAINERS = "containers: [{name: a, image: a, env: [{name: A, value: hunter2}]}]"
FILES = {
    "cluster.yaml": f"""{SECRET}---
kind: Node
metadata: {{name: n, annotations: {{{NOTES}, team/a: open}}}}
status: {{allocatable: {{cpu: 8, memory: 8Gi, pods: 9}}, addresses: [{{type: Hostname, address: hunter2}}]}}
---
kind: Pod
metadata: {{name: bound, annotations: {{{NOTES}}}}}
spec: {{nodeName: n, priorityClassName: absent, {CONTAINERS}}}
---
kind: Pod
metadata: {{name: set-aside, annotations: {{{NOTES}}}}}
spec: {{nodeName: n, tolerations: [{{key: a, operator: Newer, value: hunter2}}], {CONTAINERS}}}
---
kind: Pod
metadata: {{name: pending, annotations: {{{NOTES}}}}}
spec: {{{CONTAINERS}}}
status: {{conditions: [{{type: PodScheduled, status: "False", message: hunter2}}]}}
---
kind: Pod
metadata: {{name: done, annotations: {{{NOTES}, scheduling.k8s.io/group-name: g}}}}
spec: {{nodeName: n, {CONTAINERS}}}
status: {{phase: Succeeded}}
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata: {{name: g, annotations: {{{NOTES}}}}}
---
kind: ConfigMap
metadata: {{name: volcano-scheduler-configmap}}
data: {{volcano-scheduler.conf: "{{actions: allocate, metrics: {{address: hunter2}}}}"}}
---
kind: Deployment
metadata: {{name: other, annotations: {{{NOTES}}}}}
spec: {{template: {{metadata: {{annotations: {{{NOTES}}}}}, spec: {{{CONTAINERS}}}}}}}
""",
    "bundle/cluster-resources/pvs-errors.json": '["persistentvolumes is forbidden: User hunter2"]',
    "web.yaml": f"""{SECRET}---
apiVersion: apps/v1
kind: Deployment
metadata: {{name: web}}
spec:
  template:
    metadata: {{annotations: {{{NOTES}}}}}
    spec: {{priorityClassName: absent, nodeSelectr: {{}}, {CONTAINERS}}}
""",
    "timeline.yaml": f"""# hunter2
until: 1min
pods:
  late: {{at: 10s, annotations: {{{NOTES}}}, spec: {{priorityClassName: absent}}}}
""",
    "config.yaml": f"""{SECRET}---
apiVersion: v1
kind: ConfigMap
metadata: {{name: scheduler, annotations: {{{NOTES}}}}}
data:
  token: hunter2
  config.yaml: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    clientConnection: {{kubeconfig: /hunter2}}
    extenders: [{{urlPrefix: "https://user:hunter2@extender/?token=hunter2", filterVerb: filter}}]
""",
    "own.policy": 'policy own\nparam key: text = "team/b"\n'
    'filter Open { require: (node.annotations[key] ?? "") == "open" }\n',
    "any.policy": "policy any\nfilter Some { require: count(node.annotations) == 3 }\n",
}
CLUSTER = ("-c", "cluster.yaml", "-c", "bundle")


@pytest.fixture
def sent(tmp_path, monkeypatch):
    """Stands in for the cluster, and gathers the bytes that it would get."""
    pytest.importorskip("distributed")
    from schedpolicy.commands.sweep import dask_runner

    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    payload = bytearray()

    def run_here(job, tasks, address):
        parcel = dask_runner._Parcel(job)
        payload.extend(pickle.dumps((parcel, tasks)))
        return run_locally(pickle.loads(parcel.payload), tasks, jobs=1)

    monkeypatch.setattr(dask_runner, "run_on_dask", run_here)
    return payload


@pytest.mark.parametrize(
    "typed", ["", "--repack", "web.yaml", "default/pending", "--replay timeline.yaml", "web.yaml -p config.yaml"]
)
def test_nothing_unread_is_sent(sent, typed):
    found = document("sweep", *typed.split(), *CLUSTER, "--seeds", 2, "--dask", "stand-in")
    assert [each["error"] for each in found["runs"]] == [None, None]
    assert any("PriorityClass `absent`" in each["message"] for each in found["warnings"])
    assert b"bound" in sent and b"hunter2" not in sent


@pytest.mark.parametrize(
    ("declared", "read"),
    [
        ("", '(field(pod, "spec.containers[*].env[*].value") as list[text]) ?? []'),
        ('input x: list[{spec: {containers: list[{env: list[{value: text}]}]}}] { kind: "Pod" }', "x"),
    ],
)
def test_what_can_hold_secrets_is_sent_only_if_asked(sent, declared, read):
    Path("env.policy").write_text(f"{declared}\nfilter F {{ require: count({read}) > 0 }}")
    arguments = ("sweep", *CLUSTER, "-p", "env.policy", "--seeds", 2)
    refused = run(*arguments, "--dask", "stand-in")
    assert (refused.status, "--with-secrets" in refused.err, sent) == (2, True, b"")
    found = document(*arguments, "--dask", "stand-in", "--with-secrets")
    assert "secret-field" in [each["rule"] for each in found["warnings"]] and b"hunter2" in sent
    assert document(*arguments, "--jobs", 1)["runs"] == found["runs"]


def test_an_annotation_that_a_varied_param_names_is_sent(sent):
    found = document("sweep", *CLUSTER, "-p", "own.policy", "--vary", "key=team/a,team/c", "--dask", "stand-in")
    assert [each["summary"]["placed"] for each in found["runs"]] == [1, 0]
    assert b"hunter2" not in sent


def test_a_policy_that_reads_all_annotations_gets_them_but_for_the_last_applied_manifest(sent):
    Path("cluster.yaml").write_text(FILES["cluster.yaml"].replace("other: hunter2", "other: x"))
    arguments = ("sweep", *CLUSTER, "-p", "any.policy", "--seeds", 2)
    assert run(*arguments, "--dask", "stand-in").status == 2 and not sent
    found = document(*arguments, "--dask", "stand-in", "--with-secrets")
    assert [each["summary"]["placed"] for each in found["runs"]] == [1, 1]
    assert "all-annotations" in [each["rule"] for each in found["warnings"]] and b"hunter2" not in sent
    assert "any annotation" not in run(*arguments).err
