import json
import sys
from pathlib import Path

import pytest
import yaml

FAKE = """#!/bin/sh
cd "${0%/*}"
echo "$*" >> calls
case $1 in --context=*) shift;; esac
name=${2#-o}
if [ -f "$name.err" ]; then read -r said < "$name.err"; echo "$said" >&2; exit 1; fi
if [ -f "$name.out" ]; then read -r said < "$name.out"; printf '%s\\n' "$said"; exit; fi
echo '{"kind":"List","items":[]}'
"""


@pytest.fixture
def dump():
    return Path(__file__).with_name("cluster.yaml")


@pytest.fixture
def kubectl(tmp_path, monkeypatch, dump):
    """The only program on PATH. It prints RESOURCE.out or fails with RESOURCE.err; the version's name is empty."""
    if sys.platform == "win32":
        pytest.skip("the stand-in for kubectl is a shell script")
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "kubectl").write_text(FAKE)
    (folder / "kubectl").chmod(0o755)
    objects = list(yaml.safe_load_all(dump.read_text()))
    for kind, resource in (("Node", "nodes"), ("Pod", "pods"), ("NodeMetrics", "nodes.metrics.k8s.io")):
        items = [each for each in objects if each["kind"] == kind]
        (folder / f"{resource}.out").write_text(json.dumps({"kind": "List", "items": items}))
    (folder / ".out").write_text('{"serverVersion": {"gitVersion": "v1.34.3-eks-1"}}')
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-kubeconfig"))
    return folder
