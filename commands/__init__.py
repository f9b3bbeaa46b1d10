"""The commands: arguments in, one call, one rendering, an exit status. They import what they need when run."""
