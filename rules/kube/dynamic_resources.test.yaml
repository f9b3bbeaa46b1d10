policy: kube.default
cases:
  - name: a claim is named as not evaluated
    nodes: {n1: {}}
    pod: {spec: {resourceClaims: [{name: gpu}]}}
    expect: {node: n1, notes: [dynamic resource claims (gpu)]}
  - name: every failure message has the plugin's remark
    nodes: {n1: {unschedulable: true}}
    pod: {}
    expect: {message: no new claims to deallocate}
