policy: volcano.stock
cases:
  - name: binpack outweighs the spreading of nodeorder
    nodes:
      empty: {allocatable: &size {cpu: 8, memory: 32Gi}}
      half-full: {allocatable: *size, running: {cpu: 3, memory: 14Gi}}
    pod: {requests: {cpu: 2, memory: 2Gi}}
    expect: {node: half-full}
