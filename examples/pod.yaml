apiVersion: v1
kind: Pod
metadata:
  name: web
  namespace: shop
  labels: {app: web}
spec:
  containers:
    - name: web
      image: nginx:1.27
      resources:
        requests: {cpu: "1", memory: 2Gi}
