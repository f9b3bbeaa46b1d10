policy: koord.numa
cases:
  - name: it scores requests without padding
    nodes: &nodes
      busy: {allocatable: &size {cpu: 10, memory: 10Gi}, pods: {a: {requests: {cpu: 4}}, b: {}}}
      idle: {allocatable: *size}
    pod: &pod {requests: {cpu: 2}}
    expect: {scores: {busy: {NodeNUMAResource: 70}, idle: {NodeNUMAResource: 90}}}
  - name: it can pack
    set: {numa_strategy: most_allocated, numa_weights: {cpu: 3, memory: 1, example.com/gpu: 5}}
    nodes: *nodes
    pod: *pod
    expect: {scores: {busy: {NodeNUMAResource: 45}, idle: {NodeNUMAResource: 15}}}
  - name: a pod that requests nothing scores 0
    nodes: *nodes
    pod: {}
    expect: {scores: {idle: {NodeNUMAResource: 0}}}
  - name: CPU binding and NUMA policies are named
    nodes: {n1: {allocatable: *size, labels: {node.koordinator.sh/numa-topology-policy: SingleNUMANode}}}
    pod: {requests: {cpu: 2}, labels: {koordinator.sh/qosClass: LSR}}
    expect: {notes: [the pod asks for CPUs of its own, the node binds CPUs]}
