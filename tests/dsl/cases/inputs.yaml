- name: an input
  policy: |-
    input t: list[{a: int}] { query: "up" }
    score S { value: count(t) }
  expect: clean
- name: as a document
  policy: |-
    input:
      t: {type: "list[int]", kind: NodePool}
    score:
      S: {value: count(t)}
  expect: clean
- name: the word is not reserved
  policy: |-
    let input = [1]
    score S { value: sum(input for input in input) }
  expect: clean
- name: no type
  policy: |-
    input t = [1]
    score S { value: count(t) }
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '='
    message: '`=` cannot stand here'
    help: give its type, and bind it with `--input t=FILE`
- name: nodes
  policy: |-
    input t: list[Node]
    score S { value: count(t) }
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: list[Node]
    message: an input cannot hold a node or a pod
    help: hold its name, as `text`
- name: two origins
  policy: |-
    input t: list[int] { query: "up", kind: "Probe" }
    score S { value: count(t) }
  expect:
  - rule: conflict
    at: main.policy:1
    underlined: kind
    message: '`t` has both `query` and `kind`'
    help: keep one of them
- name: no key
  policy: |-
    input t: list[int] { config_map: "ops/t" }
    score S { value: count(t) }
  expect:
  - rule: missing-key
    at: main.policy:1
    underlined: config_map
    message: with `config_map`, `t` needs `key`
    help: add `key`
- name: a computed query
  policy: |-
    input t: list[int] { query: "a" + "b" }
    score S { value: count(t) }
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: '"a" + "b"'
    message: '`query` must be a string'
    help: PromQL in quotes, which `--prometheus` runs
- name: it may be missing
  policy: |-
    input t: list[int]?
    score S { value: count(t) }
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: t
    message: '`t` may be missing'
    help: 'give a fallback, `(t ?? ...)`; test it with `is missing`; or add `if_missing: "skip"` to the block'
- name: it is not a param
  policy: |-
    extends cost.prices
    set prices = []
  expect:
  - rule: wrong-type
    at: main.policy:2
    underlined: prices
    message: '`prices` is an input, not a param'
    help: bind it with `--input prices=FILE`
- name: it is no constant
  policy: |-
    input t: int
    param p: int = t
    score S { value: p }
  expect:
  - rule: wrong-type
    at: main.policy:2
    underlined: t
    message: '`p` must be a constant'
    help: use a `let` for what depends on the pod or the cluster
- name: a weight
  policy: |-
    input t: int
    score S { value: 1, weight: t }
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: t
    message: '`weight` cannot read `cluster`'
    help: it must be a constant
