policy: volcano.default
cases:
  - name: a job goes by its group's priority class
    nodes: &one {n1: {allocatable: {cpu: 1}}}
    cluster: [{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: urgent}, value: 100}]
    gangs: {a: {minMember: 1}, b: {minMember: 1, priorityClassName: urgent}}
    pods: {a: {requests: {cpu: 1}, gang: a}, b: {requests: {cpu: 1}, gang: b}}
    expect: {pods: {a: {node: null}, b: {node: n1}}}
  - name: a task's annotation wins over its priority
    nodes: *one
    gangs: {job: {minMember: 1}}
    pods:
      a: {requests: {cpu: 1}, gang: job, priority: 5}
      b: {requests: {cpu: 1}, gang: job, priority: 1, annotations: {volcano.sh/task-priority: 9}}
    expect: {pods: {a: {node: null}, b: {node: n1}}}
