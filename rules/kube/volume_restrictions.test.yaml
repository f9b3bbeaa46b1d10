policy: kube.volume_restrictions
cases:
  - name: a ReadWriteOncePod claim serves one pod, and a missing claim none
    nodes: {n1: {}, n2: {}}
    cluster:
      - {kind: PersistentVolumeClaim, metadata: {name: d}, spec: {accessModes: [ReadWriteOncePod]}, status: {phase: Pending}}
    pods:
      first: &user {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: d}}]}}
      second: *user
      plain: {}
      astray: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: e}}]}}
    expect:
      pods:
        first: {node: n1}
        second: {rejected: {n1: [VolumeRestrictions], n2: [VolumeRestrictions]}}
        plain: {node: n1}
        astray: {message: persistentvolumeclaim "e" not found}
  - name: a claim is not missing from a snapshot without claims
    nodes: {n1: {}}
    pod: *user
    expect: {node: n1, notes: [volume claims (d)]}
