policy: kube.fit
cases:
  - name: every shortage is reported, and an exact fit passes
    nodes:
      exact: {allocatable: {cpu: 2, memory: 2Gi}, running: {cpu: 1, memory: 1Gi}}
      full: {allocatable: {cpu: 2, memory: 2Gi, pods: 1}, terminating: {cpu: 1001m, memory: 2Gi}}
    pod: {requests: {cpu: 1, memory: 1Gi}}
    expect: {node: exact, reasons: {full: [Too many pods, Insufficient cpu, Insufficient memory]}}
  - name: an ignored group is not checked
    set: {ignored_groups: ["example.com"]}
    nodes: {n1: {}}
    pod: {requests: {example.com/dongle: 1}}
    expect: {node: n1}
  - name: a pod without requests is scored as 100m and 200Mi
    nodes: {n1: {allocatable: {cpu: 1, memory: 1000Mi}}}
    pod: {}
    expect: {scores: {n1: {NodeResourcesFit: 85}}}
  - name: least_allocated
    nodes: &seven
      a: {allocatable: {cpu: 4, memory: 8Gi}}
      b: {allocatable: {cpu: 8, memory: 16Gi}, running: {cpu: 5, memory: 10Gi}}
      c: {allocatable: {cpu: 32, memory: 64Gi}, running: {cpu: 28, memory: 56Gi}}
      d: {allocatable: {cpu: 16, memory: 32Gi}}
      e: {allocatable: {cpu: 64, memory: 128Gi}, running: {cpu: 38, memory: 76Gi}}
      f: {allocatable: {cpu: 48, memory: 96Gi}, running: {cpu: 12, memory: 24Gi}}
      g: {allocatable: {cpu: 24, memory: 48Gi}, running: {cpu: 16, memory: 32Gi}}
    pod: &pod {requests: {cpu: 2, memory: 4Gi}}
    expect: {node: d, scores: {d: {NodeResourcesFit: 87}, e: {NodeResourcesFit: 37}}}
  - name: most_allocated
    set: {strategy: most_allocated}
    nodes: *seven
    pod: *pod
    expect: {node: c, scores: {c: {NodeResourcesFit: 93}, f: {NodeResourcesFit: 29}}}
  - name: requested_to_capacity_ratio
    set:
      strategy: requested_to_capacity_ratio
      shape: [{utilization: 0, score: 0}, {utilization: 75, score: 10}, {utilization: 100, score: 0}]
    nodes: *seven
    pod: *pod
    expect: {node: g, scores: {b: {NodeResourcesFit: 52}, e: {NodeResourcesFit: 82}}}
  - name: least_allocatable
    set: {strategy: least_allocatable}
    nodes: *seven
    pod: *pod
    expect: {node: a, scores: {c: {NodeResourcesFit: 53}}, notes: [has no least_allocatable strategy]}
  - name: most_allocatable
    set: {strategy: most_allocatable}
    nodes: *seven
    pod: *pod
    expect: {node: e, scores: {f: {NodeResourcesFit: 73}}}
  - name: best_fit
    set: {strategy: best_fit}
    nodes: *seven
    pod: *pod
    expect: {node: b, scores: {a: {NodeResourcesFit: 96}, g: {NodeResourcesFit: 84}}}
  - name: worst_fit
    set: {strategy: worst_fit}
    nodes: *seven
    pod: *pod
    expect: {node: f, scores: {e: {NodeResourcesFit: 69}}}
