- name: cpu against a bare number
  policy: 'filter F { require: node.allocatable.cpu > 2 }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: node.allocatable.cpu
    message: cannot compare an amount of cpu with a whole number
    help: 'give the unit: `2000m` is 2 cpu'
- name: cpu against a decimal
  policy: 'filter F { require: node.allocatable.cpu > 0.5 }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: node.allocatable.cpu
    message: cannot compare an amount of cpu with a decimal number
    help: 'give the unit: `500m` is 0.5 cpu'
- name: cpu against a percentage
  policy: 'filter F { require: node.requested.cpu <= 65% }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: node.requested.cpu
    message: cannot compare an amount of cpu with a percentage
    help: 'say of what: `node.requested.cpu / node.allocatable.cpu` is a ratio, which compares with `65%`'
- name: cpu against bytes
  policy: 'filter F { require: node.allocatable.cpu > 2Gi }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: node.allocatable.cpu
    message: cannot compare an amount of cpu with an amount of bytes
    help: if you mean the bare numbers, drop the units with `number(...)`
- name: millicores as a duration
  policy: 'filter F { require: now - pod.bound_at < 5m }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: now - pod.bound_at
    message: cannot compare a duration with an amount of cpu
    help: '`m` means millicores: write `5min`'
- name: millicores as bytes
  policy: 'filter F { require: node.allocatable.memory > 512m }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: node.allocatable.memory
    message: cannot compare an amount of bytes with an amount of cpu
    help: '`m` means millicores: write `512Mi`'
- name: bytes against a bare number
  policy: 'filter F { require: node.allocatable.memory > 1024 }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: node.allocatable.memory
    message: cannot compare an amount of bytes with a whole number
    help: 'give the unit: `1024Gi` or `1024Mi`'
- name: a time against a duration
  policy: 'filter F { require: now > 5min }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: now
    message: cannot compare a time with a duration
    help: a duration is the difference of two times, as in `now - pod.bound_at`
- name: GB
  policy: 'filter F { require: node.allocatable.memory > 2GB }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: 2GB
    message: '`GB` is not a unit'
    help: write `2Gi`
- name: milliseconds
  policy: 'filter F { require: now - pod.bound_at > 500ms }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: 500ms
    message: '`ms` is not a unit'
    help: cpu is written `500m` or `2cpu`, bytes `64Mi` or `1G`, and durations `30s`, `5min`, `2h` or `1d`
- name: a space before the unit
  policy: 'filter F { require: node.allocatable.memory > 2 Gi }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: 2 Gi
    message: '`2 Gi` cannot stand here'
    help: write `2Gi`, without the space
- name: a compound duration
  policy: 'filter F { require: now - pod.bound_at > 1h30min }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: 1h30min
    message: '`1h30min` cannot stand here'
    help: add the parts, as in `1h + 30min`
- name: a quoted quantity
  policy: 'filter F { require: node.allocatable.memory > "2Gi" }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: node.allocatable.memory
    message: cannot compare an amount of bytes with text
    help: remove the quotes
- name: a ratio against points
  policy: 'filter F { require: node.requested.cpu / node.allocatable.cpu < 65 }'
  expect:
  - rule: fraction-as-percent
    at: main.policy:1
    underlined: '65'
    message: against a ratio, `65` means 6500%
    help: write `65%`, or `6500%` if you mean that
- name: a ratio against a percentage or a fraction
  policy: 'filter F { require: node.requested.cpu / node.allocatable.cpu < 65% and node.requested.cpu / node.allocatable.cpu
    < 0.65 }'
  expect: clean
- name: a ratio times 100 against a percentage
  policy: 'filter F { require: node.requested.cpu * 100 div node.allocatable.cpu < 65% }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: node.requested.cpu * 100 div node.allocatable.cpu
    message: cannot compare a whole number with a percentage
    help: if it counts percent points, write `percent(node.requested.cpu * 100 div node.allocatable.cpu)`
- name: zero fits any unit
  policy: 'filter F { require: node.allocatable.cpu > 0 and node.allocatable.memory > 0 and now - pod.bound_at > 0 }'
  expect: clean
- name: a computed key fits any resource
  policy: 'filter F { require: all(pod.requests[r] < 2Gi or pod.requests[r] < 1cpu for r in pod.requests) }'
  expect: clean
