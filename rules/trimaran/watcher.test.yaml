policy: trimaran.load_variation_risk_balancing
cases:
  - name: load-watcher's answer is read as it comes
    inputs:
      load_watcher:
        timestamp: 1767225600
        window: {duration: 15m, start: 1767224700, end: 1767225600}
        source: Prometheus
        data:
          NodeMetricsMap:
            a:
              metrics:
                - {name: "instance:node_cpu:ratio", type: CPU, operator: AVG, rollup: 15m, value: 30}
                - {name: "instance:node_cpu:ratio", type: CPU, operator: STD, rollup: 15m, value: 10}
                - {name: kepler_node_core_joules_total, type: Energy, operator: AVG, rollup: 15m, value: 9000}
              tags: {}
              metadata: {dataCenter: ""}
            b: {tags: {}}
      cpu_mean: [{instance: a, value: 1}, {instance: b, value: 0}]
    nodes: &nodes {a: {allocatable: {cpu: 1, memory: 1Gi}}, b: {allocatable: {cpu: 1, memory: 1Gi}}}
    pod: {}
    expect: {scores: {a: {LoadVariationRiskBalancing: 80}, b: {LoadVariationRiskBalancing: 0}}}
  - name: without it, Prometheus' fractions serve
    inputs:
      cpu_mean: [{instance: a, value: 0.3}, {instance: b, value: 0.1}]
      cpu_deviation: [{instance: a, value: 0.1}]
      memory_mean: [{instance: a, value: 0.1}, {instance: b, value: 0.6}]
      memory_deviation: [{instance: b, value: 0.2}]
    nodes: *nodes
    pod: {}
    expect: {node: a, scores: {a: {LoadVariationRiskBalancing: 80}, b: {LoadVariationRiskBalancing: 60}}}
  - name: with neither, the answer says what to give
    nodes: *nodes
    pod: {}
    expect: {notes: [no load was given], scores: {a: {LoadVariationRiskBalancing: 0}}}
