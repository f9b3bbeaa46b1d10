policy: volcano.room
cases:
  - name: room that is being freed takes one pipelined pod, and no more
    nodes:
      a: {allocatable: {cpu: 8, memory: 16Gi}, running: {cpu: 4, memory: 2Gi}, terminating: {cpu: 2, memory: 12Gi}}
    pods: {first: {requests: {cpu: 1, memory: 4Gi}}, second: {requests: {cpu: 1, memory: 12Gi}}}
    expect:
      pods: {first: {outcome: pipeline, tiers: {a: future}}, second: {reasons: {a: [Insufficient memory]}}}
  - name: oversubscription adds room
    nodes: {n1: {allocatable: {cpu: 1}, annotations: {volcano.sh/oversubscription-cpu: 1000}}}
    pod: {requests: {cpu: 2}}
    expect: {outcome: bind, tiers: {n1: idle}}
