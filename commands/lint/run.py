"""Reads each file, runs the rules on it, and gathers what they find."""

import gc
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import Struct, structs

from ...cluster.data.bindings import UNBOUND
from ...cluster.edits import belongs_to_node
from ...cluster.loader import load_workloads
from ...cluster.model import Pod, Snapshot
from ...cluster.policies import defaults_for, load_source
from ...cluster.workloads.manifests import Manifests
from ...cluster.workloads.table import WorkloadTable
from ...configs.importer import read_profiles
from ...core.diagnostics import Diagnostic, InputError, Source, Span, fail, quoted
from ...core.documents.errors import unrendered
from ...core.memory import collector_paused
from ...dsl.simplifiers import inputs_read
from ...engine.scheduler.unread_kinds import Needs
from ...inputs.profiles import load_written, only_version
from ...inputs.project import find_project
from ...inputs.request import Options, check_standard_input, cluster_warnings, read_cluster
from .files import File, find_files
from .levels import Levels, faulty_comments, project_levels
from .manifests import checked, find_manifests, reading_faults
from .probes import SMALL_POD
from .registry import POLICY_CHECKS, LintRule
from .rules import RULES
from .subjects import Cluster, Context, Subject

MOST_PODS = 20
_NO_CLUSTER = Options()


class LintResult(Struct, frozen=True):
    files: list[str]
    diagnostics: list[Diagnostic]
    rules: list[LintRule]
    skipped: int  # files that were read, and hold nothing to lint
    warnings: list[Diagnostic]  # about the cluster, not the files


@dataclass
class _Reading:
    """What a file turned out to hold. Its faults keep it from being used, so no setting hides them."""

    faults: list[Diagnostic] = field(default_factory=list)
    findings: list[Diagnostic] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)

    def add(self, diagnostics: Iterable[Diagnostic]) -> None:
        for found in diagnostics:
            (self.faults if found.severity == "error" else self.findings).append(found)


@collector_paused()
def lint(
    paths: Sequence[str], options: Options = _NO_CLUSTER, pods: Sequence[str] = (), target: str | None = None
) -> LintResult:
    check_standard_input(*paths, *options.clusters, *pods)
    if pods and not options.has_cluster:
        raise fail("usage", "`--pod` names pods to try on a cluster", help="give the cluster with `-c` or `--live`")
    project = find_project()
    levels = Levels(project_levels(project))
    cluster = (
        _cluster(replace(options, version=project.version), pods, project.workloads) if options.has_cluster else None
    )
    version = only_version(options.settings, cluster.snapshot.coverage.version if cluster else project.version)
    context = Context(cluster, target or project.target, project.workloads, version)
    files = list(find_files(paths))
    # Configs are read first, since one may bear on another. Policies are let go one by one.
    others = {file: _read_objects(file, context) for file in files if not file.is_policy}
    context.configs += [subject for reading in others.values() if reading for subject in reading.subjects]
    linted, diagnostics, untried = [], [], []
    needs = Needs(context.cluster.snapshot, context.cluster.pods) if context.cluster else Needs(Snapshot())
    for file in files:
        gc.collect(0)  # a full collection would walk all the shared work again
        if file not in others or others[file]:
            linted.append(file.source.name)
            reading = others.get(file) or _read_policy(file, context)
            diagnostics += _diagnose(file.source, reading, levels)
            for subject in reading.subjects:
                needs.add_rules(subject.policy, lambda rule: rule.kind in ("filter", "score"))
                untried += _unbound(subject)
    if not linted:
        advice = "give policies, scheduler configs, workloads, or folders that hold them"
        raise fail("nothing-to-lint", f"there is nothing to lint in {quoted(paths)}", help=advice)
    warnings = cluster_warnings(context.cluster.snapshot) + needs.warnings() if context.cluster else []
    warnings += [*version.warnings(), *untried]
    return LintResult(linted, _distinct(diagnostics), list(RULES.values()), len(files) - len(linted), warnings)


def lint_source(source: Source, path: Path | None) -> list[Diagnostic]:
    """What `lint` says of one text, saved or not, under the settings of the project in which it lies."""
    try:
        project = find_project(path.parent if path else Path())
        levels = Levels(project_levels(project))
    except InputError as error:
        return list(error.diagnostics)
    file, context = File(source, path, is_named=True), Context(None, project.target, project.workloads, project.version)
    reading = _read_policy(file, context) if file.is_policy else _read_objects(file, context)
    if reading is None:
        return []
    context.configs += [subject for subject in reading.subjects if subject.is_config]
    return _distinct(_diagnose(source, reading, levels))


