apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: "32", memory: 128Gi, pods: "110"}}
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: node-1}
status:
  updateTime: "2026-05-01T12:00:00Z"
  nodeMetric: {nodeUsage: {resources: {cpu: "2", memory: 8Gi}}}
---
apiVersion: scheduling.sigs.k8s.io/v1alpha1
kind: ElasticQuota
metadata: {name: lab, namespace: lab}
spec: {min: {cpu: "4"}, max: {cpu: "32"}}
---
apiVersion: scheduling.sigs.k8s.io/v1alpha1
kind: ElasticQuota
metadata:
  name: shop
  namespace: shop
  labels: {quota.scheduling.koordinator.sh/allow-lent-resource: "false"}
spec: {min: {cpu: "20"}, max: {cpu: "32"}}
---
apiVersion: v1
kind: Pod
metadata: {name: notebook, namespace: lab}
spec:
  nodeName: node-1
  containers: [{name: app, image: notebook:1, resources: {requests: {cpu: "8"}}}]
status: {phase: Running}
