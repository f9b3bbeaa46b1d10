policy: volcano.default
cases:
  - name: queues share the cluster by weight
    nodes: {n1: {allocatable: {cpu: 3}}}
    queues: {heavy: {weight: 2}, light: {weight: 1}}
    gangs: {h: {minMember: 1, queue: heavy}, l: {minMember: 1, queue: light}}
    pods: {h1: &h {requests: {cpu: 1}, gang: h}, h2: *h, h3: *h, l1: &l {requests: {cpu: 1}, gang: l}, l2: *l}
    expect: {pods: {h2: {node: n1}, h3: {node: null}, l1: {node: n1}, l2: {node: null}}}
  - name: a capability holds though the cluster has room
    nodes: {n1: {allocatable: {cpu: 8}}}
    queues: {light: {capability: {cpu: 1}}}
    gangs: {l: {minMember: 1, queue: light}}
    pods: {l1: *l, l2: *l}
    expect: {pods: {l1: {node: n1}, l2: {node: null, message: queue light}}}
