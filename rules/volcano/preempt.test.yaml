policy: volcano.preempt
cases:
  - name: a job of higher priority evicts pods of a lower one
    cluster: &classes [{kind: PriorityClass, metadata: {name: high}, value: 100}]
    nodes: &nodes
      n1: {allocatable: {cpu: 3}, pods: {low-w-0: &low {requests: {cpu: 1}, gang: low}, low-w-1: *low, low-w-2: *low}}
    gangs: &gangs {low: {minMember: 2, phase: Running}, high: {minMember: 1, priorityClassName: high}}
    pod: &pod {requests: {cpu: 3}, gang: high}
    expect: {outcome: preempt, node: n1, victims: [low-w-0, low-w-1, low-w-2]}
  - name: with gang's vote a job keeps its minimum
    set: {preempt_votes: [["priority", "gang"]]}
    cluster: *classes
    nodes: *nodes
    gangs: *gangs
    pod: *pod
    expect: {outcome: unschedulable, notes: [evicting all that may go is not enough on 1 node]}
  - name: equal priorities evict nothing
    nodes: *nodes
    gangs: {low: {minMember: 2, phase: Running}, high: {minMember: 1}}
    pod: *pod
    expect: {outcome: unschedulable, notes: [priority lets no pod go on 1 node]}
  - name: under drf the larger share gives way
    set: {preempt_votes: [["drf"]]}
    nodes: *nodes
    gangs: {low: {minMember: 2, phase: Running}, high: {minMember: 1}}
    pod: {requests: {cpu: 1}, gang: high}
    expect: {outcome: preempt}
