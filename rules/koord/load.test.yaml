policy: koord.load
cases:
  - name: the share is rounded before it meets the threshold
    nodes:  # the pod adds 1.7 cores
      under: {allocatable: &size {cpu: 100, memory: 100Gi}, report: {usage: {cpu: 63790m, memory: 0}}}
      over: {allocatable: *size, report: {usage: {cpu: 63900m, memory: 0}}}
    pod: {requests: {cpu: 2}}
    expect: {node: under, reasons: {over: [node(s) cpu usage exceed threshold]}}
  - name: a batch pod sees whole-node load, with what is in flight
    set: &prod {prod_thresholds: {cpu: 55%}}
    nodes: &mixed
      n1:
        allocatable: *size
        report: {usage: {cpu: 60, memory: 0}, system: {cpu: 6}}
        pods:
          settled: {requests: {cpu: 40}, usage: {cpu: 30}}
          batch: {labels: &batch {koordinator.sh/priority-class: koord-batch}, usage: {cpu: 20}}
          new: {requests: {cpu: 20}, usage: {cpu: 4}, age: 30s}
    pod: {labels: *batch, requests: {kubernetes.io/batch-cpu: 2000}}
    expect: {rejected: {n1: [LoadAwareScheduling]}}  # 75%
  - name: a prod pod sees only prod load
    set: {<<: *prod, score_by_prod_load: true, load_weights: {cpu: 1}}
    nodes: *mixed
    pod: {requests: {cpu: 2}}
    expect: {node: n1, scores: {n1: {LoadAwareScheduling: 51}}}  # 48.7% is used
  - name: an expired report rejects, and an absent one passes with 0
    nodes:
      absent: {allocatable: *size}
      expired: {allocatable: *size, report: {usage: {cpu: 0}, age: 180s}}
      fresh: {allocatable: *size, report: {usage: {cpu: 0}, age: 179s}}
    pod: {}
    expect: {reasons: {expired: [node(s) nodeMetric expired], fresh: []}, scores: {absent: {LoadAwareScheduling: 0}}}
