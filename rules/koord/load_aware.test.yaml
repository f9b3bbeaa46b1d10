policy: koord.load_aware
cases:
  - name: measured load decides between nodes with equal requests
    nodes:
      a-warm: {allocatable: &size {cpu: 10, memory: 10Gi}, report: {usage: {cpu: 4, memory: 4Gi}}}
      b-cool: {allocatable: *size, report: {usage: {cpu: 1, memory: 1Gi}}}
    pod: {requests: {cpu: 2, memory: 5Gi}}  # estimated at 1.7 and 3.5Gi
    expect:
      node: b-cool
      scores: {a-warm: {NodeResourcesFit: 65, LoadAwareScheduling: 34}, b-cool: {NodeResourcesFit: 65, LoadAwareScheduling: 64}}
  - name: it names a reservation, which it does not take off
    nodes: {n1: {allocatable: *size, annotations: {node.koordinator.sh/reservation: '{"reservedCPUs": "0-9"}'}}}
    pod: {requests: {cpu: 1}}
    expect: {node: n1, notes: [the node's reservation]}
