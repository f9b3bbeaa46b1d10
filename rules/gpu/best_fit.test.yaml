policy: gpu.best_fit
cases:
  - name: the node that is left with least wins, and scores run from 0 to 100
    nodes: &nodes
      a:
        allocatable: {cpu: 128, alibabacloud.com/gpu-count: 8}
      b:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 2}
        pods:
          b-a: {requests: {cpu: 4}, annotations: {alibabacloud.com/gpu-milli: "250", alibabacloud.com/gpu-index: "0"}}
      c:
        allocatable: {cpu: 96, alibabacloud.com/gpu-count: 4}
        pods:
          c-a: {requests: {cpu: 8}, annotations: {alibabacloud.com/gpu-count: "1", alibabacloud.com/gpu-index: "0"}}
          c-b: {requests: {cpu: 8}, annotations: {alibabacloud.com/gpu-milli: "400", alibabacloud.com/gpu-index: "1"}}
    pod: {requests: {cpu: 16}, annotations: {alibabacloud.com/gpu-milli: "500"}}
    expect: {node: b, scores: {a: {BestFit: 0}, b: {BestFit: 100}, c: {BestFit: 78}}}
  - name: nodes that are alike all score 0
    nodes: {a: &same {allocatable: {cpu: 8}}, b: *same}
    pod: {requests: {cpu: 1}}
    expect: {scores: {a: {BestFit: 0}, b: {BestFit: 0}}}
