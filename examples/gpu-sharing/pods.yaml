apiVersion: v1
kind: Pod
metadata:
  name: captions
  annotations: {alibabacloud.com/gpu-milli: "300"}
spec:
  containers:
    - {name: model, image: model:1, resources: {requests: {cpu: "4"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: speech
  annotations: {alibabacloud.com/gpu-milli: "500"}
spec:
  containers:
    - {name: model, image: model:1, resources: {requests: {cpu: "4"}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: vision
  annotations: {alibabacloud.com/gpu-milli: "500"}
spec:
  containers:
    - {name: model, image: model:1, resources: {requests: {cpu: "4"}}}
