"""Files to snapshot."""
