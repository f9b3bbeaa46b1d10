"""What `-p` means: a shipped name, a policy file or a scheduler config, and which of its profiles judges a pod."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TypeVar

from ..cluster.markers import DEFAULT_SCHEDULER, GKE_SCHEDULER
from ..cluster.model import Pod, Snapshot
from ..cluster.policies import defaults_for, load_shipped, load_source, version_of
from ..cluster.versions import DEFAULT_VERSION, VERSION_PARAM, KubeVersion, numbers_of
from ..core.diagnostics import Diagnostic, Source, Span, fail, quoted, some_quoted, suggest
from ..core.files import STDIN, Inline, read_source
from ..dsl.linker import catalog
from ..dsl.linker.document import is_policy_text
from ..dsl.policy import Policy
from ..engine.results import Note
from .installed import Running, running_in
from .managed import openshift_policy, openshift_warnings

K = TypeVar("K")
DEFAULT_POLICY = "kube.default"
_SHIPPED = {DEFAULT_SCHEDULER: DEFAULT_POLICY, GKE_SCHEDULER: "gke.optimize_utilization"}


@dataclass
class Profiles:
    """Policies by scheduler name. One under the empty name takes every pod."""

    by_scheduler: dict[str, Policy]
    warnings: list[Diagnostic] = field(default_factory=list)
    cluster: KubeVersion = DEFAULT_VERSION  # the version of the cluster that they were loaded for
    reload: "Callable[[KubeVersion], Profiles] | None" = field(default=None, repr=False, compare=False)
    running: Mapping[str, Running] = field(default_factory=dict)  # where Volcano's and Koordinator's came from

    def on(self, cluster: KubeVersion) -> "Profiles":
        """For profiles that were loaded before the cluster was known."""
        return self.reload(cluster) if self.reload and cluster != self.cluster else self

    @property
    def version(self) -> KubeVersion:
        """That of the run. A scheduler that is built from a Kubernetes of its own does not speak for the others."""
        found = [version_of(policy, self.cluster) for policy in self.policies]
        return min(found, key=lambda each: each.origin in ("policy", "scheduler"), default=self.cluster)

    @property
    def policies(self) -> list[Policy]:
        return list(dict.fromkeys(self.by_scheduler.values()))

    @property
    def publisher(self) -> Policy | None:
        return next((each for each in self.policies if each.publishes), None)

    def origins(self, with_assumed: bool) -> list[Note]:
        shown = {name: each for name, each in self.running.items() if with_assumed or not each.is_assumed}
        return [
            Note("info", f"{'Assumed: ' if each.is_assumed else 'The scheduler '}{name} {each.origin}.")
            for name, each in shown.items()
        ]

    @cached_property
    def _schedulers(self) -> dict[str, Policy]:
        """A config for capacity alone, which has no scheduler's name, gives way to the schedulers beside it."""
        return {name: policy for name, policy in self.by_scheduler.items() if name} or self.by_scheduler

    def serves(self, pod: Pod) -> bool:
        return "" in self._schedulers or pod.scheduler_name in self._schedulers

    def mismatches(self, pods: Iterable[Pod]) -> list[Diagnostic]:
        """About the pods that a lone profile judges, though the real scheduler would never take them."""
        others: dict[str, list[str]] = {}
        for pod in pods if len(self._schedulers) == 1 else ():
            if not (pod.node_name or self.serves(pod)):
                others.setdefault(pod.scheduler_name, []).append(pod.key)
        own = next(iter(self._schedulers), "")
        return [
            Diagnostic(
                "other-scheduler",
                f"the config's only profile is `{own}`, so it would never take {some_quoted(keys)}, which "
                f"{'asks' if len(keys) == 1 else 'ask'} for `{asked}`; the answer is as if it did",
                help=f"set `schedulerName: {own}` in the pod, rename the profile, or give `--profile {own}`",
                severity="warning",
            )
            for asked, keys in others.items()
        ]

    def route(self, pod: Pod) -> Policy:
        """A lone profile judges any pod that it is given, which `mismatches` reports."""
        if policy := self._schedulers.get(pod.scheduler_name):
            return policy
        if len(self._schedulers) > 1:
            message = f"`{pod.key}` asks for the scheduler `{pod.scheduler_name}`, and no profile has that name"
            raise fail("unknown-name", message, help=f"pick one of {quoted(self._schedulers)} with `--profile`")
        return next(iter(self._schedulers.values()))


