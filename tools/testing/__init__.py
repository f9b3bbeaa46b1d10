"""Policy tests: `*.test.yaml` files, their notation, and what they cover."""
