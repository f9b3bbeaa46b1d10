"""The facts that follow from which pods are on which node. The world keeps them as pods come and go."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from ...core.frozen import Frozen
from ...dsl.environment import ASSIGNED, CYCLE
from ...dsl.terms.term import BoundName, unbound
from ...dsl.terms.types import INT, POD, RESOURCES, TEXT, List, Map
from ..facts import Assumed, Fact, InCycle, PodCount, PodList, PodSum, Remainder, View
from ..model import Amounts, Labels, Pod
from . import padding


def _assigned(keys: Labels, view: View, pod: Pod) -> Labels:
    """The annotation of a pod that is being placed tells of an earlier placement, or of another pod's."""
    if (decided := view.assigned_to(pod)) or view.is_incoming(pod):  # a job's other pods are placed with it
        return decided
    held = {name: pod.annotations[key] for name, key in keys.items() if key in pod.annotations}
    return Frozen(held | pod.assigned) if held else pod.assigned


FACTS = (
    Fact(
        "Pod",
        ASSIGNED,
        Map(TEXT),
        "what each `assign` block recorded as it was placed; for a pod that already runs, that block's `annotation`",
        value=_assigned,
        param=ASSIGNED,
        reads=("assigned", "incoming", "Pod.assigned", "Pod.annotations"),
    ),
    Fact(
        "Node",
        "pods",
        List(POD),
        "the pods on it, terminating ones included and finished ones not",
        placed=PodList("placed"),
    ),
    Fact("Node", "pod_count", INT, "how many those are", placed=PodCount()),
    Fact("Node", "requested", RESOURCES, "the sum of their `requests`; `.pods` counts them", placed=PodSum("requests")),
    Fact(
        "Node",
        "padded_requested",
        RESOURCES,
        "the sum of their `padded_requests`",
        placed=PodSum("padded_requests"),
        param=padding.PADDING,
        reads=("placement", *padding.READS),
    ),
    *(
        Fact(
            "Node",
            each.name.replace("requests", "requested"),
            RESOURCES,
            f"the sum of their `{each.name}`",
            placed=PodSum(each.name),
            param=each.param,
            reads=("placement", *each.reads),
        )
        for each in padding.RECOUNTS
    ),
    Fact(
        "Node",
        "releasing",
        RESOURCES,
        "the part of `requested` that terminating pods hold",
        placed=PodSum("requests", "terminating"),
    ),
    Fact(
        "Node",
        "pipelined",
        RESOURCES,
        "the part of `requested` that waits for room to be freed",
        placed=PodSum("requests", "pipelined"),
    ),
    Fact(
        "Node",
        "idle",
        RESOURCES,
        "`allocatable`, less `requested` other than what is `pipelined`; it may be negative",
        placed=Remainder("allocatable", "requested", "pipelined"),
        reads=("placement", "Node.allocatable", "Pod.requests"),
    ),
    Fact(
        "Node",
        "lifted_pods",
        List(POD),
        "while preemption tries the node: the pods that it has taken out of `pods`",
        placed=PodList("lifted"),
    ),
    Fact(
        "Node",
        "added_pods",
        List(POD),
        "while a filter judges the node with its nominated pods: those, also in `pods`",
        placed=PodList("added"),
    ),
    Fact(
        "Cluster",
        "assumed",
        Map(TEXT),
        "what `assume` blocks have noted for the pods that this run has placed",
        placed=Assumed(),
        reads=("placement", "assumed"),
    ),
    Fact("Cluster", "cycle", CYCLE, "where pods are placed job by job: what this cycle has done", placed=InCycle()),
)
POD_LISTS = frozenset(fact.name for fact in FACTS if isinstance(fact.placed, PodList))


class _Sums(dict[str, PodSum]):
    """It also answers to a name that is bound to its param."""

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and super().__contains__(unbound(name))

    def __missing__(self, name: str) -> PodSum:
        if not isinstance(name, BoundName):
            raise KeyError(name)
        return self[name.field].bound(name)


SUMS = _Sums({fact.name: fact.placed for fact in FACTS if isinstance(fact.placed, PodSum)})


def amounts_of(name: str) -> Callable[[Pod], Amounts]:
    """Reads what a `PodSum` is `of`."""
    if (fact := next((fact for fact in padding.FACTS if fact.name == unbound(name)), None)) is None:
        return attrgetter(name)
    return partial(fact.value, name.argument, None) if isinstance(name, BoundName) else partial(fact.value, None)
