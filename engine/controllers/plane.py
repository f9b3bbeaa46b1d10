"""The cluster while a change plays out: what the API server holds, and what the kubelets do."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as changed
from functools import cached_property
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from ...cluster.admission.quotas import Quotas
from ...cluster.edits import relieved
from ...cluster.kinds.volcano import POD_GROUPS
from ...cluster.model import GROUP_ANNOTATION, Labels, Node, Pod, Refusal, Snapshot
from ...cluster.table import Key
from ...core.frozen import Frozen
from ..scheduler.placer import Placer
from ..world.assumptions import Values, note
from ..world.events import Assume, DeleteNode, DeletePod, Event, PutNode, PutObject, PutPod
from .census import Census

NewPlacer = Callable[[Snapshot, Sequence[Pod]], Placer]


class Pace(Struct, frozen=True):
    """One way in which races and ties may fall. What is slow happens only once nothing else can."""

    starts_slowly: bool = False
    stops_slowly: bool = False
    evicts_in_turn: bool = False  # some pods are replaced before others have been evicted
    chance: Random | None = None  # without it, a tie goes to the first by name


class Mirror:
    """Keeps one world in step with one play after another."""

    def __init__(self, census: Census, new_placer: NewPlacer) -> None:
        self.census, self.new_placer = census, new_placer
        self.placer: Placer | None = None
        self.plane: Plane | None = None

    def begin(self, pace: Pace) -> "Plane":
        """From the cluster as it was. The last play's changes are undone when the world is next needed."""
        plane = Plane(self, pace)
        if last := self.plane:
            plane.stale_pods = dict.fromkeys((*last.stale_pods, *last.changed_pods))
            plane.stale_nodes = dict.fromkeys((*last.stale_nodes, *last.changed_nodes))
            plane.stale_objects = dict.fromkeys((*last.stale_objects, *last.changed_objects))
        self.plane = plane
        return plane


