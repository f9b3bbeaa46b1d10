policy: volcano.capacity
cases:
  - name: a queue may go past what it deserves, up to its capability
    nodes: &nodes {n1: {allocatable: {cpu: 16}}}
    queues: {q: {deserved: {cpu: 1}, capability: {cpu: 4}}}
    gangs: {g: {minMember: 1, queue: q}}
    pods: {g1: &g {requests: {cpu: 2}, gang: g}, g2: *g, g3: *g}
    expect: {pods: {g2: {node: n1}, g3: {message: "queue q has 4 cpu of its 4 cpu, and this needs 2 cpu"}}}
  - name: queues share the capability of their parent, and the lower share goes first
    set: {hierarchy: true}
    nodes: *nodes
    queues: &tree
      root: {}
      team: {capability: {cpu: 6}}
      q: {parent: team, deserved: {cpu: 4}}
      r: {parent: team, deserved: {cpu: 2}}
    gangs: {g: {minMember: 1, queue: q}, h: {minMember: 1, queue: r}}
    pods: {g1: *g, g2: *g, h1: &h {requests: {cpu: 2}, gang: h}, h2: *h}
    expect: {pods: {g2: {node: n1}, h1: {node: n1}, h2: {message: "queue team, which is above r, has 6 cpu of its 6 cpu"}}}
  - name: a job in a queue that has others under it stops them all
    set: {hierarchy: true}
    nodes: *nodes
    queues: *tree
    gangs: {g: {minMember: 1, queue: q}, stray: {minMember: 1, queue: team}}
    pod: *g
    expect: {message: queue team has both a job and queues under it}
  - name: parents that form a circle stop every queue
    set: {hierarchy: true}
    nodes: *nodes
    queues: {q: {}, x: {parent: y}, y: {parent: x}}
    gangs: {g: {minMember: 1, queue: q}}
    pod: *g
    expect: {message: "does not exist, or is under it"}
