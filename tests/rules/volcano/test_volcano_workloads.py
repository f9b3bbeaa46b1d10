"""What Volcano's controllers make of workloads: against their recordings, and through the commands."""

import json
from pathlib import Path

import pytest
from oracle.common import read_lines
from oracle.volcano_workloads.compare import differences

from support.command import document, run
from support.sketches import deployment, group, write_cluster

RECORDED = read_lines(Path(__file__).with_name("workloads.jsonl.gz"))
CLUSTER = {"nodes": {"a": {}}, "queues": {"default": {}}}
OWNER = {
    "ownerReferences": [{"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "name": "j", "controller": True}]
}


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: case["name"])
def test_the_real_controllers_made_the_same(case, tmp_path):
    assert list(differences(case, tmp_path)) == []


def task(name, replicas, cpu=1, **more):
    containers = [{"name": "c", "resources": {"requests": {"cpu": cpu}}}]
    return {"name": name, "replicas": replicas, "template": {"spec": {"containers": containers}}} | more


def job(*tasks, **spec):
    head = {"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job", "metadata": {"name": "j"}}
    return head | {"spec": {"tasks": tasks} | spec}


def gang_of(size, replicas, cpu):
    made = deployment("d", replicas, cpu=cpu)
    made["metadata"]["annotations"] = {"scheduling.volcano.sh/group-min-member": str(size)}
    made["spec"]["template"]["spec"]["schedulerName"] = "volcano"
    return made


def owned(**spec):
    (made,) = group("j-1234", **spec)
    return made | {"metadata": made["metadata"] | OWNER}


def written(folder, name, *objects):
    (folder / name).write_text(json.dumps({"kind": "List", "items": objects}))
    return folder / name


LATER = task("master", 1, dependsOn={"name": ["worker"]})
RESERVED = CLUSTER | {"groups": {"big": {"phase": "Inqueue", "minResources": {"cpu": 7}}}}


@pytest.mark.parametrize(
    ("manifest", "sketch", "running", "words"),
    [
        (gang_of(3, 3, 3), CLUSTER | {"nodes": {"a": {"cpu": 5}, "b": {"cpu": 5}}}, 0, "only together"),
        (gang_of(2, 3, 3), CLUSTER | {"nodes": {"a": {"cpu": 5}, "b": {"cpu": 5}}}, 2, ""),
        (gang_of(1, 1, 2), RESERVED, 0, "default/big"),
        (gang_of(1, 8, 1), CLUSTER, 8, ""),  # one pod's worth is admitted for all
        (job(task("worker", 2), LATER), CLUSTER, 0, "Set minAvailable to 2"),
        (job(task("worker", 2), LATER, minAvailable=2), CLUSTER, 3, ""),
        (job(LATER, task("worker", 2, cpu=4), minAvailable=2), CLUSTER, 2, ""),
        (job(task("worker", 2), queue="root"), CLUSTER, 0, "Volcano refuses the Job"),
    ],
)
def test_how_a_workload_ends(manifest, sketch, running, words, tmp_path):
    found = document("simulate", written(tmp_path, "w.json", manifest), "-c", write_cluster(sketch, tmp_path))
    (result,) = found["workloads"]
    assert result["running"] == running and words in str(result["root_cause"])


def test_a_submitted_job_does_not_count_against_itself(tmp_path):
    pods = {"j-t": {"times": 3, "cpu": 3, "group": "j-1234", "role": "t"}}
    own = written(tmp_path, "g.json", owned(phase="Inqueue", minMember=3, minResources={"cpu": 9}))
    options = "-c", write_cluster(CLUSTER | {"pods": pods}, tmp_path), "-c", own
    assert run("explain", written(tmp_path, "w.json", job(task("t", 2, cpu=3))), *options, "--strict").status == 0


def test_a_dump_without_queues_and_groups_says_so(tmp_path):
    cluster = write_cluster({"nodes": {"a": {}}, "pods": {"o": {"at": "a", "cpu": 1, "group": "o"}}}, tmp_path)
    found = document("simulate", written(tmp_path, "w.json", job(task("t", 1))), "-c", cluster)
    assert [text.rpartition(" ")[2] for text in found["not_evaluated"]] == ["Queues", "PodGroups"]


@pytest.fixture
def podless(tmp_path):
    refused = written(tmp_path, "g.json", owned(phase="Pending", minMember=2, minResources={"cpu": 10}))
    return "-c", write_cluster(CLUSTER, tmp_path), "-c", refused


@pytest.mark.parametrize("names", [[], ["podgroup/j-1234"], ["j"], ["vcjob/j"]])
def test_explain_gives_the_refusal_of_a_group_without_pods(names, podless):
    (row,) = document("explain", *names, *podless)["waiting"]
    assert (row["name"], row["kind"], row["pods"], row["root_cause"]["rule"]) == ("default/j", "Job", 2, "queue")
    assert "The cluster can admit 9.6 cpu more" in row["root_cause"]["text"]


@pytest.mark.parametrize("command", ["explain", "simulate"])
def test_more_nodes_admit_it_and_a_policy_without_queues_cannot_tell(command, podless):
    result = run(command, *podless)
    assert result.status == 1 and "not admitted" in result.out
    assert "not admitted" not in run(command, *podless, "--add-nodes", "a=1").out
    assert "not evaluated: the admission" in run(command, *podless, "-p", "kube.default").out


def test_a_snapshot_keeps_its_job(podless, tmp_path):
    run("snapshot", saved := tmp_path / "saved.json", *podless)
    assert [each["name"] for each in document("simulate", "-c", saved)["workloads"]] == ["default/j"]
