policy: trimaran.target_load_packing
cases:
  # The figures of the first two are those of TestTargetLoadPackingScoring in scheduler-plugins v0.34.7.
  - name: a pod that adds no load, on an idle, a hot and an unknown node
    inputs:
      load_watcher:
        window: {end: 0}
        data:
          NodeMetricsMap:
            idle: {metrics: [{type: CPU, operator: Latest, value: 0}]}
            hot: {metrics: [{type: CPU, operator: Latest, value: 50}]}
    nodes: {idle: &small {allocatable: {cpu: 1, memory: 1Gi}}, hot: *small, unknown: *small}
    pod: {limits: {cpu: 0}}
    expect:
      scores: {idle: {TargetLoadPacking: 40}, hot: {TargetLoadPacking: 33}, unknown: {TargetLoadPacking: 0}}
      notes: [has no reading]
  - name: a node that would be over 100% scores 0
    inputs:
      load_watcher: {window: {end: 0}, data: {NodeMetricsMap: {a: {metrics: [{type: CPU, operator: Latest, value: 30}]}}}}
    nodes: {a: *small}
    pod: {limits: {cpu: 1}}
    expect: {scores: {a: {TargetLoadPacking: 0}}}
  - name: the node that comes closest to the target from below wins
    inputs: {cpu_mean: [{instance: a, value: 0.1}, {instance: b, value: 0.3}, {instance: c, value: 0.31}]}
    nodes: {a: &large {allocatable: {cpu: 10, memory: 1Gi}}, b: *large, c: *large}
    pod: {limits: {cpu: 1}}
    expect: {node: b, scores: {a: {TargetLoadPacking: 70}, b: {TargetLoadPacking: 100}, c: {TargetLoadPacking: 39}}}
  - name: a container counts its limit, else 1.5 times its request, else one cpu; init containers do not count
    inputs: &idle {cpu_mean: [{instance: a, value: 0}]}
    nodes: {a: {allocatable: {cpu: 8, memory: 1Gi}, capacity: {cpu: 10}}}
    pod:
      spec:
        overhead: {cpu: 100m}
        initContainers: [{name: i, restartPolicy: Always, resources: {limits: {cpu: 2}}}]
        containers:
          - {name: a, resources: {requests: {cpu: 100m}, limits: {cpu: 300m}}}
          - {name: b, resources: {requests: {cpu: 400m}}}
          - {name: c}
          - {name: d, resources: {requests: {cpu: 0}}}
    expect: {scores: {a: {TargetLoadPacking: 70}}}
  - name: pods that were bound in the last minute of the readings are added to them
    now: "2026-01-01T00:10:00Z"
    inputs: {cpu_mean: [{instance: a, value: 0.1, time: "2026-01-01T00:09:00Z"}]}
    nodes:
      a:
        <<: *large
        pods: {measured: {age: 120s, limits: {cpu: 4}}, recent: {age: 119s, limits: {cpu: 1}}}
    pod: {limits: {cpu: 1}}
    expect: {scores: {a: {TargetLoadPacking: 85}}}
  - name: a node fills up to the target, even with readings that are newer than the snapshot
    set: {target: 20%}
    inputs: {cpu_mean: [{instance: a, value: 0, time: "2027-01-01T00:00:00Z"}, {instance: b, value: 0}]}
    nodes: {a: *large, b: *large}
    pods: {p1: &one {limits: {cpu: 1}}, p2: *one, p3: *one}
    expect: {pods: {p1: {node: a}, p2: {node: a}, p3: {node: b}}}
  - name: a node without cpu counts as idle
    inputs: {cpu_mean: [{instance: a, value: 0.9}]}
    nodes: {a: {allocatable: {memory: 1Gi}}}
    pod: {}
    expect: {scores: {a: {TargetLoadPacking: 40}}}
