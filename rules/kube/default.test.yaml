policy: kube.default
cases:
  - name: the emptier node wins, and plugins with nothing to say are skipped
    nodes:
      busy: {allocatable: {cpu: 4, memory: 4Gi}, running: {cpu: 2, memory: 2Gi}}
      empty: {allocatable: {cpu: 4, memory: 4Gi}}
    pod: {requests: {cpu: 1, memory: 1Gi}}
    expect:
      node: empty
      scores:
        busy: {NodeResourcesFit: 25}
        empty: {NodeResourcesFit: 75, TaintToleration: 300, ImageLocality: 0, NodeAffinity: null, InterPodAffinity: null}
  - name: the message counts each node's first failure
    nodes:
      small: {allocatable: {cpu: 1}}
      tainted: {allocatable: {cpu: 1}, taints: ["gpu:NoSchedule"]}
    pod: {requests: {cpu: 2}}
    expect:
      outcome: unschedulable
      rejected: {tainted: [TaintToleration, NodeResourcesFit]}
      message: >-
        0/2 nodes are available: 1 Insufficient cpu, 1 node(s) had untolerated taint(s). no new claims to deallocate,
        preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.
