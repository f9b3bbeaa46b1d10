policy: gpu.sharing
cases:
  - name: each GPU has free what the pods that name it leave
    nodes:
      a:
        allocatable: {cpu: 8, alibabacloud.com/gpu-count: 4}
        pods:
          part: {requests: {cpu: 1}, annotations: {alibabacloud.com/gpu-milli: "300", alibabacloud.com/gpu-index: "1"}}
          pair: {annotations: {alibabacloud.com/gpu-count: "2", alibabacloud.com/gpu-index: 2-3}}
      none: {allocatable: {cpu: 8}}
    pod: {requests: {cpu: 2}, annotations: {alibabacloud.com/gpu-milli: "700"}}
    expect:
      values:
        free: {a: [1000, 700, 0, 0], none: []}
        chosen: {a: [1]}
        free_cpu: {a: 7000}
        cpu: 2000
        gpus: 1
