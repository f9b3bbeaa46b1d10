policy: volcano.strategy_fit
cases:
  - name: one resource is packed while another is spread
    set:
      resource_strategies: {cpu: {type: "LeastAllocated", weight: 1}, nvidia.com/*: {type: "MostAllocated", weight: 3}}
    nodes: {n1: {allocatable: {cpu: 4, nvidia.com/gpu: 4}, running: {nvidia.com/gpu: 1}}}
    pod: {requests: {cpu: 1, nvidia.com/gpu: 1}}
    expect: {scores: {n1: {resource-strategy-fit: 562.5}}}  # 1000 * (3/4 + 3 * 2/4) / 4
  - name: a node with a scarce device scores less
    set: {strategy_weight: 0, scarce_weight: 2, scarce_resources: {nvidia.com/gpu: 1}}
    nodes: {gpu: {allocatable: {cpu: 4, nvidia.com/gpu: 1}}, plain: {allocatable: {cpu: 4}}}
    pod: {requests: {cpu: 1}}
    expect: {scores: {gpu: {resource-strategy-fit: 0}, plain: {resource-strategy-fit: 200}}}
  - name: cores are kept for idle devices
    set: {kept_per_device: {nvidia.com/gpu: {cpu: 4, memory: 0}}}
    nodes: {enough: {allocatable: {cpu: 9, nvidia.com/gpu: 2}}, short: {allocatable: {cpu: 8, nvidia.com/gpu: 2}}}
    pod: {requests: {cpu: 1}}
    expect: {rejected: {enough: [], short: [resource-strategy-fit]}}
