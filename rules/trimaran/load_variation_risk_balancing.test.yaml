policy: trimaran.load_variation_risk_balancing
cases:
  # The figures of these three are those of TestScore in scheduler-plugins v0.34.7.
  - name: the mean alone, and no reading
    inputs:
      load_watcher:
        window: {end: 0}
        data:
          NodeMetricsMap:
            half:
              metrics:
                - {type: CPU, operator: AVG, value: 50}
            full:
              metrics:
                - {type: CPU, operator: AVG, value: 100}
    nodes: {half: &small {allocatable: {cpu: 1, memory: 1Gi}}, full: *small, unknown: *small}
    pod: {}
    expect:
      scores:
        half: {LoadVariationRiskBalancing: 75}
        full: {LoadVariationRiskBalancing: 50}
        unknown: {LoadVariationRiskBalancing: 0}
      notes: [has no reading]
  - name: the request and the deviation add to the mean
    inputs:
      load_watcher:
        window: {end: 0}
        data:
          NodeMetricsMap:
            a:
              metrics:
                - {type: CPU, operator: AVG, value: 30}
                - {type: CPU, operator: STD, value: 16}
    nodes: {a: *small}
    pod: {requests: {cpu: 200m, memory: 256Mi}}
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 67}
  - name: the worse of cpu and memory counts
    inputs:
      load_watcher:
        window: {end: 0}
        data:
          NodeMetricsMap:
            a:
              metrics:
                - {type: CPU, operator: AVG, value: 40}
                - {type: CPU, operator: STD, value: 16}
                - {type: Memory, operator: AVG, value: 50}
                - {type: Memory, operator: STD, value: 10}
            b:
              metrics:
                - {type: CPU, operator: AVG, value: 80}
                - {type: CPU, operator: STD, value: 20}
                - {type: Memory, operator: AVG, value: 25}
                - {type: Memory, operator: STD, value: 15}
    nodes: {a: *small, b: *small}
    pod: {requests: {cpu: 100m, memory: 512Mi}}
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 45}
        b: {LoadVariationRiskBalancing: 45}
  # Those of the next four are from its TestComputeScore.
  - name: the default margin and sensitivity
    inputs: &usual
      cpu_mean:
        - {instance: a, value: 0.4}
      cpu_deviation:
        - {instance: a, value: 0.36}
    nodes: &one {a: {allocatable: {cpu: 100m}}}
    pod: &tenth {requests: {cpu: 10m}}
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 57}
  - name: readings are kept between 0 and 100%
    set: {sensitivity: 2}
    inputs:
      cpu_mean:
        - {instance: a, value: -0.4}
        - {instance: b, value: 2}
        - {instance: c, value: 0.4}
        - {instance: d, value: 0.4}
      cpu_deviation:
        - {instance: a, value: 0.36}
        - {instance: b, value: 0.36}
        - {instance: c, value: -0.36}
        - {instance: d, value: 1.2}
    nodes: {a: &tiny {allocatable: {cpu: 100m}}, b: *tiny, c: *tiny, d: *tiny}
    pod: *tenth
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 65}
        b: {LoadVariationRiskBalancing: 20}
        c: {LoadVariationRiskBalancing: 75}
        d: {LoadVariationRiskBalancing: 25}
  - name: a sensitivity of 0 ignores the deviation
    set: {sensitivity: 0}
    inputs: *usual
    nodes: *one
    pod: *tenth
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 75}
  - name: a node without the resource scores 0
    inputs: *usual
    nodes: {a: {allocatable: {memory: 1Gi}}}
    pod: {}
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 0}
  # These are our own.
  - name: the margin scales the deviation
    set: {margin: 0.5}
    inputs: *usual
    nodes: *one
    pod: *tenth
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 66}
  - name: the largest init container counts if it asks for more, and so does overhead
    inputs: *usual
    nodes: *one
    pod:
      requests: {cpu: 10m}
      spec: {overhead: {cpu: 4m}, initContainers: [{name: i, restartPolicy: Always, resources: {requests: {cpu: 20m}}}]}
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 50}
  - name: the latest reading stands in for a mean, and memory alone will do
    inputs:
      load_watcher:
        window: {end: 0}
        data:
          NodeMetricsMap:
            a:
              metrics:
                - {type: Memory, operator: Latest, value: 20}
            b:
              metrics:
                - {type: Memory, operator: AVG, value: 40}
                - {type: Memory, operator: Latest, value: 20}
    nodes: {a: *small, b: *small}
    pod: {}
    expect:
      scores:
        a: {LoadVariationRiskBalancing: 90}
        b: {LoadVariationRiskBalancing: 80}
