policy: kube.per_pod
cases:
  - name: the annotation picks the strategy
    nodes: &nodes
      busy: {allocatable: {cpu: 4, memory: 4Gi}, running: {cpu: 2, memory: 2Gi}}
      empty: {allocatable: {cpu: 4, memory: 4Gi}}
    pod: {requests: {cpu: 1, memory: 1Gi}, annotations: {schedpolicy/strategy: most_allocated}}
    expect: {node: busy, scores: {busy: {NodeResourcesFit: 75}}, notes: [does not let a pod pick]}
  - name: an unknown name falls back on the param, and says so
    nodes: *nodes
    pod: {requests: {cpu: 1, memory: 1Gi}, annotations: {schedpolicy/strategy: tightest}}
    expect: {node: empty, notes: [names no strategy (tightest)]}
