"""A story in which pods have claims, and claims, volumes, attachments and Services come, change and go."""

from msgspec import convert
from msgspec.structs import replace

from schedpolicy.cluster.kinds.registry import LISTED
from schedpolicy.cluster.model import ClaimUse
from schedpolicy.core.frozen import Frozen
from schedpolicy.engine.world.events import PutObject
from support.random_clusters import HOST, NAMESPACES
from support.random_events import Story

NAMES = "abc"


class StorageStory(Story):
    KINDS = (*Story.KINDS, *["store"] * 12, *["put_service", "pull"] * 3)

    def __init__(self, rng, nodes=None, gangs=False):
        super().__init__(rng, nodes, gangs)
        self.pods = {key: self._claiming(pod) for key, pod in self.pods.items()}
        self.events(["store"] * 20)

    def store(self):
        pick, name = self.rng.choice, self.rng.choice(NAMES)
        node, space, size = pick(list(self.nodes)), pick(NAMESPACES), {"storage": pick(("1Gi", "2Gi"))}
        shared = {"accessModes": ["ReadWriteOnce"], "storageClassName": pick("ab")}
        near = {"nodeSelectorTerms": [{"matchExpressions": [{"key": HOST, "operator": "NotIn", "values": [node]}]}]}
        volume = {
            "capacity": size,
            "nodeAffinity": {"required": near},
            "csi": {"driver": "driver", "volumeHandle": name},
        }
        volume |= pick(({}, {"claimRef": {"namespace": space, "name": pick(NAMES)}}))
        claim = {"resources": {"requests": size}, "volumeName": pick(("", *NAMES))}
        attachment = {"attacher": "driver", "nodeName": node, "source": {"persistentVolumeName": pick(NAMES)}}
        kind, body = pick(
            [
                *[("PersistentVolumeClaim", {"spec": shared | claim, "status": {"phase": "Bound"}})] * 3,
                *[("PersistentVolume", {"spec": shared | volume, "status": {"phase": "Available"}})] * 3,
                *[("VolumeAttachment", {"spec": attachment})] * 2,
                ("StorageClass", {"provisioner": pick(("driver", "x")), "volumeBindingMode": "WaitForFirstConsumer"}),
            ]
        )
        written = convert(body | {"metadata": {"namespace": space, "name": name}}, LISTED[kind].struct)
        key, value = LISTED[kind].key(written), LISTED[kind].convert(written) if self.rng.random() < 0.8 else None
        self.objects = self.objects.with_objects(kind, {key: value})
        yield PutObject(kind, key, value)

    def put_service(self):
        return self.put_object("Service")

    def pull(self):
        images = Frozen({name: self.rng.choice((1, 2)) for name in NAMES if self.rng.random() < 0.5})
        yield self._put_node(replace(self.nodes[self.rng.choice(list(self.nodes))], images=images))

    def _new_pod(self):
        return self._claiming(super()._new_pod())

    def _claiming(self, pod):
        names = self.rng.sample(NAMES, self.rng.choice((0, 1, 1, 2)))
        return replace(pod, claim_uses=tuple(ClaimUse(pod.namespace, name) for name in names))
