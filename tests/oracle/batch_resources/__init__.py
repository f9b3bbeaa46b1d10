"""The batch and mid resources that the real koord-manager publishes."""
