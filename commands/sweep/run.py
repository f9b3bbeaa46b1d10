"""One run for each combination and seed, and what they add up to."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from ...cluster.model import Snapshot
from ...cluster.workload_model import Workload
from ...cluster.workloads.manifests import Manifests
from ...core.diagnostics import Diagnostic, InputError, fail
from ...core.files import STDIN
from ...dsl.policy import Policy
from ...dsl.simplifiers import inputs_read
from ...engine.controllers.scheduling import quietly
from ...engine.results import Note
from ...inputs.profiles import Profiles, asked_version, load_profiles
from ...inputs.request import Inputs, Options, calls_field, with_project
from ...report.terminal import some
from ..replay.results import Replay
from ..replay.run import gather_timeline, run_replay
from ..replay.timeline.model import Timeline
from ..simulate import run as simulating
from ..simulate.results import Simulation
from ..simulate.scenario import Scenario, gather_for, stage
from ..snapshot.secrets import secret_reads, secret_warning
from ..snapshot.vocabulary import Vocabulary
from .bundle import Lineup, lacked, lined_up
from .gate import failure_in, sweep_gate
from .grid import Grid, as_settings, check_values
from .processes import Answers, Failed, Work
from .results import Run, Sweep
from .trimming import Trimmer, vocabulary_over

Runner = Callable[[Work, Sequence[object]], Answers]
Progress = Callable[[Answers, int], Iterable[Any]]


@dataclass(frozen=True)
class Simulating:
    snapshot: Snapshot
    workloads: list[Workload]
    now: int | None
    scenario: Scenario
    manifests: Manifests

    def run(self, blank: Run, profiles: Profiles, rivals: list[Policy], lineup: Lineup) -> Run:
        inputs = Inputs(self.snapshot, self.workloads, profiles, self.now, blank.seed, manifests=self.manifests)
        staged = replace(stage(inputs, self.scenario, lineup.serves), rivals=rivals)
        result, _ = simulating.in_order(staged, None, blank.seed, simulating.Tally(), quietly)
        return replace(_filled(blank, result), sampled=any(each.sampled for each in result.placements))


@dataclass(frozen=True)
class Replaying:
    snapshot: Snapshot
    timeline: Timeline

    def run(self, blank: Run, profiles: Profiles, rivals: list[Policy], lineup: Lineup) -> Run:
        result = run_replay(self.snapshot, self.timeline, profiles, blank.seed, rivals)
        return replace(_filled(blank, result), mean_measures=result.mean_measures)


def _filled(blank: Run, result: Simulation | Replay) -> Run:
    return replace(
        blank, summary=result.summary, measures=result.measures, notes=result.notes, warnings=result.warnings
    )


@dataclass(frozen=True)
class SweepWork:
    """All that a worker needs, and no more: it may leave this machine. It is sent once."""

    lineup: Lineup
    subject: Simulating | Replaying

    def __call__(self, blank: Run) -> Run:
        lineup, settings = self.lineup, as_settings(blank.params)
        try:
            profiles = lineup.bundles[blank.policy].load(settings)
            return self.subject.run(blank, profiles, lineup.rivals(blank.policy, settings), lineup)
        except InputError as error:
            return replace(blank, error=str(error))


def run(
    options: Options,
    workloads: Sequence[str],
    scenario: Scenario,
    timelines: Sequence[str],
    grid: Grid,
    runner: Runner,
    progress: Progress = quietly,
    is_remote: bool = False,
    fail_if: str | None = None,
    loaded: Mapping[str, Profiles] | None = None,
    with_secrets: bool = False,
) -> tuple[Inputs, Sweep]:
    """`loaded` has the grid's policies. Without it, their labels are what `-p` was given."""
    _check_replay(options, workloads, scenario, timelines)
    compared = loaded or _opened(grid.policies, options)
    inputs, work = prepare(options, workloads, scenario, timelines, grid, is_remote, compared, with_secrets)
    gate = None if fail_if is None else sweep_gate(fail_if, work.lineup.policies(), bool(timelines))
    runs = run_sweep(work, grid, runner, progress)
    policies = [each.on(inputs.profiles.cluster) for each in compared.values()] or [inputs.profiles]
    versions = {asked_version(as_settings(each), one.version) for each in grid.combinations for one in policies}
    inputs.warnings += [warning for each in sorted(versions - {inputs.version}) for warning in each.warnings()]
    remarks = [
        Note(
            "info",
            f"{label} has no param {some(sorted(each.lacks))}, so varying that does not change where it puts pods.",
        )
        for label, each in work.lineup.bundles.items()
        if each.lacks
    ]
    names = list(dict.fromkeys(policy.name for each in policies for policy in each.policies))
    same = [inputs.version] * (versions == {inputs.version})
    return inputs, Sweep(runs, names, bool(timelines), same, remarks, failure_in(runs, gate) if gate else None)


def _check_replay(options: Options, workloads: Sequence[str], scenario: Scenario, timelines: Sequence[str]) -> None:
    if timelines and (workloads or scenario.repack or scenario.without_nodes or scenario.add_nodes or options.now):
        message = "`--replay` goes with no workloads, `--repack`, `--without-nodes`, `--add-nodes` or `--now`"
        raise fail("usage", message, help="the timeline says what happens, and when")
    if timelines and (options.manifests.namespace or not options.manifests.apply):
        raise fail("usage", "`-n` and `--as-new` are about workloads", help="leave them out with `--replay`")


