policy: cost.prices
cases:
  - name: every node has a price
    inputs: &list {prices: [{instance_type: small, price: 1}, {instance_type: large, price: 3}]}
    nodes: {a: {labels: {node.kubernetes.io/instance-type: small}}}
    pod: {}
    expect: {node: a, notes: []}
  - name: the types that have no row are named
    inputs: *list
    nodes: {a: {labels: {node.kubernetes.io/instance-type: metal}}, b: {}}
    pod: {}
    expect: {notes: ["no row for (no label), metal"]}
  - name: only the nodes in use cost anything
    inputs: *list
    nodes:
      a: &large {labels: {node.kubernetes.io/instance-type: large}}
      b: *large
      c: {labels: {node.kubernetes.io/instance-type: small}, running: {cpu: 1}}
      d: {}
    pod: {}
    expect: {node: a, measures: {cost: 4}}
  - name: a node in use that has no price is not free
    inputs: *list
    nodes: {a: {running: {cpu: 1}}}
    expect: {measures: {cost: null}}
  - name: another label can hold the type
    inputs: *list
    set: {price_label: pool}
    nodes: {a: {labels: {pool: large}}}
    pod: {}
    expect: {node: a, notes: []}
