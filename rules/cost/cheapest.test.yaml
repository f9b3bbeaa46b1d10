policy: cost.cheapest
cases:
  - name: a large node wins if the pod's share of it is cheaper
    inputs: &list
      prices:
        - {instance_type: small, price: 1}
        - {instance_type: large, price: 3}
        - {instance_type: owned, price: 0}
    nodes:
      a-small: &small {allocatable: {cpu: 4, memory: 16Gi}, labels: {node.kubernetes.io/instance-type: small}}
      b-large: &large {allocatable: {cpu: 16, memory: 64Gi}, labels: {node.kubernetes.io/instance-type: large}}
    pod: &pod {requests: {cpu: 2, memory: 1Gi}}
    expect: {node: b-large, scores: {a-small: {Price: 750, InUse: 0}, b-large: {Price: 1000}}}
  - name: the share is that of the resource of which it takes most
    inputs: *list
    nodes:
      a-large: {<<: *large, allocatable: {cpu: 16, memory: 16Gi}}
      b-small: *small
    pod: {requests: {cpu: 100m, memory: 8Gi}}
    expect: {node: b-small, scores: {a-large: {Price: 330}}}
  - name: a node that is in use wins over a cheaper empty one
    inputs: *list
    nodes: {a-large: *large, b-small: {<<: *small, running: {cpu: 1}}}
    pod: *pod
    expect: {node: b-small, scores: {b-small: {InUse: 3000}}}
  - name: a DaemonSet's pod does not keep a node in use
    inputs: *list
    nodes: {a-small: *small, b-large: *large}
    cluster:
      - kind: Pod
        metadata: {name: logs, ownerReferences: [{kind: DaemonSet, name: logs, controller: true}]}
        spec: {nodeName: a-small, containers: [{name: main, image: logs}]}
    pod: *pod
    expect: {node: b-large, scores: {a-small: {InUse: 0}}}
  - name: a free node wins, and one with no price comes last
    inputs: *list
    nodes:
      a-unknown: {allocatable: {cpu: 4, memory: 16Gi}}
      b-owned: {<<: *small, labels: {node.kubernetes.io/instance-type: owned}}
    pod: *pod
    expect: {node: b-owned, scores: {a-unknown: {Price: 0}, b-owned: {Price: 1000}}, notes: [no row for, no plugin]}
  - name: of two rows for a type, the dearer counts
    inputs: {prices: [{instance_type: small, price: 1}, {instance_type: large, price: 3}, {instance_type: large, price: 8}]}
    nodes: {a-large: *large, b-small: *small}
    pod: *pod
    expect: {node: b-small, scores: {a-large: {Price: 500}}}
