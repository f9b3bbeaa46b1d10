policy: koord.stock
cases:
  - name: an expired report rejects no node, and its figures still count
    nodes:
      cool: {allocatable: &size {cpu: 10, memory: 10Gi}, report: {usage: {cpu: 1, memory: 1Gi}, age: 10min}}
      hot: {allocatable: *size, report: {usage: {cpu: 9, memory: 1Gi}, age: 10min}}
    pod: {requests: {cpu: 1}}
    expect: {node: cool, reasons: {hot: [node(s) cpu usage exceed threshold]}}
  - name: a report is scored for five minutes, and batch resources count in the fit
    nodes:
      a: &node
        allocatable: {cpu: 10, memory: 10Gi, kubernetes.io/batch-cpu: 4000}
        report: {usage: {cpu: 0, memory: 0}, age: 299s}
      b: *node
    pod: {requests: {kubernetes.io/batch-cpu: 3000}}
    expect: {scores: {a: {NodeResourcesFit: 74, LoadAwareScheduling: 86, NodeNUMAResource: 100}}}
