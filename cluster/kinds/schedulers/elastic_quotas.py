"""Koordinator's ElasticQuotas, and which of them a pod is in."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import msgspec

from ....core.frozen import EMPTY, Frozen
from ....dsl.terms.types import TEXT, List
from ...facts import Fact, View
from ...model import Amounts, Pod, Snapshot
from ...store import FieldError, identity
from ...table import Table
from ...wire import Object, Part, Quantities
from ..kind import Kind
from ..requests import amounts, exact
from .names import Rename, names_in, renamed_names

PREFIX = "quota.scheduling.koordinator.sh/"
NAME, PARENT, LENDS, TREE = (PREFIX + key for key in ("name", "parent", "allow-lent-resource", "tree-id"))
WEIGHTS, NAMESPACES = PREFIX + "shared-weight", PREFIX + "namespaces"
ROOT = "koordinator-root-quota"
DEFAULT, SYSTEM = "koordinator-default-quota", "koordinator-system-quota"
BUILT_IN = (ROOT, DEFAULT, SYSTEM)  # the scheduler makes these itself, with a max that does not fit in 64 bits


class ElasticQuotaSpec(Part, frozen=True):
    min: Quantities = EMPTY
    max: Quantities = EMPTY


class ElasticQuota(Object, frozen=True):
    spec: ElasticQuotaSpec = ElasticQuotaSpec()


class Quota(NamedTuple):
    namespace: str
    name: str
    parent: str = ""  # empty at the top of the tree
    min: Amounts = EMPTY
    max: Amounts = EMPTY
    shared_weight: Amounts = EMPTY
    lends: bool = True
    tree: str = ""
    namespaces: tuple[str, ...] = ()
    built_in: bool = False


UNLIMITED = {name: Quota("", name, max=Frozen(cpu=2**62, memory=2**62), built_in=True) for name in (DEFAULT, SYSTEM)}


def _amounts(quantities: Quantities, key: str = "") -> Amounts:
    return amounts(exact(quantities, ("spec", key)), ("spec", key), keep_zeros=True)


def _weights(text: str) -> Amounts:
    with suppress(msgspec.DecodeError, RecursionError, FieldError):
        return _amounts(msgspec.json.decode(text, type=dict[str, str | int | float]))
    return EMPTY


def _quota(written: ElasticQuota) -> Quota:
    labels, annotations = written.metadata.labels, written.metadata.annotations
    if written.metadata.name in BUILT_IN:
        return Quota(*identity(written))
    return Quota(
        *identity(written),
        parent="" if labels.get(PARENT, ROOT) == ROOT else labels[PARENT],
        min=_amounts(written.spec.min, "min"),
        max=_amounts(written.spec.max, "max"),
        shared_weight=_weights(annotations.get(WEIGHTS, "")),
        lends=labels.get(LENDS) != "false",
        tree=labels.get(TREE, ""),
        namespaces=names_in(annotations.get(NAMESPACES, "")),
    )


def _renamed_quota(text: str, rename: Rename) -> str:
    return text if text in BUILT_IN else rename(text)


def _renamed_weights(text: str, rename: Rename) -> str:
    weights = _weights(text).items()
    return msgspec.json.encode({name: f"{n}m" if name == "cpu" else str(n) for name, n in weights}).decode()


QUOTAS = Kind(
    "scheduling.sigs.k8s.io",
    "v1alpha1",
    "elasticquotas",
    ElasticQuota,
    _quota,
    annotations=(WEIGHTS, NAMESPACES),
    words={"name": BUILT_IN},
    renamed={
        **dict.fromkeys((NAME, PARENT, TREE), _renamed_quota),
        LENDS: lambda text, rename: text if text in ("true", "false") else rename(text),
        WEIGHTS: _renamed_weights,
        NAMESPACES: renamed_names,
    },
)
KINDS = (QUOTAS,)


def quotas_of(snapshot: Snapshot) -> Mapping[str, Quota]:
    """By name, which is unique in the whole cluster."""
    return QUOTAS.of(snapshot).derived(_by_name)


def _by_name(table: Table[Quota]) -> dict[str, Quota]:
    return {quota.name: quota for quota in table.values() if quota.name not in BUILT_IN}


def _by_namespace(table: Table[Quota]) -> dict[str, str]:
    listed = {namespace: quota.name for quota in table.values() for namespace in quota.namespaces}
    return listed | {name: name for namespace, name in table if namespace == name}


def quota_named_by(snapshot: Snapshot, pod: Pod) -> str:
    return pod.labels.get(NAME) or QUOTAS.of(snapshot).derived(_by_namespace).get(pod.namespace, DEFAULT)


def _own_quota(view: View, pod: Pod) -> str | None:
    return None if (name := quota_named_by(view.objects, pod)) in BUILT_IN else name


def _names(view: View, _: object) -> tuple[str, ...]:
    return tuple(quotas_of(view.objects))


FACTS = (
    Fact(
        "Pod",
        "quota",
        TEXT,
        "the ElasticQuota that its label names, else that of its namespace; missing for Koordinator's built-in ones",
        optional=True,
        value=_own_quota,
        reads=("Pod.labels", "Pod.namespace", "ElasticQuota"),
    ),
    Fact("Cluster", "quotas", List(TEXT), "the names of the ElasticQuotas", value=_names, reads=("ElasticQuota",)),
)
