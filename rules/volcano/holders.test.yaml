policy: volcano.default
cases:
  - name: a refusal names the admitted job that reserves the room
    nodes: &nodes {n1: {allocatable: {cpu: 8}}}
    queues: {default: {}}
    gangs:
      big: {minMember: 4, minResources: {cpu: 8}, phase: Inqueue}
      small: {minMember: 1, minResources: {cpu: 2}, phase: Pending}
    pod: {requests: {cpu: 2}, gang: small}
    expect: {message: "the job default/big is admitted but not running, and reserves 8 cpu"}
  - name: a refusal names the guarantee of another queue
    nodes: *nodes
    queues: {default: {}, vip: {guarantee: {resource: {cpu: 7}}}, other: {guarantee: {resource: {cpu: 1}}}}
    gangs: {small: {minMember: 1, minResources: {cpu: 2}}}
    pod: {requests: {cpu: 2}, gang: small}
    expect: {message: "the guarantee of queue vip keeps 7 cpu (the largest of 2)"}
  - name: a refusal names the running job that holds the most
    nodes: {n1: {allocatable: {cpu: 8}, pods: {r: {requests: {cpu: 3}, gang: old}}}}
    queues: {default: {capability: {cpu: 4}}}
    gangs: {old: {minMember: 1, phase: Running}, small: {minMember: 1}}
    pod: {requests: {cpu: 2}, gang: small}
    expect: {message: the job default/old holds 3 cpu}
