"""`explain` with no pod."""

import json

import pytest

import schedpolicy
from schedpolicy.commands.explain.survey import MOST_PREEMPTIONS
from support.command import EXAMPLES, document, run
from support.waiting import NOW, at, controller, dumped, node, pod, pod_spec, quota, thing

EXAMPLE = EXAMPLES / "pending" / "cluster.yaml"
WEB, DB, LEAVING = "ReplicaSet/web-abc", "StatefulSet/db", {"deletionTimestamp": NOW}
DENIED = 'pods "web-abc-x" is forbidden: violates PodSecurity "restricted:latest": hunter2'
UNREACHABLE = node("b", taint="node.kubernetes.io/unreachable")
CLAIM = {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]}


def replicas(count, **more):
    return controller("ReplicaSet", "shop/web-abc", "Deployment/web", replicas=count, **more)


def failing(message):
    condition = {"type": "ReplicaFailure", "status": "True", "reason": "FailedCreate", "lastTransitionTime": at(30)}
    return {"replicas": 0, "conditions": [condition | {"message": message}]}


def unstarted(reason, *inits, on="a", **spec):
    """Each of `inits` is a waiting reason, or None for one that has begun."""

    def status(name, reason):
        return {
            "name": name,
            "state": {"waiting": {"reason": reason, "message": "hunter2"}} if reason else {"running": {}},
        }

    statuses = {
        "containerStatuses": [status("app", reason)],
        "initContainerStatuses": [status(f"init{n}", each) for n, each in enumerate(inits)],
    }
    containers = [{"name": f"init{n}", "image": "setup:1"} for n in range(len(inits))]
    return pod("shop/web-abc-1", WEB, on, status={"phase": "Pending", **statuses}, initContainers=containers, **spec)


