apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  schedulerName: volcano
  containers:
  - {name: main, image: app, resources: {requests: {cpu: "1", memory: 4Gi}}}
