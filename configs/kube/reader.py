"""Reads a KubeSchedulerConfiguration into one draft a profile."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from ...cluster.markers import DEFAULT_SCHEDULER
from ...cluster.policies import version_of
from ...core.quantities import INT64_MAX
from ..common.dialects import Dialect
from ..common.draft import Draft, Percent, Settings, Unmodelled
from ..common.policy_text import shipped_policy
from ..common.values import Value, report_repeats, shown
from .args import TYPE_KEYS
from .extenders import Extenders, read_extenders
from .extension_points import Lineup, plugin, plugin_name, read_lineup
from .fragments import API_VERSION, GROUP, KIND, is_whole, shape_of
from .koordinator import extensions, is_koordinator
from .plugins import PLUGINS
from .releases import NEWER_ARGS, is_too_new

BASE = "kube.default"

_ALWAYS_EXTENDED = ("kube.search", "kube.queue")
_OLD_VERSIONS = [f"{GROUP}/{version}" for version in ("v1alpha1", "v1alpha2", "v1beta1", "v1beta2", "v1beta3")]
_REMOVED_KEYS = {
    **dict.fromkeys(("healthzBindAddress", "metricsBindAddress"), "use the flags `--bind-address` and `--secure-port`"),
    "algorithmSource": "choose plugins under `profiles`",
    "bindTimeoutSeconds": "move it to the args of `VolumeBinding`",
    "disablePreemption": "list `DefaultPreemption` under a profile's `plugins.postFilter.disabled`",
    "hardPodAffinitySymmetricWeight": "set `hardPodAffinityWeight` in the args of `InterPodAffinity`",
    "schedulerName": "move it to an item of `profiles`",
}


def _check_fields(value: Value, readers: Mapping[str, Callable[[Value], object]]) -> None:
    value.record(*readers)
    for key, read in readers.items():
        read(value[key])


# These are about the process, and change no decision.
_PROCESS_KEYS: dict[str, Callable[[Value], object]] = {
    "parallelism": partial(Value.integer, least=1),
    "leaderElection": partial(
        _check_fields,
        readers={
            "leaderElect": Value.flag,
            **dict.fromkeys(("leaseDuration", "renewDeadline", "retryPeriod"), Value.duration),
            **dict.fromkeys(("resourceLock", "resourceName", "resourceNamespace"), Value.text),
        },
    ),
    "clientConnection": partial(
        _check_fields,
        readers={
            **dict.fromkeys(("kubeconfig", "acceptContentTypes", "contentType"), Value.text),
            "qps": Value.number,
            "burst": partial(Value.integer, least=0),
        },
    ),
    **dict.fromkeys(("enableProfiling", "enableContentionProfiling", "delayCacheUntilActive"), Value.flag),
    **dict.fromkeys(
        ("podInitialBackoffSeconds", "podMaxBackoffSeconds"), partial(Value.integer, least=1, most=INT64_MAX)
    ),
}


def _recognises(document: Value) -> bool:
    """Either sign will do, so that a typo in the other is reported."""
    return document["kind"].raw == KIND or str(document["apiVersion"].raw).startswith(f"{GROUP}/")


def _read(config: Value) -> list[Draft]:
    config.record(
        *TYPE_KEYS, "profiles", "percentageOfNodesToScore", "extenders", *_PROCESS_KEYS, removed=_REMOVED_KEYS
    )
    config["apiVersion"].required(f"add `apiVersion: {API_VERSION}`")
    config["kind"].required(f"add `kind: {KIND}`")
    _check_type(config, KIND)
    for key, check in _PROCESS_KEYS.items():
        check(config[key])
    sample = config["percentageOfNodesToScore"].percent()
    extenders = read_extenders(config["extenders"])
    profiles = config["profiles"].items()
    if len(profiles) > 1:
        for profile in profiles:
            profile["schedulerName"].required("with several profiles, each needs a name")
    # With no profiles the scheduler runs one in which everything is left out.
    return [_draft(p, len(profiles) <= 1, sample, extenders) for p in profiles or [config["profiles"]["default"]]]


def _check_type(value: Value, kind: str) -> None:
    version = value["apiVersion"]
    if version.raw in _OLD_VERSIONS:
        message = f"kube-scheduler {value.version.number} no longer reads {shown(version.raw)}"
        version.report("removed-api", message, f"write `{API_VERSION}`")
    else:
        version.choice([API_VERSION])
    value["kind"].choice([kind])


def _draft(profile: Value, is_alone: bool, shared_sample: Percent | None, extenders: Extenders) -> Draft:
    profile.record("schedulerName", "percentageOfNodesToScore", "plugins", "pluginConfig")
    name = profile["schedulerName"]
    if name.given:
        name.required("give a name, or leave the key out")
    draft = Draft(name.text() or (DEFAULT_SCHEDULER if is_alone else ""), name.span, BASE, is_profile=True)
    lineup = read_lineup(profile["plugins"])
    settings = _plugin_settings(profile["pluginConfig"])
    if extenders.ignored_resources:
        # The scheduler puts these in the place of the plugin's own list.
        settings.setdefault("NodeResourcesFit", {})["fit.ignored_resources"] = extenders.ignored_resources
    _add_plugins(draft, lineup, settings)
    if is_koordinator(lineup):
        draft.extensions = list(extensions(lineup, profile["pluginConfig"]))
        draft.version = version_of(shipped_policy("koord.load_aware")).number
    own_sample = profile["percentageOfNodesToScore"].percent()
    draft.settings["search.sample"] = shared_sample if own_sample is None else own_sample
    if not (lineup.scorers(profile.version) or extenders.notes):
        # With nothing to rank nodes by, the scheduler takes the first that fits.
        draft.overrides["search"] = {"find": 1}
    draft.notes += [*_plugin_notes(lineup), *extenders.notes]
    return draft


def _plugin_settings(plugin_config: Value) -> dict[str, Settings]:
    entries = [entry for entry in plugin_config.items() if isinstance(entry.record("name", "args").raw, dict)]
    named = [(plugin_name(entry["name"], "warning"), entry) for entry in entries]
    report_repeats((name, entry["name"]) for name, entry in named if name)
    settings = {}
    for name, entry in named:
        args = entry["args"]
        is_ignored = args.raw and is_too_new(args, NEWER_ARGS.get(name), f"reads no args of `{name}`", "warning")
        if (read_args := plugin(name).read_args) and not is_ignored:
            _check_type(args, f"{name}Args")
            settings[name] = read_args(args)
    return settings


def _add_plugins(draft: Draft, lineup: Lineup, settings: dict[str, Settings]) -> None:
    running: set[str] = set()
    gating = [name for name in lineup.running["preEnqueue"] if name not in lineup.running["filter"]]
    for name in dict.fromkeys([*gating, *lineup.running["filter"], *PLUGINS]):
        known = plugin(name)
        blocks = [block for point in lineup.points_of(name) for block in known.points.get(point, ())]
        running.update(blocks)
        if blocks and known.policy:
            draft.policies.append(known.policy)
            draft.settings |= settings.get(name, {})
    every_block = {block for known in PLUGINS.values() for block in known.every_block}
    draft.policies = list(dict.fromkeys([*draft.policies, *_ALWAYS_EXTENDED]))
    draft.switched_off = every_block - running
    for name, weight in lineup.weights.items():
        draft.overrides |= {score: {"weight": weight} for score in plugin(name).points.get("score", ())}


def _plugin_notes(lineup: Lineup) -> Iterator[Unmodelled]:
    if "GangScheduling" in lineup.disabled:
        yield Unmodelled("GangScheduling", "disabling GangScheduling: pod groups are still placed whole or not at all")
    for name in dict.fromkeys(name for names in lineup.running.values() for name in names):
        known, points = plugin(name), lineup.points_of(name)
        if known.unmodelled and not {"reserve", "preBind", "bind", "postBind"}.issuperset(points):
            yield Unmodelled(name, f"the plugin {name} ({known.unmodelled})")
        for point, earlier in known.needs.items():
            if point in points and earlier not in points:
                yield Unmodelled(
                    name, f"the {point} of {name} without its {earlier}, which is an error in kube-scheduler"
                )


_PROFILES = r"""profiles["']?\s*:(?:[\s\[{"'-]|\\[n"]|#.*)*+(?:schedulerName|plugin|percentageOf)"""
_PLUGIN_NAMES = rf"""abled["']?\s*:(?:[\s\["'-]|#.*)*+(?:{"|".join(PLUGINS)})\b"""
_OTHER_KEYS = r"""(?:pluginConfig|extenders|percentageOfNodesToScore)["']?\s*:"""
KUBE_SCHEDULER = Dialect(
    re.compile("|".join([KIND, f"{re.escape(GROUP)}/", _PROFILES, _PLUGIN_NAMES, _OTHER_KEYS])),
    _recognises,
    _read,
    is_whole,
    re.compile(rf"""(kind|apiVersion)["']?\s*:\s*["']?({KIND}|{re.escape(GROUP)}/)|{_PROFILES}"""),
    shape_of,
)
