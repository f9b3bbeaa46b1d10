"""A decision made with the interpreter, one node at a time. Every node is examined."""

from dataclasses import dataclass, field, replace

from msgspec import structs

from schedpolicy.cluster.kinds.relations import BUDGETS, covers
from support.interpreter import FAULT, in_range, interpret

STAGES = ("enqueue", "pod", "narrow", "node")
NOT_AMONG = object()


@dataclass
class Outcome:
    node: str | None = None
    totals: dict = field(default_factory=dict)  # of the nodes that were scored, by name
    victims: list = field(default_factory=list)
    assigned: dict = field(default_factory=dict)


def decide(policy, cluster, pod, chance=0):
    variables = cluster.variables(pod=pod, chance=chance)
    policy = replace(policy, rules=[rule for rule in policy.rules if not _is_skipped(rule, variables)])
    nodes = [node for node in cluster.nodes if not _failures(policy, variables, node)]
    search, nominated = policy.single("search"), cluster.by_name.get(pod.nominated_node)
    if search and nominated in nodes and interpret(search.terms["nominated_first"], variables):
        nodes = [nominated]
    while nodes:
        try:
            return _rank(policy, variables | {"feasible": tuple(nodes)}, nodes)
        except _Faulty as faulty:
            nodes = [node for node in nodes if node not in faulty.args]
    return _preempt(policy, variables) if policy.single("preempt") else Outcome()


def place_in_turn(policy, cluster, pods):
    """Yields each pod's outcome. A preemption is taken as done."""
    for pod in pods:
        outcome = decide(policy, cluster, pod)
        if node := cluster.by_name.get(outcome.node):
            gone = [p for p in cluster.pods_on[node] if p.key in outcome.victims]
            cluster = cluster.with_pods(node, [p for p in cluster.pods_on[node] if p not in gone])
            variables = cluster.variables(pod=pod, node=node)
            rules = (rule for rule in policy.of_kind("assign") if _setting(rule, "when", variables))
            outcome.assigned = {rule.name: interpret(rule.terms["value"], variables) for rule in rules}
            cluster = cluster.with_pods(node, [pod, *cluster.pods_on[node]])
            cluster.assigned = cluster.assigned | {pod: outcome.assigned}
            cluster.evicted = cluster.evicted + gone
            cluster.nominees = [p for p in cluster.nominees if p is not pod]
        yield outcome


def _is_skipped(rule, variables):
    """A filter's `when` that reads no node is settled once, before any pod is lifted or nominee added."""
    when = rule.terms.get("when") if rule.kind == "filter" else None
    return when and "node" not in when.free and interpret(when, variables) is False


def _failures(policy, variables, node):
    """For each failure that the node reports, whether it is final. It must pass with and without its nominees."""
    cluster, search = variables["cluster"], policy.single("search")
    nominees = [
        p
        for p in cluster.nominees
        if search
        and p is not variables["pod"]
        and p.nominated_node == node.name
        and interpret(search.terms["yields_to"], variables | {"nominee": p}) is True
    ]
    views = [cluster.trying(node, added=nominees), cluster] if nominees else [cluster]
    for view in views:
        for rule in sorted(policy.of_kind("filter"), key=lambda rule: STAGES.index(rule.words["stage"])):
            if finals := list(_failing_checks(rule, variables | {"cluster": view, "node": node})):
                return finals if rule.words["report"] == "all" else finals[:1]
    return []


def _failing_checks(rule, variables):
    passing = (True, None) if rule.words.get("if_missing") == "pass" else (True,)
    for check in [rule, *rule.parts] if "require" in rule.terms else rule.parts:
        items = interpret(check.loop[0], variables) if check.loop else (None,)
        if not isinstance(items, tuple):
            yield from () if items in passing else (False,)
            continue
        for item in items:
            inner = variables | {check.loop[1].value: item} if check.loop else variables
            if _verdict(rule, check, inner) not in passing:
                final = check.terms.get("final") or rule.terms.get("final")
                yield bool(final) and interpret(final, inner) is True


def _verdict(rule, check, variables):
    for block in dict.fromkeys((rule, check)):
        applies = _setting(block, "when", variables)
        if applies is not True:
            return True if applies is False else applies
    return interpret(check.terms["require"], variables)


def _setting(rule, key, variables):
    return interpret(rule.terms[key], variables) if key in rule.terms else True


class _Faulty(Exception):
    """Its arguments are nodes to reject. The others are then scored afresh."""


def _on_each(nodes, compute):
    values = {node: compute(node) for node in nodes}
    if FAULT in values.values():
        raise _Faulty(*(node for node in nodes if values[node] is FAULT))
    return values


