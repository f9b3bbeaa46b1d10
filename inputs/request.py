"""Gathers what a command runs on: the snapshot, the workloads and the policies."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path

from ..cluster.builder import build_snapshot
from ..cluster.loader import check_has_nodes, load_snapshot, load_workloads
from ..cluster.model import Pod, Snapshot
from ..cluster.originals import Saved
from ..cluster.sources.reader import read_dumps
from ..cluster.sources.simulator import UNUSED_CONFIG
from ..cluster.store import Dump, Objects
from ..cluster.versions import DEFAULT_VERSION, KubeVersion
from ..cluster.workload_model import Workload
from ..cluster.workloads.manifests import AS_WRITTEN, Manifests
from ..core.diagnostics import Diagnostic, Source, Span, fail, quoted
from ..core.files import STDIN, name_of
from ..core.memory import collector_paused
from ..core.times import parse_time
from ..dsl.linker import catalog
from ..engine.controllers.census import Census
from ..engine.controllers.disruption import Loss
from ..engine.controllers.forecast import Forecaster
from ..engine.controllers.play import Change
from ..engine.scheduler.placer import Placer
from .data.binding import files_named, with_inputs, with_origins
from .data.origins import Dumps, Origins, check_url, reopened
from .managed import give_gke_scheduler
from .podless import stand_ins
from .profiles import Profiles, asked_version, default_profiles, opened
from .project import find_project

SAMPLE_CLUSTER = Path(__file__).with_name("sample.yaml")

Named = Callable[[KubeVersion], Profiles | None]  # what `-p` gives, for the version of a cluster


@dataclass(frozen=True)
class Options:
    """The options that commands share, as they were typed."""

    clusters: Sequence[str] = ()
    policy: str | None = None
    settings: Sequence[str] = ()
    profile: str | None = None
    now: str | None = None
    seed: int = 0
    fallback: str | None = None  # the policy, if neither the command line nor the project names one
    live: bool = False
    context: str | None = None
    manifests: Manifests = AS_WRITTEN
    kubeconfig: str | None = None
    prefers_live: bool = False  # to the sample, if neither the command line nor the project gives a cluster
    version: KubeVersion = DEFAULT_VERSION  # for a cluster that shows none
    reads_more: bool = False  # text other than the policy's will be evaluated, and may call `field`
    reads_templates: bool = True  # of the cluster's controllers, as applying a manifest does
    inputs: Sequence[str] = ()  # each `NAME=FILE`
    prometheus: str | None = None
    snapshot: Snapshot | None = None  # from Python, in the place of `clusters` and of the project's settings
    profiles: Profiles | None = None  # in the place of `policy`, if that is loaded already

    @property
    def kubectl_flags(self) -> list[str]:
        given = {"context": self.context, "kubeconfig": self.kubeconfig}
        return [f"--{name}={value}" for name, value in given.items() if value is not None]

    @property
    def is_live(self) -> bool:
        return self.live or bool(self.kubectl_flags)

    @property
    def has_cluster(self) -> bool:
        return self.is_live or bool(self.clusters or self.snapshot)


@dataclass
class Inputs:
    snapshot: Snapshot
    workloads: list[Workload]
    profiles: Profiles
    now: int | None = None
    seed: int = 0
    is_sample: bool = False
    warnings: list[Diagnostic] = field(default_factory=list)
    is_policy_assumed: bool = False  # nobody named one, so each pod's `schedulerName` picked it
    manifests: Manifests = Options.manifests
    takes_pending: bool = False  # the workloads are what waits in the cluster

    @property
    def pods(self) -> list[Pod]:
        return [pod for workload in self.workloads for pod in workload.pods]

    @property
    def version(self) -> KubeVersion:
        return self.profiles.version

    def forecaster(self, use_filters: bool = True, census: Census | None = None) -> Forecaster:
        new_placer = partial(Placer, route=self.profiles.route, now=self.now, seed=self.seed, use_filters=use_filters)
        return Forecaster(census or Census(self.snapshot), new_placer, self.seed)

    def change(self, loss: Loss | None = None, lets_pending_in: bool = False) -> Change:
        return Change(self.workloads, loss, self.profiles.serves, lets_pending_in, as_new=not self.manifests.apply)

    def placer(self, use_filters: bool = True) -> Placer:
        return Placer(self.snapshot, self.pods, self.profiles.route, self.now, self.seed, use_filters)


def gather(
    options: Options, arguments: Sequence[str], takes_pending: bool = False, loaded: Named | None = None
) -> Inputs:
    """With `takes_pending` and no arguments, the workloads are the snapshot's pending pods.

    `loaded` stands for `-p`, if that was read already: a pipe can be read only once.
    """
    options = with_project(options, arguments)
    now, named = parse_now(options.now), loaded or named_profiles(options)
    if not options.has_cluster:
        _refuse_pod_names(arguments)
    snapshot = snapshot_for(options)
    profiles = named(snapshot.coverage.version)
    forget_unless_read(snapshot, options, profiles)
    manifests, is_sample = manifests_for(options, arguments), not options.has_cluster
    inputs = assemble(
        snapshot, arguments, profiles, options.settings, takes_pending, now, options.seed, is_sample, manifests
    )
    if inputs.is_sample and inputs.snapshot.nodes != snapshot.nodes:
        message = f"there are nodes in {quoted(map(name_of, arguments))}, and they would join the sample cluster"
        raise fail("usage", message, help="give a dump of a cluster with `-c`")
    return inputs


def forget_unless_read(snapshot: Snapshot, options: Options, profiles: Profiles | None) -> None:
    """Only `field` needs the dumps once they are read. A snapshot that Python has given may meet other policies."""
    if not (options.snapshot or options.reads_more or calls_field(profiles)):
        snapshot.forget_originals()


def calls_field(profiles: Profiles | None) -> bool:
    return profiles is not None and any(policy.field_reads for policy in profiles.policies)


def _may_call_field(options: Options) -> bool:
    """As far as can be told before the policy is loaded."""
    return options.reads_more or (options.policy is not None and options.policy not in catalog.shipped())


def _without_originals(dump: Dump) -> Dump:
    dump.coverage.saved_fields = Saved()
    return dump


def with_project(options: Options, arguments: Sequence[str] = ()) -> Options:
    """Checked, and with the project's settings for what was not typed."""
    if options.snapshot:
        return options
    project = find_project()
    options = replace(
        options,
        clusters=options.clusters or (() if options.is_live else project.clusters),
        live=options.live or (options.prefers_live and not (options.clusters or project.clusters)),
        policy=options.policy or project.policy or options.fallback,
        manifests=replace(options.manifests, table=project.workloads),
        version=project.version,
    )
    check_standard_input(*options.clusters, *arguments, options.policy, *files_named(options.inputs).values())
    if options.profile and not options.policy:
        raise fail("usage", "`--profile` picks from a config", help="give the config with `-p`")
    return options


