# 500 pods, of which four fill a node.
apiVersion: batch/v1
kind: Job
metadata: {name: render}
spec:
  parallelism: 500
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: render
          image: render:1.0
          resources:
            requests: {cpu: "2", memory: 8Gi}