def _diagnose(source: Source, reading: _Reading, levels: Levels) -> list[Diagnostic]:
    findings = [*reading.findings, *(found for subject in reading.subjects for found in _judge(subject))]
    kept = [*reading.faults, *faulty_comments(source), *filter(None, map(levels.applied, findings))]
    return [replace(found, span=found.span or source.line_span(1)) for found in kept]


def _cluster(options: Options, arguments: Sequence[str], table: WorkloadTable) -> Cluster:
    snapshot, _ = read_cluster(replace(options, reads_more=True))
    if arguments:
        snapshot, workloads = load_workloads(arguments, snapshot, Manifests(table=table))
        return Cluster(snapshot, [pod for workload in workloads for pod in workload.pods[:1]], True)
    shapes: dict[object, Pod] = {}
    for pod in sorted(snapshot.pods, key=lambda pod: bool(pod.node_name)):
        if not belongs_to_node(pod) and len(shapes) < MOST_PODS:
            shapes.setdefault((pod.namespace, pod.owner_name, pod.requests), pod)
    replicas = [structs.replace(pod, node_name="", nominated_node="", metric=None) for pod in shapes.values()]
    return Cluster(snapshot, replicas or [SMALL_POD], False)


def _read_policy(file: File, context: Context) -> _Reading:
    try:
        policy = load_written(file.source, file.path, (), context.version)
    except InputError as error:
        return _Reading(list(error.diagnostics))
    return _Reading([], list(policy.warnings), [Subject(policy, context)])


def _read_objects(file: File, context: Context) -> _Reading | None:
    """None if the file holds nothing to lint."""
    reading = _Reading()
    if file.may_hold_config:
        _add_configs(reading, file.source, context)
    has_workloads = file.may_hold_workload(context.table) and _add_workloads(reading, file, context)
    if not file.is_named and any(map(_is_unrendered, reading.faults)):
        return None
    if has_workloads or reading.subjects or reading.faults:
        return reading
    if not file.is_named:
        return None
    reading = _read_policy(file, context)  # so that a typo in a policy's keys, or in any YAML, is reported
    return None if "apiVersion" in file.source.text and _is_foreign(reading) else reading


def _is_foreign(reading: _Reading) -> bool:
    """Kubernetes objects of other kinds parse, but do not have a policy's shape."""
    return [found.code for found in reading.faults] == ["wrong-type"]


def _is_unrendered(found: Diagnostic) -> bool:
    if found.span is None or found.private_file:  # all that is said of a private file reads alike
        return False
    return found.message == unrendered(found.span).diagnostics[0].message


def _add_configs(reading: _Reading, source: Source, context: Context) -> None:
    profiles, diagnostics = read_profiles(source, context.version)
    reading.add(diagnostics)
    for profile in profiles:
        try:
            policy = load_source(profile.source, defaults=defaults_for(context.version))
        except InputError as error:
            reading.add(replace(found, span=profile.span, labels=()) for found in error.diagnostics)
        else:
            reading.subjects.append(Subject(policy, context, profile.places))


def _add_workloads(reading: _Reading, file: File, context: Context) -> bool:
    try:
        snapshot = context.cluster.snapshot if context.cluster else Snapshot()
        manifests = find_manifests(file.source, snapshot, context.table, context.version)
    except InputError as error:
        reading.add(error.diagnostics)
        return False
    reading.add(reading_faults(file.source, context.table) if manifests else ())
    reading.findings += checked(manifests)
    return bool(manifests)


def _judge(subject: Subject) -> Iterator[Diagnostic]:
    kinds = {"C" if subject.is_config else "P", *(["S"] if subject.context.cluster else [])}
    for rule, check in POLICY_CHECKS:
        if kinds.intersection(rule.on):
            try:
                yield from map(rule.diagnostic, check(subject))
            except InputError as error:  # the engine met what no node can take the blame for
                yield from (each for each in error.diagnostics if each.code != UNBOUND)


def _unbound(subject: Subject) -> list[Diagnostic]:
    """Only trying a policy on a cluster needs its data."""
    if not (cluster := subject.context.cluster):
        return []
    tried = (rule for rule in subject.policy.rules if rule.phase == "place")
    unbound = cluster.snapshot.inputs.unbound(inputs_read(subject.policy, tried))
    return [replace(each, message=f"{each.message}, so the policy was not tried on the cluster") for each in unbound]


def _distinct(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """In the order of their places. A file that several others extend is reported once."""

    def place(span: Span | None) -> tuple[str, int]:
        return (os.path.normpath(span.source.name), span.start) if span else ("", 0)

    by_place = {(place(found.span), found.code, found.message): found for found in reversed(diagnostics)}
    return [by_place[key] for key in sorted(by_place)]
