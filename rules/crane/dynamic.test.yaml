# Crane has no tests of this plugin, so the figures are worked out from its formulas. Scores include the weight of 3.
policy: crane.dynamic
cases:
  - name: each idle share counts by its weight, and recent bindings count against a node
    now: &now "2026-01-01T00:00:00Z"
    nodes:
      a:
        allocatable: &size {cpu: 8, memory: 32Gi}
        annotations: &calm
          cpu_usage_avg_5m: "0.10000,2026-01-01T08:00:00Z"
          cpu_usage_max_avg_1h: "0.20000,2026-01-01T08:00:00Z"
          cpu_usage_max_avg_1d: "0.30000,2026-01-01T08:00:00Z"
          mem_usage_avg_5m: "0.40000,2026-01-01T08:00:00Z"
          mem_usage_max_avg_1h: "0.50000,2026-01-01T08:00:00Z"
          mem_usage_max_avg_1d: "0.61000,2026-01-01T08:00:00Z"
      b: {allocatable: *size, annotations: {<<: *calm, node_hot_value: "2,2026-01-01T07:55:01Z"}}
      c: {allocatable: *size, annotations: {<<: *calm, node_hot_value: "2,2026-01-01T07:55:00Z"}}
      d: {allocatable: *size, annotations: {<<: *calm, node_hot_value: "7,2026-01-01T08:00:00Z"}}
    pod: {}
    expect: {node: a, scores: {a: {Dynamic: 183}, b: {Dynamic: 123}, c: {Dynamic: 183}, d: {Dynamic: 0}}}
  - name: only a fresh, sound reading over its limit rejects a node
    now: *now
    nodes: &mixed
      over: {allocatable: *size, annotations: {cpu_usage_avg_5m: "0.65001,2026-01-01T07:52:01Z"}}
      stale: {allocatable: *size, annotations: {cpu_usage_avg_5m: "0.9,2026-01-01T07:52:00Z"}}
      at-limit: {allocatable: *size, annotations: {cpu_usage_avg_5m: "0.65,2026-01-01T08:00:00Z"}}
      no-limit: {allocatable: *size, annotations: {cpu_usage_max_avg_1d: "0.75,2026-01-01T08:00:00Z"}}
      no-time: {allocatable: *size, annotations: {cpu_usage_avg_5m: "0.9"}}
      negative: {allocatable: *size, annotations: {cpu_usage_avg_5m: "-0.9,2026-01-01T08:00:00Z"}}
    pod: {}
    expect:
      rejected: {over: [Dynamic], at-limit: [], negative: [], no-limit: [], no-time: [], stale: []}
      scores: {at-limit: {Dynamic: 9}, no-limit: {Dynamic: 18}, stale: {Dynamic: 0}, negative: {Dynamic: 0}}
      notes: [no fresh reading]
  - name: the times are in Crane's own zone
    now: *now
    set: {utc_offset: 0}
    nodes: *mixed
    pod: {}
    expect: {rejected: {over: [Dynamic], stale: [Dynamic]}}
  - name: a limit of 0 is no limit, and no weights give no score
    now: *now
    set: {limits: {cpu_usage_avg_5m: 0}, priorities: []}
    nodes: *mixed
    pod: {}
    expect: {scores: {over: {Dynamic: 0}}}
  - name: a reading that has no period is not used
    now: *now
    set: {periods: {mem_usage_avg_5m: 3min}}
    nodes: *mixed
    pod: {}
    expect: {scores: {over: {Dynamic: 0}}}
  - name: a DaemonSet's pod passes
    now: *now
    nodes: {over: {allocatable: *size, annotations: {cpu_usage_avg_5m: "0.9,2026-01-01T08:00:00Z"}}}
    workloads:
      - kind: DaemonSet
        metadata: {name: agent}
        spec:
          selector: {matchLabels: {app: agent}}
          template: {metadata: {labels: {app: agent}}, spec: {containers: [{name: c, image: i}]}}
    expect: {node: over}
