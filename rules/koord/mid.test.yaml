policy: koord.mid
cases:
  - name: a share of what prod pods do not request is lent
    set: {mid_unallocated: 50%}
    nodes: &node
      n1:
        allocatable: {cpu: 100, memory: 100Gi}
        running: {cpu: 30, memory: 50Gi}
        report: {usage: {cpu: 20, memory: 20Gi}, system: {cpu: 10, memory: 10Gi}}
    expect: {capacity: {n1: {kubernetes.io/mid-cpu: 30cpu, kubernetes.io/mid-memory: 20Gi}}}
  - name: the static mode lends a fixed share, up to the ceiling
    set: {mid_mode: static, mid_static_cpu: 25%, mid_static_memory: 75%, mid_memory_ceiling: 50%}
    nodes: *node
    expect: {capacity: {n1: {kubernetes.io/mid-cpu: 25cpu, kubernetes.io/mid-memory: 50Gi}}}
