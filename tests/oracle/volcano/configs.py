"""Random scheduler configs, around the one that the Helm chart installs."""

from random import Random

from ..common import Obj
from ..gen_resources import GPU

_ORDERS = [
    "allocate, preempt, reclaim, backfill",
    "allocate, backfill, reclaim, preempt",
    "reclaim, allocate, backfill, preempt",
]
_SWITCHES = {
    "priority": ["enableJobOrder", "enableTaskOrder", "enableJobStarving", "enablePreemptable"],
    "gang": ["enableJobOrder", "enableJobReady", "enableJobPipelined", "enableJobStarving", "enableReclaimable"],
    "drf": ["enableJobOrder"],
    "proportion": ["enableQueueOrder", "enabledAllocatable", "enableJobEnqueued"],
    "capacity": ["enableQueueOrder", "enabledAllocatable", "enableJobEnqueued", "enablePreemptive"],
}
_WEIGHTS = ["leastrequested", "mostrequested", "balancedresource", "nodeaffinity", "tainttoleration", "podaffinity"]


def config(rng: Random, features: set[str]) -> Obj:
    shares: Obj = {"name": "capacity" if "capacity" in features else "proportion"}
    if "hierarchy" in features:
        shares |= {"enableHierarchy": True, "arguments": {"ancestorReclaimLevel": rng.choice([0, 0, 1, 2])}}
    gang, drf = ({"name": name, "enablePreemptable": rng.random() < 0.4} for name in ("gang", "drf"))
    first = [{"name": "priority"}, gang, {"name": "conformance"}]
    second = [{"name": "overcommit"}, drf, {"name": "predicates"}, shares, {"name": "nodeorder"}, {"name": "binpack"}]
    if "topology" in features:
        second.append({"name": "task-topology", "arguments": {"task-topology.weight": rng.choice([1, 10])}})
    if "reclaim" in features and rng.random() < 0.7:  # or else the first tier settles every vote
        gang["enableReclaimable"] = first[2]["enableReclaimable"] = False
    if "arguments" in features:
        _vary(rng, {entry["name"]: entry for entry in second}, second)
    if "switches" in features:
        for entry in (entry for entry in first + second if entry["name"] in _SWITCHES and rng.random() < 0.4):
            entry[rng.choice(_SWITCHES[entry["name"]])] = False
        second = [
            entry for entry in second if entry["name"] not in ("overcommit", "drf", "binpack") or rng.random() < 0.7
        ]
    names = [name for name in rng.choice(_ORDERS).split(", ") if name in ("allocate", "backfill", *features)]
    has_enqueue = names[0] != "allocate" or "switches" not in features or rng.random() < 0.7
    tiers = [first + second] if rng.random() < 0.15 else [first, second]
    made: Obj = {
        "actions": ", ".join(["enqueue"] * has_enqueue + names),
        "tiers": [{"plugins": each} for each in tiers],
    }
    if "spread" in features and rng.random() < 0.3:
        made["configurations"] = [{"name": "allocate", "arguments": {"predicateErrorCacheEnable": False}}]
    return made


def _vary(rng: Random, named: dict[str, Obj], tier: list[Obj]) -> None:
    named["overcommit"]["arguments"] = {"overcommit-factor": rng.choice([1.0, 1.5, 3.0])}
    named["nodeorder"]["arguments"] = {f"{name}.weight": rng.randint(0, 4) for name in rng.sample(_WEIGHTS, 2)}
    named["binpack"]["arguments"] = {
        "binpack.weight": rng.choice([1, 5, 10]),
        "binpack.cpu": rng.randint(0, 5),
        "binpack.resources": GPU,
        f"binpack.resources.{GPU}": rng.randint(1, 8),
    }
    if rng.random() < 0.4:
        strategies = {
            name: {"type": rng.choice(["MostAllocated", "LeastAllocated"]), "weight": rng.randint(1, 3)}
            for name in rng.sample(["cpu", "memory", GPU], 2)
        }
        scarce = {"enable": rng.random() < 0.5, "resources": GPU, "weight": 2}
        tier.append({"name": "resource-strategy-fit", "arguments": {"resources": strategies, "sra": scarce}})
