"""`serve`: a policy beside a running kube-scheduler, as its extender or as its shadow."""
