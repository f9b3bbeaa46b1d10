- name: '&&'
  policy: 'filter F { require: true && false }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '&&'
    message: '`&&` cannot stand here'
    help: write `and`
- name: '!'
  policy: 'filter F { require: !node.unschedulable }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '!'
    message: '`!` cannot stand here'
    help: write `not`
- name: a single =
  policy: 'filter F { require: node.name = "a" }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '='
    message: expected `,`, `;`, `}`, a name or an operator, found `=`
    help: equality is `==`
- name: a chained comparison
  policy: 'filter F { require: 1 < node.pod_count < 3 }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: <
    message: expected `,`, `;`, `and`, `or`, `}` or a name, found `<`
    help: join two comparisons with `and`
- name: a ternary
  policy: 'score S { value: node.unschedulable ? 1 : 0 }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '?'
    message: '`?` cannot stand here'
    help: write `if condition then a else b`
- name: Python's conditional
  policy: 'score S { value: 1 if node.unschedulable else 0 }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: if
    message: expected `,`, `;`, `or`, `}` or a name, found `if`
    help: write `if condition then a else b`
- name: no else
  policy: 'score S { value: if true then 1 }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '}'
    message: expected `else`, found `}`
    help: every `if` needs an `else`
- name: a remainder
  policy: 'score S { value: node.pod_count % 2 }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '%'
    message: '`%` cannot stand here'
    help: the remainder is `mod`, and a percentage is written `65%`
- name: a remainder of a literal
  policy: 'score S { value: 7 % 2 }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: 7 % 2
    message: '`7 % 2` cannot stand here'
    help: the remainder is `7 mod 2`
- name: a power
  policy: 'score S { value: 2 ** 3 }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '**'
    message: '`**` cannot stand here'
    help: write `pow(x, y)`
- name: a bare fraction
  policy: 'score S { value: .5 }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '.5'
    message: '`.5` cannot stand here'
    help: write `0.5`
- name: open quotes
  policy: 'filter F { require: node.name == "a }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '"'
    message: '`"` cannot stand here'
    help: close the quotes on the same line
- name: curly quotes
  policy: 'filter F { require: node.name == “a” }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: “
    message: '`“` cannot stand here'
    help: 'use straight quotes: `"`'
- name: a bad escape
  policy: 'filter F { require: node.name == "\d" }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '"\d"'
    message: this text has a bad escape
    help: write a backslash as `\\`
- name: an open block
  policy: |-
    filter F {
      require: true
    score S { value: 1 }
  expect:
  - rule: syntax
    at: main.policy:3
    underlined: '}'
    message: expected `,`, `;`, `}` or a name, found the end
    help: is a `}` missing?
- name: an open parenthesis
  policy: 'filter F { require: (true }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '}'
    message: expected `)`, found `}`
    help: is a `)` missing?
- name: = in a block
  policy: filter F { require = true }
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '='
    message: expected `:`, a name or quoted text, found `=`
    help: 'write `key: value` in a block'
- name: a param without a type
  policy: param hot = 65%
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '='
    message: '`=` cannot stand here'
    help: 'give its type, as in `param hot: int = 1`'
- name: a dashed name
  policy: 'filter not-hot { require: true }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '-'
    message: expected `{`, found `-`
    help: put a name that has dashes in quotes
- name: a misspelt statement
  policy: extend kube.default
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: .
    message: expected `{`, found `.`
    help: did you mean `extends`?
- name: an unquoted path
  policy: extends ./base.policy
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: ./base.policy
    message: '`./base.policy` cannot stand here'
    help: 'put a path in quotes: `"./base.policy"`'
- name: an unquoted reason
  policy: 'filter F { require: true, reason: too busy }'
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: too busy
    message: '`too busy` cannot stand here'
    help: 'put text in quotes: `"too busy"`'
- name: an accent in a name
  policy: let größe = 1
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: größe
    message: '`größe` cannot stand here'
    help: a name has ASCII letters, digits and `_`; other text goes in quotes
- name: a slash comment
  policy: |-
    // hot nodes
    filter F { require: true }
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: //
    message: '`//` cannot stand here'
    help: comments start with `#`, and integer division is `div`
- name: only a comment
  policy: |
    # nothing
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '# nothing'
    message: this policy is empty
    help: start it with `policy NAME`
- name: two syntax errors
  policy: |-
    let a = 1 +* 2
    let b = (1
    let c = 2
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: '*'
    message: expected an expression, found `*`
    help: null
  - rule: syntax
    at: main.policy:2
    underlined: '1'
    message: expected `)`, found the end
    help: is a `)` missing?
- name: a semicolon after a statement
  policy: |-
    let a = 1;
    filter F { require: a > 0 }
  expect:
  - rule: syntax
    at: main.policy:1
    underlined: ;
    message: expected a statement, found `;`
    help: 'remove it: only a `let` inside an expression ends with `;`'
- name: a colon after a statement
  policy: |-
    policy p
    extends: kube.default
  expect:
  - rule: syntax
    at: main.policy:2
    underlined: ':'
    message: '`:` cannot stand here'
    help: remove the colon after `extends`
- name: override of a param
  policy: |-
    extends kube.fit
    override param strategy: text = "a"
  expect:
  - rule: syntax
    at: main.policy:2
    underlined: override param
    message: '`override param` cannot stand here'
    help: write `set strategy = ...`
- name: a list of drops
  policy: |-
    extends kube.default
    drop score ImageLocality, score TaintToleration
  expect:
  - rule: syntax
    at: main.policy:2
    underlined: ','
    message: '`,` cannot stand here'
    help: write one `drop` for each block
- name: keywords as fields
  policy: |-
    let r = {type: 1, in: 2}
    score S { value: r.type + r.in }
  expect: clean
- name: a name that starts with a keyword
  policy: |-
    let notable = true
    let iffy = true
    filter F { require: notable and iffy }
  expect: clean
