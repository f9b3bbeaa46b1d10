policy: koord.heat
cases:
  - name: a hot node that passes on prod load is pointed out
    set: {prod_thresholds: {cpu: 55%}}
    nodes: {n1: {allocatable: {cpu: 100, memory: 100Gi}, report: {usage: {cpu: 90, memory: 1Gi}}}}
    pod: {requests: {cpu: 2}}
    expect: {node: n1, notes: [a prod pod is tested on prod load alone]}
  - name: a cool node needs no remark
    nodes: {n1: {allocatable: {cpu: 100, memory: 100Gi}, report: {usage: {cpu: 10, memory: 1Gi}}}}
    pod: {requests: {cpu: 2}}
    expect: {node: n1, notes: []}
