policy: volcano.usage
cases:
  - name: past 80% a node is rejected, and without a reading it passes with 0
    nodes:
      at-limit: {allocatable: &size {cpu: 10, memory: 10Gi}, usage: {cpu: 8, memory: 4Gi}}
      hot: {allocatable: *size, usage: {cpu: 8100m, memory: 1Gi}}
      swollen: {allocatable: *size, usage: {cpu: 1, memory: 9Gi}}
      unmeasured: {allocatable: *size}
    pod: {}
    expect:
      rejected: {hot: [usage], swollen: [usage]}
      scores: {at-limit: {usage: 200}, unmeasured: {usage: 0}}  # 5 * (20 + 60) / 2
  - name: a resource of weight 0 needs no reading
    set: {usage_weights: {cpu: 1, memory: 0}}
    nodes:
      busy: {allocatable: *size, usage: {cpu: 7}}
      calm: {allocatable: *size, usage: {cpu: 1}}
    pod: {}
    expect:
      scores: {busy: {usage: 150}, calm: {usage: 450}}
