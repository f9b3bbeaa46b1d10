"""The texts that belong to Kubernetes, and so say nothing of the user."""

from .markers import INJECTION_KEYS, TOLERATING_PLATFORMS

# The first is implied where a namespace or queue is left out, and Volcano evicts nothing from the second.
NAMESPACES = ("default", "kube-system")
NAMES = {"", *NAMESPACES, "0.0.0.0", "system-cluster-critical", "system-node-critical"}

# By the field that may hold them. These stand in several kinds; each kind declares its own.
WORDS = {
    "operator": ("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Equal"),
    "effect": ("NoSchedule", "PreferNoSchedule", "NoExecute"),
    "preemptionPolicy": ("PreemptLowerPriority", "Never"),
    "accessModes": ("ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"),
    "volumeMode": ("Filesystem", "Block"),
}

# Users make up keys under these prefixes too, so each is named in full.
KEYS = {
    *("metadata.name", "kubernetes.io/metadata.name", "kubernetes.io/hostname", "kubernetes.io/no-provisioner"),
    *(f"{prefix}kubernetes.io/{name}" for prefix in ("", "beta.") for name in ("os", "arch")),
    *(f"{prefix}.kubernetes.io/instance-type" for prefix in ("node", "beta")),
    *(
        f"{prefix}.kubernetes.io/{name}"
        for prefix in ("topology", "failure-domain.beta")
        for name in ("zone", "region")
    ),
    *(f"node.kubernetes.io/{name}-pressure" for name in ("memory", "disk", "pid")),
    *(f"node.kubernetes.io/{name}" for name in ("not-ready", "unreachable", "unschedulable", "network-unavailable")),
    *("node.kubernetes.io/out-of-service", "node.kubernetes.io/windows-build"),
    "node.kubernetes.io/exclude-from-external-load-balancers",
    *("pod-template-hash", "controller-revision-hash", "pod-template-generation", "apps.kubernetes.io/pod-index"),
    *INJECTION_KEYS,
    *TOLERATING_PLATFORMS,
}
