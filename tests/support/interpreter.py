"""The oracle: checked terms evaluated as written, for one node at a time.

It shares nothing with engine/, dsl/terms/operations.py or dsl/terms/simplifier.py. Missing is None. Where several
faults meet, the language does not say which is reported, so here all faults are the one value FAULT.
"""

import json
import math
import operator
from collections import Counter
from copy import copy
from fractions import Fraction
from functools import cached_property, reduce
from hashlib import blake2b

from schedpolicy.cluster.kinds import relations
from schedpolicy.cluster.kinds.devices import demands
from schedpolicy.cluster.kinds.volumes import claims
from schedpolicy.core.frozen import Frozen
from schedpolicy.core.quantities import show_amount
from schedpolicy.core.selectors import matches
from schedpolicy.core.versions import at_least
from schedpolicy.dsl.terms.casts import read_as
from schedpolicy.dsl.terms.display import show
from schedpolicy.dsl.terms.fields import read_of
from schedpolicy.dsl.terms.inputs import Input
from schedpolicy.dsl.terms.types import List, Number


class _Fault:
    def __repr__(self):
        return "FAULT"


FAULT = _Fault()


class Cluster:
    """Which pod is where. Its properties are the fields of `cluster`."""

    def __init__(self, snapshot, incoming=()):
        self.snapshot, self.now = snapshot, snapshot.observed_at or 0
        self.nodes = tuple(sorted(snapshot.nodes, key=lambda node: node.name))
        self.size = len(self.nodes)
        self.by_name = {node.name: node for node in self.nodes}
        present = [pod for pod in snapshot.pods if pod not in incoming]
        self.order = {pod: place for place, pod in enumerate([*present, *incoming])}
        self.pods_on = dict.fromkeys(self.nodes, ())
        for pod in present:
            if pod.node_name in self.by_name:
                self.pods_on[self.by_name[pod.node_name]] += (pod,)
        pending = [*(pod for pod in present if not pod.node_name), *incoming]
        self.nominees = [pod for pod in pending if pod.nominated_node]
        self.evicted, self.incoming, self.assigned = [], set(incoming), {}
        self.lifted, self.added = {}, {}  # by node, during a trial

    def with_pods(self, node, pods):
        """A copy in which this node holds just these pods."""
        changed = copy(self)
        changed.pods_on = self.pods_on | {node: tuple(sorted(pods, key=self.order.get))}
        return changed

    def trying(self, node, lifted=(), added=()):
        """A copy in which preemption has lifted some of this node's pods, or its nominees have been added."""
        changed = self.with_pods(node, [*(pod for pod in self.pods_on[node] if pod not in lifted), *added])
        changed.lifted = {node: tuple(sorted([*self.lifted.get(node, ()), *lifted], key=self.order.get))}
        changed.added = {node: tuple(sorted(added, key=self.order.get))}
        return changed

    def variables(self, **more):
        return {"cluster": self, "now": self.now, **more}

    @cached_property
    def images(self):
        sizes = {}
        for node in self.nodes:
            for name, size in node.images.items():
                sizes.setdefault(name, []).append(size)
        return Frozen({name: Frozen(size=held[0], holders=len(held)) for name, held in sizes.items()})

    @cached_property
    def affinity_keys(self):
        kinds = ("affinity", "anti_affinity", "preferred_affinity", "preferred_anti_affinity")
        return tuple(sorted({term["key"] for pod in self.order for kind in kinds for term in getattr(pod, kind)}))


def _added_up(maps):
    totals = Counter()
    for amounts in maps:
        totals.update(amounts)
    return Frozen({name: total for name, total in totals.items() if total})


