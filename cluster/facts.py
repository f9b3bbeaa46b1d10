"""How a fact is declared: its type for the checker, where its value comes from, and what can change it."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from functools import partial
from operator import attrgetter
from typing import Any, Literal, NamedTuple, Protocol

from ..core.frozen import Record
from ..dsl.terms.fields import FIELD, FieldRead, value_at
from ..dsl.terms.inputs import Input
from ..dsl.terms.term import BoundName
from ..dsl.terms.types import Field, Type
from .model import Labels, Node, Pod, Snapshot
from .originals import lacks

Changes = Literal["never", "with_objects", "with_metrics", "with_placement", "with_time"]


class View(Protocol):
    """What a fact's function may look at, besides its own pod or node. Each member names its word in `reads`."""

    @property
    def objects(self) -> Snapshot:
        """Each kind by its name, and "coverage". Its own pods and nodes may be out of date, so they are not for use."""

    @property
    def now(self) -> int:
        """Reads "now"."""

    @property
    def nodes(self) -> Sequence[Node]:
        """Reads "Node". They are in name order."""

    def node_named(self, name: str) -> Node | None:
        """Reads "Node"."""

    def position(self, node: Node) -> int:
        """Reads "Node". It is the node's place in the order given."""

    def is_incoming(self, pod: Pod) -> bool:
        """Reads "incoming"."""

    def assigned_to(self, pod: Pod) -> Labels:
        """Reads "assigned". It is what a committed decision has recorded for the pod."""

    def pod_measured_by(self, entry: Record) -> Pod | None:
        """Reads "Pod", "Pod.metric" and "incoming"."""

    def distinct(self, attribute: str, part_of: Callable[[Any], Any]) -> Iterable[Any]:
        """Reads "Pod", and that attribute. Each result of `part_of` for a pod that has a value there, in no order."""


class PodList(NamedTuple):
    """A node's pods, or those that a trial has lifted from it or added to it."""

    which: Literal["placed", "lifted", "added"]


class PodCount:
    """How many pods a node has."""


class PodSum(NamedTuple):
    """The sum of one fact over a node's pods, or over those that have a flag."""

    of: str
    flag: Literal["terminating", "pipelined"] | None = None

    def bound(self, name: BoundName) -> "PodSum":
        """A sum hands its param on to the fact that it adds up."""
        return PodSum(BoundName.of(self.of, name.argument), self.flag)


class Remainder(NamedTuple):
    """A fact of the node, less one of its sums, from which another is spared."""

    of: str
    less: str
    spared: str


class DeviceList:
    """A node's devices, with who holds them."""


class Assumed:
    """What the placements of the run have noted for those that follow."""


class InCycle:
    """What the cycle that gives jobs their turns has come to."""


Placed = PodList | PodCount | PodSum | Remainder | DeviceList | Assumed | InCycle


class Fact:
    """A field that a policy can read. Without `path`, `value` or `placed`, it is the model's attribute of that name.

    A `path`, such as "spec.os.name", says where it stands in a Pod or a Node. The fact is missing where that is unset.

    `reads` is all that its value depends on: attributes such as "Pod.labels", kinds by name, "Pod" or "Node" for which
    of those exist, "now", "incoming", "assigned", "coverage" and "placement". `given_by` names the kinds from which
    loading fills in an attribute. `changes` follows from `reads`, but for "with_metrics", and "never" for what stays
    as it was when a pod was bound.

    A pod's fact may have a `key`: the part of its `reads` that tells pods apart, so that more of them share values.

    A fact of the cluster that reads only nodes may have `amended`. It gets the view, the last value and each node that
    was replaced, before and after. It gives the new value, or None if that is better computed afresh.

    A fact with a `param` is read only as `bound`. Its `value` then gets that param's value first.
    """

    def __init__(
        self,
        entity: Literal["Pod", "Node", "Cluster"],
        name: str,
        type: Type,
        doc: str,
        *,
        optional: bool = False,
        path: str = "",
        value: Callable[..., Any] | None = None,
        placed: Placed | None = None,
        param: str = "",
        reads: tuple[str, ...] = (),
        given_by: tuple[str, ...] = (),
        key: Callable[[Pod], Hashable] | None = None,
        amended: Callable[[View, Any, Sequence[tuple[Node, Node]]], Any] | None = None,
        changes: Literal["never", "with_metrics"] | None = None,
    ) -> None:
        if path:
            optional, value, reads = True, lambda _, owner: owner.at_paths.get(name), (f"{entity}.at_paths",)
        self.entity, self.name, self.type, self.doc, self.optional = entity, name, type, doc, optional
        self.path = tuple(path.split(".")) if path else ()
        self.placed, self.param, self.given_by, self.key, self.amended = placed, param, given_by, key, amended
        self.is_plain = value is None and placed is None
        self.value: Callable[..., Any] = value or (lambda _, owner: getattr(owner, name))
        self.reads = (f"{entity}.{name}",) if self.is_plain else reads or _placement_reads(placed)
        self.changes: Changes = changes or (
            "with_placement" if placed else "with_time" if "now" in self.reads else "with_objects"
        )

    def __repr__(self) -> str:
        return f"<Fact {self.entity}.{self.name}>"

    @property
    def field(self) -> Field:
        return Field(self.type, self.doc, self.optional, self.param)

    @property
    def kinds(self) -> frozenset[str]:
        """Those that it reads, beyond pods and nodes."""
        return frozenset(word for word in self.reads if word[0].isupper() and "." not in word) - {"Pod", "Node"}

    def bound(self, name: BoundName) -> "Fact":
        fact = copy(self)
        fact.name, fact.value = name, partial(self.value, name.argument)
        if isinstance(self.placed, PodSum):
            fact.placed = self.placed.bound(name)
        return fact

    def getter(self, view: View) -> Callable[[Any], Any]:
        """`value` for one owner after another. For a plain fact it runs no Python."""
        return attrgetter(self.name) if self.is_plain else partial(self.value, view)


class Facts(dict[tuple[str, str], Fact]):
    """By entity and name. It lists the declared ones, and gives bound ones when asked."""

    def __missing__(self, key: tuple[str, str]) -> Fact:
        if isinstance(name := key[1], Input):
            return Fact("Cluster", name, name.type, "", value=partial(_input, name), reads=("inputs",))
        if not isinstance(name, BoundName):
            raise KeyError(key)
        return _field_fact(key[0], name) if name.field == FIELD else self[key[0], name.field].bound(name)


def _field_fact(entity: Any, name: BoundName) -> Fact:
    """A template or a copy has not the name, namespace and labels of its original, so these come from the model."""
    read: FieldRead = name.argument
    own = {"Pod": ("name", "namespace", "labels"), "Node": ("name", "labels")}[entity]
    attribute = next((each for each in own if read.path[:2] == ("metadata", each)), "")

    def value(owner: Pod | Node) -> Any:
        if attribute and not lacks(owner.original.saved, read):
            return value_at(getattr(owner, attribute) or None, read.path[2:], read.type)
        return owner.original.value(read)

    reads = tuple(f"{entity}.{each}" for each in ("original", attribute) if each)
    return Fact(entity, name, read.type, "", optional=True, value=lambda _, owner: value(owner), reads=reads, key=value)


def _input(wanted: Input, view: View, _: object) -> Any:
    return view.objects.inputs.value(wanted)


def _placement_reads(placed: Placed | None) -> tuple[str, ...]:
    if isinstance(placed, PodSum):  # being pipelined is a part of a pod's placement
        return ("placement", f"Pod.{placed.of}", *["Pod.terminating"] * (placed.flag == "terminating"))
    return ("placement",) if placed else ()
