- id: schedpolicy-lint
  name: schedpolicy lint
  description: Find mistakes in policies.
  entry: schedpolicy lint
  language: python
  files: \.policy$
  require_serial: true
- id: schedpolicy-fmt
  name: schedpolicy fmt
  description: Format policies.
  entry: schedpolicy fmt
  language: python
  files: \.policy$
  require_serial: true
- id: schedpolicy-test
  name: schedpolicy test
  description: Run all policy tests, since a change to one file can break another's.
  entry: schedpolicy test
  language: python
  files: \.(policy|ya?ml|json)$
  pass_filenames: false
