"""The config of the kube-scheduler that calls `serve`: a second one's, or the lines to add to the cluster's own."""

from dataclasses import dataclass

from ...cluster.policies import defaults_for, load_source, version_of
from ...cluster.versions import KubeVersion
from ...core.diagnostics import InputError, Source, fail, quoted
from ...dsl.policy import Policy
from ..common.intent import Data, Intent, given
from ..common.yaml_writing import yaml_text
from ..importer import translate
from ..kube.args import REQUIRED
from ..kube.args_writer import ARGS
from ..kube.fragments import API_VERSION, KIND
from ..kube.plugins import DEFAULT_PLUGINS
from ..kube.reader import KUBE_SCHEDULER
from ..kube.writer import profiles_of
from ..merge import ConfigFile

PORT = 8888
URL = f"http://127.0.0.1:{PORT}"
_STANZA = {
    "urlPrefix": URL,
    "filterVerb": "filter",
    "preemptVerb": "preempt",
    "nodeCacheCapable": True,
    "ignorable": False,
    "httpTimeout": "30s",
}
_OWNERS_CHOICES = ("ignorable", "httpTimeout")
_SAMPLE = "percentageOfNodesToScore"  # sampling comes first, and the scheduler looks no further if we refuse the sample


@dataclass(frozen=True)
class SchedulerConfig:
    text: str
    profile: str
    policy: Policy  # what that profile runs


def stock_version(policy: Policy, cluster: KubeVersion) -> KubeVersion:
    """A policy that follows the Kubernetes of Koordinator's build says nothing of the cluster's."""
    version = version_of(policy, cluster)
    return cluster if version.origin == "scheduler" else version


def second_scheduler(policy: Policy, version: KubeVersion, name: str, lease: tuple[str, str]) -> SchedulerConfig:
    """`lease` is a namespace and a name. The config overrules as little of the policy as is safe."""

    def written(profile: Data) -> SchedulerConfig:
        config = {
            "apiVersion": API_VERSION,
            "kind": KIND,
            "leaderElection": {"leaderElect": True, "resourceNamespace": lease[0], "resourceName": lease[1]},
            "enableProfiling": False,
            _SAMPLE: 100,
            "profiles": [{"schedulerName": name, **profile}],
            "extenders": [_STANZA],
        }
        return _read_back(yaml_text(config), name, version)

    plugins = given({"plugins": _switched_off(policy) or None})
    try:
        return written(plugins | given({"pluginConfig": _filter_args(Intent(policy)) or None}))
    except InputError:  # the scheduler would not start with these params, which are then named as overruled
        return written(plugins)


def merged(source: Source, version: KubeVersion, profile: str | None, likely: str) -> SchedulerConfig:
    """`likely` is the profile if none is given. Raises InputError. No plugin is changed."""
    translate(source, version)  # its own faults are reported at its own lines
    file = ConfigFile(source, version)
    if not file.configs(KUBE_SCHEDULER):
        raise fail("usage", f"`{source.name}` holds no config of kube-scheduler", help="check `--to`")
    with file.editing(KUBE_SCHEDULER, {}, is_exact=True) as config:
        profiles = profiles_of(config)
        name = profile or next(name for name in (likely, *profiles) if name in profiles)
        advice = f"pick one of {quoted(profiles)} with `--profile`"
        if name not in profiles:
            raise fail("unknown-name", f"`{source.name}` has no profile `{name}`", help=advice)
        if len(profiles) > 1 and name not in (profile, likely):
            raise fail("usage", f"`{source.name}` has several profiles", help=advice)
        if profiles[name].get(_SAMPLE) is not None or config.get(_SAMPLE) != 100:
            (profiles[name] if config.get("profiles") else config)[_SAMPLE] = 100
        extenders = config.get("extenders") or []
        old: Data = next((each for each in extenders if _is_ours(each)), {})
        kept = {key: old[key] for key in _OWNERS_CHOICES if old.get(key) is not None}
        # Ours goes last, or another could refuse the one node that it leaves.
        config["extenders"] = [*(each for each in extenders if not _is_ours(each)), _STANZA | kept]
    result = _read_back(file.text, name, version)
    if not any(URL in note.terms["text"].span.text for note in result.policy.of_kind("note")):
        advice = "merge into the KubeSchedulerConfiguration that is made from it"
        raise fail("usage", f"`{source.name}` has no place for `extenders`", help=advice)
    return result


def _is_ours(extender: Data) -> bool:
    return str(extender.get("urlPrefix")).rstrip("/") == URL


def _read_back(text: str, name: str, version: KubeVersion) -> SchedulerConfig:
    translation = translate(Source("the export", text), version)
    assert translation
    source = next(each.source for each in translation.profiles if each.scheduler_name == name)
    return SchedulerConfig(text, name, load_source(source, defaults=defaults_for(version)))


def _switched_off(policy: Policy) -> Data:
    """Only a filter that the policy drops in so many words, and none whose plugin also prepares the binding."""
    dropped = {block.name for block, _ in policy.dropped if block.kind == "filter"}
    dropped -= {rule.name for rule in policy.of_kind("filter")}
    filters = [name for name, plugin in DEFAULT_PLUGINS.items() if name in dropped and "reserve" not in plugin.points]
    by_point = {"filter": filters, "postFilter": [] if policy.single("preempt") else ["DefaultPreemption"]}
    return {point: {"disabled": [{"name": name} for name in names]} for point, names in by_point.items() if names}


def _filter_args(intent: Intent) -> list[Data]:
    """Those that bear on filters. No score of the scheduler's is used, since one node is left."""
    fit, spread = ARGS["NodeResourcesFit"](intent), ARGS["PodTopologySpread"](intent)
    required = (ARGS["NodeAffinity"](intent)["addedAffinity"] or {}).get(REQUIRED)
    by_plugin = {
        "NodeResourcesFit": given(fit | {"scoringStrategy": None}),
        "NodeAffinity": required and {"addedAffinity": {REQUIRED: required}},
        "PodTopologySpread": given(spread),
    }
    return [{"name": name, "args": args} for name, args in by_plugin.items() if args]
