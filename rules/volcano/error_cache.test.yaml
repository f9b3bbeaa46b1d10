policy: volcano.default
cases:
  - name: a node that spreading has rejected once stays rejected for that turn
    nodes: &nodes {a: {allocatable: {cpu: 8}}, b: {allocatable: {cpu: 8}}}
    gangs: &gangs {job: {minMember: 4}}
    pods: &pods
      w1: &worker
        requests: {cpu: 1}
        gang: job
        labels: {app: w}
        annotations: {volcano.sh/task-spec: worker}
        spec:
          topologySpreadConstraints:
            - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: w}}}
      w2: *worker
      w3: *worker
      w4: *worker
    expect: {pods: {w1: {outcome: unschedulable}, w4: {rejected: {a: [PredicateErrorCache], b: [PodTopologySpread]}}}}
  - name: without the cache the same gang is placed
    set: {remembers_rejections: false}
    nodes: *nodes
    gangs: *gangs
    pods: *pods
    expect: {pods: {w3: {node: a}, w4: {node: b}}}
