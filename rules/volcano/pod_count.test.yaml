policy: volcano.pod_count
cases:
  - name: a node needs a free pod slot
    nodes: {full: {allocatable: {pods: 1}, running: {}}, roomy: {allocatable: {pods: 2}, running: {}}}
    pod: {}
    expect: {node: roomy, rejected: {full: [predicates]}}
