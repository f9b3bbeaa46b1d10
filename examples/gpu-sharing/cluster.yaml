# One node with two GPUs, which have 600 and 800 thousandths free.
apiVersion: v1
kind: Node
metadata:
  name: gpu-a
status:
  allocatable: {cpu: "32", memory: 128Gi, pods: "110", alibabacloud.com/gpu-count: "2"}
---
apiVersion: v1
kind: Pod
metadata:
  name: search
  namespace: default
  annotations: {alibabacloud.com/gpu-milli: "400", alibabacloud.com/gpu-index: "0"}
spec:
  nodeName: gpu-a
  containers:
    - {name: model, image: model:1, resources: {requests: {cpu: "4"}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata:
  name: ranking
  namespace: default
  annotations: {alibabacloud.com/gpu-milli: "200", alibabacloud.com/gpu-index: "1"}
spec:
  nodeName: gpu-a
  containers:
    - {name: model, image: model:1, resources: {requests: {cpu: "4"}}}
status: {phase: Running}
