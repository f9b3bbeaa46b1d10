apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: pretrain}
spec:
  queue: research
  minAvailable: 5
  tasks:
  - name: worker
    replicas: 5
    template:
      spec:
        containers:
        - {name: main, image: app, resources: {limits: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "4"}}}
---
apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: chat}
spec:
  queue: serving
  minAvailable: 1
  tasks:
  - name: worker
    replicas: 4
    template:
      spec:
        containers:
        - {name: main, image: app, resources: {limits: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "4"}}}
