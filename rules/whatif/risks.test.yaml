policy: whatif.risks
cases:
  - name: each resource past its threshold is named
    nodes: {n1: {allocatable: {cpu: 100, memory: 100Gi}, usage: {cpu: 66, memory: 96Gi}}}
    pod: {}
    expect: {notes: ["cpu at 66%, memory at 96%"]}
  - name: a node at its threshold is not hot
    nodes: {n1: {allocatable: {cpu: 100, memory: 100Gi}, usage: {cpu: 65, memory: 95Gi}}}
    pod: {}
    expect: {notes: []}
  - name: the threshold can be set
    set: {runs_hot_above: {cpu: 40%}}
    nodes: {n1: {allocatable: {cpu: 100, memory: 100Gi}, usage: {cpu: 50, memory: 99Gi}}}
    pod: {}
    expect: {notes: [cpu at 50%]}
