"""`serve` behind the real kube-scheduler, on loopback. Set KUBE_BIN to the folder that holds the binaries."""

import json
import os
from contextlib import ExitStack

import pytest
from acceptance.objects import admin_binding
from acceptance.stage import Stage
from oracle.cluster import start_cluster
from oracle.loader import put


@pytest.fixture(scope="session")
def control_plane(tmp_path_factory):
    """`serve` runs as the user `guest`, whose calls are audited."""
    if not os.environ.get("KUBE_BIN"):
        pytest.skip("KUBE_BIN is not set")
    audit = tmp_path_factory.mktemp("audit") / "policy.json"
    rule = {"level": "Metadata", "users": ["guest"]}
    audit.write_text(json.dumps({"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [rule]}))
    flags = (f"--audit-policy-file={audit}", "--audit-log-path=audit.jsonl")
    with start_cluster(watch_cache=True, rbac=True, flags=flags) as cluster:
        put(cluster.api, admin_binding("guest"))
        yield cluster


@pytest.fixture
def stage(control_plane, tmp_path):
    with ExitStack() as stack:
        yield Stage(control_plane, tmp_path, stack)
