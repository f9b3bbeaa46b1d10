apiVersion: batch.volcano.sh/v1alpha1
kind: Job
metadata: {name: urgent}
spec:
  queue: serving
  tasks:
  - name: worker
    replicas: 1
    template:
      spec:
        containers:
        - name: main
          image: app
          resources: {requests: {cpu: "4", memory: 32Gi, nvidia.com/gpu: "1"}, limits: {nvidia.com/gpu: "1"}}
