policy: kube.default
cases:
  - name: a selector needs its label
    nodes: {hdd: {labels: {disk: hdd}}, ssd: {labels: {disk: ssd}}}
    pod: {spec: {nodeSelector: {disk: ssd}}}
    expect: {node: ssd, reasons: {hdd: [node(s) didn't match Pod's node affinity/selector]}}
  - name: preferences are scaled to the best node, and weigh 2
    nodes: {both: {labels: {a: x, b: x}}, one: {labels: {a: x}}, neither: {}}
    pod:
      spec:
        affinity:
          nodeAffinity:
            preferredDuringSchedulingIgnoredDuringExecution:
              - {weight: 10, preference: {matchExpressions: [{key: a, operator: Exists}]}}
              - {weight: 20, preference: {matchExpressions: [{key: b, operator: Exists}]}}
    expect: {scores: {both: {NodeAffinity: 200}, one: {NodeAffinity: 66}, neither: {NodeAffinity: 0}}}
  - name: names that exclude each other refuse the pod
    nodes: {n1: {}, n2: {}}
    pod:
      spec:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - matchFields:
                    - {key: metadata.name, operator: In, values: [n1]}
                    - {key: metadata.name, operator: In, values: [n2]}
    expect: {message: "0/2 nodes are available: pod affinity terms conflict. not found"}
