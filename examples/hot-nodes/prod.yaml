apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop}
spec:
  schedulerName: koord-scheduler
  containers: [{name: web, image: web, resources: {requests: {cpu: "2"}}}]
