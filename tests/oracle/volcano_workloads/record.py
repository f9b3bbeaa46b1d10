"""Runs the real controllers and webhooks on loopback. This stands in for the scheduler and the kubelets."""

import base64
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ..api import Api, ApiError, collection_path, object_path
from ..cluster import Cluster, start_cluster
from ..common import Obj, make, wait_for
from ..crds import install_crds
from ..loader import put
from ..process import LOOPBACK, free_ports, running
from .generate import VOLCANO, shared_objects

_SCHEDULING = "/apis/scheduling.volcano.sh/v1beta1"
_ADMISSION = "/apis/admissionregistration.k8s.io/v1"
# Those of the Helm chart that see a workload or its group.
_HOOKS = {
    "/jobs/mutate": "batch.volcano.sh",
    "/jobs/validate": "batch.volcano.sh",
    "/cronjobs/validate": "batch.volcano.sh",
    "/podgroups/validate": "scheduling.volcano.sh",
}
_KUBE_CONTROLLERS = "deployment,replicaset,statefulset,daemonset,replicationcontroller,job,cronjob"
_QUIET = 6  # seconds without a change, after which the controllers are taken to have finished
_FAST = ("--kube-api-qps=1000", "--kube-api-burst=1000")


@contextmanager
def controllers(binaries: Path, crds: Path) -> Iterator[tuple[Cluster, list[Obj]]]:
    """With the objects that all cases share."""
    with ExitStack() as stack:
        cluster = stack.enter_context(start_cluster(watch_cache=True))
        api, folder, (port,) = cluster.api, cluster.directory, free_ports(1)
        install_crds(api, crds)
        shared = [_create(api, each) for each in shared_objects()]
        common = [f"--kubeconfig={cluster.kubeconfig}", *_FAST]
        kube = [*common, "--leader-elect=false", "--secure-port=0", f"--controllers={_KUBE_CONTROLLERS}"]
        own = [
            *common,
            "--leader-elect=false",
            "--controllers=job-controller,pg-controller,queue-controller,cronjob-controller",
        ]
        hooks = [
            *common,
            *(f"--listen-address={LOOPBACK}", f"--port={port}", f"--webhook-url=https://{LOOPBACK}:{port}"),
            *("--tls-cert-file=certs/apiserver.crt", "--tls-private-key-file=certs/apiserver.key"),
            *("--ca-cert-file=certs/apiserver.crt", f"--enabled-admission={','.join(_HOOKS)}"),
        ]
        for path, group in _HOOKS.items():
            _register(cluster, path, group, port)
        stack.enter_context(running("kube-controller-manager", kube, folder))
        children = [
            stack.enter_context(running(str(binaries / name), flags, folder))
            for name, flags in (("vc-controller-manager", own), ("vc-webhook-manager", hooks))
        ]

        def is_ready() -> bool:
            for child in children:
                child.check_alive()
            probe = make(VOLCANO, "Job", "probe", spec={"tasks": [{"replicas": 1, "template": _PROBE}]})
            try:
                return bool(api.text("POST", collection_path(probe) + "?dryRun=All", probe))
            except ApiError:
                return False

        wait_for("the webhooks", is_ready, step=0.5)
        yield cluster, shared


_PROBE = {"spec": {"containers": [{"name": "c", "image": "app:1"}]}}


def _create(api: Api, obj: Obj) -> Obj:
    api.call("POST", f"{_SCHEDULING}/queues", obj) if obj["kind"] == "Queue" else put(api, obj)
    return obj


def _register(cluster: Cluster, path: str, group: str, port: int) -> None:
    kind = "MutatingWebhookConfiguration" if path.endswith("mutate") else "ValidatingWebhookConfiguration"
    bundle = base64.b64encode((cluster.directory / "certs" / "apiserver.crt").read_bytes()).decode()
    hook = {
        "name": "workloads.example.com",
        "clientConfig": {"url": f"https://{LOOPBACK}:{port}{path}", "caBundle": bundle},
        "rules": [
            {"operations": ["CREATE"], "apiGroups": [group], "apiVersions": ["*"], "resources": [path.split("/")[1]]}
        ],
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    }
    name = "volcano-admission-service" + path.replace("/", "-")
    cluster.api.call("POST", f"{_ADMISSION}/{kind.lower()}s", make(_ADMISSION[6:], kind, name, webhooks=[hook]))


def record(cluster: Cluster, shared: list[Obj], cases: list[Obj]) -> list[Obj]:
    """All at once. Every group is admitted, and then the pods become Ready, wave after wave."""
    api, found = (
        cluster.api,
        {case["name"]: {"refusal": None, "groups": [], "pods": [], "owners": [], "waves": []} for case in cases},
    )
    for case in cases:
        api.create(make("v1", "Namespace", case["name"]))
        for each in case["objects"]:
            api.create(each)
        try:
            api.create(case["manifest"])
        except ApiError as error:
            found[case["name"]]["refusal"] = str(error).partition('"message":"')[2].partition('","')[0]
    time.sleep(65 * any(case["manifest"]["kind"] == "CronJob" for case in cases))
    _settle(api)
    for group in _listed(api, f"{_SCHEDULING}/podgroups", found):
        admitted = api.call("PATCH", object_path(group), {"status": {"phase": "Inqueue"}})
        found[group["metadata"]["namespace"]]["groups"].append(_slim(admitted))
    while pods := [
        pod for pod in _settle(api) if pod["status"]["phase"] == "Pending" and pod["metadata"]["namespace"] in found
    ]:
        for namespace in {pod["metadata"]["namespace"] for pod in pods}:
            own = [pod for pod in pods if pod["metadata"]["namespace"] == namespace]
            found[namespace]["pods"] += [_slim(pod | {"apiVersion": "v1", "kind": "Pod", "status": {}}) for pod in own]
            found[namespace]["waves"].append(sorted(pod["metadata"]["name"] for pod in own))
        for pod in pods:
            path = object_path(pod | {"apiVersion": "v1", "kind": "Pod"}) + "/status"
            api.call("PATCH", path, {"status": {"phase": "Running"}})
    for kind in ("Deployment", "ReplicaSet"):
        for owner in _listed(api, f"/apis/apps/v1/{kind.lower()}s", found):
            found[owner["metadata"]["namespace"]]["owners"].append(
                _slim(owner | {"apiVersion": "apps/v1", "kind": kind})
            )
    return [case | {"objects": shared + case["objects"], "expected": found[case["name"]]} for case in cases]


def _listed(api: Api, path: str, namespaces: Obj) -> list[Obj]:
    return [each for each in api.call("GET", path)["items"] if each["metadata"]["namespace"] in namespaces]


def _settle(api: Api) -> list[Obj]:
    """Gives every pod."""
    last = None
    while True:
        time.sleep(_QUIET)
        pods, groups = (api.call("GET", path)["items"] for path in ("/api/v1/pods", f"{_SCHEDULING}/podgroups"))
        if last == (last := [each["metadata"]["resourceVersion"] for each in pods + groups]):
            return pods


def _slim(obj: Obj) -> Obj:
    unread = ("managedFields", "resourceVersion", "generation", "finalizers")
    return obj | {"metadata": {key: value for key, value in obj["metadata"].items() if key not in unread}}
