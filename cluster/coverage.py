"""What a dump is known to hold, so that a kind that was not read is never taken for "none"."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, Literal

import msgspec

from ..core.diagnostics import Diagnostic
from .kept_keys import KeptKeys
from .originals import Saved
from .versions import DEFAULT_VERSION, KubeVersion, newest, numbers_of

FORBIDDEN, NOT_INSTALLED, NOT_SAVED = "forbidden", "not installed", "not saved"
NOT_MOUNTED = "its pod mounts no ConfigMap for it"
VOLCANO: Final = "volcano"
KOORDINATOR: Final = "koordinator"

# Saved snapshots hold these words.
MUST_GATHER, BUNDLE, CLUSTER_INFO, PLAIN = "must-gather", "support bundle", "cluster-info dump", "dump"
_ADD_PODS = "add the output of `kubectl get pods -A -o json`"
_REMARKS = {
    MUST_GATHER: ("a must-gather has the pods of only some namespaces", _ADD_PODS),
    BUNDLE: ("this support bundle has the pods of only some namespaces", f"collect every namespace, or {_ADD_PODS}"),
    CLUSTER_INFO: (
        "this `kubectl cluster-info dump` has the pods of only some namespaces",
        "add `--all-namespaces` to that command",
    ),
    PLAIN: ("this dump has a real cluster's nodes, but not the pods of `kube-system` that run on them", _ADD_PODS),
}


def partial_warning(source: str) -> Diagnostic:
    what, advice = _REMARKS.get(source, ("this snapshot has the pods of only some namespaces", _ADD_PODS))
    return Diagnostic("partial-dump", f"{what}, so nodes look emptier than they are", help=advice, severity="warning")


def unsaved_text(name: str) -> str:
    """What was not evaluated, for a fact or a kind."""
    return f"what reads `{name}`, which the snapshot did not save"


def unsaved_warning(name: str) -> Diagnostic:
    advice = "an older schedpolicy took the snapshot: take it again, from the cluster or a whole dump"
    return Diagnostic("not-saved", f"not evaluated: {unsaved_text(name)}", help=advice, severity="warning")


def undumped_warning(kind: str, plural: str) -> Diagnostic:
    message = f"the answer needs {kind}, of which the dump has none"
    advice = f"add the output of `kubectl get {plural} -A -o json`"
    return Diagnostic("unread-kind", message, help=advice, severity="warning")


class Installation(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """A scheduler that runs in the cluster. Its config may hold secrets, so only `snapshot` passes on a part of it."""

    product: Literal["volcano", "koordinator"]
    names: tuple[str, ...]  # that it answers to, unless its config says so
    config_map: str = ""  # as `namespace/name`
    key: str = ""
    config: str | None = None  # empty if it runs without one
    unread: str = ""  # why there is none, if it was asked for
    numbers: tuple[tuple[str, int], ...] = ()  # the flags that sample nodes
    unmodelled: tuple[str, ...] = ()  # further flags that bear on decisions
    is_private: bool = False  # it was read from a file outside the project


@dataclass
class Coverage:
    listed: set[str] = field(default_factory=set)  # kinds that were asked for, even if there were none
    unread: dict[str, str] = field(default_factory=dict)  # kinds that could not be had, and why
    captured_at: int | None = None
    server_version: str | None = None
    partial: str | None = None  # the sort of dump, if it has the pods of only some namespaces
    unsaved: frozenset[str] = frozenset()  # facts, such as "Pod.labels", that the writer of a snapshot did not know
    kubelet_version: str | None = None  # the numbers of the newest
    assumed_version: KubeVersion = DEFAULT_VERSION  # where it shows none
    installed: tuple[Installation, ...] = ()
    inputs: dict[str, str] | None = None  # of a saved snapshot: the data of each, in JSON
    sensitive_inputs: frozenset[str] = frozenset()  # those of them that can hold secrets
    renamed_inputs: frozenset[str] | None = None  # if it is anonymized: those that were renamed along with it
    saved_fields: Saved | None = None  # of one file, if it is a saved snapshot or is not kept for `field`
    kept_keys: KeptKeys | None = None  # if it is a saved snapshot

    @property
    def version(self) -> KubeVersion:
        """The cluster's. No kubelet is newer than the control plane, so the newest is the best guess."""
        if number := numbers_of(self.server_version):
            return KubeVersion(number, "server")
        return KubeVersion(self.kubelet_version, "kubelet") if self.kubelet_version else self.assumed_version

    def add(self, other: "Coverage") -> None:
        self.listed |= other.listed
        self.unread = {kind: why for kind, why in (self.unread | other.unread).items() if kind not in self.listed}
        self.captured_at = max(filter(None, (self.captured_at, other.captured_at)), default=None)
        self.server_version = other.server_version or self.server_version
        self.kubelet_version = newest([self.kubelet_version, other.kubelet_version])
        self.partial = other.partial or self.partial
        self.unsaved |= other.unsaved
        self.inputs = (self.inputs or {}) | other.inputs if other.inputs is not None else self.inputs
        self.sensitive_inputs |= other.sensitive_inputs
        if self.renamed_inputs is not None or other.renamed_inputs is not None:
            earlier = (self.renamed_inputs or frozenset()).difference(other.inputs or ())
            self.renamed_inputs = earlier.union(other.renamed_inputs or ())
        self.kept_keys = other.kept_keys.shared_with(self.kept_keys) if other.kept_keys else self.kept_keys
        self.installed = other.installed or self.installed

    def add_present(self, kinds: set[str]) -> None:
        """Some objects of a kind that could not be listed are not all of them. Those never saved are given anew."""
        self.add(Coverage({kind for kind in kinds if self.unread.get(kind, NOT_SAVED) == NOT_SAVED}))

    def unread_warning(self, kind: str) -> Diagnostic:
        """For an answer that needed a kind that is `unread`."""
        if (why := self.unread[kind]) == NOT_INSTALLED:
            message = f"the answer needs {kind}, which is not installed in the cluster"
            advice = "give those objects with `-c`, or use a policy that does without them"
            return Diagnostic("not-installed", message, help=advice, severity="warning")
        advice = "ask for the right to `list` them" if why == FORBIDDEN else "read the cluster again"
        message = f"could not list {kind} ({why}), so the answer does not take them into account"
        return Diagnostic("unread-kind", message, help=advice, severity="warning")

    def warnings(self) -> Iterator[Diagnostic]:
        """Those that bear on every answer."""
        yield from (self.unread_warning(kind) for kind in ("Node", "Pod") if kind in self.unread)
