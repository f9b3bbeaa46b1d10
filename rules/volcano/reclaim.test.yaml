policy: volcano.reclaim
cases:
  - name: the first tier lets any pod beyond a job's minimum go
    nodes: &nodes
      n1: {allocatable: {cpu: 2}, pods: {old-w-0: &old {requests: {cpu: 1}, gang: old}, old-w-1: *old}}
    queues: {q: {}, r: {}}
    gangs: &gangs {old: {minMember: 1, queue: q, phase: Running}, new: {minMember: 1, queue: r}}
    pod: &pod {requests: {cpu: 1}, gang: new}
    expect: {outcome: preempt, notes: [Volcano may take another]}
  - name: a queue that is not reclaimable keeps its pods
    nodes: *nodes
    queues: {q: {reclaimable: false}, r: {}}
    gangs: *gangs
    pod: *pod
    expect: {outcome: unschedulable, notes: [a preemptable pod of another reclaimable queue]}
