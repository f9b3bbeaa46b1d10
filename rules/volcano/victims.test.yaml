policy: volcano.preempt
cases:
  - name: a pod that says it is not preemptable is passed over
    cluster: &classes [{kind: PriorityClass, metadata: {name: high}, value: 100}]
    nodes: &nodes
      n1:
        allocatable: {cpu: 2}
        pods:
          low-w-0: {requests: {cpu: 1}, gang: low}
          low-w-1: {requests: {cpu: 1}, gang: low, labels: {volcano.sh/preemptable: "false"}}
    gangs: &gangs {low: {minMember: 1, phase: Running}, high: {minMember: 1, priorityClassName: high}}
    pod: {requests: {cpu: 1}, gang: high}
    expect: {victims: [low-w-0]}
  - name: a pod that never preempts waits
    cluster: *classes
    nodes: *nodes
    gangs: *gangs
    pod: {requests: {cpu: 1}, gang: high, spec: {preemptionPolicy: Never}}
    expect: {outcome: unschedulable, notes: [its preemptionPolicy is Never]}
