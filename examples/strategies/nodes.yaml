# Seven nodes with 2Gi a core. One pod on each stands for all that runs there.
apiVersion: v1
kind: NodeList
items:
  - {metadata: {name: a}, status: {allocatable: {cpu: "4", memory: 8Gi, pods: "110"}}}
  - {metadata: {name: b}, status: {allocatable: {cpu: "8", memory: 16Gi, pods: "110"}}}
  - {metadata: {name: c}, status: {allocatable: {cpu: "32", memory: 64Gi, pods: "110"}}}
  - {metadata: {name: d}, status: {allocatable: {cpu: "16", memory: 32Gi, pods: "110"}}}
  - {metadata: {name: e}, status: {allocatable: {cpu: "64", memory: 128Gi, pods: "110"}}}
  - {metadata: {name: f}, status: {allocatable: {cpu: "48", memory: 96Gi, pods: "110"}}}
  - {metadata: {name: g}, status: {allocatable: {cpu: "24", memory: 48Gi, pods: "110"}}}
---
apiVersion: v1
kind: PodList
items:
  - metadata: {name: on-b}
    spec: {nodeName: b, containers: [{name: app, resources: {requests: {cpu: "5", memory: 10Gi}}}]}
  - metadata: {name: on-c}
    spec: {nodeName: c, containers: [{name: app, resources: {requests: {cpu: "28", memory: 56Gi}}}]}
  - metadata: {name: on-e}
    spec: {nodeName: e, containers: [{name: app, resources: {requests: {cpu: "38", memory: 76Gi}}}]}
  - metadata: {name: on-f}
    spec: {nodeName: f, containers: [{name: app, resources: {requests: {cpu: "12", memory: 24Gi}}}]}
  - metadata: {name: on-g}
    spec: {nodeName: g, containers: [{name: app, resources: {requests: {cpu: "16", memory: 32Gi}}}]}
