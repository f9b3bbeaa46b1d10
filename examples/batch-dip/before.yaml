# The node of cluster.yaml just before shop/search was bound.
apiVersion: v1
kind: Node
metadata: {name: node-1}
status:
  capacity: {cpu: "32", memory: 128Gi}
  allocatable: {cpu: "32", memory: 128Gi, pods: "110", kubernetes.io/batch-cpu: "12000"}
---
apiVersion: slo.koordinator.sh/v1alpha1
kind: NodeMetric
metadata: {name: node-1}
status:
  updateTime: "2026-05-01T12:00:00Z"
  nodeMetric:
    nodeUsage: {resources: {cpu: 18600m, memory: 32Gi}}
    systemUsage: {resources: {cpu: "2", memory: 4Gi}}
  podsMetric:
  - {namespace: shop, name: db, priority: koord-prod, podUsage: {resources: {cpu: 5200m, memory: 16Gi}}}
  - {namespace: jobs, name: etl-1, priority: koord-batch, podUsage: {resources: {cpu: 1900m, memory: 2Gi}}}
  - {namespace: jobs, name: etl-2, priority: koord-batch, podUsage: {resources: {cpu: 1900m, memory: 2Gi}}}
  - {namespace: jobs, name: etl-3, priority: koord-batch, podUsage: {resources: {cpu: 1900m, memory: 2Gi}}}
  - {namespace: jobs, name: etl-4, priority: koord-batch, podUsage: {resources: {cpu: 1900m, memory: 2Gi}}}
  - {namespace: jobs, name: etl-5, priority: koord-batch, podUsage: {resources: {cpu: 1900m, memory: 2Gi}}}
  - {namespace: jobs, name: etl-6, priority: koord-batch, podUsage: {resources: {cpu: 1900m, memory: 2Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: db, namespace: shop}
spec:
  nodeName: node-1
  containers: [{name: main, image: app, resources: {requests: {cpu: "8"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T09:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: etl-1, namespace: jobs, labels: {koordinator.sh/qosClass: BE}}
spec:
  nodeName: node-1
  containers: [{name: main, image: app, resources: {limits: {kubernetes.io/batch-cpu: "2000"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: etl-2, namespace: jobs, labels: {koordinator.sh/qosClass: BE}}
spec:
  nodeName: node-1
  containers: [{name: main, image: app, resources: {limits: {kubernetes.io/batch-cpu: "2000"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: etl-3, namespace: jobs, labels: {koordinator.sh/qosClass: BE}}
spec:
  nodeName: node-1
  containers: [{name: main, image: app, resources: {limits: {kubernetes.io/batch-cpu: "2000"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: etl-4, namespace: jobs, labels: {koordinator.sh/qosClass: BE}}
spec:
  nodeName: node-1
  containers: [{name: main, image: app, resources: {limits: {kubernetes.io/batch-cpu: "2000"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: etl-5, namespace: jobs, labels: {koordinator.sh/qosClass: BE}}
spec:
  nodeName: node-1
  containers: [{name: main, image: app, resources: {limits: {kubernetes.io/batch-cpu: "2000"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T11:00:00Z"}]
---
apiVersion: v1
kind: Pod
metadata: {name: etl-6, namespace: jobs, labels: {koordinator.sh/qosClass: BE}}
spec:
  nodeName: node-1
  containers: [{name: main, image: app, resources: {limits: {kubernetes.io/batch-cpu: "2000"}}}]
status:
  phase: Running
  conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2026-05-01T11:00:00Z"}]
