"""A burst through `/filter` places as `simulate` does, however the watch lags, and leaves a mirror like a fresh one."""

import json
from copy import deepcopy
from random import Random

import pytest
from oracle.devices import generate_devices
from oracle.generate import generate
from oracle.volumes import generate_volumes

from support import serving, sketches
from support.command import run
from support.properties import seeds

SHARE, COUNT = "alibabacloud.com/gpu-milli", "alibabacloud.com/gpu-count"
OWN = """
policy own
extends gpu.sharing

input prices: map[int]
input limits: {most: int} { config_map: "ops/limits", key: "limits.yaml" }
input pools: list[{metadata: {name: text}, spec: {bonus: int}}] { kind: "Pool.example.com" }

let pool = (field(node, "spec.providerID") as text) ?? ""
let weight(p) = (field(p, "spec.activeDeadlineSeconds") as int) ?? 0

filter Weight {
  require: sum(weight(p) for p in node.pods) + weight(pod) <= limits.most
  reason: "too heavy"
}

filter Cool {
  require: node.usage.cpu + sum(p.requests.cpu for p in node.pods if p.bound_at >= node.measured_at) <= 6000m
  if_missing: "pass"
  reason: "hot"
}

score Cheap { value: 50 - (prices[node.name] ?? 0) + sum(p.spec.bonus for p in pools if p.metadata.name == pool) }
score Packed { value: 100 - sum(free) div 200 }
"""


def ordinary(seed):
    """The API server would have written priorities and overheads into the pods. Here they have none."""
    case, others = generate(seed), [generate(1000 + 3 * seed + n)["pod"] for n in range(3)]
    objects = [each for each in case["objects"] if each["kind"] not in ("PriorityClass", "RuntimeClass")]
    pods = [deepcopy(each) for each in [case["pod"], *others] * 4]
    for each in [*pods, *(each for each in objects if each["kind"] == "Pod")]:
        each["spec"] |= {"priorityClassName": None, "runtimeClassName": None}
    return objects, pods, json.dumps(case["config"])


def volumes(seed):
    case = generate_volumes(seed)
    return case["objects"], case["pods"], json.dumps(case["config"])


def devices(seed):
    case = generate_devices(seed)
    return case["objects"], case["pods"], "policy plain\nextends kube.default"


def own_rules(seed):
    """With shared GPUs, which `assign` notes, and with `field`, usage and three sorts of input."""
    rng, objects = Random(seed), []
    for name in "abcd":
        usage, spec = rng.choice((None, {"cpu": 1}, {"cpu": 4})), {"providerID": rng.choice("xy")}
        objects += sketches.node(name, spec=spec, usage=usage, **{COUNT: rng.randint(1, 3)})
    for name in "xy":
        metadata, spec = {"name": name}, {"bonus": rng.randrange(9)}
        objects.append({"apiVersion": "example.com/v1", "kind": "Pool", "metadata": metadata, "spec": spec})
    metadata, data = {"name": "limits", "namespace": "ops"}, {"limits.yaml": f"most: {rng.randint(6, 12)}"}
    objects.append({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data})
    shares = [rng.choice(({}, {SHARE: "300"}, {SHARE: "450"}, {SHARE: "700"}, {COUNT: "2"})) for _ in range(16)]
    pods = [
        serving.pod("", cpu=1, annotations=own, spec={"activeDeadlineSeconds": rng.randint(1, 4)}) for own in shares
    ]
    return objects, pods, OWN


class Scheduler:
    """Asks as kube-scheduler would, binds late and out of order, and lets the watch lag."""

    def __init__(self, rig, rng):
        self.rig, self.store, self.rng, self._unbound = rig, rig.store, rng, {}

    def place(self, pod):
        rng, key = self.rng, key_of(pod)
        if rng.random() < 0.3:  # an earlier pod of that name gets a node, and is deleted
            self._ask(self.store.put(pod))
            self.store.delete(pod)
        node = self._ask(self.store.put(pod))
        while rng.random() < 0.3:
            failure = {"type": "PodScheduled", "status": "False", "reason": "Failed", "message": str(rng.random())}
            assert self._ask(self.store.patch(key, {"status": {"conditions": [failure]}})) == node
        if node:
            self._unbound[key] = node
        self.bind(rng.sample(sorted(self._unbound), min(len(self._unbound), rng.choice((0, 0, 1, 3)))))
        return node

    def bind(self, keys=None):
        """A pod with volumes waits for controllers, of which there are none here."""
        for key in list(self._unbound) if keys is None else keys:
            if not self.store.pod(key)["spec"].get("volumes"):
                self.store.bind(key, self._unbound.pop(key))

    def _ask(self, stored):
        self.rig.watch(self.rng.choice((0, 0, 0, 1, 2, 5, None)))
        answer = self.rig.filter(stored)
        assert not answer["Error"]
        return next(iter(answer["NodeNames"]), None)


def key_of(pod):
    return f"{pod['metadata'].get('namespace', 'default')}/{pod['metadata']['name']}"


def simulated(folder, objects, pods, *arguments):
    for name, items in {"cluster": objects, "pods": pods}.items():
        (folder / f"{name}.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    given = folder / "pods.json", "-c", folder / "cluster.json", "--now", sketches.NOW, "-o", "json"
    result = run("simulate", *given, *arguments)
    assert result.status in (0, 1), result.err
    return {each["pod"]: each for each in json.loads(result.out)["placements"]}


CASES = [
    (make, seed) for make, count in {ordinary: 6, volumes: 2, devices: 2, own_rules: 3}.items() for seed in seeds(count)
]


@pytest.mark.parametrize(("make", "seed"), CASES)
def test_a_burst_places_as_simulate_does(make, seed, tmp_path):
    rng, (objects, pods, text) = Random(seed), make(seed)
    for number, pod in enumerate(pods):
        pod["metadata"]["name"], pod["spec"]["schedulerName"] = f"burst-{number:02}", serving.SCHEDULER
    (policy := tmp_path / ("config.json" if text[0] == "{" else "test.policy")).write_text(text)
    (prices := tmp_path / "prices.json").write_text(json.dumps({name: rng.randrange(5) for name in "abc"}))
    inputs = [f"prices={prices}"] * (text is OWN)
    wanted = simulated(tmp_path, objects, pods, "-p", policy, *(f"--input={each}" for each in inputs))
    by_key = {key_of(pod): pod for pod in pods}
    assert wanted.keys() == by_key.keys()

    with serving.rigged(objects, policy, inputs) as rig:
        scheduler = Scheduler(rig, rng)
        assert {key: scheduler.place(by_key[key]) for key in wanted} == {key: wanted[key]["node"] for key in wanted}
        for key, placement in wanted.items():
            written = rig.store.pod(key)["metadata"].get("annotations") or {}
            assert written.get("alibabacloud.com/gpu-index") == placement["assigned"].get("gpu")

        scheduler.bind()
        for pod in pods:  # no controller has written down who has which volume or device
            if rng.random() < 0.4 or make in (volumes, devices):
                rig.store.delete(pod)
        rig.watch()
        assert not len(rig.judge.ledger)
        with serving.rigged(rig.store.every(), policy, inputs) as fresh:
            assert rig.counted() == fresh.counted()
            for number, pod in enumerate(pods[:8]):
                later = pod | {"metadata": pod["metadata"] | {"name": f"later-{number}"}}
                assert rig.filter(rig.store.put(later)) == fresh.filter(fresh.store.put(later))
