"""Compares what a case expects with what the engine answered."""

from collections.abc import Collection, Iterator

from ...cluster.store import DEFAULT_NAMESPACE
from ...core.diagnostics import InputError, Source, fail, quoted
from ...core.documents.cursor import Cursor
from ...core.quantities import show_number
from ...dsl.blocks import block_kinds
from ...dsl.loader import check_expression
from ...dsl.policy import Policy
from ...dsl.simplifiers import simplifier_of
from ...dsl.terms.display import show_in
from ...dsl.terms.op import Op
from ...dsl.terms.types import Number
from ...engine.results import Explanation, NodeResult
from ...inputs.data_files import unknown
from ..capacity.results import Capacities
from .cases import Case
from .results import Mismatch
from .values import is_near

CAPACITY_KEYS = ("capacity", "evictions")
_BY_NODE = ("rejected", "reasons", "scores", "tiers")
Difference = tuple[str, str] | None  # the expected and the actual, if they differ


def refuse_empty(place: Cursor) -> None:
    """An empty map or text holds whatever the policy does."""
    if place.path[-1] == "assigned" and place.path[-2] != "pods":
        return  # it is compared whole
    if place.raw in ({}, ""):
        raise fail("asserts-nothing", "this asserts nothing", place.key_span, "say what must hold, or remove it")
    is_of_values = place.path[-1] == "values" and place.path[-2] != "pods"  # which may be empty themselves
    for part in place.parts() if isinstance(place.raw, dict | list) and not is_of_values else ():
        refuse_empty(part)


def expected_of_pods(case: Case) -> list[tuple[str, Cursor]]:
    """Each expectation that is about a decision, with its pod."""
    expect, keys = case.place["expect"], [pod.key for pod in case.pods]
    bare = [part for part in expect.parts() if part.name not in ("pods", "values", "measures", *CAPACITY_KEYS)]
    if bare and len(keys) != 1:
        advice = "name the pod: `pods: {NAME: {...}}`" if keys else "add a `pod` to the case"
        raise fail(
            "usage", f"`{bare[0].name}` is about one pod, and this case places {len(keys)}", bare[0].key_span, advice
        )
    named = [(_pod(pod.name, keys, pod), part) for pod in expect["pods"].parts() for part in pod.parts()]
    return [(keys[0], part) for part in bare] + named


def decision_mismatches(case: Case, wanted: Cursor, decision: Explanation, policy: Policy) -> Iterator[Mismatch]:
    nodes, pod = {node.name: node for node in decision.nodes or ()}, decision.pod
    if wanted.name not in _BY_NODE:
        if difference := _of_decision(case, wanted, decision, nodes):
            # The ranking already says why a node that fits has lost.
            node = wanted.raw if wanted.name == "node" and wanted.raw and nodes[wanted.raw].failures else None
            yield Mismatch(f"{wanted.name} of {pod}", *difference, wanted.span, pod, node)
        return
    for of_node in wanted.parts():
        node = nodes[_known("node", of_node.name, nodes, of_node)].name
        for part in of_node.parts() if wanted.name == "scores" else [of_node]:
            if difference := _of_node(wanted.name, part, nodes[node], policy):
                subject = f"score {part.name}" if wanted.name == "scores" else wanted.name
                yield Mismatch(f"{subject} of {pod} on {node}", *difference, part.span, pod, node)


def capacity_mismatches(case: Case, result: Capacities, policy: Policy) -> Iterator[Mismatch]:
    nodes, expect = {node.name: node for node in result.nodes}, case.place["expect"]
    for key, of_node in ((each, part) for each in CAPACITY_KEYS for part in expect[each].parts()):
        node = nodes[_known("node", of_node.name, nodes, of_node)]
        for part in of_node.parts():
            name = _rule("capacity" if key == "capacity" else "evict", part.name, policy, part)
            if key == "capacity":
                difference = _amounts(part, node.capacity[name], result.units[name], policy)
            else:
                evicted = [s.pod for each in node.evictions if each.rule == name for s in each.candidates if s.evicted]
                difference = _sets(_victims(case, part), evicted)
            if difference:
                yield Mismatch(f"{name} on {node.name}", *difference, part.span, None, node.name)


