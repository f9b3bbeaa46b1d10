policy: volcano.preempt
cases:
  - name: a critical pod stays, and its neighbour goes
    cluster: [{kind: PriorityClass, metadata: {name: high}, value: 100}]
    nodes:
      n1:
        allocatable: {cpu: 2}
        pods:
          critical: {requests: {cpu: 1}, gang: low, priority: 2000000000}
          other: {requests: {cpu: 1}, gang: low, annotations: {volcano.sh/task-priority: "2000001000"}}
    gangs: {low: {minMember: 1, phase: Running}, high: {minMember: 1, priorityClassName: high}}
    pod: {requests: {cpu: 1}, gang: high}
    expect: {victims: [other]}
