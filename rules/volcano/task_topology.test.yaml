policy: volcano.task_topology
cases:
  - name: each ps gets a worker beside it, and no other ps
    nodes: &nodes {a: {allocatable: {cpu: 8}}, b: {allocatable: {cpu: 8}}}
    gangs:
      job:
        minMember: 4
        annotations: {volcano.sh/task-topology-affinity: "ps,worker", volcano.sh/task-topology-anti-affinity: ps}
    pods: &pods
      j-ps-0: &ps {requests: {cpu: 1}, gang: job, annotations: {volcano.sh/task-spec: ps}}
      j-ps-1: *ps
      j-worker-0: &worker {requests: {cpu: 1}, gang: job, annotations: {volcano.sh/task-spec: worker}}
      j-worker-1: *worker
    expect: {pods: {j-ps-0: {node: a}, j-worker-0: {node: a}, j-ps-1: {node: b}, j-worker-1: {node: b}}}
  - name: a name that is no task switches it off
    nodes: *nodes
    gangs: {job: {minMember: 4, annotations: {volcano.sh/task-topology-anti-affinity: "ps;pss"}}}
    pods: *pods
    expect: {pods: {j-ps-1: {scores: {b: {task-topology: 0}}}}}
