policy: gpu.packing
cases:
  - name: a GPU in use is best, and the fuller the better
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
    pod: {annotations: {alibabacloud.com/gpu-milli: "500"}}
    expect: {node: c, scores: {a: {Packing: 25}, b: {Packing: 93}, c: {Packing: 94}}}
  - name: an untouched GPU is better opened on a node in use
    nodes: *nodes
    pod: {annotations: {alibabacloud.com/gpu-count: "1"}}
    expect: {node: b, scores: {a: {Packing: 25}, b: {Packing: 49}, c: {Packing: 49}}}
  - name: a pod without a GPU is not scored
    nodes: *nodes
    pod: {requests: {cpu: 1}}
    expect: {scores: {b: {Packing: null}}}
