apiVersion: v1
kind: Pod
metadata: {name: large-1}
spec:
  schedulerName: volcano
  containers:
  - {name: main, image: app, resources: {requests: {cpu: "1", memory: 11Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: large-2}
spec:
  schedulerName: volcano
  containers:
  - {name: main, image: app, resources: {requests: {cpu: "1", memory: 11Gi}}}
