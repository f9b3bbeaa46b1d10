# The first two cases take their typical pods and their figures from the unit tests of the paper's simulator,
# hkust-adsl/kubernetes-scheduler-simulator. The others are worked out from the formulas.
policy: gpu.fgd
cases:
  - name: a node without the cpu for any typical pod wastes all that is free
    inputs:
      typical:
        - {cpu: 6000, gpus: 1, share: 465, weight: 0.0933}
        - {cpu: 8000, gpus: 1, share: 440, models: "2080", weight: 0.0915}
        - {cpu: 8000, gpus: 1, share: 475, models: "T4", weight: 0.0876}
        - {cpu: 8000, gpus: 1, share: 440, models: "P100", weight: 0.0872}
        - {cpu: 2000, gpus: 1, share: 465, weight: 0.0868}
        - {cpu: 12000, gpus: 1, share: 900, weight: 0.0865}
        - {cpu: 4000, gpus: 1, share: 900, weight: 0.0843}
        - {cpu: 16000, gpus: 1, share: 678, models: "T4", weight: 0.0836}
        - {cpu: 8000, gpus: 1, share: 500, weight: 0.0829}
        - {cpu: 6000, gpus: 1, share: 511, weight: 0.0811}
        - {cpu: 14000, gpus: 2, share: 1000, models: "2080", weight: 0.0054}
        - {cpu: 4000, gpus: 1, share: 1000, models: "2080", weight: 0.0043}
        - {cpu: 32000, gpus: 2, share: 1000, models: "T4", weight: 0.0043}
        - {cpu: 16000, gpus: 1, share: 1000, models: "V100M16", weight: 0.0040}
        - {cpu: 64000, gpus: 2, share: 1000, weight: 0.0040}
        - {cpu: 10000, gpus: 2, share: 1000, weight: 0.0040}
        - {cpu: 11400, gpus: 1, share: 1000, models: "T4", weight: 0.0036}
        - {cpu: 16000, gpus: 1, share: 1000, models: "T4", weight: 0.0036}
        - {cpu: 4000, gpus: 2, share: 1000, weight: 0.0036}
        - {cpu: 14000, gpus: 2, share: 1000, models: "V100M16", weight: 0.0036}
        - {cpu: 8000, gpus: 4, share: 1000, weight: 0.0036}
        - {cpu: 16000, gpus: 2, share: 1000, weight: 0.0032}
        - {cpu: 2000, gpus: 1, share: 1000, models: "T4", weight: 0.0032}
        - {cpu: 6000, gpus: 1, share: 1000, weight: 0.0032}
        - {cpu: 4000, gpus: 1, share: 1000, weight: 0.0032}
        - {cpu: 5000, gpus: 1, share: 1000, weight: 0.0032}
        - {cpu: 32000, gpus: 4, share: 1000, models: "V100M16", weight: 0.0032}
        - {cpu: 32000, gpus: 2, share: 1000, weight: 0.0032}
        - {cpu: 24000, gpus: 8, share: 1000, models: "2080", weight: 0.0032}
        - {cpu: 40000, gpus: 4, share: 1000, weight: 0.0029}
        - {cpu: 32000, gpus: 8, share: 1000, weight: 0.0029}
        - {cpu: 32000, gpus: 1, share: 1000, models: "T4", weight: 0.0029}
        - {cpu: 16000, gpus: 1, share: 1000, weight: 0.0025}
        - {cpu: 7000, gpus: 1, share: 1000, models: "V100M16", weight: 0.0025}
        - {cpu: 24000, gpus: 1, share: 1000, models: "T4", weight: 0.0025}
    nodes:
      used:
        allocatable: {cpu: 1, alibabacloud.com/gpu-count: 4}
        labels: {alibabacloud.com/gpu-card-model: "1080"}
        pods:
          used-a: {annotations: {alibabacloud.com/gpu-milli: "800", alibabacloud.com/gpu-index: "0"}}
          used-b: {annotations: {alibabacloud.com/gpu-milli: "500", alibabacloud.com/gpu-index: "3"}}
      four:
        allocatable: {cpu: 1, alibabacloud.com/gpu-count: 4}
        labels: {alibabacloud.com/gpu-card-model: "1080"}
      eight:
        allocatable: {cpu: 1, alibabacloud.com/gpu-count: 8}
        labels: {alibabacloud.com/gpu-card-model: "1080"}
    expect: {values: {before: {used: 2566.62, four: 3802.40, eight: 7604.80}}}
  - name: typical pods that want no GPU, or more than is left, could use none of it
    inputs:
      typical:
        - {cpu: 15700, gpus: 1, share: 1000, weight: 0.2869}
        - {cpu: 11900, gpus: 1, share: 1000, weight: 0.1893}
        - {cpu: 11400, gpus: 1, share: 1000, weight: 0.1227}
        - {cpu: 1000, gpus: 0, share: 0, weight: 0.0736}
        - {cpu: 18710, gpus: 1, share: 1000, weight: 0.0485}
        - {cpu: 8200, gpus: 1, share: 1000, weight: 0.0379}
        - {cpu: 16400, gpus: 1, share: 1000, weight: 0.0331}
        - {cpu: 9810, gpus: 1, share: 1000, weight: 0.0197}
        - {cpu: 15200, gpus: 1, share: 1000, weight: 0.0187}
        - {cpu: 11200, gpus: 1, share: 1000, weight: 0.0181}
        - {cpu: 14200, gpus: 1, share: 1000, weight: 0.0176}
        - {cpu: 12000, gpus: 0, share: 0, weight: 0.0165}
        - {cpu: 14900, gpus: 1, share: 1000, weight: 0.0139}
        - {cpu: 60200, gpus: 4, share: 1000, weight: 0.0123}
        - {cpu: 64200, gpus: 8, share: 1000, weight: 0.0107}
        - {cpu: 32200, gpus: 4, share: 1000, weight: 0.0101}
        - {cpu: 17400, gpus: 2, share: 1000, weight: 0.0091}
        - {cpu: 30200, gpus: 2, share: 1000, weight: 0.0069}
        - {cpu: 16000, gpus: 1, share: 1000, weight: 0.0064}
        - {cpu: 15000, gpus: 1, share: 1000, weight: 0.0059}
        - {cpu: 64000, gpus: 8, share: 1000, weight: 0.0053}
        - {cpu: 15000, gpus: 0, share: 0, weight: 0.0053}
        - {cpu: 11910, gpus: 1, share: 1000, weight: 0.0053}
        - {cpu: 120200, gpus: 8, share: 1000, weight: 0.0048}
        - {cpu: 11300, gpus: 1, share: 1000, weight: 0.0037}
        - {cpu: 30000, gpus: 2, share: 1000, weight: 0.0032}
        - {cpu: 9800, gpus: 1, share: 1000, weight: 0.0032}
        - {cpu: 8000, gpus: 1, share: 1000, weight: 0.0032}
        - {cpu: 2000, gpus: 1, share: 1000, weight: 0.0027}
        - {cpu: 2000, gpus: 1, share: 80, weight: 0.0027}
        - {cpu: 1000, gpus: 1, share: 1000, weight: 0.0027}
    nodes:
      empty:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 8}
        labels: {alibabacloud.com/gpu-card-model: "P100"}
      halved:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 8}
        labels: {alibabacloud.com/gpu-card-model: "P100"}
        pods:
          halved-a: {requests: {cpu: 32}, annotations: {alibabacloud.com/gpu-count: "4", alibabacloud.com/gpu-index: "4-5-6-7"}}
    expect: {values: {before: {empty: 887.20, halved: 554.40}}}
  - name: a part goes where it leaves a share that typical pods can use, not to the fullest GPU
    inputs: &halves {typical: [{cpu: 1000, gpus: 1, share: 500, weight: 30}]}
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 2}
        pods:
          a-a: {annotations: {alibabacloud.com/gpu-milli: "400", alibabacloud.com/gpu-index: "0"}}
          a-b: {annotations: {alibabacloud.com/gpu-milli: "200", alibabacloud.com/gpu-index: "1"}}
      b:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 1}
        pods:
          b-a: {annotations: {alibabacloud.com/gpu-milli: "400", alibabacloud.com/gpu-index: "0"}}
    pod: {requests: {cpu: 1}, annotations: {alibabacloud.com/gpu-milli: "300"}}
    expect: {node: a, assigned: {gpu: "1"}, scores: {a: {Fragmentation: 50}, b: {Fragmentation: 42}}}
  - name: a pod without a GPU keeps off the cpu that a GPU needs
    inputs: *halves
    nodes:
      a:
        allocatable: {cpu: 4, alibabacloud.com/gpu-count: 2}
      b:
        allocatable: {cpu: 8, alibabacloud.com/gpu-count: 2}
    pod: {requests: {cpu: 4}}
    expect: {node: b, assigned: {}, scores: {a: {Fragmentation: 11}, b: {Fragmentation: 50}}}
  - name: a pod that asks for nothing scores 100
    inputs: *halves
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 2}
    pod: {}
    expect: {scores: {a: {Fragmentation: 100}}}
