"""One test's use of the shared control plane. It has a scheduler and a server of its own, and leaves no object."""

import json
import os
import tempfile
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

from acceptance.objects import DEFINITIONS
from acceptance.scheduler import scheduling
from acceptance.serving import serving
from oracle.api import ApiError, collection_path, object_path
from oracle.common import make, wait_for
from oracle.loader import put
from oracle.process import free_ports

from support.command import run

PODS, METRICS = "/api/v1/namespaces/default/pods", "/apis/metrics.k8s.io/v1beta1"
# Their keys in etcd. They are many, or have finalizers that wait for a controller.
ERASED = {
    "Pod": "pods/",
    "Node": "minions/",
    "PersistentVolume": "persistentvolumes/",
    "PersistentVolumeClaim": "persistentvolumeclaims/",
    "ResourceClaim": "resourceclaims/",
}


class Stage:
    def __init__(self, cluster, folder, stack):
        self.cluster, self.folder, self.stack = cluster, folder, stack
        self.policy, (self.port,) = folder / "served.policy", free_ports(1)
        self._access, self._created = json.loads(cluster.kubeconfig.read_text()), []
        self.token = self._access["users"][1]["user"]["token"]
        self._audit = cluster.directory / "audit.jsonl"
        self._audited = self._audit.stat().st_size if self._audit.exists() else 0
        stack.callback(self._clear)

    @property
    def api(self):
        return self.cluster.api

    def new_folder(self, name):
        return Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.folder))

    def kubeconfig(self, **user):
        file = self.new_folder("access") / "kubeconfig.json"
        file.write_text(
            json.dumps(self._access | {"users": [{"name": "oracle", "user": user or {"token": self.token}}]})
        )
        return file

    def token_of(self, namespace, account):
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token"
        return self.api.call("POST", path, {"spec": {}})["status"]["token"]

    def arguments(self, policy, *flags, interval=1):
        self.policy.write_text(policy)
        where = ["--kubeconfig", self.kubeconfig(), "--port", self.port]
        return ["serve", "-p", self.policy, *where, "--interval", interval, *flags]

    def serve(self, policy, *flags, interval=1):
        arguments = self.arguments(policy, *flags, interval=interval)
        return self.stack.enter_context(serving(arguments, self.port, self.new_folder("serve"), self.token))

    def schedule(self, **options):
        return self.stack.enter_context(scheduling(self.cluster, self.port, self.new_folder("scheduler"), **options))

    def create(self, *objects):
        self._created += objects
        return [put(self.api, each) for each in objects]

    def change(self, obj, **change):
        return self.api.call("PATCH", object_path(obj), change)

    def pods(self):
        return {pod["metadata"]["name"]: pod for pod in self.api.call("GET", PODS)["items"]}

    def placements(self):
        return {name: pod["spec"].get("nodeName") for name, pod in self.pods().items()}

    def counts(self):
        return Counter(self.placements().values())

    def node_of(self, name, timeout=60):
        """Waits for the binding."""
        return wait_for(f"{name} to be bound", lambda: self.placements()[name], timeout, step=0.1)

    def failure_of(self, name, saying=""):
        """Waits until the pod is pending with these words, and gives its condition."""

        def probe():
            pod = self.pods()[name]
            assert not pod["spec"].get("nodeName"), f"{name} was bound to {pod['spec']['nodeName']}"
            return (found := failure(pod)) and saying in found["message"] and found

        return wait_for(f"{name} to be pending with `{saying}`", probe, step=0.1)

    def settle(self):
        """Waits until each pod is bound or refused."""

        def has_outcome(pod):
            return pod["spec"].get("nodeName") or failure(pod).get("reason") == "Unschedulable"

        wait_for("every pod's turn", lambda: all(map(has_outcome, self.pods().values())), step=0.2)

    def events_of(self, name):
        found = self.api.call("GET", f"/api/v1/namespaces/default/events?fieldSelector=involvedObject.name={name}")
        return [(each["reason"], each["message"]) for each in found["items"]]

    def verbs_used(self):
        """By `serve`, as the API server's audit log has them."""
        return {json.loads(line)["verb"] for line in self._audit.read_bytes()[self._audited :].split(b"\n")[:-1]}

    def snapshot(self):
        file = self.new_folder("snapshot") / "cluster.json"
        with patch.dict(os.environ, PATH=os.path.abspath(os.environ["KUBE_BIN"]), HOME=str(self.folder)):
            result = run("snapshot", file, "--kubeconfig", self.cluster.kubeconfig)
        assert result.status == 0, result.err
        return file

    def has(self, path):
        with suppress(ApiError):
            return bool(self.api.text("GET", path))
        return False

    def install_metrics(self):
        for each in DEFINITIONS:
            if not self.has(object_path(each)):
                self.api.create(each)
        wait_for("the metrics API", lambda: self.has(f"{METRICS}/nodes") and self.has(f"{METRICS}/pods"), step=0.1)

    def remove_metrics(self):
        """At a stroke: a deletion would empty the lists first."""
        self.cluster.erase("apiextensions.k8s.io/customresourcedefinitions/")
        wait_for("the metrics API to go", lambda: not self.has(f"{METRICS}/nodes"), step=0.1)

    def measure(self, **cores):
        """Sets the usage of these nodes, as of now."""
        self.install_metrics()
        for name, cpu in cores.items():
            self._report("nodes", "NodeMetrics", name, usage={"cpu": str(cpu), "memory": "1Gi"})

    def measure_pod(self, name, cpu):
        containers = [{"name": "main", "usage": {"cpu": str(cpu), "memory": "1Gi"}}]
        self._report("namespaces/default/pods", "PodMetrics", name, containers=containers)

    def _report(self, plural, kind, name, **reading):
        reading |= {"timestamp": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), "window": "15s"}
        try:
            self.api.call("PATCH", f"{METRICS}/{plural}/{name}", reading)
        except ApiError:
            self.api.call("POST", f"{METRICS}/{plural}", make("metrics.k8s.io/v1beta1", kind, name, **reading))

    def _clear(self):
        for prefix in (*ERASED.values(), "events/", "metrics.k8s.io/", "leases/"):
            self.cluster.erase(prefix)
        for each in reversed(self._created):
            if each["kind"] == "Namespace":
                self.cluster.erase(f"namespaces/{each['metadata']['name']}")
            elif each["kind"] not in ERASED and self.has(object_path(each)):
                self.api.call("DELETE", f"{object_path(each)}?propagationPolicy=Background")
        for path in {collection_path(each) for each in self._created if each["kind"] in ERASED}:
            cached = f"{path}?resourceVersion=0"  # as the next scheduler will list them
            wait_for(f"{path} to be empty", lambda cached=cached: not self.api.call("GET", cached)["items"])


def failure(pod):
    conditions = pod["status"].get("conditions", ())
    return next((each for each in conditions if (each["type"], each["status"]) == ("PodScheduled", "False")), {})
