- name: an unhandled metric
  policy: 'filter F { require: node.usage.cpu < 2cpu }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: node.usage.cpu
    message: '`node.usage.cpu` may be missing'
    help: 'give a fallback, `(node.usage.cpu ?? 0)`; test it with `is missing`; or add `if_missing: "pass"` or `"fail"`
      to the block'
- name: an unhandled label
  policy: 'filter F { require: node.labels["zone"] == "a" }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: node.labels["zone"]
    message: '`node.labels["zone"]` may be missing'
    help: 'give a fallback, `(node.labels["zone"] ?? "")`; test it with `is missing`; or add `if_missing: "pass"` or `"fail"`
      to the block'
- name: a fallback
  policy: 'filter F { require: (node.usage.cpu ?? 0) < 2cpu }'
  expect: clean
- name: a fallback that may be missing too
  policy: 'filter F { require: (node.usage.cpu ?? pod.usage.cpu) < 2cpu }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: pod.usage.cpu
    message: '`pod.usage.cpu` may be missing'
    help: 'give a fallback, `(pod.usage.cpu ?? 0)`; test it with `is missing`; or add `if_missing: "pass"` or `"fail"` to
      the block'
- name: narrowed by or
  policy: 'filter F { require: node.usage.cpu is missing or node.usage.cpu < 2cpu }'
  expect: clean
- name: narrowed by and
  policy: 'filter F { require: node.usage.cpu is not missing and node.usage.cpu < 2cpu }'
  expect: clean
- name: narrowed the wrong way
  policy: 'filter F { require: node.usage.cpu is missing and node.usage.cpu < 2cpu }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: node.usage.cpu
    message: '`node.usage.cpu` may be missing'
    help: 'give a fallback, `(node.usage.cpu ?? 0)`; test it with `is missing`; or add `if_missing: "pass"` or `"fail"`
      to the block'
- name: another value narrowed
  policy: 'filter F { require: node.usage.cpu is missing or node.usage.memory < 2Gi }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: node.usage.memory
    message: '`node.usage.memory` may be missing'
    help: 'give a fallback, `(node.usage.memory ?? 0)`; test it with `is missing`; or add `if_missing: "pass"` or `"fail"`
      to the block'
- name: narrowed by in
  policy: 'filter F { require: "zone" in node.labels and node.labels.zone == "a" }'
  expect: clean
- name: narrowed through a let
  policy: |-
    let load = node.usage.cpu + 1m
    let cold = load is missing
    filter F { require: cold or load < 2cpu }
  expect: clean
- name: narrowed by when
  policy: 'filter F { when: node.usage.cpu is not missing, require: node.usage.cpu < 2cpu }'
  expect: clean
- name: through an aggregate
  policy: 'score S { value: sum(p.usage.cpu for p in node.pods) }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: p.usage.cpu
    message: '`p.usage.cpu` may be missing'
    help: 'give a fallback, `(p.usage.cpu ?? 0)`; test it with `is missing`; or add `if_missing: "skip"` to the block'
- name: narrowed by a guard
  policy: 'score S { value: sum(p.usage.cpu for p in node.pods if p.usage.cpu is not missing) }'
  expect: clean
- name: the least of an empty list
  policy: 'score S { value: min(p.priority for p in node.pods) }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: min(p.priority for p in node.pods)
    message: '`min(p.priority for p in node.pods)` may be missing'
    help: 'give a fallback, `(min(p.priority for p in node.pods) ?? 0)`; test it with `is missing`; or add `if_missing:
      "skip"` to the block'
- name: compared with missing
  policy: 'filter F { require: node.usage.cpu == missing }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: node.usage.cpu == missing
    message: nothing compares with `missing`
    help: write `is missing` or `is not missing`
- name: 'null'
  policy: 'filter F { require: node.usage.cpu != null }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: 'null'
    message: there is no `null`
    help: did you mean `missing`?
- name: is null
  policy: 'filter F { require: node.usage.cpu is null }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: 'null'
    message: '`null` cannot stand here'
    help: write `missing`
- name: an unclear fallback
  policy: 'filter F { require: node.usage.cpu ?? 0 + 1m < 2cpu }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: node.usage.cpu ?? 0 + 1m
    message: it is unclear whether `??` or `+` comes first
    help: write `(node.usage.cpu ?? 0) + ...` or `?? (0 + 1m)`
- name: a fallback that swallows a sum
  policy: 'filter F { require: pod.requests.cpu + node.usage.cpu ?? 0 < 2cpu }'
  expect:
  - rule: wide-fallback
    at: main.policy:1
    underlined: pod.requests.cpu + node.usage.cpu ?? 0
    message: '`??` replaces the whole of `pod.requests.cpu + node.usage.cpu`'
    help: write `... + (node.usage.cpu ?? 0)`, or put the whole in parentheses
- name: an optional field left out of a literal
  policy: 'filter F { require: all(x.b > 0 for x in [{a: 1}, {a: 1, b: 2}]) }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: x.b
    message: '`x.b` may be missing'
    help: 'give a fallback, `(x.b ?? 0)`; test it with `is missing`; or add `if_missing: "pass"` or `"fail"` to the block'
- name: missing inside a list param
  policy: |-
    param xs: list[int] = [1, missing]
    filter F { require: all(x > 0 for x in xs) }
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: '[1, missing]'
    message: '`xs` cannot be missing'
    help: give it a value
- name: missing inside a record param
  policy: |-
    param x: {a: int} = {a: missing}
    filter F { require: x.a > 0 }
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: '{a: missing}'
    message: '`x` cannot be missing'
    help: give it a value
- name: if_missing
  policy: 'filter F { require: node.usage.cpu < 2cpu, if_missing: "pass" }'
  expect: clean
- name: skip in a filter
  policy: 'filter F { require: node.usage.cpu < 2cpu, if_missing: "skip" }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: '"skip"'
    message: '`if_missing` cannot be `"skip"`'
    help: write one of `"pass"`, `"fail"`
- name: an unquoted verdict
  policy: 'filter F { require: node.usage.cpu < 2cpu, if_missing: pass }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: pass
    message: '`if_missing` cannot be `pass`'
    help: write one of `"pass"`, `"fail"`
- name: sort keys may be missing
  policy: 'tiebreak T { order_by: [desc(node.usage.cpu)] }'
  expect: clean
- name: a reason that may be missing
  policy: 'filter F { require: false, reason: "in " + node.labels.zone }'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: node.labels.zone
    message: '`node.labels.zone` may be missing'
    help: 'give a fallback, `(node.labels.zone ?? "")`; test it with `is missing`; or add `if_missing: "pass"` or `"fail"`
      to the block'
- name: a param that cannot be missing
  policy: 'param p: int = missing'
  expect:
  - rule: unhandled-missing
    at: main.policy:1
    underlined: missing
    message: '`p` cannot be missing'
    help: give it a value
