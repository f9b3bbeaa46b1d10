# Each story is played with the watch at every place that it can have reached at each request. It always `ends` with
# these pods on the nodes, of which so many are `assumed`. If it `is_steady`, that holds from the last request on.
all:
  policy: "filter Room { require: node.pod_count < 1, reason: \"full\" }"
  nodes: {a: {}, b: {}}

stories:
  bound:
    steps: [{create: p}, {change: p, metadata: {labels: {v: "2"}}}, {ask: p, gets: a}, {bind: p, to: a}]
    ends: {a: [p]}
    is_steady: true

  bound to another node:
    steps: [{create: p}, {ask: p, gets: a}, {bind: p, to: b}]
    ends: {b: [p]}

  finished:
    steps: [{create: p}, {ask: p, gets: a}, {bind: p, to: a}, {change: p, status: {phase: Succeeded}}]
    ends: {}
    has_finished: true

  deleted:
    steps: [{create: p}, {ask: p, gets: a}, {delete: p}]
    ends: {}

  deleted before the request:
    steps: [{create: p}, {remember: p}, {delete: p}, {ask: p}]
    ends: {}

  bound before the request:
    steps: [{create: p}, {remember: p}, {bind: p, to: b}, {ask: p}]
    ends: {b: [p]}

  changed before the request:
    steps: [{create: p}, {remember: p}, {change: p, metadata: {labels: {v: "2"}}}, {ask: p, gets: a}]
    ends: {a: [p]}
    assumed: 1
    is_steady: true

  asked about twice:
    steps: [{create: p}, {ask: p, gets: a}, {ask: p, gets: a}, {ask: p, among: [b], gets: b}]
    ends: {b: [p]}
    assumed: 1
    is_steady: true

  failed:
    steps: [{create: p}, {ask: p, gets: a}, {fail: p, message: no volume}]
    ends: {}

  failed and tried again:
    steps: [{create: p}, {ask: p, gets: a}, {fail: p, message: no volume}, {ask: p, gets: a}]
    ends: {a: [p]}
    assumed: 1
    is_steady: true

  failed in two ways before the request:
    steps:
      - {create: p}
      - {fail: p, message: one}
      - {fail: p, message: two}
      - {ask: p, gets: a}
      - {change: p, metadata: {labels: {v: "2"}}}
    ends: {a: [p]}
    assumed: 1
    is_steady: true

  failed in another way than before:
    steps: [{create: p}, {fail: p, message: one}, {ask: p, gets: a}, {fail: p, message: two}]
    ends: {}

  a successor of a bound pod:
    steps: [{create: p}, {ask: p, gets: a}, {bind: p, to: a}, {delete: p}, {create: p}, {ask: p, gets: a}]
    ends: {a: [p]}
    assumed: 1
    is_steady: true

  a successor of a pod that was never asked about:
    steps: [{create: p, at: b}, {delete: p}, {create: p}, {ask: p, gets: a}, {bind: p, to: a}]
    ends: {a: [p]}
    is_steady: true

  a successor that is refused at first:
    steps: [{create: p}, {delete: p}, {create: p}, {ask: p, among: [], reasons: {}}, {ask: p, gets: a}]
    ends: {a: [p]}
    assumed: 1
    is_steady: true

  a request about the predecessor:
    steps: [{create: p}, {remember: p}, {delete: p}, {create: p, at: b}, {ask: p}]
    ends: {b: [p]}