# The objects, and then each cause of the one row: its state, rule, count of pods, and some of its words.
WAITING = {
    "no room": (
        [pod(f"shop/web-abc-{n}", WEB, cpu=9) for n in (1, 2)],
        ("unschedulable", "NodeResourcesFit", 2, "cpu"),
    ),
    "its pods compete": (
        [pod(f"shop/web-abc-{n}", WEB, cpu=3) for n in (1, 2, 3)],
        ("unschedulable", "NodeResourcesFit", 2, "cpu"),
        ("fits", "Fits", 1, "would fit now, on a"),
    ),
    "by preemption": (
        [pod("shop/low", on="a", cpu=4), pod("shop/high", priority=9)],
        ("fits", "Preemption", 1, "by preempting shop/low"),
    ),
    "nominated": (
        [
            pod("shop/low", on="a", cpu=4, meta=LEAVING),
            pod("shop/high", priority=9, status={"phase": "Pending", "nominatedNodeName": "a"}),
        ],
        ("unschedulable", "Preemption", 1, "waits for shop/low to terminate"),
    ),
    "a stale refusal": ([pod("shop/x", said="0/1 nodes: full.")], ("fits", "Fits", 1, "last said: 0/1 nodes: full.")),
    "a stale refusal with a remark": (
        [pod("shop/x", said="0/1 nodes: full. no new claims to deallocate, preemption: none.")],
        ("fits", "Fits", 1, "full. no new claims to deallocate."),
    ),
    "what was not evaluated is no fit": (
        [pod("shop/x", resourceClaims=[{"name": "gpu"}])],
        ("unschedulable", "Unknown", 1, "Not evaluated"),
    ),
    "gated": ([pod("shop/x", schedulingGates=[{"name": "a.io/q"}])], ("gated", "SchedulingGates", 1, "gate a.io/q")),
    "a misspelt scheduler": (
        [pod("shop/x", schedulerName="default-schedular", cpu=9)],
        ("untried", "schedulerName", 1, "in 10min. Did you mean default-scheduler?"),
    ),
    "a scheduler without a policy": (
        [pod("shop/x", schedulerName="yunikorn", said="queue is full", cpu=9)],
        (
            "untried",
            "schedulerName",
            1,
            "No policy stands for its scheduler yunikorn; -p gives one. Its scheduler last",
        ),
    ),
    "a scheduler that has stopped": (
        [pod("shop/web-abc-1", WEB, said="full", cpu=9, since=1), pod("shop/web-abc-2", WEB, cpu=9)],
        ("unschedulable", "NodeResourcesFit", 1, "cpu"),
        ("untried", "schedulerName", 1, "default-scheduler does not seem to run"),
    ),
    "a scheduler that has tried a later pod": (
        [pod("shop/web-abc-1", WEB, said="full", cpu=9, since=55), pod("shop/web-abc-2", WEB, cpu=9)],
        ("unschedulable", "NodeResourcesFit", 2, "cpu"),
    ),
    "set aside": ([pod("shop/x", tolerations=[{"operator": "Near"}])], ("untried", "Unknown", 1, "`Near`")),
    "a quota, from the template": ([replicas(2), quota("shop", "500m")], ("uncreated", "ResourceQuota", 2, "500m")),
    "a quota, and a sidecar": (
        [replicas(2), quota("shop", 3), pod("shop/web-abc-1", WEB, "a", cpu=2)],
        ("uncreated", "ResourceQuota", 1, "needs 2"),
    ),
    "a quota on a surge": (
        [
            controller("Deployment", "shop/web", replicas=1),
            controller("ReplicaSet", "shop/web-old", "Deployment/web", replicas=1),
            *(replicas(1), quota("shop", 1), pod("shop/web-old-1", "ReplicaSet/web-old", "a")),
        ],
        ("uncreated", "ResourceQuota", 1, "compute"),
    ),
    "a LimitRange": (
        [replicas(1), thing("LimitRange", "shop/r", spec={"limits": [{"type": "Container", "min": {"cpu": 2}}]})],
        ("uncreated", "LimitRange", 1, "minimum of 2"),
    ),
    "a missing class": (
        [replicas(1, template=pod_spec(priorityClassName="hihg")), thing("PriorityClass", "high", value=1)],
        ("uncreated", "PriorityClass", 1, "hihg"),
    ),
    "another refusal": (
        [replicas(3, status=failing(DENIED))],
        ("uncreated", "PodSecurity", 3, ": violates PodSecurity"),
    ),
    "no reason": ([replicas(1)], ("uncreated", "Unknown", 1, "kubectl describe replicaset/web-abc -n shop")),
    "no ReplicaSet": (
        [controller("Deployment", "shop/web", replicas=2)],
        ("uncreated", "Unknown", 2, "deployment/web"),
    ),
    "in order": (
        [controller("StatefulSet", "shop/db", replicas=4), pod("shop/db-0", DB, "a"), pod("shop/db-1", DB, cpu=9)],
        ("unschedulable", "NodeResourcesFit", 1, "cpu"),
        ("uncreated", "StatefulSet", 2, "creates db-2 only once db-1 is Ready"),
    ),
    "a gap beside a surplus pod": (
        [controller("StatefulSet", "shop/db", replicas=1), pod("shop/db-1", DB, "a"), quota("shop", 0)],
        ("uncreated", "ResourceQuota", 1, "compute"),
    ),
    "in parallel": (
        [controller("StatefulSet", "shop/db", replicas=500, podManagementPolicy="Parallel"), quota("shop", 0)],
        ("uncreated", "ResourceQuota", 500, "compute"),
    ),
    "behind a pod on a dead node": (
        [controller("StatefulSet", "shop/db", replicas=1), UNREACHABLE, pod("shop/db-0", DB, "b", meta=LEAVING)],
        ("uncreated", "StatefulSet", 1, "db-0 to finish terminating on b, which is unreachable"),
    ),
    "a DaemonSet": (
        [controller("DaemonSet", "shop/log", status={"desiredNumberScheduled": 1}), quota("shop", 0)],
        ("uncreated", "ResourceQuota", 1, "compute"),
    ),
    "a Job": (
        [controller("Job", "shop/j", parallelism=4, completions=5, status={"succeeded": 3}), quota("shop", 0)],
        ("uncreated", "ResourceQuota", 2, "compute"),
    ),
    "a Job that retries": ([controller("Job", "shop/j", status={"failed": 2})], ("uncreated", "Job", 1, "2 pods have")),
    "an image": (
        [unstarted("ImagePullBackOff")],
        ("unstarted", "ImagePullBackOff", 1, "app cannot pull the image app:1"),
    ),
    "an init container's image": (
        [unstarted("PodInitializing", None, "ErrImagePull")],
        ("unstarted", "ErrImagePull", 1, "init container init1 cannot pull the image setup:1"),
    ),
    "an init container that runs": (
        [unstarted("PodInitializing", None, None, "PodInitializing")],
        ("unstarted", "PodInitializing", 1, "init container init1 has not finished"),
    ),
    "a dead node": ([UNREACHABLE, unstarted(None, on="b")], ("unstarted", "kubelet", 1, "b is unreachable")),
    "a volume that is in use": (
        [
            thing(
                "PersistentVolumeClaim",
                "shop/data",
                spec={"accessModes": ["ReadWriteOnce"], "volumeName": "v"},
                status={"phase": "Bound"},
            ),
            thing("PersistentVolume", "v", spec={"accessModes": ["ReadWriteOnce"], "csi": {"driver": "d"}}),
            *(node("b"), pod("shop/old", on="b", **CLAIM), unstarted("ContainerCreating", **CLAIM)),
        ],
        ("unstarted", "ContainerCreating", 1, "ReadWriteOnce"),
    ),
}
AT_REST = {
    "whole": [replicas(1), pod("shop/web-abc-1", WEB, "a")],
    "scaled to 0": [replicas(0), controller("Deployment", "shop/web", replicas=0)],
    "paused": [controller("Deployment", "shop/web", replicas=2, paused=True)],
    "being deleted": [replicas(2, meta=LEAVING), pod("shop/web-abc-1", WEB, cpu=9, meta=LEAVING)],
    "suspended": [controller("Job", "shop/j", suspend=True)],
    "failed": [controller("Job", "shop/j", status={"conditions": [{"type": "Failed", "status": "True"}]})],
    "a work queue that is done": [controller("Job", "shop/j", parallelism=3, status={"succeeded": 1})],
    "bound, with no status": [pod("shop/x", on="a") | {"status": {}}],
}


