"""Answers what the arguments ask: where some pods would go, or what is waiting and why."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from ...cluster.model import Pod, Snapshot
from ...cluster.sources.reader import read_objects
from ...cluster.workload_model import Workload
from ...cluster.workloads.manifests import Manifests
from ...cluster.workloads.owners import WorkloadKey
from ...cluster.workloads.shortfalls import Shortfall, Shortfalls
from ...core.diagnostics import fail
from ...core.files import STDIN, nearest_file
from ...engine.controllers.results import Ending
from ...engine.results import Explanation, Note
from ...engine.scheduler.placer import Placer
from ...engine.scheduler.podless_groups import podless
from ...inputs.podless import Podless, podless_in
from ...inputs.profiles import Profiles, default_profiles, known_schedulers
from ...inputs.request import (
    Inputs,
    Options,
    assemble,
    forget_unless_read,
    manifests_for,
    named_profiles,
    parse_now,
    snapshot_for,
    with_project,
)
from ..lint.pods import findings_about
from ..simulate.scenario import Scenario, stage
from . import run
from .holdups import Holdups, is_being_set_up, is_unbound, is_unstarted
from .names import Directory, Scope, Subject, is_name, spelling
from .results import Explanations, Survey, Waiting
from .survey import MOST_PREEMPTIONS, MOST_SEARCHED, Surveyor
from .waiting import Rows

_COMPETING = Note("info", "Pods that would fit take their room in queue order, and the others are judged after that.")

_UNPLAYED = Note(
    "not_evaluated", f"whom pods would preempt after the first {MOST_PREEMPTIONS}, and the room that they would take"
)
_UNSEARCHED = Note("info", f"Fixes were looked for only for {MOST_SEARCHED} workloads. Name another to see its own.")


@dataclass
class Question:
    snapshot: Snapshot
    arguments: Sequence[str]
    scope: Scope
    profiles: Profiles | None
    manifests: Manifests
    settings: Sequence[str] = ()
    now: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        self.profiles = self.profiles and self.profiles.on(self.snapshot.coverage.version)
        self._directory = Directory(self.snapshot, self.scope)
        self._asked = self._directory.read(self.arguments)
        self._clock = (self.snapshot.observed_at or 0) if self.now is None else self.now
        self._holdups, self._rows = Holdups(self.snapshot, self._clock, self._serves), Rows(self.snapshot, self._clock)
        self._groups = [each for each in self._asked.subjects if each.kind != "Pod"]
        self._named = [each.pods[0] for each in self._asked.subjects if each.kind == "Pod"]

    def answer(
        self, node: str | None = None, use_filters: bool = True, add_nodes: Sequence[str] = ()
    ) -> tuple[Inputs, Explanations]:
        """Pods that are named alone are judged alone. A workload's pods compete with all that are pending."""
        asked, holdups = self._asked, self._holdups
        self._node, self._use_filters, self._add_nodes = node, use_filters, add_nodes
        if asked.is_overview and (self._node or not self._use_filters):
            flag = "--node" if self._node else "--no-filter"
            raise fail("usage", f"`{flag}` needs a pod", help="name a pod or a workload, or give a manifest")
        members = list(dict.fromkeys(pod for each in self._groups for pod in each.pods))
        judged, idle = list(filter(holdups.is_judged, members)), list(filter(self._is_idle, self._groups))
        if self.scope.selector is not None and idle and not members:
            raise self._directory.selects_nothing(idle[0])
        if asked.is_overview or (judged and self._use_filters and not asked.files):
            members = list(dict.fromkeys(members + self._named))
            self._add_holdups(members, [])
            inputs, result = self._survey(list(filter(holdups.is_judged, members)))
            idle += [each for each in asked.subjects if each.kind == "Pod" and self._is_idle(each)]
        else:
            self._add_holdups(members, [pod for pod in self._named if pod not in members])
            inputs, result = self._place(judged, idle)
        if (waiting := self._rows.finished()) or self._groups:
            at_ease = [] if asked.is_overview else list(map(_ease, idle))
            is_failure = any(row.kind != "Pod" or row.name not in {pod.key for pod in self._named} for row in waiting)
            first = self._argument(waiting[0]) if waiting else ""
            result.survey = Survey(waiting, asked.is_overview, self.scope.namespace or "", at_ease, is_failure, first)
        if not asked.is_overview:
            models = {self._rows.workload_of(pod): pod for pod in (*members, *self._named)}
            result.lint += findings_about([Workload(*key, [pod]) for key, pod in models.items()], self.snapshot)
        if self._groups:
            result.notes += [Note("not_evaluated", what) for what in self._shortfalls.unevaluated()]
        if self._groups and (asked.is_overview or not all(each.pods for each in self._groups)):
            result.notes = list(dict.fromkeys(result.notes + self._podless.notes))
            inputs.warnings = list(dict.fromkeys(inputs.warnings + self._podless.warnings))
        return inputs, result

    def _place(self, judged: list[Pod], idle: list[Subject]) -> tuple[Inputs, Explanations]:
        newest = (max(pods, key=lambda pod: pod.created_at or 0) for each in idle if (pods := self._fit_to_show(each)))
        examples = [pod for pod in newest if pod not in self._named]
        given: list[str | Pod] = [*self._asked.files, *self._named, *judged, *examples]
        if not given:
            return self._survey([])
        inputs = self._assembled(given, self.profiles)
        result = run.run(inputs, self._node, self._use_filters, self._add_nodes)
        result.examples = {pod.key for pod in examples}
        return inputs, result

    def _survey(self, asked: list[Pod]) -> tuple[Inputs, Explanations]:
        pending: dict[WorkloadKey, list[Pod]] = {}
        for pod in filter(self._holdups.is_judged, self.snapshot.pods if asked else ()):
            pending.setdefault(self._rows.workload_of(pod), []).append(pod)
        workloads = [Workload("Pod", key[1], key[2], pods) for key, pods in pending.items()]
        pods = [pod for each in workloads for pod in each.pods]
        profiles = self.profiles or default_profiles(pods, self.settings if pods else (), self.snapshot)
        inputs = replace(self._assembled([], profiles), workloads=workloads, is_policy_assumed=not self.profiles)
        staged = stage(inputs, Scenario(add_nodes=self._add_nodes), profiles.serves)
        nodes = [node.name for node in staged.inputs.snapshot.nodes]
        if not asked:
            return inputs, Explanations([], self._clock, [], Ending(), staged.notes, nodes)
        forecaster = staged.inputs.forecaster()
        surveyor = Surveyor(asked, run.Explainer(forecaster.mirror, workloads, self._node), not self._asked.is_overview)
        forecast = forecaster.first(staged.inputs.change(), surveyor, progress=surveyor.until_told)
        by_key, outcomes = {pod.key: pod for pod in asked}, forecast.outcomes
        decisions = [each for each in outcomes if isinstance(each, Explanation) and each.pod in by_key]
        self._rows.add_decided([(by_key[each.pod], each) for each in decisions], self._holdups)
        self._rows.add_preempting([pod for pod in asked if pod.key in surveyor.unplayed], self._holdups)
        self._rows.fixes = surveyor.fixes
        is_contested = any(each.node for each in outcomes) and not all(each.node for each in decisions)
        if inputs.is_policy_assumed:
            run.note_assumptions(decisions, asked, inputs)
        notes = [*staged.notes, *forecast.notes, *[_COMPETING] * is_contested, *[_UNSEARCHED] * surveyor.is_cut_short]
        notes += [*[_UNPLAYED] * bool(surveyor.unplayed), *profiles.origins(with_assumed=False)]
        return inputs, Explanations(decisions, self._clock, forecast.warnings, Ending(), notes, nodes)

    def _add_holdups(self, members: list[Pod], named: list[Pod]) -> None:
        """A decision follows for each of the `named`, so only what it cannot tell is added."""
        holdups, rows = self._holdups, self._rows
        foreseen = self._start_notes([pod for pod in members + named if is_being_set_up(pod) and self._serves(pod)])
        for pod in members:
            if is_unstarted(pod):
                rows.add([pod], "unstarted", holdups.unstarted(pod, foreseen.get(pod, ())))
            elif is_unbound(pod) and not holdups.is_judged(pod):
                rows.add([pod], "gated" if pod.gates else "untried", holdups.untried(pod))
        for pod in named:
            if is_unstarted(pod):
                rows.add([pod], "unstarted", holdups.unstarted(pod, foreseen.get(pod, ())), is_alone=True)
            elif silence := holdups.silence(pod):
                rows.add([pod], "untried", silence, is_alone=True)
        for lacking in self._lacking if self._groups else ():
            if any(each.has(lacking) for each in self._groups):
                rows.add_uncreated(lacking)

    def _start_notes(self, pods: list[Pod]) -> dict[Pod, list[Note]]:
        """What their policies know to stand in the way on their nodes."""
        if not pods:
            return {}
        placer = Placer(self.snapshot, (), (self.profiles or default_profiles(pods, (), self.snapshot)).route, self.now)
        rows = placer.world.node_rows
        return {
            pod: placer.scheduler(pod).start_notes.on(pod, rows[pod.node_name]) for pod in pods if pod.node_name in rows
        }

    @cached_property
    def _shortfalls(self) -> Shortfalls:
        return Shortfalls(self.snapshot)

    @cached_property
    def _podless(self) -> Podless:
        snapshot = self.snapshot
        if self._add_nodes and podless(snapshot):
            scenario = Scenario(add_nodes=self._add_nodes)
            snapshot = stage(self._assembled([], self.profiles), scenario, self._serves).inputs.snapshot
        return podless_in(snapshot, self.profiles, self.settings, self.now)

    @cached_property
    def _lacking(self) -> list[Shortfall]:
        return self._shortfalls.found + self._podless.found

    def _serves(self, pod: Pod) -> bool:
        return self.profiles.serves(pod) if self.profiles else pod.scheduler_name in self._schedulers

    @cached_property
    def _schedulers(self) -> set[str]:
        return known_schedulers(self.snapshot)

    def _is_idle(self, subject: Subject) -> bool:
        has_waiting = any(is_unbound(pod) or is_unstarted(pod) for pod in subject.pods)
        return not has_waiting and not any(map(subject.has, self._lacking))

    def _fit_to_show(self, subject: Subject) -> list[Pod]:
        return [pod for pod in subject.pods if self._serves(pod) and not (pod.terminating or pod.unread or pod.static)]

    def _assembled(self, given: Sequence[str | Pod], profiles: Profiles | None) -> Inputs:
        return assemble(
            self.snapshot, given, profiles, self.settings, now=self.now, seed=self.seed, manifests=self.manifests
        )

    def _argument(self, row: Waiting) -> str:
        namespace, _, name = row.name.partition("/")
        is_ambiguous = self._directory.is_ambiguous(namespace, name)
        return f"{spelling(row.kind, name)} -n {namespace}" if is_ambiguous else row.name