def _rank(policy, variables, nodes):
    types = [rule.terms.get("normalize", rule.terms["value"]).type for rule in policy.of_kind("score")]
    totals = dict.fromkeys(nodes, 0 if all(getattr(type, "whole", True) for type in types) else 0.0)
    for rule in policy.of_kind("score"):
        totals = _plus_score(rule, variables, totals)
    best = max(totals.values())
    tied = [node for node in nodes if totals[node] == best]
    rules = [
        rule
        for rule in policy.of_kind("tiebreak")
        if all(_on_each(nodes, lambda node, rule=rule: _setting(rule, "when", variables)).values())
    ]
    keys = [key for rule in rules for key in rule.orders["order_by"]]
    for key in keys:
        _on_each(tied, lambda node, key=key: interpret(key.term, variables | {"node": node}))
    winner = _sorted(tied, keys, lambda node: variables | {"node": node})[0]
    return Outcome(winner.name, {node.name: total for node, total in totals.items()})


def _plus_score(rule, variables, totals):
    def raw_value(node):
        here = variables | {"node": node}
        if applies[node] is not True:
            return None
        among = _setting(rule, "among", here)
        return interpret(rule.terms["value"], here) if among is True else NOT_AMONG if among is False else among

    def normalized(node):
        if raw[node] is None or raw[node] is NOT_AMONG:
            return 0
        if "normalize" not in rule.terms:
            return raw[node]
        return interpret(rule.terms["normalize"], variables | bounds | {"node": node, "value": raw[node]})

    def weighted(node):
        score = normalized(node) or 0
        return score if score is FAULT else in_range(score * interpret(rule.terms["weight"], variables))

    applies = _on_each(totals, lambda node: _setting(rule, "when", variables | {"node": node}))
    raw = _on_each(totals, raw_value)
    counted = [value for value in raw.values() if value is not None and value is not NOT_AMONG]
    bounds = {"lowest": min(counted, default=None), "highest": max(counted, default=None)}
    scores = _on_each(totals, weighted)
    return _on_each(totals, lambda node: in_range(totals[node] + scores[node]))


def _sorted(things, keys, variables_of):
    """Stable, with missing last in both directions."""
    for key in reversed(keys):
        values = {thing: interpret(key.term, variables_of(thing)) for thing in things}
        present = [thing for thing in things if values[thing] is not None]
        things = sorted(present, key=values.get, reverse=key.descending) + [t for t in things if values[t] is None]
    return things


def _preempt(policy, variables):
    rule, pod = policy.single("preempt"), variables["pod"]
    nominated = variables["cluster"].by_name.get(pod.nominated_node)
    if nominated and any(_failures(policy, variables, nominated)):
        pod = structs.replace(pod, nominated_node="")  # no eviction there can help, so there is nothing to wait for
    if "refusal" in rule.terms and interpret(rule.terms["refusal"], variables | {"pod": pod}):
        return Outcome()
    options = {}
    for node in variables["cluster"].nodes:
        victims, breakers = _victims(policy, variables, node)
        if victims:
            options[node] = variables | {"node": node, "victims": victims, "budget_breakers": breakers}
    if not options:
        return Outcome()
    node = _sorted(list(options), rule.orders.get("nodes_by", []), options.get)[0]
    return Outcome(node.name, victims=[pod.key for pod in options[node]["victims"]])


def _victims(policy, variables, node):
    """The pods that must leave this node, and those of them that break a budget."""
    rule, cluster = policy.single("preempt"), variables["cluster"]

    def fits_beside(pods):
        view = cluster.trying(node, lifted=[p for p in cluster.pods_on[node] if p not in pods])
        return not _failures(policy, variables | {"cluster": view}, node)

    lifted = [p for p in cluster.pods_on[node] if interpret(rule.terms["may_evict"], variables | {"victim": p}) is True]
    staying = [p for p in cluster.pods_on[node] if p not in lifted]
    if any(_failures(policy, variables, node)) or not fits_beside(staying):
        return (), ()
    lifted = _sorted(lifted, rule.orders.get("order_by", []), lambda p: variables | {"victim": p})
    breaking = set()
    for budget in BUDGETS.of(cluster.snapshot).values():
        left = budget.disruptions_allowed - sum(covers(budget, p) for p in cluster.evicted)
        breaking.update([p for p in lifted if covers(budget, p)][max(left, 0) :])
    victims = []
    for pod in _sorted(
        lifted, rule.orders.get("spare_by", []), lambda p: variables | {"victim": p, "breaks_budget": p in breaking}
    ):
        (staying if fits_beside([*staying, pod]) else victims).append(pod)
    return tuple(victims), tuple(p for p in victims if p in breaking)
