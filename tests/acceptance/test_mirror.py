"""Whatever breaks its watches, the mirror comes to equal a fresh `snapshot`."""

from contextlib import suppress

import pytest
from acceptance.inside import inside
from acceptance.objects import THRESHOLD, admin_binding, claim, mounting, node, pod, storage_class, volume
from msgspec.structs import asdict
from oracle.common import OracleError, make, wait_for

from schedpolicy.cluster.loader import load_snapshot
from schedpolicy.cluster.workload_model import Controller
from schedpolicy.commands.serve import api_server

ACCOUNT = make("v1", "ServiceAccount", "mirror")
KINDS = {"Node", "Pod", "PersistentVolume", "PersistentVolumeClaim", "StorageClass", "Service", "ReplicaSet"}
PATHS = [f"/api/v1/{each}" for each in ("nodes", "pods", "persistentvolumes", "persistentvolumeclaims", "services")]
PATHS += ["/apis/apps/v1/replicasets", "/apis/storage.k8s.io/v1/storageclasses"]
UNSAVED = {"uid", "original", "is_saved", "unsaved"}


def generation(name):
    """An object of each kind."""
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": pod(name)["spec"]}
    return [
        node(name, labels={"zone": name}),
        storage_class(name),
        volume(name, name),
        claim(name, name),
        make("v1", "Service", name, spec={"selector": labels, "ports": [{"port": 80}]}),
        make("apps/v1", "ReplicaSet", name, spec={"selector": {"matchLabels": labels}, "template": template}),
        pod(name, metadata={"labels": labels}, nodeName=name, volumes=mounting(name)),
    ]


def churn(stage):
    """Objects go, come and change, and a pod is replaced under its name."""
    for each in generation("old"):
        stage.api.delete(each)
        if each["kind"].startswith("PersistentVolume"):
            stage.change(each, metadata={"finalizers": None})
    stage.create(*generation("new"))
    stage.change(node("kept"), spec={"unschedulable": True})
    stage.change(make("v1", "Service", "kept"), spec={"selector": {"app": "other"}})
    stage.api.delete(pod("kept"))
    stage.create(pod("kept", 3, nodeName="new"))
    stage.measure(kept=4, new=5)
    stage.measure_pod("new", 2)


def contents(snapshot, kinds):
    def facts(value):
        if isinstance(value, Controller):  # placing reads no more of it
            return value.selector
        return {k: v for k, v in asdict(value).items() if k not in UNSAVED} if hasattr(value, "original") else value

    tables = {kind: snapshot.table(kind) for kind in kinds}
    tables |= {"Node": {each.name: each for each in snapshot.nodes}, "Pod": {each.key: each for each in snapshot.pods}}
    return {(kind, key): facts(value) for kind, table in tables.items() for key, value in table.items()}


def assert_equals_a_snapshot(stage, server):
    def mirrored():
        with server.mirror.lock:
            return contents(server.mirror.snapshot(), kinds)

    kinds = [kind.name for kind in server.book.followed.watched]
    fresh = contents(load_snapshot([stage.snapshot()]), kinds)
    assert {kind for kind, key in fresh if "new" in key} >= KINDS
    assert fresh["Node", "new"]["usage"]["cpu"] == 5000 and fresh["Pod", "default/new"]["usage"]["cpu"] == 2000
    with suppress(OracleError):
        wait_for("the mirror", lambda: not server.trouble() and mirrored() == fresh, 30, step=0.2)
    assert mirrored() == fresh and not server.trouble()


@pytest.fixture(autouse=True)
def cluster(stage, monkeypatch):
    monkeypatch.setattr(api_server, "PAGE", 1)
    stage.create(*generation("old"), *generation("kept"))
    stage.measure(old=1, kept=2)


def test_08_the_api_server_restarts_and_the_watches_expire_in_their_streams(stage):
    with inside(stage, THRESHOLD) as (server, api, port):
        with api.holding(*PATHS):
            churn(stage)
            with stage.cluster.without_apiserver():  # the next one's cache starts after these changes
                wait_for("/readyz to fail", lambda: not port.is_ready())
        assert_equals_a_snapshot(stage, server)
        assert {path for path, status in api.watch_errors if status == 410} >= set(PATHS)
        assert 410 not in api.statuses


def test_08_the_watches_expire_with_a_status(stage):
    stage.cluster.compact(2)
    with inside(stage, THRESHOLD) as (server, api, _):
        with api.holding(*PATHS):
            api.expired.update(PATHS)
            churn(stage)
        wait_for("new lists", lambda: not api.expired)
        assert_equals_a_snapshot(stage, server)
        assert api.statuses.count(410) == len(PATHS)


def test_08_the_token_rotates(stage):
    stage.create(ACCOUNT, admin_binding("system:serviceaccount:default:mirror"))
    file = stage.folder / "token"
    file.write_text(stage.token_of("default", "mirror"))
    with inside(stage, THRESHOLD, tokenFile=str(file)) as (server, api, port):
        stage.api.delete(ACCOUNT)  # and its token with it
        stage.create(ACCOUNT)
        wait_for("the old token to fail", lambda: "Unauthorized" in port.ask("/readyz")[1], step=0.2)
        churn(stage)
        file.write_text(stage.token_of("default", "mirror"))
        assert_equals_a_snapshot(stage, server)
        assert 401 in api.statuses
