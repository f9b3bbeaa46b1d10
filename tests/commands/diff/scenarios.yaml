# `simulate` with these options. `placed` is every pod that gets a turn, and `expect` is part of the JSON.
# Beyond a sketch's keys, a pod may have an `owner` and a measured `usage`.
a repack lifts only what can move:
  cluster:
    nodes: {a: {}, b: {}}
    pods:
      app: {cpu: 1, at: b}
      job: {cpu: 1, at: b, owner: Job}
      daemon: {at: b, owner: DaemonSet}
      static: {at: b, owner: Node, annotations: {kubernetes.io/config.mirror: x}}
      local: {cpu: 2, memory: 6Gi, at: a, spec: {volumes: [{name: v, hostPath: {path: /data}}]}}
      leaving: {cpu: 7, at: a, leaving: true}
  options: &pack [--repack, -p, kube.default, --set, strategy=most_allocated]
  placed: {app: a, job: a}
  expect: {repack: {before: {nodes_used: 2}, after: {nodes_used: 1}}}
a repack voids nominations, and running pods come before older pending ones:
  cluster: {nodes: {a: {}}, pods: {old: {cpu: 5, day: 1, nominated: a}, runs: {cpu: 5, day: 2, at: a}}}
  options: *pack
  placed: {runs: a, old: null}
usage follows its pod, and unmeasured pods are named:
  cluster:
    nodes: {a: {usage: {cpu: 4}, labels: {karpenter.sh/nodepool: x}}, b: {usage: {cpu: 3}}}
    pods:
      p: {cpu: 1, at: a, usage: {cpu: 3}, owner: ReplicaSet}
      q: {cpu: 1, at: b, usage: {cpu: 2}, owner: ReplicaSet}
      dark: {cpu: 1, at: b}
  options: *pack
  placed: {p: a, q: a, dark: a}
  expect:
    repack:
      label: karpenter.sh/nodepool
      before: {hot_nodes: {}, stacked_replicas: 0, by_label: {"": 1, x: 1}, unmeasured_pods: []}
      after:
        hot_nodes: {a: cpu at 75%}
        unmeasured_pods: [default/dark]
        stacked_replicas: 2
        single_node_workloads: [ReplicaSet default/owner]
age does not override the seeded order:
  cluster:
    nodes: {a: {}, b: {}, c: {}}
    pods: {p: {cpu: 3, at: a, day: 1}, q: {cpu: 3, at: b, day: 2}, r: {cpu: 5, at: a, day: 3}, s: {cpu: 5, at: b, day: 4}}
  options: [--repack, -p, kube.default, --set, strategy=most_allocated, --seeds, 12]
  expect: {repack: {seeds: 12, nodes_used: {least: 2, most: 3}}}
a gang is repacked whole:
  cluster: {nodes: {a: {}}, pods: {g: {cpu: 4, times: 2, group: g, at: a}}, groups: {g: {minMember: 2, phase: Running}}}
  options: [--repack]
  placed: {g-0: a, g-1: a}
  expect: {policies: [volcano.stock]}
a lost node's own pods go with it:
  cluster:
    nodes: {a: {labels: {zone: x}}, b: {labels: {zone: z}}}
    pods:
      app: {cpu: 1, at: a, owner: ReplicaSet}
      other: {cpu: 1, at: b}
      daemon: {at: a, owner: DaemonSet}
      leaving: {at: a, leaving: true}
  options: [--without-nodes, zone=x, -p, kube.default]
  placed: {app: b}
  expect: {summary: {nodes: 1}}
a copy has its own hostname and the DaemonSet pods alone:
  cluster:
    nodes: {a: {labels: {kubernetes.io/hostname: a}, spec: {unschedulable: true}}}
    pods:
      daemon: {cpu: 2, at: a, owner: DaemonSet}
      app: {cpu: 6, at: a}
      pinned: {cpu: 6, spec: {nodeSelector: {kubernetes.io/hostname: a-copy-2}}}
      large: {cpu: 7}
  options: [--add-nodes, a=2, -p, kube.default]
  placed: {pinned: a-copy-2, large: null}
  expect: {summary: {nodes: 3}}
a node is replaced by its copy:
  cluster: {nodes: {a: {labels: {zone: x}}}, pods: {app: {cpu: 1, at: a, owner: ReplicaSet}}}
  options: [--add-nodes, a=1, --without-nodes, zone=x, -p, kube.default]
  placed: {app: a-copy-1}
