"""A timeline written as YAML."""

from dataclasses import replace as replace_fields

from msgspec.structs import replace

from ....cluster.admission.resources import VALIDATION
from ....cluster.data.bindings import Bindings
from ....cluster.loader import add_workloads
from ....cluster.sources.reader import read_objects
from ....cluster.store import Objects
from ....cluster.workloads.custom.skipped import has_pods
from ....cluster.workloads.table import WorkloadTable
from ....core.diagnostics import Source, fail
from ....core.documents.cursor import Cursor
from ....inputs.data.binding import written
from ....inputs.data_files import file_named, open_checked, unknown
from ....inputs.notation import incoming_drafts, objects_of
from .model import Curve, Life, Timeline, Usage
from .values import TIMES, Roll, Where, pod_key, seconds, used

_NOTATION = ("requests", "limits", "labels", "annotations", "priority", "gang", "spec")


def read_document(source: Source, roll: Roll, table: WorkloadTable) -> None:
    file, timeline = open_checked(source, "timeline", "`pods`"), roll.timeline
    reports = {f"report_{part.name}": part for part in file["reports"].parts()}
    for name, place in {"until": file.get("until"), "grace": file.get("grace"), **reports}.items():
        if place:
            setattr(timeline, name, _seconds(place))
    if not timeline.report_every:
        raise fail("out-of-range", "`every` cannot be 0", reports["report_every"].span, "make it at least 1s")
    for node in file["nodes"].parts():
        if node.name not in roll.nodes:
            raise unknown("node", node.name, roll.nodes, node.key_span)
        usage = roll.possible(_usage(node, from_binding=False), node.name, _key_of(node))
        timeline.node_usage.setdefault(node.name, {}).update(usage)
    for entry in file["inputs"].parts():
        _bind(entry, timeline)
    for entry, draft in incoming_drafts(file):
        _verify(entry)
        if "at" not in entry:
            roll.enter(pod_key(entry.name), _life(entry), _key_of(entry))
            continue
        draft["metadata"]["namespace"], draft["metadata"]["name"] = pod_key(entry.name).split("/", 1)
        objects = _manifest(entry["manifest"], table) if "manifest" in entry else objects_of(entry, draft)
        timeline.objects, workloads = add_workloads(objects, timeline.objects, table)
        for pod in (pod for workload in workloads for pod in workload.pods):
            life = _life(entry)
            # The notation lets a GPU be asked for by its request alone.
            is_spared = "manifest" not in entry and pod.refusal and pod.refusal.rule == VALIDATION
            life.pod = replace(pod, node_name=pod.pinned_to or pod.node_name, pinned_to="")
            life.pod.refusal = None if is_spared else pod.refusal
            roll.enter(pod.key, life, _key_of(entry))


def _bind(entry: Cursor, timeline: Timeline) -> None:
    """`--input` stands for its data at the start."""
    by_time: dict[int, Cursor] = {} if entry.is_map else {0: entry}
    for part in entry.parts() if entry.is_map else ():
        if not part.name[:1].isdigit():
            advice = f"put the data under a time, as in `{entry.name}: {{0s: {{{part.name}: ...}}}}`"
            raise fail("wrong-type", f"`{part.name}` is not a time", part.key_span, advice)
        if by_time.setdefault(time := seconds(part.name, _key_of(part)), part) is not part:
            raise fail("duplicate-key", f"`{entry.name}` is given twice for {time}s", part.key_span, "keep one")
    start = timeline.objects.inputs
    if (first := by_time.pop(0, None)) and entry.name not in start.named:
        start = start.under({entry.name: written(first)})
    timeline.objects = replace_fields(timeline.objects, inputs=start.naming(entry.name))
    for time, place in by_time.items():
        timeline.input_changes[time] = timeline.input_changes.get(time, Bindings()).under({entry.name: written(place)})


def _key_of(place: Cursor) -> Where:
    return lambda: place.key_span


def _verify(entry: Cursor) -> None:
    described = [entry[key] for key in ("manifest", *_NOTATION) if key in entry]
    if described and "at" not in entry:
        raise fail("missing-key", f"`{entry.name}` needs `at`", entry.key_span, "say when it arrives, as in `at: 0s`")
    if "manifest" in entry and len(described) > 1:
        raise fail("conflict", f"`manifest` replaces `{described[1].name}`", described[1].key_span, "keep one")


def _manifest(place: Cursor, table: WorkloadTable) -> Objects:
    objects = objects_of(place, place, table) if place.is_map else read_objects([file_named(place)], proofreading=True)
    if not has_pods(objects, table):
        raise fail("no-workload", "this manifest has no pods", place.span, "give it with `-c` instead")
    return objects


def _life(entry: Cursor) -> Life:
    at, lifetime, leave, grace = (_seconds(entry[key]) if key in entry else None for key in TIMES)
    if grace is None and "terminationGracePeriodSeconds" in entry.raw.get("spec", ()):
        grace = _seconds(entry["spec"]["terminationGracePeriodSeconds"])
    return Life(None, at or 0, lifetime, leave, grace, _usage(entry, from_binding=True))


def _seconds(place: Cursor) -> int:
    return seconds(place.as_text, lambda: place.span)


def _usage(holder: Cursor, from_binding: bool) -> Usage:
    points: dict[str, dict[int, int]] = {}
    for point in holder["usage"].parts():
        time = seconds(point.name, _key_of(point))
        for each in point.parts():
            if each.name not in ("cpu", "memory"):
                raise unknown("usage of", each.name, ("cpu", "memory"), each.key_span)
            if time in points.setdefault(each.name, {}):
                raise fail("duplicate-key", f"`{each.name}` has two amounts for {time}s", point.key_span, "keep one")
            points[each.name][time] = used(each.name, each.as_text, _key_of(each))
    return {name: Curve(sorted(by), [by[time] for time in sorted(by)], from_binding) for name, by in points.items()}
