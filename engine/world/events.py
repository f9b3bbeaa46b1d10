"""What can happen to a cluster. Usage and reports are facts of a pod or a node, and arrive with it."""

from typing import Any, NamedTuple

from ...cluster.data.bindings import Bindings
from ...cluster.model import Node, Pod
from ...cluster.table import Key
from ...core.frozen import Frozen


class PutPod(NamedTuple):
    """Adds a pod, or replaces the one with its key. Another UID makes it another pod."""

    pod: Pod
    incoming: bool = False  # this world's schedulers are to place it


class PutNode(NamedTuple):
    node: Node


class PutObject(NamedTuple):
    """An object of any other kind, as the snapshot holds it. With None, it is deleted."""

    kind: str
    key: Key
    value: Any


class DeletePod(NamedTuple):
    """With a UID, it spares a later pod of the same name."""

    key: str
    uid: str = ""


class DeleteNode(NamedTuple):
    name: str
    uid: str = ""


class Assume(NamedTuple):
    """All that `assume` blocks have noted for the pods that were bound. It outlasts them."""

    values: Frozen[str]


class Rebind(NamedTuple):
    """The policies' inputs have other data from now on."""

    inputs: Bindings


class Tick(NamedTuple):
    now: int


Event = PutPod | PutNode | PutObject | DeletePod | DeleteNode | Assume | Rebind | Tick
