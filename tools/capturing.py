"""A cluster as one file, holding only what scheduling reads."""

import gzip
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from ..cluster import api, kinds
from ..cluster.live import GROUPS
from ..cluster.model import GROUP_ANNOTATION, Snapshot
from ..cluster.pods import MIRROR_ANNOTATION
from ..cluster.reading import Objects, collector_paused, identity
from ..cluster.stamp import stamp_of
from ..cluster.storage import STORAGE_ANNOTATIONS
from ..cluster.volcano import QUEUE_ANNOTATION
from ..core.diagnostics import Diagnostic, fail
from ..core.files import write_atomically
from ..dsl import catalog
from ..dsl.loading import load_shipped
from ..dsl.policy import Policy
from .anonymizing import READABLE, Json, anonymized
from .vocabulary import Vocabulary, any_of, vocabulary_of

# Those that loading reads, whatever the policy.
LOADED_ANNOTATIONS = {GROUP_ANNOTATION, QUEUE_ANNOTATION, MIRROR_ANNOTATION, *STORAGE_ANNOTATIONS}
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_CONDITIONS = ("PodScheduled", "Initialized", "PodResizePending", "DisruptionTarget")
_VERSIONS = {"metrics.k8s.io": "v1beta1", "slo.koordinator.sh": "v1alpha1", "scheduling.volcano.sh": "v1beta1"}


@dataclass(frozen=True)
class Capture:
    json: bytes
    counts: dict[str, int]  # by kind
    annotations: list[str]  # the keys that were kept
    readable: Sequence[str] | None  # what anonymizing left as it was
    warnings: list[Diagnostic]


def check_name(file: str) -> None:
    if not file.lower().endswith((".json", ".json.gz")):
        raise fail("usage", f"a snapshot cannot be called `{file}`", help="end the name in `.json` or `.json.gz`")


def save(captured: Capture, file: str) -> None:
    is_packed = file.lower().endswith(".gz")
    write_atomically(Path(file), gzip.compress(captured.json, 6, mtime=0) if is_packed else captured.json)


@collector_paused()
def capture(snapshot: Snapshot, objects: Objects, policies: Sequence[Policy] = (), anonymize: bool = False) -> Capture:
    """`policies` are those beyond the shipped ones whose annotations and labels are to be kept."""
    vocabulary = vocabulary_of(policies)
    vocabulary.annotations |= _shipped().annotations
    vocabulary.labels |= _shipped().labels
    vocabulary.texts |= _shipped().texts
    wanted, kept = any_of(vocabulary.annotations | set(map(re.escape, LOADED_ANNOTATIONS))), set[str]()
    items = [(type(body), _written(body, wanted, kept)) for body in _bodies(snapshot, objects)]
    # The time is the snapshot's, so that leaving objects out does not move `now`.
    coverage = replace(snapshot.coverage, captured_at=snapshot.observed_at)
    if anonymize:  # kubectl's complaints name servers and users
        coverage.unread = {kind: why.partition(":")[0] for kind, why in coverage.unread.items()}
    written = anonymized(items, vocabulary, LOADED_ANNOTATIONS) if anonymize else [item for _, item in items]
    stamp = msgspec.json.encode(stamp_of(coverage))
    lines = b",\n".join(map(msgspec.json.encode, written))
    json = b'{"apiVersion":"v1","kind":"List","schedpolicy":%s,"items":[\n%s\n]}\n' % (stamp, lines)
    warnings = [
        Diagnostic(
            "all-annotations",
            f"`{name}` may read any annotation, so all were kept",
            help="they can hold secrets: look at the file before you share it",
            severity="warning",
        )
        for name in vocabulary.reads_any_annotation
    ]
    counts = Counter(kind.__name__ for kind, _ in items)
    return Capture(json, dict(counts), sorted(kept), READABLE if anonymize else None, warnings)


@cache
def _shipped() -> Vocabulary:
    return vocabulary_of(map(load_shipped, catalog.shipped()))


def _bodies(snapshot: Snapshot, objects: Objects) -> Iterator[api.Object]:
    pods = {(pod.namespace, pod.name) for pod in (*snapshot.pods, *snapshot.succeeded)}
    for (kind, *_), found in objects.found.items():
        if kind in GROUPS and (kind is not api.Pod or identity(found.body) in pods):
            yield found.body


def _written(body: api.Object, wanted: re.Pattern[str], kept: set[str]) -> Json:
    kind, group = type(body), GROUPS[type(body)]
    api_version = f"{group}/{_VERSIONS.get(group, 'v1')}".removeprefix("/")
    item: Json = {"apiVersion": api_version, "kind": kind.__name__} | msgspec.json.decode(msgspec.json.encode(body))
    item["metadata"].pop("generateName", None)
    if isinstance(body, kinds.Replicated):  # only its selector is read, which may default to the template's labels
        item["spec"] = {"selector": item.get("spec", {}).get("selector")}
        if isinstance(body, kinds.ReplicationController):
            item["spec"]["selector"] = body.spec.selector or body.spec.template.metadata.labels
    if isinstance(body, api.Pod) and body.status.conditions:
        conditions = item["status"]["conditions"] = [
            each for each in item["status"]["conditions"] if each.get("type") in _CONDITIONS
        ]
        for condition in conditions:
            if condition["type"] != "PodScheduled":
                condition.pop("message", None)
    _drop_annotations(item, wanted, kept)
    return item


def _drop_annotations(value: Any, wanted: re.Pattern[str], kept: set[str]) -> None:
    """At any depth, since templates have metadata too."""
    if isinstance(value, dict) and isinstance(found := value.get("annotations"), dict):
        value["annotations"] = {
            key: text for key, text in found.items() if key != _LAST_APPLIED and wanted.fullmatch(key)
        }
        kept.update(value["annotations"])
        if not value["annotations"]:
            del value["annotations"]
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict | list):
            _drop_annotations(inner, wanted, kept)
