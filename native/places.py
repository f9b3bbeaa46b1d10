"""Where a config gives each setting and block of its translation. The config has been read without error."""

from collections.abc import Iterator
from functools import reduce
from operator import getitem

from ..core.diagnostics import Span
from . import koordinator_args, koordinator_config, kube_args, volcano_plugins
from .finding import held_by
from .kube_points import plugin
from .values import Value

# By a param's qualified name, which may go on to a part of it (`load.usage_thresholds.cpu`),
# or by a block as `drop` names it, which may go on to a key (`score binpack.weight`).
Places = dict[str, Span]
_Paths = dict[str, tuple[str, ...]]
_Given = Iterator[tuple[str, Value]]

_KUBE_ARGS: dict[str, _Paths] = {
    "NodeResourcesFit": {
        "fit.strategy": ("scoringStrategy", "type"),
        "fit.weights": ("scoringStrategy", "resources"),
        "fit.shape": ("scoringStrategy", "requestedToCapacityRatio", "shape"),
    },
    "NodeResourcesBalancedAllocation": {"balanced.balanced_resources": ("resources",)},
    "NodeResourcesAllocatable": {
        "allocatable.allocatable_mode": ("mode",),
        "allocatable.allocatable_weights": ("resources",),
    },
    "NodeAffinity": {
        "node_affinity.added_required": ("addedAffinity", kube_args.REQUIRED),
        "node_affinity.added_preferred": ("addedAffinity", kube_args.PREFERRED),
    },
    "PodTopologySpread": {"spread.default_constraints": ("defaultConstraints",)},
    "LoadAwareScheduling": {
        **{param: (key,) for key, param in koordinator_args.THRESHOLDS.items()},
        "load.aggregated_thresholds": ("aggregated", "usageThresholds"),
        "load.load_weights": ("resourceWeights",),
    },
}
_VOLCANO_ARGS: dict[str, _Paths] = {
    "overcommit": {"overcommit.overcommit_factor": ("overcommit-factor",)},
    "nodeorder": {f"{block}.weight": (key,) for key, block in volcano_plugins.NODE_ORDER_WEIGHTS.items()},
    "binpack": {"score binpack.weight": ("binpack.weight",)},
    "resource-strategy-fit": {"strategy_fit.resource_strategies": ("resources",)},
    "usage": {
        "score usage.weight": ("usage.weight",),
        "usage.cpu_threshold": ("thresholds", "cpu"),
        "usage.memory_threshold": ("thresholds", "mem"),
    },
}


def kube_places(config: Value) -> list[Places]:
    return [_spans(_kube(config, profile)) for profile in config["profiles"].items() or [config["profiles"]]]


def volcano_places(config: Value) -> list[Places]:
    return [_spans(_volcano(config))]


def slo_places(config: Value) -> list[Places]:
    return [_spans(_slo(config))]


def _spans(given: _Given) -> Places:
    return {name.replace('"', ""): value.span for name, value in given if value.given}


def _arguments(args: Value, paths: _Paths) -> _Given:
    for name, path in paths.items():
        yield name, (value := reduce(getitem, path, args))
        if isinstance(value.raw, dict):
            yield from ((f"{name}.{key}", part) for key, part in value.entries())


def _kube(config: Value, profile: Value) -> _Given:
    for holder in (config, profile):
        yield "search.sample", holder["percentageOfNodesToScore"]
    for point in ("multiPoint", "filter", "score"):
        for entry in profile["plugins"][point]["enabled"].items():
            points = plugin(entry["name"].raw).points
            for block in (block for at in points if point in (at, "multiPoint") for block in points[at]):
                yield from ((block, entry["name"]), (f"{block}.weight", entry["weight"]))
    for entry in profile["pluginConfig"].items():
        yield from _arguments(entry["args"], _KUBE_ARGS.get(entry["name"].raw, {}))


def _volcano(config: Value) -> _Given:
    for entry in (entry for tier in config["tiers"].items() for entry in tier["plugins"].items()):
        if known := volcano_plugins.PLUGINS.get(entry["name"].raw):
            yield from ((block, entry["name"]) for block in known.every_block)
            yield from _arguments(entry["arguments"], _VOLCANO_ARGS.get(entry["name"].raw, {}))


def _slo(config: Value) -> _Given:
    colocation = held_by(config["data"][koordinator_config.COLOCATION])
    thresholds = held_by(config["data"][koordinator_config.THRESHOLDS])
    cluster = thresholds["clusterStrategy"]
    yield from ((key.param, colocation[name]) for name, key in koordinator_config.COLOCATION_KEYS.items())
    yield from ((key.param, cluster[name]) for name, key in koordinator_config.THRESHOLD_KEYS.items())
    yield "evict BEMemoryEvict", cluster["enable"]
    selecting = [item for item in thresholds["nodeStrategies"].items() if item["nodeSelector"].given]
    for index, item in enumerate(selecting):
        yield from ((f"suppress.node_strategies.{index}.{name}", value) for name, value in item.entries())
