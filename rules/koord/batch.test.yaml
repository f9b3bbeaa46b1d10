policy: koord.batch
cases:
  - name: a pod without metrics is charged its request
    nodes: &starting
      n1:
        allocatable: {cpu: 32, memory: 100Gi}
        report: {usage: {cpu: 7200m, memory: 15Gi}, system: {cpu: 2, memory: 5Gi}}
        pods:
          settled: {requests: {cpu: 8, memory: 20Gi}, usage: {cpu: 5200m, memory: 10Gi}}
          starting: {requests: {cpu: 10}, age: 20s}
    # 19.2 - 2 - 5.2 - 10 cores, and 65 - 5 - 10 Gi.
    expect: {capacity: {n1: {kubernetes.io/batch-cpu: 2cpu, kubernetes.io/batch-memory: 50Gi}}}
  - name: warm-up holds back only a share of it
    set: {warmup: 5min, warmup_weight: 30%}
    nodes: *starting
    expect: {capacity: {n1: {kubernetes.io/batch-cpu: 9cpu}}}
  - name: the other calculations charge requests
    set: {cpu_calculation: maxUsageRequest, memory_calculation: request}
    nodes: *starting
    # 19.2 - 2 - 8 - 0 cores, and 65 - 20 Gi.
    expect: {capacity: {n1: {kubernetes.io/batch-cpu: 9200m, kubernetes.io/batch-memory: 45Gi}}}
  - name: a ceiling caps it
    set: {batch_memory_ceiling: 25%}
    nodes: *starting
    expect: {capacity: {n1: {kubernetes.io/batch-memory: 25Gi}}}
