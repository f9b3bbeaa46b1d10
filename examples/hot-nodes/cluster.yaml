# One node of 100 cores, of which 60 are in use. shop/search was bound 30 s before the report.
apiVersion: v1
kind: Node
metadata: {name: node-1}
status:
  capacity: {cpu: "100", memory: 400Gi}
  allocatable: {cpu: "100", memory: 400Gi, pods: "110", kubernetes.io/batch-cpu: "24000"}
---
apiVersion: v1
kind: Pod
metadata: {name: db, namespace: shop}
spec:
  nodeName: node-1
  containers: [{name: db, image: db, resources: {requests: {cpu: "40"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T09:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: search, namespace: shop}
spec:
  nodeName: node-1
  containers: [{name: search, image: search, resources: {requests: {cpu: "20"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T11:59:30Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: etl, namespace: jobs, labels: {koordinator.sh/qosClass: BE}}
spec:
  nodeName: node-1
  containers: [{name: etl, image: etl, resources: {limits: {kubernetes.io/batch-cpu: "20000"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T09:00:00Z"}]
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: node-1}
status:
  updateTime: "2026-05-01T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: "60", memory: 100Gi}}
    systemUsage: {resources: {cpu: "6", memory: 8Gi}}
  podsMetric:
  - {namespace: shop, name: db, priority: koord-prod, podUsage: {resources: {cpu: "30", memory: 60Gi}}}
  - {namespace: shop, name: search, priority: koord-prod, podUsage: {resources: {cpu: "4", memory: 12Gi}}}
  - {namespace: jobs, name: etl, priority: koord-batch, podUsage: {resources: {cpu: "20", memory: 20Gi}}}
