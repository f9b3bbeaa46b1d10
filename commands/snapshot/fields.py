"""What a snapshot keeps for `field`: under one more key of each pod and node, only the values that policies read."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from ...cluster import wire
from ...cluster.kinds.kind import Json
from ...cluster.kinds.registry import BY_STRUCT
from ...cluster.model import Snapshot
from ...cluster.originals import SAVED_KEY, Saved, lacks, leaves_of, overlaps
from ...cluster.store import DEFAULT_NAMESPACE
from ...core.diagnostics import Diagnostic, some_quoted
from ...dsl.terms.fields import FieldRead, Path, path_text, value_at
from ...dsl.terms.types import AMOUNT, STANDARD_RESOURCES, Bool, Number

_CONDITION_STATUSES = ("True", "False", "Unknown")


class Fields:
    def __init__(self, snapshot: Snapshot, reads: Collection[FieldRead]) -> None:
        owners = list(snapshot.nodes_and_pods()) if reads else []
        self._originals = {(getattr(one, "namespace", ""), one.name): one.original for one in owners}
        earlier = {(type(one).__name__, one.original.saved) for one in owners}
        self._lost = [read for read in reads if any(kind == read.entity and lacks(was, read) for kind, was in earlier)]
        kept = [read for read in reads if read not in self._lost]
        self._leaves = leaves_of(kept)
        self._types = [((read.entity, *leaf), type) for read in kept for leaf, type in read.leaves]
        self._renamed = {leaf for leaf in self._leaves for _, was in earlier if was and was.has_renamed(leaf)}
        self._newly_renamed: set[Path] = set()

    @property
    def saved(self) -> Saved:
        return Saved(self._leaves, frozenset(self._renamed | self._newly_renamed))

    def add_to(self, items: Sequence[tuple[type[wire.Object], Json]]) -> None:
        for entity, default in (("Node", ""), ("Pod", DEFAULT_NAMESPACE)):
            leaves = [leaf[1:] for leaf in self._leaves if leaf[0] == entity]
            for item in (item for kind, item in items if BY_STRUCT[kind].name == entity) if leaves else ():
                key = default and item["metadata"].get("namespace", default), item["metadata"]["name"]
                item[SAVED_KEY] = self._originals[key].part(leaves) if key in self._originals else {}

    def renamed(self, value: Any, path: Path, rename: Callable[[str], str]) -> Any:
        """It keeps the keys that a policy spells out, and the values that it reads as numbers, times or flags."""
        reading = [(leaf, type) for leaf, type in self._types if overlaps(leaf, path)]
        if isinstance(value, list):
            return [self.renamed(item, (*path, index), rename) for index, item in enumerate(value)]
        if isinstance(value, dict):
            named = {leaf[len(path)] for leaf, _ in reading if len(leaf) > len(path)}
            named |= {*STANDARD_RESOURCES} if any(type == AMOUNT for _, type in reading) else set()
            keys = {key: key if key in named else self._name(key, (*path, key), rename) for key in value}
            return {keys[key]: self.renamed(inner, (*path, key), rename) for key, inner in value.items()}
        types = [type for leaf, type in reading if len(leaf) == len(path) and isinstance(type, Number | Bool)]
        if value is None or value in _CONDITION_STATUSES or any(value_at(value, (), t) is not None for t in types):
            return value
        return self._name(str(value), path, rename)

    def _name(self, text: str, path: Path, rename: Callable[[str], str]) -> str:
        if (name := rename(text)) != text:
            self._newly_renamed |= {leaf for leaf in self._leaves if overlaps(leaf, path)}
        return name

    def warnings(self) -> list[Diagnostic]:
        found = []
        if self._lost:
            message = f"could not keep {some_quoted([read.name for read in self._lost])}: it was not saved before"
            found.append(Diagnostic("not-saved", message, help="start from the cluster or a dump", severity="warning"))
        if self._newly_renamed:
            paths = some_quoted(sorted(map(path_text, self._newly_renamed)))
            message = f"the text of {paths} was renamed, so a policy that reads it may answer otherwise"
            advice = "equal texts are still equal, but none equals a text that the policy spells out"
            found.append(Diagnostic("renamed-field", message, help=advice, severity="warning"))
        return found
