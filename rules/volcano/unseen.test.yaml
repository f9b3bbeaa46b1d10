policy: volcano.unseen
cases:
  - name: a pod placed in this cycle does not lower its node's score
    nodes: {n1: {allocatable: {cpu: 4, memory: 4Gi}}, n2: {allocatable: {cpu: 4, memory: 4Gi}}}
    pods: {first: &pod {requests: {cpu: 1, memory: 1Gi}}, second: *pod}
    expect: {pods: {second: {node: n1, scores: {n1: {leastrequested: 75}}}}}
