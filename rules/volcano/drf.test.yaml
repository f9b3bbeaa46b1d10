policy: volcano.default
cases:
  - name: the job with the smaller dominant share has the first turn
    nodes:
      n1:
        allocatable: {cpu: 4, memory: 16Gi}
        pods: {a-old: {requests: {cpu: 1, memory: 12Gi}, gang: a}, b-old: {requests: {cpu: 2}, gang: b}}
    gangs: {a: {minMember: 1}, b: {minMember: 1}}
    pods: {a-new: {requests: {cpu: 1}, gang: a}, b-new: {requests: {cpu: 1}, gang: b}}
    expect: {pods: {b-new: {node: n1}, a-new: {node: null}}}
