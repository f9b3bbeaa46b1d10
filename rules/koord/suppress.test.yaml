policy: koord.suppress
cases:
  - name: best-effort pods get what others leave of 65%
    nodes: &nodes
      n1:
        allocatable: {cpu: 100}
        report: {usage: {cpu: 60}}
        pods:
          web: {requests: {cpu: 40}, usage: {cpu: 30}}
          batch: {labels: {koordinator.sh/qosClass: BE}, usage: {cpu: 20}}
      overrun: {allocatable: {cpu: 100}, report: {usage: {cpu: 70}}}
    expect: {capacity: {n1: {be-cpu-budget: 25cpu}, overrun: {be-cpu-budget: -5cpu}}}
  - name: a floor keeps the budget up
    set: {suppress_floor: 10%}
    nodes: *nodes
    expect: {capacity: {overrun: {be-cpu-budget: 10cpu}}}
