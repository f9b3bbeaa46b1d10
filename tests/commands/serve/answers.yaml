all:
  policy: |
    extends kube.default
    filter Half {
      require: node.requested.cpu + pod.requests.cpu <= node.allocatable.cpu div 2
      reason: "node(s) were half full"
    }
  nodes: {a: {cpu: 4}, b: {cpu: 8}}
  pods: {p: {cpu: 1}}

stories:
  only the winner among the offered nodes is given:
    steps:
      - {ask: p, gets: b}
      - {ask: p, among: [a], gets: a}
      - logs:
          - {level: info, event: placed, message: default/p goes to b, pod: default/p, node: b}
          - {node: a}
      - shows: {"answers_total{result=placed,verb=filter}": 2}

  each offered node has its first reason, and no other node has one:
    nodes: {a: {cpu: 4}, b: {cpu: 2}, c: {cpu: 4}, cordoned: {cpu: 1, spec: {unschedulable: true}}, other: {cpu: 1}}
    pods: {p: {cpu: 3}}
    steps:
      - ask: p
        among: [a, b, c, cordoned, new]
        reasons:
          a: &half node(s) were half full
          b: Insufficient cpu
          c: *half
          cordoned: node(s) were unschedulable
          new: &unknown node(s) were not yet known to schedpolicy
      - logs:
          - event: refused
            reasons: {*half : 2, Insufficient cpu: 1, node(s) were unschedulable: 1, *unknown : 1}
      - counts: {}
      - shows: {"answers_total{result=refused,verb=filter}": 1}

  a refusal never preempts:
    nodes: {a: {cpu: 4}}
    pods: {low: {cpu: 2, at: a}, p: {cpu: 1, spec: {priority: 100}}}
    steps: [{ask: p, reasons: {a: *half}}, {counts: {a: [low]}}]

  the pods of other profiles pass, even while it is not in step:
    pods: {theirs: {cpu: 100, scheduler: other}, plain: {cpu: 100, scheduler: null}}
    steps:
      - trouble: it is starting
      - {ask: theirs, among: [b, new, a], gets: [b, new, a]}
      - {ask: theirs, gets: [a, b]}
      - {preempt: plain, victims: {a: [theirs], new: [theirs]}, keeps: [a, new]}
      - logs: [{event: passed, scheduler: other}, {event: passed, scheduler: default-scheduler}]
      - counts: {}
      - shows: {"answers_total{result=passed,verb=filter}": 2, "answers_total{result=passed,verb=preempt}": 1}

  there is no answer while it is not in step:
    steps:
      - trouble: "pods: it is being listed"
      - {ask: p, error: "it is not in step with the cluster (pods: it is being listed)"}
      - {preempt: p, victims: {a: [p]}, error: not in step}
      - counts: {}
      - trouble
      - {ask: p, gets: b}
      - shows: {"answers_total{result=error,verb=filter}": 1, "answers_total{result=error,verb=preempt}": 1}

  a cluster without nodes gets its first:
    nodes: {}
    steps:
      - {node: a}
      - {ask: p, reasons: {a: *unknown}}
      - {preempt: p, victims: {a: [p]}}
      - watch
      - {ask: p, gets: a}

  a node that cannot be read is refused until it can:
    steps:
      - {ask: p, gets: b}
      - put: {apiVersion: v1, kind: Node, metadata: {name: b}, status: {allocatable: {cpu: lots}}}
      - watch
      - {ask: p, among: [b], reasons: {b: &unreadable node(s) had an object that schedpolicy cannot read}}
      - {ask: p, gets: a}
      - {node: b}
      - watch
      - {ask: p, gets: b}

  so is a node with a pod that cannot be read:
    steps:
      - {create: odd, at: b, spec: {containers: 7}}
      - watch
      - {ask: p, among: [b], reasons: {b: *unreadable}}
      - {preempt: p, victims: {b: [odd]}}
      - {delete: odd}
      - watch
      - {ask: p, gets: b}

  a pod that cannot be read fails alone:
    steps:
      - {create: odd, cpu: lots}
      - {ask: odd}
      - logs: [{level: error, event: unanswered, pod: default/odd}]
      - {ask: p, gets: b}

  a score that fails on a node rejects that node:
    policy: "score Odd { value: 100 div (2 - node.pod_count * 2) }"
    pods: {on-a: {at: a}, p: {}}
    steps:
      - {ask: p, among: [a], reasons: {a: "division by zero at test.policy:2"}}
      - {ask: p, gets: b}

  a nominated pod is offered its node alone, and then all:
    pods: {p: {cpu: 3, nominated: a}, q: {cpu: 1, nominated: a}}
    steps:
      - {ask: p, among: [a], reasons: {a: *half}}
      - {ask: p, gets: b}
      - {ask: q, among: [a], gets: a}
      - counts: {a: [q], b: [p]}

  a nominated pod holds its room against pods of no higher priority:
    pods:
      nominee: {cpu: 2, nominated: a, spec: {priority: 10}}
      low: {cpu: 1}
      high: {cpu: 1, spec: {priority: 20}}
    steps:
      - {ask: low, among: [a], reasons: {a: *half}}
      - {ask: high, among: [a], gets: a}

  a nominated pod that is placed is not counted twice:
    pods: {nominee: {cpu: 1, nominated: a}, p: {cpu: 1}}
    steps:
      - {ask: nominee, among: [a], gets: a}
      - {change: nominee, metadata: {labels: {v: "2"}}}
      - watch
      - {ask: p, among: [a], gets: a}

  preemption keeps the nodes that pass without their victims:
    nodes: {a: {cpu: 4}, b: {cpu: 4}, c: {cpu: 4}}
    pods:
      a1: {cpu: 4, at: a}
      b1: {cpu: 2, at: b}
      b2: {cpu: 2, at: b}
      c1: {cpu: 2, at: c}
      c2: {cpu: 2, at: c}
      p: {cpu: 2, spec: {priority: 100}}
    steps:
      - {preempt: p, victims: {a: [a1], b: [b1], c: [c1, c2], new: [a1]}, keeps: [a, c]}
      - logs: [{event: preempt, pod: default/p, kept: 2, offered: 4}]
      - counts: {a: [a1], b: [b1, b2], c: [c1, c2]}

  an assumed pod counts in a preemption, and can be its victim:
    nodes: {a: {cpu: 4}}
    pods: {low: {cpu: 1, at: a}, assumed: {cpu: 1}, p: {cpu: 2, spec: {priority: 100}}}
    steps:
      - {ask: assumed, gets: a}
      - {preempt: p, victims: {a: [low]}}
      - {preempt: p, victims: {a: [low, assumed]}, keeps: [a]}
      - counts: {a: [assumed, low]}

  the victims on one node do not help another:
    policy: "filter Alone { require: sum(n.pod_count for n in cluster.nodes) < 1, reason: \"not alone\" }"
    pods: {a1: {at: a}, b1: {at: b}, p: {spec: {priority: 100}}}
    steps: [{preempt: p, victims: {a: [a1], b: [b1]}}]

  what is assigned is written before the answer:
    policy: &slots |
      filter Room { require: node.pod_count < 2, reason: "full" }
      assign slot {
        when: "slotted" in pod.labels
        value: if any((p.assigned["slot"] ?? "") == "left" for p in node.pods) then "right" else "left"
        annotation: "example.com/slot"
      }
    nodes: {a: {}}
    pods: {p: {labels: {slotted: ""}}, q: {labels: {slotted: ""}, annotations: {own: kept}}}
    steps:
      - {ask: p, gets: a}
      - {has: p, annotations: {example.com/slot: left}}
      - watch
      - {ask: q, gets: a}
      - {has: q, annotations: {example.com/slot: right, own: kept}}
      - {bind: p, to: a}
      - watch
      - {ask: q, gets: a}
      - {has: q, annotations: {example.com/slot: right, own: kept}}

  an assignment that fails leaves nothing behind:
    policy: "assign slot { value: text(1 div node.pod_count), annotation: \"example.com/slot\" }"
    steps:
      - {ask: p}
      - logs: [{event: unanswered, pod: default/p}]
      - counts: {}
      - shows: {assumed_pods: 0}

  an annotation that nothing assigned is removed, and other pods are not written to:
    policy: *slots
    pods: {p: {annotations: {example.com/slot: left}}, q: {}}
    steps: [{ask: p, gets: a}, {has: p}, {refuse: patch}, {ask: q, gets: a}]

  a pod that cannot be annotated is not placed:
    policy: *slots
    pods: {p: {labels: {slotted: ""}}}
    steps:
      - refuse: patch
      - {ask: p, error: "it cannot annotate the pod: pods is forbidden: cannot patch"}
      - counts: {}
      - logs: [{event: unanswered}]

  a successor does not get its predecessor's annotation:
    policy: *slots
    pods: {p: {labels: {slotted: ""}}}
    steps: [{remember: p}, {delete: p}, {create: p}, {ask: p}, {has: p}, {counts: {}}]

  field reads the pod of the request, and the nodes of the watch:
    policy: |
      filter Host {
        require: (field(pod, "spec.hostname") as text) == (field(node, "spec.providerID") as text)
        if_missing: "fail"
        reason: "another host"
      }
    nodes: {a: {spec: {providerID: one}}, b: {spec: {providerID: two}}}
    steps:
      - {create: q, spec: {hostname: two}}
      - {ask: q, gets: b}
      - {node: b, spec: {providerID: three}}
      - watch
      - {ask: q, reasons: {a: another host, b: another host}}

  what is not evaluated is said once:
    policy: "note Blind { when: true, text: \"the weather\", level: \"not_evaluated\" }"
    steps:
      - {ask: p, gets: a}
      - {ask: p, gets: a}
      - logs: [{level: warning, message: "not evaluated: the weather"}, {event: placed}, {event: placed}]
