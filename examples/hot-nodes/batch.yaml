apiVersion: v1
kind: Pod
metadata: {name: report, namespace: jobs, labels: {koordinator.sh/qosClass: BE}}
spec:
  schedulerName: koord-scheduler
  containers: [{name: report, image: report, resources: {limits: {kubernetes.io/batch-cpu: "2000"}}}]
