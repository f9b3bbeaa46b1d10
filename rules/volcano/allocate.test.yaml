policy: volcano.default
cases:
  - name: tasks go by the number that ends their name
    nodes: {n1: {allocatable: {cpu: 1}}}
    gangs: {job: {minMember: 1}}
    pods: {job-w-10: &task {requests: {cpu: 1}, gang: job}, job-w-2: *task}
    expect: {pods: {job-w-2: {node: n1}, job-w-10: {node: null}}}
  - name: the next search starts past the node that stopped this one
    set: {minimum_nodes: 2, sample: 1%}
    nodes: {n: {count: 6, allocatable: {cpu: 4}}}
    pods: {a: {requests: {cpu: 1}}, b: {requests: {cpu: 1}}}
    expect: {pods: {a: {node: n-0}, b: {node: n-3}}}
