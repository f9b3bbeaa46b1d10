all:
  policy: "filter Room { require: node.pod_count < 1, reason: \"full\" }"
  nodes: {a: {}}
  pods: {p: {}, q: {}}

stories:
  an answer holds the room until the binding does:
    steps:
      - {ask: p, gets: a}
      - {ask: q, reasons: {a: full}}
      - shows: {assumed_pods: 1, refused_pods: 1}
      - {bind: p, to: a}
      - watch
      - {ask: q, reasons: {a: full}}
      - shows: {assumed_pods: 0, "releases_total{cause=bound}": 1}

  a failure and a deletion each free the room:
    steps:
      - {ask: p, gets: a}
      - {fail: p, message: no volume}
      - watch
      - {ask: q, gets: a}
      - {delete: q}
      - watch
      - {ask: p, gets: a}
      - shows: {assumed_pods: 1, "releases_total{cause=failed}": 1, "releases_total{cause=gone}": 1}

  the room is held for 15 minutes:
    steps:
      - {ask: p, gets: a}
      - wait: 899
      - {ask: q, reasons: {a: full}}
      - wait: 1
      - {ask: q, gets: a}
      - shows: {"releases_total{cause=expired}": 1}

  a retry holds it anew, and does not keep a later pod from expiring:
    nodes: {a: {}, b: {}}
    steps:
      - {ask: p, gets: a}
      - wait: 100
      - {ask: q, gets: b}
      - wait: 100
      - {ask: p, gets: a}
      - wait: 800
      - counts: {a: [p]}
      - wait: 100
      - counts: {}
      - shows: {"releases_total{cause=retried}": 1, "releases_total{cause=expired}": 2}

  a binding after the hold counts again:
    steps: [{ask: p, gets: a}, {wait: 900}, {bind: p, to: a}, watch, {counts: {a: [p]}}]

  a retry that is refused holds nothing:
    steps: [{ask: p, gets: a}, {ask: p, among: [], reasons: {}}, {counts: {}}]

  the hold outlasts nodes that come, change and go:
    steps:
      - {ask: p, gets: a}
      - {node: "0"}
      - {node: a, labels: {new: "yes"}}
      - watch
      - counts: {a: [p]}
      - {remove: "0"}
      - watch
      - {ask: q, reasons: {a: full}}

  the hold outlasts a new list:
    steps: [{create: r}, {ask: r, gets: a}, relist, {counts: {a: [r]}}]

  a request about a pod that only the scheduler saw spares its successor:
    steps:
      - {create: r}
      - {remember: r}
      - {delete: r}
      - {create: r, at: a}
      - relist: 2
      - {ask: r, reasons: {a: schedpolicy has seen the pod bound or deleted}}
      - counts: {a: [r]}

  a volume is held with its pod, and is freed with it:
    policy: extends kube.default
    pods:
      p: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: one}}]}}
      q: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: two}}]}}
    objects:
      - apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: local}
        provisioner: kubernetes.io/no-provisioner
        volumeBindingMode: WaitForFirstConsumer
      - apiVersion: v1
        kind: PersistentVolume
        metadata: {name: disk}
        spec: {storageClassName: local, accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}}
        status: {phase: Available}
      - &claim
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: one}
        spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      - {<<: *claim, metadata: {name: two}}
    steps:
      - {ask: p, gets: a}
      - {ask: p, gets: a}
      - {ask: q, reasons: {a: "node(s) didn't find available persistent volumes to bind"}}
      - {fail: p, message: no volume}
      - watch
      - {ask: q, gets: a}

  a pod that is let go gives back its own part of a driver's storage:
    policy: extends kube.default
    pods:
      p: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: one}}]}}
      q: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: two}}]}}
      r: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: three}}]}}
    objects:
      - apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: local}
        provisioner: csi.example.com
        volumeBindingMode: WaitForFirstConsumer
      - {apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: csi.example.com}, spec: {storageCapacity: true}}
      - apiVersion: storage.k8s.io/v1
        kind: CSIStorageCapacity
        metadata: {name: pool}
        storageClassName: local
        nodeTopology: {}
        capacity: 2Gi
      - *claim
      - {<<: *claim, metadata: {name: two}}
      - {<<: *claim, metadata: {name: three}}
    steps:
      - {ask: p, gets: a}
      - {ask: q, gets: a}
      - {ask: r, reasons: {a: "node(s) did not have enough free storage"}}
      - {fail: p, message: no volume}
      - watch
      - {ask: r, gets: a}