- name: a label against a number
  policy: 'filter F { require: (node.labels["gen"] ?? "") > 3 }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: node.labels["gen"] ?? ""
    message: cannot compare text with a whole number
    help: 'read the text as a number: `... as int`'
- name: cpu plus memory
  policy: 'score S { value: node.allocatable.cpu + node.allocatable.memory }'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: node.allocatable.cpu
    message: cannot add an amount of bytes to an amount of cpu
    help: if you mean the bare numbers, drop the units with `number(...)`
- name: div of a fraction
  policy: 'score S { value: node.allocatable.cpu * 60% div 2 }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: node.allocatable.cpu * 60%
    message: '`div` needs whole numbers, but this may have a fraction'
    help: use `/`, or make it whole first with `trunc(...)` or `round(...)`
- name: a whole map
  policy: 'score S { value: node.allocatable }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: node.allocatable
    message: '`value` needs a number, but this is a map'
    help: pick one entry, as in `.cpu`
- name: a condition as a score
  policy: 'score S { value: node.unschedulable }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: node.unschedulable
    message: '`value` needs a number, but this is true or false'
    help: write `if ... then 1 else 0`
- name: a number as a condition
  policy: 'filter F { require: node.pod_count }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: node.pod_count
    message: '`require` must be true or false, but this is a whole number'
    help: its type is `bool`
- name: half a millicore
  policy: 'score S { value: 0.5m }'
  expect:
  - rule: out-of-range
    at: main.policy:1
    underlined: 0.5m
    message: '`0.5m` is not a whole number of millicores'
    help: round it
- name: past 64 bits
  policy: 'score S { value: 9223372036854775808 }'
  expect:
  - rule: out-of-range
    at: main.policy:1
    underlined: '9223372036854775808'
    message: '`9223372036854775808` does not fit in 64 bits'
    help: the largest is 9223372036854775807
- name: constant overflow
  policy: 'score S { value: 9223372036854775807 + 1 }'
  expect:
  - rule: out-of-range
    at: main.policy:1
    underlined: 9223372036854775807 + 1
    message: overflow
    help: change the constants
- name: constant division by zero
  policy: 'score S { value: 1 div 0 }'
  expect:
  - rule: out-of-range
    at: main.policy:1
    underlined: 1 div 0
    message: division by zero
    help: change the constants
- name: an untaken branch
  policy: 'score S { value: if true then 1 else 1 div 0 }'
  expect: clean
- name: a rule that is switched off
  policy: 'score S { when: false, value: 1 div 0 }'
  expect: clean
- name: a fraction as a percentage
  policy: 'param p: percent = 0.65'
  expect:
  - rule: unit-mismatch
    at: main.policy:1
    underlined: '0.65'
    message: '`p` must be a percentage, but this is a decimal number'
    help: write `65%`
- name: a percentage over 100
  policy: 'param p: percent = 150%'
  expect:
  - rule: out-of-range
    at: main.policy:1
    underlined: 150%
    message: '`p` cannot be 150%'
    help: make it at least 0% and at most 100%
- name: a fractional weight
  policy: 'score S { value: 1, weight: 1.5 }'
  expect:
  - rule: wrong-type
    at: main.policy:1
    underlined: '1.5'
    message: '`weight` must be whole, but this may have a fraction'
    help: its type is `int`
- name: a negative weight
  policy: 'score S { value: 1, weight: -1 }'
  expect:
  - rule: out-of-range
    at: main.policy:1
    underlined: '-1'
    message: '`weight` is -1, but must be at least 0'
    help: make it at least 0
- name: a weight out of range after set
  policy: |-
    param w: int = 1
    score S { value: 1, weight: w }
  set:
  - w=-1
  expect:
  - rule: out-of-range
    at: main.policy:2
    underlined: w
    message: '`weight` cannot be -1'
    help: keep it from 0 to 1000000
- name: a weight that varies
  policy: 'score S { value: 1, weight: node.pod_count }'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: node
    message: '`weight` cannot read `node`'
    help: it must be a constant
- name: a misspelt resource in a param
  policy: 'param r: resources = {memroy: 1Gi}'
  expect:
  - rule: unknown-name
    at: main.policy:1
    underlined: 1Gi
    message: '`memroy` is not a resource'
    help: did you mean `memory`?
- name: a mean against a number
  policy: 'filter F { require: sum(p.priority for p in node.pods) / node.pod_count < 65 }'
  expect: clean
