apiVersion: v1
kind: Node
metadata: {name: node-a}
status: {allocatable: &size {cpu: "16", memory: 64Gi, pods: "110"}, capacity: *size}
---
apiVersion: v1
kind: Node
metadata: {name: node-b}
status: {allocatable: &size {cpu: "16", memory: 64Gi, pods: "110"}, capacity: *size}
---
apiVersion: v1
kind: Node
metadata: {name: node-c}
status: {allocatable: &size {cpu: "16", memory: 64Gi, pods: "110"}, capacity: *size}