# A field that is not here is the attribute of the same name.
FACTS = {
    ("Node", "pods"): lambda cluster, node: cluster.pods_on[node],
    ("Node", "lifted_pods"): lambda cluster, node: cluster.lifted.get(node, ()),
    ("Node", "added_pods"): lambda cluster, node: cluster.added.get(node, ()),
    ("Node", "pod_count"): lambda cluster, node: len(cluster.pods_on[node]),
    ("Node", "requested"): lambda cluster, node: _added_up(p.requests | {"pods": 1} for p in cluster.pods_on[node]),
    # These pods have one container each.
    ("Pod", "padded_requests"): lambda cluster, pod, padding: Frozen(padding | pod.requests),
    ("Pod", "padded_container_requests"): lambda cluster, pod, padding: Frozen(padding | pod.requests),
    ("Node", "padded_requested"): lambda cluster, node, padding: _added_up(
        padding | p.requests | {"pods": 1} for p in cluster.pods_on[node]
    ),
    ("Node", "position"): lambda cluster, node: cluster.snapshot.nodes.index(node),
    ("Node", "fields"): lambda cluster, node: Frozen({"metadata.name": node.name}),
    ("Pod", "namespace_labels"): lambda cluster, pod: relations.namespace_labels(cluster.snapshot, pod.namespace),
    ("Pod", "sibling_selector"): lambda cluster, pod: relations.sibling_selector(cluster.snapshot, pod),
    ("Pod", "claims"): lambda cluster, pod: tuple(claims.resolved(cluster.snapshot, use) for use in pod.claim_uses),
    ("Pod", "device_claims"): lambda cluster, pod: demands.claims_of(cluster.snapshot, pod.device_uses),
    ("Pod", "bound_at"): lambda cluster, pod: cluster.now if pod.scheduled_at is None else pod.scheduled_at,
    ("Pod", "assigned"): lambda *arguments: _assigned(*arguments),
    ("Pod", "nominated_node"): lambda cluster, pod: cluster.by_name.get(pod.nominated_node),
}


def in_range(number):
    """Python's numbers are exact or infinite where Go's would wrap, so every result passes through here."""
    fits = math.isfinite(number) if isinstance(number, float) else -(2**63) <= number < 2**63
    return number if fits else FAULT


def _quotient(a, b):
    return math.trunc(Fraction(a, b))


def _sum(items, total):
    for item in items:
        if (total := in_range(total + item)) is FAULT:
            break
    return total


def _first_by(items, keys, is_best):
    if len(items) != len(keys):
        return FAULT
    return next((item for item, key in zip(items, keys, strict=True) if is_best(key)), None)


def _assigned(cluster, pod, annotations):
    if pod in cluster.incoming:
        return Frozen(cluster.assigned.get(pod, {}))
    return Frozen({name: pod.annotations[key] for name, key in annotations.items() if key in pod.annotations})


def _random(limit, chance, salt):
    return int(blake2b(f"{chance} {salt}".encode(), digest_size=16).hexdigest(), 16) % abs(limit)


STRICT = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "eq", "ne", "lt", "le", "gt", "ge")},
    "divide": operator.truediv,
    "div": _quotient,
    "mod": lambda a, b: a - b * _quotient(a, b),
    "negate": operator.neg,
    "abs": abs,
    "float": float,
    "lesser": min,
    "greater": max,
    "round": lambda x: math.trunc(Fraction(x) + Fraction(-1 if x < 0 else 1, 2)),
    **{name: getattr(math, name) for name in ("trunc", "ceil", "floor", "sqrt", "exp", "pow")},
    "ln": math.log,
    "random": _random,
    "not": operator.not_,
    "concat": operator.add,
    "contains": lambda holder, item: item in holder,
    "has_key": lambda mapping, key: key in mapping,
    "lookup": lambda mapping, key: mapping.get(key),
    "amount": lambda mapping, key: mapping.get(key, 0),
    "item": lambda items, index: items[index] if 0 <= index < len(items) else FAULT,
    "keys": lambda mapping: tuple(sorted(mapping)),
    "list": lambda *items: items,
    "count": len,
    "any": any,
    "all": all,
    "least": lambda items: min(items) if items else None,
    "most": lambda items: max(items) if items else None,
    "first": lambda items: items[0] if items else None,
    "last": lambda items: items[-1] if items else None,
    "flatten": lambda lists: sum(lists, ()),
    "distinct": lambda items: tuple(item for place, item in enumerate(items) if item not in items[:place]),
    "sorted": lambda items: tuple(sorted(items)),
    "sorted_by": lambda items, keys: (
        tuple(item for key in sorted(set(keys)) for item, own in zip(items, keys, strict=True) if own == key)
        if len(items) == len(keys)
        else FAULT
    ),
    "min_by": lambda items, keys: _first_by(items, keys, lambda key: all(key <= other for other in keys)),
    "max_by": lambda items, keys: _first_by(items, keys, lambda key: all(key >= other for other in keys)),
    "mean": lambda items: (FAULT if (total := _sum(items, 0.0)) is FAULT else total / len(items)) if items else None,
    "range": lambda count: tuple(range(count)) if count <= 1_000_000 else FAULT,
    "pick": lambda lists: reduce(
        lambda picks, items: (*picks, tuple(item for item in items if item not in sum(picks, ()))[:1]), lists, ()
    ),
    "indices": lambda items: tuple(range(len(items))),
    "matches": matches,
    "at_least": at_least,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
    "split": lambda text, separator: tuple(text.split(separator) if separator else text),
    "join": lambda items, separator: separator.join(items),
    "trim": str.strip,
    "length": len,
    "quantity": lambda amount, resource: show_amount(resource, amount),
}


