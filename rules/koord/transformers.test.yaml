policy: koord.room
cases:
  - name: a reservation is taken off the node, unless it only keeps CPUs from being bound
    nodes:
      amount: {allocatable: &size {cpu: 16}, annotations: {node.koordinator.sh/reservation: '{"resources": {"cpu": 12}}'}}
      listed: {allocatable: *size, annotations: {node.koordinator.sh/reservation: '{"reservedCPUs": "0-10,9-11"}'}}
      only-cpus:
        allocatable: *size
        annotations: {node.koordinator.sh/reservation: '{"reservedCPUs": "0-11", "applyPolicy": "ReservedCPUsOnly"}'}
    pod: {requests: {cpu: 5}}
    expect: {node: only-cpus, reasons: {amount: [Insufficient cpu], listed: [Insufficient cpu]}}
  - name: batch resources go by either name, but a reservation hides a node's old one
    nodes:
      hidden:
        allocatable: &old {cpu: 16, koordinator.sh/batch-cpu: 8000}
        annotations: &reserved {node.koordinator.sh/reservation: '{"resources": {"cpu": 1, "kubernetes.io/batch-cpu": 8000}}'}
      new: {allocatable: {cpu: 16, kubernetes.io/batch-cpu: 8000}, annotations: *reserved}
      old: {allocatable: *old}
      taken: {allocatable: *old, pods: {a: {requests: {kubernetes.io/batch-cpu: 7500}}}}
    pod: {requests: {koordinator.sh/batch-cpu: 1000}}
    expect:
      reasons: {hidden: &short [Insufficient kubernetes.io/batch-cpu], new: [], old: [], taken: *short}
  - name: so do devices
    nodes: {new: {allocatable: {koordinator.sh/rdma: 1}}, none: {}, old: {allocatable: {kubernetes.io/rdma: 1}}}
    pod: {requests: {kubernetes.io/rdma: 1}}
    expect: {reasons: {new: [], none: [Insufficient koordinator.sh/rdma], old: []}}
