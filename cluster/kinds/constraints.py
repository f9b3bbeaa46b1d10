"""Selectors, taints, tolerations, affinity and spreading: checked, defaulted and turned into records."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import gt, lt
from typing import TypeVar

from ...core.frozen import Frozen, Record
from ...core.selectors import Selector, matches
from ...dsl.environment import SELECTOR
from ...dsl.terms.types import (
    BOOL,
    INT,
    TEXT,
    Field,
    List,
    Text,
    maybe,
    record,
)
from .. import wire
from ..facts import Fact, View
from ..model import Node, Records
from ..store import FieldError, KeyPath, given, one_of

T = TypeVar("T")

EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
COMPARISONS = {"Gt": gt, "Lt": lt}  # of a taint's value with a toleration's
_CANONICAL = re.compile(r"0|-?[1-9][0-9]{0,18}")
_LABEL_OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist")
_NODE_OPERATORS = (*_LABEL_OPERATORS, "Gt", "Lt")
_FIELD_OPERATORS = ("In", "NotIn")


@lru_cache(maxsize=65536)  # a workload's ReplicaSets, Service and pods repeat one, far apart in a dump
def requirement(key: str, operator: str, *values: str) -> Record:
    return Frozen(key=key, operator=operator, values=values)


def equal_to(labels: Mapping[str, str]) -> Selector:
    return tuple([requirement(key, "In", labels[key]) for key in sorted(labels)]) if labels else ()


def label_selector(selector: wire.LabelSelector | None, path: KeyPath) -> Selector | None:
    if selector is None:
        return None
    if not selector.match_expressions:
        return equal_to(selector.match_labels)
    expressions = _expressions(selector.match_expressions, _LABEL_OPERATORS, (*path, "matchExpressions"))
    return equal_to(selector.match_labels) + expressions


def _expressions(expressions: Iterable[wire.Expression], operators: tuple[str, ...], path: KeyPath) -> Selector:
    found = []
    for index, expression in enumerate(expressions):
        at = (*path, index)
        operator, count = one_of(expression.operator, operators, (*at, "operator")), len(expression.values)
        if operator in ("In", "NotIn"):
            fits, wanted = count > 0, "at least one value"
        else:
            fits, wanted = (count == 1, "one value") if operator in ("Gt", "Lt") else (count == 0, "no values")
        if not fits:
            raise FieldError(
                (*at, "values"), "out-of-range", f"`{operator}` takes {wanted}", "change `values` or `operator`"
            )
        found.append(requirement(given(expression.key, (*at, "key")), operator, *expression.values))
    return tuple(found)


def taints(written: Iterable[wire.Taint], path: KeyPath) -> Records:
    return tuple(
        Frozen(key=taint.key, value=taint.value, effect=one_of(taint.effect, EFFECTS, (*path, index, "effect")))
        for index, taint in enumerate(written)
    )


def tolerations(written: Iterable[wire.Toleration], path: KeyPath, may_compare: bool = False) -> Records:
    found, operators = [], ("Equal", "Exists", *(COMPARISONS if may_compare else ()))
    for index, toleration in enumerate(written):
        operator = one_of(toleration.operator or "Equal", operators, (*path, index, "operator"))
        effect = toleration.effect and one_of(toleration.effect, EFFECTS, (*path, index, "effect"))
        found.append(Frozen(key=toleration.key, operator=operator, value=toleration.value, effect=effect))
    return tuple(found)


def is_known(toleration: wire.Toleration) -> bool:
    try:
        return bool(tolerations((toleration,), ()))
    except FieldError:
        return False


def tolerates(toleration: Record, taint: Record) -> bool:
    if toleration["effect"] not in ("", taint["effect"]) or toleration["key"] not in ("", taint["key"]):
        return False
    values = taint["value"], toleration["value"]
    if compare := COMPARISONS.get(toleration["operator"]):
        return all(map(_CANONICAL.fullmatch, values)) and bool(compare(*map(int, values)))
    return bool(toleration["operator"] == "Exists" or values[0] == values[1])


def selects(terms: Records | None, node: Node) -> bool:
    """Without terms, every node. An empty term matches none."""
    fields = {"metadata.name": node.name}
    return terms is None or any(
        (term["labels"] or term["fields"]) and matches(term["labels"], node.labels) and matches(term["fields"], fields)
        for term in terms
    )


def required_terms(selector: wire.NodeSelector | None, path: KeyPath) -> Records | None:
    return node_terms(wire.NodeAffinity(selector), path)[0]


def node_terms(affinity: wire.NodeAffinity, path: KeyPath) -> tuple[Records | None, Records]:
    """The required terms, and the preferred."""
    if affinity.required is None and not affinity.preferred:
        return None, ()
    preferred = tuple(
        _node_term(term.preference, _weight(term.weight, (*at, "weight")), (*at, "preference"))
        for at, term in _placed(affinity.preferred, (*path, wire.PREFERRED))
    )
    if affinity.required is None:
        return None, preferred
    required = _placed(affinity.required.node_selector_terms, (*path, wire.REQUIRED, "nodeSelectorTerms"))
    return tuple(_node_term(term, 0, at) for at, term in required), preferred


def _node_term(term: wire.NodeTerm, weight: int, path: KeyPath) -> Record:
    labels = _expressions(term.match_expressions, _NODE_OPERATORS, (*path, "matchExpressions"))
    fields = _expressions(term.match_fields, _FIELD_OPERATORS, (*path, "matchFields"))
    return Frozen(labels=labels, fields=fields, weight=weight)


def pod_terms(
    affinity: wire.PodAffinity, namespace: str, labels: Mapping[str, str], path: KeyPath
) -> tuple[Records, Records]:
    """The required terms, and the preferred, of a pod with this namespace and these labels."""
    if not (affinity.required or affinity.preferred):
        return (), ()

    def record(term: wire.PodTerm, weight: int, at: KeyPath) -> Record:
        selector = label_selector(term.label_selector, (*at, "labelSelector"))
        selector = _with_own_labels(selector, term.match_label_keys, "In", labels)
        return Frozen(
            key=given(term.topology_key, (*at, "topologyKey")),
            selector=_with_own_labels(selector, term.mismatch_label_keys, "NotIn", labels),
            namespaces=term.namespaces or ((namespace,) if term.namespace_selector is None else ()),
            namespace_selector=label_selector(term.namespace_selector, (*at, "namespaceSelector")),
            weight=weight,
        )

    required = tuple(record(term, 0, at) for at, term in _placed(affinity.required, (*path, wire.REQUIRED)))
    return required, tuple(
        record(term.pod_affinity_term, _weight(term.weight, (*at, "weight")), (*at, "podAffinityTerm"))
        for at, term in _placed(affinity.preferred, (*path, wire.PREFERRED))
    )


def spread_constraint(constraint: wire.SpreadConstraint, labels: Mapping[str, str], path: KeyPath) -> Record:
    def policy(value: str | None, key: str) -> str | None:
        return None if value is None else one_of(value, ("Honor", "Ignore"), (*path, key))

    for key, value in (("maxSkew", constraint.max_skew), ("minDomains", constraint.min_domains)):
        if value is not None and value < 1:
            raise FieldError((*path, key), "out-of-range", f"`{key}` must be 1 or more", f"write `{key}: 1`")
    action = one_of(constraint.when_unsatisfiable, ("DoNotSchedule", "ScheduleAnyway"), (*path, "whenUnsatisfiable"))
    selector = label_selector(constraint.label_selector, (*path, "labelSelector"))
    return Frozen(
        key=given(constraint.topology_key, (*path, "topologyKey")),
        max_skew=constraint.max_skew,
        hard=action == "DoNotSchedule",
        selector=_with_own_labels(selector, constraint.match_label_keys, "In", labels),
        min_domains=constraint.min_domains,
        node_affinity_policy=policy(constraint.node_affinity_policy, "nodeAffinityPolicy"),
        node_taints_policy=policy(constraint.node_taints_policy, "nodeTaintsPolicy"),
    )


def _with_own_labels(
    selector: Selector | None, keys: tuple[str, ...], operator: str, labels: Mapping[str, str]
) -> Selector | None:
    """The API server has done this already to a dumped pod, so nothing is added twice."""
    if selector is None or not keys:
        return selector
    added = (requirement(key, operator, labels[key]) for key in keys if key in labels)
    return selector + tuple(extra for extra in added if extra not in selector)


def _weight(weight: int, path: KeyPath) -> int:
    if not 1 <= weight <= 100:
        raise FieldError(path, "out-of-range", "a preferred term needs a `weight` from 1 to 100", "write `weight: 100`")
    return weight


def _placed(items: Iterable[T], path: KeyPath) -> list[tuple[KeyPath, T]]:
    return [((*path, index), item) for index, item in enumerate(items)]


_AFFINITIES = ("affinity", "anti_affinity", "preferred_affinity", "preferred_anti_affinity")


def _affinity_keys(view: View, _: object) -> tuple[str, ...]:
    return tuple(sorted({key for name in _AFFINITIES for keys in view.distinct(name, _keys_of) for key in keys}))


def _keys_of(terms: Records) -> tuple[str, ...]:
    return tuple([term["key"] for term in terms])


TAINT = record(
    "Taint",
    key=Field(TEXT, "the taint's key"),
    value=Field(TEXT, "empty if unset"),
    effect=Field(TEXT, "`NoSchedule`, `PreferNoSchedule` or `NoExecute`"),
)
TOLERATION = record(
    "Toleration",
    key=Field(TEXT, "empty for every key"),
    operator=Field(Text(("Equal", "Exists", *COMPARISONS)), "`Equal` if unset"),
    value=Field(TEXT, "empty if unset"),
    effect=Field(TEXT, "empty for every effect"),
)
NODE_TERM = record(
    "NodeTerm",
    labels=Field(SELECTOR, "`matchExpressions`"),
    fields=Field(SELECTOR, "`matchFields`"),
    weight=Field(INT, "0 in a required term"),
)
SPREAD_CONSTRAINT = record(
    "SpreadConstraint",
    key=Field(TEXT, "`topologyKey`"),
    max_skew=Field(INT, "`maxSkew`"),
    hard=Field(BOOL, "`whenUnsatisfiable` is `DoNotSchedule`"),
    selector=maybe(SELECTOR, "`labelSelector`, with `matchLabelKeys` merged in"),
    min_domains=maybe(INT, "`minDomains`"),
    node_affinity_policy=maybe(TEXT, "`Honor` or `Ignore`"),
    node_taints_policy=maybe(TEXT, "`Honor` or `Ignore`"),
)
POD_TERM = record(
    "PodTerm",
    key=Field(TEXT, "`topologyKey`"),
    selector=maybe(SELECTOR, "`labelSelector`, with `matchLabelKeys` and `mismatchLabelKeys` merged in"),
    namespaces=Field(List(TEXT), "the owner's namespace, if the term has neither `namespaces` nor a selector of them"),
    namespace_selector=maybe(SELECTOR, "`namespaceSelector`"),
    weight=Field(INT, "0 in a required term"),
)
RECORDS = (TAINT, TOLERATION, NODE_TERM, SPREAD_CONSTRAINT, POD_TERM)

FACTS = (
    Fact("Pod", "tolerations", List(TOLERATION), "with those that the API server adds"),
    Fact("Pod", "node_selector", SELECTOR, "`spec.nodeSelector`", changes="never"),
    Fact(
        "Pod",
        "required_node_terms",
        List(NODE_TERM),
        "required node affinity: any one term must match",
        optional=True,
        changes="never",
    ),
    Fact("Pod", "preferred_node_terms", List(NODE_TERM), "preferred node affinity"),
    Fact("Pod", "spread_constraints", List(SPREAD_CONSTRAINT), "`spec.topologySpreadConstraints`"),
    Fact("Pod", "affinity", List(POD_TERM), "required pod affinity"),
    Fact("Pod", "anti_affinity", List(POD_TERM), "required pod anti-affinity"),
    Fact("Pod", "preferred_affinity", List(POD_TERM), "preferred pod affinity"),
    Fact("Pod", "preferred_anti_affinity", List(POD_TERM), "preferred pod anti-affinity"),
    Fact("Node", "taints", List(TAINT), "its taints"),
    Fact(
        "Cluster",
        "affinity_keys",
        List(TEXT),
        "every topology key in any pod's affinity or anti-affinity",
        value=_affinity_keys,
        reads=("Pod", *(f"Pod.{name}" for name in _AFFINITIES)),
    ),
)