@pytest.mark.parametrize("name", WAITING)
def test_a_row_has_each_cause(name, tmp_path):
    objects, *causes = WAITING[name]
    file = dumped(tmp_path, *objects)
    (row,) = document("explain", "-c", file)["waiting"]
    assert [(each["state"], each["rule"], each["pods"]) for each in row["causes"]] == [each[:3] for each in causes]
    assert [
        each["text"] for each, (*_, words) in zip(row["causes"], causes, strict=True) if words not in each["text"]
    ] == []
    assert (row["pods"], row["root_cause"]["rule"]) == (sum(each[2] for each in causes), causes[0][1])
    if row["kind"] != "Pod":
        unfixed = row | {"causes": [each | {"fix": None} for each in row["causes"]]}  # its decision has the fixes
        assert document("explain", row["name"], "-c", file)["waiting"] == [unfixed]
    shown = run("explain", "-c", file, columns=80)
    assert shown.status == 1 and max(map(len, shown.out.splitlines()[:-1])) <= 80


@pytest.mark.parametrize("name", AT_REST)
def test_nothing_waits(name, tmp_path):
    result = run("explain", "-c", dumped(tmp_path, *AT_REST[name]))
    assert (result.status, result.out.split("  ")[0].strip()) == (0, "Nothing is waiting")


@pytest.mark.parametrize(
    ("objects", "doubt"),
    [
        ([pod("shop/web-abc-1", WEB, "a")], "whether ReplicaSets lack pods that were never created"),
        ([replicas(2, status={"replicas": 2})], "pods of shop/web-abc, which their controllers count"),
    ],
)
def test_what_the_dump_lacks_is_not_taken_for_an_answer(objects, doubt, tmp_path):
    file = dumped(tmp_path, *objects)
    found = document("explain", "-c", file)
    assert found["waiting"] == [] and found["not_evaluated"][0].startswith(doubt)
    assert run("explain", "-c", file, "--strict").status == 1