def _of_decision(case: Case, wanted: Cursor, decision: Explanation, nodes: Collection[str]) -> Difference:
    match wanted.name:
        case "node":
            return _words(wanted.raw and _known("node", wanted.raw, nodes, wanted), decision.node)
        case "outcome":
            return _words(wanted.raw, decision.outcome)
        case "victims":
            return _sets(_victims(case, wanted), decision.victims)
        case "assigned":
            return _sets(
                *([f"{name} = {text}" for name, text in each.items()] for each in (wanted.raw, decision.assigned))
            )
        case "message":
            return None if wanted.raw in (decision.message or "") else _words(wanted.raw, decision.message)
        case "cause":
            said = f"{found.rule}: {found.text}" if (found := decision.root_cause) else None
            return None if wanted.raw in (said or "") else _words(wanted.raw, said)
    notes = [str(note) for note in decision.notes]
    holds = all(any(piece in note for note in notes) for piece in wanted.raw) if wanted.raw else not notes
    return None if holds else _sets(wanted.raw, notes)


def _of_node(key: str, wanted: Cursor, node: NodeResult, policy: Policy) -> Difference:
    if key == "tiers":
        return _words(wanted.raw and _rule("tier", wanted.raw, policy, wanted), node.tier)
    if key == "scores":
        actual = node.scores.get(_rule("score", wanted.name, policy, wanted))
        if is_near(wanted, wanted.raw, actual):
            return None
        absent = f"none, since the node is {'not scored' if node.status == 'feasible' else node.status}"
        shown = absent if node.total is None else "none" if actual is None else show_number(actual, 9)
        return "none" if wanted.raw is None else wanted.written, shown
    if key == "reasons":
        return _sets(wanted.raw, [reason for failure in node.failures for reason in failure.reasons])
    # A node is also rejected by a score that fails on it, and by being in no tier.
    judging = (rule for rule in policy.rules if rule.phase == "place" and not block_kinds()[rule.kind].single)
    rules = list(dict.fromkeys("tier" if rule.kind == "tier" else rule.name for rule in judging if rule.kind != "note"))
    return _sets([_known("rule", part.raw, rules, part) for part in wanted.parts()], [f.rule for f in node.failures])


def _amounts(wanted: Cursor, actual: float | None, unit: str, policy: Policy) -> Difference:
    expected = wanted.raw
    if isinstance(expected, str):
        advice = "write it as in a policy, such as `2cpu`, `500m` or `4Gi`"
        wrong = fail("wrong-type", f"`{expected}` is no amount of `{wanted.name}`", wanted.span, advice)
        try:
            term = check_expression(policy, Source("amount", expected))
        except InputError:
            raise wrong from None
        folded = simplifier_of(policy).simplify(term)
        is_amount = isinstance(term.type, Number) and unit in (term.type.unit, "amount", "plain")
        if not (is_amount and folded.op == Op.CONST and isinstance(expected := folded.value, int | float)):
            raise wrong
    if is_near(wanted, expected, actual):
        return None
    shown = ["none" if value is None else show_in(value, unit) for value in (expected, actual)]
    return (shown[0], shown[1]) if shown[0] != shown[1] else (str(expected), str(actual))


def _words(expected: str | None, actual: str | None) -> Difference:
    return (
        None if expected == actual else (_listed([expected] if expected else []), _listed([actual] if actual else []))
    )


def _sets(expected: Collection[str], actual: Collection[str]) -> Difference:
    return None if set(expected) == set(actual) else (_listed(expected), _listed(actual))


def _listed(words: Collection[str]) -> str:
    return quoted(words) or "none"


def _victims(case: Case, wanted: Cursor) -> list[str]:
    keys = [pod.key for pod in (*case.snapshot.pods, *case.pods)]
    return [_pod(part.raw, keys, part) for part in wanted.parts()]


def _pod(name: str, keys: Collection[str], place: Cursor) -> str:
    prefix = f"{DEFAULT_NAMESPACE}/"
    name = _known("pod", name.removeprefix(prefix), [key.removeprefix(prefix) for key in keys], place)
    return name if "/" in name else prefix + name


def _rule(kind: str, name: str, policy: Policy, place: Cursor) -> str:
    return _known(kind, name, [rule.name for rule in policy.of_kind(kind)], place)


def _known(what: str, name: str, known: Collection[str], place: Cursor) -> str:
    if name not in known:
        raise unknown(what, name, known, place.span if place.raw == name else place.key_span)
    return name
