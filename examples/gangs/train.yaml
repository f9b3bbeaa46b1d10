apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: train}
spec:
  queue: research
  minAvailable: 8
  tasks:
  - name: worker
    replicas: 8
    template:
      spec:
        containers:
        - {name: main, image: app, resources: {limits: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "3"}}}
