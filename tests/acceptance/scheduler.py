"""The real kube-scheduler, with our profile and the stock one."""

import json

from acceptance.objects import OURS, STOCK
from oracle.common import CONFIG_HEADER
from oracle.process import LOOPBACK, running


def scheduling(cluster, port, folder, extended=True, backoff=1, profiles=(OURS, STOCK), **extender):
    """`port` is that of `serve`."""
    verbs = {"filterVerb": "filter", "preemptVerb": "preempt", "nodeCacheCapable": True, "httpTimeout": "30s"}
    config = CONFIG_HEADER | {
        "clientConnection": {"kubeconfig": str(cluster.kubeconfig)},
        "leaderElection": {"leaderElect": False},
        "percentageOfNodesToScore": 100,
        "podInitialBackoffSeconds": backoff,
        "podMaxBackoffSeconds": backoff,
        "profiles": [{"schedulerName": name} for name in profiles],
        "extenders": [{"urlPrefix": f"http://{LOOPBACK}:{port}", **verbs, **extender}] * extended,
    }
    (folder / "config.json").write_text(json.dumps(config))
    return running("kube-scheduler", ["--config=config.json", "--secure-port=0"], folder)