def load_profiles(
    reference: str | Path,
    settings: Sequence[str] = (),
    profile: str | None = None,
    cluster: KubeVersion = DEFAULT_VERSION,
) -> Profiles:
    return opened(reference, settings, profile)(cluster)


def opened(
    reference: str | Path, settings: Sequence[str] = (), profile: str | None = None
) -> Callable[[KubeVersion], Profiles]:
    """Reads the file now, and loads it once the cluster's version is known."""
    load = _loader(reference if isinstance(reference, str) else str(reference), settings)

    @cache
    def loaded(cluster: KubeVersion) -> Profiles:
        return replace(narrowed(load(cluster), reference, profile), reload=loaded)

    return loaded


def asked_version(settings: Sequence[str], cluster: KubeVersion = DEFAULT_VERSION) -> KubeVersion:
    """The version of a run, for what is decided before a policy has loaded."""
    pairs = (setting.partition("=") for setting in settings)
    given = [numbers_of(text.strip(" \"'")) for name, _, text in pairs if _is_version(name.strip())]
    return KubeVersion(given[-1], "set") if given and given[-1] else cluster


def only_version(settings: Sequence[str], cluster: KubeVersion) -> KubeVersion:
    """For a command whose `--set` takes nothing else."""
    for setting in settings:
        if asked_version([setting]).origin != "set":
            message = "here `--set` takes only a version of Kubernetes"
            raise fail("usage", message, Span(Source("--set", setting), 0, len(setting)), "write `--set version=1.36`")
    return asked_version(settings, cluster)


def _is_version(name: str) -> bool:
    return f".{VERSION_PARAM}".endswith(f".{name}")


def narrowed(loaded: Profiles, reference: str | Path, profile: str | None) -> Profiles:
    """To the one that `--profile` names, if it is given."""
    if profile is None:
        return loaded
    names = {name or policy.name: policy for name, policy in loaded.by_scheduler.items()}
    if profile not in names:
        raise fail("unknown-name", f"`{reference}` has no profile `{profile}`", help=suggest(profile, names))
    return Profiles({"": names[profile]}, loaded.warnings, loaded.cluster)


def known_schedulers(snapshot: Snapshot) -> set[str]:
    """Those for which a policy stands, where none is given."""
    return {*_SHIPPED, *running_in(snapshot.coverage)}


def default_profiles(pods: Sequence[Pod], settings: Sequence[str], snapshot: Snapshot) -> Profiles:
    """For each pod's scheduler, the config that the cluster shows, or else a shipped policy."""
    schedulers = list(dict.fromkeys(pod.scheduler_name for pod in pods)) or [""]
    cluster, managed = snapshot.coverage.version, openshift_policy(snapshot)
    running = {name: each for name, each in running_in(snapshot.coverage).items() if name in schedulers}
    shipped: dict[str, str | Source] = {**_SHIPPED, **dict.fromkeys((DEFAULT_SCHEDULER, ""), managed or DEFAULT_POLICY)}
    shipped |= {name: each.policy for name, each in running.items()}
    names = {scheduler: shipped.get(scheduler, DEFAULT_POLICY) for scheduler in schedulers}
    policies = with_settings({name: partial(_load_default, name, cluster) for name in names.values()}, settings)
    warnings = [
        Diagnostic(
            "unknown-scheduler",
            f"no shipped policy stands for the scheduler `{scheduler}`, so `{DEFAULT_POLICY}` was assumed",
            help="give its config or a policy with `-p`",
            severity="warning",
        )
        for scheduler in schedulers
        if scheduler not in shipped
    ]
    if DEFAULT_SCHEDULER in schedulers and not managed:
        warnings += openshift_warnings(snapshot)
    warnings += dict.fromkeys(warning for each in running.values() for warning in each.warnings)
    return Profiles({scheduler: policies[name] for scheduler, name in names.items()}, warnings, cluster, None, running)


