policy: volcano.default
cases:
  - name: room now beats a tighter fit that is still draining  # volcano-sh/volcano#2107
    nodes:
      n1: {allocatable: {nvidia.com/gpu: 10}, running: {nvidia.com/gpu: 9}}
      n2: {allocatable: {nvidia.com/gpu: 10}, running: {nvidia.com/gpu: 8}, terminating: {nvidia.com/gpu: 2}}
    pod: {requests: {nvidia.com/gpu: 1}}
    expect: {node: n1, tiers: {n1: idle, n2: future}}
