policy: kube.pod_affinity
cases:
  - name: required affinity takes the partner's whole domain
    nodes: &zones
      a1: {labels: {zone: a}}
      b1: {labels: {zone: b}, pods: {db: {labels: {app: db}}}}
      b2: {labels: {zone: b}}
      unlabelled: {}
    pod:
      spec:
        affinity:
          podAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              - &db {topologyKey: zone, labelSelector: {matchLabels: {app: db}}}
    expect: {reasons: {a1: [node(s) didn't match pod affinity rules], b2: []}, rejected: {unlabelled: [InterPodAffinity]}}
  - name: anti-affinity passes a node without the key
    nodes: *zones
    pod: {spec: &shuns_db {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [*db]}}}}
    expect: {reasons: {a1: [], b2: [node(s) didn't match pod anti-affinity rules], unlabelled: []}}
  - name: a bound pod's anti-affinity holds against newcomers
    nodes: {a1: {labels: {zone: a}, pods: {loner: {spec: *shuns_db}}}, b1: {labels: {zone: b}}}
    pod: {labels: {app: db}}
    expect: {node: b1, reasons: {a1: [node(s) didn't satisfy existing pods anti-affinity rules]}}
  - name: a preference is scaled between the worst and the best node
    nodes: *zones
    pod:
      spec:
        affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 5, podAffinityTerm: *db}]}}
    expect: {scores: {a1: {InterPodAffinity: 0}, b2: {InterPodAffinity: 200}}}
