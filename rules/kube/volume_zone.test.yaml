policy: kube.volume_zone
cases:
  - name: a node is in one of the volume's zones, or in none at all
    nodes:
      near: {labels: {topology.kubernetes.io/zone: a}}
      far: {labels: {topology.kubernetes.io/zone: c}}
      bare: {}
    cluster:
      - {kind: PersistentVolume, metadata: {name: v, labels: {failure-domain.beta.kubernetes.io/zone: a__b}}}
      - {kind: PersistentVolumeClaim, metadata: {name: d}, spec: {volumeName: v}, status: {phase: Bound}}
      - {kind: PersistentVolumeClaim, metadata: {name: e}, spec: {volumeName: gone}, status: {phase: Bound}}
    pods:
      zonal: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: d}}]}}
      astray: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: e}}]}}
      plain: {}
    expect:
      pods:
        zonal: {rejected: {near: [], far: [VolumeZone], bare: []}}
        astray: {message: persistentvolume "gone" not found}
        plain: {rejected: {far: []}}
