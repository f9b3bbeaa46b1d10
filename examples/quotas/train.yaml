apiVersion: batch/v1
kind: Job
metadata: {name: train, namespace: lab}
spec:
  parallelism: 3
  template:
    metadata:
      annotations:
        gang.scheduling.koordinator.sh/name: train
        gang.scheduling.koordinator.sh/min-available: "3"
    spec:
      schedulerName: koord-scheduler
      restartPolicy: Never
      containers: [{name: app, image: train:1, resources: {requests: {cpu: "2"}}}]
