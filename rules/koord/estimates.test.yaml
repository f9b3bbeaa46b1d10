policy: koord.load
cases:
  - name: 85% of the larger of request and limit
    set: {load_weights: {cpu: 1}}
    nodes: &idle {n1: {allocatable: {cpu: 10, memory: 10Gi}, report: {usage: {cpu: 0, memory: 0}}}}
    pod: {requests: {cpu: 1}, limits: {cpu: 4}}
    expect: {scores: {n1: {LoadAwareScheduling: 66}}}
  - name: 250m and 200Mi without either
    nodes: *idle
    pod: {}
    expect: {scores: {n1: {LoadAwareScheduling: 97}}}  # (97 + 98) div 2
  - name: a free pod is expected to use nothing
    nodes: *idle
    pod: {requests: {cpu: 4}, priority: 3000}
    expect: {scores: {n1: {LoadAwareScheduling: 100}}}
