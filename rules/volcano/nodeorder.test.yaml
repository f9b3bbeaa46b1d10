policy: volcano.nodeorder
cases:
  - name: least-requested is on, and most-requested is off
    nodes: {n1: {allocatable: {cpu: 4, memory: 4Gi}, running: {cpu: 2, memory: 0}}}
    pod: {requests: {cpu: 1, memory: 1Gi}}
    expect:
      scores: {n1: {leastrequested: 50, mostrequested: null, NodeResourcesBalancedAllocation: 75, TaintToleration: 300}}