def question_of(options: Options, arguments: Sequence[str], selector: str | None, is_everywhere: bool) -> Question:
    options = with_project(options, arguments)
    now, named = parse_now(options.now), named_profiles(options)
    if not options.has_cluster:
        _refuse_without_cluster(arguments)
    snapshot = snapshot_for(options)
    profiles = named(snapshot.coverage.version)
    forget_unless_read(snapshot, options, profiles)
    manifests = manifests_for(options, arguments or ([selector] if selector and not is_everywhere else []))
    preferred = manifests.context_namespace if options.is_live else None
    scope = Scope(selector=selector) if is_everywhere else Scope(manifests.namespace, preferred, selector)
    return Question(snapshot, arguments, scope, profiles, manifests, options.settings, now, options.seed)


def _refuse_without_cluster(arguments: Sequence[str]) -> NoReturn:
    advice = "add `--live`, or `-c dump.json` made by `kubectl get nodes,pods -A -o json`"
    if not (absent := [each for each in arguments if each != STDIN and not os.path.exists(each)]):
        raise fail("usage", "there is no cluster to look for waiting pods in", help=f"{advice}; or give a manifest")
    if not is_name(absent[0]) or nearest_file(Path(absent[0])):
        read_objects(absent[:1])  # which says that there is no such file
    raise fail("usage", f"`{absent[0]}` is not a file, and there is no cluster to look for it in", help=advice)


def _ease(subject: Subject) -> str:
    who = f"{subject.namespace}/{subject.name}" if subject.kind else f"What {subject.name} selects"
    count = sum(not pod.terminating for pod in subject.pods)
    if subject.kind == "Pod":
        return f"{who} is not waiting: it {'has started' if count else 'is terminating'}."
    state = "its pod has" if count == 1 else f"all {count:,} of its pods have"
    return f"{who} is not waiting: {f'{state} started' if count else 'it has no pods, and is not known to want any'}."
