policy: koord.stock
cases:
  - name: a gang waits until it has enough pods
    nodes: &two {n1: {allocatable: {cpu: 2}}}
    pods:
      a: &member
        requests: {cpu: 1}
        annotations: &three {gang.scheduling.koordinator.sh/name: g, gang.scheduling.koordinator.sh/min-available: "3"}
      b: *member
    expect: {pods: {a: {node: null, cause: gang default/g has 2 of the 3 pods that it needs}}}
  - name: a gang that falls short gives its room back, in either mode
    nodes: *two
    pods:
      a: &lenient {requests: {cpu: 1}, annotations: {<<: *three, gang.scheduling.koordinator.sh/mode: NonStrict}}
      b: *lenient
      c: *lenient
      other: {requests: {cpu: 2}}
    expect: {pods: {a: {node: null, cause: has room for 2 of the 3 pods}, other: {node: n1}}}
  - name: a pod beyond the minimum may never be tried
    nodes: {n1: {allocatable: {cpu: 4}}}
    pods: {a: *member, b: *member, c: *member, d: *member}
    expect: {pods: {c: {node: n1}, d: {node: n1, notes: [whether the pod is tried]}}}
  - name: one bound pod satisfies it for good
    nodes: &started {n1: {allocatable: {cpu: 2}, pods: {old: *member}}}
    pod: *member
    expect: {node: n1}
  - name: with waiting-and-running, bound pods count towards the minimum
    set: {match_policy: waiting-and-running}
    nodes: {n1: {allocatable: {cpu: 3}, pods: {old: *member}}}
    pods: {a: *member, b: *member}
    expect: {pods: {a: {node: n1}, b: {node: n1}}}
  - name: with only-waiting they do not
    set: {match_policy: only-waiting}
    nodes: {n1: {allocatable: {cpu: 3}, pods: {old: *member}}}
    pods: {a: *member, b: *member}
    expect: {pods: {a: {node: null, cause: has room for 2 of the 3 new pods}}}
  - name: the gangs of a group bind together
    nodes: *two
    cluster: &groups
      - &group
        apiVersion: scheduling.sigs.k8s.io/v1alpha1
        kind: PodGroup
        metadata: {name: ps, annotations: &both {gang.scheduling.koordinator.sh/groups: '["default/ps", "default/worker"]'}}
        spec: {minMember: 1}
      - {<<: *group, metadata: {name: worker, annotations: *both}}
    pods:
      ps: {requests: {cpu: 1}, labels: {pod-group.scheduling.sigs.k8s.io: ps}}
      worker: {requests: {cpu: 2}, labels: {pod-group.scheduling.sigs.k8s.io: worker}}
    expect: {pods: {ps: {node: null, cause: the gang default/worker has room for 0 of the 1}}}
  - name: a pod waits for the PodGroup that it names
    nodes: *two
    cluster: *groups
    pod:
      labels: {pod-group.scheduling.sigs.k8s.io: absent}
      annotations: {scheduling.koordinator.sh/network-topology-selector: a}
    expect: {node: null, cause: gang default/absent has no PodGroup, notes: [network topology]}