def manifests_for(options: Options, arguments: Sequence[str]) -> Manifests:
    """With the namespace that kubectl would use. Nothing that a manifest means runs in the sample."""
    manifests = replace(options.manifests, apply=options.manifests.apply and options.has_cluster)
    if options.is_live and arguments and manifests.namespace is None:
        from ..cluster.sources.live import context_namespace

        return replace(manifests, context_namespace=context_namespace(options.kubectl_flags))
    return manifests


def check_standard_input(*paths: str | None) -> None:
    if paths.count(STDIN) > 1:
        raise fail("usage", "standard input can be read only once", help="put the other inputs in files")


def named_profiles(options: Options) -> Named:
    if options.profiles:
        return options.profiles.on
    return opened(options.policy, options.settings, options.profile) if options.policy else lambda _: None


def snapshot_for(options: Options) -> Snapshot:
    """The sample stands in for a cluster that is not given."""
    if options.snapshot:
        return options.snapshot
    snapshot = (
        read_cluster(options)[0] if options.has_cluster else _bound(load_snapshot([SAMPLE_CLUSTER]), options, tuple)
    )
    snapshot.coverage.assumed_version = options.version
    if options.policy in options.clusters:
        return replace(snapshot, warnings=[one for one in snapshot.warnings if one.code != UNUSED_CONFIG])
    return snapshot


def read_cluster(options: Options, is_for_saving: bool = False) -> tuple[Snapshot, Objects]:
    """Files go on top of the live cluster, so they can add metrics or nodes to it."""
    if not options.has_cluster:
        raise fail("usage", "this needs a cluster", help="add `--live`, or `-c` with a dump")
    if options.context == "":
        raise fail("usage", "`--context` is empty", help="name a context, or use `--live` for the current one")
    with collector_paused():
        dumps = reopened(options.clusters)
        every = chain(_live_dumps(options), dumps())
        objects = read_dumps(every if _may_call_field(options) else map(_without_originals, every))
        if options.is_live and (is_for_saving or not options.policy):
            from ..cluster.sources.live import with_live_configs

            objects.coverage.installed = with_live_configs(objects, options.kubectl_flags)
        snapshot = build_snapshot(objects, options.reads_templates)
    if not snapshot.nodes and options.is_live:
        raise fail("no-nodes", "the cluster has no nodes", help="check the context with `kubectl get nodes`")
    check_has_nodes(snapshot, options.clusters)
    snapshot.coverage.assumed_version = options.version
    return _bound(snapshot, options, dumps), objects