class Plane:
    """It holds only what differs from the census, so that a play costs no more than it changes."""

    def __init__(self, mirror: Mirror, pace: Pace) -> None:
        self.mirror, self.census, self.pace = mirror, mirror.census, pace
        self.changed_pods: dict[str, Pod | None] = {}
        self.changed_in = defaultdict[str, dict[str, None]](dict)  # the keys of those, by namespace
        self.changed_nodes: dict[str, Node | None] = {}
        self.changed_objects: dict[tuple[str, Key], object] = {}  # by kind and key
        self.assumed = dict(self.census.snapshot.assumed)
        self.stale_pods: dict[str, None] = {}  # those that the world has not heard of yet
        self.stale_nodes: dict[str, None] = {}
        self.stale_objects: dict[tuple[str, Key], None] = {}
        self.pending: dict[str, Pod] = {}  # the scheduler's queue
        self.uncreated: dict[str, Pod] = {}  # in the world only so that they can be explained
        self.starting: dict[str, None] = {}
        self.stopping: dict[str, None] = {}
        self.down: set[str] = set()
        self.taken: list[Pod] = []  # pods that went against their controller's will, and that it has not yet seen
        self.version = 0  # moves on with each change that may let a pending pod in
        self.has_deleted = False
        self._started: set[str] = set()

    @cached_property
    def _quotas(self) -> Quotas:
        return Quotas(self.census.snapshot)

    def pod(self, key: str) -> Pod | None:
        return self.changed_pods[key] if key in self.changed_pods else self.census.pods.get(key)

    def node(self, name: str) -> Node | None:
        return self.changed_nodes[name] if name in self.changed_nodes else self.census.nodes.get(name)

    def is_running(self, pod: Pod) -> bool:
        """It is on a node that is up, and is to stay."""
        has_node = pod.node_name and pod.key not in self.pending
        return bool(has_node) and not pod.terminating and pod.node_name not in self.down

    def has_started(self, pod: Pod) -> bool:
        """It was bound in this play, and so is not the snapshot's pod of that name."""
        return pod.key in self._started

    def create(self, pod: Pod) -> Refusal | None:
        if (refusal := self._quotas.admit(pod)) is None:
            self.enqueue(pod)
        return refusal

    def enqueue(self, pod: Pod) -> None:
        self.pending[key := pod.key] = pod
        self._put(key, pod)

    def show(self, pod: Pod) -> None:
        self.uncreated[pod.key] = pod
        self._put(pod.key, pod)

    def bind(self, key: str, node: str, assumed: Values, assigned: Labels) -> None:
        note(self.assumed, assumed)
        self._put(key, pod := replace(self.pending.pop(key), node_name=node, nominated_node="", assigned=assigned))
        # A PodGroup whose pods are bound is not admitted again in a later cycle.
        name = pod.annotations.get(GROUP_ANNOTATION)
        if name and (group := POD_GROUPS.get(self.census.snapshot, name, pod.namespace)):
            self.put_object(POD_GROUPS.name, (group.namespace, group.name), replace(group, phase="Running"))
        self.starting[key] = None
        self._started.add(key)

    def delete(self, pod: Pod, at_once: bool = False) -> None:
        self.has_deleted = True
        self.starting.pop(key := pod.key, None)
        if at_once or self.pending.get(key) or not (pod.node_name and self.pace.stops_slowly):
            self._remove(pod)
        else:
            self._put(key, replace(pod, terminating=True, ready=False))
            self.stopping[key] = None

    def take(self, pod: Pod, at_once: bool = False) -> None:
        """Evicts it, preempts it, or loses it with its node."""
        self.taken += [] if pod.terminating else [pod]
        self.delete(pod, at_once)

    def start_pods(self) -> bool:
        """A pod on a node that is down never starts."""
        started = [pod for key in self.starting if (pod := self.pod(key)) and pod.node_name not in self.down]
        for pod in started:
            self._put(pod.key, replace(pod, phase="Running", ready=True), is_news=False)
        self.starting = {}
        return bool(started)

    def stop_pods(self) -> bool:
        stopped = [pod for key in self.stopping if (pod := self.pod(key))]
        for pod in stopped:
            self._remove(pod)
        self.stopping = {}
        return bool(stopped)

    def put_node(self, name: str, node: Node | None) -> None:
        self.changed_nodes[name], self.stale_nodes[name] = node, None
        self.version += 1

    def put_object(self, kind: str, key: Key, value: object) -> None:
        """Of one that the snapshot has."""
        if value != self._object(kind, key):
            self.changed_objects[kind, key], self.stale_objects[kind, key] = value, None

    def snapshot(self) -> Snapshot:
        """Without the pods that were never created."""
        base = self.census.snapshot
        for kind in {kind for kind, _ in self.changed_objects}:
            base = base.with_objects(
                kind, {key: one for (own, key), one in self.changed_objects.items() if own == kind}
            )
        nodes = list(filter(None, (self.census.nodes | self.changed_nodes).values()))
        pods = (pod for key, pod in (self.census.pods | self.changed_pods).items() if key not in self.uncreated)
        return changed(base, nodes=nodes, pods=list(filter(None, pods)), assumed=Frozen(self.assumed))

    def placer(self) -> Placer:
        """With every change so far."""
        mirror, incoming = self.mirror, [*self.pending.values(), *self.uncreated.values()]
        if mirror.placer is None:
            is_as_given = not (self.changed_nodes or self.has_deleted) and list(self.changed_pods.values()) == incoming
            mirror.placer = mirror.new_placer(self.census.snapshot if is_as_given else self.snapshot(), incoming)
        else:
            mirror.placer.world.apply(*self._events())
            mirror.placer.world.roll_back()
        self.stale_pods, self.stale_nodes, self.stale_objects = {}, {}, {}
        return mirror.placer

    def _events(self) -> Iterator[Event]:
        for name in self.stale_nodes:
            yield PutNode(node) if (node := self.node(name)) else DeleteNode(name)
        for key in self.stale_pods:
            pod = self.pending.get(key) or self.pod(key)
            yield PutPod(pod, key in self.pending or key in self.uncreated) if pod else DeletePod(key)
        yield from (PutObject(*both, self._object(*both)) for both in self.stale_objects)
        yield Assume(Frozen(self.assumed))

    def _object(self, kind: str, key: Key) -> object:
        return self.changed_objects.get((kind, key)) or self.census.snapshot.table(kind)[key]

    def _put(self, key: str, pod: Pod | None, is_news: bool = True) -> None:
        """`is_news` is for the scheduler."""
        if key not in self.changed_pods:
            self.changed_in[key.partition("/")[0]][key] = None
        self.changed_pods[key], self.stale_pods[key] = pod, None
        self.version += is_news

    def _remove(self, pod: Pod) -> None:
        was_pending = self.pending.pop(pod.key, None)
        self._put(pod.key, None)
        self._quotas.release(pod)
        is_measured = (pod.usage or pod.metric) and not was_pending and not self.has_started(pod)
        if is_measured and (node := self.node(pod.node_name)):
            self.put_node(node.name, relieved(node, [pod]))
