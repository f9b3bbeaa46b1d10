"""Other schedulers' configs to and from policies."""
