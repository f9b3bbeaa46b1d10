policy: volcano.predicates
cases:
  - name: cordons and taints filter, and resources do not
    nodes: {cordoned: {unschedulable: true}, tainted: {taints: ["gpu:NoSchedule"]}, tiny: {allocatable: {cpu: 1}}}
    pod: {requests: {cpu: 2}}
    expect: {node: tiny, rejected: {cordoned: [NodeUnschedulable], tainted: [TaintToleration]}}
