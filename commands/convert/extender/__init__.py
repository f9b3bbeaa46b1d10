"""`export --to extender`: all that a cluster needs in order to run a policy through `serve`."""
