"""Reads a file's workloads, as the other commands would, and keeps where each part was written."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from ...cluster.kinds.limit_range import LIMIT_RANGES, Limit, LimitRange, LimitRangeSpec, Ranges, ranges_of
from ...cluster.kinds.registry import WORKLOADS, kind_named
from ...cluster.model import Snapshot
from ...cluster.sources.reader import read_dumps
from ...cluster.sources.unknown_keys import NOT_EVALUATED
from ...cluster.store import DEFAULT_NAMESPACE, Dump, FieldError
from ...cluster.table import Key
from ...cluster.versions import DEFAULT_VERSION, KubeVersion
from ...cluster.workloads.custom.expander import CustomExpander
from ...cluster.workloads.custom.groups import groups_of, typos
from ...cluster.workloads.custom.places import Place
from ...cluster.workloads.custom.skipped import is_workload
from ...cluster.workloads.manifests import Manifests
from ...cluster.workloads.table import Entry, WorkloadTable
from ...configs.common.values import Value, root_of
from ...core.diagnostics import Diagnostic, InputError, Source, Span
from ...core.documents.reader import load_located
from ...inputs.project import Project
from .levels import Levels
from .rules import WORKLOAD_CHECKS
from .subjects import Manifest, quantities, within


def find_manifests(
    source: Source, cluster: Snapshot, table: WorkloadTable, version: KubeVersion = DEFAULT_VERSION
) -> list[Manifest]:
    """Raises InputError."""
    workloads, ranges = [], dict[Key, Ranges]()
    for top in map(root_of, load_located(source)):
        for item in top["items"].items() or top.items() or [top]:
            kind = str(item["kind"].raw or top["kind"].raw).removesuffix("List")
            api_version = str(item["apiVersion"].raw or "")
            if kind_named(kind, api_version) in WORKLOADS:
                workloads.append((item, _templates(item, kind)))
            elif (entry := table.entry(kind, api_version)) and isinstance(entry.pods, tuple):
                workloads.append((item, _custom_templates(item, entry)))
            elif kind == "LimitRange":
                with suppress(FieldError):  # loading reports it
                    ranges[_namespace(item), str(item["metadata"]["name"].raw or "")] = _ranges(item)
    cluster = cluster.with_objects(LIMIT_RANGES.name, ranges)
    return [Manifest(item, own, LIMIT_RANGES.by_name(cluster, _namespace(item)), version) for item, own in workloads]


def checked(manifests: Sequence[Manifest]) -> list[Diagnostic]:
    return [rule.diagnostic(found) for each in manifests for rule, check in WORKLOAD_CHECKS for found in check(each)]


def findings_in(source: Source, cluster: Snapshot, project: Project) -> list[Diagnostic]:
    """Of a file that has been loaded, so that its faults are known. The settings and its comments count."""
    try:
        manifests = find_manifests(source, cluster, project.workloads)
    except InputError:  # JSON Lines and the like, which lint does not read
        return []
    return list(filter(None, map(Levels(project.lint_levels).applied, checked(manifests))))


def reading_faults(source: Source, table: WorkloadTable) -> Iterator[Diagnostic]:
    for found in _read(Dump(source.name, source.text.encode()), table):
        span = found.span and Span(source, found.span.start, found.span.end)
        yield replace(found, span=span, severity="error" if found.code == "duplicate-key" else found.severity)


def _namespace(root: Value) -> str:
    return str(root["metadata"]["namespace"].raw or DEFAULT_NAMESPACE)


def _ranges(root: Value) -> Ranges:
    keys = ("default", "defaultRequest", "max", "min", "maxLimitRequestRatio")
    limits = (
        Limit(str(one["type"].raw), *(quantities(one[key]) for key in keys)) for one in root["spec"]["limits"].items()
    )
    return ranges_of(LimitRange(spec=LimitRangeSpec(tuple(limits))))


def _templates(root: Value, kind: str) -> list[Value]:
    spec = root["spec"]["jobTemplate"]["spec"] if kind == "CronJob" else root["spec"]
    return [root] if kind == "Pod" else [holder["template"] for holder in spec["tasks"].items() or [spec]]


def _custom_templates(root: Value, entry: Entry) -> list[Value]:
    try:
        groups = groups_of(Place(root.raw), entry)
    except FieldError:  # loading reports it
        return []
    return [reduce(within, path, root) for path in dict.fromkeys(one.template.path for one in groups)]


def _read(dump: Dump, table: WorkloadTable) -> Iterator[Diagnostic]:
    """The expander's warnings are about what a snapshot lacks, and here there is none."""
    try:
        objects = read_dumps([dump], proofreading=True)
    except InputError as error:
        yield from error.diagnostics
        return
    warnings = objects.warnings + typos(objects, table)
    yield from (found for found in warnings if found.code != NOT_EVALUATED)  # lint places no pod
    for limit_range in objects.of(LimitRange):
        try:
            ranges_of(limit_range.body)
        except FieldError as fault:
            yield from limit_range.error(fault).diagnostics
    for found in (found for found in objects.found.values() if is_workload(found, table)):
        try:
            CustomExpander(Snapshot(), set(), Manifests(table=table), objects).workload(found)
        except InputError as error:
            yield from error.diagnostics
