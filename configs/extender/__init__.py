"""What a stock kube-scheduler needs in order to run a policy through `serve`."""
