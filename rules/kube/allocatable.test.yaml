policy: kube.allocatable
cases:
  - name: the smallest machine wins, however full
    nodes: &machines
      small: {allocatable: {cpu: 4, memory: 8Gi}, running: {cpu: 3}}
      medium: {allocatable: {cpu: 8, memory: 16Gi}}
      large: {allocatable: {cpu: 20, memory: 40Gi}}
    pod: {}
    expect: {node: small, scores: {small: {NodeResourcesAllocatable: 100}, medium: {NodeResourcesAllocatable: 75}}}
  - name: Most turns the scale round
    set: {allocatable_mode: Most}
    nodes: *machines
    pod: {}
    expect: {node: large, scores: {small: {NodeResourcesAllocatable: 0}, medium: {NodeResourcesAllocatable: 25}}}
