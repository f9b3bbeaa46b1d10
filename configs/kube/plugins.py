"""The plugins that a KubeSchedulerConfiguration can name. Supporting another is one more entry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..common.draft import Settings
from ..common.values import Value
from . import args, load_aware
from .releases import GROUP_POINTS

POINTS = (
    *("preEnqueue", "queueSort", "preFilter", "filter", "postFilter", "preScore", "score"),
    *("reserve", "permit", "preBind", "bind", "postBind"),
    *GROUP_POINTS,
)


@dataclass(frozen=True)
class Plugin:
    policy: str | None = None  # the shipped policy that models it
    # Each extension point that it has, with the blocks that stand for it there. Empty if they are not known.
    points: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    read_args: Callable[[Value], Settings] | None = None
    needs: Mapping[str, str] = field(default_factory=dict)  # points that fail unless an earlier one ran
    unmodelled: str | None = None  # what it does, if answers have to name it as not evaluated

    @property
    def every_block(self) -> list[str]:
        return [block for blocks in self.points.values() for block in blocks]


def _blocks(name: str, *points: str) -> dict[str, tuple[str, ...]]:
    """For a plugin whose filter and score carry its name."""
    return {point: (f"{point} {name}",) if point in ("filter", "score") else () for point in points}


def _shipped_apart(what: str, policy: str) -> Plugin:
    """Its data, or its own settings, are not in the config."""
    return Plugin(unmodelled=f"{what}; the shipped policy {policy} models it")


_FILTERS = ("preFilter", "filter")
_SCORES = ("preScore", "score")
_PRE_FILTER = {"filter": "preFilter"}
_PRE_SCORE = {"score": "preScore"}
VOLUME_NOTES = ("note VolumeClaims", "note InTreeDisks")
# They go with the filter. Without the plugin at `reserve`, a scheduler binds no pod, so no export may switch that off.
BINDING_BLOCKS = (
    "assume VolumeBinding",
    *("note ImmediateBinding", "note StorageCapacity", "note StorageOverdrawn", "note CompetingClaims"),
)


def _volume_points(name: str, early: tuple[str, ...], *more: str) -> dict[str, tuple[str, ...]]:
    return {"preFilter": early, "filter": (f"filter {name}", *more, *VOLUME_NOTES)}


# In the order of kube-scheduler's default `multiPoint` list.
DEFAULT_PLUGINS = {
    "SchedulingGates": Plugin("kube.scheduling_gates", {"preEnqueue": ("filter Ungated", "note SchedulingGates")}),
    "PrioritySort": Plugin("kube.queue", {"queueSort": ()}),
    "NodeUnschedulable": Plugin("kube.unschedulable", _blocks("NodeUnschedulable", "filter")),
    "NodeName": Plugin(points={"filter": ()}),
    "TaintToleration": Plugin("kube.taints", _blocks("TaintToleration", "filter", *_SCORES), needs=_PRE_SCORE),
    "NodeAffinity": Plugin(
        "kube.node_affinity",
        {"preFilter": ("filter NodeNamesConflict", "filter NodeNames"), **_blocks("NodeAffinity", "filter", *_SCORES)},
        args.node_affinity,
    ),
    "NodePorts": Plugin("kube.ports", _blocks("NodePorts", *_FILTERS), needs=_PRE_FILTER),
    "NodeResourcesFit": Plugin("kube.fit", _blocks("NodeResourcesFit", *_FILTERS, *_SCORES), args.fit, _PRE_FILTER),
    "VolumeRestrictions": Plugin(
        "kube.volume_restrictions", _volume_points("VolumeRestrictions", ("filter ClaimsExist",)), needs=_PRE_FILTER
    ),
    "NodeVolumeLimits": Plugin("kube.volume_limits", _volume_points("NodeVolumeLimits", (), "note AttachLimits")),
    "VolumeBinding": Plugin(
        "kube.volume_binding",
        _volume_points("VolumeBinding", ("filter ClaimsReady",), *BINDING_BLOCKS)
        | _blocks("VolumeBinding", *_SCORES, "reserve", "preBind"),
        args.volume_binding,
        _PRE_FILTER,
    ),
    "VolumeZone": Plugin("kube.volume_zone", _volume_points("VolumeZone", ("filter VolumesExist",))),
    "PodTopologySpread": Plugin(
        "kube.spread",
        _blocks("PodTopologySpread", *_FILTERS, *_SCORES),
        args.topology_spread,
        _PRE_FILTER | _PRE_SCORE,
    ),
    "InterPodAffinity": Plugin(
        "kube.pod_affinity",
        _blocks("InterPodAffinity", *_FILTERS, *_SCORES),
        args.pod_affinity,
        _PRE_FILTER | _PRE_SCORE,
    ),
    "DynamicResources": Plugin(
        "kube.dynamic_resources",
        {
            "preEnqueue": ("filter ResourceClaimsExist",),
            "preFilter": ("filter DeviceClassesExist",),
            "filter": (
                *("filter DynamicResources", "filter DeviceErrors"),
                *("note ResourceClaims", "note DeviceFeatures", "note DeviceSearch"),
            ),
            "postFilter": ("note DynamicResources", "note Deallocation"),
            "score": ("score DynamicResources",),
        }
        | dict.fromkeys(("reserve", "preBind"), ()),
        args.dynamic_resources,
        _PRE_FILTER,
    ),
    "DefaultPreemption": Plugin("kube.preemption", {"preEnqueue": (), "postFilter": ("preempt",)}, args.preemption),
    "NodeResourcesBalancedAllocation": Plugin(
        "kube.balanced", _blocks("NodeResourcesBalancedAllocation", *_SCORES), args.balanced_allocation
    ),
    "ImageLocality": Plugin("kube.images", _blocks("ImageLocality", "score")),
    "DefaultBinder": Plugin(points={"bind": ()}),
    "NodeDeclaredFeatures": Plugin("kube.declared_features", _blocks("NodeDeclaredFeatures", *_FILTERS)),
}

PLUGINS = DEFAULT_PLUGINS | {
    "LoadAwareScheduling": Plugin(
        "koord.heat",
        {"preFilter": (), "filter": ("filter LoadAwareScheduling", "note HotNodePasses"), "reserve": ()}
        | _blocks("LoadAwareScheduling", "score"),
        load_aware.load_aware,
    ),
    "GangScheduling": Plugin(),  # `kube.gang` serves every profile
    "TopologyPlacementGenerator": Plugin(unmodelled="keeping a pod group in one domain"),
    "PodGroupPodsCount": Plugin(unmodelled="scoring a pod group's placements"),
    "DeferredPodScheduling": Plugin(unmodelled="deferred resizes"),
    "DefaultPreBind": Plugin(points={"preBind": ()}),
    "DeviceShare": Plugin(unmodelled="sharing of GPUs and other devices"),
    "ElasticQuota": Plugin(unmodelled="elastic quotas"),
    "NodeNUMAResource": Plugin(unmodelled="CPU binding and NUMA alignment"),
    "NodeResourcesFitPlus": Plugin(unmodelled="a fit strategy for each resource"),
    "Reservation": Plugin(unmodelled="reserved room"),
    "ScarceResourceAvoidance": Plugin(unmodelled="scoring away from scarce devices"),
    "SchedulingHint": Plugin(unmodelled="hints that narrow the nodes"),
    "CapacityScheduling": Plugin(unmodelled="elastic quotas"),
    "Coscheduling": Plugin(unmodelled="gang scheduling"),
    "CrossNodePreemption": Plugin(unmodelled="preemption across nodes"),
    "Dynamic": _shipped_apart("filtering and scoring by Crane's readings", "crane.dynamic"),
    "LoadVariationRiskBalancing": _shipped_apart(
        "scoring by the mean and spread of load", "trimaran.load_variation_risk_balancing"
    ),
    "LowRiskOverCommitment": Plugin(unmodelled="scoring by the risk of overcommitment"),
    "NetworkOverhead": Plugin(unmodelled="placement by network cost"),
    "NodeResourceTopologyMatch": Plugin(unmodelled="NUMA alignment"),
    "NodeResourcesAllocatable": Plugin(
        "kube.allocatable", _blocks("NodeResourcesAllocatable", "score"), args.allocatable
    ),
    "Peaks": Plugin(unmodelled="scoring by power use"),
    "PodState": Plugin(unmodelled="scoring by terminating and nominated pods"),
    "PreemptionToleration": Plugin(unmodelled="exemptions from preemption"),
    "QOSSort": Plugin(unmodelled="queue order by QoS class"),
    "SySched": Plugin(unmodelled="scoring by system call exposure"),
    "TargetLoadPacking": _shipped_apart("packing up to a target load", "trimaran.target_load_packing"),
    "TopologicalSort": Plugin(unmodelled="queue order by service dependencies"),
}

# With the advice for each.
REMOVED_PLUGINS = {
    **dict.fromkeys(("AzureDiskLimits", "CinderLimits", "EBSLimits", "GCEPDLimits"), "use `NodeVolumeLimits`"),
    **dict.fromkeys(("DefaultPodTopologySpread", "SelectorSpread"), "use `PodTopologySpread`"),
    "NodeLabel": "use `NodeAffinity` with `addedAffinity`",
    "NodePreferAvoidPods": "taint the nodes, and use `TaintToleration`",
    "NodeResourceLimits": "remove it",
    "NodeResourcesLeastAllocated": "use `NodeResourcesFit` with `scoringStrategy: {type: LeastAllocated}`",
    "NodeResourcesMostAllocated": "use `NodeResourcesFit` with `scoringStrategy: {type: MostAllocated}`",
    "RequestedToCapacityRatio": "use `NodeResourcesFit` with `scoringStrategy: {type: RequestedToCapacityRatio}`",
    "ServiceAffinity": "use `InterPodAffinity`",
}
