# `measure` is a round of usage, and `wakes` is one after which just these pods are woken.
all:
  policy: |
    extends kube.default
    filter Cool {
      when: now - node.measured_at < 3min
      require: node.usage.cpu <= 4000m
      if_missing: "fail"
      reason: "hot"
    }
  nodes: {a: {usage: {cpu: 6}}, b: {usage: {cpu: 6}}}
  pods: {p: {cpu: 1}}

stories:
  a pod is woken once, when a node cools:
    steps:
      - {ask: p, reasons: {a: hot, b: hot}}
      - wakes: []
      - {has: p}
      - {node: b, usage: {cpu: 1}}
      - wakes: [p]
      - {has: p, conditions: [SchedpolicyRetry]}
      - wakes: []
      - shows: {wakes_total: 1, refused_pods: 0}
      - {ask: p, gets: b}

  a node that was not offered wakes nobody:
    steps:
      - {ask: p, among: [a], reasons: {a: hot}}
      - {node: b, usage: {cpu: 1}}
      - wakes: []

  nor does one whose room is held for a nominated pod:
    nodes: {a: {usage: {cpu: 1}}}
    pods: {p: {cpu: 1}, nominee: {cpu: 8, nominated: a}}
    steps:
      - {ask: p, reasons: {a: Insufficient cpu}}
      - wakes: []
      - {delete: nominee}
      - watch
      - wakes: [p]

  a node that was unknown wakes the pod:
    steps:
      - {node: c, usage: {cpu: 1}}
      - {ask: p, among: [c]}
      - watch
      - wakes: [p]

  pods that wait no longer are forgotten:
    pods: {bound: {}, deleted: {}, placed: {}, succeeded: {}}
    steps:
      - {ask: bound}
      - {ask: deleted}
      - {ask: placed}
      - {ask: succeeded}
      - shows: {refused_pods: 4}
      - {bind: bound, to: a}
      - {delete: deleted}
      - {delete: succeeded}
      - {create: succeeded}
      - {node: b, usage: {cpu: 1}}
      - watch
      - measure
      - {ask: placed, gets: b}
      - wakes: []
      - shows: {refused_pods: 0}

  a pod that may not preempt is woken when it may:
    pods: {low: {cpu: 8, at: a}, p: {cpu: 1, spec: {priority: 100}}}
    steps:
      - {preempt: p, victims: {a: [low]}}
      - wakes: []
      - {node: a, usage: {cpu: 1}}
      - wakes: [p]

  a pod that still waits after its victims have gone is woken, once:
    nodes: {a: {usage: {cpu: 1}}}
    pods: {low: {cpu: 8, at: a}, p: {cpu: 8, spec: {priority: 100}}}
    steps:
      - {preempt: p, victims: {a: [low]}, keeps: [a]}
      - wakes: []
      - {delete: low}
      - watch
      - wakes: [p]
      - wakes: []

  a pod that is placed after its victims have gone is not woken:
    nodes: {a: {usage: {cpu: 1}}}
    pods: {low: {cpu: 8, at: a}, p: {cpu: 1, spec: {priority: 100}}}
    steps:
      - {preempt: p, victims: {a: [low]}, keeps: [a]}
      - {delete: low}
      - watch
      - {ask: p, gets: a}
      - wakes: []

  a waking that is refused is told once, and tried again:
    steps:
      - {ask: p}
      - {node: b, usage: {cpu: 1}}
      - refuse: patch
      - wakes: []
      - wakes: []
      - allow
      - wakes: [p]
      - logs: [{event: refused}, {level: error, event: wake-failed, pod: default/p}, {event: woken}]

  a round that fails keeps the readings, and the policy judges their age:
    steps:
      - {refuse: list, path: /apis/metrics.k8s.io/v1beta1/nodes, status: 503}
      - {node: b, usage: {cpu: 1}}
      - wait: 60
      - measure
      - measure
      - {ask: p, reasons: {a: hot, b: hot}}
      - shows: {"data_age_seconds{source=nodes.metrics.k8s.io}": 60, "api_errors_total{kind=NodeMetrics}": 2}
      - wait: 120
      - wakes: [p]
      - allow
      - measure
      - logs: [{level: warning, event: usage}, {event: refused}, {event: woken}, {level: info, event: usage}]

  without a metrics server, if_missing decides:
    nodes: {a: {}}
    steps:
      - logs: [{level: warning, message: "cannot read nodes.metrics.k8s.io: it is not installed"}]
      - {ask: p, reasons: {a: hot}}
      - shows: {"data_age_seconds{source=nodes.metrics.k8s.io}": .inf}
      - {node: a, usage: {cpu: 1}}
      - wakes: [p]

  a bad reading costs only its own node:
    nodes: {a: {usage: {cpu: 1}}, b: {usage: {cpu: 6}}, c: {usage: {cpu: 6}}}
    steps:
      - {node: a, usage: {cpu: lots}}
      - {node: c, usage: {cpu: 1}}
      - measure
      - {ask: p, among: [a, b], reasons: {a: hot, b: hot}}
      - {ask: p, gets: c}
      - logs: [{level: warning, event: bad-object, kind: NodeMetrics}, {event: refused}, {event: placed}]

  a reading of the wrong form is told too:
    nodes: {a: {usage: {cpu: 1}}, b: {usage: {cpu: 1}}}
    steps:
      - put: {apiVersion: metrics.k8s.io/v1beta1, kind: NodeMetrics, metadata: {name: a}, usage: [1]}
      - measure
      - {ask: p, gets: b}
      - logs: [{level: warning, event: bad-object, kind: NodeMetrics}, {event: placed}]

  a node keeps its reading when it changes:
    nodes: {a: {usage: {cpu: 1}}}
    steps: [{node: a, labels: {v: "2"}}, watch, {ask: p, gets: a}]
