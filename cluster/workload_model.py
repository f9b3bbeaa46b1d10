"""The workloads that own pods: a controller as it runs, and a manifest as it asks to be applied."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..core.selectors import Selector
from .model import Pod, Share
from .wire import Summary


@dataclass(frozen=True)
class Strategy:
    """How a controller replaces its pods, after the defaulting of its kind."""

    type: str = "OnDelete"  # or "RollingUpdate", or "Recreate"
    max_surge: Share = 0
    max_unavailable: Share = 0
    partition: int = 0
    parallel: bool = False
    first_ordinal: int = 0


class Hindrance(NamedTuple):
    """A controller's ReplicaFailure condition."""

    rule: str  # what refused its pod, such as "PodSecurity"
    message: str  # empty in a saved snapshot
    since: int | None


class Standing(NamedTuple):
    """How many pods a controller is after, and what its status says of them."""

    wanted: int | None = None  # now, so 0 if it is suspended, finished or being deleted; None if that is not known
    counted: int | None = None
    failure: Hindrance | None = None
    failed_pods: int = 0  # of a Job


class Unparsed:
    """An object's JSON, until a manifest asks for its summary. It holds env values, so it is never pickled."""

    __slots__ = ("json",)

    def __init__(self, json: bytes = b"") -> None:
        self.json = json

    def __reduce__(self) -> tuple[Any, ...]:
        return Unparsed, ()


@dataclass(slots=True, unsafe_hash=True)  # nobody changes one; a frozen one takes several times as long to make
class Controller:
    """A Deployment, ReplicaSet, StatefulSet, DaemonSet, ReplicationController or Job, or a ControllerRevision."""

    kind: str
    namespace: str
    name: str
    selector: Selector = ()
    replicas: int | None = None  # None for a DaemonSet, or if it is not known
    strategy: Strategy = Strategy()
    revision: str = ""  # the hash label of the pods that have its template; empty if it is not known
    owner: str = ""  # the name of its own controller, such as a ReplicaSet's Deployment
    created_at: int | None = None
    max_replicas: int | None = None  # its Deployment's replicas and surge, when a ReplicaSet was last scaled
    is_paused: bool = False
    owner_kind: str = ""
    current_revision: str = ""  # what a StatefulSet gives to the ordinals below its partition
    generation: int | None = None  # counts the templates of a Deployment or DaemonSet
    desired_replicas: int | None = None  # its Deployment's replicas, when a ReplicaSet was last scaled
    pinned_to: str = ""  # the `nodeName` of its template
    standing: Standing = field(default=Standing(), compare=False, repr=False)
    summary: Summary | Unparsed = field(default=Summary(), compare=False, repr=False)


class Written:
    """The file that a manifest came from. It holds env values, so it is never pickled."""

    __slots__ = ("data", "name")

    def __init__(self, name: str = "", data: bytes = b"") -> None:
        self.name, self.data = name, data

    def __reduce__(self) -> tuple[Any, ...]:
        return Written, ()


class Dependency(NamedTuple):
    """The `dependsOn` of a task of a Volcano Job."""

    task: str
    pods: tuple[str, ...]  # by name
    awaited: tuple[tuple[str, int, tuple[str, ...]], ...]  # each task, how many of its pods must be Ready, and those
    is_any: bool  # one of them will do


@dataclass(slots=True)  # as for a controller, and a run may have one for each of its pods
class Workload:
    """A manifest, or a pod named in the snapshot, and the pods that it asks to have placed."""

    kind: str
    namespace: str
    name: str
    pods: list[Pod]  # all that it wants, with the manifest's template
    spec: Controller | None = None  # as it would be once applied
    change: str = "create"  # or "update", "scale" or "none", and then its running pods are still in the snapshot
    remarks: tuple[str, ...] = ()
    unevaluated: tuple[str, ...] = ()
    is_open_ended: bool = False  # it has more pods than can fit, and asks how many do
    written: Written = field(default=Written(), compare=False, repr=False)
    dependencies: tuple[Dependency, ...] = ()
