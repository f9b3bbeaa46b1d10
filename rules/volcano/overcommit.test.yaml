policy: volcano.overcommit
cases:
  - name: minimums are admitted up to 1.2 times the cluster
    nodes: {n1: {allocatable: {cpu: 10}}}
    gangs: {a: {minMember: 1, minResources: {cpu: 12}}, b: {minMember: 1, minResources: {cpu: 1}}}
    pods: {a: {requests: {cpu: 1}, gang: a}, b: {requests: {cpu: 1}, gang: b}}
    expect: {pods: {a: {node: n1}, b: {outcome: unschedulable}}}
