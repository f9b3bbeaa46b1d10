policy: kube.taints
cases:
  - name: a hard taint needs a toleration of its value
    nodes: {ours: {taints: ["team=a:NoSchedule"]}, theirs: {taints: ["team=b:NoExecute"]}}
    pod: {spec: {tolerations: [{key: team, value: a}]}}
    expect: {node: ours, reasons: {theirs: [node(s) had untolerated taint(s)]}}
  - name: soft taints are counted against the worst node
    nodes: {none: {}, one: {taints: ["a:PreferNoSchedule"]}, two: {taints: ["a:PreferNoSchedule", "b:PreferNoSchedule"]}}
    pod: {}
    expect: {scores: {none: {TaintToleration: 300}, one: {TaintToleration: 150}, two: {TaintToleration: 0}}}
