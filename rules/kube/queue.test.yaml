policy: kube.default
cases:
  - name: higher priority has the first turn
    nodes: {n1: {allocatable: {cpu: 1}}}
    pods: {low: {requests: {cpu: 1}, priority: 1}, high: {requests: {cpu: 1}, priority: 2}}
    expect: {pods: {high: {outcome: bind}, low: {outcome: unschedulable}}}
