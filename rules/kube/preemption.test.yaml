policy: kube.default
cases:
  - name: the node with the lowest top victim is chosen, and the older pod is spared
    nodes: &full
      n1: {allocatable: {cpu: 2}, pods: {mid: {requests: {cpu: 2}, priority: 5}}}
      n2:
        allocatable: {cpu: 2}
        pods: {old: {requests: {cpu: 1}, priority: 1, age: 2h}, young: {requests: {cpu: 1}, priority: 1, age: 5min}}
    pod: {requests: {cpu: 1}, priority: 10}
    expect: {outcome: preempt, node: n2, victims: [young]}
  - name: equal priority is not evicted
    nodes: *full
    pod: {requests: {cpu: 1}, priority: 1}
    expect: {outcome: unschedulable, message: 2 No preemption victims found for incoming pod}
  - name: a pod may decline to preempt
    nodes: *full
    pod: {requests: {cpu: 1}, priority: 10, spec: {preemptionPolicy: Never}}
    expect: {victims: [], message: not eligible due to preemptionPolicy=Never.}
