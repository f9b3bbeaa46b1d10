"""A change to a pod, the nodes or a policy, and how each looks once it is made."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from ...cluster.markers import CORDON
from ...cluster.model import Amounts, Node, Pod, Records
from ...core.frozen import Frozen
from ...dsl.policy import Policy
from ..results import Edit, NewNodes, ObjectEdit
from ..world.events import PutObject

_SET_THE_CLASS = ("cpu", "memory")
_MAY_BURST = (*_SET_THE_CLASS, "ephemeral-storage")  # for any other, the API wants a limit to equal the request


@dataclass(frozen=True)
class Patch:
    requests: Mapping[str, int] = field(default_factory=dict)
    or_less: bool = False
    tolerations: Records = ()
    fields: Mapping[str, object] = field(default_factory=dict)  # of the pod, with their new values
    edits: tuple[Edit, ...] = ()  # the same, in a manifest's words
    row: int | None = None  # the node that it was made for, which `labels` and `uncordon` change
    labels: Mapping[str, str | None] = field(default_factory=dict)  # None takes a label off
    uncordon: bool = False
    copied: tuple[str, ...] = ()  # the original of each new node
    new_nodes: NewNodes | None = None
    policy: Policy | None = None
    params: Mapping[str, str] = field(default_factory=dict)
    puts: tuple[PutObject, ...] = ()
    objects: tuple[ObjectEdit, ...] = ()  # the same, in a manifest's words

    def __add__(self, later: "Patch") -> "Patch":
        return Patch(
            {**self.requests, **later.requests},
            self.or_less or later.or_less,
            (*self.tolerations, *later.tolerations),
            {**self.fields, **later.fields},
            (*self.edits, *later.edits),
            self.row if later.row is None else later.row,
            {**self.labels, **later.labels},
            self.uncordon or later.uncordon,
            self.copied or later.copied,
            self.new_nodes or later.new_nodes,
            self.policy or later.policy,
            {**self.params, **later.params},
            (*self.puts, *later.puts),
            (*self.objects, *later.objects),
        )

    @property
    def changes_node(self) -> bool:
        return bool(self.labels or self.uncordon)

    def of_pod(self, pod: Pod) -> Pod:
        if not (self.requests or self.tolerations or self.fields):
            return pod
        pod = replace(pod, **self.fields, tolerations=(*pod.tolerations, *self.tolerations))
        return self._lowered(pod) if self.requests else pod

    def of_node(self, node: Node) -> Node:
        labels = {**node.labels, **self.labels}
        node = replace(node, labels=Frozen((key, value) for key, value in labels.items() if value is not None))
        taints = tuple(taint for taint in node.taints if taint["key"] != CORDON)
        return replace(node, unschedulable=False, taints=taints) if self.uncordon else node

    def _lowered(self, pod: Pod) -> Pod:
        requests: Amounts = Frozen({**pod.requests, **self.requests})
        limits = {name: n if name in _MAY_BURST else self.requests.get(name, n) for name, n in pod.limits.items()}
        qos = "Burstable" if any(name in self.requests for name in _SET_THE_CLASS) else pod.qos
        return replace(pod, requests=requests, limits=Frozen(limits), qos=qos)
