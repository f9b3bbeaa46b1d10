"""Cuts a sweep's inputs down to what its runs read."""

import json
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from msgspec.structs import replace as replace_fields

from ...cluster.data.bindings import Bindings
from ...cluster.data.saved import restored, saved
from ...cluster.model import Labels, Node, Pod, PodGroup, Snapshot
from ...cluster.originals import FORGOTTEN, Original, leaves_of
from ...cluster.policies import load_shipped
from ...cluster.table import Table
from ...cluster.wire import LAST_APPLIED, Summary
from ...cluster.workload_model import Controller, Standing, Workload
from ...core.diagnostics import InputError
from ...core.frozen import Frozen
from ..replay.timeline.model import Timeline
from ..snapshot.vocabulary import Vocabulary, plain_coverage, vocabulary_of
from .bundle import Lineup
from .grid import Grid, as_settings

_REPLAY_POLICIES = ("koord.heat", "koord.classes")  # `replay` reads these beside the user's


def vocabulary_over(grid: Grid, lineup: Lineup, is_replay: bool) -> Vocabulary:
    """What any run may read. A param can name an annotation, and then each combination has its own."""
    vocabulary = vocabulary_of(lineup.policies())
    if vocabulary.depends_on_params:
        vocabulary = Vocabulary()
        for params in grid.combinations:
            with suppress(InputError):  # that run fails, and says why
                for policy in lineup.policies(as_settings(params)):
                    vocabulary.add(policy)
    for name in _REPLAY_POLICIES if is_replay else ():
        vocabulary.add(load_shipped(name))
    return vocabulary


class Trimmer:
    """Gives copies without other annotations or fields, UIDs, error texts and warnings, which hold whole files."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._wanted, self._read_inputs = vocabulary.annotation_keys, vocabulary.inputs
        self._names_last_applied = LAST_APPLIED in vocabulary.annotations
        self._leaves = leaves_of(vocabulary.fields)
        # A pod is known by its identity, so one that is met twice has one copy.
        self._pod, self._annotations = cache(self._trimmed_pod), cache(self._trimmed_annotations)

    def snapshot(self, whole: Snapshot) -> Snapshot:
        return replace(
            whole,
            nodes=list(map(self._node, whole.nodes)),
            pods=list(map(self._pod, whole.pods)),
            finished=list(map(self._pod, whole.finished)),
            tables={kind: self._table(table) for kind, table in whole.tables.items()},
            coverage=plain_coverage(whole.coverage),
            warnings=[],
            inputs=self._inputs(whole.inputs),
        )

    def workload(self, whole: Workload) -> Workload:
        return replace(whole, pods=list(map(self._pod, whole.pods)), spec=whole.spec and _bare(whole.spec))

    def timeline(self, whole: Timeline) -> Timeline:
        lives = {key: replace(life, pod=life.pod and self._pod(life.pod)) for key, life in whole.lives.items()}
        changes = {time: self._inputs(each) for time, each in whole.input_changes.items()}
        return replace(whole, objects=self.snapshot(whole.objects), lives=lives, input_changes=changes, warnings=[])

    def _inputs(self, whole: Bindings) -> Bindings:
        values = dict.fromkeys(whole.left_out) | saved(whole, self._read_inputs)
        renamed = {each.name for each in self._read_inputs if (data := whole.find(each)) and data.is_renamed}
        return restored({name: json.dumps(value) for name, value in values.items()}, renamed)

    def _table(self, table: Table[Any]) -> Table[Any]:
        first = next(iter(table.values()), None)
        if isinstance(first, Controller):
            return Table({key: _bare(controller) for key, controller in table.items()})
        if isinstance(first, PodGroup):  # a Job's group has all the Job's annotations
            groups = table.items()
            return Table(
                {key: replace_fields(one, annotations=self._annotations(one.annotations)) for key, one in groups}
            )
        return table

    def _node(self, node: Node) -> Node:
        annotations, original = self._annotations(node.annotations), self._original(node)
        return replace_fields(node, annotations=annotations, original=original, addresses=(), uid="")

    def _trimmed_pod(self, pod: Pod) -> Pod:
        kept = {"annotations": self._annotations(pod.annotations), "original": self._original(pod)}
        return replace_fields(pod, **kept, scheduler_reason=None, scheduler_message=None, uid="")

    def _original(self, owner: Pod | Node) -> Original:
        return owner.original.cut_to(type(owner).__name__, self._leaves) if self._leaves else FORGOTTEN

    def _trimmed_annotations(self, annotations: Labels) -> Labels:
        """The last applied manifest holds env values, so its text goes only to a policy that asks for it by name."""
        return Frozen(
            (key, "" if key == LAST_APPLIED and not self._names_last_applied else text)
            for key, text in annotations.items()
            if self._wanted.fullmatch(key)
        )


def _bare(controller: Controller) -> Controller:
    """Manifests are matched before anything is sent."""
    return replace(controller, summary=Summary(), standing=Standing())
