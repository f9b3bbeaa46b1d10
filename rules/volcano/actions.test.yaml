policy: volcano.default
cases:
  - name: without enqueue, a job too large to admit is still tried
    set: {enqueue: false}
    nodes: {n1: {allocatable: {cpu: 4}}}
    gangs: {big: {minMember: 1, minResources: {cpu: 100}}}
    pod: {requests: {cpu: 1}, gang: big}
    expect: {node: n1}
  - name: without backfill, a pod that requests nothing is left
    set: {backfill: false}
    nodes: {n1: {}}
    pod: {}
    expect: {outcome: unschedulable, message: backfill}
