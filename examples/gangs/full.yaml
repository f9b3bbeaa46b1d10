# A job of the queue research that holds every GPU, and needs only one of its pods.
apiVersion: scheduling.volcano.sh/v1beta1
kind: PodGroup
metadata: {name: search}
spec: {queue: research, minMember: 1}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: search-worker-0, annotations: {scheduling.k8s.io/group-name: search}}
spec:
  schedulerName: volcano
  nodeName: gpu-1
  containers:
  - {name: main, image: app, resources: {limits: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "8"}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: search-worker-1, annotations: {scheduling.k8s.io/group-name: search}}
spec:
  schedulerName: volcano
  nodeName: gpu-2
  containers:
  - {name: main, image: app, resources: {limits: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "8"}}}
status: {phase: Running}
---
apiVersion: v1
kind: Pod
metadata: {name: search-worker-2, annotations: {scheduling.k8s.io/group-name: search}}
spec:
  schedulerName: volcano
  nodeName: gpu-3
  containers:
  - {name: main, image: app, resources: {limits: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "8"}}}
status: {phase: Running}
