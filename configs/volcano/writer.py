"""Changes a Volcano scheduler config to run a policy. Plugins that it already has stay in their tiers."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile

from ..common.intent import Data, Intent, default_weight, given, update, whole
from .evictions import VOTERS, evicting, vote_switches
from .plugins import (
    ANCESTOR_LEVELS,
    GANG_SWITCHES,
    HIERARCHY,
    NODE_ORDER_WEIGHTS,
    PLUGINS,
    PREDICATES,
    TOPOLOGY_SCORE,
    names_in,
)
from .reader import BASE, ERROR_CACHE, MODELLED_ACTIONS

_FIRST_TIER = ("priority", "gang")


def write_config(config: Data, intent: Intent) -> None:
    config["actions"] = _actions(config.get("actions") or "", intent)
    wanted = _wanted_plugins(intent)
    tiers = [tier.get("plugins") or [] for tier in config.get("tiers") or ()] or _fresh_tiers(wanted)
    tiers = [[entry for entry in tier if entry["name"] in wanted or _may_idle(entry["name"], intent)] for tier in tiers]
    _insert_absent(tiers, wanted)
    for entry in (entry for tier in tiers for entry in tier if entry["name"] in PLUGINS):
        if _is_extra(entry["name"], intent):
            continue
        update(entry, _switches(entry["name"], intent))
        if entry["name"] in wanted and entry["name"] in _ARGUMENTS:
            update(entry, {"arguments": _ARGUMENTS[entry["name"]](intent, entry.get("arguments") or {}) or None})
    config["tiers"] = [{"plugins": tier} for tier in tiers if tier]
    _write_error_cache(config, intent.changed(BASE, "error_cache.remembers_rejections"))


def take_out_extras(config: Data, intent: Intent) -> list[str]:
    """The actions and plugins that a merged file keeps although the policy says nothing of them."""
    actions = names_in(config["actions"])
    extras = [name for name in VOTERS if name in actions and name not in evicting(intent)]
    config["actions"] = ", ".join(name for name in actions if name not in extras)
    for tier in config["tiers"]:
        extras += [entry["name"] for entry in tier["plugins"] if _is_extra(entry["name"], intent)]
        tier["plugins"] = [entry for entry in tier["plugins"] if entry["name"] not in extras]
    return extras


def _is_extra(name: str, intent: Intent) -> bool:
    """proportion takes the place of capacity."""
    rivals = {"capacity": ("capacity", "proportion"), "task-topology": ("task-topology",)}.get(name, ())
    return bool(rivals) and not any(intent.runs(PLUGINS[each].every_block) for each in rivals)


def _write_error_cache(config: Data, is_on: bool | None) -> None:
    entries = config.get("configurations") or []
    if own := next((entry for entry in entries if entry.get("name") == "allocate"), None):
        if (arguments := own.get("arguments") or {}).get(ERROR_CACHE, True) != (is_on is not False):
            own["arguments"] = arguments | {ERROR_CACHE: is_on is not False}
    elif is_on is False:
        config["configurations"] = [*entries, {"name": "allocate", "arguments": {ERROR_CACHE: False}}]


def _actions(listed: str, intent: Intent) -> str:
    off = [name for name in ("enqueue", "backfill") if not intent.value(BASE, f"actions.{name}")]
    actions = [name for name in names_in(listed) if name not in off]
    for name in (name for name in MODELLED_ACTIONS if name not in actions + off):
        actions.insert(0 if name == "enqueue" else len(actions), name)
    order = intent.value(BASE, "actions.action_order")
    if evicting(intent):
        own = [name for name in dict.fromkeys([*order, *actions, *VOTERS]) if name in (*actions, *evicting(intent))]
        actions = sorted(own, key=lambda name: name != "enqueue")
    return ", ".join(actions)


def _wanted_plugins(intent: Intent) -> list[str]:
    """In the order of the policy's files, which is the order of its blocks."""
    names = [name for name, plugin in PLUGINS.items() if intent.runs(plugin.every_block)]
    if "nodeorder" in names and "predicates" not in names and "volcano.unseen" not in intent.files:
        names.append("predicates")  # switched off, it still tells nodeorder of this cycle's placements
    places: dict[str | None, int] = {file: index for index, file in enumerate(intent.files)}
    return sorted(names, key=lambda name: places.get(PLUGINS[name].policy, len(places)))


def _fresh_tiers(wanted: list[str]) -> list[list[Data]]:
    """As Volcano's own config has them."""
    first = list(takewhile(_FIRST_TIER.__contains__, wanted))
    return [[{"name": name} for name in names] for names in ([*first, "conformance"], wanted[len(first) :])]


