# Node busy runs at 88% of its cpu, and calm at 25%.
apiVersion: v1
kind: Node
metadata: {name: busy}
status:
  allocatable: {cpu: "8", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata: {name: calm}
status:
  allocatable: {cpu: "4", memory: 8Gi, pods: "110"}
---
apiVersion: v1
kind: Pod
metadata: {name: encoder}
spec:
  nodeName: busy
  containers:
  - {name: main, image: app, resources: {requests: {cpu: "5", memory: 10Gi}}}
status: {phase: Running}
---
apiVersion: metrics.k8s.io/v1beta1
kind: NodeMetrics
metadata: {name: busy}
timestamp: "2025-06-01T12:00:00Z"
usage: {cpu: "7", memory: 4Gi}
---
apiVersion: metrics.k8s.io/v1beta1
kind: NodeMetrics
metadata: {name: calm}
timestamp: "2025-06-01T12:00:00Z"
usage: {cpu: "1", memory: 4Gi}
