policy: kube.scheduling_gates
cases:
  - name: a gate keeps the pod from every node
    nodes: {n1: {}}
    pods: {plain: {}, gated: {spec: {schedulingGates: [{name: quota}]}}}
    expect:
      pods:
        plain: {node: n1}
        gated: {outcome: unschedulable, message: Scheduling is blocked due to non-empty scheduling gates}