def test_a_config_judges_only_its_own_pods(tmp_path):
    config = {"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}
    (tmp_path / "config.json").write_text(json.dumps(config | {"profiles": [{"schedulerName": "mine"}]}))
    file = dumped(
        tmp_path, pod("shop/mine", schedulerName="mine", said="full", cpu=9), pod("shop/other", said="full", cpu=9)
    )
    found = document("explain", "-c", file, "-p", tmp_path / "config.json")
    assert [row["root_cause"]["rule"] for row in found["waiting"]] == ["NodeResourcesFit", "schedulerName"]
    assert [each["pod"] for each in found["decisions"]] == ["shop/mine"]


def test_pods_of_other_namespaces_still_compete(tmp_path):
    file = dumped(tmp_path, pod("ml/early", cpu=3, since=1), pod("shop/late", cpu=3))
    (row,) = document("explain", "-c", file, "-n", "shop")["waiting"]
    assert (row["name"], row["age"], row["root_cause"]["rule"]) == ("shop/late", 600, "NodeResourcesFit")
    assert (
        document("explain", "-c", file, "-n", "shop", "--add-nodes", "a=1")["waiting"][0]["causes"][0]["state"]
        == "fits"
    )


def test_a_row_has_the_likeliest_fix():
    assert "nodeTaintsPolicy: Honor places it" in run("explain", "-c", EXAMPLE).out


def test_only_the_first_preemptions_are_played_and_the_answer_says_so(tmp_path):
    nodes = [node(f"n{n}", cpu=1) for n in range(MOST_PREEMPTIONS + 1)]
    low = [pod(f"shop/low-{n}", on=f"n{n}") for n in range(len(nodes))]
    high = [pod(f"shop/web-abc-{n}", WEB, priority=9) for n in range(MOST_PREEMPTIONS + 2)]
    file = dumped(tmp_path, *low, *high, pod("shop/huge", cpu=2, priority=5), nodes=nodes)
    found = document("explain", "-c", file)
    causes = [(each["state"], each["pods"]) for row in found["waiting"] for each in row["causes"]]
    assert causes == [("unschedulable", 1), ("fits", MOST_PREEMPTIONS), ("fits", 2)]
    assert len(found["decisions"]) == MOST_PREEMPTIONS + 1 and "whom pods would preempt" in found["not_evaluated"][0]


def test_a_gang_has_one_row_that_leads_with_the_pod_that_finds_no_node(tmp_path):
    member = {"meta": {"annotations": {"scheduling.k8s.io/group-name": "g"}}, "schedulerName": "volcano"}
    group = thing("PodGroup", "ml/g", spec={"minMember": 2}, status={"phase": "Inqueue"})
    pods = pod("ml/p0", **member), pod("ml/p1", nodeSelector={"a": "b"}, **member)
    (row,) = document("explain", "-c", dumped(tmp_path, group, thing("Queue", "default"), *pods))["waiting"]
    assert (row["name"], row["kind"], row["pods"]) == ("ml/g", "PodGroup", 2)
    assert [each["names"] for each in row["causes"]] == [["ml/p1"], ["ml/p0"]]


@pytest.mark.parametrize("more", [[], ["--anonymize"]])
def test_a_snapshot_keeps_the_reasons_and_no_message(more, tmp_path):
    job = controller("Job", "ml/j", status={"conditions": [{"type": "Complete", "status": "True"}]})
    file = dumped(tmp_path, replicas(2, status=failing(DENIED)), unstarted("ImagePullBackOff"), job)
    saved = tmp_path / "saved.json"
    assert run("snapshot", saved, "-c", file, *more).status == 0
    (row,) = document("explain", "-c", saved)["waiting"]
    assert ([each["rule"] for each in row["causes"]], row["age"]) == (["ImagePullBackOff", "PodSecurity"], 1800)
    assert "hunter2" not in saved.read_text()


def test_an_older_snapshot_says_what_it_did_not_save(tmp_path):
    items = [node("a"), pod("shop/x", on="a", status={"phase": "Pending"})]
    (file := tmp_path / "old.json").write_text(
        json.dumps({"kind": "List", "schedpolicy": {"formatVersion": 1}, "items": items})
    )
    found = document("explain", "-c", file)
    assert "did not save" in found["waiting"][0]["root_cause"]["text"] and "(not saved)" in found["not_evaluated"][0]


def test_long_names_and_warnings_leave_the_answer_first(tmp_path):
    long = f"{'n' * 30}/{'p' * 40}"
    file = dumped(tmp_path, pod(long, cpu=9), pod("shop/x", cpu=9), pod("shop/lost", on="gone"))
    shown = run("explain", "-c", file, columns=80)
    assert shown.out.startswith("2 workloads are waiting for 2 pods") and long in shown.out
    assert max(len(each) for each in shown.out.splitlines() if "More:" not in each) <= 80
    assert "missing-node" in shown.err


def test_the_python_api_agrees():
    snapshot = schedpolicy.load_snapshot(EXAMPLE)
    assert schedpolicy.explain(None, snapshot) == document("explain", "-c", EXAMPLE)
    assert schedpolicy.explain("deploy/web", snapshot) == document("explain", "deploy/web", "-c", EXAMPLE)
