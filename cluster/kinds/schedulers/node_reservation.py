"""The room that a node's annotation reserves for what runs outside Kubernetes, as Koordinator reads it."""

import re

import msgspec

from ....core.frozen import Frozen, Record
from ....dsl.terms.types import RESOURCES, TEXT, Field, record
from ...facts import Fact, View
from ...model import Node
from ...store import FieldError
from ..requests import amounts, exact

ANNOTATION = "node.koordinator.sh/reservation"
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,4}))?")
_HIGHEST_CPU = 4096


class _Written(msgspec.Struct, rename={"cpus": "reservedCPUs", "policy": "applyPolicy"}):
    resources: dict[str, str | int | float] | None = None
    cpus: str | None = None
    policy: str | None = None


def _cpu_count(listed: str) -> int:
    cpus: set[int] = set()
    for part in listed.split(","):
        if not (ends := _RANGE.fullmatch(part)) or int(ends[2] or 0) > _HIGHEST_CPU:
            raise ValueError(part)
        cpus.update(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return len(cpus)


def _reservation(_: View, node: Node) -> Record | None:
    if not (text := node.annotations.get(ANNOTATION)):
        return None
    try:
        written = msgspec.json.decode(text, type=_Written)
        listed = {"cpu": _cpu_count(written.cpus)} if written.cpus else {}
        resources = amounts(exact({**(written.resources or {}), **listed}, ()), ())
    except (msgspec.DecodeError, ValueError, RecursionError, FieldError):
        return None
    return Frozen(resources=resources, policy=written.policy or "Default")


RESERVATION = record(
    "NodeReservation",
    resources=Field(RESOURCES, "its `resources`, with the count of any `reservedCPUs` as its cpu"),
    policy=Field(TEXT, "its `applyPolicy`; `Default` if unset"),
)
RECORDS = (RESERVATION,)
FACTS = (
    Fact(
        "Node",
        "reservation",
        RESERVATION,
        f"its annotation `{ANNOTATION}`; missing if that is absent or malformed",
        optional=True,
        value=_reservation,
        reads=("Node.annotations",),
    ),
)
