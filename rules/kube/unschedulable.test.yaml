policy: kube.unschedulable
cases:
  - name: only a pod that tolerates the cordon passes it
    nodes: {n1: {unschedulable: true}}
    pods:
      plain: {}
      tolerant: {spec: {tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]}}
    expect: {pods: {plain: {reasons: {n1: [node(s) were unschedulable]}}, tolerant: {node: n1}}}
