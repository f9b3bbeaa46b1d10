"""Gathers what a command runs on: the snapshot, the workloads and the policies."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..cluster.load import load_snapshot, load_workloads
from ..cluster.model import Pod, Snapshot, Workload
from ..core.diagnostics import Diagnostic, Source, Span, fail
from ..core.files import STDIN
from ..core.times import parse_time
from ..engine.placing import Placer
from .policies import Profiles, default_profiles, load_profiles
from .project import find_project

SAMPLE_CLUSTER = Path(__file__).parents[1] / "cluster" / "sample.yaml"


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


@dataclass
class Inputs:
    snapshot: Snapshot
    workloads: list[Workload]
    profiles: Profiles
    now: int | None = None
    seed: int = 0
    is_sample: bool = False
    warnings: list[Diagnostic] = field(default_factory=list)

    @property
    def pods(self) -> list[Pod]:
        return [pod for workload in self.workloads for pod in workload.pods]

    def placer(self, use_filters: bool = True) -> Placer:
        return Placer(self.snapshot, self.pods, self.profiles.route, self.now, self.seed, use_filters)


def gather(options: Options, arguments: Sequence[str], takes_pending: bool = False) -> Inputs:
    """With `takes_pending` and no arguments, the workloads are the snapshot's pending pods."""
    project = find_project()
    options = replace(
        options,
        clusters=options.clusters or project.clusters,
        policy=options.policy or project.policy or options.fallback,
    )
    if [*options.clusters, *arguments, options.policy].count(STDIN) > 1:
        raise fail("usage", "standard input can be read only once", help="put the other inputs in files")
    if options.profile and not options.policy:
        raise fail("usage", "`--profile` picks from a config", help="give the config with `-p`")
    now = parse_now(options.now)
    profiles = load_profiles(options.policy, options.settings, options.profile) if options.policy else None
    if not options.clusters:
        _refuse_pod_names(arguments)
    snapshot = load_snapshot(options.clusters or [SAMPLE_CLUSTER])
    return assemble(
        snapshot, arguments, profiles, options.settings, takes_pending, now, options.seed, not options.clusters
    )


def assemble(
    snapshot: Snapshot,
    arguments: Sequence[str],
    profiles: Profiles | None,
    settings: Sequence[str] = (),
    takes_pending: bool = False,
    now: int | None = None,
    seed: int = 0,
    is_sample: bool = False,
) -> Inputs:
    workloads: list[Workload] = []
    warnings: list[Diagnostic] = []
    if arguments:
        snapshot, workloads = load_workloads(arguments, snapshot)
    elif takes_pending:
        workloads, warnings = _pending(snapshot, profiles)
    profiles = profiles or default_profiles([pod for workload in workloads for pod in workload.pods], settings)
    return Inputs(
        snapshot, workloads, profiles, now, seed, is_sample, [*profiles.warnings, *snapshot.warnings, *warnings]
    )


def parse_now(text: str | None) -> int | None:
    try:
        return None if text is None else parse_time(text)
    except ValueError as error:
        raise fail("wrong-type", str(error), Span(Source("--now", text or ""), 0, len(text or ""))) from None


def _refuse_pod_names(arguments: Sequence[str]) -> None:
    for argument in arguments:
        if argument.count("/") == 1 and not Path(argument).suffix and not Path(argument).exists():
            message = f"`{argument}` is not a file, and there is no cluster to look for such a pod in"
            raise fail("usage", message, help="add `-c dump.json`, made by `kubectl get nodes,pods -A -o json`")


def _pending(snapshot: Snapshot, profiles: Profiles | None) -> tuple[list[Workload], list[Diagnostic]]:
    pending = [pod for pod in snapshot.pods if not pod.node_name and not pod.terminating]
    served = [pod for pod in pending if profiles is None or profiles.serves(pod)]
    warnings = []
    if len(served) < len(pending):
        message = f"{len(pending) - len(served)} pending pods ask for other schedulers, and were left out"
        warnings.append(Diagnostic("other-scheduler", message, help="`--profile` judges them all", severity="warning"))
    return [Workload("Pod", pod.namespace, pod.name, [pod]) for pod in served], warnings