def _insert_absent(tiers: list[list[Data]], wanted: list[str]) -> None:
    """Each goes just ahead of the one that follows it, so that those that vote on admission tend to share a tier."""
    tier, index = tiers[-1], len(tiers[-1])
    for name in reversed(wanted):
        places = [(each, at) for each in tiers for at, entry in enumerate(each) if entry["name"] == name]
        if places:
            tier, index = places[0]
        else:
            tier.insert(index, {"name": name})


def _may_idle(name: str, intent: Intent) -> bool:
    """A plugin that the policy lacks may still serve other actions, so it stays if its switches can silence it."""
    if name == "predicates":
        return "volcano.unseen" not in intent.files
    return name not in PLUGINS or _is_extra(name, intent) or "" not in PLUGINS[name].blocks


def _switches(name: str, intent: Intent) -> Data:
    is_on = {switch: intent.runs(blocks) for switch, blocks in PLUGINS[name].blocks.items() if switch}
    if name == "gang":
        is_on |= {switch: intent.value(BASE, param) for switch, param in GANG_SWITCHES.items()}
    switches: Data = {switch: None if on else False for switch, on in (is_on | vote_switches(name, intent)).items()}
    if name == "capacity":
        switches[HIERARCHY] = intent.value("volcano.capacity", "capacity.hierarchy") or None
    return switches


def _capacity(intent: Intent, earlier: Data) -> Data:
    if "reclaim" not in evicting(intent):
        return earlier
    return update(earlier, {ANCESTOR_LEVELS: intent.changed("volcano.reclaim", "reclaim.ancestor_levels")})


def _task_topology(intent: Intent, earlier: Data) -> Data:
    weight = intent.weight(TOPOLOGY_SCORE) if TOPOLOGY_SCORE in intent.blocks else 1
    return update(earlier, {"task-topology.weight": None if weight == 1 else weight})


def _overcommit(intent: Intent, earlier: Data) -> Data:
    factor = intent.changed(BASE, "overcommit.overcommit_factor")
    return update(earlier, {"overcommit-factor": factor and float(factor)})


def _predicates(intent: Intent, earlier: Data) -> Data:
    return update(earlier, {key: None if block in intent.blocks else False for key, block in PREDICATES.items()})


def _node_order(intent: Intent, earlier: Data) -> Data:
    weights = {key: intent.weight(block) for key, block in NODE_ORDER_WEIGHTS.items()}
    return {key: weight for key, weight in weights.items() if weight != default_weight(BASE, NODE_ORDER_WEIGHTS[key])}


def _binpack(intent: Intent, earlier: Data) -> Data:
    weights = intent.value("volcano.binpack", "binpack.binpack_weights")
    others = [name for name in weights if name not in ("cpu", "memory")]
    return given(
        {
            "binpack.weight": intent.weight("score binpack"),
            **{f"binpack.{name}": weights.get(name, 0) for name in ("cpu", "memory")},
            "binpack.resources": ", ".join(others) or None,
            **{f"binpack.resources.{name}": weights[name] for name in others},
        }
    )


def _usage(intent: Intent, earlier: Data) -> Data:
    value = partial(intent.value, "volcano.usage")
    return {
        "usage.weight": intent.weight("score usage"),
        **{f"{name}.weight": weight for name, weight in value("usage.usage_weights").items()},
        "thresholds": whole({"cpu": value("usage.cpu_threshold"), "mem": value("usage.memory_threshold")}),
    }


def _strategy_fit(intent: Intent, earlier: Data) -> Data:
    value = partial(intent.value, "volcano.strategy_fit")
    arguments = {
        "resourceStrategyFitWeight": value("strategy_fit.strategy_weight"),
        "resources": value("strategy_fit.resource_strategies"),
    }
    scarce, weight = value("strategy_fit.scarce_resources"), value("strategy_fit.scarce_weight")
    if scarce or weight:
        arguments["sra"] = {"enable": True, "resources": ", ".join(scarce), "weight": weight, "resourceWeight": scarce}
    if kept := value("strategy_fit.kept_per_device"):
        shares = {f"{device}.{name}": share for device, each in kept.items() for name, share in each.items()}
        arguments["proportional"] = {"enable": True, "resources": ", ".join(kept), "resourceProportion": shares}
    return arguments


_ARGUMENTS: dict[str, Callable[[Intent, Data], Data]] = {
    "overcommit": _overcommit,
    "capacity": _capacity,
    "task-topology": _task_topology,
    "predicates": _predicates,
    "nodeorder": _node_order,
    "binpack": _binpack,
    "usage": _usage,
    "resource-strategy-fit": _strategy_fit,
}
