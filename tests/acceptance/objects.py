"""The objects and policies that the tests share."""

from oracle.common import make

OURS, STOCK = "schedpolicy", "default-scheduler"
RBAC = "rbac.authorization.k8s.io"

BUSY = "node(s) were too busy"
THRESHOLD = f"""policy threshold
extends kube.default
set sample = 100%

let load = node.usage.cpu + sum(p.requests.cpu for p in node.pods if p.usage.cpu is missing)

filter NotHot {{
  require: (load + pod.requests.cpu) / node.allocatable.cpu <= 65%
  if_missing: "fail"
  reason: "{BUSY}"
}}
"""

FULL = "node(s) had their one pod"
ONE_EACH = f"""policy one_each
extends kube.default

filter OneEach {{
  require: node.pod_count < 1
  reason: "{FULL}"
}}
"""


def only_on(name):
    return f"""policy only
extends kube.default

filter Only {{
  require: node.name == "{name}"
  reason: "node(s) were not the one"
}}
"""


def node(name, cpu=10, labels=None, more=None, **spec):
    room = {"cpu": str(cpu), "memory": f"{4 * cpu}Gi", "pods": "110", **(more or {})}
    metadata = {"labels": {"kubernetes.io/hostname": name, **(labels or {})}}
    return make("v1", "Node", name, metadata, spec=spec, status={"capacity": room, "allocatable": room})


def pod(name, cpu=1, scheduler=OURS, metadata=None, **spec):
    """With no grace period, a deletion needs no kubelet."""
    requests = {"cpu": str(cpu), "memory": f"{int(4096 * cpu)}Mi"}
    spec |= {"containers": [{"name": "main", "image": "app:1", "resources": {"requests": requests}}]}
    return make(
        "v1", "Pod", name, metadata, spec={"schedulerName": scheduler, "terminationGracePeriodSeconds": 0, **spec}
    )


def pods(count, prefix="p", **options):
    return [pod(f"{prefix}{n:02}", **options) for n in range(count)]


def storage_class(name):
    spec = {"provisioner": "disks.example.com", "volumeBindingMode": "WaitForFirstConsumer"}
    return make("storage.k8s.io/v1", "StorageClass", name, **spec)


def claim(name, class_name):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
    return make("v1", "PersistentVolumeClaim", name, spec=spec | {"storageClassName": class_name})


def volume(name, class_name, **spec):
    spec |= {"accessModes": ["ReadWriteOnce"], "capacity": {"storage": "1Gi"}, "storageClassName": class_name}
    return make(
        "v1", "PersistentVolume", name, spec=spec | {"csi": {"driver": "disks.example.com", "volumeHandle": name}}
    )


def mounting(name):
    return [{"name": "data", "persistentVolumeClaim": {"claimName": name}}]


def admin_binding(user):
    role = {"apiGroup": RBAC, "kind": "ClusterRole", "name": "cluster-admin"}
    subjects = [{"kind": "User", "name": user}]
    return make(f"{RBAC}/v1", "ClusterRoleBinding", user.rpartition(":")[2], roleRef=role, subjects=subjects)


def metrics_definition(plural, kind, scope):
    """A custom resource serves usage with no aggregated server."""
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    version = {"name": "v1beta1", "served": True, "storage": True, "schema": schema}
    spec = {"group": "metrics.k8s.io", "scope": scope, "names": {"plural": plural, "kind": kind}, "versions": [version]}
    metadata = {"annotations": {"api-approved.kubernetes.io": "unapproved"}}
    return make("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.metrics.k8s.io", metadata, spec=spec)


DEFINITIONS = (
    metrics_definition("nodes", "NodeMetrics", "Cluster"),
    metrics_definition("pods", "PodMetrics", "Namespaced"),
)
