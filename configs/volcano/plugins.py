"""Volcano's plugins: the policy that models each, the blocks that each switch governs, and its arguments."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..common.draft import Settings
from ..common.policy_text import shipped_default
from ..common.values import HEAVIEST_SCORE, Value
from ..kube.plugins import BINDING_BLOCKS, VOLUME_NOTES

SWITCHES = (
    *("enableJobOrder", "enableTaskOrder", "enableQueueOrder", "enableJobReady", "enableJobPipelined"),
    *("enableJobEnqueued", "enablePredicate", "enableNodeOrder", "enabledAllocatable", "enabledOverused"),
    *("enableHierarchy", "enablePreemptable", "enableReclaimable", "enablePreemptive", "EnabledClusterOrder"),
    *("enableBestNode", "enableTargetJob", "enableReservedNodes", "enabledVictim", "enableJobStarving"),
    *("enabledHyperNodeOrder", "enabledHyperNodeGradient"),
    *("enabledSubJobReady", "enabledSubJobPipelined", "enabledSubJobOrder"),
)
NODE_ORDER_WEIGHTS = {
    "leastrequested.weight": "score leastrequested",
    "mostrequested.weight": "score mostrequested",
    "balancedresource.weight": "score NodeResourcesBalancedAllocation",
    "nodeaffinity.weight": "score NodeAffinity",
    "tainttoleration.weight": "score TaintToleration",
    "podaffinity.weight": "score InterPodAffinity",
    "podtopologyspread.weight": "score PodTopologySpread",
    "imagelocality.weight": "score ImageLocality",
}
PREDICATES = {
    "predicate.NodeAffinityEnable": "filter NodeAffinity",
    "predicate.NodePortsEnable": "filter NodePorts",
    "predicate.TaintTolerationEnable": "filter TaintToleration",
    "predicate.PodAffinityEnable": "filter InterPodAffinity",
    "predicate.PodTopologySpreadEnable": "filter PodTopologySpread",
    "predicate.NodeVolumeLimitsEnable": "filter NodeVolumeLimits",
    "predicate.VolumeZoneEnable": "filter VolumeZone",
    "predicate.VolumeBindingEnable": "filter VolumeBinding",
}
GANG_SWITCHES = {"enableJobReady": "gang.waits_until_ready", "enableJobPipelined": "gang.undoes_short_jobs"}
HIERARCHY, ANCESTOR_LEVELS = "enableHierarchy", "ancestorReclaimLevel"
TOPOLOGY_SCORE = 'score "task-topology"'
_STRATEGY_FIT = '"resource-strategy-fit"'
# The further blocks that go when one of those is switched off.
_COMPANIONS = {
    "filter NodeVolumeLimits": ("note AttachLimits",),
    "filter VolumeBinding": ("filter ClaimsReady", *BINDING_BLOCKS),
}


@dataclass
class Reading:
    settings: Settings = field(default_factory=dict)
    weights: dict[str, int | None] = field(default_factory=dict)
    switched_off: set[str] = field(default_factory=set)
    reclaiming: Settings = field(default_factory=dict)  # more settings, if the action reclaim runs


Switches = Mapping[str, bool]


@dataclass(frozen=True)
class Plugin:
    policy: str | None
    blocks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # by switch; "" is always on
    read: Callable[[Value, Switches], Reading] = lambda arguments, switches: Reading()

    @property
    def every_block(self) -> list[str]:
        return [block for blocks in self.blocks.values() for block in blocks]


def _weight(value: Value) -> int | None:
    """Volcano takes only a YAML integer, and silently keeps its default for anything else."""
    if value.is_not_decimal():
        return None
    if isinstance(value.raw, float):
        value.report("wrong-type", f"{value.title} must be a whole number", f"write `{round(value.raw)}`")
        return None
    return value.integer(0, HEAVIEST_SCORE)


def _weight_or(value: Value, default: int) -> int:
    return default if (weight := _weight(value)) is None else weight


def names_in(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _gang(arguments: Value, switches: Switches) -> Reading:
    return Reading({param: switches[switch] for switch, param in GANG_SWITCHES.items()})


def _overcommit(arguments: Value, switches: Switches) -> Reading:
    factor = arguments.record("overcommit-factor")["overcommit-factor"]
    if (number := factor.number()) is not None and number < 1:
        factor.report("out-of-range", "Volcano ignores a factor below 1", "make it at least 1")
    return Reading({"overcommit.overcommit_factor": number})


def _capacity(arguments: Value, switches: Switches) -> Reading:
    arguments.record(
        ANCESTOR_LEVELS, "capacity.DynamicResourceAllocationEnable", "capacity.DRAConsumableCapacityEnable"
    )
    levels = _weight(arguments[ANCESTOR_LEVELS])
    return Reading({"capacity.hierarchy": switches[HIERARCHY]}, reclaiming={"reclaim.ancestor_levels": levels})


def _task_topology(arguments: Value, switches: Switches) -> Reading:
    weight = arguments.record("task-topology.weight")["task-topology.weight"]
    return Reading(weights={TOPOLOGY_SCORE: _weight(weight)})


def _predicates(arguments: Value, switches: Switches) -> Reading:
    """Its other arguments are about devices and caching, and vary by version."""
    arguments.map()
    off = {block for key, block in PREDICATES.items() if arguments[key].flag() is False}
    return Reading(switched_off=off.union(*(_COMPANIONS.get(block, ()) for block in off)))


def _node_order(arguments: Value, switches: Switches) -> Reading:
    arguments.record(*NODE_ORDER_WEIGHTS)
    return Reading(weights={block: _weight(arguments[key]) for key, block in NODE_ORDER_WEIGHTS.items()})


def _binpack(arguments: Value, switches: Switches) -> Reading:
    keys = {name: f"binpack.resources.{name}" for name in names_in(arguments["binpack.resources"].text())}
    keys = {"cpu": "binpack.cpu", "memory": "binpack.memory"} | keys
    unlisted = [
        key for key, _ in arguments.entries() if key.startswith("binpack.resources.") and key not in keys.values()
    ]
    for key in unlisted:
        arguments[key].report(
            "ineffective-weight", "this resource is not listed", "add it to `binpack.resources`", "warning"
        )
    arguments.record("binpack.weight", "binpack.resources", *keys.values(), *unlisted)
    weights = {name: _weight_or(arguments[key], 1) for name, key in keys.items()}
    return Reading({"binpack.binpack_weights": weights}, {"score binpack": _weight(arguments["binpack.weight"])})


def _usage(arguments: Value, switches: Switches) -> Reading:
    arguments.record("usage.weight", "cpu.weight", "memory.weight", "thresholds")
    thresholds = arguments["thresholds"].record("cpu", "mem")
    defaults = shipped_default("volcano.usage", "usage.usage_weights")
    settings: Settings = {
        "usage.cpu_threshold": thresholds["cpu"].percent(),
        "usage.memory_threshold": thresholds["mem"].percent(),
        "usage.usage_weights": {name: _weight_or(arguments[f"{name}.weight"], defaults[name]) for name in defaults},
    }
    return Reading(settings, {"score usage": _weight(arguments["usage.weight"])})


def _strategy_fit(arguments: Value, switches: Switches) -> Reading:
    arguments.record("resourceStrategyFitWeight", "resources", "sra", "proportional")
    scarce = arguments["sra"].record("enable", "resources", "weight", "resourceWeight")
    kept = arguments["proportional"].record("enable", "resources", "resourceProportion")
    settings: Settings = {
        "strategy_fit.strategy_weight": _weight(arguments["resourceStrategyFitWeight"]),
        "strategy_fit.resource_strategies": {
            name: _strategy(name, each) for name, each in arguments["resources"].entries()
        }
        or None,
    }
    if scarce["enable"].flag():
        names = names_in(scarce["resources"].text())
        weights = {name: _weight_or(scarce["resourceWeight"][name], 1) for name in names}
        settings |= {"strategy_fit.scarce_weight": _weight(scarce["weight"]), "strategy_fit.scarce_resources": weights}
    if kept["enable"].flag():
        settings["strategy_fit.kept_per_device"] = {
            device: {name: _proportion(kept["resourceProportion"][f"{device}.{name}"]) for name in ("cpu", "memory")}
            for device in names_in(kept["resources"].text())
        }
    return Reading(settings)


def _strategy(name: str, entry: Value) -> dict[str, object]:
    if not re.fullmatch(r"[^*]+\*?", name):
        entry.report("out-of-range", "Volcano drops this name", "use one `*`, at the end of a prefix")
    type = entry.record("type", "weight")["type"].choice(["MostAllocated", "LeastAllocated"])
    if (weight := _weight(entry["weight"])) == 0:
        entry["weight"].report(
            "ineffective-weight", "Volcano reads a weight of `0` as 1", "remove the resource", "warning"
        )
    return {"type": type or "LeastAllocated", "weight": weight or 1}


def _proportion(value: Value) -> float:
    number = value.number()
    return 1 if number is None or number < 0 else number


_KUBE_BLOCKS = (
    *VOLUME_NOTES,
    "filter PredicateErrorCache",
    "note ResourceClaims",
    *(block for blocks in _COMPANIONS.values() for block in blocks),
)
PLUGINS = {
    "priority": Plugin(
        "volcano.priority", {"enableJobOrder": ("queue priority_jobs",), "enableTaskOrder": ("queue priority_tasks",)}
    ),
    "gang": Plugin("volcano.gang", {"": ("gang",), "enableJobOrder": ("queue gang",)}, _gang),
    "conformance": Plugin(None),  # it only protects pods from eviction
    "overcommit": Plugin("volcano.overcommit", {"enableJobEnqueued": ("queue overcommit",)}, _overcommit),
    "drf": Plugin("volcano.drf", {"enableJobOrder": ("queue drf",)}),
    "predicates": Plugin(
        "volcano.predicates",
        {"enablePredicate": ("filter predicates", "filter NodeUnschedulable", *PREDICATES.values(), *_KUBE_BLOCKS)},
        _predicates,
    ),
    "proportion": Plugin(
        "volcano.proportion",
        {
            "": ("queue proportion",),
            "enableQueueOrder": ("queue proportion_order",),
            "enabledAllocatable": ("queue proportion_allocatable",),
            "enabledOverused": ("queue proportion_overused",),
            "enableJobEnqueued": ("queue proportion_enqueue",),
        },
    ),
    "capacity": Plugin(
        "volcano.capacity",
        {
            "": ("queue capacity",),
            "enableQueueOrder": ("queue capacity_order",),
            "enabledAllocatable": ("queue capacity_allocatable",),
            "enableJobEnqueued": ("queue capacity_enqueue",),
        },
        _capacity,
    ),
    "task-topology": Plugin(
        "volcano.task_topology",
        {"": ("bucket",), "enableTaskOrder": ("queue task_topology",), "enableNodeOrder": (TOPOLOGY_SCORE,)},
        _task_topology,
    ),
    "nodeorder": Plugin("volcano.nodeorder", {"enableNodeOrder": tuple(NODE_ORDER_WEIGHTS.values())}, _node_order),
    "binpack": Plugin("volcano.binpack", {"enableNodeOrder": ("score binpack",)}, _binpack),
    "resource-strategy-fit": Plugin(
        "volcano.strategy_fit",
        {"enableNodeOrder": (f"score {_STRATEGY_FIT}",), "enablePredicate": (f"filter {_STRATEGY_FIT}",)},
        _strategy_fit,
    ),
    "usage": Plugin(
        "volcano.usage", {"enableNodeOrder": ("score usage",), "enablePredicate": ("filter usage",)}, _usage
    ),
}
UNMODELLED = {
    "cdp": "cool-down before preemption",
    "deviceshare": "device sharing",
    "extender": "a remote scheduler",
    "network-topology-aware": "placement by network topology",
    "nodegroup": "node groups for queues",
    "numa-aware": "NUMA alignment",
    "pdb": "disruption budgets in eviction",
    "rescheduling": "moving running pods",
    "resourcequota": "namespace quotas",
    "sla": "waiting time limits",
    "tdm": "time-shared nodes",
}
