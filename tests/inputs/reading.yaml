# Each case has a declared `type`, the `text` of a file, and the `value` that it gives or the `error`: line:column message.
- &table
  name: plain
  type: "list[{instance_type: text, price: float}]"
  file: a.csv
  text: "instance_type,price\nsmall,0.25\nlarge,1234.5\n"
  value: [{instance_type: small, price: 0.25}, {instance_type: large, price: 1234.5}]
- {<<: *table, name: BOM and CRLF, text: "\uFEFFinstance_type,price\r\nsmall,0.25\r\nlarge,1234.5\r\n"}
- {<<: *table, name: semicolons and decimal commas, text: "instance_type;price\nsmall;0,25\nlarge;1.234,50\n"}
- {<<: *table, name: tabs and padding, text: "instance_type \t price\n small\t0.25 \n\t\nlarge\t1 234.5\t\n"}
- {<<: *table, name: currency, text: "Instance Type,Price (USD)\nsmall,$0.25\nlarge,\"$1,234.50\"\n"}
- {<<: *table, name: other columns in any order, text: ",PRICE,note,InstanceType\n1,.25,\"a\nb\",small\n2,1234.5,,large"}
- {<<: *table, name: a title, text: "Price\nMay 2026;\n\ninstance_type,price\nsmall,0.25\nlarge,1234.5", warning: above-header}
- {<<: *table, name: CSV under another name, file: prices}
- {<<: *table, name: JSON, file: a.json, text: '[{"instanceType": "small", "price": 0.25}, {"instance_type": "large", "price": "1234.5"}]'}
- {<<: *table, name: YAML under another name, file: prices, text: "# May\n- {instance_type: small, price: 0.25}\n- {instance_type: large, price: 1234.5}"}
- {<<: *table, name: only a header, text: "instance_type,price\n", value: [], warning: empty-input}
- {<<: *table, name: the column tells its decimal sign, text: "instance_type;price\na;1,500\nb;0,5", value: [{instance_type: a, price: 1.5}, {instance_type: b, price: 0.5}]}
- {<<: *table, name: accounting, text: "instance_type,price\na,($1.50)", value: [{instance_type: a, price: -1.5}]}
- {<<: *table, name: unclear comma, text: "instance_type,price\na,\"1,500\"", error: "2:3 the `,` in `1,500` may part thousands or decimals"}
- {<<: *table, name: unclear point, text: "instance_type;price\na;1.500", error: "2:3 the `.` in `1.500` may part thousands or decimals"}
- {<<: *table, name: two currencies, text: "instance_type,price\na,$1\nb,2 €", error: "3:3 this column has amounts in `$` and in `€`"}
- {<<: *table, name: a wrong cell, text: "note,instance_type,price\n\"x,\ny\", a, free", error: "3:8 `price` must be a decimal number, but this is `free`"}
- {<<: *table, name: an empty cell, text: "instance_type,price\na,1\n,2", error: "3:1 this entry of `x` has no `instance_type`"}
- {<<: *table, name: a short row, text: "instance_type,price\nabc", error: "2:4 this entry of `x` has no `price`"}
- {<<: *table, name: a long row, text: "instance_type,price\na,0,5", error: "2:1 this row has more cells than the header"}
- {<<: *table, name: a row of sums, text: "instance_type,price\na,1\nTotal,1", error: "3:1 `Total` is a row of sums, not an entry"}
- {<<: *table, name: a column is lacking, text: "instance_type,prise\na,1", error: "1:1 the header has no column `price`"}
- {<<: *table, name: a column twice, text: "instance_type,price,Price\na,1,2", error: "1:21 the header has `price` twice"}
- {<<: *table, name: a control character, text: "instance_type,price\na\0,1", error: "2:2 this file has a control character"}
- {<<: *table, name: a wrong value in JSON, file: a.json, text: "[\n {\"instance_type\": \"a\", \"price\": true}]", error: "2:34 `price` must be a decimal number, but this is `true`"}
- {<<: *table, name: a map for a list, file: a.yaml, text: "small: 1", error: "1:1 `x` must be a list, but this is a map"}
- {<<: *table, name: a key twice in JSON, file: a.json, text: '[{"price": 1, "price": 2}]', error: "1:15 `price` is given twice"}
- name: whole numbers
  type: "list[{n: int}]"
  file: a.csv
  text: "n\n\"1,200\"\n7"
  value: [{n: 1200}, {n: 7}]
- name: units
  type: "list[{cpu: cpu, memory: bytes, off: percent, age: duration, since: time, spot: bool, n: int, note: float?}]"
  file: a.csv
  text: "cpu;memory;off;age;since;spot;n;note\n0,5;1,5Gi;12,5 %;5m;1970-01-01T00:01:00Z;TRUE;3,0;n/a"
  value: [{cpu: 500, memory: 1610612736, "off": 12.5, age: 300, since: 60, spot: true, n: 3}]
- {name: a unit in the header, type: "list[{memory: bytes}]", file: a.csv, text: "Memory (GiB)\n32", error: "2:1 `32` has no unit, and the header's `(GiB)` is not read"}
- {name: an optional column is lacking, type: "list[{a: int, b: int?}]", file: a.csv, text: "a\n1", value: [{a: 1}], warning: missing-key}
- {name: a choice, type: 'list[{a: "spot" | "fixed"}]', file: a.csv, text: "a\nspto", error: "2:1 `a` must be one of its choices, but this is `spto`"}
- &map {name: a map, type: "map[float]", file: a.yaml, text: "NO: 1.10\n7: 2", value: {"NO": 1.1, "7": 2.0}}
- {<<: *map, name: a map as CSV, file: a.csv, text: "zone,grams\nNO,1.10\n7,2"}
- {<<: *map, name: a map with no header, file: a.csv, text: "NO,1.10\n7,2", error: "1:1 this table has no header"}
- {<<: *map, name: a key twice in CSV, file: a.csv, text: "zone,grams\na,1\na,2", error: "3:1 `a` is given twice"}
- {name: a map of records, type: "map[{a: int}]", file: a.csv, text: "zone,a\nx,1", value: {x: {a: 1}}}
- {name: text keeps its digits, type: "list[text]", file: a.yaml, text: "[1.10, 007]", value: ["1.10", "007"]}
- {name: resources, type: resources, file: a.yaml, text: "{cpu: 2, memory: 1Ki}", value: {cpu: 2000, memory: 1024}}
- {name: one number, type: float, file: budget, text: "2.5\n", value: 2.5}
- name: kubectl's list
  type: "list[{metadata: {name: text}}]"
  file: a.json
  text: '{"kind": "List", "items": [{"metadata": {"name": "a"}}]}'
  value: [{metadata: {name: a}}]
- &series
  name: a Prometheus result
  type: "list[{node: text, value: float, time: time}]"
  file: a.json
  text: |
    {"status": "success", "data": {"resultType": "matrix", "result": [
      {"metric": {"node": "a"}, "values": [[60, "1"], [120.5, "2.5"]]},
      {"metric": {"node": "b"}, "values": [[60, "NaN"]]}]}}
  value: [{node: a, value: 2.5, time: 120}]
- {<<: *series, name: a label is lacking, type: "list[{host: text}]", error: "2:14 this entry of `x` has no `host`"}
