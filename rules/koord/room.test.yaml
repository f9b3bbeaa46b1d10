policy: koord.stock
cases:
  - name: every score is of the room that the reservation leaves
    nodes:
      plain: {allocatable: {cpu: 10, memory: 10Gi}, report: &idle {usage: {cpu: 0, memory: 0}}}
      reserved:
        allocatable: {cpu: 20, memory: 10Gi}
        annotations: &ten {node.koordinator.sh/reservation: '{"resources": {"cpu": "10"}}'}
        report: *idle
    pod: {requests: {cpu: 4, memory: 2Gi}}
    expect:
      scores:
        plain: &scores {NodeResourcesFit: 70, NodeResourcesBalancedAllocation: 90, LoadAwareScheduling: 75}
        reserved: *scores
  - name: the cause names the annotation
    nodes: {n1: {allocatable: {cpu: 12}, annotations: *ten}}
    pod: {requests: {cpu: 4}}
    expect: {node: null, cause: at most 2 cpu is free on n1. The annotation node.koordinator.sh/reservation holds some back}
  - name: a batch pod is estimated by the old name too
    nodes: {n1: {allocatable: {cpu: 10, memory: 10Gi, kubernetes.io/batch-cpu: 9000}, report: *idle}}
    pod: {requests: {koordinator.sh/batch-cpu: 8000}}
    expect: {reasons: {n1: [node(s) cpu usage exceed threshold]}}
  - name: a malformed reservation is ignored, and named
    nodes: {n1: {allocatable: {cpu: 4}, annotations: {node.koordinator.sh/reservation: '{"reservedCPUs": "x"}'}}}
    pod: {requests: {cpu: 1}}
    expect: {node: n1, notes: ["malformed, and so ignored: node.koordinator.sh/reservation"]}
