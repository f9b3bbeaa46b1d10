policy: kube.spread
cases:
  - name: a hard constraint counts the pod itself, and needs the label
    nodes: &zones
      a: {labels: {zone: a}, pods: {web-1: &web {labels: {app: web}}, web-2: *web}}
      b: {labels: {zone: b}, pods: {web-3: *web}}
      unlabelled: {}
    pod:
      labels: {app: web}
      spec:
        topologySpreadConstraints:
          - &even {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
    expect:
      node: b
      reasons:
        a: [node(s) didn't match pod topology spread constraints]
        unlabelled: [node(s) didn't match pod topology spread constraints (missing required label)]
  - name: a soft constraint scores by the logarithm of the domains
    nodes: *zones
    pod: {labels: {app: web}, spec: {topologySpreadConstraints: [{<<: *even, whenUnsatisfiable: ScheduleAnyway}]}}
    # 2 ln 4 rounds to 3 and ln 4 to 1, so a has 100 * (3 + 1 - 3) div 3.
    expect: {scores: {a: {PodTopologySpread: 66}, b: {PodTopologySpread: 200}, unlabelled: {PodTopologySpread: 0}}}
