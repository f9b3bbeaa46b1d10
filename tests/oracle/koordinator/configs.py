"""Configs for koord-scheduler: what a Helm install with no values runs, and variations of it."""

from random import Random

from ..common import CONFIG_HEADER, Obj

SCHEDULER = "koord-scheduler"
STATISTICS = ("avg", "p50", "p90", "p95", "p99")
_SCORED = ("cpu", "memory", "kubernetes.io/batch-cpu", "kubernetes.io/batch-memory")
_POINTS = {
    "preEnqueue": "Coscheduling",
    "preFilter": "SchedulingHint Coscheduling Reservation NodeNUMAResource DeviceShare ElasticQuota",
    "filter": "Reservation LoadAwareScheduling NodeNUMAResource DeviceShare",
    "postFilter": "Reservation Coscheduling ElasticQuota",
    "preScore": "Reservation Coscheduling",
    "score": "LoadAwareScheduling NodeNUMAResource DeviceShare Reservation Coscheduling",
    "reserve": "Reservation LoadAwareScheduling NodeNUMAResource DeviceShare Coscheduling ElasticQuota",
    "permit": "Coscheduling",
    "preBind": "NodeNUMAResource DeviceShare Reservation Coscheduling DefaultPreBind",
    "bind": "Reservation DefaultBinder",
    "postBind": "Coscheduling",
}


def config(args: dict[str, Obj] | None = None, weights: dict[str, int] | None = None) -> Obj:
    """`args` take the place of a plugin's own. Without job preemption, DefaultPreemption runs."""
    all_args = {
        "NodeResourcesFit": {"scoringStrategy": _strategy("LeastAllocated", dict.fromkeys(_SCORED, 1))},
        "LoadAwareScheduling": {"filterExpiredNodeMetrics": False, "nodeMetricExpirationSeconds": 300},
        "ElasticQuota": {},
        "Coscheduling": {"enablePreemption": True, "awareNetworkTopology": True},
    } | (args or {})
    plugins: Obj = {point: {"enabled": [{"name": name} for name in names.split()]} for point, names in _POINTS.items()}
    for point in ("postFilter", "bind"):
        plugins[point]["disabled"] = [{"name": "*"}]
    for entry in plugins["score"]["enabled"]:
        entry["weight"] = ({"Reservation": 5000} | (weights or {})).get(entry["name"], 1)
    if not all_args["Coscheduling"].get("enablePreemption"):
        plugins["postFilter"]["enabled"].append({"name": "DefaultPreemption"})
    entries = [{"name": name, "args": own} for name, own in all_args.items()]
    return {**CONFIG_HEADER, "profiles": [{"schedulerName": SCHEDULER, "plugins": plugins, "pluginConfig": entries}]}


def varied_config(rng: Random) -> Obj:
    args = {"LoadAwareScheduling": _load_args(rng)}
    for name in ("NodeResourcesFit", "NodeNUMAResource"):
        if rng.random() < 0.3:
            weights = {each: rng.randint(1, 5) for each in rng.sample(_SCORED, rng.randint(1, 4))}
            args[name] = {"scoringStrategy": _strategy(rng.choice(["LeastAllocated", "MostAllocated"]), weights)}
    args["ElasticQuota"] = some(
        rng, 0.35, enableCheckParentQuota=True, enableRuntimeQuota=False, enableMinQuotaScale=False
    )
    args["Coscheduling"] = {"enablePreemption": rng.random() < 0.6} | some(
        rng, 0.3, defaultMatchPolicy=rng.choice(["only-waiting", "waiting-and-running"])
    )
    return config(args, {"LoadAwareScheduling": rng.randint(1, 4), "NodeNUMAResource": rng.randint(1, 2)})


def some(rng: Random, chance: float, **values: object) -> Obj:
    return {key: value for key, value in values.items() if rng.random() < chance}


def thresholds(rng: Random) -> Obj:
    return some(rng, 0.8, cpu=rng.choice([0, 40, 55, 65, 80]), memory=rng.choice([0, 50, 75, 95])) or {"cpu": 60}


def aggregated_filter(rng: Random) -> Obj:
    window = some(rng, 0.6, usageAggregatedDuration=rng.choice(["5m", "10m", "30m"]))
    return {"usageThresholds": thresholds(rng), "usageAggregationType": rng.choice(STATISTICS), **window}


def _strategy(kind: str, weights: dict[str, int]) -> Obj:
    return {"type": kind, "resources": [{"name": name, "weight": weight} for name, weight in weights.items()]}


def _load_args(rng: Random) -> Obj:
    scored = {"scoreAggregationType": rng.choice(STATISTICS), **some(rng, 0.5, scoreAggregatedDuration="10m")}
    return some(
        rng,
        0.4,
        filterExpiredNodeMetrics=False,
        enableScheduleWhenNodeMetricsExpired=True,
        nodeMetricExpirationSeconds=rng.choice([120, 300]),
        usageThresholds=thresholds(rng),
        prodUsageThresholds=thresholds(rng),
        prodUsageIncludeSys=True,
        scoreAccordingProdUsage=True,
        resourceWeights=some(rng, 0.8, cpu=rng.randint(1, 5), memory=rng.randint(1, 5)),
        dominantResourceWeight=rng.randint(1, 5),
        estimatedScalingFactors=some(rng, 0.7, cpu=rng.randint(30, 100), memory=rng.randint(30, 100)),
        estimatedSecondsAfterPodScheduled=rng.choice([200, 900]),
        estimatedSecondsAfterInitialized=rng.choice([100, 600]),
        allowCustomizeEstimation=True,
        aggregated=rng.choice([aggregated_filter(rng), scored, aggregated_filter(rng) | scored]),
    )
