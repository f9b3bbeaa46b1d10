"""Reads test files, and sets up each case: its policy, its cluster and its pods."""

import gc
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from ...cluster.builder import build_snapshot
from ...cluster.kinds.quota import QUOTAS
from ...cluster.kinds.volcano import DEFAULT_QUEUE, POD_GROUPS, QUEUES
from ...cluster.loader import add_workloads
from ...cluster.model import Pod, Snapshot
from ...cluster.sources.reader import read_objects
from ...cluster.store import Objects
from ...cluster.workloads.custom.skipped import has_pods
from ...core.diagnostics import Diagnostic, InputError, fail, quoted
from ...core.documents.cursor import Cursor
from ...core.files import read_source
from ...core.times import parse_time
from ...dsl.linker import catalog
from ...inputs.data.binding import written
from ...inputs.data_files import file_named, open_checked, unknown
from ...inputs.folders import TEST_SUFFIXES, files_in
from ...inputs.notation import cluster_drafts, incoming_drafts, objects_of
from ...inputs.profiles import Profiles, load_file, load_profiles
from ...inputs.project import find_project
from ...inputs.request import at_version

DEFAULT_NOW = parse_time("2026-01-01T00:00:00Z")
MOST_KEPT = 8  # policies, which take megabytes each; and as many files of objects


@dataclass(frozen=True)
class Case:
    place: Cursor
    profiles: Profiles
    snapshot: Snapshot
    pods: list[Pod]
    now: int


def find_files(paths: Sequence[str]) -> list[Path]:
    if not (found := files_in(paths, TEST_SUFFIXES)):
        raise fail("usage", f"there are no tests in {quoted(paths)}", help="a test file's name ends in `.test.yaml`")
    return list(map(Path, found))


def read_cases(path: Path) -> tuple[Cursor, list[Cursor]]:
    """What names the policy, and the cases."""
    if path.suffix == ".policy":
        advice = f"give its tests, as in `{path.with_suffix(TEST_SUFFIXES[0])}`, or their folder"
        raise fail("usage", f"`{path}` is a policy, not a test file", help=advice)
    file = open_checked(read_source(path), "test", "`policy` and `cases`")
    cases, names = list(file["cases"].parts()), set()
    if not cases:
        raise fail("missing-key", "this file has no cases", file["cases"].key_span, "add one, or remove the file")
    for name in (case["name"] for case in cases):
        if name.raw in names:
            raise fail("duplicate-key", f"two cases are named `{name.raw}`", name.span, "rename one")
        names.add(name.raw)
    return file["policy"], cases


class Loader:
    """Cases that name the same policy or files share one reading of them."""

    def __init__(self) -> None:
        self._load, self._read = lru_cache(MOST_KEPT)(self._load_anew), lru_cache(MOST_KEPT)(read_objects)
        self._table = find_project().workloads

    def _load_anew(self, policy: str | Path, settings: Sequence[str]) -> Profiles:
        if self._load.cache_info().misses % MOST_KEPT == 0:
            gc.collect()  # the policies that were let go are cycles, and too old for a quicker collection
        return _load(policy, settings)

    def case(self, policy: Cursor, place: Cursor) -> Case:
        profiles, cluster = self._profiles(policy, place), Objects()
        self._add_plain(cluster, place["cluster"].parts(), proofreading=False)
        now = _now(place, cluster)
        for origin, draft in cluster_drafts(place, now):
            _add(cluster, objects_of(origin, draft), origin)
        snapshot, pods = build_snapshot(cluster), list[Pod]()
        snapshot.coverage.unread.pop(QUOTAS.name, None)  # a test is of the policy, which no quota bears on
        profiles = profiles.on(snapshot.coverage.version)
        snapshot = at_version(snapshot, profiles.version)
        snapshot.inputs = snapshot.inputs.under({entry.name: written(entry) for entry in place["inputs"].parts()})
        declared = [each.name for policy in profiles.policies for each in policy.inputs]
        if stray := next((entry for entry in place["inputs"].parts() if entry.name not in declared), None):
            raise unknown("input", stray.name, declared, stray.key_span)
        if (incoming := self._incoming(place, cluster)).found:
            snapshot, workloads = add_workloads(incoming, snapshot, self._table)
            pods = [pod for workload in workloads for pod in workload.pods]
        _verify(place, snapshot)
        return Case(place, profiles, snapshot, pods, now)

    def _incoming(self, case: Cursor, cluster: Objects) -> Objects:
        incoming = Objects()
        self._add_plain(incoming, case["workloads"].parts(), proofreading=True)
        if case.raw.get("workloads") and not has_pods(incoming, self._table):
            raise fail("no-workload", "none of these has pods", case["workloads"].key_span, "move them to `cluster`")
        for origin, draft in incoming_drafts(case):
            _refuse_twins(cluster, pod := objects_of(origin, draft), origin)
            _add(incoming, pod, origin)
        return incoming

    def _add_plain(self, objects: Objects, items: Iterable[Cursor], proofreading: bool) -> None:
        for item in items:
            if item.is_map:
                _add(objects, objects_of(item, item, self._table if proofreading else None), item)
            else:
                _add(objects, self._read((file_named(item),), proofreading), item)

    def _profiles(self, policy: Cursor, case: Cursor) -> Profiles:
        shipped = catalog.shipped()
        settings = {f"{param.name}={_setting(param)}": param for param in case["set"].parts()}

        def located(found: Diagnostic) -> Diagnostic:
            param = settings.get(found.span.source.text) if found.span else None
            return replace(found, span=param.key_span, labels=()) if param else found

        try:
            return self._load(policy.raw if policy.raw in shipped else file_named(policy, shipped), tuple(settings))
        except InputError as error:
            raise InputError(*map(located, error.diagnostics)) from None


