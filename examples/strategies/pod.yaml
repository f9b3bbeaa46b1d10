apiVersion: v1
kind: Pod
metadata:
  name: job
  annotations: {schedpolicy/strategy: best_fit}  # only kube.per_pod reads this
spec:
  containers:
    - name: job
      image: job:1.0
      resources:
        requests: {cpu: "2", memory: 4Gi}
