"""Loads a timeline, and runs it under a command's policies."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path

from ...cluster.model import Pod, Snapshot
from ...cluster.policies import load_shipped
from ...cluster.sources.files import open_dumps
from ...cluster.sources.prometheus import is_result
from ...cluster.store import Dump
from ...cluster.workloads.manifests import AS_WRITTEN
from ...cluster.workloads.table import WorkloadTable
from ...core.diagnostics import Source, fail
from ...core.files import read_source
from ...core.memory import collector_paused
from ...dsl.loader import check_expression, constant_of, heat_of
from ...dsl.policy import Policy
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.term import Term
from ...engine.evaluator.program import Program
from ...engine.world.world import World
from ...inputs.managed import give_gke_scheduler
from ...inputs.profiles import Profiles, asked_version, default_profiles
from ...inputs.request import (
    Inputs,
    Options,
    assemble,
    at_version,
    forget_unless_read,
    named_profiles,
    pending_pods,
    snapshot_for,
    with_project,
)
from .event_loop import Rulebook, replay
from .meter import Heat
from .results import Replay
from .timeline.csv_form import read_table
from .timeline.model import Timeline
from .timeline.prometheus_form import read_recordings
from .timeline.values import Roll
from .timeline.yaml_form import read_document


def load_timeline(paths: Sequence[str | Path], snapshot: Snapshot, table: WorkloadTable = AS_WRITTEN.table) -> Timeline:
    """Each path is YAML, CSV, or a Prometheus result with what it holds. Together they make one timeline."""
    timeline = Timeline(replace(snapshot, pods=[], warnings=[]))
    roll = Roll(timeline, snapshot.pods, {node.name for node in snapshot.nodes})
    recorded: list[Dump] = []
    with collector_paused():
        for path in paths:
            suffix = Path(path).suffix.lower()
            dumps = list(open_dumps([path])) if suffix == ".json" or "=" in Path(path).name else []
            if any(map(is_result, dumps)):
                recorded += dumps
            elif suffix in (".csv", ".tsv"):
                read_table(read_source(path), roll)
            else:
                read_document(read_source(path), roll, table)
    read_recordings(recorded, snapshot, timeline)
    if not (timeline.lives or timeline.node_usage or timeline.input_changes or timeline.until):
        raise fail("missing-key", "nothing happens in this timeline", help="give it pods, usage or `until`")
    timeline.warnings += timeline.objects.warnings
    timeline.objects = replace(timeline.objects, nodes=[], warnings=[])
    return timeline


def gather_timeline(options: Options, paths: Sequence[str]) -> tuple[Inputs, Timeline]:
    """Where nobody names a policy, the schedulers of the timeline's pods pick it too."""
    options = with_project(options, paths)
    named, snapshot = named_profiles(options), snapshot_for(options)
    profiles = named(cluster := snapshot.coverage.version)
    forget_unless_read(snapshot, options, profiles)
    snapshot = at_version(snapshot, profiles.version if profiles else asked_version(options.settings, cluster))
    timeline = load_timeline(paths, snapshot, options.manifests.table)
    if not profiles:
        give_gke_scheduler(timeline.pods, snapshot)
    profiles = profiles or default_profiles([*pending_pods(snapshot), *timeline.pods], options.settings, snapshot)
    snapshot = replace(snapshot, inputs=timeline.objects.inputs)
    inputs = assemble(snapshot, (), profiles, takes_pending=True, seed=options.seed, is_sample=not options.has_cluster)
    inputs.warnings += [*profiles.mismatches(timeline.pods), *timeline.warnings]
    inputs.warnings += [
        each for change in timeline.input_changes.values() for each in change.warnings(profiles.policies)
    ]
    return inputs, timeline


def run_replay(
    snapshot: Snapshot, timeline: Timeline, profiles: Profiles, seed: int = 0, rivals: Sequence[Policy] = ()
) -> Replay:
    """Leaves its arguments as they are. The measures of `rivals` are taken too."""
    pending = [pod for pod in pending_pods(snapshot) if profiles.serves(pod)]
    by_scheduler = {pod.scheduler_name: pod for pod in (*pending, *timeline.pods) if not pod.node_name}
    schedulers = list(dict.fromkeys(map(profiles.route, by_scheduler.values())))
    heat, classes = _heat(profiles.policies), load_shipped("koord.classes")
    batch_cpu = constant_of(classes, "batch_cpu_resource")
    rules = Rulebook(
        profiles.route, schedulers, profiles.publisher, heat, batch_cpu, _classifier(classes), profiles.policies, rivals
    )
    return replay(snapshot, timeline, pending, rules, seed)


def _heat(policies: Sequence[Policy]) -> Heat:
    candidates = chain(policies, map(load_shipped, ["koord.heat"]))
    return next(Heat(policy, term) for policy in candidates if (term := heat_of(policy)))


def _classifier(policy: Policy) -> Callable[[Pod], str]:
    @cache
    def compiled() -> tuple[Program, Term]:
        return Program(World(Snapshot(), ()), simplifier_of(policy)), check_expression(
            policy, Source("class", "class(pod)")
        )

    def classify(pod: Pod) -> str:
        program, term = compiled()
        return str(program.evaluate(term, program.world.variables(pod=pod)))

    return classify
