policy: kube.volumes
cases:
  - name: claims and gates are named as not evaluated
    nodes: {n1: {}}
    pods:
      plain: {}
      stateful: {spec: {volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]}}
      gated: {spec: {schedulingGates: [{name: quota}]}}
    expect:
      pods: {plain: {notes: []}, stateful: {notes: [volume claims (data)]}, gated: {notes: [scheduling gates (quota)]}}
