"""koord-scheduler's plugins other than LoadAwareScheduling. Another scheduler may have plugins of the same names."""

from collections import Counter
from collections.abc import Iterator

from ...cluster.kinds.schedulers.coscheduling import MATCH_POLICIES
from ..common.draft import Extension, Settings, Unmodelled
from ..common.values import Value
from .args import STRATEGIES, TYPE_KEYS, effective_weight
from .extension_points import Lineup

ROOM, NUMA, QUOTA, GANG = "koord.room", "koord.numa", "koord.quota", "koord.gang"
PREEMPTION, UNMODELLED = "koord.preemption", "koord.unmodelled"
QUOTA_FLAGS = {
    "enableRuntimeQuota": "quota.shares_quotas",
    "enableCheckParentQuota": "quota.checks_parent_quotas",
    "enableMinQuotaScale": "quota.scales_mins",
}
NAMED_WHEN_USED = ("Reservation", "DeviceShare", "SchedulingHint")

_OWN_PLUGINS = ("LoadAwareScheduling", "NodeNUMAResource", "ElasticQuota", *NAMED_WHEN_USED)
_UNMODELLED_QUOTA_ARGS = {
    "hookPlugins": "the hook plugins of ElasticQuota",
    "monitorAllQuotas": "evicting the pods of a quota that uses more than its share",
    "defaultQuotaGroupMax": "the max of the default ElasticQuota",
    "systemQuotaGroupMax": "the max of the system's ElasticQuota",
}
_IDLE_QUOTA_ARGS = (
    *("delayEvictTime", "revokePodInterval", "quotaGroupNamespace", "disableDefaultQuotaPreemption"),
    *("enableQueueHint", "quotaSnapshotUpdateInterval"),
)
_IDLE_GANG_ARGS = ("defaultTimeout", "controllerWorkers", "skipCheckScheduleCycle", "awareNetworkTopology")


def is_koordinator(lineup: Lineup) -> bool:
    return any(map(lineup.points_of, _OWN_PLUGINS))


def extensions(lineup: Lineup, plugin_config: Value) -> Iterator[Extension]:
    """A plugin that runs at only some of the points that it needs stays named as not evaluated."""

    def runs(name: str, *points: str) -> bool:
        return set(points) <= set(lineup.points_of(name))

    def args(name: str) -> Value:
        entries = (entry for entry in plugin_config.items() if entry["name"].raw == name)
        return next(entries, plugin_config[name])["args"]

    if lineup.points_of("NodeResourcesFit"):
        yield Extension(ROOM, switched_off={"note Untransformed"})
    if runs("NodeNUMAResource", "preFilter", "filter", "score"):
        weight = {"score NodeNUMAResource": {"weight": lineup.weights.get("NodeNUMAResource", 1)}}
        yield Extension(NUMA, ("NodeNUMAResource",), _numa(args("NodeNUMAResource")), weight)
    preempts = False
    if runs("Coscheduling", "preFilter", "permit"):
        own = args("Coscheduling").record(*TYPE_KEYS, "enablePreemption", "defaultMatchPolicy", *_IDLE_GANG_ARGS)
        match_policy = own["defaultMatchPolicy"].choice(MATCH_POLICIES) or None
        yield Extension(GANG, ("Coscheduling",), {"gang.match_policy": match_policy})
        if preempts := bool(own["enablePreemption"].flag()) and runs("Coscheduling", "postFilter"):
            beside = [Unmodelled("DefaultPreemption", "DefaultPreemption beside Coscheduling's `enablePreemption`")]
            yield Extension(PREEMPTION, blocks=("preempt",), notes=beside * runs("DefaultPreemption", "postFilter"))
    if runs("ElasticQuota", "preFilter", "reserve"):
        yield _quota(args("ElasticQuota"), runs("ElasticQuota", "postFilter") and not preempts)
    if named := tuple(filter(lineup.points_of, NAMED_WHEN_USED)):
        idle = {f"note {name}" for name in NAMED_WHEN_USED if name not in named}
        idle |= {"note ReservingPod"} if "note Reservation" in idle else set()
        yield Extension(UNMODELLED, named, switched_off=idle)


def _numa(args: Value) -> Settings:
    args.record(*TYPE_KEYS, "scoringStrategy", "numaScoringStrategy", "defaultCPUBindPolicy")
    scoring, weights = args["scoringStrategy"].record("type", "resources"), Counter[str]()
    if scoring.given:
        scoring["type"].required("add one, such as `type: LeastAllocated`")
        scoring["resources"].required("add them, such as `[{name: cpu, weight: 1}]`")
    for resource in scoring["resources"].items():
        weight = resource.record("name", "weight")["weight"].required("give a weight from 1 to 100")
        weights[resource["name"].text()] = effective_weight(weight, weight.integer(1, 100), "")
    strategy = scoring["type"].choice(("LeastAllocated", "MostAllocated"))
    return {"numa.numa_strategy": STRATEGIES.get(strategy), "numa.numa_weights": dict(weights) or None}


def _quota(args: Value, preempts: bool) -> Extension:
    args.record(*TYPE_KEYS, *QUOTA_FLAGS, *_UNMODELLED_QUOTA_ARGS, *_IDLE_QUOTA_ARGS)
    settings: Settings = {param: args[key].flag() for key, param in QUOTA_FLAGS.items()}
    notes = [Unmodelled(key, f"{text} (`{key}`)") for key, text in _UNMODELLED_QUOTA_ARGS.items() if args[key].raw]
    return Extension(QUOTA, ("ElasticQuota",), settings | {"quota.preempts_in_quota": preempts}, notes=notes)
