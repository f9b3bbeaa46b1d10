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
  - name: another label can hold the type
    inputs: *list
    set: {price_label: pool}
    nodes: {a: {labels: {pool: large}}}
    pod: {}
    expect: {node: a, notes: []}