def _opened(references: Sequence[str], options: Options) -> dict[str, Profiles]:
    """Each `--set` goes to those that have its param, and `--profile` to those that are configs."""
    if STDIN in references:
        raise fail("usage", "policies that are compared cannot come from standard input", help="put it in a file")
    plain = {each: load_profiles(each) for each in references}
    lacking = lacked(plain, options.settings)
    is_config = {name: any(each.by_scheduler) for name, each in plain.items()}
    return {
        name: load_profiles(
            name,
            [each for each in options.settings if each not in lacking[name]],
            options.profile if is_config[name] or not any(is_config.values()) else None,
        )
        for name in references
    }


def prepare(
    options: Options,
    workloads: Sequence[str],
    scenario: Scenario,
    timelines: Sequence[str],
    grid: Grid,
    is_remote: bool,
    compared: Mapping[str, Profiles],
    with_secrets: bool = False,
) -> tuple[Inputs, SweepWork]:
    """Reads everything once. A mistake that all runs would meet is raised here."""
    for label in list(compared)[:1]:  # the pods are read and admitted as for the first
        options = replace(options, policy=label, profiles=compared[label])
    options = replace(options, reads_more=any(map(calls_field, compared.values())))
    options = with_project(options, [*workloads, *timelines])
    timeline = None
    if timelines:
        inputs, timeline = gather_timeline(options, timelines)
    else:
        inputs = gather_for(scenario, options, workloads)
        stage(inputs, scenario, inputs.profiles.serves)
    loaded: dict[str | None, Profiles] = {label: each.on(inputs.profiles.cluster) for label, each in compared.items()}
    lineup = lined_up(loaded or {None: inputs.profiles}, grid.axes)
    _add_others(inputs, list(loaded.values())[1:], lineup)
    check_values(grid, lineup.policies)
    vocabulary = vocabulary_over(grid, lineup, is_replay=timeline is not None)
    if vocabulary.inputs:
        _check_bound(inputs.snapshot, lineup, grid, is_replay=timeline is not None)
    if is_remote:
        if not with_secrets:
            vocabulary.refuse_any_annotation("sent to the Dask cluster")
        inputs.warnings += vocabulary.warnings("sent", "name the keys in the policy, or use a cluster that you trust")
        inputs.warnings += _check_secrets(inputs.snapshot, timeline, vocabulary, with_secrets)
    trimmer = Trimmer(vocabulary)
    snapshot = trimmer.snapshot(inputs.snapshot)
    if timeline is not None:
        return inputs, SweepWork(lineup, Replaying(snapshot, trimmer.timeline(timeline)))
    trimmed = list(map(trimmer.workload, inputs.workloads))
    return inputs, SweepWork(lineup, Simulating(snapshot, trimmed, inputs.now, scenario, inputs.manifests))


def _check_secrets(
    snapshot: Snapshot, timeline: Timeline | None, vocabulary: Vocabulary, with_secrets: bool
) -> list[Diagnostic]:
    """Runs without them would not be those that were asked for, so the sweep is refused."""
    changes = timeline.input_changes.values() if timeline else ()
    states = [snapshot, *(replace(snapshot, inputs=each) for each in changes)]
    secret = dict.fromkeys(read for each in states for read in secret_reads(each, vocabulary.fields, vocabulary.inputs))
    if secret and not with_secrets:
        refusal = "would be sent to the Dask cluster", "read less of it, leave out `--dask`, or add `--with-secrets`"
        raise InputError(*(replace(secret_warning(each, *refusal), severity="error") for each in secret))
    return [secret_warning(each, "was sent", "use a cluster that you trust") for each in secret]


def _check_bound(snapshot: Snapshot, lineup: Lineup, grid: Grid, is_replay: bool) -> None:
    """For the first run. Only a replay runs `capacity` and `evict` blocks."""
    policies: Sequence[Policy] = ()
    with suppress(InputError):  # that run fails, and says why
        policies = lineup.policies(as_settings(grid.combinations[0]))
    for policy in policies:
        for wanted in inputs_read(policy, (rule for rule in policy.rules if is_replay or rule.phase != "node")):
            snapshot.inputs.value(wanted)


def _add_others(inputs: Inputs, others: Sequence[Profiles], lineup: Lineup) -> None:
    """A pending pod is placed only if every policy serves it."""
    if others and inputs.takes_pending:
        served = [each for each in inputs.workloads if all(map(lineup.serves, each.pods))]
        if left_out := len(inputs.workloads) - len(served):
            message = f"{left_out} pending pods ask for schedulers that one of the policies lacks, and were left out"
            inputs.warnings.append(
                Diagnostic("other-scheduler", message, None, "`--profile` judges them all", "warning")
            )
        inputs.workloads = served
    more = (warning for each in others for warning in (*each.warnings, *each.mismatches(inputs.pods)))
    inputs.warnings = inputs.snapshot.inputs.revised([*inputs.warnings, *more], lineup.policies())


def run_sweep(work: SweepWork, grid: Grid, runner: Runner, progress: Progress) -> list[Run]:
    labels: list[str | None] = [*grid.policies] or [None]
    runs = [Run(*each) for each in product(labels, grid.combinations, grid.seeds)]
    with closing(runner(work, tuple(runs))) as answers:  # so that an interruption ends the workers at once
        for index, answer in progress(answers, len(runs)):
            runs[index] = replace(runs[index], error=answer.reason) if isinstance(answer, Failed) else answer
    return runs
