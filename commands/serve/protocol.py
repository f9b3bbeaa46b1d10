"""The bodies that kube-scheduler and an extender exchange, as `k8s.io/kube-scheduler/extender/v1` spells them."""

from typing import TypeVar

import msgspec
from msgspec import Raw, Struct

T = TypeVar("T")


class BadRequest(Exception):
    pass


class FilterArgs(Struct, rename="pascal"):
    pod: Raw
    node_names: list[str] | None = None


class FilterResult(Struct, rename="pascal"):
    """There is no `FailedNodes`: preemption would try those nodes without asking us."""

    node_names: list[str] = []
    failed_and_unresolvable_nodes: dict[str, str] = {}
    error: str = ""


class Victim(Struct, rename={"uid": "UID"}):
    uid: str


class Victims(Struct, rename={"pods": "Pods", "violations": "NumPDBViolations"}):
    pods: list[Victim] | None = None
    violations: int = 0


class PreemptArgs(Struct, rename="pascal"):
    pod: Raw
    node_name_to_meta_victims: dict[str, Victims] | None = None


class PreemptResult(Struct, rename="pascal"):
    node_name_to_meta_victims: dict[str, Victims]


def decoded(body: bytes | Raw, type: type[T], what: str = "the request") -> T:
    try:
        return msgspec.json.decode(body, type=type)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise BadRequest(f"{what} is malformed: {error}") from None


def by_name(value: T | None) -> T:
    if value is None:
        raise BadRequest("the request gives no names of nodes: set `nodeCacheCapable: true` on the extender")
    return value
