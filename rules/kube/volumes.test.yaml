policy: kube.volumes
cases:
  - name: claims that were not read and in-tree disks are named as not evaluated
    nodes: {n1: {}}
    pods:
      plain: {}
      stateful: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}
      inline: {spec: {volumes: [{name: v, iscsi: {}}]}}
      scratch: {spec: {volumes: [{name: v, ephemeral: {}}]}}
    expect:
      pods:
        plain: {notes: []}
        stateful: {notes: ["volume claims (data), for lack of PersistentVolumeClaim: not in the snapshot"]}
        inline: {notes: ["in-tree disks (v: iscsi)"]}
        scratch: {notes: ["(scratch-v), for lack of StorageClass: not in the snapshot; PersistentVolume"]}
