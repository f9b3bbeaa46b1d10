"""GPUs that the policy shares out, and devices that the scheduler allocates."""

import json

from acceptance.objects import node, pod, pods
from acceptance.stage import PODS, failure
from oracle.common import make

COUNT, SHARE, INDEX = (f"alibabacloud.com/gpu-{each}" for each in ("count", "milli", "index"))
DRA, DRIVER = "resource.k8s.io/v1", "gpu.example.com"


def test_a_pod_has_its_card_before_it_is_bound_and_a_burst_gives_none_twice(stage):
    """No two shares fit one card. The scheduler knows nothing of them, and would bind all twelve."""
    stage.create(*(node(name, 32, more={COUNT: "4"}) for name in "ab"))
    stage.create(*pods(12, metadata={"annotations": {SHARE: "600"}}))
    version = stage.api.call("GET", PODS)["metadata"]["resourceVersion"]
    stage.serve("policy shared\nextends gpu.sharing\n")
    stage.schedule()
    stage.settle()
    history = stage.api.text("GET", f"{PODS}?watch=1&timeoutSeconds=1&resourceVersion={version}")
    cards, bound = {}, {}
    for each in (json.loads(line)["object"] for line in history.splitlines()):
        name, card = each["metadata"]["name"], each["metadata"]["annotations"].get(INDEX)
        if on := each["spec"].get("nodeName"):
            assert card == cards[name]
            bound[name] = on, card
        cards[name] = card
    assert sorted(bound.values()) == [(on, card) for on in "ab" for card in "0123"]
    waiting = [each for name, each in stage.pods().items() if name not in bound]
    assert ["2 Insufficient GPU share" in failure(each)["message"] for each in waiting] == [True] * 4
    assert not any(INDEX in each["metadata"]["annotations"] for each in waiting)


def test_pods_with_claims_follow_the_policy_until_the_devices_run_out(stage):
    """The scheduler alone would start with `large`, and the policy would most like `bare`, which has no device."""
    selectors = [{"cel": {"expression": f"device.driver == '{DRIVER}'"}}]
    stage.create(node("bare", 2), node("small", 4), node("large", 64))
    stage.create(make(DRA, "DeviceClass", "gpu", spec={"selectors": selectors}))
    for name in ("small", "large"):
        pool, devices = {"name": name, "generation": 1, "resourceSliceCount": 1}, [{"name": "g0"}, {"name": "g1"}]
        spec = {"driver": DRIVER, "nodeName": name, "pool": pool, "devices": devices}
        stage.create(make(DRA, "ResourceSlice", name, spec=spec))
    for name in (f"p{n}" for n in range(5)):
        devices = {"requests": [{"name": "gpu", "exactly": {"deviceClassName": "gpu"}}]}
        stage.create(make(DRA, "ResourceClaim", name, spec={"devices": devices}))
        stage.create(pod(name, resourceClaims=[{"name": "gpu", "resourceClaimName": name}]))
    server = stage.serve('policy packing\nextends kube.default\nset strategy = "most_allocated"\n')
    stage.schedule()
    stage.settle()
    assert list(stage.placements().values()) == ["small", "small", "large", "large", None]
    claims = stage.api.call("GET", f"/apis/{DRA}/resourceclaims")["items"]
    results = [each["status"]["allocation"]["devices"]["results"][0] for each in claims[:4]]
    assert len({(each["pool"], each["device"]) for each in results}) == 4

    stage.api.delete(pod("p0"))
    released = {"status": {"allocation": None, "reservedFor": None}}  # as the claims' controller would
    stage.api.call("PATCH", f"/apis/{DRA}/namespaces/default/resourceclaims/p0/status", released)
    assert stage.node_of("p4") == "small" and not server.logged("not-evaluated")
