policy: koord.evict
cases:
  - name: a dip in published batch-cpu evicts until 80% is covered
    set: {evict_by: allocatable, satisfaction_lower: 60%, satisfaction_upper: 80%}
    nodes:
      n1:
        allocatable: {cpu: 32, memory: 100Gi, kubernetes.io/batch-cpu: 2000}
        report: {usage: {cpu: 18600m, memory: 10Gi}}
        pods:
          be-1: &be
            labels: {koordinator.sh/qosClass: BE}
            requests: {kubernetes.io/batch-cpu: 2000}
            usage: {cpu: 1900m}
            priority: 5001
          be-2: {<<: *be, priority: 5002}
          be-3: {<<: *be, priority: 5003}
          be-4: {<<: *be, priority: 5004}
          be-5: {<<: *be, priority: 5005}
          be-6: {<<: *be, priority: 5006}
    expect: {evictions: {n1: {BECPUEvict: [be-1, be-2, be-3, be-4]}}}  # to release 7600m
  - name: memory is evicted from 70% down to 68%, the largest first
    nodes:
      at-70:
        allocatable: {cpu: 8, memory: 100Gi}
        report: {usage: {cpu: 1, memory: 70Gi}}
        pods: {small: {<<: *be, usage: {memory: 1Gi}}, large: {<<: *be, usage: {memory: 3Gi}}}
      at-69:
        allocatable: {cpu: 8, memory: 100Gi}
        report: {usage: {cpu: 1, memory: 69Gi}}
        pods: {safe: {<<: *be, usage: {memory: 3Gi}}}
    expect: {evictions: {at-70: {BEMemoryEvict: [large]}, at-69: {BEMemoryEvict: []}}}
