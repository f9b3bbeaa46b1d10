policy: gpu.sharing
cases:
  - name: a part takes the fullest GPU that holds it, and never spans two
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 3}
        pods:
          a-a: {annotations: {alibabacloud.com/gpu-milli: "300", alibabacloud.com/gpu-index: "1"}}
          a-b: {annotations: {alibabacloud.com/gpu-milli: "700", alibabacloud.com/gpu-index: "2"}}
    pods:
      p1: &part {annotations: {alibabacloud.com/gpu-milli: "600"}}
      p2: *part
      p3: *part
    expect:
      pods:
        p1: {assigned: {gpu: "1"}}
        p2: {assigned: {gpu: "0"}}
        p3: {reasons: {a: [Insufficient GPU share]}}
  - name: whole GPUs are the first that are untouched
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 4}
        pods:
          a-a: {annotations: {alibabacloud.com/gpu-milli: "1", alibabacloud.com/gpu-index: "1"}}
    pod: {annotations: {alibabacloud.com/gpu-count: "2"}}
    expect: {assigned: {gpu: 0-2}, notes: []}
  - name: a pod may name the models that it accepts
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 1}
        labels: {alibabacloud.com/gpu-card-model: "T4"}
      b:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 1}
        labels: {alibabacloud.com/gpu-card-model: "P100"}
    pod: {annotations: {alibabacloud.com/gpu-count: "1", alibabacloud.com/gpu-card-model: V100|P100}}
    expect: {node: b, reasons: {a: [node(s) had another model of GPU]}}
  - name: a victim's GPU goes to the pod that preempts it
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 2}
        pods:
          a-a: {priority: 9, annotations: {alibabacloud.com/gpu-count: "1", alibabacloud.com/gpu-index: "0"}}
          a-b: {annotations: {alibabacloud.com/gpu-count: "1", alibabacloud.com/gpu-index: "1"}}
    pod: {priority: 5, annotations: {alibabacloud.com/gpu-milli: "500"}}
    expect: {victims: [a-b], assigned: {gpu: "1"}}
  - name: the annotation of a pod that is still to be placed counts for nothing
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 2}
    pods:
      p1: {annotations: {alibabacloud.com/gpu-count: "1", alibabacloud.com/gpu-index: "1"}}
      p2: {annotations: {alibabacloud.com/gpu-count: "1", alibabacloud.com/gpu-index: "1"}}
    expect: {pods: {p1: {assigned: {gpu: "0"}}, p2: {assigned: {gpu: "1"}}}}
  - name: a demand that cannot be read is refused
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 2}
    pods:
      fraction: {annotations: {alibabacloud.com/gpu-milli: "0.5"}}
      too-much: {annotations: {alibabacloud.com/gpu-milli: "1001"}}
      parts: {annotations: {alibabacloud.com/gpu-count: "2", alibabacloud.com/gpu-milli: "500"}}
      words: {annotations: {alibabacloud.com/gpu-count: "two"}}
    expect:
      pods:
        fraction: &refused {rejected: {a: [GpuAnnotations]}}
        too-much: {message: must be a whole number}
        parts: *refused
        words: *refused
  - name: a running pod whose GPU is not known is named
    nodes:
      a:
        allocatable: {cpu: 64, alibabacloud.com/gpu-count: 2}
        pods:
          a-a: {annotations: {alibabacloud.com/gpu-milli: "500"}}
    pod: *part
    expect: {notes: ["does not name them: a-a"]}
