# Defaults for commands run in or below this folder. Paths are relative to this file.
format: 1
policy: policies/main.policy
# cluster: cluster.json    # from `kubectl get nodes,pods -A -o json`
# target: kube             # the scheduler that must be able to run the policy; only extender runs your own filters
# lint: {unused-definition: error}
