policy: kube.volume_limits
cases:
  - name: placed pods use up the limit, unless they share a volume
    nodes: {n1: {}, n2: {}}
    cluster:
      - {kind: CSINode, metadata: {name: n1}, spec: {drivers: [{name: disk, allocatable: {count: 1}}]}}
      - &class {kind: StorageClass, metadata: {name: s}, provisioner: disk}
      - &claim {kind: PersistentVolumeClaim, metadata: {name: d}, spec: {storageClassName: s}, status: {phase: Pending}}
      - {<<: *claim, metadata: {name: e}}
    pods:
      first: &user {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: d}}]}}
      other: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: e}}]}}
      sharing: *user
      plain: {}
    expect:
      pods:
        first: {node: n1, notes: ["attach limits of disk, for lack of VolumeAttachment"]}
        other: {node: n2, reasons: {n1: [node(s) exceed max volume count]}}
        sharing: {node: n1}
        plain: {notes: []}
  - name: without CSINodes the limits are not known
    nodes: {n1: {}}
    cluster: [*class, *claim]
    pod: *user
    expect: {notes: ["attach limits of disk, for lack of CSINode"]}
