"""A pod holds its room from our answer on, and no longer than it may still be bound there.

The one node has room for ten pods by the scheduler's count, and for one by the policy's.
"""

import pytest
from acceptance.objects import FULL, ONE_EACH, claim, mounting, node, pod, storage_class, volume
from acceptance.stage import PODS
from oracle.api import ApiError
from oracle.common import make, wait_for

SELECTED = "volume.kubernetes.io/selected-node"
NODE, CLAIM = node("a", labels={"disks": "yes"}), claim("data", "slow")
SLOW = pod("slow", volumes=mounting("data"), nodeSelector={"disks": "yes"})
DENIAL = "this binding is denied"


@pytest.fixture
def held(stage):
    """`slow` waits for its volume, and `next` for its room."""
    stage.create(NODE, storage_class("slow"), CLAIM, SLOW)
    server = stage.serve(ONE_EACH)
    stage.schedule()
    wait_for("the claim's node", lambda: SELECTED in stage.api.get(CLAIM)["metadata"].get("annotations", {}))
    stage.create(pod("next"))
    stage.failure_of("next", FULL)
    assert stage.placements() == {"slow": None, "next": None} and server.metric("assumed_pods") == 1
    return server


def deny_bindings(stage, name):
    """Gives the object whose deletion ends that."""
    api = "admissionregistration.k8s.io/v1"
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["pods/binding"]}
    checks = [{"expression": f"request.name != '{name}'", "message": DENIAL}]
    spec = {"matchConstraints": {"resourceRules": [rule]}, "validations": checks}
    binding = make(
        api, "ValidatingAdmissionPolicyBinding", name, spec={"policyName": name, "validationActions": ["Deny"]}
    )
    stage.create(make(api, "ValidatingAdmissionPolicy", name, spec=spec), binding)

    def is_denied():
        try:
            stage.api.call(
                "POST", f"{PODS}/{name}/binding?dryRun=All", make("v1", "Binding", name, target={"name": "a"})
            )
        except ApiError as error:
            return DENIAL in str(error)

    wait_for("the admission policy to apply", is_denied, step=0.1)
    return binding


def test_04_a_slow_volume_holds_its_room_until_the_pod_is_bound(stage, held):
    stage.create(volume("disk", "slow", claimRef={"namespace": "default", "name": "data"}))
    stage.change(
        CLAIM, metadata={"annotations": {"pv.kubernetes.io/bind-completed": "yes"}}, spec={"volumeName": "disk"}
    )
    assert stage.node_of("slow") == "a"
    wait_for("the binding to be seen", lambda: held.metric("releases_total", cause="bound") == 1)
    assert held.metric("assumed_pods") == 0 and stage.placements()["next"] is None


def test_04_a_failed_volume_frees_its_room(stage, held):
    """Without the label, the scheduler's own filter ends the retry, and we are not asked."""
    stage.change(NODE, metadata={"labels": {"disks": None}})
    stage.change(CLAIM, metadata={"annotations": {SELECTED: None}})  # as a provisioner gives up
    assert stage.node_of("next") == "a" and stage.placements()["slow"] is None
    assert held.metric("releases_total", cause="failed") == 1


def test_04_a_deleted_pod_frees_its_room(stage, held):
    stage.api.delete(SLOW)
    assert stage.node_of("next") == "a"
    assert held.metric("releases_total", cause="gone") == 1


def test_04_a_refused_binding_frees_its_room(stage):
    stage.create(NODE, pod("denied"))
    deny_bindings(stage, "denied")
    server = stage.serve(ONE_EACH)
    stage.schedule(backoff=3600)
    stage.failure_of("denied", DENIAL)
    stage.create(pod("next"))
    assert stage.node_of("next") == "a"
    assert server.metric("releases_total", cause="failed") == 1


def test_04_a_retry_is_not_counted_twice(stage):
    """A second failure leaves the pod's condition as it was, so only the next request tells of it."""
    stage.create(NODE, pod("retried"))
    denial = deny_bindings(stage, "retried")
    server = stage.serve(ONE_EACH)
    stage.schedule()
    server.wait_for_log("placed", 4)
    assert server.metric("releases_total", cause="retried") >= 1 and server.metric("assumed_pods") <= 1
    stage.api.delete(denial)
    assert stage.node_of("retried") == "a" and not server.logged("refused")
    wait_for("the ledger to empty", lambda: server.metric("assumed_pods") == 0)
