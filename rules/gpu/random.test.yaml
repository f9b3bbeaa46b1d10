policy: gpu.random
cases:
  - name: it draws only among the nodes and GPUs that fit
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 1}
        pods:
          a-a: {annotations: {alibabacloud.com/gpu-milli: "600", alibabacloud.com/gpu-index: "0"}}
      b:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 3}
        pods:
          b-a: {annotations: {alibabacloud.com/gpu-milli: "600", alibabacloud.com/gpu-index: "0"}}
          b-b: {annotations: {alibabacloud.com/gpu-milli: "600", alibabacloud.com/gpu-index: "2"}}
    pod: {annotations: {alibabacloud.com/gpu-milli: "500"}}
    expect: {node: b, assigned: {gpu: "1"}, scores: {b: {Random: 100}}}
