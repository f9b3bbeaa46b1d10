"""What several parts share: quantities, located diagnostics, reading text and YAML."""
