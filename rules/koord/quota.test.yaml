policy: koord.stock
cases:
  - name: a max holds though the nodes have room
    nodes: &busy
      n1: {allocatable: {cpu: 10}, pods: {old: &of-a {requests: {cpu: 3}, labels: {quota.scheduling.koordinator.sh/name: a}}}}
    cluster:
      - &quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota, metadata: {name: a}, spec: {max: {cpu: 5}}}
    pod: &higher {<<: *of-a, priority: 1}
    expect:
      node: null
      cause: has 3 cpu in use (old) of its max of 5 cpu, and this pod needs 3 cpu. Raise its max to at least 6 cpu
      notes: [preemption by a pod that its ElasticQuota refuses]
  - name: a quota borrows a min that is idle
    nodes: *busy
    cluster:
      - &a {<<: *quota, spec: {max: {cpu: 10}}}
      - &b {<<: *quota, metadata: {name: b}, spec: &six {min: {cpu: 6}, max: {cpu: 10}}}
    pod: *of-a
    expect: {node: n1}
  - name: unless its owner does not lend
    nodes: *busy
    cluster:
      - *a
      - &keeps {<<: *b, metadata: {name: b, labels: {quota.scheduling.koordinator.sh/allow-lent-resource: "false"}}}
    pod: *of-a
    expect:
      message: "quotaName: a, runtime: cpu:4000m, used: cpu:3000m"
      cause: the min of b, which does not lend, keeps 6 cpu and the nodes have 10 cpu. Give it a min of 6 cpu, and keep the others' within 4 cpu
  - name: that fix works
    nodes: *busy
    cluster: [{<<: *a, spec: *six}, {<<: *keeps, spec: {min: {cpu: 4}, max: {cpu: 10}}}]
    pod: *of-a
    expect: {node: n1}
  - name: without runtime quotas only the max counts
    set: {shares_quotas: false}
    nodes: *busy
    cluster: [*a, *keeps]
    pod: *of-a
    expect: {node: n1}
  - name: what no min claims is shared by weight
    nodes: &empty {n1: {allocatable: {cpu: 12}}}
    cluster:
      - {<<: *a, metadata: {name: a, annotations: {quota.scheduling.koordinator.sh/shared-weight: '{"cpu": 5}'}}}
      - {<<: *b, spec: {max: {cpu: 10}}}
    pods: {a1: *of-a, a2: *of-a, b1: &of-b {requests: {cpu: 8}, labels: {quota.scheduling.koordinator.sh/name: b}}, b2: *of-b}
    expect:
      pods: {a1: {node: n1}, a2: {cause: b has a share of 8 cpu and the nodes have 12 cpu. Raise its min to 6 cpu}, b1: {node: n1}}
  - name: mins that add up to too much shrink in proportion
    nodes: *empty
    cluster: &too-much [{<<: *a, spec: {min: {cpu: 2}, max: {cpu: 10}}}, {<<: *b, spec: {min: {cpu: 14}, max: {cpu: 20}}}]
    pods: &asking {a1: {<<: *of-a, requests: {cpu: 2}}, b1: *of-b, b2: *of-b}
    expect: {pods: {a1: {message: "runtime: cpu:1500m", cause: the min of b holds 10.5 cpu}}}
  - name: unless that is switched off
    set: {scales_mins: false}
    nodes: *empty
    cluster: *too-much
    pods: *asking
    expect: {pods: {a1: {node: n1}}}
  - name: pods in no quota come first
    nodes: {n1: {allocatable: {cpu: 10, memory: 10Gi}, pods: {plain: {requests: {cpu: 11, memory: 3Gi}}}}}
    cluster: [{<<: *a, spec: *six}]
    pod: *of-a
    expect: {message: "runtime: cpu:0m", cause: running pods in no quota use 11 cpu. Add nodes with 4 cpu more}
  - name: and their memory counts twice
    nodes: {n1: {allocatable: {memory: 10Gi, example.com/gpu: 1}, pods: {plain: {requests: {memory: 3Gi}}}}}
    cluster: [{<<: *a, spec: {max: {memory: 10Gi, example.com/gpu: 1}}}]
    pod: {<<: *of-a, requests: {memory: 5Gi}}
    expect: {cause: "of its share of 4Gi, and this pod needs 5Gi; the requests of pods in no quota take 3Gi"}
  - name: a child shares what its parent gets
    nodes: &sibling {n1: {allocatable: {cpu: 20}, pods: {old: *of-b}}}
    cluster: &tree
      - {<<: *a, metadata: {name: top}}
      - {<<: *a, metadata: {name: a, labels: &under {quota.scheduling.koordinator.sh/parent: top}}, spec: {min: {cpu: 3}, max: {cpu: 20}}}
      - {<<: *b, metadata: {name: b, labels: *under}}
    pods: {big: {<<: *of-a, requests: {cpu: 11}}, small: *of-a}
    expect: {pods: {big: {cause: its parent top has 10 cpu to share. Give top a min of at least 11 cpu}, small: {node: n1}}}
  - name: the parent's own use counts only on request
    set: {checks_parent_quotas: true}
    nodes: *sibling
    cluster: *tree
    pod: *of-a
    expect: {node: null, cause: ElasticQuota top has 8 cpu in use}
  - name: a quota that is over in one resource takes no pod
    nodes: *busy
    cluster: [{<<: *a, metadata: {name: a, labels: {quota.scheduling.koordinator.sh/tree-id: t}}, spec: {max: {cpu: 2}}}]
    pod: {labels: {quota.scheduling.koordinator.sh/name: a}}
    expect: {node: null, notes: [separate trees]}
  - name: pods that are not preemptible must fit in the min
    nodes: {n1: {allocatable: {cpu: 10}, pods: {old: &firm {requests: {cpu: 4}, labels: {quota.scheduling.koordinator.sh/preemptible: "false"}}}}}
    cluster: [{<<: *b, metadata: {name: default}}]
    pod: *firm
    expect: {message: Insufficient non-preemptible quotas, cause: such pods use 4 cpu (old). Raise that min to 8 cpu}
  - name: a quota that the snapshot lacks is named
    nodes: *empty
    pod: *of-a
    expect: {node: n1, notes: ["the ElasticQuota a, which is not in the snapshot"]}
  - name: so is its own preemption
    set: {preempts_in_quota: true}
    nodes: {n1: {allocatable: {cpu: 4}, pods: {old: *of-a}}, n2: {allocatable: {cpu: 2}}}
    cluster: [*a]
    pod: *higher
    expect: {notes: [preemption within the pod's ElasticQuota]}
