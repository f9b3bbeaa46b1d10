- name: a few lines
  policy: |-
    extends: kube.fit
    set: {strategy: best_fit, ignored_groups: [example.com]}
    drop: score NodeResourcesFit
  expect: clean
- name: a unit
  policy: |-
    filter:
      F:
        require: node.allocatable.cpu > 2
  expect:
  - rule: unit-mismatch
    at: main.policy:3
    underlined: node.allocatable.cpu
    message: cannot compare an amount of cpu with a whole number
    help: 'give the unit: `2000m` is 2 cpu'
- name: a folded expression
  policy: |-
    filter:
      F:
        require: >
          node.pod_count > 0 and
          nod.unschedulable
  expect:
  - rule: unknown-name
    at: main.policy:5
    underlined: nod
    message: there is no `nod`
    help: did you mean `node`?
- name: a block with a comment
  policy: |-
    filter:
      F:
        require: | # nod
          nod.unschedulable
  expect:
  - rule: unknown-name
    at: main.policy:4
    underlined: nod
    message: there is no `nod`
    help: did you mean `node`?
- name: escapes in JSON
  policy: '{"filter": {"F": {"require": "node.name == \"\u00e9\" and\nnod.unschedulable"}}}'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: nod
    message: there is no `nod`
    help: did you mean `node`?
- name: a syntax error
  policy: |-
    score:
      S: {value: 1 +}
  expect:
  - rule: syntax
    at: main.policy:2
    underlined: +
    message: expected an expression, found the end
    help: null
- name: a key
  policy: 'extend: kube.default'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: extend
    message: '`policy` has no key `extend`'
    help: did you mean `extends`?
- name: a block without its name
  policy: |-
    filter:
      require: "true"
  expect:
  - rule: wrong-type
    at: main.policy:2
    underlined: '"true"'
    message: '`require` must be a map'
    help: 'write `filter: {Name: {key: value}}`'
- name: blocks as a list
  policy: |-
    filter:
    - name: F
      require: "true"
  expect:
  - rule: wrong-type
    at: main.policy:2
    underlined: |-
      - name: F
        require: "true"
    message: '`filter` must be a map'
    help: 'write `filter: {Name: {key: value}}`'
- name: an empty value
  policy: |-
    filter:
      F:
        require:
  expect:
  - rule: missing-key
    at: main.policy:3
    underlined: require
    message: '`require` has no value'
    help: give one, or remove it
- name: an empty section
  policy: |
    extends: kube.ports
    set:
  expect: clean
- name: an empty string
  policy: |-
    score:
      S: {value: ""}
  expect:
  - rule: syntax
    at: main.policy:2
    underlined: '""'
    message: expected an expression, found the end
    help: null
- name: a key twice
  policy: |-
    extends: kube.fit
    extends: kube.ports
  expect:
  - rule: duplicate-key
    at: main.policy:2
    underlined: extends
    message: '`extends` is given twice'
    help: remove one, or join the two
- name: a number as text keeps its digits
  policy: |-
    param:
      version: {type: text, default: 1.10, require: version == "1.10"}
  expect: clean
- name: a word as text
  policy: |-
    param:
      on: {type: text, default: true}
    filter:
      F: {require: on == "true"}
  expect:
  - rule: wrong-type
    at: main.policy:2
    underlined: 'true'
    message: '`on` must be text, but this is true or false'
    help: 'put it in quotes: `"true"`'
- name: 'yes'
  policy: |-
    filter:
      F: {require: yes}
  expect:
  - rule: unknown-name
    at: main.policy:2
    underlined: 'yes'
    message: there is no `yes`
    help: did you mean `true`?
- name: a computed reason
  policy: |-
    filter:
      F: {require: false, reason: {expression: node.nam}}
  expect:
  - rule: unknown-name
    at: main.policy:2
    underlined: nam
    message: '`node` has no field `nam`'
    help: did you mean `name`?
- name: a later format
  policy: |-
    format: 2
    extends: kube.fit
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: '2'
    message: '`format` cannot be `2`'
    help: write one of `1`
- name: two documents
  policy: |-
    extends: kube.fit
    ---
    extends: kube.ports
  expect:
  - rule: wrong-type
    at: main.policy:3
    underlined: 'extends: kube.ports'
    message: this file holds one document, a map with keys such as `extends` and `set`
    help: null
- name: a manifest
  policy: |-
    apiVersion: v1
    kind: Pod
    metadata: {name: a}
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: apiVersion
    message: this is a Kubernetes object, not a policy
    help: a policy has keys such as `extends` and `set`
- name: policy text with a colon
  policy: |-
    extends: kube.default
    set strategy = "best_fit"
  expect:
  - rule: syntax
    at: main.policy:2
    underlined: ''
    message: could not find expected ':' while scanning a simple key
    help: 'write `key: value`, with a space after the colon'
- name: sort keys
  policy: |-
    tiebreak:
      T: {order_by: [desc(node.pod_count), node.nme]}
  expect:
  - rule: unknown-name
    at: main.policy:2
    underlined: nme
    message: '`node` has no field `nme`'
    help: did you mean `name`?