def _bound(snapshot: Snapshot, options: Options, dumps: Dumps) -> Snapshot:
    check_url(options.prometheus)
    flags = options.kubectl_flags if options.is_live else None
    origins = Origins(dumps, flags, options.prometheus, parse_now(options.now))
    return with_inputs(with_origins(snapshot, origins, find_project().inputs), files_named(options.inputs))


def _live_dumps(options: Options) -> Iterator[Dump]:
    if options.is_live:
        from ..cluster.sources.live import live_dumps  # a run on files need not import subprocess and threads

        yield from live_dumps(options.kubectl_flags)


def assemble(
    snapshot: Snapshot,
    arguments: Sequence[str | Pod],
    profiles: Profiles | None,
    settings: Sequence[str] = (),
    takes_pending: bool = False,
    now: int | None = None,
    seed: int = 0,
    is_sample: bool = False,
    manifests: Manifests = AS_WRITTEN,
) -> Inputs:
    workloads: list[Workload] = []
    warnings: list[Diagnostic] = []
    cluster = snapshot.coverage.version
    profiles = profiles and profiles.on(cluster)
    snapshot = at_version(snapshot, profiles.version if profiles else asked_version(settings, cluster))
    if arguments:
        snapshot, workloads = load_workloads(arguments, snapshot, manifests)
    elif manifests.replicas is not None:
        raise fail("usage", "`--replicas` needs a workload", help="give its manifest")
    elif takes_pending:
        workloads, warnings = _pending_workloads(snapshot, profiles)
    is_assumed = profiles is None
    if is_assumed:
        give_gke_scheduler((pod for workload in workloads if workload.written.name for pod in workload.pods), snapshot)
    takes_pending = takes_pending and not arguments
    if profiles is None:
        pods = [pod for each in workloads for pod in each.pods] + (stand_ins(snapshot) if takes_pending else [])
        profiles = default_profiles(pods, settings, snapshot)
    mismatches = profiles.mismatches(pod for workload in workloads for pod in workload.pods)
    warnings = [*profiles.warnings, *profiles.version.warnings(), *mismatches, *cluster_warnings(snapshot), *warnings]
    warnings += snapshot.inputs.warnings(profiles.policies)
    return Inputs(snapshot, workloads, profiles, now, seed, is_sample, warnings, is_assumed, manifests, takes_pending)


def at_version(snapshot: Snapshot, version: KubeVersion) -> Snapshot:
    """For admission, on which a scheduler's own Kubernetes has no bearing."""
    return replace(snapshot, asked_version=version) if version.origin in ("set", "policy") else snapshot


def pending_pods(snapshot: Snapshot) -> list[Pod]:
    return [pod for pod in snapshot.pods if not (pod.node_name or pod.terminating or pod.unread)]


def cluster_warnings(snapshot: Snapshot) -> list[Diagnostic]:
    return [*snapshot.coverage.warnings(), *snapshot.warnings]


def parse_now(text: str | None) -> int | None:
    try:
        return None if text is None else parse_time(text)
    except ValueError as error:
        raise fail("wrong-type", str(error), Span(Source("--now", text or ""), 0, len(text or ""))) from None


def _refuse_pod_names(arguments: Sequence[str]) -> None:
    for argument in arguments:
        if argument.count("/") == 1 and not Path(argument).suffix and not os.path.exists(argument):
            message = f"`{argument}` is not a file, and there is no cluster to look for such a pod in"
            raise fail(
                "usage", message, help="add `--live`, or `-c dump.json` made by `kubectl get nodes,pods -A -o json`"
            )


def _pending_workloads(snapshot: Snapshot, profiles: Profiles | None) -> tuple[list[Workload], list[Diagnostic]]:
    pending = pending_pods(snapshot)
    served = [pod for pod in pending if profiles is None or profiles.serves(pod)]
    warnings = []
    if len(served) < len(pending):
        message = f"{len(pending) - len(served)} pending pods ask for other schedulers, and were left out"
        warnings.append(Diagnostic("other-scheduler", message, help="`--profile` judges them all", severity="warning"))
    return [Workload("Pod", pod.namespace, pod.name, [pod]) for pod in served], warnings
