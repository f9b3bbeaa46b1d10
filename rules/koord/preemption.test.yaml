policy: koord.stock
cases:
  - name: the node whose possible victims have the lower priority wins, however many go
    nodes:
      few: {allocatable: &size {cpu: 2}, pods: {a: {requests: {cpu: 2}, priority: 5}}}
      many: {allocatable: *size, pods: {b: {requests: {cpu: 1}, priority: 1}, c: {requests: {cpu: 1}, priority: 4}}}
    pod: &pod {requests: {cpu: 2}, priority: 10, labels: {koordinator.sh/priority-class: koord-free}}
    expect: {node: many, victims: [default/c, default/b], notes: [may preempt on another node]}
  - name: either label protects a pod
    nodes:
      n1: {allocatable: *size, pods: {a: {requests: {cpu: 2}, labels: {scheduling.koordinator.sh/disable-preemptible: "true"}}}}
      n2: {allocatable: *size, pods: {b: {requests: {cpu: 2}, labels: {quota.scheduling.koordinator.sh/preemptible: "false"}}}}
    pod: *pod
    expect: {node: null}
  - name: a pod may forgo it, and the cost of jobs is named
    nodes: {n1: {allocatable: *size, pods: {a: {requests: {cpu: 2}, labels: {scheduling.koordinator.sh/questioned-object-key: j}}}}}
    pod: {<<: *pod, spec: {preemptionPolicy: Never}}
    expect: {node: null, message: preemptionPolicy=Never, notes: [what it costs to preempt]}
  - name: a pod waits for its victims
    nodes: {n1: {allocatable: *size}}
    cluster:
      - kind: Pod
        metadata: {name: victim, deletionTimestamp: "2026-01-01T00:00:00Z"}
        spec: {nodeName: n1, containers: [&app {name: app, resources: {requests: {cpu: 2}}}]}
        status: {conditions: [{type: DisruptionTarget, status: "True", reason: PreemptionByScheduler}]}
    workloads: [{kind: Pod, metadata: {name: pod}, spec: {priority: 10, containers: [*app]}, status: {nominatedNodeName: n1}}]
    expect: {node: null, message: not eligible due to terminating pod}
