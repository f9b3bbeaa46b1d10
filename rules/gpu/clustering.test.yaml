policy: gpu.clustering
cases:
  - name: a node with only pods of its class beats a mixed one, which beats an empty one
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
    expect: {node: b, scores: {a: {Clustering: 25}, b: {Clustering: 94}, c: {Clustering: 66}}}
  - name: a node with only other classes gets nothing for its pods
    nodes: *nodes
    pod: {annotations: {alibabacloud.com/gpu-count: "1"}}
    expect: {node: c, scores: {a: {Clustering: 25}, b: {Clustering: 19}, c: {Clustering: 66}}}
  - name: a pod without a GPU is not scored
    nodes: *nodes
    pod: {requests: {cpu: 1}}
    expect: {scores: {b: {Clustering: null}}}
