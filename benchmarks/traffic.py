"""What a cluster does around a scheduler: workloads come and go, volumes are made, nodes report, and usage changes."""

from collections import defaultdict, deque
from datetime import UTC, datetime
from itertools import count, cycle
from random import Random
from time import monotonic

from msgspec.json import decode, encode

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
MOST_MODELS, MOST_IMAGES = 2000, 50
AT_ONCE, STARTING, LIVE = 3, 20, 2000  # workloads that are creating pods; pods that have not started; that run
HEARTBEAT_SECONDS, MEASURE_SECONDS, NODE_SECONDS = 300, 15, 30  # for each node; for all usage; till one comes or goes


class Workload:
    def __init__(self, controller, services, pod, size):
        self.controller, self.services, self.pod, self.size = controller, services, pod, size
        self.pods, self.storage, self.ready = [], [], 0


class Traffic:
    """New workloads are modelled on those that `learn` has seen. `cluster` is one of `clusters.py`."""

    def __init__(self, cluster):
        self.cluster, self.random, self._serial = cluster, Random(0), count()
        self.nodes, self._models, self._readings, self._gone = {}, defaultdict(list), deque(), set()
        self._creating, self._starting, self._running = [], deque(), deque()
        self._pulled, self._added, self._due = defaultdict(list), None, {}

    def learn(self, found):
        about = found["metadata"]
        app = about.get("labels", {}).get("app.kubernetes.io/name")
        if found["kind"] == "Node":
            self.nodes[about["name"]] = found
        elif found["kind"].endswith("Metrics"):
            usage = found.get("usage") or found["containers"][0]["usage"]
            self._readings.append((about.get("namespace"), about["name"], int(usage["cpu"].removesuffix("m"))))
        elif app in self._models or (found.get("spec", {}).get("replicas") and len(self._models) < MOST_MODELS):
            self._models[app].append(found)

    def begin(self):
        self._order, self._beating = cycle(list(self._models)), cycle(list(self.nodes))
        self._due = dict.fromkeys(("measure", "beat"), monotonic()) | {"node": monotonic() + NODE_SECONDS}
        for _ in range(len(self._readings)):
            self._measure()

    def create_pod(self, scheduler):
        """Gives it as it is stored."""
        while len(self._creating) < AT_ONCE:
            self._creating.append(self._new_workload())
        self._workload = workload = self.random.choice(self._creating)
        about, spec = workload.pod["metadata"], workload.pod["spec"] | {"schedulerName": scheduler}
        name = f"{workload.controller['metadata']['name']}-{len(workload.pods)}"
        if "volumes" in spec:
            about = about | {"labels": about["labels"] | {"statefulset.kubernetes.io/pod-name": name}}
            spec = spec | {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": f"data-{name}"}}]}
            claim = _object("v1", "PersistentVolumeClaim", f"data-{name}", about["namespace"])
            room = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "20Gi"}}}
            workload.storage.append(self.cluster.create(claim | {"spec": room | {"storageClassName": "gp3"}}))
        pod = self.cluster.create(workload.pod | {"metadata": about | {"name": name}, "spec": spec})
        workload.pods.append(pod)
        if len(workload.pods) == workload.size:
            self._creating.remove(workload)
            self._running.append(workload)
        return pod

    def go_on(self, pod, node):
        """After the answer for the last pod. Without a node, it stays pending until its workload goes."""
        workload = self._workload
        if node:
            if "volumes" in pod["spec"]:
                self._provision(workload, node)
            self.cluster.bind(pod, node)
            self._starting.append((workload, pod, node))
        if len(self._starting) > STARTING:
            self._start(*self._starting.popleft())
        if sum(len(each.pods) for each in self._running) > LIVE:
            self._end(self._running.popleft())
        self.pass_time()

    def pass_time(self):
        for name, work, seconds in (
            ("measure", self._measure, MEASURE_SECONDS / max(len(self._readings), 1)),
            ("beat", self._beat, HEARTBEAT_SECONDS / len(self.nodes)),
            ("node", self._add_or_remove_node, NODE_SECONDS),
        ):
            now = monotonic()
            self._due[name] = max(self._due[name], now - 1)  # a cluster that is too slow for it gets less
            while self._due[name] <= now and monotonic() < now + 0.01:
                self._due[name] += seconds
                work()

    def _new_workload(self):
        app, serial = next(self._order), next(self._serial)
        text = encode(self._models[app]).replace(app.encode(), f"{app}-v{serial}".encode())
        by_kind = defaultdict(list)
        for each in decode(text):
            by_kind[each["kind"]].append(_as_new(each))
        if not (pods := by_kind["Pod"]):
            return self._new_workload()
        controller = self.cluster.create((by_kind["ReplicaSet"] or by_kind["StatefulSet"])[0])
        pod = pods[0] | {"status": {"phase": "Pending"}}
        pod["spec"].pop("nodeName", None)
        return Workload(controller, list(map(self.cluster.create, by_kind["Service"])), pod, len(pods))

    def _provision(self, workload, node):
        claim, name = workload.storage[-1], f"pvc-{next(self._serial)}"
        marks = {"volume.kubernetes.io/selected-node": node}
        self.cluster.update(claim, {"metadata": {"annotations": marks}})
        zone = {"key": ZONE, "operator": "In", "values": [self.nodes[node]["metadata"]["labels"][ZONE]]}
        spec = {
            "accessModes": ["ReadWriteOnce"],
            "capacity": {"storage": "20Gi"},
            "storageClassName": "gp3",
            "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [zone]}]}},
            "claimRef": {key: claim["metadata"][key] for key in ("name", "namespace")},
            "csi": {"driver": "ebs.csi.aws.com", "volumeHandle": f"vol-{name}"},
        }
        volume = self.cluster.create(_object("v1", "PersistentVolume", name) | {"spec": spec})
        marks = {"pv.kubernetes.io/bind-completed": "yes"}
        bound = {"metadata": {"annotations": marks}, "spec": {"volumeName": name}, "status": {"phase": "Bound"}}
        self.cluster.update(claim, bound)
        spec = {"attacher": "ebs.csi.aws.com", "nodeName": node, "source": {"persistentVolumeName": name}}
        attachment = _object("storage.k8s.io/v1", "VolumeAttachment", f"csi-{name}") | {"spec": spec}
        workload.storage += [volume, self.cluster.create(attachment)]

    def _start(self, workload, pod, node):
        now, about = _now(), pod["metadata"]
        kinds = "PodScheduled", "Initialized", "ContainersReady", "Ready"
        conditions = [{"type": kind, "status": "True", "lastTransitionTime": now} for kind in kinds]
        self.cluster.update(pod, {"status": {"phase": "Running", "startTime": now, "conditions": conditions}})
        workload.ready += 1
        counts = {"replicas": len(workload.pods), "readyReplicas": workload.ready}
        self.cluster.update(workload.controller, {"status": counts})
        container = pod["spec"]["containers"][0]
        self._pulled[node] = [container["image"], *self._pulled[node]][:MOST_IMAGES]
        self._readings.append((about["namespace"], about["name"], 50))

    def _end(self, workload):
        self._starting = deque(each for each in self._starting if each[0] is not workload)
        for each in (*workload.pods, *reversed(workload.storage), *workload.services, workload.controller):
            self.cluster.delete(each)
        self._gone |= {pod["metadata"]["name"] for pod in workload.pods}

    def _measure(self):
        """Every reading differs from the last, as real ones do."""
        namespace, name, millicores = reading = self._readings.popleft()
        found = _object("metrics.k8s.io/v1beta1", "PodMetrics" if namespace else "NodeMetrics", name, namespace)
        if name in self._gone:
            self._gone.remove(name)
            return self.cluster.forget_usage(found)
        self._readings.append(reading)
        size = millicores * (0.9 + self.random.random() / 5)
        usage = {"usage": {"cpu": f"{size * 1e6:.0f}n", "memory": f"{size * 2000:.0f}Ki"}}
        found |= {"timestamp": _now(), "window": "15s"}
        return self.cluster.set_usage(found | ({"containers": [{"name": "app", **usage}]} if namespace else usage))

    def _beat(self):
        """A heartbeat also reports the images that the node has pulled since the last."""
        node = self.nodes[name := next(self._beating)]
        pulled = [{"names": [image], "sizeBytes": 10**8} for image in dict.fromkeys(self._pulled.pop(name, ()))]
        images = node["status"]["images"] = (pulled + node["status"]["images"])[:MOST_IMAGES]
        ready = {"type": "Ready", "status": "True", "lastHeartbeatTime": _now()}
        self.cluster.update(node, {"status": {"conditions": [ready], "images": images}})

    def _add_or_remove_node(self):
        if self._added:
            self.cluster.delete(self.nodes.pop(self._added))
            self._added = None
            return
        node, self._added = _as_new(next(iter(self.nodes.values()))), f"ip-10-1-added-{next(self._serial)}"
        node["metadata"] |= {"name": self._added, "labels": node["metadata"]["labels"] | {HOST: self._added}}
        self.nodes[self._added] = self.cluster.create(node)


def _object(api_version, kind, name, namespace=None):
    about = {"name": name, "namespace": namespace} if namespace else {"name": name}
    return {"apiVersion": api_version, "kind": kind, "metadata": about}


def _as_new(found):
    about = {key: value for key, value in found["metadata"].items() if key not in ("uid", "creationTimestamp")}
    return found | {"metadata": about}


def _now():
    return datetime.now(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
