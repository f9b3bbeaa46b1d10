# Most of node a's memory is held by a terminating pod. Node b is nearly empty.
apiVersion: v1
kind: Node
metadata: {name: a}
status:
  allocatable: {cpu: "8", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status:
  allocatable: {cpu: "8", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Pod
metadata: {name: steady}
spec:
  nodeName: a
  containers:
  - {name: main, image: app, resources: {requests: {cpu: "4", memory: 2Gi}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: leaving, deletionTimestamp: "2025-06-01T12:00:00Z"}
spec:
  nodeName: a
  containers:
  - {name: main, image: app, resources: {requests: {cpu: "2", memory: 12Gi}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: small}
spec:
  nodeName: b
  containers:
  - {name: main, image: app, resources: {requests: {cpu: "1", memory: 2Gi}}}
status: {phase: Running}
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: default}
