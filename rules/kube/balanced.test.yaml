policy: kube.balanced
cases:
  - name: half the gap between two fractions is taken off
    nodes:
      even: {allocatable: {cpu: 4, memory: 4Gi}}
      skewed: {allocatable: {cpu: 4, memory: 4Gi}, running: {cpu: 2}}  # 3/4 and 1/4
    pod: {requests: {cpu: 1, memory: 1Gi}}
    expect:
      scores: {even: {NodeResourcesBalancedAllocation: 100}, skewed: {NodeResourcesBalancedAllocation: 75}}
  - name: three resources go by their standard deviation
    set: {balanced_resources: ["cpu", "memory", "nvidia.com/gpu"]}
    nodes: {n1: {allocatable: {cpu: 4, memory: 4Gi, nvidia.com/gpu: 1}}}
    pod: {requests: {cpu: 1, memory: 1Gi, nvidia.com/gpu: 1}}  # 1/4, 1/4 and 1 deviate by 0.354
    expect: {scores: {n1: {NodeResourcesBalancedAllocation: 64}}}
  - name: a pod that requests neither resource is not scored
    nodes: {n1: {allocatable: {cpu: 4, memory: 4Gi}}}
    pod: {}
    expect: {node: n1, scores: {n1: {NodeResourcesBalancedAllocation: null}}}
