policy: volcano.binpack
cases:
  - name: a weighted mean of fullness, or 0 if a resource overflows
    set: {binpack_weights: {cpu: 8, memory: 1}}
    nodes:
      a: {allocatable: {cpu: 8, memory: 16Gi}, running: {cpu: 4, memory: 2Gi}, terminating: {cpu: 2, memory: 12Gi}}
      b: {allocatable: {cpu: 8, memory: 16Gi}, running: {cpu: 1, memory: 2Gi}}
    pod: {requests: {cpu: 1, memory: 4Gi}}
    expect: {node: b, scores: {a: {binpack: 0}, b: {binpack: 26.39}}}  # (8 * 2/8 + 6/16) / 9
