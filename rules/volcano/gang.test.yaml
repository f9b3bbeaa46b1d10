policy: volcano.default
cases:
  - name: a gang that must wait for one member holds its room
    nodes: &nodes
      a: {allocatable: {cpu: 8, memory: 16Gi}, running: {cpu: 4, memory: 2Gi}, terminating: {cpu: 2, memory: 12Gi}}
      b: {allocatable: {cpu: 8, memory: 16Gi}, running: {cpu: 1, memory: 2Gi}}
    gangs: {job: {minMember: 2}}
    pods: &two {w1: &worker {requests: {cpu: 1, memory: 12Gi}, gang: job}, w2: *worker}
    expect: {pods: {w1: {outcome: hold, node: b}, w2: {outcome: pipeline, node: a}}}
  - name: a gang that cannot fit is undone
    nodes: *nodes
    gangs: {job: {minMember: 3}}
    pods: {<<: *two, w3: *worker}
    expect: {pods: {w1: {outcome: unschedulable}, w2: {outcome: unschedulable}}}
  - name: a gang with too few pods is not tried
    nodes: *nodes
    gangs: {job: {minMember: 3}}
    pods: *two
    expect: {pods: {w1: {node: null, message: 2 of the 3 pods}}}
  - name: past its minimum a job binds what fits
    nodes: *nodes
    gangs: {job: {minMember: 1}}
    pods: *two
    expect: {pods: {w1: {outcome: bind, node: b}}}
