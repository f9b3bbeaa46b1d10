- name: a field
  policy: 'filter F { require: node.alocatable.cpu > 0 }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: alocatable
    message: '`node` has no field `alocatable`'
    help: did you mean `allocatable`?
- name: a manifest path
  policy: 'filter F { require: pod.metadata.name == "a" }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: metadata
    message: '`pod` has no field `metadata`'
    help: 'leave out `.metadata`: fields stand directly, as in `pod.labels`'
- name: a camel-case field
  policy: 'filter F { require: pod.schedulerName == "a" }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: schedulerName
    message: '`pod` has no field `schedulerName`'
    help: did you mean `scheduler_name`?
- name: a resource
  policy: 'filter F { require: node.allocatable.mem > 0 }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: mem
    message: '`mem` is not a resource'
    help: 'write `.cpu`, `.memory`, `.pods`, or the full name in brackets: `["nvidia.com/gpu"]`'
- name: gpu
  policy: 'filter F { require: node.allocatable.gpu > 0 }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: gpu
    message: '`gpu` is not a resource'
    help: 'write `.cpu`, `.memory`, `.pods`, or the full name in brackets: `["nvidia.com/gpu"]`'
- name: an extended resource after a dot
  policy: 'filter F { require: node.allocatable.nvidia.com/gpu > 0 }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: nvidia
    message: '`nvidia` is not a resource'
    help: 'write `.cpu`, `.memory`, `.pods`, or the full name in brackets: `["nvidia.com/gpu"]`'
  - rule: unknown-name
    at: main.policy:1
    underlined: gpu
    message: there is no `gpu`
    help: define it with `let`, or if it is text write `"gpu"`
- name: a variable
  policy: 'filter F { require: nod.unschedulable }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: nod
    message: there is no `nod`
    help: did you mean `node`?
- name: unquoted text
  policy: 'filter F { require: pod.namespace == prod }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: prod
    message: there is no `prod`
    help: did you mean `pod`?
- name: 'True'
  policy: 'filter F { require: True }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: 'True'
    message: there is no `True`
    help: did you mean `true`?
- name: a choice
  policy: 'filter F { require: pod.qos == "guaranteed" }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: '"guaranteed"'
    message: '`guaranteed` is not one of the choices'
    help: did you mean `Guaranteed`?
- name: len
  policy: 'filter F { require: len(node.pods) > 0 }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: len
    message: there is no function `len`
    help: did you mean `count`?
- name: a method
  policy: 'filter F { require: node.name.startsWith("a") }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: node.name.startsWith
    message: there is no function `node.name.startsWith`
    help: did you mean `starts_with`?
- name: too many arguments
  policy: 'filter F { require: abs(1, 2) > 0 }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: abs(1, 2)
    message: '`abs` takes other arguments'
    help: write `abs(x)`
- name: a let without its arguments
  policy: |-
    let twice(x) = x * 2
    filter F { require: twice > 0 }
  expect:
  - rule: wrong-type
    at: main.policy:2
    underlined: twice
    message: '`twice` takes other arguments'
    help: write `twice(x)`
- name: a variable of another block
  policy: 'filter F { require: victim.priority > 0 }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: victim
    message: '`require` cannot read `victim`'
    help: it may read `pod`, `node`, `cluster`, `now`
- name: a repeated parameter
  policy: |-
    let f(x, x) = x
    filter F { require: f(1, 2) > 0 }
  expect:
  - rule: duplicate-key
    at: main.policy:1
    underlined: f
    message: two parameters of `f` have one name
    help: rename one
- name: own names win over built-ins
  policy: |-
    let count(x) = x
    let now = 2
    filter F { require: count(1) + now > 0 }
  expect: clean
- name: recursion
  policy: |-
    let a = b
    let b = a
    filter F { require: a > 0 }
  expect:
  - rule: cycle
    at: main.policy:2
    underlined: a
    message: '`a` is defined through itself'
    help: 'the language has no recursion: use `sum`, `min` or `first` over a list'
- name: a type through itself
  policy: |-
    type T = list[T]
    param p: T = []
    filter F { require: count(p) > 0 }
  expect:
  - rule: cycle
    at: main.policy:1
    underlined: T
    message: '`T` is defined through itself'
    help: a type cannot hold itself
- name: a type
  policy: 'param p: string = "a"'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: string
    message: there is no type `string`
    help: did you mean `text`?
- name: a list type without items
  policy: 'param p: list = []'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: list
    message: a list of what?
    help: name its items, as in `list[text]`
- name: a block kind
  policy: 'fliter F { require: true }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: fliter
    message: there is no `fliter` block
    help: did you mean `filter`?
- name: a key
  policy: 'filter F { requires: true }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: requires
    message: '`F` has no key `requires`'
    help: did you mean `require`?
- name: no value
  policy: 'score S { weight: 1 }'
  expect:
  - rule: missing-key
    at: main.policy:1
    underlined: S
    message: '`S` needs `value`'
    help: add `value`
- name: a key twice
  policy: 'filter F { require: true, require: false }'
  expect:
  - rule: duplicate-key
    at: main.policy:1
    underlined: require
    message: '`require` is given twice'
    help: keep one of them
- name: a block twice
  policy: |-
    filter F { require: true }
    filter F { require: false }
  expect:
  - rule: duplicate-key
    at: main.policy:2
    underlined: F
    message: '`F` is given twice'
    help: keep one of them
- name: a let and a param of one name
  policy: |-
    let a = 1
    param a: int = 1
  expect:
  - rule: duplicate-key
    at: main.policy:1
    underlined: a
    message: '`a` is defined twice'
    help: rename one
- name: desc outside a sort
  policy: 'score S { value: desc(1) }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: desc(1)
    message: '`desc` reverses a sort key, and this is none'
    help: 'write it as `order_by: [desc(x)]`'
- name: a sort key without its list
  policy: 'tiebreak T { order_by: node.name }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: node.name
    message: '`order_by` must be a list of sort keys, written out'
    help: 'write `order_by: [node.name]`'
- name: an unused let
  policy: |-
    let a = 1
    filter F { require: true }
  expect:
  - rule: unused-definition
    at: main.policy:1
    underlined: a
    message: '`a` is never used'
    help: use it or remove it
- name: a mistake in an unused function
  policy: let f(x) = x + nod.pod_count
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: nod
    message: there is no `nod`
    help: did you mean `node`?
- name: several mistakes
  policy: |-
    filter F { require: nod.unschedulable }
    score S { value: 1m + 1s }
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: nod
    message: there is no `nod`
    help: did you mean `node`?
  - rule: unit-mismatch
    at: main.policy:2
    underlined: 1m
    message: cannot add a duration to an amount of cpu
    help: '`m` means millicores: write `1min`'
- name: a check without a name
  policy: 'filter F { check { require: true } }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '{'
    message: expected `:`, a name or quoted text, found `{`
    help: give the check a name
- name: a check as a key
  policy: 'filter F { check: true }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: 'true'
    message: '`check` must be a map'
    help: further conditions, by name, tried in order
