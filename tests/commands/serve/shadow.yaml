all:
  shadow: true
  policy: |
    filter Room { require: node.pod_count < 2, reason: "full" }
    score Empty { value: 10 - node.pod_count }
  nodes: {a: {}, b: {}}
  pods: {p: {day: 1}, q: {day: 2}, r: {day: 3}}

stories:
  a tie is agreement:
    steps:
      - {bind: p, to: b}
      - watch
      - wait: 1
      - logs: []
      - shows: {"shadow_bindings_total{verdict=agreed}": 1}
      - counts: {b: [p]}

  a lower score is told by rule:
    steps:
      - {bind: p, to: a}
      - {bind: q, to: a}
      - watch
      - wait: 1
      - logs:
          - message: default/q went to a, but scores 1 less (Empty -1) there, and the policy would choose b
            verdict: scored_lower
            instead: b
            margin: 1
            may_be_sampled: false
      - shows: {"shadow_differences_total{rule=Empty,verdict=scored_lower}": 1}

  a refusal is told apart:
    nodes: {a: {}}
    steps:
      - {bind: p, to: a}
      - {bind: q, to: a}
      - {bind: r, to: a}
      - watch
      - wait: 1
      - logs:
          - message: "default/r went to a, but is refused there (Room: full), and the policy would leave it pending"
            verdict: refused
            reasons: {Room: [full]}
      - counts: {a: [p, q, r]}

  a lower tier:
    policy: |
      tier cool { require: node.name == "a" }
      tier hot { require: true }
    steps:
      - {bind: p, to: b}
      - watch
      - wait: 1
      - logs: [{message: "default/p went to b, but is in the tier hot there, and the policy would choose a"}]
      - shows: {"shadow_differences_total{rule=hot,verdict=scored_lower}": 1}

  a lost tiebreak:
    policy: "tiebreak Last { order_by: [desc(node.name)] }"
    steps:
      - {bind: p, to: a}
      - {bind: q, to: b}
      - watch
      - wait: 1
      - logs: [{verdict: scored_lower, pod: default/p, instead: b}]
      - shows: {"shadow_differences_total{rule=Last,verdict=scored_lower}": 1}

  on over 100 nodes, the best may not have been in the scheduler's sample:
    policy: |
      extends kube.default
      score Last { value: if node.name == "n149" then 100 else 0 }
    nodes: 150
    steps:
      - {bind: p, to: n120}
      - {bind: q, to: n149}
      - watch
      - wait: 1
      - logs: [{verdict: scored_lower, pod: default/p, instead: n149, may_be_sampled: true}]

  unless the scheduler's config scores every node:
    scheduler: |
      extends kube.default
      set sample = 100%
    policy: |
      extends kube.default
      score Last { value: if node.name == "n149" then 100 else 0 }
    nodes: 150
    steps:
      - {bind: p, to: n120}
      - watch
      - wait: 1
      - logs: [{verdict: scored_lower, pod: default/p, instead: n149, may_be_sampled: false}]

  nor does the policy's own sample hide a difference:
    policy: |
      extends kube.default
      score Last { value: if node.name == "n149" then 100 else 0 }
    nodes: 150
    steps:
      - {bind: p, to: n000}
      - watch
      - wait: 1
      - logs: [{verdict: scored_lower, instead: n149}]

  bindings that land out of order are judged in the order of the queue:
    steps:
      - {bind: r, to: a}
      - watch
      - wait: 0.5
      - {bind: p, to: a}
      - {bind: q, to: b}
      - watch
      - wait: 0.5
      - wait: 0.5
      - logs: []
      - shows: {"shadow_bindings_total{verdict=agreed}": 3}

  a deletion does not overtake the bindings before it:
    pods: {old: {at: a}, p: {}}
    steps:
      - {bind: p, to: a}
      - {delete: old}
      - watch
      - logs: [{verdict: scored_lower, pod: default/p}]

  a pod that ends at once is still judged:
    steps:
      - {bind: p, to: a}
      - {change: p, status: {phase: Succeeded}}
      - watch
      - shows: {"shadow_bindings_total{verdict=agreed}": 1}
      - counts: {}

  the pods of other schedulers, and those that name their node, count but are not judged:
    pods: {theirs: {scheduler: other}}
    steps:
      - {bind: theirs, to: a}
      - {create: pinned, at: a}
      - watch
      - wait: 1
      - logs: []
      - shows: {"shadow_bindings_total{verdict=agreed}": 0}
      - counts: {a: [pinned, theirs]}

  what cannot be judged says so:
    steps:
      - {bind: p, to: unknown}
      - watch
      - wait: 1
      - {bind: q, to: a}
      - relist
      - trouble: "nodes: it is being listed"
      - {bind: r, to: a}
      - watch
      - logs:
          - {verdict: not_judged, pod: default/p}
          - {verdict: not_judged, pod: default/q}
          - {verdict: not_judged, pod: default/r}
      - counts: {a: [q, r]}