def interpret(term, variables):
    args = term.args
    match term.op:
        case "const":
            return term.value
        case "var":
            return variables[term.value]
        case "named" | "param" | "retyped":
            return interpret(args[0], variables)
        case "each":
            return _each(term, variables)
        case "if" | "and" | "or" | "coalesce" | "is_missing":
            first = interpret(args[0], variables)
            return FAULT if first is FAULT else _lazy(term, first, variables)
    values = [interpret(arg, variables) for arg in args]
    if FAULT in values or None in values:
        return FAULT if FAULT in values else None
    try:
        result = _strict(term, values, variables["cluster"])
    except (ArithmeticError, ValueError):
        return FAULT
    if isinstance(term.type, Number) and result not in (None, FAULT):
        return in_range(result if term.type.whole else float(result))
    return result


def _lazy(term, first, variables):
    match term.op:
        case "if":
            return None if first is None else interpret(term.args[1 if first else 2], variables)
        case "coalesce":
            return interpret(term.args[1], variables) if first is None else first
        case "is_missing":
            return first is None
    decisive = term.op == "or"
    if first is decisive:
        return decisive
    second = interpret(term.args[1], variables)
    return first if second is (not decisive) else second


def _each(term, variables):
    source, guard, body = term.args
    items = interpret(source, variables)
    if items is None or items is FAULT:
        return items
    results = []
    for item in items:
        inner = variables | {term.value: item}
        held = interpret(guard, inner)
        if held is not False:
            results.append(interpret(body, inner) if held is True else held)
    return FAULT if FAULT in results else None if None in results else tuple(results)


def _field(whole, read):
    """Of an object as a dump has it, for single values, and for lists of them under one `[*]`."""
    found, is_spread = [whole], False
    for step in read.path:
        if step is None:
            found, is_spread = [item for items in found for item in items], bool(found)
        else:
            found = [part[step] for part in found if step in (part if isinstance(part, dict) else range(len(part)))]
    type = read.type.item if isinstance(read.type, List) else read.type
    values = tuple(read_as(type, each if isinstance(each, str) else json.dumps(each)) for each in found)
    return None if None in values or not (values or is_spread) else values if is_spread else values[0]


def _strict(term, values, cluster):
    match term.op:
        case "field" if isinstance(term.value, Input):
            return cluster.snapshot.inputs.value(term.value)
        case "field" if read := read_of(term):
            return _field(json.loads(bytes(values[0].original.json)), read)
        case "field":
            fact = FACTS.get((term.args[0].type.name, term.value))
            return fact(cluster, *values) if fact else getattr(values[0], term.value)
        case "domain":
            node, key = values
            return tuple(n for n in cluster.nodes if key in node.labels and n.labels.get(key) == node.labels[key])
        case "sum":
            return _sum(values[0], 0 if term.type.whole else 0.0)
        case "member":
            return values[0].get(term.value)
        case "record":
            return Frozen(zip(term.value, values, strict=True))
        case "read_as":
            return read_as(term.value, values[0])
        case "text":
            return show(values[0], term.value)
    return STRICT[term.op](*values)