def _load_default(policy: str | Source, cluster: KubeVersion, settings: Sequence[str]) -> Policy:
    if isinstance(policy, str):
        return load_shipped(policy, settings, defaults_for(cluster))
    return load_source(policy, None, settings, defaults_for(cluster))


def with_settings(loaders: Mapping[K, Callable[[Sequence[str]], Policy]], settings: Sequence[str]) -> dict[K, Policy]:
    """Each setting goes to the policies that have its param. It is an error only if none has."""
    policies = {name: load([] if len(loaders) > 1 else settings) for name, load in loaders.items()}
    if len(loaders) == 1 or not settings:
        return policies

    strays = [
        setting for setting in settings if not any(takes_setting(policy, setting) for policy in policies.values())
    ]
    return {
        name: load([s for s in settings if s in strays or takes_setting(policies[name], s)])
        for name, load in loaders.items()
    }


def takes_setting(policy: Policy, setting: str) -> bool:
    name = setting.partition("=")[0].strip()
    if _is_version(name) and (own := policy.module.param_named(VERSION_PARAM)):
        return own.versions[-1].module is own.module  # an upgrade leaves Volcano and Koordinator as they are
    if "." not in name:  # a file that is only used keeps its params to itself
        module = policy.module
        found = [module.own.get(name), *module.inherited(name), module.namesake_param(name)]
        return any(each and each.kind == "param" for each in found)
    return any(f".{name}".endswith(f".{key}") for key in policy.params)


def _loader(reference: str, settings: Sequence[str]) -> Callable[[KubeVersion], Profiles]:
    if isinstance(reference, Inline):
        return partial(load_file, read_source(reference), None, settings)
    if reference in catalog.shipped():
        return lambda cluster: Profiles({"": load_shipped(reference, settings, defaults_for(cluster))}, [], cluster)
    if reference != STDIN and "/" not in reference and not os.path.exists(reference):
        advice = suggest(reference, [*catalog.shipped(), *(path.name for path in Path().glob("*.*"))], 0)
        message = f"`{reference}` is neither a shipped policy nor a file"
        raise fail("unknown-name", message, help=advice or "`schedpolicy rules` lists the shipped ones")
    return partial(load_file, read_source(reference), None if reference == STDIN else Path(reference), settings)


def load_file(
    source: Source, path: Path | None, settings: Sequence[str] = (), cluster: KubeVersion = DEFAULT_VERSION
) -> Profiles:
    if not is_policy_text(source):
        from ..configs.importer import translate  # it imports PyYAML, which a shipped policy does not need

        if translation := translate(source, asked_version(settings, cluster)):
            load = partial(load_source, defaults=defaults_for(cluster))
            loaders = {each.scheduler_name: partial(load, each.source, None) for each in translation.profiles}
            return Profiles(with_settings(loaders, settings), translation.warnings, cluster)
    policy = load_written(source, path, settings, cluster)
    return Profiles({"": policy}, list(policy.warnings), cluster)


def load_written(
    source: Source, path: Path | None, settings: Sequence[str] = (), cluster: KubeVersion = DEFAULT_VERSION
) -> Policy:
    """A file with a Markdown fence may hold a config as well as a policy, so the fence is the fault to name."""
    if (fence := f"\n{source.text}".find("\n```")) >= 0:
        from ..core.documents.errors import paste_error  # it imports PyYAML

        if typo := paste_error(source, fence, len(source.text)):
            raise typo
    return load_source(source, path, settings, defaults_for(cluster))
