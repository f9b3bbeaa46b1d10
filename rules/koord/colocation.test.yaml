policy: koord.colocation
cases:
  - name: one policy places pods and lends capacity
    nodes:
      n1:
        allocatable: {cpu: 100, memory: 100Gi}
        report: {usage: {cpu: 30, memory: 10Gi}, system: {cpu: 10, memory: 10Gi}}
        pods: {web: {requests: {cpu: 40}, usage: {cpu: 20}}}
    pod: {requests: {cpu: 1}}
    expect:
      node: n1
      capacity: {n1: {kubernetes.io/batch-cpu: 30cpu, kubernetes.io/mid-cpu: 0, be-cpu-budget: 35cpu}}
      evictions: {n1: {BECPUEvict: [], BEMemoryEvict: []}}