def _load(policy: str | Path, settings: Sequence[str]) -> Profiles:
    if isinstance(policy, str):
        return load_profiles(policy, settings)
    load = partial(load_file, read_source(os.path.normpath(policy)), policy, settings)
    return replace(load(), reload=load)


def _setting(value: Cursor) -> str:
    """As it would follow `--set name=`."""
    return value.raw if isinstance(value.raw, str) and value.raw else _expression(value)


def _expression(value: Cursor) -> str:
    if value.is_map:
        return "{" + ", ".join(f"{json.dumps(part.name)}: {_expression(part)}" for part in value.parts()) + "}"
    if isinstance(value.raw, list):
        return "[" + ", ".join(map(_expression, value.parts())) + "]"
    if value.raw is None or isinstance(value.raw, bool):
        return {None: "missing", True: "true", False: "false"}[value.raw]
    return json.dumps(value.raw, ensure_ascii=False) if value.written[0] in "\"'" else value.as_text


def _now(case: Cursor, plain: Objects) -> int:
    if not (now := case.get("now")):
        return build_snapshot(plain).observed_at or DEFAULT_NOW
    try:
        return parse_time(now.raw)
    except ValueError as error:
        raise fail("wrong-type", str(error), now.span) from None


def _refuse_twins(objects: Objects, more: Objects, origin: Cursor) -> None:
    for kind, _, name in (key for key in more.found if key in objects.found):
        message = f"this case has two of the {kind.__name__} `{name}`"
        raise fail("duplicate-key", message, origin.key_span, "rename or remove one")


def _add(objects: Objects, more: Objects, origin: Cursor) -> None:
    _refuse_twins(objects, more, origin)
    objects.found |= more.found
    objects.warnings += more.warnings


def _verify(case: Cursor, snapshot: Snapshot) -> None:
    """A name that leads nowhere would leave the case testing something else."""
    source = case.span.source
    if typos := [w for w in snapshot.warnings if w.code == "unknown-name" and w.span and w.span.source is source]:
        raise InputError(*(replace(typo, severity="error") for typo in typos))
    if not snapshot.nodes:
        raise fail("no-nodes", "this case has no nodes", case["name"].span, "add `nodes` or `cluster`")
    bound = [pod for node in case["nodes"].parts() for pod in node["pods"].parts()]
    gangs = [name for _, name in POD_GROUPS.of(snapshot)]
    for pod in [*bound, *(origin for origin, _ in incoming_drafts(case))]:
        if (gang := pod.get("gang")) and gang.raw not in gangs:
            raise unknown("gang", gang.raw, gangs, gang.span)
    for gang in case["gangs"].parts():
        if (queue := gang.get("queue")) and queue.raw not in (queues := [*QUEUES.by_name(snapshot), DEFAULT_QUEUE]):
            raise unknown("queue", queue.raw, queues, queue.span)
