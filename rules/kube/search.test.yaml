policy: kube.default
cases:
  - name: of 250 nodes 120 are scored, and the next pod starts after them
    nodes: &many {n: {count: 250, allocatable: {cpu: 4, memory: 4Gi}}}
    pods: &two {first: &pod {requests: {cpu: 1, memory: 1Gi}}, second: *pod}
    expect:
      pods:
        first: {node: n-000, scores: {n-119: {NodeResourcesFit: 75}, n-120: {NodeResourcesFit: null}}}
        second: {node: n-120}
  - name: from a fixed start, packing finds the same node again
    set: {start: zero, strategy: most_allocated}
    nodes: *many
    pods: *two
    expect: {pods: {second: {node: n-000, notes: [has no start = zero]}}}
  - name: at 100% every node is scored
    set: {sample: 100%}
    nodes: *many
    pod: *pod
    expect: {scores: {n-249: {NodeResourcesFit: 75}}}
