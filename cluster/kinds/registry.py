"""Gathers the `KINDS`, `FACTS` and `RECORDS` that the topics declare."""

from dataclasses import replace
from importlib import import_module
from typing import Any

from ...dsl.environment import Environment
from ...dsl.terms.types import Record
from .. import wire
from ..facts import Facts
from ..field_names import misreadings
from . import node
from .kind import Kind
from .paths import Paths, Tree, extended

# Usage is measured in this order, and of two kinds with one name, the first is meant where no group is given.
_TOPICS = (
    "node",
    "pod",
    "padding",
    "placement",
    "constraints",
    "controllers",
    "autoscalers",
    "relations",
    "classes",
    "limit_range",
    "quota",
    "volumes.claims",
    "volumes.storage",
    "volumes.supply",
    "volumes.attachments",
    "devices.slices",
    "devices.claims",
    "devices.demands",
    "metrics",
    "koordinator",
    "volcano",
    "schedulers.volcano_jobs",
    "pod_groups",
    "schedulers.coscheduling",
    "schedulers.node_reservation",
    "schedulers.elastic_quotas",
    "openshift",
)


def _declared(name: str) -> list[Any]:
    return [each for topic in _TOPICS for each in getattr(import_module(f".{topic}", __package__), name, ())]


KINDS: list[Kind[Any, Any]] = _declared("KINDS")
FACTS = Facts({(fact.entity, fact.name): fact for fact in _declared("FACTS")})
RECORDS: list[Record] = _declared("RECORDS")

_FIELDS = {key: fact.field for key, fact in FACTS.items()}
ENVIRONMENT = replace(Environment.of(_FIELDS, RECORDS), misreadings=misreadings)
LISTED = {kind.name: kind for kind in KINDS if kind.is_listed}
WORKLOADS = tuple(kind.struct for kind in KINDS if kind.is_workload)
PATHS = {entity: Paths(fact for fact in FACTS.values() if fact.entity == entity) for entity in ("Pod", "Node")}

_TREES: dict[type, Tree] = {
    wire.Pod: PATHS["Pod"].tree,
    wire.PodTemplate: PATHS["Pod"].tree,
    node.Node: PATHS["Node"].tree,
}
# The struct that decodes each kind: its own, or a subclass of it that has the fields of `PATHS` too.
DECODED: dict[type[wire.Object], type[wire.Object]] = {kind.struct: extended(kind.struct, _TREES) for kind in KINDS}
BY_STRUCT = {struct: kind for kind in KINDS for struct in (kind.struct, DECODED[kind.struct], kind.in_dump) if struct}

_BY_NAME = {(kind.group, kind.written_as): kind.struct for kind in KINDS}
_WITHOUT_GROUP = {kind.written_as: kind.struct for kind in reversed(KINDS)}


def kind_named(name: str, api_version: str) -> type[wire.Object] | None:
    """None for a kind that is not read. Custom resources reuse names such as Node and Job, so the group counts."""
    group = api_version.rpartition("/")[0]
    return _BY_NAME.get((group, name)) if group else _WITHOUT_GROUP.get(name)
